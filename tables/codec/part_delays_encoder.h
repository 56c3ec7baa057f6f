/* Turns a block of a part's lists of delays into the bytes that zstd is to code. */
#ifndef SIT_TABLES_CODEC_PART_DELAYS_ENCODER_H
#define SIT_TABLES_CODEC_PART_DELAYS_ENCODER_H

#include "tables/codec/part_delays.h"

typedef struct {
    uint8_t span[SIT_DELAY_SPANS][4 * SIT_MAX_BLOCK_DELAYS];
    uint32_t first_delay[1 << SIT_MAX_DELAY_BLOCK_BITS];
    uint8_t plain[SIT_MAX_PLAIN_BYTES];
    size_t end[1 + SIT_DELAY_SPANS]; /* in that: of the codes, and of each span */
} sit_part_delays_work;

/* `lists->first` starts at the block. */
void sit_transform_part_delays(const sit_chunk_delays *lists, size_t positions,
                               sit_part_delays_work *work);

#endif
