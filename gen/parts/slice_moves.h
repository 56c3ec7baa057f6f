/* What the best of one side's moves is worth, from each place of a slice. */
#ifndef SIT_GEN_PARTS_SLICE_MOVES_H
#define SIT_GEN_PARTS_SLICE_MOVES_H

#include "gen/parts/batch.h"

typedef struct {
    const sit_rules *rules;
    const sit_kernels *kernels;
    sit_metric metric;
    const sit_batch_part *part; /* with its exits */
    /* The part's own scores with the other side to move, or NULL to weigh only the exits. */
    const sit_part_scores *other_side;
} sit_weighing;

static inline sit_weighing sit_weighing_of_exits(const sit_batch *batch,
                                                 const sit_batch_part *part) {
    return (sit_weighing){batch->rules, batch->kernels, batch->metric, part, NULL};
}

/* The slice's `men` have that side to move. It gives the legal positions too. */
void sit_weigh_slice_moves(const sit_weighing *how, const sit_position *men, sit_slice_exits *found,
                           uint64_t legal[64]);

#endif
