#include "gen/verify/verify.h"

#include "gen/verify/definition.h"
#include "probe/scores.h"
#include "tables/index/layout.h"

#include <xxhash.h>

typedef struct {
    const sit_verify_options *options;
    sit_set *set;
    sit_layout layout;
    sit_terms terms[2];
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
        sit_probe_score(prober, slot, position, metric == SIT_DTM ? SIT_DTM : SIT_WDL, score);
    if (status != SIT_OK || metric != SIT_DTZ || !sit_has_distance(*score))
        return status;
    int plies = 0;
    status = sit_probe_dtz(prober, slot, position, *score, &plies);
    *score = (sit_score)(sit_is_win(*score) ? sit_win_in(plies) : sit_loss_in(plies));
    return status;
}

static sit_status weigh_moves(sit_prober *prober, const sit_terms *terms,
                              const sit_position *position, sit_choices *choices) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    *choices = sit_no_choices(&list);
    for (int i = 0; i < list.count; i++) {
        sit_move move = list.moves[i];
        bool zeroing = sit_is_zeroing(position, move);
        sit_position after = *position;
        sit_play(&after, move);
        sit_score score = SIT_SCORE_NONE;
        sit_status status =
            probe(prober, &after, zeroing ? terms->exit_metric : terms->metric, &score);
        if (status != SIT_OK)
            return status;
        if (move.promotes || sit_is_capture(position, move)) {
            sit_score *best = move.promotes ? &choices->promotion : &choices->capture;
            int limit_plies =
                sit_exit_limit_plies(terms->rules, terms->material, sit_position_material(&after));
            *best = sit_greater(*best, sit_score_of_exit(terms->exit_metric, score, limit_plies));
        } else {
            int *least = zeroing ? &choices->least_after_pawn_step : &choices->least_after_quiet;
            *least = sit_lesser(*least, score);
        }
    }
    return SIT_OK;
}

static sit_status check_position(sampling *job, sit_prober *prober, const sit_terms *terms,
                                 const sit_position *position) {
    sit_choices choices;
    sit_score score = SIT_SCORE_NONE;
    sit_score result = SIT_SCORE_NONE;
    sit_status status = weigh_moves(prober, terms, position, &choices);
    if (status == SIT_OK)
        status = probe(prober, position, terms->metric, &score);
    if (status == SIT_OK)
        status = probe(prober, position, SIT_WDL, &result);
    if (status != SIT_OK)
        return status;
    sit_score due = sit_score_due(terms, position, &choices);
    sit_fault fault = sit_fault_of(position, terms->metric, score, due);
    if (!sit_score_stands(terms, &choices, score, due))
        return sit_fault_describe(terms, &fault, prober->error);
    if (!terms->gives_results)
        return SIT_OK;
    job->without_distance += terms->metric == SIT_WDL || !sit_has_distance(score);
    fault = sit_fault_of(position, SIT_WDL, result,
                         sit_result_within(score, terms->longest_true_plies));
    return fault.stored == fault.due ? SIT_OK : sit_fault_describe(terms, &fault, prober->error);
}

static sit_status check_item(void *context, int worker, uint32_t item, sit_error *error) {
    sampling *job = context;
    if (worker == 0)
        job->options->on_progress(job->options->context, (double)item / job->count);
    sit_position position = draw_position(job, item);
    sit_prober prober;
    sit_prober_init(&prober, job->set, error);
    sit_status status = SIT_OK;
    for (int i = 0; i < job->rounds && status == SIT_OK; i++)
        status = check_position(job, &prober, &job->terms[i], &position);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

sit_status sit_verify_sample(const sit_verify_options *options, sit_job job, uint32_t count,
                             uint64_t seed, sit_verify_report *report, sit_error *error) {
    sampling sample = {.options = options, .count = count, .seed = seed};
    sit_layout_init(&sample.layout, job.material);
    sample.rounds = sit_terms_of(options->rules, job, sample.terms);
    sit_status status = sit_set_open(options->path_list, options->rules, 0, &sample.set, error);
    if (status == SIT_OK)
        status = sit_pool_run(options->pool, count, check_item, &sample, error);
    sit_set_close(sample.set);
    *report = (sit_verify_report){.placements = count, .without_distance = sample.without_distance};
    return status;
}
