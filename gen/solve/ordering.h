/* Gives a chunk's scores another order of men. Putting slices straight into their places spares the
 * chunk a trip through memory, but needs the new bit man to be one of the slice's own two. */
#ifndef SIT_GEN_SOLVE_ORDERING_H
#define SIT_GEN_SOLVE_ORDERING_H

#include "gen/solve/pass.h"

typedef struct {
    const sit_layout *layout;
    int shift[SIT_MAX_AXES]; /* by axis of the layout: its place in an index of the chunk */
    bool transposes;
    size_t from_at[64], to_at[64]; /* where the rows lie */
} sit_ordering;

/* As for sit_rearrange(), with no symmetry. False if the slices cannot go one at a time. */
bool sit_ordering_plan(sit_ordering *ordering, const sit_layout *layout, const sit_man *men);

/* Lets the processor start on where a slice will go. */
void sit_ordering_expect(const sit_ordering *ordering, uint32_t slice, int first_row,
                         const sit_score *chunk);
/* What comes of the rows before `first_row` is not defined. */
void sit_ordering_put(const sit_ordering *ordering, const sit_kernels *kernels, uint32_t slice,
                      int first_row, const sit_score *scores, sit_score *chunk);

/* Any order, for a whole chunk of the pass. It is for a leader, and the helpers share in it. */
void sit_reorder_chunk(const sit_pass *pass, int worker, const sit_score *from, const sit_man *men,
                       sit_score *to);

#endif
