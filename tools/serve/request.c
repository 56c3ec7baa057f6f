#include "tools/serve/request.h"

#include "core/text.h"
#include "tools/answer/json.h"
#include "tools/serve/routes.h"
#include "tools/serve/web_files.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_POLICY "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'"

enum { MOST_PARAMETERS = 64, PARAMETER_ROOM_BYTES = 12288 };

/* A request's progress is NULL, the address of one of these, or an upload. */
static char url_too_long, url_has_zero, headers_accepted;

typedef struct {
    serve_route *answer;
    char *text;
    size_t bytes;
    size_t room_bytes;
    bool too_large; /* the rest is then dropped, since a refusal must wait for the body's end */
} upload;

typedef struct {
    const char *path;
    serve_route *answer;
} route_entry;

static const route_entry get_routes[] = {
    {"/sittuyin", serve_probe},
    {"/sittuyin/mainline", serve_mainline},
    {"/sittuyin/stats", serve_stats},
    {"/sittuyin/tables", serve_tables},
    {"/sittuyin/rules", serve_rule_sets},
    {"/page/view", serve_view},
    {"/page/missing", serve_missing},
    {"/page/practice", serve_practice},
    {NULL, NULL},
};

/* These take a body, since what they read need not fit a URL. */
static const route_entry post_routes[] = {
    {"/sittuyin/batch", serve_batch},
    {"/page/read-pgn", serve_read_pgn},
    {"/page/write-pgn", serve_write_pgn},
    {NULL, NULL},
};

static serve_route *route_at(const route_entry *routes, const char *path) {
    while (routes->path && strcmp(path, routes->path) != 0)
        routes++;
    return routes->answer;
}

static const char *methods_at(const char *path) {
    return route_at(post_routes, path) ? "POST, OPTIONS" : "GET, HEAD, OPTIONS";
}

/* Takes over `response`, which may be NULL. `headers` is names and values, and ends with NULL. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status,
                               struct MHD_Response *response, const char *const *headers) {
    if (!response)
        return MHD_NO;
    bool ready = MHD_add_response_header(response, "Access-Control-Allow-Origin", "*") &&
                 MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    for (; ready && *headers; headers += 2)
        ready = MHD_add_response_header(response, headers[0], headers[1]);
    enum MHD_Result result = ready ? MHD_queue_response(connection, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

/* Takes over `body`, which may be NULL. The bytes are those of the command line's JSON. */
static struct MHD_Response *json_response(json_t *body) {
    char *text = json_dumps(body, 0);
    json_decref(body);
    if (!text)
        return NULL;
    size_t length = strlen(text);
    text[length] = '\n';
    struct MHD_Response *response =
        MHD_create_response_from_buffer(length + 1, text, MHD_RESPMEM_MUST_FREE);
    if (!response)
        free(text);
    return response;
}

static enum MHD_Result send_json(struct MHD_Connection *connection, unsigned status, json_t *body) {
    return respond(connection, status, json_response(body),
                   (const char *[]){"Content-Type", "application/json", NULL});
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status,
                              const char *message) {
    return send_json(connection, status, error_json(message));
}

static enum MHD_Result refuse_method(struct MHD_Connection *connection, const char *methods) {
    sit_error error;
    sit_fail(&error, SIT_BAD_INPUT, "the methods are %s", methods);
    return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED,
                   json_response(error_json(error.message)),
                   (const char *[]){"Content-Type", "application/json", "Allow", methods, NULL});
}

static enum MHD_Result refuse_large_body(struct MHD_Connection *connection) {
    sit_error error;
    sit_fail(&error, SIT_BAD_INPUT, "a request's body has at most %d bytes", SERVE_MOST_BODY_BYTES);
    return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, error.message);
}

