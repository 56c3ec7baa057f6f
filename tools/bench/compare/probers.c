#include "tools/bench/compare/probers.h"

#include "tables/values/metrics.h"
#include "tools/bench/compare/syzygy.h"
#include "tools/bench/compare/tables.h"
#include "tools/bench/compare/timing.h"

#include <stdlib.h>

/* A cold root on one side of DTM reads hundreds of blocks. */
enum { COLD_ROOT_SHARE = 256, ANSWER_SHARE = 64 };

typedef struct {
    const compare_timing *timings; /* the one that the others must agree with comes first */
    compare_question question;
    const char *metrics;
    size_t share; /* of the positions */
    int count_limit_plies;
} contest;

static sit_status make_sample(const comparison *c, sit_material material, int count_limit_plies,
                              size_t share, bench_sample *sample, sit_error *error) {
    return bench_sample_make(material, count_limit_plies,
                             ((size_t)c->probing.positions + share - 1) / share, sample, error);
}

/* Makes the tables and checks the answers, which also reads the files into the system's cache. */
static sit_status prepare(comparison *c, const contest *it, const compare_work *work,
                          const bench_sample *sample, sit_error *error) {
    compare_entrant other = it->timings->who;
    sit_status status = other == PEER ? syzygy_need(c, work->material, it->question == ROOTS, error)
                                      : compare_need(c, other, work, it->metrics, error);
    bool checked[COMPARE_ENTRANTS] = {false};
    for (const compare_timing *ours = it->timings + 1; ours->figure && status == SIT_OK; ours++) {
        if (!c->wanted[ours->figure] || checked[ours->who])
            continue;
        checked[ours->who] = true;
        if ((status = compare_need(c, ours->who, work, it->metrics, error)) == SIT_OK)
            status = compare_agree(c, ours->who, other, it->question, sample, error);
    }
    return status;
}

static sit_status hold(comparison *c, const contest *it, const compare_work *work,
                       const sit_color *to_move, sit_error *error) {
    bench_sample sample;
    sit_status status =
        make_sample(c, work->material, it->count_limit_plies, it->share, &sample, error);
    if (status == SIT_OK && to_move)
        bench_sample_keep_side(&sample, *to_move);
    if (status == SIT_OK && c->round == 1)
        status = prepare(c, it, work, &sample, error);
    if (status == SIT_OK)
        status = compare_time(c, it->timings, it->question, &sample, work->name, error);
    free(sample.codes);
    return status;
}

sit_status compare_results(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {
        {PEER_RESULT_NS, PEER, CACHED},
        {OUR_RESULT_NS, STANDARD, CACHED},
        {OUR_TWO_THREAD_RESULT_NS, STANDARD, CACHED_TWO_THREADS},
        {OUR_SMALL_CACHE_RESULT_NS, STANDARD, SMALL_FIRST_PASS},
        {OUR_MISS_NS, STANDARD, UNCACHED},
        {0}};
    return hold(c, &(contest){timings, RESULTS, BENCH_METRICS, 1, 0}, work, NULL, error);
}

sit_status compare_roots(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {{PEER_ROOT_NS, PEER, CACHED},
                                             {OUR_ROOT_NS, STANDARD, CACHED},
                                             {OUR_FIRST_ROOT_NS, STANDARD, FIRST_PASS},
                                             {0}};
    return hold(c, &(contest){timings, ROOTS, BENCH_METRICS, BENCH_ROOT_SHARE, 0}, work, NULL,
                error);
}

sit_status compare_cached(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {
        {EARLIER_RESULT_NS, EARLIER, CACHED}, {STANDARD_RESULT_NS, STANDARD, CACHED}, {0}};
    return hold(c, &(contest){timings, RESULTS, BENCH_METRICS, 1, 0}, work, NULL, error);
}

