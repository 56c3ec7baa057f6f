#include "tables/encoder.h"

#include <stdlib.h>
#include <zstd.h>

struct sit_encoder {
    ZSTD_CCtx *zstd;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
    uint8_t packed[SIT_MAX_BLOCK_BYTES];
};

sit_encoder *sit_encoder_new(void) {
    sit_encoder *encoder = calloc(1, sizeof *encoder);
    if (encoder && !(encoder->zstd = ZSTD_createCCtx())) {
        free(encoder);
        return NULL;
    }
    return encoder;
}

void sit_encoder_free(sit_encoder *encoder) {
    if (encoder)
        ZSTD_freeCCtx(encoder->zstd);
    free(encoder);
}

void sit_encode_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t chunk, sit_score *bounds, sit_buffer *out) {
    size_t positions = (size_t)1 << coding->block_bits;
    for (uint32_t i = 0; i < sit_chunk_blocks(coding); i++, bounds += positions) {
        sit_block_stored(coding, side, chunk * sit_chunk_blocks(coding) + i, encoder->stored);
        sit_score last = SIT_SCORE_DRAW;
        for (size_t at = 0; at < positions; at++) {
            sit_score most = (sit_score)(bounds[at] & SIT_SCORE_TOP);
            if (encoder->stored[at / 64] >> at % 64 & 1 && (bounds[at] > 0 || last > most))
                last = most;
            bounds[at] = last;
        }
        size_t size = ZSTD_compressCCtx(encoder->zstd, encoder->packed, sizeof encoder->packed,
                                        bounds, positions * sizeof *bounds, 1);
        out->failed |= ZSTD_isError(size);
        sit_put_fixed(out, size, SIT_BLOCK_SIZE_BYTES);
        sit_put_bytes(out, encoder->packed, out->failed ? 0 : size);
    }
}
