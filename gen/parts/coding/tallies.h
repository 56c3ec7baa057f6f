/* How many of a side's positions have each distance, and where a longest win and loss are. A part's
 * head keeps that, so that an ending's statistics need no blocks. */
#ifndef SIT_GEN_PARTS_CODING_TALLIES_H
#define SIT_GEN_PARTS_CODING_TALLIES_H

#include "gen/parts/coding/census.h"
#include "gen/parts/coding/coder.h"

/* For the losses and then the wins. All zeros is that of no slices. */
typedef struct {
    uint64_t *placements[2]; /* by plies, from the side's least; release with the call below */
    uint64_t longest[2];     /* one more than the first index with the side's greatest; or 0 */
} sit_part_tallies;

/* `census` is the whole side's in these. False if memory is short. */
bool sit_take_tallies(const sit_part_scores *scores, const sit_part_census *census,
                      sit_side_span span, sit_part_scratch *scratch, sit_part_tallies *tallies);
/* Adds those of later slices. */
void sit_add_tallies(sit_part_tallies *sum, const sit_part_tallies *more,
                     const sit_part_census *census);
void sit_put_tallies(const sit_part_tallies *tallies, const sit_part_census *census,
                     sit_metric metric, sit_buffer *head);
void sit_tallies_release(sit_part_tallies *tallies);

#endif
