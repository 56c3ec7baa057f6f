#include "tools/bench/compare/generators.h"
#include "tools/bench/compare/probers.h"
#include "tools/bench/scratch.h"
#include "tools/bench/work.h"
#include "tools/cli/commands/commands.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    compare_workshop shop;
    compare_probing probing;
    const char *syzygy; /* the peer's tables, if it is not to make them */
    compare_ending *endings;
    size_t count;
    compare_ending *yardstick; /* KRNvKR, if all the tables are to be made */
    int rounds;
} comparison;

static void show_round(const comparison *c, int round, const char *doing, const char *what) {
    fprintf(stderr, "[round %d/%d] %s %s\n", round, c->rounds, doing, what);
}

static sit_status run_generators(const comparison *c, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; i < c->count && status == SIT_OK; i++) {
        fprintf(stderr, "preparing %s\n", c->endings[i].name);
        status = compare_prepare(&c->shop, &c->endings[i], error);
    }
    for (int round = 1; c->shop.rtbgen && round <= c->rounds; round++) {
        for (size_t i = 0; i < c->count && status == SIT_OK; i++) {
            show_round(c, round, "generating", c->endings[i].name);
            status = compare_generators(&c->shop, &c->endings[i], error);
        }
        if (c->yardstick && status == SIT_OK) {
            show_round(c, round, "generating", "all tables");
            status = compare_all_tables(&c->shop, c->yardstick, error);
        }
    }
    return status;
}

/* After all the generating, since a child's peak memory starts from its parent's size. */
static sit_status run_probers(const comparison *c, sit_error *error) {
    if (!c->probing.peer->init(c->syzygy ? c->syzygy : c->shop.dir))
        return sit_fail(error, SIT_SYSTEM, "Fathom does not start");
    sit_status status = SIT_OK;
    for (int round = 1; round <= c->rounds; round++)
        for (size_t i = 0; i < c->count && status == SIT_OK; i++) {
            show_round(c, round, "probing", c->endings[i].name);
            status = compare_probers(&c->probing, &c->endings[i], error);
        }
    c->probing.peer->release();
    return status;
}

static int run_comparison(const comparison *c, bool json) {
    sit_error error;
    sit_status status = run_generators(c, &error);
    if (status == SIT_OK && c->probing.peer->handle)
        status = run_probers(c, &error);
    if (status != SIT_OK)
        return cli_report(&error);
    compare_print(c->endings, c->count, json);
    return CLI_DONE;
}

static bool is_also_chess(sit_material material) {
    int others = sit_material_men(material);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        others -= material.men[color][SIT_KING] + material.men[color][SIT_ROOK] +
                  material.men[color][SIT_KNIGHT];
    return others == 0;
}

static sit_status choose_endings(const cli_arguments *arguments, bool all_tables, comparison *c,
                                 sit_error *error) {
    sit_material *materials = NULL;
    size_t listed = 0;
    sit_status status = bench_endings(arguments, &materials, &listed, error);
    c->endings = calloc(listed + 1, sizeof *c->endings);
    if (!c->endings)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; c->endings && i < listed && status == SIT_OK; i++) {
        compare_ending *ending = &c->endings[c->count];
        ending->material = materials[i];
        sit_material_name(materials[i], ending->name);
        if (is_also_chess(materials[i]))
            c->count++;
        else if (!arguments->men)
            status =
                sit_fail(error, SIT_BAD_INPUT,
                         "%s has no peer: only rooks and knights move as in chess", ending->name);
        if (all_tables && strcmp(ending->name, "KRNvKR") == 0)
            c->yardstick = ending;
    }
    free(materials);
    if (status == SIT_OK && all_tables && !(c->yardstick && c->shop.rtbgen))
        return sit_fail(error, SIT_BAD_INPUT, "--all-tables needs --rtbgen and the ending KRNvKR");
    return status;
}

