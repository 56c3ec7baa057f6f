/* What `sitb bench` and `sitb compare` report, whatever the times are. */
#include "tests/support/files.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define QUICKLY "--positions", "2000", "--milliseconds", "1"

static double number_in(const json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no number %s", key);
    return json_number_value(json_object_get(object, key));
}

static size_t table_bytes(const char *ending, const char *metric) {
    const char *dir = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--rules", "fairy", ending).status, 0);
    size_t size = 0;
    test_read_file(test_format("%s/fairy/%s.%s", dir, ending, metric), &size);
    return size;
}

static void expect_empty(const char *parent) {
    cr_expect_eq(rmdir(parent), 0, "something is left in %s", parent);
}

Test(bench, reports_every_stage_and_probe_for_each_thread_count) {
    const char *dir = test_temp_dir();
    run_result run = run_sitb("bench", "--json", "--dir", dir, "--threads", "3", QUICKLY, "KRvKN");
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_empty(dir);
    json_t *report = json_loads(run.out, 0, NULL);
    const json_t *ending = json_array_get(json_object_get(report, "endings"), 0);
    cr_expect_eq(number_in(ending, "positions"), 2 * 462 * 64 * 64);
    cr_expect_eq(number_in(json_object_get(ending, "bytes"), "dtz"), table_bytes("KRvKN", "dtz"));
    cr_expect_str_eq(json_string_value(json_object_get(ending, "counted_material")), "KRvK");
    const char *stages[] = {"dependencies", "solving", "compressing", "writing"};
    const char *probes[] = {"result_cached", "result_16mb_cache", "result_uncached", "distance",
                            "root",          "result_counted"};
    for (size_t i = 0; i < 3; i++) {
        const json_t *made = json_array_get(json_object_get(ending, "generation"), i);
        cr_expect_eq(number_in(made, "threads"), i + 1);
        const json_t *costs = json_object_get(made, "stages");
        double total = number_in(json_object_get(costs, "total"), "seconds");
        double sum = 0;
        for (size_t stage = 0; stage < sizeof stages / sizeof *stages; stage++) {
            cr_expect_gt(number_in(json_object_get(costs, stages[stage]), "seconds"), 0);
            sum += number_in(json_object_get(costs, stages[stage]), "seconds");
        }
        cr_expect_float_eq(sum, total, total / 1000);
        for (size_t kind = 0; kind < sizeof probes / sizeof *probes; kind++) {
            const json_t *list = json_object_get(json_object_get(ending, "probes"), probes[kind]);
            cr_expect_gt(number_in(json_array_get(list, i), "per_second"), 0);
        }
        const json_t *streamed = json_array_get(json_object_get(report, "memory_bandwidth"), i);
        cr_expect_gt(number_in(streamed, "bytes_per_second"), 0);
    }
    json_decref(report);
}

Test(bench, prints_text_and_leaves_out_a_count_that_the_rules_lack) {
    run_result run = run_sitb("bench", "--rules", "unlimited", "--threads", "1", QUICKLY, "KRvK");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_expect(strstr(run.out, "KRvK: 59136 positions, wdl "), "%s", run.out);
    cr_expect(strstr(run.out, "result, no cache") && !strstr(run.out, "live count"));
}

Test(bench, removes_its_directory_when_it_is_stopped) {
    const char *dir = test_temp_dir();
    const char *script = "\"$0\" bench --dir \"$1\" --milliseconds 100000 KRvK & "
                         "until [ -n \"$(ls \"$1\")\" ]; do sleep 0.02; done; kill $!; wait $!";
    run_result run =
        run_program(NULL, (const char *const[]){"/bin/sh", "-c", script, TEST_SITB, dir, NULL});
    cr_expect_eq(run.status, 128 + 15);
    expect_empty(dir);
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
    /* Its three rounds write 2, 900 and 30 bytes. */
    const char *peer = generator_that("echo >> rounds; printf x > \"$3.rtbw\"\n"
                                      "set -- \"$3\" 1 899 29; name=$1; shift $(wc -l < rounds)\n"
                                      "head -c \"$1\" /dev/zero > \"$name.rtbz\"");
    const char *dir = test_temp_dir();
    run_result run = run_sitb("compare", "--json", "--dir", dir, "--rtbgen", peer, "--fathom",
                              DRAWING_PROBER, QUICKLY, "KNvK");
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_empty(dir);
    json_t *bytes = row_in(run.out, "bytes");
    double ours = (double)(table_bytes("KNvK", "wdl") + table_bytes("KNvK", "dtm"));
    cr_expect_eq(number_in(bytes, "other"), 30);
    cr_expect_float_eq(number_in(bytes, "ratio"), ours / 30, 1e-6);
    cr_expect(json_is_false(json_object_get(bytes, "met")));
    json_decref(bytes);
    const char *speeds[] = {"generation", "result_cached",          "result_16mb_cache",
                            "root",       "generation_two_threads", "result_two_threads"};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        json_t *row = row_in(run.out, speeds[i]);
        cr_expect_eq(json_array_size(json_object_get(row, "our_rounds")), 3);
        double ratio = number_in(row, "other") / number_in(row, "ours");
        cr_expect_float_eq(number_in(row, "ratio"), ratio, ratio / 1000);
        json_decref(row);
    }
}

