#include "gen/verify/verify.h"

#include "gen/verify/probing.h"
#include "tables/index/layout.h"
#include "tables/index/part_index.h"

#include <xxhash.h>

typedef struct {
    const sit_verify_options *options;
    sit_set *set;
    sit_job job; /* of a whole ending, which has this layout */
    sit_layout layout;
    const sit_part_check *parts; /* or else these */
    size_t part_count;
    uint32_t count;
    uint64_t seed;
    atomic_uint_fast64_t without_distance;
} sampling;

/* Every legal placement is as likely as any other. */
static sit_position draw_position(const sampling *job, uint32_t item) {
    for (uint64_t attempt = (uint64_t)item << 32;; attempt++) {
        uint64_t bits = XXH3_64bits_withSeed(&attempt, sizeof attempt, job->seed);
        const int king[2] = {(int)(bits >> 2 & 63), (int)(bits >> 8 & 63)};
        sit_position position = sit_position_at(&job->layout, king, bits >> 14, bits & 1);
        if (sit_count(sit_occupied(&position)) == job->layout.axes + 2 &&
            sit_position_check(&position, NULL) == SIT_OK)
            return bits & 2 ? sit_position_color_swapped(&position) : position;
    }
}

/* The parts are of one ending, so they have much the same size. */
static sit_position draw_from_parts(const sampling *job, uint32_t item, sit_job *files) {
    for (uint64_t attempt = (uint64_t)item << 32;; attempt++) {
        XXH128_hash_t bits = XXH3_128bits_withSeed(&attempt, sizeof attempt, job->seed);
        const sit_part_check *own = &job->parts[bits.high64 % job->part_count];
        sit_part_index index = sit_part_index_of(&own->part);
        sit_position position;
        if (!sit_slice_men(&index, (uint32_t)((bits.low64 >> 15) % index.slices), &position))
            continue;
        position.to_move = bits.low64 & 1;
        sit_put(&position, SIT_WHITE, SIT_KING, (int)(bits.low64 >> 3 & 63));
        sit_put(&position, SIT_BLACK, SIT_KING, (int)(bits.low64 >> 9 & 63));
        *files = (sit_job){own->part.material, own->metrics};
        if (sit_position_check(&position, NULL) == SIT_OK)
            return sit_position_turned(&position, (int)(bits.low64 >> 1 & 3));
    }
}

/* A capture or a promotion. */
static sit_status see_exit(sit_prober *prober, const sit_round *round, const sit_position *after,
                           bool promotes, sit_best_moves *moves, sit_score *score) {
    sit_onward onward = sit_onward_of(round->rules, round->material, round->read_metric,
                                      sit_position_material(after), sit_opponent(after->to_move));
    sit_status status = sit_probe_onward(prober, after, onward, score);
    sit_score *best = promotes ? &moves->promotion : &moves->capture;
    *best = sit_greater(*best, sit_move_worth(onward.metric, *score, onward.limit_plies));
    sit_score result = SIT_SCORE_NONE;
    if (status == SIT_OK && promotes && round->count_plies)
        status = sit_probe_round_score(prober, after, SIT_WDL, &result);
    moves->promotion_wins |= result == SIT_SCORE_LOSS;
    return status;
}

static sit_status see_move(sit_prober *prober, const sit_round *round, const sit_position *position,
                           sit_move move, sit_best_moves *moves, sit_delay_merge *delays) {
    bool zeroing = sit_is_zeroing(position, move);
    sit_position after = *position;
    sit_play(&after, move);
    sit_score score = SIT_SCORE_NONE;
    sit_status status;
    if (move.promotes || sit_is_capture(position, move)) {
        status = see_exit(prober, round, &after, move.promotes, moves, &score);
    } else {
        status = sit_probe_round_score(prober, &after, zeroing ? round->read_metric : round->metric,
                                       &score);
        int *least = zeroing ? &moves->least_after_pawn_step : &moves->least_after_quiet;
        *least = sit_lesser(*least, score);
    }
    if (status != SIT_OK || !round->checks_delays || !sit_has_plies(score))
        return status;
    sit_clock_delay list[SIT_DELAY_LIST_ROOM];
    status = sit_probe_delays(prober, &after, score, false, list);
    if (status == SIT_OK && zeroing)
        sit_delays_add_zeroing(delays, list, move.promotes);
    else if (status == SIT_OK)
        sit_delays_add_quiet(delays, list);
    return status;
}

