/* What `sitb-compare` does and reports, with stand-ins for the peers. */
#include "tests/tools/bench/reports.h"
#include "tools/bench/compare/turns.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define run_compare(...) run_program(NULL, (const char *const[]){SITB_COMPARE, __VA_ARGS__, NULL})

typedef struct {
    double our_seconds;
    char order[COMPARE_MOST_TURNS + 8];
} script;

static sit_status scripted_turn(void *context, compare_entrant who, double values[COMPARE_MEASURES],
                                sit_error *error) {
    (void)error;
    script *it = context;
    it->order[strlen(it->order)] = who == PEER_MAKING ? 'P' : 'o';
    values[SECONDS] = who == PEER_MAKING ? 30 : it->our_seconds;
    return SIT_OK;
}

static const char *order_of_turns(double our_seconds) {
    script it = {.our_seconds = our_seconds};
    compare_record *records = test_keep(calloc(COMPARE_ENTRANTS, sizeof *records));
    cr_assert_eq(compare_take_turns(COMPARE_RANGE(PEER_MAKING, OUR_MAKING), (compare_due){3, 3000},
                                    scripted_turn, &it, records, NULL),
                 SIT_OK);
    return test_format("%s", it.order);
}

Test(compare, spreads_a_quick_entrants_turns_among_a_slow_ones) {
    cr_expect_str_eq(order_of_turns(20), "PoPoPo");
    cr_expect_str_eq(order_of_turns(0.25), "PooooPooooPoooo");
    cr_expect_eq(strlen(order_of_turns(0)), 3 + COMPARE_MOST_TURNS);
}

#define WRITES_TABLES "echo $3 >> made; echo > $3.rtbw; echo > $3.rtbz"

static const char *generator_that(const char *script) {
    const char *path = test_format("%s/rtbgen", test_temp_dir());
    const char *text = test_format("#!/bin/sh\n%s\n", script);
    test_write_file(path, text, strlen(text));
    cr_assert_eq(chmod(path, 0700), 0);
    return path;
}

static json_t *row_in(const char *lines, const char *name) {
    const char *line = strstr(lines, test_format("{\"row\": \"%s\"", name));
    cr_assert(line, "no row %s in %s", name, lines);
    return json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
}

Test(compare, gives_the_ratios_of_the_medians) {
    /* Its three turns write 2, 900 and 30 bytes, and each outlasts the time that it is owed. */
    const char *peer = generator_that("sleep 0.01; echo >> turns; printf x > \"$3.rtbw\"\n"
                                      "set -- \"$3\" 1 899 29; name=$1; shift $(wc -l < turns)\n"
                                      "head -c \"$1\" /dev/zero > \"$name.rtbz\"");
    const char *dir = test_temp_dir();
    run_result run = run_compare("--json", "--dir", dir, "--rtbgen", peer, "--fathom",
                                 DRAWING_PROBER, QUICKLY, "KNvK");
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_empty(dir);
    json_t *bytes = row_in(run.out, "bytes");
    double ours = (double)(table_bytes("KNvK", "wdl") + table_bytes("KNvK", "dtm"));
    cr_expect_eq(number_in(bytes, "other"), 30);
    cr_expect_float_eq(number_in(bytes, "ratio"), ours / 30, 1e-6);
    json_decref(bytes);
    const char *speeds[] = {"generation", "result_cached",          "result_16mb_cache",
                            "root",       "generation_two_threads", "result_two_threads"};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        json_t *row = row_in(run.out, speeds[i]);
        cr_expect_geq(json_array_size(json_object_get(row, "our_turns")), 3);
        double ratio = number_in(row, "other") / number_in(row, "ours");
        cr_expect_float_eq(number_in(row, "ratio"), ratio, ratio / 1000);
        json_decref(row);
    }
    cr_expect_null(strstr(run.out, "replay"));
}

