/* What some slices of a side hold, which is all that choosing its symbols needs. */
#ifndef SIT_GEN_PARTS_CENSUS_H
#define SIT_GEN_PARTS_CENSUS_H

#include "gen/kernels/kernels.h"
#include "tables/file/stored_part.h"

/* All zeros is that of no slices. */
typedef struct {
    uint64_t rows;   /* that are kept */
    uint32_t slices; /* that keep any */
    uint64_t placements[SIT_DECIDED_RESULTS];
    /* If there are such placements, the least and the greatest score. */
    sit_score losses[2], wins[2];
    /* DTH has only its delays, and how often the largest block must be halved to hold them. */
    uint64_t delays;
    int halvings;
} sit_part_census;

sit_part_census sit_slice_census(uint64_t rows, const sit_score_tally *tally);
void sit_add_part_census(sit_part_census *sum, const sit_part_census *more);

#endif
