#include "gen/verify/verify.h"

#include "gen/verify/definition.h"
#include "probe/counting.h"
#include "probe/scores.h"
#include "tables/index/layout.h"

#include <xxhash.h>

typedef struct {
    const sit_verify_options *options;
    sit_set *set;
    sit_layout layout;
    sit_round round[SIT_MOST_ROUNDS];
    int rounds;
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

/* A score of the kind that gen/verify/definition.h describes. */
static sit_status probe(sit_prober *prober, const sit_position *position, sit_metric metric,
                        sit_score *score) {
    const sit_ending_slot *slot = sit_endings_find(&prober->set->endings, position);
    sit_status status =
        sit_probe_score(prober, slot, position, metric == SIT_DTZ ? SIT_WDL : metric, score);
    if (status != SIT_OK || metric != SIT_DTZ || !sit_has_plies(*score))
        return status;
    int plies = 0;
    status = sit_probe_dtz(prober, slot, position, *score, &plies);
    *score = (sit_score)(sit_is_win(*score) ? sit_win_in(plies) : sit_loss_in(plies));
    return status;
}

static sit_status probe_dtm(void *prober, const sit_position *position, sit_score *score) {
    return probe(prober, position, SIT_DTM, score);
}

/* A position's list, as far as it has been found. */
typedef struct {
    sit_prober *prober;
    sit_mate_question question;
    sit_clock_step *list;
    int count;
} step_search;

static sit_status probe_plies(step_search *search, sit_clock_step *step) {
    int plies = SIT_NO_LIMIT;
    search->question.plies_left = step->needs;
    sit_status status =
        sit_probe_mate_at_clock(search->prober, &search->question, SIT_NO_LIMIT, &plies);
    step->plies = (uint16_t)sit_lesser(plies, SIT_MATELESS);
    return status;
}

/* Finds the steps that need more than `low.needs` plies and at most `high.needs`, by halving. The
 * format lets no distance rise between two clocks that have the same. */
static sit_status find_steps(step_search *search, sit_clock_step low, sit_clock_step high) {
    if (low.plies == high.plies || search->count == SIT_STEP_LIST_ROOM - 1)
        return SIT_OK;
    if (low.needs + 1 == high.needs) {
        search->list[search->count++] = high;
        return SIT_OK;
    }
    sit_clock_step middle = {.needs = (uint16_t)((low.needs + high.needs) / 2)};
    sit_status status = probe_plies(search, &middle);
    if (status == SIT_OK)
        status = find_steps(search, low, middle);
    return status == SIT_OK ? find_steps(search, middle, high) : status;
}

static sit_status probe_steps(sit_prober *prober, const sit_round *round,
                              const sit_position *position, sit_score dtm,
                              sit_clock_step list[SIT_STEP_LIST_ROOM]) {
    sit_steps_of_dtm(dtm, round->move_rule_plies, list);
    if (!sit_has_plies(dtm) || dtm == SIT_SCORE_MATED)
        return SIT_OK;
    step_search search = {.prober = prober,
                          .question = {sit_endings_find(&prober->set->endings, position), position,
                                       sit_score_plies(dtm), 0},
                          .list = list};
    sit_clock_step fresh = {.needs = (uint16_t)round->move_rule_plies};
    sit_status status = probe_plies(&search, &fresh);
    if (status == SIT_OK)
        status = find_steps(&search, (sit_clock_step){0, SIT_MATELESS}, fresh);
    list[search.count] = SIT_LAST_STEP;
    return status;
}

/* A capture or a promotion. */
static sit_status see_exit(sit_prober *prober, const sit_round *round, const sit_position *after,
                           bool promotes, sit_best_moves *moves, sit_score *score) {
    sit_onward onward = sit_onward_of(round->rules, round->material, round->read_metric,
                                      sit_position_material(after), sit_opponent(after->to_move));
    sit_status status = probe(prober, after, onward.metric, score);
    if (status == SIT_OK && onward.looks_ahead)
        status = sit_score_before_count(round->rules, after, *score, probe_dtm, prober, score);
    sit_score *best = promotes ? &moves->promotion : &moves->capture;
    *best = sit_greater(*best, sit_move_worth(onward.metric, *score, onward.limit_plies));
    sit_score result = SIT_SCORE_NONE;
    if (status == SIT_OK && promotes && round->count_plies)
        status = probe(prober, after, SIT_WDL, &result);
    moves->promotion_wins |= result == SIT_SCORE_LOSS;
    return status;
}

static sit_status see_move(sit_prober *prober, const sit_round *round, const sit_position *position,
                           sit_move move, sit_best_moves *moves, sit_step_merge *steps) {
    bool zeroing = sit_is_zeroing(position, move);
    sit_position after = *position;
    sit_play(&after, move);
    sit_score score = SIT_SCORE_NONE;
    sit_status status;
    if (move.promotes || sit_is_capture(position, move)) {
        status = see_exit(prober, round, &after, move.promotes, moves, &score);
    } else {
        status = probe(prober, &after, zeroing ? round->read_metric : round->metric, &score);
        int *least = zeroing ? &moves->least_after_pawn_step : &moves->least_after_quiet;
        *least = sit_lesser(*least, score);
    }
    if (status != SIT_OK || !round->checks_steps || !sit_has_plies(score))
        return status;
    sit_clock_step list[SIT_STEP_LIST_ROOM];
    status = probe_steps(prober, round, &after, score, list);
    if (status == SIT_OK && zeroing)
        sit_steps_add_zeroing(steps, list, move.promotes);
    else if (status == SIT_OK)
        sit_steps_add_quiet(steps, list);
    return status;
}

static sit_status check_steps(sit_prober *prober, const sit_round *round,
                              const sit_position *position, sit_score dtm, sit_step_merge *steps) {
    const sit_clock_step *due = sit_steps_finish(steps, dtm);
    sit_clock_step stored[SIT_STEP_LIST_ROOM];
    sit_status status = probe_steps(prober, round, position, dtm, stored);
    if (status != SIT_OK || sit_steps_equal(stored, due))
        return status;
    sit_fault fault = sit_fault_of_steps(round, position, dtm, stored, due);
    return sit_fault_describe(round, &fault, prober->error);
}

static sit_status check_position(sampling *job, sit_prober *prober, const sit_round *round,
                                 const sit_position *position) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_best_moves moves = sit_no_moves_seen(&list);
    sit_step_merge steps;
    sit_steps_start(&steps, !sit_is_lone_king(position, position->to_move), round->move_rule_plies);
    sit_score score = SIT_SCORE_NONE;
    sit_status status = probe(prober, position, round->metric, &score);
    for (int i = 0; i < list.count && status == SIT_OK; i++)
        status = see_move(prober, round, position, list.moves[i], &moves, &steps);
    if (status != SIT_OK)
        return status;
    sit_score due = sit_score_due(round, position, &moves);
    sit_fault fault = sit_fault_of(position, round->metric, score, due);
    if (!sit_score_stands(round, &moves, score, due))
        return sit_fault_describe(round, &fault, prober->error);
    if (round->checks_steps)
        status = check_steps(prober, round, position, score, &steps);
    if (status != SIT_OK || !round->gives_results)
        return status;
    job->without_distance += round->metric == SIT_WDL || !sit_has_plies(score);
    fault = sit_fault_of(position, SIT_WDL, SIT_SCORE_NONE,
                         sit_result_due(round, score, &moves, &steps));
    status = probe(prober, position, SIT_WDL, &fault.stored);
    if (status != SIT_OK || fault.stored == fault.due)
        return status;
    return sit_fault_describe(round, &fault, prober->error);
}