static double figure_in(run_result run, const char *row_name, const char *key) {
    cr_assert_eq(run.status, 0, "%s", run.err);
    json_t *row = row_in(run.out, row_name);
    double figure = number_in(row, key);
    json_decref(row);
    return figure;
}

Test(compare, makes_each_form_beside_an_earlier_sitb) {
    /* This one writes a file of 5 bytes, and says that it spilled. */
    const char *earlier = generator_that(
        "case $3 in */timed) mkdir -p $3; echo four > $3/file;; esac\n"
        "echo '[1/2] KRvK 1 B  0.1 s, 1.5 MB spilled'; echo '[2/2] KNvK 1 B  0.1 s, 20 B spilled'");
    const char *kept = test_temp_dir();
    for (int again = 0; again < 2; again++) {
        run_result run = run_sitb("compare", "--json", "--earlier", earlier, "--rows", "make_*",
                                  "--rounds", "1", "--tables", kept, "KRvKN");
        double bytes = (double)(table_bytes("KRvKN", "wdl") + table_bytes("KRvKN", "dtm") +
                                table_bytes("KRvKN", "dtz"));
        cr_expect_eq(figure_in(run, "make_bytes", "ours"), bytes);
        cr_expect_eq(figure_in(run, "make_bytes", "other"), 5);
        cr_expect_lt(figure_in(run, "make_bytes_smallest", "ours"), bytes);
        cr_expect_eq(figure_in(run, "make_spill", "other"), 1500020);
        cr_expect_gt(figure_in(run, "make_memory_both_sides", "ours"), 1e6);
        /* The ending must be timed even if it is among the kept tables. */
        cr_assert_eq(run_sitb("generate", "--dir", kept, "--rules", "fairy", "KRvKN").status, 0);
    }
}

Test(compare, probes_and_serves_beside_an_earlier_sitb) {
    run_result run =
        run_sitb("compare", "--json", "--earlier", TEST_SITB, "--earlier-library", OUR_LIBRARY,
                 "--rows", "cached,live*,cold*,serve,answers", "--rounds", "2", QUICKLY, "KRvK");
    const char *rows[] = {"cached",    "live_count",           "live_count_both_sides",
                          "cold_root", "cold_root_both_sides", "serve"};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        cr_expect_gt(figure_in(run, rows[i], "ratio"), 0);
    cr_expect(strstr(run.out, "\"KRvK w\"") && strstr(run.out, "\"KRvK b\""), "%s", run.out);
    cr_expect_eq(figure_in(run, "answers", "ours"), 2 * 32);
    cr_expect_gt(figure_in(run_sitb("compare", "--json", "--rows", "late_mate", "--rounds", "1",
                                    QUICKLY, "KRNvK"),
                           "late_mate", "ratio"),
                 0);
}

static void expect_failure(run_result run, int status, const char *cause) {
    cr_expect_eq(run.status, status, "%s", run.err);
    cr_expect(strstr(run.err, cause), "no '%s' in %s", cause, run.err);
    cr_expect_str_empty(run.out);
}

Test(compare, refuses_kept_tables_with_one_side_as_both) {
    const char *const made[][2] = {{"dtm", "KRvK.dtm"}, {"dtz", "KRvKN.dtz"}};
    for (int i = 0; i < 2; i++) {
        const char *kept = test_temp_dir();
        const char *ending = i ? "KRvKN" : "KRvK";
        run_result run = run_sitb("generate", "--dir", kept, "--rules", "fairy", "--metrics",
                                  made[i][0], ending);
        cr_assert_eq(run.status, 0, "%s", run.err);
        expect_failure(run_sitb("compare", "--earlier", TEST_SITB, "--rows", "serve",
                                "--both-sides-tables", kept, QUICKLY, ending),
                       2, test_format("%s holds only one side", made[i][1]));
    }
}

