#include "tools/publish/publish.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"

int publish_command(int argc, char **argv) {
    int threads = sit_default_threads();
    const cli_option options[] = {
        {"threads", "N", "use N threads (default: one for each processor)", .number = &threads,
         .least = 1, .most = CLI_MAX_THREADS},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]...",
        .about = "Writes index.json and SHA256SUMS in the first directory's folder for the rules.\n"
                 "'sitb verify --quick' and 'sha256sum -c' check a copy against them, and the\n"
                 "JavaScript package learns from them what a host has. Only the files that have\n"
                 "changed are hashed again, and a damaged file is refused.",
        .options = options};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    sit_error error;
    sit_pool *pool = NULL;
    if (sit_pool_new(threads, NULL, &pool, &error) != SIT_OK)
        return cli_report(&error);
    exit_status = publish_set(&arguments, pool);
    sit_pool_free(pool);
    return exit_status;
}