Test(compare, times_an_ending_that_is_among_the_kept_tables) {
    const char *kept = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", kept, "--rules", "fairy", "KRvKN").status, 0);
    run_result run = run_compare("--rtbgen", generator_that(WRITES_TABLES), "--rows", "bytes",
                                 "--turns", "1", QUICKLY, "--tables", kept, "KRvKN", "KRvK");
    cr_assert_eq(run.status, 0, "%s", run.err);
    size_t larger = table_bytes("KRvKN", "wdl") + table_bytes("KRvKN", "dtz");
    cr_expect(strstr(run.out, test_format("\n  KRvKN      %14zu %14d %8.2f\n", larger, 2,
                                          (double)larger / 2)),
              "%s", run.out);
    cr_expect(strstr(run.out, "\n  together "), "%s", run.out);
}

static void expect_failure(run_result run, int status, const char *cause) {
    cr_expect_eq(run.status, status, "%s", run.err);
    cr_expect(strstr(run.err, cause), "no '%s' in %s", cause, run.err);
    cr_expect_str_empty(run.out);
}

Test(compare, fails_with_a_peer_that_is_wrong_or_broken) {
    expect_failure(run_compare("--rows", "result*", "--fathom", DRAWING_PROBER, "--syzygy",
                               test_temp_dir(), "KRvK"),
                   3, "lacks Syzygy's KRvK");
    expect_failure(run_compare("--rows", "result*", "--fathom", DRAWING_PROBER, "--rtbgen",
                               generator_that(WRITES_TABLES), "KRvK"),
                   1, "disagree on the result of ");
    expect_failure(run_compare("--rtbgen", generator_that("echo no room; exit 1"), "KRvK"), 1,
                   "no room");
    expect_failure(run_compare("--rtbgen", generator_that(":"), "KRvK"), 1, "no tables");
}

Test(compare, refuses_what_cannot_be_compared) {
    const char *peer = generator_that(":");
    expect_failure(run_compare(NULL), 2, "--rtbgen");
    expect_failure(run_compare("--rtbgen", "/no/such/file"), 2, "/no/such/file");
    expect_failure(run_compare("--rtbgen", peer, "--fathom", peer), 2, "shared library");
    expect_failure(run_compare("--rtbgen", peer, "KSvK"), 2, "no peer");
    expect_failure(run_compare("--rtbgen", peer, "--rules", "classic"), 2, "fairy");
    expect_failure(run_compare("--rtbgen", peer, "--turns", "0"), 2, "see 'sitb-compare --help'");
    expect_failure(run_compare("--rtbgen", peer, "--rows", "bytes,speed"), 2, "no row 'speed'");
    expect_failure(run_compare("--rtbgen", peer, "--rows", "replay"), 2, "needs --fathom");
    expect_failure(run_compare("--fathom", DRAWING_PROBER), 2, "--syzygy");
}

Test(compare, is_no_subcommand) {
    expect_failure(run_sitb("compare"), 2, "unknown command 'compare'");
}

Test(compare, replays_the_same_search_and_keeps_what_it_has_made) {
    const char *dir = test_temp_dir();
    const char *peer = generator_that(WRITES_TABLES);
    setenv("SITB_PATH", dir, 1);
#define REPLAY(prober)                                                                             \
    run_compare("--json", "--rtbgen", peer, "--syzygy", dir, "--fathom", prober, "--tables", dir,  \
                "--rows", "replay*", "--probes", "5000", "--milliseconds", "1", "--men", "4")
    const char *asked[2];
    for (int i = 0; i < 2; i++) {
        run_result run = REPLAY(ECHOING_PROBER);
        cr_assert_eq(run.status, 0, "%s", run.err);
        cr_expect(strstr(run.out, "\"replay_quarter\", \"material\": \"4 men\""), "%s", run.out);
        cr_assert((asked[i] = strstr(run.err, "5000 probes with digest ")), "%s", run.err);
    }
    cr_expect_eq(strncmp(asked[0], asked[1], strcspn(asked[0], "\n")), 0);
    const char *made = test_read_file(test_format("%s/made", dir), NULL);
    cr_expect_eq(strlen(made), strlen("KRvK KNvK KRRvK KRNvK KNNvK KRvKR KRvKN KNvKN "), "%s",
                 made);
    expect_failure(REPLAY(DRAWING_PROBER), 1, "disagree on the result of ");
}
