#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/generate/sources.h"
#include "tools/verify/absent.h"
#include "tools/verify/listed.h"
#include "tools/verify/part_files.h"
#include "tools/verify/values.h"

#include <limits.h>
#include <stdlib.h>

/* Returns the exit status. */
static int read_positions(verify_scope *scope) {
    position_sources sources = {.rules = &scope->arguments->rules};
    sit_error error;
    sit_status status = SIT_OK;
    for (int i = 0; i < scope->from.count && status == SIT_OK; i++)
        status = sources_add(&sources, scope->from.items[i], &error);
    scope->positions = sources.demand;
    if (status != SIT_OK || sources.out_of_reach.status != SIT_OK)
        return cli_report(status != SIT_OK ? &error : &sources.out_of_reach);
    return sources.faults ? CLI_BAD_INPUT : CLI_DONE;
}

static int check(const verify_scope *scope, verify_request request, bool quick, int threads) {
    sit_error error;
    sit_pool *pool = NULL;
    if (sit_pool_new(threads, NULL, &pool, &error) != SIT_OK)
        return cli_report(&error);
    verify_files files;
    int exit_status = verify_files_check(scope, pool, &files);
    exit_status = cli_merge_status(exit_status, verify_part_files_check(scope, pool, &files));
    exit_status = cli_merge_status(exit_status, verify_listed_check(scope, pool, &files));
    if (verify_has_files(&files) && !quick)
        exit_status =
            cli_merge_status(exit_status, verify_values(scope->arguments, request, &files, pool));
    if (verify_has_files(&files)) {
        FILE *out = request.hashes_only ? stderr : stdout;
        verify_part_files_print(&files, quick || request.hashes_only, out);
        verify_files_print(&files, out);
        if (files.has_list)
            verify_listed_print(&files, out);
        else if (verify_takes_all(scope) && !verify_print_absent(&files, out))
            exit_status = cli_fail(CLI_FAILED, "out of memory");
    }
    verify_files_free(&files);
    sit_pool_free(pool);
    return exit_status;
}

static int verify(int argc, char **argv, cli_arguments *arguments, verify_scope *scope) {
    verify_request request = {.seed = 1};
    bool quick = false;
    int threads = sit_default_threads();
    const char *metrics_text = NULL;
    const cli_option options[] = {
        {"from", "FEN|FILE",
         "the parts that can follow this position, or those in a\n"
         "file of FENs, EPD or PGN; may be given several times",
         .texts = &scope->from},
        {"quick",
         .help = "check only the checksums, that no file is missing, and\n"
                 "that the files are those of any index.json",
         .flag = &quick},
        {"alone", .help = "do not check the files that the endings depend on",
         .flag = &scope->alone},
        {"full", .help = "prove parts in full, however long that takes", .flag = &request.full},
        {"sample", "N",
         "check only N random positions of each ending\n"
         "(the default for whole tables of over five men, and\n"
         "for large parts, with N = 100000)",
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
        .usage = "[OPTION]... [--men N | MATERIAL... | --from FEN|FILE...]",
        .about = "Checks that every value in the tables follows from the position's moves, and\n"
                 "that the values equal the published ones. With no ending named, it takes all\n"
                 "that the directory holds.",
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS};
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, arguments, &exit_status))
        return exit_status;
    if (quick + request.hashes_only + (request.sample > 0) > 1)
        return cli_usage_error(arguments, "give only one of --quick, --sample and --hashes");
    if (request.full && (quick || request.hashes_only || request.sample))
        return cli_usage_error(arguments,
                               "--full goes with none of --quick, --sample and --hashes");
    if (scope->from.count && (arguments->men || arguments->operand_count))
        return cli_usage_error(arguments, "give --from or endings, not both; a FEN takes quotes");
    sit_error error;
    if (metrics_text && cli_parse_metrics(metrics_text, &scope->metrics, &error) != SIT_OK)
        return cli_report(&error);
    exit_status = read_positions(scope);
    return exit_status == CLI_DONE ? check(scope, request, quick, threads) : exit_status;
}

int verify_command(int argc, char **argv) {
    cli_arguments arguments;
    verify_scope scope = {&arguments,
                          .from.items = (const char **)calloc((size_t)argc, sizeof(char *))};
    int exit_status = scope.from.items ? verify(argc, argv, &arguments, &scope)
                                       : cli_fail(CLI_FAILED, "out of memory");
    free((void *)scope.from.items);
    free(scope.positions.stays);
    return exit_status;
}
