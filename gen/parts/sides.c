#include "gen/parts/sides.h"

/* A part with one piece is too small to matter. Where a count can run, other files build on both
 * sides of DTM, and a draw by material is more than a search would show. */
bool sit_may_leave_side(const sit_rules *rules, const sit_part_index *index, sit_metric solved) {
    enum { LEAST_SLICES = SIT_SHADE_VALUES * SIT_SHADE_VALUES };
    sit_material material = index->part.material;
    return index->slices >= LEAST_SLICES && !sit_rules_drawn_by_material(rules, material) &&
           (solved == SIT_WDL ? sit_rules_has_dtz(rules, material)
                              : solved == SIT_DTM && !sit_rules_count_can_run(rules, material));
}

bool sit_is_worth_leaving(const sit_part_index *index, uint64_t positions) {
    enum { LEAST_SHARE = 8 };
    return positions >= (uint64_t)index->slices * SIT_SLICE_POSITIONS / LEAST_SHARE;
}

typedef struct {
    const sit_weighing *how;
    const sit_part_scores *scores;
} restoring;

static sit_status restore_slice(const restoring *job, uint32_t slice, const sit_position *men,
                                sit_error *error) {
    sit_slice_exits found;
    uint64_t legal[64];
    uint64_t unchecked[64];
    sit_weigh_slice_moves(job->how, men, &found, legal);
    sit_safe_places(men, men->to_move, unchecked);
    job->how->kernels->draw_rows(~found.rows, legal, found.best);
    for (int row = 0; row < 64; row++)
        for (uint64_t stuck = legal[row] & ~found.any[row]; stuck;) {
            int place = sit_pop(&stuck);
            found.best[64 * row + place] =
                unchecked[row] >> place & 1 ? SIT_SCORE_DRAW : SIT_SCORE_MATED;
        }
    return sit_part_scores_set(job->scores, slice, found.best, error);
}

static sit_status restore_group(void *context, int worker, uint32_t group, sit_error *error) {
    (void)worker;
    const restoring *job = context;
    const sit_part_index *index = &job->scores->index;
    sit_status status = SIT_OK;
    for (uint32_t i = 0; i < sit_group_slices(index, group) && status == SIT_OK; i++) {
        uint32_t slice = group * SIT_GROUP_SLICES + i;
        sit_position men;
        if (!sit_slice_men(index, slice, &men))
            continue;
        men.to_move = job->scores->side;
        status = restore_slice(job, slice, &men, error);
    }
    return status;
}

sit_status sit_restore_side(sit_pool *pool, const sit_weighing *how, const sit_part_scores *scores,
                            sit_error *error) {
    return sit_pool_run(pool, sit_part_groups(&scores->index), restore_group,
                        &(restoring){how, scores}, error);
}
