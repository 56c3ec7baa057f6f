#include "tables/codec/delays.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static_assert(SIT_TOO_LATE << SIT_MIN_DELAY_BLOCK_BITS <= SIT_MAX_BLOCK_DELAYS,
              "any lists can be stored");

bool sit_decode_delays(const sit_coding *coding, sit_reader in, uint64_t *words, size_t *count) {
    size_t positions = (size_t)1 << coding->block_bits;
    const uint8_t *counts = sit_get_bytes(&in, positions);
    if (!counts)
        return false;
    size_t total = 0;
    for (size_t i = 0; i < positions; i++)
        total += counts[i];
    const uint8_t *extras = sit_get_bytes(&in, total);
    if (!extras || total > SIT_MAX_BLOCK_DELAYS)
        return false;

    uint8_t *starts = (uint8_t *)(words + 1);
    uint8_t *delays = (uint8_t *)(words + sit_delays_word(coding));
    uint16_t done = 0;
    memcpy(starts, &done, sizeof done);
    for (size_t i = 0; i < positions; i++) {
        int shortfall = 0;
        int extra = -1;
        for (int left = counts[i]; left > 0; left--, done++) {
            shortfall += 1 + (int)sit_get_number(&in, SIT_MAX_SHORTFALL_PLIES);
            extra += 1 + extras[done];
            sit_mate_delay delay = {(uint16_t)shortfall, (uint16_t)extra};
            memcpy(delays + done * sizeof delay, &delay, sizeof delay);
        }
        in.failed |= shortfall > SIT_MAX_SHORTFALL_PLIES || extra > SIT_MAX_EXTRA_MOVES;
        memcpy(starts + (i + 1) * sizeof done, &done, sizeof done);
    }
    *count = total;
    return !in.failed && in.at == in.end;
}

bool sit_chunk_delays_reserve(sit_chunk_delays *chunk, size_t positions, size_t delays) {
    if (!chunk->first || positions > chunk->positions) {
        free(chunk->first);
        chunk->first = (uint32_t *)calloc(positions + 1, sizeof *chunk->first);
        chunk->positions = positions;
    }
    if (!chunk->first)
        return false;
    if (chunk->delays && delays <= chunk->capacity)
        return true;
    size_t capacity = delays + delays / 4 + 1;
    void *grown =
        delays <= UINT32_MAX ? realloc(chunk->delays, capacity * sizeof *chunk->delays) : NULL;
    if (!grown)
        return false;
    chunk->delays = (sit_mate_delay *)grown;
    chunk->capacity = capacity;
    return true;
}

bool sit_expand_delays(const sit_coding *coding, const uint64_t *words, size_t count, size_t index,
                       sit_chunk_delays *chunk) {
    uint32_t before = index ? chunk->first[index] : 0;
    if (!sit_chunk_delays_reserve(chunk, sit_chunk_positions(&coding->layout), before + count))
        return false;
    for (size_t i = 0; i <= (size_t)1 << coding->block_bits; i++) {
        uint16_t start = 0;
        if (count)
            memcpy(&start, (const uint8_t *)(words + 1) + i * sizeof start, sizeof start);
        chunk->first[index + i] = before + start;
    }
    memcpy(chunk->delays + before, words + sit_delays_word(coding), count * sizeof *chunk->delays);
    return true;
}