Test(compare, fails_with_a_peer_that_is_wrong_or_broken) {
    expect_failure(
        run_sitb("compare", "--fathom", DRAWING_PROBER, "--syzygy", test_temp_dir(), "KRvK"), 3,
        "lacks Syzygy's KRvK");
    expect_failure(run_sitb("compare", "--fathom", DRAWING_PROBER, "--rtbgen",
                            generator_that(WRITES_TABLES), "KRvK"),
                   1, "disagree on the result of ");
    expect_failure(run_sitb("compare", "--rtbgen", generator_that("echo no room; exit 1"), "KRvK"),
                   1, "no room");
    expect_failure(run_sitb("compare", "--rtbgen", generator_that(":"), "KRvK"), 1, "no tables");
}

Test(compare, refuses_what_cannot_be_compared) {
    const char *peer = generator_that(":");
    expect_failure(run_sitb("compare"), 2, "--rtbgen");
    expect_failure(run_sitb("compare", "--rtbgen", "/no/such/file"), 2, "/no/such/file");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "--fathom", peer), 2, "shared library");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "KSvK"), 2, "no peer");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "--rules", "classic"), 2, "fairy");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "--rounds", "0"), 2, "--rounds");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "--all-tables", "KRvK"), 2, "KRNvKR");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "--rows", "bytes,speed"), 2,
                   "no row 'speed'");
    expect_failure(run_sitb("compare", "--rtbgen", peer, "--rows", "replay"), 2, "needs --fathom");
    expect_failure(run_sitb("compare", "--fathom", DRAWING_PROBER), 2, "--syzygy");
    expect_failure(run_sitb("compare", "--earlier-library", OUR_LIBRARY), 2, "--earlier-tables");
    expect_failure(run_sitb("compare", "--earlier", TEST_SITB, "--earlier-library", DRAWING_PROBER),
                   2, "libsitb");
    expect_failure(run_sitb("compare", "--rows", "make_time", "--memory", "much"), 2, "--memory");
}

/* The earlier library finds this rule set by its name, and so gets another move rule. */
Test(compare, fails_if_an_earlier_sitb_answers_otherwise) {
    const char *dirs[2];
    const char *file = NULL;
    for (int i = 0; i < 2; i++) {
        dirs[i] = test_temp_dir();
        file = test_format("%s/club.ini", dirs[i]);
        const char *text = test_format("[draws]\nmove_rule = %d\n", 8 + 40 * i);
        test_write_file(file, text, strlen(text));
        cr_assert_eq(run_sitb("generate", "--dir", dirs[i], "--rules", file, "KRvK").status, 0);
    }
    expect_failure(run_sitb("compare", "--rules", file, "--earlier-library", OUR_LIBRARY,
                            "--earlier-tables", dirs[0], "--rows", "answers", "KRvK"),
                   1, "the earlier sitb and sitb disagree on the values of ");
}

Test(compare, replays_a_search_and_keeps_what_it_has_made) {
    const char *dir = test_temp_dir();
    const char *peer = generator_that(WRITES_TABLES);
    const char *recordings[] = {test_format("%s/first", dir), test_format("%s/second", dir)};
    setenv("SITB_PATH", dir, 1);
#define REPLAY(prober, recording, probes)                                                          \
    run_sitb("compare", "--json", "--rtbgen", peer, "--syzygy", dir, "--fathom", prober,           \
             "--tables", dir, "--rows", "replay*", "--recording", recording, "--probes", probes,   \
             "--men", "4")
    for (int i = 0; i < 3; i++) {
        run_result run = REPLAY(ECHOING_PROBER, recordings[i % 2], "5000");
        cr_expect_gt(figure_in(run, "replay", "ratio"), 0);
        cr_expect_gt(figure_in(run, "replay_half", "ratio"), 0);
        cr_expect_gt(figure_in(run, "replay_third", "ratio"), 0);
        cr_expect_gt(figure_in(run, "replay_tight", "ratio"), 0);
        cr_expect_gt(figure_in(run, "replay_blocks", "ours"), 0);
    }
    size_t size = 0;
    const char *first = test_read_file(recordings[0], &size);
    cr_assert_eq(size, 5001 * sizeof(uint64_t));
    cr_expect_eq(memcmp(first, test_read_file(recordings[1], NULL), size), 0);
    const char *made = test_read_file(test_format("%s/made", dir), NULL);
    cr_expect_eq(strlen(made), strlen("KRvK KNvK KRRvK KRNvK KNNvK KRvKR KRvKN KNvKN "), "%s",
                 made);

    expect_failure(REPLAY(DRAWING_PROBER, recordings[0], "5000"), 1, "disagree on the result of ");
    expect_failure(REPLAY(ECHOING_PROBER, recordings[0], "4000"), 2, "not a recording");
}
