/* What some slices of a side hold, which is all that choosing its symbols needs. */
#ifndef SIT_GEN_PARTS_CODING_CENSUS_H
#define SIT_GEN_PARTS_CODING_CENSUS_H

#include "gen/parts/scores.h"
#include "tables/codec/transform.h"
#include "tables/file/stored_part.h"

/* All zeros is that of no slices. */
typedef struct {
    uint64_t rows;   /* that are kept */
    uint32_t slices; /* that keep any */
    uint64_t placements[SIT_DECIDED_RESULTS];
    /* The least and the greatest score, if there are such placements. */
    sit_score losses[2], wins[2];
    /* DTH has only its delays, and how often the largest block must be halved to hold them. */
    uint64_t delays;
    int halvings;
} sit_part_census;

sit_part_census sit_take_part_census(const sit_part_scores *scores, const sit_kernels *kernels,
                                     uint32_t first, uint32_t end);
void sit_add_part_census(sit_part_census *sum, const sit_part_census *more);

/* What a file holds of a solve's scores. */
typedef struct {
    sit_metric metric;
    bool leaves_results;
    sit_lengths lengths;
} sit_part_content;

/* A coding by palette, or one with no symbols if the side needs no blocks. */
sit_coding sit_coding_for_census(const sit_part_census *census, sit_part_content content);

/* Whether any of the block's slices keeps a row. */
bool sit_part_block_is_wanted(const sit_part_scores *scores, int block_bits, uint32_t block);
/* The block's bounds, as an encoder takes them. Returns `sparse` if they are, and else NULL. */
const sit_sparse_rows *sit_part_block_bounds(const sit_part_scores *scores,
                                             const sit_kernels *kernels, sit_part_content content,
                                             const sit_coding *coding, uint32_t block,
                                             sit_score *bounds, sit_sparse_rows *sparse);

#endif
