#include "tools/cli/commands/commands.h"
#include "tools/uci/pump.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <time.h>

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int converse(const uci_context *context, const char *engine_command) {
    uci_session *session = uci_session_new(context);
    if (!session)
        return cli_fail(CLI_FAILED, "out of memory");
    signal(SIGPIPE, SIG_IGN);
    uci_engine engine;
    sit_error error;
    int status = engine_command && uci_engine_start(engine_command, &engine, &error) != SIT_OK
                     ? cli_report(&error)
                     : uci_pump_run(session, engine_command ? &engine : NULL);
    uci_session_free(session);
    return status;
}

int uci_command(int argc, char **argv) {
    const char *engine = NULL;
    uint64_t cache_bytes = 0;
    const cli_option options[] = {
        {"engine", "COMMAND",
         "let this UCI engine play outside the tables; it is split\n"
         "at blanks, with quotes to keep them, and no shell reads it",
         .text = &engine},
        {"cache", "SIZE", "the most memory for decoded blocks (default 256M)",
         .bytes = &cache_bytes},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]...",
        .about =
            "Plays from the tables as a UCI engine for the variant sittuyin. With --engine, it\n"
            "stands between a GUI and that engine, and takes over once the game is in the tables.",
        .options = options,
        .default_rules = "fairy"};
    cli_arguments arguments;
    int status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &status))
        return status;

    const uci_context context = {.arguments = &arguments,
                                 .cache_bytes = cache_bytes,
                                 .now_ms = now_ms,
                                 .has_engine = engine != NULL,
                                 .threaded = true,
                                 .wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (context.wake < 0)
        return cli_fail(CLI_FAILED, "cannot make an eventfd: %s", strerror(errno));
    return converse(&context, engine);
}
