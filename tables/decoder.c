#include "tables/decoder.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

sit_decoder *sit_decoder_new(void) {
    sit_decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder && !(decoder->zstd = ZSTD_createDCtx())) {
        free(decoder);
        return NULL;
    }
    return decoder;
}

void sit_decoder_free(sit_decoder *decoder) {
    if (!decoder)
        return;
    ZSTD_freeDCtx(decoder->zstd);
    free(decoder->input.data);
    free(decoder);
}

size_t sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                        uint32_t block, sit_reader bytes) {
    sit_block_stored(coding, side, block, decoder->stored);
    size_t size = ZSTD_decompressDCtx(decoder->zstd, decoder->words, sizeof decoder->words,
                                      bytes.at, (size_t)(bytes.end - bytes.at));
    return size == sizeof(sit_score) << coding->block_bits ? size / 8 : 0;
}

sit_score sit_block_score(const sit_coding *coding, const _Atomic uint64_t *words,
                          uint32_t offset) {
    (void)coding;
    return (sit_score)(atomic_load_explicit(&words[offset / 4], memory_order_relaxed) >>
                       offset % 4 * 16);
}

void sit_expand_block(const sit_decoder *decoder, const sit_coding *coding, sit_score *scores) {
    memcpy(scores, decoder->words, sizeof *scores << coding->block_bits);
    for (size_t row = 0; row < (size_t)1 << (coding->block_bits - 6); row++)
        for (uint64_t unstored = ~decoder->stored[row]; unstored;)
            scores[64 * row + (size_t)sit_pop(&unstored)] = SIT_SCORE_NONE;
}