static sit_status check_item(void *context, int worker, uint32_t item, sit_error *error) {
    sampling *job = context;
    if (worker == 0)
        job->options->on_progress(job->options->context, (double)item / job->count);
    sit_position position = sit_position_under(&job->set->rules, draw_position(job, item));
    sit_prober prober;
    sit_prober_init(&prober, job->set, error);
    sit_status status = SIT_OK;
    for (int i = 0; i < job->rounds && status == SIT_OK; i++)
        status = check_position(job, &prober, &job->round[i], &position);
    return status == SIT_MISSING && prober.missing_count ? sit_prober_fail_missing(&prober, error)
                                                         : status;
}

sit_status sit_verify_sample(const sit_verify_options *options, sit_job job, uint32_t count,
                             uint64_t seed, sit_verify_report *report, sit_error *error) {
    sampling sample = {.options = options, .count = count, .seed = seed};
    sit_layout_init(&sample.layout, job.material);
    sample.rounds = sit_rounds_of(options->rules, job, sample.round);
    sit_status status = sit_set_open(options->path_list, options->rules, 0, &sample.set, error);
    if (status == SIT_OK)
        status = sit_pool_run(options->pool, count, check_item, &sample, error);
    sit_set_close(sample.set);
    *report = (sit_verify_report){.placements = count, .without_distance = sample.without_distance};
    return status;
}
