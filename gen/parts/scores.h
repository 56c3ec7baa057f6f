/* The scores of one part with one side to move, while they are at hand.
 *
 * Most parts are mostly drawn, so a slice keeps only its rows that have something other than draws,
 * and in those an illegal position has none. A score takes a byte if it can (gen/kernels/narrow.h).
 *
 * Slices go in groups. Each slice of a group is put at most once, in rising order, and by one
 * thread. One that is never put is all draws. */
#ifndef SIT_GEN_PARTS_SCORES_H
#define SIT_GEN_PARTS_SCORES_H

#include "gen/parts/census.h"
#include "gen/parts/score_room.h"

enum { SIT_GROUP_SLICES = 64, SIT_GROUP_POSITIONS = SIT_GROUP_SLICES * SIT_SLICE_POSITIONS };

typedef struct {
    uint64_t rows;
    sit_kept_bytes bytes;
    uint8_t draw; /* as in sit_narrowing */
} sit_kept_slice;

typedef struct {
    sit_page_chain chain;
    sit_part_census census;
} sit_kept_group;

/* How many positions have each distance, by plies. */
typedef struct {
    uint64_t *placements;
    int count;
    /* Unless the total is 0. The last is the index of the first position that has the longest. */
    uint64_t total;
    int shortest, longest;
    uint64_t longest_at;
} sit_distances;

typedef struct {
    sit_part_index index;
    sit_color side;
    sit_narrowing narrow;
    sit_score_room *room;
    sit_kept_slice *slice;
    sit_kept_group *group;
    sit_distances distances[2]; /* of its losses and its wins, as sit_part_scores_count() is told */
} sit_part_scores;

static inline uint32_t sit_part_groups(const sit_part_index *index) {
    return (index->slices + SIT_GROUP_SLICES - 1) / SIT_GROUP_SLICES;
}

/* The last group may be short. */
static inline uint32_t sit_group_slices(const sit_part_index *index, uint32_t group) {
    uint32_t left = index->slices - group * SIT_GROUP_SLICES;
    return left < SIT_GROUP_SLICES ? left : SIT_GROUP_SLICES;
}

/* All draws. The room must outlive them. Close them even if this fails. */
sit_status sit_part_scores_open(sit_part_scores *scores, sit_score_room *room, const sit_part *part,
                                sit_color side, sit_metric metric, sit_error *error);
/* Leaves zeros, and does nothing to zeros. */
void sit_part_scores_close(sit_part_scores *scores);

sit_status sit_part_scores_put(const sit_part_scores *scores, uint32_t slice, sit_slice_scores kept,
                               sit_error *error);
/* The same from a score for every place, which may be anything where the position is illegal. They
 * are written over. */
sit_status sit_part_scores_set(const sit_part_scores *scores, uint32_t slice,
                               sit_score every[SIT_SLICE_POSITIONS], sit_error *error);
/* The same for scores in the form that has this draw, whose census is the caller's to add, if any
 * is wanted. */
sit_status sit_part_scores_put_bytes(const sit_part_scores *scores, uint32_t slice, uint64_t rows,
                                     uint8_t draw, const uint8_t *kept, sit_error *error);
/* As sit_part_scores_set(), narrow or wide, where the rows that are not given are draws. */
sit_status sit_part_scores_set_rows(const sit_part_scores *scores, uint32_t slice, uint64_t rows,
                                    bool is_narrow, void *every, sit_error *error);
/* Notes that so many more positions have a score, and the index of the first of them. Those of one
 * score come in rising order. False if memory is short. */
bool sit_part_scores_count(sit_part_scores *scores, sit_score score, uint64_t placements,
                           uint64_t first);

/* A slice's kept rows, narrow or wide, where they lie or else in `room`. */
sit_kept_rows sit_part_scores_view(const sit_part_scores *scores, uint32_t slice,
                                   uint8_t room[SIT_MAX_KEPT_BYTES]);
/* The same for the slice of some men, which may be those of the part's left-right mirror image. */
sit_kept_rows sit_part_scores_for(const sit_part_scores *scores, const sit_position *men,
                                  bool mirrored, uint8_t room[SIT_MAX_KEPT_BYTES]);
/* A slice's kept rows, wide, in `room`. */
sit_slice_scores sit_part_scores_rows(const sit_part_scores *scores, uint32_t slice,
                                      sit_score room[SIT_SLICE_POSITIONS]);
/* Gives every place of a slice its score, with none for the illegal ones. */
void sit_part_scores_get(const sit_part_scores *scores, uint32_t slice,
                         sit_score every[SIT_SLICE_POSITIONS]);

sit_part_census sit_part_scores_census(const sit_part_scores *scores);
uint64_t sit_part_scores_bytes(const sit_part_scores *scores);

#endif
