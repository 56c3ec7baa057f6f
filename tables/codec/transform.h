/* What zstd is given for a block: the two methods of tables/codec/coding.h, on the writing side. */
#ifndef SIT_TABLES_CODEC_TRANSFORM_H
#define SIT_TABLES_CODEC_TRANSFORM_H

#include "tables/codec/prediction.h"

typedef struct {
    /* Given. */
    const sit_coding *coding;
    const sit_score *bounds;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];

    /* Made: two streams, one after the other, whose bytes have little in common. */
    size_t first_bytes, all_bytes;
    uint8_t plain[SIT_MAX_PLAIN_BYTES];

    /* Working memory. */
    sit_symbol_block symbols;
    uint16_t entry_of_row[SIT_MAX_BLOCK_ROWS];
    /* By plane and entry: the bits that must be set, and those that must be clear. */
    uint64_t ones[SIT_MAX_PLANES][SIT_MAX_BLOCK_ROWS];
    uint64_t zeros[SIT_MAX_PLANES][SIT_MAX_BLOCK_ROWS];
} sit_transform_job;

/* Row codes, then the palette. */
void sit_transform_by_palette(sit_transform_job *job);
/* Sets of wrong guesses, then their corrections. */
void sit_transform_by_prediction(sit_transform_job *job);

#endif
