#include "gen/parts/turning.h"

#include <stdlib.h>

typedef struct {
    const sit_turning *turning;
    uint32_t group;
} turned_group;

/* The number that the slice has before the turn. False if it has only draws. */
static bool find_original(const sit_turning *turning, uint32_t slice, uint32_t *original) {
    sit_position men;
    if (!sit_slice_men(&turning->to->index, slice, &men))
        return false;
    men = sit_position_turned(&men, SIT_TURN_COLORS);
    *original = sit_slice_of(&turning->from->index, &men);
    return turning->from->slice[*original].rows;
}

/* The kings trade places, so a row's scores come from a column. */
static sit_status turn_group(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    const turned_group *own = (const turned_group *)context + item;
    const sit_part_scores *to = own->turning->to;
    size_t row_at[64];
    for (int row = 0; row < 64; row++)
        row_at[row] = 64 * (size_t)sit_square_turned(row, SIT_TURN_COLORS);
    sit_status status = SIT_OK;
    for (uint32_t i = 0; i < sit_group_slices(&to->index, own->group) && status == SIT_OK; i++) {
        _Alignas(64) sit_score before[SIT_SLICE_POSITIONS];
        _Alignas(64) sit_score after[SIT_SLICE_POSITIONS];
        uint32_t slice = own->group * SIT_GROUP_SLICES + i;
        uint32_t original = 0;
        if (!find_original(own->turning, slice, &original))
            continue;
        sit_part_scores_get(own->turning->from, original, before);
        to->room->kernels->transpose(before, row_at, after, row_at);
        status = sit_part_scores_set(to, slice, after, error);
    }
    return status;
}

sit_status sit_turn_scores(sit_pool *pool, const sit_turning *turnings, size_t count,
                           sit_error *error) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sit_part_groups(&turnings[i].to->index);
    turned_group *groups = malloc((total + 1) * sizeof *groups);
    if (!groups)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    uint32_t items = 0;
    for (size_t i = 0; i < count; i++)
        for (uint32_t group = 0; group < sit_part_groups(&turnings[i].to->index); group++)
            groups[items++] = (turned_group){&turnings[i], group};
    sit_status status = sit_pool_run(pool, items, turn_group, groups, error);
    free(groups);
    return status;
}
