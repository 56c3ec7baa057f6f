/* How many of a side's positions have each distance, and where a longest win and loss are. A part's
 * head keeps that, so that an ending's statistics need no blocks. */
#ifndef SIT_GEN_PARTS_CODING_TALLIES_H
#define SIT_GEN_PARTS_CODING_TALLIES_H

#include "gen/parts/scores.h"

/* The scores must have been counted, and `census` is theirs. */
void sit_put_tallies(const sit_part_scores *scores, const sit_part_census *census,
                     sit_metric metric, sit_buffer *out);

#endif
