#include "tools/bench/compare/print.h"
#include "tools/bench/compare/trials.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/cli/scratch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    comparison c;
    const char *fathom, *earlier_library, *row_names;
    bool all_tables, json;
    int rounds;
    uint64_t rows;
    char paths[5][PATH_MAX];
} request;

/* Makes the paths absolute, for programs that are run elsewhere, and loads the libraries. */
static sit_status find_peers(request *r, sit_error *error) {
    const struct {
        const char *option, **path;
        int mode;
    } peers[] = {{"--rtbgen", &r->c.rtbgen, X_OK},
                 {"--fathom", &r->fathom, R_OK},
                 {"--earlier", &r->c.earlier, X_OK},
                 {"--earlier-library", &r->earlier_library, R_OK},
                 {"--syzygy", &r->c.tables[PEER], R_OK}};
    if (r->c.rtbgen && r->c.tables[PEER])
        mkdir(r->c.tables[PEER], 0777);
    for (size_t i = 0; i < sizeof peers / sizeof *peers; i++) {
        const char **path = peers[i].path;
        if (*path && (!realpath(*path, r->paths[i]) || access(r->paths[i], peers[i].mode) != 0))
            return sit_fail(error, SIT_BAD_INPUT, "%s: cannot use %s: %s", peers[i].option, *path,
                            strerror(errno));
        *path = *path ? r->paths[i] : NULL;
    }
    sit_status status = r->fathom ? fathom_load(r->fathom, &r->c.fathom, error) : SIT_OK;
    return status == SIT_OK && r->earlier_library
               ? bench_library_load(r->earlier_library, &r->c.earlier_library, error)
               : status;
}

/* A mistake in what is passed on would show only after minutes of other work. */
static sit_status check_making(const comparison *c, sit_error *error) {
    unsigned metrics = 0;
    uint64_t bytes = 0;
    sit_status status = c->metrics ? cli_parse_metrics(c->metrics, &metrics, error) : SIT_OK;
    if (status == SIT_OK && c->memory)
        status = cli_parse_size("--memory", c->memory, &bytes, error);
    if (status == SIT_OK && c->earlier_memory)
        status = cli_parse_size("--earlier-memory", c->earlier_memory, &bytes, error);
    return status;
}

static sit_status settle(request *r, sit_error *error) {
    const comparison *c = &r->c;
    if (r->fathom && !c->rtbgen && !c->tables[PEER])
        return sit_fail(error, SIT_BAD_INPUT, "--fathom needs tables: give --rtbgen or --syzygy");
    if (r->earlier_library && !c->earlier && !c->tables[EARLIER])
        return sit_fail(error, SIT_BAD_INPUT,
                        "--earlier-library needs tables: give --earlier or --earlier-tables");
    unsigned given = (c->rtbgen ? WITH_RTBGEN : 0) | (r->fathom ? WITH_FATHOM : 0) |
                     (c->earlier ? WITH_EARLIER : 0) | (r->earlier_library ? WITH_LIBRARY : 0);
    sit_status status = compare_choose_rows(r->row_names, given, &r->rows, error);
    if (status == SIT_OK && r->all_tables)
        status = compare_choose_rows("all_tables", given, &r->rows, error);
    if (status == SIT_OK && !r->rows)
        return sit_fail(
            error, SIT_BAD_INPUT,
            "give something to compare with: --rtbgen, --fathom, --earlier or --earlier-library");
    if (status == SIT_OK)
        status = check_making(c, error);
    if (status == SIT_OK)
        status = find_peers(r, error);
    return status == SIT_OK ? compare_plan(&r->c, r->rows, error) : status;
}

/* What is not to be kept goes to the scratch directory. */
static int run_comparison(const request *r, const char *scratch) {
    comparison c = r->c;
    c.scratch = scratch;
    char paths[COMPARE_ENTRANTS][SIT_PATH_BYTES + 16];
    for (compare_entrant who = 0; who < PEER; who++) {
        snprintf(paths[who], sizeof *paths, "%s/%u", scratch, who);
        c.tables[who] = c.tables[who] ? c.tables[who] : paths[who];
    }
    c.tables[PEER] = c.tables[PEER] ? c.tables[PEER] : scratch;
    snprintf(paths[PEER], sizeof *paths, "%s/recording", scratch);
    c.recording = c.recording ? c.recording : paths[PEER];
    sit_error error;
    sit_status status = compare_run_trials(&c, r->rounds, r->row_names != NULL, &error);
    if (status == SIT_OK)
        compare_print(r->rows, c.subjects, r->json);
    compare_subjects_free(c.subjects);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}

int compare_command(int argc, char **argv) {
    cli_arguments arguments;
    request r = {.c = {.arguments = &arguments,
                       .probing = BENCH_USUAL_PROBING,
                       .replayed_probes = 10 * 1000 * 1000},
                 .rounds = 3};
    const cli_option options[] = {
        {"rtbgen", "FILE", "Syzygy's generator", .text = &r.c.rtbgen},
        {"fathom", "FILE", "Fathom as a shared library", .text = &r.fathom},
        {"earlier", "FILE", "an earlier sitb", .text = &r.c.earlier},
        {"earlier-library", "FILE", "its shared library", .text = &r.earlier_library},
        {"rows", "LIST", "only these rows, such as replay,result*\n(default: all but the longest)",
         .text = &r.row_names},
        {"all-tables", .help = "also time every classic table of up to five men",
         .flag = &r.all_tables},
        {"rounds", "N", "take the medians of N rounds (default: 3)", .number = &r.rounds,
         .least = 1, .most = COMPARE_MOST_ROUNDS},
        {"syzygy", "DIR", "find Syzygy's tables here, and keep those that are made",
         .text = &r.c.tables[PEER]},
        {"tables", "DIR", "the same for ours", .text = &r.c.tables[STANDARD]},
        {"both-sides-tables", "DIR", "the same for ours with --both-sides",
         .text = &r.c.tables[BOTH_SIDES]},
        {"earlier-tables", "DIR", "the same for the earlier sitb's", .text = &r.c.tables[EARLIER]},
        {"recording", "FILE", "the same for the probes of the replay", .text = &r.c.recording},
        {"probes", "N", "replay N probes (default: 10000000)", .number = &r.c.replayed_probes,
         .least = 1, .most = 1 << 30},
        bench_positions_option(&r.c.probing),
        bench_milliseconds_option(&r.c.probing),
        {"metrics", "LIST", "in the rows make_*, make these tables", .text = &r.c.metrics},
        {"memory", "SIZE", "in those rows, use this much memory", .text = &r.c.memory},
        {"earlier-memory", "SIZE", "the same for the earlier sitb, if it differs",
         .text = &r.c.earlier_memory},
        {"json", .help = "print a line of JSON for each ratio", .flag = &r.json},
        {0},
    };
    int exit_status = CLI_DONE;
    if (!bench_parse(
            argc, argv,
            "Runs sitb in turn with ready-built chess tablebase programs, or with an earlier\n"
            "sitb, checks that they agree, and prints the ratios of the medians beside their\n"
            "targets. Each row has its usual endings, and 'man sitb' lists "
            "both.\n" BENCH_ABOUT_DIRECTORY,
            options, &arguments, &exit_status))
        return exit_status;
    sit_error error;
    if (settle(&r, &error) != SIT_OK)
        return cli_report(&error);
    char scratch[SIT_PATH_BYTES];
    return cli_enter_scratch(arguments.dir_given ? arguments.dir : NULL, scratch, &exit_status)
               ? run_comparison(&r, scratch)
               : exit_status;
}
