#include "tables/codec/encoder.h"

#include "tables/codec/transform.h"

#include <assert.h>
#include <stdlib.h>
#include <zstd.h>

/* How hard zstd looks for repeats in a stream. */
typedef enum {
    NO_REPEATS, /* in noise, a short match costs more than the bytes that it replaces */
    FEW_REPEATS,
    SOME_REPEATS,
    ALL_REPEATS
} effort;

/* Streams shorter than this in all share a frame, to save its nine bytes. */
enum { SHARED_FRAME_BYTES = 160 };

struct sit_encoder {
    ZSTD_CCtx *zstd;
    bool smallest;
    sit_transform_job job;
    uint8_t frame[ZSTD_COMPRESSBOUND(SIT_MAX_PLAIN_BYTES)];
};

sit_encoder *sit_encoder_new(bool smallest) {
    sit_encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder || !(encoder->zstd = ZSTD_createCCtx())) {
        free(encoder);
        return NULL;
    }
    encoder->smallest = smallest;
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_contentSizeFlag, 0);
    return encoder;
}

void sit_encoder_free(sit_encoder *encoder) {
    if (encoder)
        ZSTD_freeCCtx(encoder->zstd);
    free(encoder);
}

/* Puts a frame of the stream after the first `start` bytes of `out`, unless a shorter one is there.
 */
static void try_frame(sit_encoder *encoder, const uint8_t *stream, size_t bytes, effort how,
                      size_t start, sit_buffer *out) {
    static const int levels[] = {
        [NO_REPEATS] = 1, [FEW_REPEATS] = 1, [SOME_REPEATS] = 6, [ALL_REPEATS] = 19};
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_compressionLevel, levels[how]);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_minMatch, how == NO_REPEATS ? 7 : 0);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_hashLog, how == NO_REPEATS ? 6 : 0);
    size_t size =
        ZSTD_compress2(encoder->zstd, encoder->frame, sizeof encoder->frame, stream, bytes);
    out->failed |= ZSTD_isError(size);
    if (!out->failed && (out->size == start || size < out->size - start)) {
        out->size = start;
        sit_put_bytes(out, encoder->frame, size);
    }
}

static void put_stream(sit_encoder *encoder, const uint8_t *stream, size_t bytes, effort how,
                       sit_buffer *out) {
    size_t start = out->size;
    try_frame(encoder, stream, bytes, how, start, out);
    if (encoder->smallest && how == SOME_REPEATS)
        try_frame(encoder, stream, bytes, ALL_REPEATS, start, out);
}

/* A symbol that suits every position of the block, or -1. */
static int find_constant(const sit_transform_job *job) {
    sit_rank least = sit_rank_of(0);
    sit_rank most = sit_rank_of(SIT_SCORE_TOP);
    const sit_rank *bounds = (const sit_rank *)job->bounds;
    for (size_t row = 0; row < sit_block_rows(job->coding); row++, bounds += 8) {
        for (uint64_t stored = job->stored[row], rank = 0; stored; stored >>= 8, rank++) {
            sit_rank bound = bounds[rank] | ~sit_rank_lanes(stored);
            least = sit_rank_max(least, bound);
            most = sit_rank_min(most, bound & SIT_SCORE_TOP);
        }
        if (sit_rank_signs(most < least, sit_rank_of(0)))
            return -1;
    }
    for (int lane = 1; lane < 8; lane++) {
        least = sit_rank_max(least, sit_rank_of(least[lane]));
        most = sit_rank_min(most, sit_rank_of(most[lane]));
    }
    return least[0] <= most[0] ? sit_rank_symbols(job->coding->runs, most)[0] : -1;
}

