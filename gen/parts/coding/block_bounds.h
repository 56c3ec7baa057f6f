/* What a file is to hold of a side's scores, as an encoder takes it. */
#ifndef SIT_GEN_PARTS_CODING_BLOCK_BOUNDS_H
#define SIT_GEN_PARTS_CODING_BLOCK_BOUNDS_H

#include "gen/parts/scores.h"
#include "tables/codec/transform.h"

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
                                             sit_part_content content, const sit_coding *coding,
                                             uint32_t block, sit_score *bounds,
                                             sit_sparse_rows *sparse);

#endif
