/* sitb serve: the listening socket, the limits on connections, and the server's life. */
#include "core/text.h"
#include "gen/machine/machine.h"
#include "probe/sitb.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/serve/request.h"
#include "tools/serve/rule_sets.h"

#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    const char *address;
    int port;
    int threads;
    int most_connections;
    int idle_seconds;
    uint64_t cache_bytes;
    _Atomic int connections;
} server;

static sit_status open_listener(const server *settings, int *listener, sit_error *error) {
    const char *given = settings->address;
    size_t length = strlen(given);
    int bracketed = length > 2 && given[0] == '[' && given[length - 1] == ']';
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    snprintf(host, sizeof host, "%.*s", (int)length - 2 * bracketed, given + bracketed);
    snprintf(port, sizeof port, "%d", settings->port);
    const struct addrinfo wanted = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    char excerpt[SIT_EXCERPT_BYTES];
    if (getaddrinfo(strcasecmp(host, "localhost") ? host : "127.0.0.1", port, &wanted, &found))
        return sit_fail(error, SIT_BAD_INPUT,
                        "--bind takes an IP address without a port, such as 0.0.0.0, not '%s'",
                        sit_excerpt(given, length, excerpt));

    sit_status status = SIT_OK;
    *listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(*listener, found->ai_addr, found->ai_addrlen) || listen(*listener, SOMAXCONN)) {
        status = sit_fail(error, SIT_SYSTEM, "cannot listen on %s port %s: %s%s", host, port,
                          strerror(errno), errno == EADDRINUSE ? "; try another --port" : "");
        if (*listener >= 0)
            close(*listener);
    }
    freeaddrinfo(found);
    return status;
}

static sit_status print_url(int listener, sit_error *error) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    if (getsockname(listener, (struct sockaddr *)&address, &size) ||
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV))
        return sit_fail(error, SIT_SYSTEM, "cannot tell which address the server has");
    printf(address.ss_family == AF_INET6 ? "http://[%s]:%s/\n" : "http://%s:%s/\n", host, port);
    fflush(stdout);
    return SIT_OK;
}

/* At a limit of its own libmicrohttpd stops accepting, which leaves clients waiting. This closes
 * their connections instead. */
static enum MHD_Result admit(void *context, const struct sockaddr *address, socklen_t size) {
    (void)address, (void)size;
    const server *running = context;
    return running->connections < running->most_connections ? MHD_YES : MHD_NO;
}

static void count_connection(void *context, struct MHD_Connection *connection, void **unused,
                             enum MHD_ConnectionNotificationCode event) {
    (void)connection, (void)unused;
    server *running = context;
    running->connections += event == MHD_CONNECTION_NOTIFY_STARTED ? 1 : -1;
}

/* Connections and tables together can pass the usual soft limit of 1,024. */
static void allow_many_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static sit_status serve_until_signal(server *running, served_rules *served, sit_error *error) {
    /* The threads inherit the mask, which leaves these to sigwait(). */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    allow_many_files();

    int listener = -1;
    sit_status status = open_listener(running, &listener, error);
    if (status != SIT_OK)
        return status;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, running->threads, NULL},
        /* This is divided among the threads, and none of them must ever reach its part. */
        {MHD_OPTION_CONNECTION_LIMIT, (running->most_connections + 1) * running->threads, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, running->idle_seconds, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, SERVE_CONNECTION_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, admit, running, serve_request, served,
                         MHD_OPTION_ARRAY, options, MHD_OPTION_NOTIFY_CONNECTION, count_connection,
                         running, MHD_OPTION_URI_LOG_CALLBACK, serve_screen_url, NULL,
                         MHD_OPTION_NOTIFY_COMPLETED, serve_end_request, NULL, MHD_OPTION_END);
    if (!daemon)
        return sit_fail(error, SIT_SYSTEM, "cannot start the server's threads");
    int stop = 0;
    if ((status = print_url(listener, error)) == SIT_OK)
        sigwait(&stops, &stop);
    MHD_stop_daemon(daemon);
    return status;
}

static void warn_if_empty(const served_rules *served) {
    sit_set *set = served->list.by_default->set;
    char hint[SIT_HINT_BYTES];
    if (!set->most_men)
        cli_fail(CLI_DONE, "%s has no tables for the %s rules yet; 'sitb generate' makes them%s",
                 served->arguments->path_list, served->list.by_default->id,
                 sit_set_hint(set, hint));
}

int serve_command(int argc, char **argv) {
    server running = {.address = "127.0.0.1",
                      .port = 9000,
                      .threads = sit_default_threads(),
                      .most_connections = 512,
                      .idle_seconds = 30,
                      .cache_bytes = SITB_DEFAULT_CACHE_BYTES};
    const cli_option options[] = {
        {"bind", "ADDRESS", "listen on this IP address (default 127.0.0.1)",
         .text = &running.address},
        {"port", "N", "listen on this port; 0 picks a free one (default 9000)",
         .number = &running.port, .most = 65535},
        {"cache", "SIZE", "the most memory for decoded blocks, in all (default 256M)",
         .bytes = &running.cache_bytes},
        {"threads", "N", "answer on N threads (default: one for each processor)",
         .number = &running.threads, .least = 1, .most = CLI_MAX_THREADS},
        {"connections", "N", "close new connections while N are open (default 512)",
         .number = &running.most_connections, .least = 1, .most = 100000},
        {"idle", "SECONDS", "close a connection that is silent for so long (default 30)",
         .number = &running.idle_seconds, .least = 1, .most = 86400},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]...",
        .about = "Serves the tables over HTTP, as JSON and as a page with a board, and prints its\n"
                 "URL. Requests that name no rule set get that of --rules.",
        .options = options};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;

    sit_error error;
    served_rules served;
    sit_status status = served_rules_open(&arguments, running.cache_bytes, &served, &error);
    if (status == SIT_OK) {
        warn_if_empty(&served);
        status = serve_until_signal(&running, &served, &error);
    }
    served_rules_close(&served);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}