static const char *media_type(const char *name) {
    const char *extension = strrchr(name, '.');
    return strcmp(extension, ".html") == 0  ? "text/html; charset=utf-8"
           : strcmp(extension, ".css") == 0 ? "text/css; charset=utf-8"
           : strcmp(extension, ".svg") == 0 ? "image/svg+xml"
                                            : "text/javascript; charset=utf-8";
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const web_file *file) {
    return respond(
        connection, MHD_HTTP_OK,
        MHD_create_response_from_buffer(file->size, (void *)file->text, MHD_RESPMEM_PERSISTENT),
        (const char *[]){"Content-Type", media_type(file->name), "Content-Security-Policy",
                         PAGE_POLICY, "Cache-Control", "no-cache", NULL});
}

static enum MHD_Result send_options(struct MHD_Connection *connection, const char *methods) {
    return respond(connection, MHD_HTTP_NO_CONTENT,
                   MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT),
                   (const char *[]){"Allow", methods, "Access-Control-Allow-Methods", methods,
                                    "Access-Control-Allow-Headers", "*", "Access-Control-Max-Age",
                                    "86400", NULL});
}

typedef struct {
    serve_query query;
    const char *rules;
    const char *repeated; /* the name of a parameter that has two values */
} parameters;

/* Others are passed over, since clients of the Lichess API send some of their own. */
static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *key,
                                      const char *value) {
    (void)kind;
    parameters *taken = context;
    const struct {
        const char *name;
        const char **value;
    } known[] = {
        {"fen", &taken->query.game.fen},      {"halfmove", &taken->query.game.halfmove},
        {"moves", &taken->query.game.moves},  {"rules", &taken->rules},
        {"material", &taken->query.material}, {"ply", &taken->query.ply},
        {"limit", &taken->query.limit},       {"used", &taken->query.used},
        {"game", &taken->query.game_number},  {"length", &taken->query.length},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcasecmp(key, known[i].name) != 0 || !value || !*sit_skip_blanks(value))
            continue;
        if (*known[i].value && strcmp(*known[i].value, value) != 0)
            taken->repeated = known[i].name;
        *known[i].value = value;
    }
    return MHD_YES;
}

static enum MHD_Result send_answer(struct MHD_Connection *connection, served_rules *served,
                                   serve_route *route, const upload *sent) {
    parameters taken = {.query = {.served = served,
                                  .body = sent && sent->text ? sent->text : "",
                                  .body_bytes = sent ? sent->bytes : 0}};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_parameter, &taken);
    if (route == serve_rule_sets)
        served_rules_look_again(served);
    sit_error error;
    json_t *body = NULL;
    sit_status status = taken.repeated
                            ? sit_fail(&error, SIT_BAD_INPUT, "%s is given twice", taken.repeated)
                            : served_rules_take(served, taken.rules, &taken.query.chosen, &error);
    if (status == SIT_OK) {
        status = route(&taken.query, &body, &error);
        served_rules_release(served, taken.query.chosen);
    }
    if (status == SIT_OK && body)
        return send_json(connection, MHD_HTTP_OK, body);
    if (status == SIT_OK)
        status = sit_fail(&error, SIT_NO_MEMORY, "no memory for the answer");

    unsigned code = status == SIT_BAD_INPUT ? MHD_HTTP_BAD_REQUEST
                    : status == SIT_MISSING ? MHD_HTTP_NOT_FOUND
                                            : MHD_HTTP_INTERNAL_SERVER_ERROR;
    if (code == MHD_HTTP_INTERNAL_SERVER_ERROR)
        cli_report(&error);
    json_t *failure = error_json(cli_with_remedy(&error).message);
    json_object_update_new(failure, body);
    return send_json(connection, code, failure);
}

static enum MHD_Result send_path(struct MHD_Connection *connection, served_rules *served,
                                 const char *path) {
    serve_route *route = route_at(get_routes, path);
    if (route)
        return send_answer(connection, served, route, NULL);
    if (strcmp(path, "/") == 0)
        path = "/page/index.html";
    const size_t prefix_bytes = strlen("/page/");
    if (strncmp(path, "/page/", prefix_bytes) == 0)
        for (const web_file *file = web_files; file->name; file++)
            if (strcmp(path + prefix_bytes, file->name) == 0)
                return send_file(connection, file);
    return refuse(connection, MHD_HTTP_NOT_FOUND, "no such route; try /sittuyin?fen=...");
}

