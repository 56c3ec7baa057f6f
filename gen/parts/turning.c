#include "gen/parts/turning.h"

#include "tables/values/rank_vectors.h"

#include <stdlib.h>

typedef struct {
    const sit_turning *turning;
    uint32_t group;
} turned_group;

typedef struct {
    const sit_kernels *kernels;
    const turned_group *groups;
} turner;

/* The number that the slice has before the turn. False if it has only draws. */
static bool find_original(const sit_turning *turning, uint32_t slice, uint32_t *original) {
    sit_position men;
    if (!sit_slice_men(&turning->to->index, slice, &men))
        return false;
    men = sit_position_turned(&men, turning->turn);
    *original = sit_slice_of(&turning->from->index, &men);
    return turning->from->slice[*original].rows;
}

static uint64_t turned_rows(uint64_t rows, int turn) {
    sit_position set = {.by_piece = {rows}};
    return sit_position_turned(&set, turn).by_piece[0];
}

static void mirror_rows(const sit_slice_scores *from, const sit_slice_scores *to) {
    sit_score *next = to->scores;
    for (uint64_t rows = to->rows; rows;) {
        const sit_score *row =
            sit_kept_row(from, sit_square_turned(sit_pop(&rows), SIT_TURN_FILES));
        for (int i = 0; i < 64; i += 8, next += 8) {
            sit_rank rank = *(const sit_rank *)(row + i);
            *(sit_rank *)next = __builtin_shufflevector(rank, rank, 7, 6, 5, 4, 3, 2, 1, 0);
        }
    }
}

static sit_status mirror_group(const sit_turning *turning, uint32_t group, sit_error *error) {
    uint32_t first = group * SIT_GROUP_SLICES;
    uint32_t count = sit_group_slices(&turning->to->index, group);
    uint32_t original[SIT_GROUP_SLICES];
    uint64_t rows[SIT_GROUP_SLICES] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (find_original(turning, first + i, &original[i]))
            rows[i] = turned_rows(turning->from->slice[original[i]].rows, SIT_TURN_FILES);
    sit_status status = sit_part_scores_reserve(turning->to, group, rows, error);
    for (uint32_t i = 0; i < count && status == SIT_OK; i++)
        if (rows[i])
            mirror_rows(&turning->from->slice[original[i]], &turning->to->slice[first + i]);
    return status;
}

/* The kings trade places, so a row's scores come from a column. */
static sit_status swap_group(const sit_kernels *kernels, const sit_turning *turning, uint32_t group,
                             sit_error *error) {
    size_t count = sit_group_slices(&turning->to->index, group);
    sit_score *every = malloc(count * SIT_SLICE_POSITIONS * sizeof *every);
    if (!every)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    size_t row_at[64];
    for (int row = 0; row < 64; row++)
        row_at[row] = 64 * (size_t)sit_square_turned(row, turning->turn);
    for (uint32_t i = 0; i < count; i++) {
        static const uint64_t nothing[64];
        _Alignas(64) sit_score before[SIT_SLICE_POSITIONS];
        sit_score *after = every + (size_t)i * SIT_SLICE_POSITIONS;
        uint32_t original = 0;
        if (find_original(turning, group * SIT_GROUP_SLICES + i, &original)) {
            sit_part_scores_get(turning->from, kernels, original, before);
            kernels->transpose(before, row_at, after, row_at);
        } else {
            kernels->fill_outside(after, nothing, 64, SIT_SCORE_DRAW);
        }
    }
    sit_status status = sit_part_scores_set(turning->to, kernels, group, every, error);
    free(every);
    return status;
}

static sit_status turn_group(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    const turner *job = context;
    const turned_group *own = &job->groups[item];
    return own->turning->turn & SIT_TURN_COLORS
               ? swap_group(job->kernels, own->turning, own->group, error)
               : mirror_group(own->turning, own->group, error);
}

sit_status sit_turn_scores(const sit_kernels *kernels, sit_pool *pool, const sit_turning *turnings,
                           size_t count, sit_error *error) {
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
    sit_status status = sit_pool_run(pool, items, turn_group, &(turner){kernels, groups}, error);
    free(groups);
    return status;
}
