#include "gen/parts/counted.h"

typedef struct {
    const sit_batch *batch;
    const sit_solved_part *solved;
    int16_t longest_plies;
} judging;

/* The loop has no branch, so that it takes vectors. */
static void judge(const sit_score *restrict fastest, int16_t longest_plies,
                  sit_score *restrict dtm) {
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++) {
        bool in_time = sit_plies_or_beyond(fastest[i]) <= longest_plies;
        sit_score won = in_time ? SIT_SCORE_WIN : SIT_SCORE_CURSED;
        sit_score lost = in_time ? SIT_SCORE_LOSS : SIT_SCORE_BLESSED;
        sit_score decided = (sit_score)(dtm[i] > SIT_SCORE_DRAW ? won : lost);
        dtm[i] = (sit_score)(dtm[i] == SIT_SCORE_DRAW ? SIT_SCORE_DRAW : decided);
    }
}

static sit_status judge_group(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    const judging *job = context;
    const sit_batch *batch = job->batch;
    sit_color side = item / batch->groups;
    sit_group group = sit_batch_group(batch, item % batch->groups);
    const sit_part_scores *results = &job->solved[group.part - batch->parts].side[side];
    sit_status status = SIT_OK;
    for (uint32_t slice = group.first; slice < group.first + group.count && status == SIT_OK;
         slice++) {
        _Alignas(64) sit_score fastest[SIT_SLICE_POSITIONS];
        _Alignas(64) sit_score scores[SIT_SLICE_POSITIONS];
        if (!group.part->own_dtm[side]->slice[slice].rows)
            continue;
        sit_part_scores_get(group.part->own_dtm[side], slice, scores);
        sit_part_scores_get(group.part->own_fastest[side], slice, fastest);
        judge(fastest, job->longest_plies, scores);
        status = sit_part_scores_set(results, slice, scores, error);
    }
    return status;
}

sit_status sit_batch_counted_results(const sit_batch *batch, const sit_solved_part *solved,
                                     sit_error *error) {
    sit_material material = batch->parts->index.part.material;
    int longest = sit_rules_result_follows_from_mate(batch->rules, material)
                      ? sit_rules_longest_fitting_mate_plies(batch->rules, material)
                      : sit_rules_longest_counted_win_plies(batch->rules, material);
    return sit_pool_run(batch->pool, 2 * batch->groups, judge_group,
                        &(judging){batch, solved, (int16_t)longest}, error);
}
