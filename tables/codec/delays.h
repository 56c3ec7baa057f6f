/* Blocks of mate delays (tables/values/mate_delays.h). docs/format.md gives their bytes.
 *
 * Decoded, a block is words for a cache: the kind; then, in 16 bits each, where every position's
 * delays start and the last one's end; then the delays, in 32 bits each. */
#ifndef SIT_TABLES_CODEC_DELAYS_H
#define SIT_TABLES_CODEC_DELAYS_H

#include "tables/codec/coding.h"
#include "tables/values/mate_delays.h"

static inline size_t sit_delays_word(const sit_coding *coding) {
    return 2 + ((size_t)1 << coding->block_bits) / 4;
}

/* Fills all the words but the first, and counts the delays. False if the bytes make no sense. */
bool sit_decode_delays(const sit_coding *coding, sit_reader in, uint64_t *words, size_t *count);

/* Adds a block of `count` delays to the lists of a chunk, whose positions before `index` are there.
 * Returns false if memory is short. */
bool sit_expand_delays(const sit_coding *coding, const uint64_t *words, size_t count, size_t index,
                       sit_chunk_delays *chunk);

/* Makes room for the lists of `positions` with `delays` in all. False if memory is short. */
bool sit_chunk_delays_reserve(sit_chunk_delays *chunk, size_t positions, size_t delays);

#endif