static bool has_body(struct MHD_Connection *connection) {
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    return (length && length[strspn(length, "0 ")]) ||
           MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Transfer-Encoding");
}

static enum MHD_Result begin_upload(struct MHD_Connection *connection, serve_route *route,
                                    void **progress) {
    /* A body that comes in chunks has no length. */
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    if (length && strtoull(length, NULL, 10) > SERVE_MOST_BODY_BYTES)
        return refuse_large_body(connection);
    upload *sent = calloc(1, sizeof *sent);
    if (!sent)
        return MHD_NO;
    sent->answer = route;
    *progress = sent;
    return MHD_YES;
}

static enum MHD_Result add_to_upload(upload *sent, const char *part, size_t *part_bytes) {
    size_t added = *part_bytes;
    *part_bytes = 0;
    sent->too_large |= added > SERVE_MOST_BODY_BYTES - sent->bytes;
    if (sent->too_large)
        return MHD_YES;
    if (added > sent->room_bytes - sent->bytes) {
        size_t room_bytes = 2 * (sent->bytes + added);
        char *text = realloc(sent->text, room_bytes);
        if (!text)
            return MHD_NO;
        sent->text = text;
        sent->room_bytes = room_bytes;
    }
    memcpy(sent->text + sent->bytes, part, added);
    sent->bytes += added;
    return MHD_YES;
}

static upload *upload_of(void *progress) {
    bool marker =
        progress == &url_too_long || progress == &url_has_zero || progress == &headers_accepted;
    return marker ? NULL : progress;
}

void serve_end_request(void *unused, struct MHD_Connection *connection, void **progress,
                       enum MHD_RequestTerminationCode cause) {
    (void)unused, (void)connection, (void)cause;
    upload *sent = upload_of(*progress);
    if (sent)
        free(sent->text);
    free(sent);
    *progress = NULL;
}

/* If the parameters do not fit in the connection's memory, libmicrohttpd 0.9.75 never answers. */
static bool may_stall(const char *url) {
    int count = 1;
    for (const char *at = url; (at = strchr(at, '&')); at++)
        count++;
    return count > MOST_PARAMETERS || strlen(url) > SERVE_CONNECTION_BYTES - PARAMETER_ROOM_BYTES;
}

void *serve_screen_url(void *unused, const char *url, struct MHD_Connection *connection) {
    (void)unused;
    if (!url)
        return NULL;
    if (may_stall(url)) {
        shutdown(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
                 SHUT_RDWR);
        return &url_too_long;
    }
    if (strlen(url) > SERVE_MOST_URL_BYTES)
        return &url_too_long;
    /* Once decoded, it would cut a parameter short unseen. */
    return strstr(url, "%00") ? &url_has_zero : NULL;
}

enum MHD_Result serve_request(void *served, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *part,
                              size_t *part_bytes, void **progress) {
    (void)version;
    upload *sent = upload_of(*progress);
    if (sent)
        return *part_bytes       ? add_to_upload(sent, part, part_bytes)
               : sent->too_large ? refuse_large_body(connection)
                                 : send_answer(connection, served, sent->answer, sent);
    bool options = strcmp(method, "OPTIONS") == 0;
    if (*progress == &headers_accepted)
        return options ? send_options(connection, methods_at(path))
                       : send_path(connection, served, path);

    /* This is the first call. libmicrohttpd closes the connection after a response that is queued
     * now, without reading on, so only refusals are. */
    if (*progress == &url_too_long) {
        sit_error error;
        sit_fail(&error, SIT_BAD_INPUT, "a URL has at most %d bytes", SERVE_MOST_URL_BYTES);
        return refuse(connection, MHD_HTTP_URI_TOO_LONG, error.message);
    }
    if (*progress == &url_has_zero)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "the URL holds a zero byte");
    serve_route *posted = route_at(post_routes, path);
    if (posted && strcmp(method, "POST") == 0)
        return begin_upload(connection, posted, progress);
    if (!options && (posted || (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)))
        return refuse_method(connection, methods_at(path));
    if (has_body(connection))
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, "a request may not have a body");
    *progress = &headers_accepted;
    return MHD_YES;
}