sit_status compare_live_counts(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {{EARLIER_LIVE_NS, EARLIER, CACHED},
                                             {STANDARD_LIVE_NS, STANDARD, CACHED},
                                             {BOTH_SIDES_LIVE_NS, BOTH_SIDES, CACHED},
                                             {0}};
    const contest it = {timings, RESULTS, BENCH_METRICS, BENCH_DISTANCE_SHARE,
                        sit_rules_count_limit_plies(&c->arguments->rules, work->material)};
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && it.count_limit_plies && status == SIT_OK;
         side++) {
        char name[COMPARE_NAME_BYTES];
        snprintf(name, sizeof name, "%s %c", work->name, "wb"[side]);
        status =
            hold(c, &it, &(compare_work){.material = work->material, .name = name}, &side, error);
    }
    return status;
}

sit_status compare_cold_roots(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {
        {EARLIER_COLD_ROOT_NS, EARLIER, SMALL_FIRST_PASS},
        {STANDARD_COLD_ROOT_NS, STANDARD, SMALL_FIRST_PASS},
        {BOTH_SIDES_COLD_ROOT_NS, BOTH_SIDES, SMALL_FIRST_PASS},
        {0}};
    return hold(c, &(contest){timings, MOVES, COMPARE_ALL_METRICS, COLD_ROOT_SHARE, 0}, work, NULL,
                error);
}

static sit_status time_by_clock(comparison *c, const compare_timing *timing, bool late,
                                const compare_work *work, sit_error *error) {
    if (!c->wanted[timing->figure])
        return SIT_OK;
    bench_sample sample;
    sit_status status = make_sample(c, work->material, 0, BENCH_DISTANCE_SHARE, &sample, error);
    if (status == SIT_OK)
        status = compare_need(c, timing->who, work, "dth", error);
    if (status == SIT_OK)
        status = bench_sample_keep_by_clock(&sample, c->tables[timing->who], &c->arguments->rules,
                                            late, error);
    if (status == SIT_OK)
        status =
            compare_time(c, (compare_timing[]){*timing, {0}}, RESULTS, &sample, work->name, error);
    free(sample.codes);
    return status;
}

sit_status compare_late_mates(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {{STANDARD_IN_TIME_NS, STANDARD, CACHED},
                                             {STANDARD_LATE_NS, STANDARD, CACHED},
                                             {BOTH_SIDES_IN_TIME_NS, BOTH_SIDES, CACHED},
                                             {BOTH_SIDES_LATE_NS, BOTH_SIDES, CACHED}};
    if (!(sit_metrics_of(&c->arguments->rules, work->material, SIT_ALL_METRICS) >> SIT_DTH & 1))
        return SIT_OK;
    sit_status status = SIT_OK;
    for (size_t i = 0; i < sizeof timings / sizeof *timings && status == SIT_OK; i++)
        status = time_by_clock(c, &timings[i], i % 2, work, error);
    return status;
}

/* Adds the positions that it has checked to `*same`. */
static sit_status check_answers(comparison *c, sit_material material, int count_limit_plies,
                                size_t *same, sit_error *error) {
    bench_sample sample;
    sit_status status = make_sample(c, material, count_limit_plies, ANSWER_SHARE, &sample, error);
    bench_sample roots = bench_sample_part(&sample, BENCH_ROOT_SHARE);
    if (status == SIT_OK)
        status = compare_agree(c, STANDARD, EARLIER, DISTANCES, &sample, error);
    if (status == SIT_OK)
        status = compare_agree(c, STANDARD, EARLIER, MOVES, &roots, error);
    *same += sample.count;
    free(sample.codes);
    return status;
}

sit_status compare_answers(comparison *c, const compare_work *work, sit_error *error) {
    const sit_rules *rules = &c->arguments->rules;
    size_t same = 0;
    sit_status status = compare_need(c, EARLIER, work, COMPARE_ALL_METRICS, error);
    if (status == SIT_OK)
        status = compare_need(c, STANDARD, work, COMPARE_ALL_METRICS, error);
    if (status == SIT_OK)
        status = check_answers(c, work->material, 0, &same, error);
    /* A count that ends before the move rule can, since version 1 files settle no other. */
    int limit = rules->move_rule_plies ? (rules->move_rule_plies - 1) & ~1 : 128;
    if (status == SIT_OK && sit_rules_count_can_run(rules, work->material))
        status = check_answers(c, work->material, limit, &same, error);
    return status == SIT_OK
               ? compare_note(&c->subjects, work->name, SAME_ANSWERS, (double)same, error)
               : status;
}
