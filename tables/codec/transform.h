/* What the methods of tables/codec/coding.h take and give, on the writing side. */
#ifndef SIT_TABLES_CODEC_TRANSFORM_H
#define SIT_TABLES_CODEC_TRANSFORM_H

#include "tables/codec/bound_lanes.h"
#include "tables/codec/model_encoder.h"

/* For a palette of a part, which is mostly draws. Only some rows of a block then have bounds, one
 * after another, and the other positions are drawn. */
typedef struct {
    uint64_t kept[SIT_MAX_BLOCK_ROWS / 64];
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
} sit_sparse_rows;

typedef struct {
    const sit_coding *coding;
    const sit_score *bounds;       /* only those of stored positions mean anything */
    const sit_sparse_rows *sparse; /* or NULL; it takes the place of the next */
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
} sit_block_bounds;

/* No method has more than an item for each position and two for each sixteen. */
enum { SIT_MAX_ITEMS = 72 * SIT_MAX_BLOCK_ROWS, SIT_MAX_STREAMS = SIT_MAX_BLOCK_ROWS };

/* What the entropy coder is given for a block. */
typedef struct {
    size_t count;
    uint32_t end[SIT_MAX_STREAMS];
    sit_item items[SIT_MAX_ITEMS];
} sit_streams;

static inline void sit_end_stream(sit_streams *streams, const sit_item *end) {
    streams->end[streams->count++] = (uint32_t)(end - streams->items);
}

#endif
