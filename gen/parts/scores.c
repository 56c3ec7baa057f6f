/* A group's rows lie together, and its first slice points to them. In a small part they are an
 * allocation of their own. */
#include "gen/parts/scores.h"

#include "gen/machine/region.h"

#include <stdlib.h>
#include <string.h>

enum { ROW_BYTES = 64 * sizeof(sit_score), LEAST_ARENA_SLICES = 1 << 15 };

/* Room for every row of a large part, on huge pages. Only what is used of it takes memory. */
typedef struct sit_score_arena {
    sit_region region;
    atomic_size_t used_rows;
} sit_score_arena;

/* NULL if memory is short. */
static sit_score *take_rows(sit_score_arena *arena, size_t count) {
    return arena ? (sit_score *)arena->region.data + 64 * atomic_fetch_add(&arena->used_rows, count)
                 : aligned_alloc(64, count * ROW_BYTES);
}

sit_status sit_part_scores_open(sit_part_scores *scores, const sit_part *part, sit_color side,
                                sit_error *error) {
    *scores = (sit_part_scores){.index = sit_part_index_of(part), .side = side};
    scores->slice = calloc(scores->index.slices, sizeof *scores->slice);
    bool is_large = scores->index.slices >= LEAST_ARENA_SLICES;
    if (!scores->slice || (is_large && !(scores->arena = calloc(1, sizeof *scores->arena))))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return is_large ? sit_region_new(&scores->arena->region,
                                     (size_t)scores->index.slices * 64 * ROW_BYTES, error)
                    : SIT_OK;
}

static uint64_t rows_bytes(const sit_part_scores *scores) {
    uint64_t rows = 0;
    for (uint32_t slice = 0; scores->slice && slice < scores->index.slices; slice++)
        rows += (uint64_t)sit_count(scores->slice[slice].rows);
    return rows * ROW_BYTES;
}

void sit_part_scores_close(sit_part_scores *scores) {
    if (scores->room)
        scores->room->free_bytes += (int64_t)rows_bytes(scores);
    for (uint32_t first = 0; scores->slice && !scores->arena && first < scores->index.slices;
         first += SIT_GROUP_SLICES)
        free(scores->slice[first].scores);
    if (scores->arena)
        sit_region_free(&scores->arena->region);
    free(scores->arena);
    free(scores->slice);
    *scores = (sit_part_scores){0};
}

sit_status sit_part_scores_reserve(const sit_part_scores *scores, uint32_t group,
                                   const uint64_t *rows, sit_error *error) {
    uint32_t slices = sit_group_slices(&scores->index, group);
    size_t count = 0;
    for (uint32_t i = 0; i < slices; i++)
        count += (size_t)sit_count(rows[i]);
    if (!count)
        return SIT_OK;
    int64_t bytes = (int64_t)(count * ROW_BYTES);
    char name[SIT_PART_NAME_BYTES];
    if (scores->room && atomic_fetch_sub(&scores->room->free_bytes, bytes) < bytes)
        return sit_fail(error, SIT_NO_MEMORY,
                        "too many positions are won for the memory budget, at %s; the parts "
                        "finished so far are kept, so give a larger --memory to go on",
                        sit_part_name(&scores->index.part, name));
    sit_score *next = take_rows(scores->arena, count);
    if (!next)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (uint32_t i = 0; i < slices; next += 64 * (size_t)sit_count(rows[i++]))
        scores->slice[group * SIT_GROUP_SLICES + i] = (sit_slice_scores){rows[i], next};
    return SIT_OK;
}

static void find_legal(const sit_part_scores *scores, uint32_t slice, uint64_t legal[64]) {
    sit_position men;
    if (sit_slice_men(&scores->index, slice, &men))
        sit_safe_places(&men, sit_opponent(scores->side), legal);
    else
        memset(legal, 0, 64 * sizeof *legal);
}

sit_status sit_part_scores_set(const sit_part_scores *scores, const sit_kernels *kernels,
                               uint32_t group, sit_score *every, sit_error *error) {
    uint32_t first = group * SIT_GROUP_SLICES;
    uint32_t slices = sit_group_slices(&scores->index, group);
    uint64_t rows[SIT_GROUP_SLICES] = {0};
    for (size_t i = 0; i < slices; i++) {
        uint64_t legal[64];
        find_legal(scores, first + (uint32_t)i, legal);
        rows[i] = kernels->keep_rows(every + i * SIT_SLICE_POSITIONS, legal);
    }
    sit_status status = sit_part_scores_reserve(scores, group, rows, error);
    for (size_t i = 0; i < slices && status == SIT_OK; i++)
        if (rows[i])
            memcpy(scores->slice[first + i].scores, every + i * SIT_SLICE_POSITIONS,
                   (size_t)sit_count(rows[i]) * ROW_BYTES);
    return status;
}

void sit_part_scores_get(const sit_part_scores *scores, const sit_kernels *kernels, uint32_t slice,
                         sit_score every[SIT_SLICE_POSITIONS]) {
    uint64_t legal[64];
    find_legal(scores, slice, legal);
    kernels->spread_rows(scores->slice[slice].rows, scores->slice[slice].scores, legal, every);
}

uint64_t sit_part_scores_bytes(const sit_part_scores *scores) {
    return scores->index.slices * sizeof *scores->slice + rows_bytes(scores);
}