/* Makes `*path` absolute, unless it is NULL. */
static sit_status find_peer(const char *option, const char **path, int mode,
                            char absolute[PATH_MAX], sit_error *error) {
    if (!*path)
        return SIT_OK;
    if (!realpath(*path, absolute) || access(absolute, mode) != 0)
        return sit_fail(error, SIT_BAD_INPUT, "%s: cannot use %s: %s", option, *path,
                        strerror(errno));
    *path = absolute;
    return SIT_OK;
}

static int check_and_compare(const cli_arguments *arguments, comparison c, const char *library,
                             bool all_tables, bool json) {
    if (c.shop.rtbgen ? c.syzygy != NULL : !(library && c.syzygy))
        return cli_usage_error(arguments, "give --rtbgen, or else --fathom with --syzygy");
    if (!sit_rules_equal(&arguments->rules, sit_rules_builtin(BENCH_RULES)))
        return cli_usage_error(arguments, "only the rules " BENCH_RULES " match those of chess");
    char paths[3][PATH_MAX];
    char dir[SIT_PATH_BYTES];
    fathom peer = {0};
    c.shop.dir = c.probing.dir = dir;
    c.shop.rules = c.probing.rules = sit_rules_builtin(BENCH_RULES);
    c.probing.peer = &peer;
    sit_error error;
    int exit_status = CLI_DONE;
    if (find_peer("--rtbgen", &c.shop.rtbgen, X_OK, paths[0], &error) != SIT_OK ||
        find_peer("--fathom", &library, R_OK, paths[1], &error) != SIT_OK ||
        find_peer("--syzygy", &c.syzygy, R_OK, paths[2], &error) != SIT_OK ||
        choose_endings(arguments, all_tables, &c, &error) != SIT_OK ||
        (library && fathom_load(library, &peer, &error) != SIT_OK))
        exit_status = cli_report(&error);
    else if (bench_enter_scratch(arguments, dir, &exit_status))
        exit_status = run_comparison(&c, json);
    fathom_unload(&peer);
    free(c.endings);
    return exit_status;
}

int compare_command(int argc, char **argv) {
    comparison c = {.probing.positions = BENCH_POSITIONS, .rounds = COMPARE_LEAST_ROUNDS};
    const char *library = NULL;
    bool all_tables = false;
    bool json = false;
    int milliseconds = 500;
    const cli_option options[] = {
        {"rtbgen", "FILE", "Syzygy's generator, to compare generating", .text = &c.shop.rtbgen},
        {"fathom", "FILE", "Fathom as a shared library, to compare probing", .text = &library},
        {"syzygy", "DIR", "ready Syzygy tables for Fathom, in place of --rtbgen",
         .text = &c.syzygy},
        {"all-tables", .help = "also time every classic table of up to five men",
         .flag = &all_tables},
        {"rounds", "N", "take the medians of N rounds (default and least: 3)", .number = &c.rounds,
         .least = COMPARE_LEAST_ROUNDS, .most = COMPARE_MOST_ROUNDS},
        {"positions", "N", "probe N random positions (default: 262144)",
         .number = &c.probing.positions, .least = 1, .most = BENCH_MOST_POSITIONS},
        {"milliseconds", "N", "time each kind of probe for at least so long (default: 500)",
         .number = &milliseconds, .least = 1, .most = 3600 * 1000},
        {"json", .help = "print a line of JSON for each ratio", .flag = &json},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... [--men N | MATERIAL...]",
        .about = "Runs ready-built chess tablebase programs and sitb in turn, checks that they\n"
                 "agree, and prints the ratios of the medians. The endings have only rooks and\n"
                 "knights: by default KRNvKR, KRRvKR and KNNvKR. It works in a new directory\n"
                 "under --dir, if that is given, or else under $TMPDIR, and removes it afterwards.",
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS,
        .default_rules = BENCH_RULES};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    c.probing.seconds = milliseconds / 1000.0;
    return check_and_compare(&arguments, c, library, all_tables, json);
}
