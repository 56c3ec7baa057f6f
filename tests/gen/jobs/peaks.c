/* The most memory that the command really holds, against the least budget that it accepts. The
 * endings have five men where that is quick, since below that the fixed allowances would hide a
 * whole bitmap. */
#include "tests/support/files.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* The slow suite is these same tests, on endings that take longer. */
#ifndef THOROUGH
#define THOROUGH 0
#endif

typedef struct {
    const char *rules, *metrics, *ending, *threads;
    const char *option; /* one more for generate, or NULL */
    int more_mebibytes; /* than the least */
    bool four_men;      /* so it must not find the shared tables */
} trial;

static json_int_t least_bytes(trial run, const char *dir) {
    run_result planned = run_sitb("plan", "--json", "--dir", dir, "--rules", run.rules, "--metrics",
                                  run.metrics, "--threads", run.threads, run.ending);
    json_t *plan = json_loads(planned.out, 0, NULL);
    json_int_t bytes =
        json_integer_value(json_object_get(json_object_get(plan, "total"), "least_memory_bytes"));
    json_decref(plan);
    cr_assert_gt(bytes, 0, "%s", planned.err);
    return bytes;
}

static void expect_within_budget(trial run) {
    const char *dir = test_format("%s:%s", test_temp_dir(), run.four_men ? "" : test_tables_dir());
    json_int_t budget_bytes = least_bytes(run, dir) + ((json_int_t)run.more_mebibytes << 20);
    running program = run_start(
        NULL, (const char *[]){TEST_SITB, "generate", "--dir", dir, "--rules", run.rules,
                               "--metrics", run.metrics, "--threads", run.threads, "--memory",
                               test_format("%lld", budget_bytes), run.ending, run.option, NULL});
    int status = 0;
    struct rusage used;
    cr_assert_eq(wait4(program.pid, &status, 0, &used), program.pid);
    cr_assert_eq(status, 0, "%s", test_read_file(program.err_path, NULL));
    printf("%s %s: %ld of %lld MiB\n", run.ending, run.metrics, used.ru_maxrss >> 10,
           budget_bytes >> 20);
    cr_expect_leq(used.ru_maxrss * 1024, budget_bytes);
}

Test(peaks, dtm_with_cursed_results) {
    expect_within_budget((trial){"classic", "dtm", THOROUGH ? "KSFPvK" : "KSFvKN", "1",
                                 .more_mebibytes = THOROUGH ? 0 : 100});
}

Test(peaks, results_alone) {
    expect_within_budget(
        (trial){"unlimited", "wdl", THOROUGH ? "KNNvKR" : "KNNvKN", .threads = "1"});
}

Test(peaks, dtz_in_the_smallest_files) {
    expect_within_budget(
        (trial){"fairy", "dtz", THOROUGH ? "KNNvKR" : "KNNvKN", "2", .option = "--smallest"});
}

Test(peaks, checkpoints_on_many_threads) {
    expect_within_budget(
        (trial){"fairy", "dtz", THOROUGH ? "KFPvKF" : "KNNvKN", "6", .option = "--checkpoint=0.3"});
}

Test(peaks, a_counted_ending_with_journals_in_memory) {
    expect_within_budget((trial){"classic", "dtm", THOROUGH ? "KRRNvK" : "KRRFvK", .threads = "2",
                                 .more_mebibytes = 40});
}

#if THOROUGH
Test(peaks, dth_with_its_layers_on_disk) {
    expect_within_budget((trial){"fairy", "dth", "KRSvK", "1", .four_men = true});
}
#endif

Test(peaks, dth_with_its_layers_in_memory) {
    expect_within_budget((trial){"fairy", "dth", THOROUGH ? "KRRFvK" : "KRSvK", "1",
                                 .more_mebibytes = THOROUGH ? 500 : 32, .four_men = !THOROUGH});
}

Test(peaks, results_from_a_count_with_pawns) {
    expect_within_budget(
        (trial){"cutechess", "wdl", "KSPvK", "1", .more_mebibytes = 32, .four_men = true});
}

Test(peaks, a_whole_table_by_parts) {
    expect_within_budget(
        (trial){"classic", "dtm", THOROUGH ? "KSPvKP" : "KPPvKR", "2", .more_mebibytes = 60});
}
