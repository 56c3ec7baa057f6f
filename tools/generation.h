/* Making tables from the command line, with progress on standard error. */
#ifndef SIT_TOOLS_GENERATION_H
#define SIT_TOOLS_GENERATION_H

#include "gen/generate.h"
#include "tools/options.h"

enum { CLI_MAX_THREADS = 1024 };

/* The processors that this process may run on. */
int cli_default_threads(void);

/* Reads a list such as "wdl,dtz" into a set of metrics. */
sit_status cli_parse_metrics(const char *text, unsigned *metrics, sit_error *error);

/* Makes what is missing of the endings and their dependencies. Of `options`, the stop flag and the
 * progress call are its own to set. SIGINT and SIGTERM end the process, once it has tidied up. */
sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error);

#endif