static void put_block(sit_encoder *encoder, sit_buffer *out) {
    sit_transform_job *job = &encoder->job;
    int constant = job->coding->symbols > 1 ? find_constant(job) : 0;
    if (constant >= 0) {
        sit_put_fixed(out, (uint64_t)constant, SIT_CONSTANT_BLOCK_BYTES);
        return;
    }
    bool by_palette = job->coding->method == SIT_BY_PALETTE;
    if (by_palette)
        sit_transform_by_palette(job);
    else
        sit_transform_by_prediction(job);
    size_t second_bytes = job->all_bytes - job->first_bytes;
    if (job->all_bytes < SHARED_FRAME_BYTES || second_bytes < SHARED_FRAME_BYTES / 4) {
        put_stream(encoder, job->plain, job->all_bytes, SOME_REPEATS, out);
        return;
    }
    /* With fewer corrections than bytes of sets, those are mostly runs of zeros. */
    bool first_repeats = by_palette || encoder->smallest || second_bytes < job->first_bytes;
    put_stream(encoder, job->plain, job->first_bytes, first_repeats ? SOME_REPEATS : NO_REPEATS,
               out);
    put_stream(encoder, job->plain + job->first_bytes, second_bytes,
               by_palette ? SOME_REPEATS : NO_REPEATS, out);
}

/* Fills in the size of the block that has been put since `start`. */
static void end_block(size_t start, sit_buffer *out) {
    uint64_t size = out->size - start - SIT_BLOCK_SIZE_BYTES;
    if (!out->failed)
        memcpy(out->data + start, &size, SIT_BLOCK_SIZE_BYTES);
}

void sit_encode_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t chunk, const sit_score *bounds, sit_buffer *out) {
    sit_transform_job *job = &encoder->job;
    job->coding = coding;
    for (uint32_t i = 0; i < sit_chunk_blocks(coding) && !out->failed; i++) {
        job->bounds = bounds + ((size_t)i << coding->block_bits);
        sit_block_stored(coding, side, chunk * sit_chunk_blocks(coding) + i, job->stored);
        size_t start = out->size;
        sit_put_fixed(out, 0, SIT_BLOCK_SIZE_BYTES);
        put_block(encoder, out);
        end_block(start, out);
    }
}

/* The lengths of the lists, the rises in extra moves, and the rises in shortfall. */
static void put_steps(sit_encoder *encoder, const uint32_t *first, size_t positions,
                      const sit_mate_step *steps, sit_buffer *out) {
    size_t total = first[positions] - first[0];
    uint8_t *counts = encoder->job.plain;
    uint8_t *extras = counts + positions;
    uint8_t *shortfalls = extras + total;
    for (size_t i = 0; i < positions; i++) {
        counts[i] = (uint8_t)(first[i + 1] - first[i]);
        int shortfall = 0;
        int extra = -1;
        for (const sit_mate_step *step = steps + first[i]; step < steps + first[i + 1]; step++) {
            *extras++ = (uint8_t)(step->extra_moves - extra - 1);
            unsigned rise = (unsigned)(step->shortfall_plies - shortfall - 1);
            for (; rise > 127; rise >>= 7)
                *shortfalls++ = (uint8_t)(rise | 128);
            *shortfalls++ = (uint8_t)rise;
            shortfall = step->shortfall_plies;
            extra = step->extra_moves;
        }
    }
    if (total < SHARED_FRAME_BYTES) {
        put_stream(encoder, counts, (size_t)(shortfalls - counts), FEW_REPEATS, out);
        return;
    }
    put_stream(encoder, counts, positions, total < positions ? FEW_REPEATS : NO_REPEATS, out);
    put_stream(encoder, counts + positions, total, NO_REPEATS, out);
    put_stream(encoder, extras, (size_t)(shortfalls - extras), NO_REPEATS, out);
}

void sit_encode_steps(sit_encoder *encoder, const sit_coding *coding, const sit_chunk_steps *chunk,
                      sit_buffer *out) {
    size_t positions = (size_t)1 << coding->block_bits;
    for (uint32_t i = 0; i < sit_chunk_blocks(coding) && !out->failed; i++) {
        const uint32_t *first = chunk->first + i * positions;
        assert(first[positions] - first[0] <= SIT_MAX_BLOCK_STEPS);
        size_t start = out->size;
        sit_put_fixed(out, 0, SIT_BLOCK_SIZE_BYTES);
        if (first[positions] == first[0])
            sit_put_fixed(out, SIT_NO_STEP, SIT_CONSTANT_BLOCK_BYTES);
        else
            put_steps(encoder, first, positions, chunk->steps, out);
        end_block(start, out);
    }
}
