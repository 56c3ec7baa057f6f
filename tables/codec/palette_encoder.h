/* The writing side of tables/codec/palette.h. */
#ifndef SIT_TABLES_CODEC_PALETTE_ENCODER_H
#define SIT_TABLES_CODEC_PALETTE_ENCODER_H

#include "tables/codec/palette.h"
#include "tables/codec/transform.h"

/* Of one plane of a row or an entry: the bits that must be set, and those that must be clear. */
typedef struct {
    uint64_t ones, zeros;
} sit_demand;

/* Results take a plane more than their symbols have bits, at most. */
enum { SIT_MAX_DEMANDS = SIT_MAX_PALETTE_WORDS + SIT_MAX_BLOCK_ROWS };

typedef struct {
    sit_demand rows[SIT_MAX_DEMANDS], entries[SIT_MAX_DEMANDS]; /* each with all its planes */
    sit_row_entries chosen;
} sit_palette_work;

/* Returns a symbol that suits the whole block, or else -1 and the block's streams. */
int sit_transform_by_palette(const sit_block_bounds *block, sit_palette_work *work,
                             sit_streams *out);

#endif
