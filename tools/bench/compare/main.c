/* sitb-compare: the benchmark beside Syzygy's generator and Fathom. It is built and not installed.
 */
#include "tools/bench/compare/contests.h"
#include "tools/bench/compare/rows.h"
#include "tools/bench/work.h"
#include "tools/cli/scratch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    comparison c;
    const char *fathom, *row_names;
    bool json;
    uint64_t rows;
    sit_material *endings;
    size_t count;
    char rtbgen_path[PATH_MAX], fathom_path[PATH_MAX], syzygy_path[PATH_MAX];
} request;

/* For programs that are run elsewhere. `*path` may be NULL. */
static sit_status make_absolute(const char *option, const char **path, int mode,
                                char room[PATH_MAX], sit_error *error) {
    if (*path && (!realpath(*path, room) || access(room, mode) != 0))
        return sit_fail(error, SIT_BAD_INPUT, "%s: cannot use %s: %s", option, *path,
                        strerror(errno));
    *path = *path ? room : NULL;
    return SIT_OK;
}

static sit_status find_peers(request *r, sit_error *error) {
    comparison *c = &r->c;
    if (!c->rtbgen && !r->fathom)
        return sit_fail(error, SIT_BAD_INPUT,
                        "give something to compare with: --rtbgen or --fathom");
    if (!c->rtbgen && !c->syzygy_tables)
        return sit_fail(error, SIT_BAD_INPUT, "--fathom needs tables: give --rtbgen or --syzygy");
    if (c->rtbgen && c->syzygy_tables)
        mkdir(c->syzygy_tables, 0777);
    if (make_absolute("--rtbgen", &c->rtbgen, X_OK, r->rtbgen_path, error) != SIT_OK ||
        make_absolute("--fathom", &r->fathom, R_OK, r->fathom_path, error) != SIT_OK ||
        make_absolute("--syzygy", &c->syzygy_tables, R_OK, r->syzygy_path, error) != SIT_OK)
        return SIT_BAD_INPUT;
    return r->fathom ? fathom_load(r->fathom, &c->fathom, error) : SIT_OK;
}

static sit_status choose_rows(request *r, const cli_arguments *arguments, sit_error *error) {
    uint32_t able = COMPARE_RANGE(r->c.rtbgen ? PEER_MAKING : OUR_MAKING, OUR_ONE_THREAD_MAKING);
    /* The replay needs more endings than those that are named. */
    bool replays = r->row_names || !arguments->operand_count;
    if (r->fathom)
        able |= COMPARE_RANGE(PEER_RESULT, replays ? OUR_QUARTER_REPLAY : OUR_FIRST_ROOT);
    return compare_choose_rows(r->row_names, able, &r->rows, error);
}

static sit_status choose_endings(request *r, const cli_arguments *arguments, sit_error *error) {
    if (!sit_rules_equal(&arguments->rules, sit_rules_builtin(BENCH_RULES)))
        return sit_fail(error, SIT_BAD_INPUT,
                        "only the rules " BENCH_RULES " match those of chess");
    size_t listed = 0;
    sit_status status = bench_endings(arguments, &r->endings, &listed, error);
    for (size_t i = 0; i < listed && status == SIT_OK; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        if (compare_is_chess(r->endings[i]))
            r->endings[r->count++] = r->endings[i];
        else if (!arguments->men)
            status = sit_fail(error, SIT_BAD_INPUT,
                              "%s has no peer: only rooks and knights move as in chess",
                              sit_material_name(r->endings[i], name));
    }
    return status;
}

/* What is not to be kept goes to the scratch directory. */
static int run_comparison(const request *r, const char *scratch) {
    comparison c = r->c;
    c.rules = sit_rules_builtin(BENCH_RULES);
    c.scratch = scratch;
    c.tables = c.tables ? c.tables : scratch;
    c.syzygy_tables = c.syzygy_tables ? c.syzygy_tables : scratch;
    sit_error error;
    return compare_hold_contests(&c, r->rows, r->endings, r->count, r->json, &error) == SIT_OK
               ? CLI_DONE
               : cli_report(&error);
}

int main(int argc, char **argv) {
    request r = {.c = {.due = {.turns = 3, .milliseconds = 2000},
                       .positions = BENCH_POSITIONS,
                       .replayed_probes = 10 * 1000 * 1000}};
    const cli_option options[] = {
        {"rtbgen", "FILE", "Syzygy's generator", .text = &r.c.rtbgen},
        {"fathom", "FILE", "Fathom as a shared library", .text = &r.fathom},
        {"rows", "LIST", "only these rows, such as generation,result*", .text = &r.row_names},
        {"turns", "N", "give each entrant at least N turns (default: 3)", .number = &r.c.due.turns,
         .least = 1, .most = COMPARE_MOST_TURNS},
        {"milliseconds", "N", "and at least so long in all (default: 2000)",
         .number = &r.c.due.milliseconds, .least = 1, .most = BENCH_MOST_MILLISECONDS},
        {"syzygy", "DIR", "find Syzygy's tables here, and keep those that are made",
         .text = &r.c.syzygy_tables},
        {"tables", "DIR", "the same for ours", .text = &r.c.tables},
        bench_positions_option(&r.c.positions),
        {"probes", "N", "replay N probes of a search (default: 10000000)",
         .number = &r.c.replayed_probes, .least = 1, .most = 1 << 30},
        {"json", .help = "print a line of JSON for each ratio", .flag = &r.json},
        {0},
    };
    const cli_spec spec = {
        .program = "sitb-compare",
        .usage = BENCH_USAGE,
        .about =
            "Runs sitb in turns with Syzygy's generator and Fathom, checks that they agree, and\n"
            "prints the ratios of the medians, by default on KRNvKR, KRRvKR and KNNvKR.\n"
            "docs/performance.md lists the rows.\n" BENCH_ABOUT_DIRECTORY,
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS,
        .default_rules = BENCH_RULES};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    sit_error error;
    char scratch[SIT_PATH_BYTES];
    if (find_peers(&r, &error) != SIT_OK || choose_rows(&r, &arguments, &error) != SIT_OK ||
        choose_endings(&r, &arguments, &error) != SIT_OK)
        exit_status = cli_report(&error);
    else if (cli_enter_scratch(arguments.dir_given ? arguments.dir : NULL, scratch, &exit_status))
        exit_status = run_comparison(&r, scratch);
    free(r.endings);
    return exit_status;
}
