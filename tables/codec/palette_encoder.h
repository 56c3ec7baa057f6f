/* The writing side of tables/codec/palette.h. */
#ifndef SIT_TABLES_CODEC_PALETTE_ENCODER_H
#define SIT_TABLES_CODEC_PALETTE_ENCODER_H

#include "tables/codec/palette.h"
#include "tables/codec/transform.h"

/* Rows times planes, with those padded to a power of two. Results have four at most. */
enum { SIT_MAX_DEMANDS = 4 * SIT_MAX_BLOCK_ROWS, SIT_ROWS_AT_ONCE = 8 };
_Static_assert((int)SIT_MAX_DEMANDS >= (int)SIT_MAX_PALETTE_WORDS, "rows are a power of two too");

typedef struct {
    /* For each row and each entry: the bits that must be set in each plane, and then those that
     * must be clear. */
    uint64_t rows[2 * SIT_MAX_DEMANDS], entries[2 * SIT_MAX_DEMANDS];
    uint16_t chosen[SIT_LEAD_ROWS + SIT_MAX_BLOCK_ROWS + SIT_ROWS_AT_ONCE];
} sit_palette_work;

/* Returns a symbol that suits the whole block, or else -1 and the block's streams. */
typedef int sit_palette_transformer(const sit_block_bounds *block, sit_palette_work *work,
                                    sit_streams *out);
sit_palette_transformer SIT_BUILT(transform_by_palette);

#endif
