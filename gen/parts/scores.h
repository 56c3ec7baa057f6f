/* The scores of one part with one side to move, in memory.
 *
 * Most parts are mostly drawn, so a slice keeps only its rows that have something other than draws.
 * In those an illegal position has none. Slices go in groups, and each group is set at once, by one
 * thread; a group that is never set is all draws. */
#ifndef SIT_GEN_PARTS_SCORES_H
#define SIT_GEN_PARTS_SCORES_H

#include "gen/kernels/kernels.h"
#include "tables/index/part_index.h"

enum { SIT_GROUP_SLICES = 64, SIT_GROUP_POSITIONS = SIT_GROUP_SLICES * SIT_SLICE_POSITIONS };

/* The memory that the rows of some scores share. */
typedef struct {
    _Atomic int64_t free_bytes;
} sit_score_room;

typedef struct {
    sit_part_index index;
    sit_color side;
    sit_slice_scores *slice;
    struct sit_score_arena *arena; /* NULL for a small part */
    sit_score_room *room;          /* NULL for no limit; it may be set before any group is */
} sit_part_scores;

static inline uint32_t sit_part_groups(const sit_part_index *index) {
    return (index->slices + SIT_GROUP_SLICES - 1) / SIT_GROUP_SLICES;
}

/* The last group may be short. */
static inline uint32_t sit_group_slices(const sit_part_index *index, uint32_t group) {
    uint32_t left = index->slices - group * SIT_GROUP_SLICES;
    return left < SIT_GROUP_SLICES ? left : SIT_GROUP_SLICES;
}

/* For a legal position of the part. */
static inline sit_score sit_part_score(const sit_part_scores *scores,
                                       const sit_position *position) {
    const sit_slice_scores *slice = &scores->slice[sit_slice_of(&scores->index, position)];
    int row = sit_king_square(position, SIT_BLACK);
    if (!(slice->rows >> row & 1))
        return SIT_SCORE_DRAW;
    return sit_kept_row(slice, row)[sit_king_square(position, SIT_WHITE)];
}

/* All draws. Close them even if this fails. */
sit_status sit_part_scores_open(sit_part_scores *scores, const sit_part *part, sit_color side,
                                sit_error *error);
/* Leaves zeros, and does nothing to zeros. */
void sit_part_scores_close(sit_part_scores *scores);

/* Makes room for these rows of each slice of a group, and leaves the scores to the caller.
 * Fails with SIT_NO_MEMORY if the room is used up. */
sit_status sit_part_scores_reserve(const sit_part_scores *scores, uint32_t group,
                                   const uint64_t *rows, sit_error *error);

/* Sets a group from a score for every place of its slices, which may be anything where the position
 * is illegal. They are written over. */
sit_status sit_part_scores_set(const sit_part_scores *scores, const sit_kernels *kernels,
                               uint32_t group, sit_score *every, sit_error *error);

/* Gives every place of a slice its score, with none for the illegal ones. */
void sit_part_scores_get(const sit_part_scores *scores, const sit_kernels *kernels, uint32_t slice,
                         sit_score every[SIT_SLICE_POSITIONS]);

uint64_t sit_part_scores_bytes(const sit_part_scores *scores);

#endif
