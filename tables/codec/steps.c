#include "tables/codec/steps.h"

#include <assert.h>
#include <stdlib.h>

static_assert(2 + (1 << SIT_MAX_STEP_BLOCK_BITS) / 4 + SIT_MAX_BLOCK_STEPS / 2 <=
                  SIT_MAX_BLOCK_WORDS,
              "the largest block fits its words");
static_assert(SIT_NO_STEP << SIT_MIN_STEP_BLOCK_BITS <= SIT_MAX_BLOCK_STEPS,
              "any lists can be stored");

bool sit_decode_steps(sit_decoder *decoder, const sit_coding *coding, sit_reader in) {
    size_t positions = (size_t)1 << coding->block_bits;
    const uint8_t *counts = sit_get_bytes(&in, positions);
    size_t total = 0;
    for (size_t i = 0; counts && i < positions; i++)
        total += counts[i];
    const uint8_t *extras = sit_get_bytes(&in, total);
    if (in.failed || total > SIT_MAX_BLOCK_STEPS)
        return false;

    uint8_t *starts = (uint8_t *)(decoder->words + 1);
    uint8_t *steps = (uint8_t *)(decoder->words + sit_steps_word(coding));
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
    decoder->form = SIT_STEPS_FORM;
    decoder->words[0] = SIT_STEPS_FORM;
    decoder->entries = total;
    return !in.failed && in.at == in.end;
}

size_t sit_decoded_steps_words(const sit_decoder *decoder, const sit_coding *coding) {
    return sit_steps_word(coding) + (decoder->entries + 1) / 2;
}

bool sit_chunk_steps_reserve(sit_chunk_steps *chunk, size_t positions, size_t steps) {
    if (!chunk->first && !(chunk->first = (uint32_t *)calloc(positions + 1, sizeof *chunk->first)))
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

bool sit_expand_steps(const sit_decoder *decoder, const sit_coding *coding, size_t index,
                      sit_chunk_steps *chunk) {
    size_t count = decoder->form == SIT_STEPS_FORM ? decoder->entries : 0;
    uint32_t before = index ? chunk->first[index] : 0;
    if (!sit_chunk_steps_reserve(chunk, sit_chunk_positions(&coding->layout), before + count))
        return false;
    for (size_t i = 0; i <= (size_t)1 << coding->block_bits; i++) {
        uint16_t start = 0;
        if (count)
            memcpy(&start, (const uint8_t *)(decoder->words + 1) + i * sizeof start, sizeof start);
        chunk->first[index + i] = before + start;
    }
    memcpy(chunk->steps + before, decoder->words + sit_steps_word(coding),
           count * sizeof *chunk->steps);
    return true;
}