static sit_status check_delays(sit_prober *prober, const sit_round *round,
                               const sit_position *position, sit_score dtm,
                               sit_delay_merge *delays) {
    const sit_clock_delay *due = sit_delays_finish(delays, dtm);
    sit_clock_delay stored[SIT_DELAY_LIST_ROOM];
    sit_status status = sit_probe_delays(prober, position, dtm, false, stored);
    if (status != SIT_OK || sit_delays_equal(stored, due))
        return status;
    sit_fault fault = sit_fault_of_delays(round, position, dtm, stored, due);
    return sit_fault_describe(round, &fault, prober->error);
}

static sit_status check_position(sampling *job, sit_prober *prober, const sit_round *round,
                                 const sit_position *position) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_best_moves moves = sit_no_moves_seen(&list);
    sit_delay_merge delays;
    sit_delays_start(&delays, !sit_is_lone_king(position, position->to_move),
                     round->move_rule_plies);
    sit_score score = SIT_SCORE_NONE;
    sit_status status = sit_probe_round_score(prober, position, round->metric, &score);
    for (int i = 0; i < list.count && status == SIT_OK; i++)
        status = see_move(prober, round, position, list.moves[i], &moves, &delays);
    if (status != SIT_OK)
        return status;
    sit_score due = sit_score_due(round, position, &moves);
    sit_fault fault = sit_fault_of(position, round->metric, score, due);
    if (!sit_score_stands(round, &moves, score, due))
        return sit_fault_describe(round, &fault, prober->error);
    if (round->checks_delays)
        status = check_delays(prober, round, position, score, &delays);
    if (status != SIT_OK || !round->gives_results)
        return status;
    job->without_distance += round->metric == SIT_WDL || !sit_has_plies(score);
    fault = sit_fault_of(position, SIT_WDL, SIT_SCORE_NONE,
                         sit_result_due(round, score, &moves, &delays));
    status = sit_probe_round_score(prober, position, SIT_WDL, &fault.stored);
    if (status != SIT_OK || fault.stored == fault.due)
        return status;
    return sit_fault_describe(round, &fault, prober->error);
}

static sit_status check_item(void *context, int worker, uint32_t item, sit_error *error) {
    sampling *job = context;
    if (worker == 0)
        job->options->on_progress(job->options->context, (double)item / job->count);
    sit_job files = job->job;
    sit_position position =
        sit_position_under(&job->set->rules, job->parts ? draw_from_parts(job, item, &files)
                                                        : draw_position(job, item));
    sit_round round[SIT_MOST_ROUNDS];
    int rounds = sit_rounds_of(job->options->rules, files, round);
    sit_prober prober;
    sit_prober_init(&prober, job->set, error);
    sit_status status = SIT_OK;
    for (int i = 0; i < rounds && status == SIT_OK; i++)
        status = check_position(job, &prober, &round[i], &position);
    return status == SIT_MISSING && prober.missing_count ? sit_prober_fail_missing(&prober, error)
                                                         : status;
}

static sit_status take_sample(sampling *sample, sit_verify_report *report, sit_error *error) {
    const sit_verify_options *options = sample->options;
    sit_status status = sit_set_open(options->path_list, options->rules, 0, &sample->set, error);
    if (status == SIT_OK)
        status = sit_pool_run(options->pool, sample->count, check_item, sample, error);
    sit_set_close(sample->set);
    *report = (sit_verify_report){.placements = sample->count,
                                  .without_distance = sample->without_distance};
    return status;
}

sit_status sit_verify_sample(const sit_verify_options *options, sit_job job, uint32_t count,
                             uint64_t seed, sit_verify_report *report, sit_error *error) {
    sampling sample = {.options = options, .job = job, .count = count, .seed = seed};
    sit_layout_init(&sample.layout, job.material);
    return take_sample(&sample, report, error);
}

sit_status sit_verify_sample_of_parts(const sit_verify_options *options,
                                      const sit_part_check *parts, size_t part_count,
                                      uint32_t count, uint64_t seed, sit_verify_report *report,
                                      sit_error *error) {
    sampling sample = {
        .options = options, .parts = parts, .part_count = part_count, .count = count, .seed = seed};
    return take_sample(&sample, report, error);
}
