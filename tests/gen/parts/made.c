#include "tests/gen/parts/made.h"

#include "gen/jobs/run.h"
#include "tests/support/parts.h"
#include "tools/cli/rule_file.h"

#define SUCCEED(call) cr_assert_eq(call, SIT_OK, "%s", error.message)

static void ignore_parts(void *context, const sit_part_report *report) {
    (void)context;
    (void)report;
}

static void ignore_whole(void *context, const sit_run_report *report) {
    (void)context;
    (void)report;
}

sit_part_run *parts_run(scene at, int whole_men) {
    sit_rules *rules = test_keep(malloc(sizeof *rules));
    sit_part_run *run = test_keep(malloc(sizeof *run));
    sit_error error;
    SUCCEED(rule_set_load(at.rules, rules, &error));
    *run = (sit_part_run){.options = {.dir = at.dir, .rules = rules, .threads = 2},
                          .metrics = SIT_DEFAULT_METRICS,
                          .whole_men = whole_men,
                          .on_report = ignore_parts};
    return run;
}

void plan_from_parts(sit_part_run *run, const sit_part *starts, size_t count) {
    sit_error error;
    SUCCEED(sit_part_run_prepare(run, starts, count, &error));
    if (!run->plan.whole_count)
        return;
    sit_run whole = {.options = run->options, .overcommit = true, .on_report = ignore_whole};
    SUCCEED(sit_run_prepare(&whole, run->plan.whole, run->plan.whole_count, run->metrics, &error));
    SUCCEED(sit_run_jobs(&whole, &error));
    sit_run_free(&whole);
}

void plan_parts(sit_part_run *run, const char *fen) {
    sit_part start = test_part_of(fen);
    plan_from_parts(run, &start, 1);
}

sit_part_run *make_parts(scene at, int whole_men, const char *fen) {
    sit_part_run *run = parts_run(at, whole_men);
    sit_error error;
    plan_parts(run, fen);
    SUCCEED(sit_part_run_make(run, &error));
    return run;
}

scene scene_beside(scene at) { return (scene){test_temp_dir(), at.rules}; }

uint64_t making_bytes(const char *fen, sit_metric solved) {
    sit_part part = test_part_of(fen);
    sit_part_index index = sit_part_index_of(&part);
    return sit_making_bytes(&index, solved, 2);
}
