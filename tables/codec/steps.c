#include "tables/codec/steps.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static_assert(SIT_NO_STEP << SIT_MIN_STEP_BLOCK_BITS <= SIT_MAX_BLOCK_STEPS,
              "any lists can be stored");

bool sit_decode_steps(const sit_coding *coding, sit_reader in, uint64_t *words, size_t *count) {
    size_t positions = (size_t)1 << coding->block_bits;
    const uint8_t *counts = sit_get_bytes(&in, positions);
    if (!counts)
        return false;
    size_t total = 0;
    for (size_t i = 0; i < positions; i++)
        total += counts[i];
    const uint8_t *extras = sit_get_bytes(&in, total);
    if (!extras || total > SIT_MAX_BLOCK_STEPS)
        return false;

    uint8_t *starts = (uint8_t *)(words + 1);
    uint8_t *steps = (uint8_t *)(words + sit_steps_word(coding));
    uint16_t done = 0;
    memcpy(starts, &done, sizeof done);
    for (size_t i = 0; i < positions; i++) {
        int shortfall = 0;
        int extra = -1;
        for (int left = counts[i]; left > 0; left--, done++) {
            shortfall += 1 + (int)sit_get_number(&in, SIT_MAX_SHORTFALL_PLIES);
            extra += 1 + extras[done];
            sit_mate_step step = {(uint16_t)shortfall, (uint16_t)extra};
            memcpy(steps + done * sizeof step, &step, sizeof step);
        }
        in.failed |= shortfall > SIT_MAX_SHORTFALL_PLIES || extra > SIT_MAX_EXTRA_MOVES;
        memcpy(starts + (i + 1) * sizeof done, &done, sizeof done);
    }
    *count = total;
    return !in.failed && in.at == in.end;
}

bool sit_chunk_steps_reserve(sit_chunk_steps *chunk, size_t positions, size_t steps) {
    if (!chunk->first || positions > chunk->positions) {
        free(chunk->first);
        chunk->first = (uint32_t *)calloc(positions + 1, sizeof *chunk->first);
        chunk->positions = positions;
    }
    if (!chunk->first)
        return false;
    if (chunk->steps && steps <= chunk->capacity)
        return true;
    size_t capacity = steps + steps / 4 + 1;
    void *grown =
        steps <= UINT32_MAX ? realloc(chunk->steps, capacity * sizeof *chunk->steps) : NULL;
    if (!grown)
        return false;
    chunk->steps = (sit_mate_step *)grown;
    chunk->capacity = capacity;
    return true;
}

bool sit_expand_steps(const sit_coding *coding, const uint64_t *words, size_t count, size_t index,
                      sit_chunk_steps *chunk) {
    uint32_t before = index ? chunk->first[index] : 0;
    if (!sit_chunk_steps_reserve(chunk, sit_chunk_positions(&coding->layout), before + count))
        return false;
    for (size_t i = 0; i <= (size_t)1 << coding->block_bits; i++) {
        uint16_t start = 0;
        if (count)
            memcpy(&start, (const uint8_t *)(words + 1) + i * sizeof start, sizeof start);
        chunk->first[index + i] = before + start;
    }
    memcpy(chunk->steps + before, words + sit_steps_word(coding), count * sizeof *chunk->steps);
    return true;
}
