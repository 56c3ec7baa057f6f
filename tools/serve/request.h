/* From an HTTP request to its response: methods, parameters, statuses and headers. */
#ifndef SIT_TOOLS_SERVE_REQUEST_H
#define SIT_TOOLS_SERVE_REQUEST_H

#include <microhttpd.h>

#define SERVE_MOST_URL_BYTES 32768
#define SERVE_MOST_BODY_BYTES (1 << 20)
/* A connection's memory: the longest URL, a browser's headers and those of the response. */
#define SERVE_CONNECTION_BYTES (SERVE_MOST_URL_BYTES + 24576)

/* For MHD_OPTION_URI_LOG_CALLBACK, the only place where a URL is seen whole. */
void *serve_screen_url(void *unused, const char *url, struct MHD_Connection *connection);

/* For MHD_OPTION_NOTIFY_COMPLETED. */
void serve_end_request(void *unused, struct MHD_Connection *connection, void **progress,
                       enum MHD_RequestTerminationCode cause);

/* The access handler, which needs the callbacks above. `served` is a served_rules. */
enum MHD_Result serve_request(void *served, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *part,
                              size_t *part_bytes, void **progress);

#endif
