/* What `sitb bench` does and reports, whatever the times are. */
#include "tests/tools/bench/reports.h"
#include "tools/bench/probes.h"

#include <stdlib.h>
#include <string.h>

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
            const json_t *cost = json_object_get(costs, stages[stage]);
            cr_expect_float_eq(number_in(cost, "seconds") *
                                   number_in(cost, "positions_per_second") /
                                   number_in(ending, "positions"),
                               1, 1e-4);
            sum += number_in(cost, "seconds");
        }
        cr_expect_float_eq(sum, total, total / 1000);
        for (size_t kind = 0; kind < sizeof probes / sizeof *probes; kind++) {
            const json_t *list = json_object_get(json_object_get(ending, "probes"), probes[kind]);
            const json_t *timing = json_array_get(list, i);
            cr_expect_eq(number_in(timing, "threads"), i + 1);
            cr_expect_float_eq(number_in(timing, "per_second") * number_in(timing, "nanoseconds") /
                                   1e9,
                               (double)i + 1, 1e-3);
        }
        const json_t *streamed = json_array_get(json_object_get(report, "memory_bandwidth"), i);
        cr_expect_eq(number_in(streamed, "threads"), i + 1);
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

typedef struct {
    uint64_t calls, sum, failing_call;
} tally;

static sit_status count_probe(void *library, const sitb_position *position, uint64_t *digest,
                              sit_error *error) {
    tally *seen = library;
    *digest = position->white * 31 + position->black + (uint64_t)position->side_to_move;
    seen->sum += *digest;
    return ++seen->calls == seen->failing_call ? sit_fail(error, SIT_CORRUPT, "broken") : SIT_OK;
}

Test(bench, a_pass_probes_each_position_once_and_stops_at_a_failure) {
    sit_material material;
    cr_assert_eq(sit_material_parse("KRvKN", &material, NULL), SIT_OK);
    tally timed = {0};
    bench_run run = {count_probe, &timed, .threads = 1, .whole_passes = true};
    cr_assert_eq(bench_sample_make(material, 0, 1000, &run.sample, NULL), SIT_OK);
    tally listed = {0};
    for (size_t i = 0; i < 1000; i++) {
        sitb_position position = bench_sample_at(&run.sample, i);
        count_probe(&listed, &position, &(uint64_t){0}, NULL);
    }
    double per_second = 0;
    cr_assert_eq(bench_time_probes(&run, &per_second, NULL), SIT_OK);
    cr_expect_eq(timed.calls, 1000);
    cr_expect_eq(timed.sum, listed.sum);

    timed = (tally){.failing_call = 70};
    cr_expect_eq(bench_time_probes(&run, &per_second, NULL), SIT_CORRUPT);
    cr_expect_eq(timed.calls, 70);
    free(run.sample.codes);
}
