#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/verify/files.h"
#include "tools/verify/values.h"

#include <limits.h>
#include <stdlib.h>

int verify_command(int argc, char **argv) {
    verify_request request = {.seed = 1};
    bool alone = false;
    bool quick = false;
    int threads = sit_default_threads();
    const char *metrics_text = NULL;
    const cli_option options[] = {
        {"quick", .help = "check only the checksums, and that no file is missing", .flag = &quick},
        {"alone", .help = "do not check the files that the endings depend on", .flag = &alone},
        {"sample", "N",
         "check only N random positions of each ending\n"
         "(the default above five men, with N = 100000)",
         .number = &request.sample, .least = 1, .most = INT_MAX},
        {"seed", "N", "pick another sample (default: 1)", .number = &request.seed, .most = INT_MAX},
        {"hashes", .help = "only print the hashes of the values, and compare them",
         .flag = &request.hashes_only},
        {"metrics", "LIST",
         "expect and check these of wdl,dtm,dtz,dth (default: those that\n"
         "any of the endings with at least as many men has)",
         .text = &metrics_text},
        {"threads", "N", "use N threads (default: one for each processor)", .number = &threads,
         .least = 1, .most = CLI_MAX_THREADS},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... [--men N | MATERIAL...]",
        .about = "Checks that every value in the tables follows from the position's moves, and\n"
                 "that the values equal the published ones. With no ending named, it takes all\n"
                 "that the directory holds.",
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    if (quick + request.hashes_only + (request.sample > 0) > 1)
        return cli_usage_error(&arguments, "give only one of --quick, --sample and --hashes");

    sit_error error;
    unsigned metrics = 0;
    sit_pool *pool = NULL;
    if ((metrics_text && cli_parse_metrics(metrics_text, &metrics, &error) != SIT_OK) ||
        sit_pool_new(threads, NULL, &pool, &error) != SIT_OK)
        return cli_report(&error);
    verify_files files;
    exit_status = verify_files_check(&arguments, metrics, alone, pool, &files);
    if (files.set.count && !quick)
        exit_status =
            cli_merge_status(exit_status, verify_values(&arguments, request, &files.set, pool));
    if (files.set.count)
        verify_files_print(&files, request.hashes_only ? stderr : stdout);
    free(files.set.endings);
    sit_pool_free(pool);
    return exit_status;
}
