/* The styles that a new file offers its small parts (tables/codec/part_coding.h). */
#ifndef SIT_GEN_PARTS_CODING_STYLES_H
#define SIT_GEN_PARTS_CODING_STYLES_H

#include "tables/codec/part_coding.h"

/* The blocks of a shared vote have one slice if that is all there is, and else so many positions.
 */
enum { SIT_VOTED_PART_BLOCK_BITS = 14 };

/* A palette; and for distances, a vote for each size of block, the smaller first. DTH has none.
 * `out->failed` tells if memory ran short. */
void sit_put_usual_styles(sit_metric metric, sit_buffer *out);

#endif
