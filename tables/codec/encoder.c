#include "tables/codec/encoder.h"

#include "tables/codec/palette_encoder.h"
#include "tables/codec/prediction_encoder.h"
#include "tables/codec/vote_encoder.h"

#include <assert.h>
#include <stdlib.h>
#include <zstd.h>

/* How hard zstd looks for repeats in a stream. */
typedef enum {
    NO_REPEATS, /* in noise, a short match costs more than the bytes that it replaces */
    FEW_REPEATS,
    SOME_REPEATS
} effort;

/* Streams shorter than this in all share a frame, to save its nine bytes. */
enum { SHARED_FRAME_BYTES = 160 };

struct sit_encoder {
    ZSTD_CCtx *zstd;
    sit_block_bounds block;
    sit_palette_work palette;
    sit_prediction_work prediction;
    sit_vote_work vote;
    sit_streams streams;
    uint8_t bytes[SIT_STREAM_BYTES(SIT_MAX_ITEMS)];
    sit_buffer tried;
};

_Static_assert(SIT_STREAM_BYTES(SIT_MAX_ITEMS) < SIT_MAX_BLOCK_BYTES, "any block can be read");

sit_encoder *sit_encoder_new(void) {
    sit_encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder || !(encoder->zstd = ZSTD_createCCtx())) {
        free(encoder);
        return NULL;
    }
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_contentSizeFlag, 0);
    return encoder;
}

void sit_encoder_free(sit_encoder *encoder) {
    if (!encoder)
        return;
    ZSTD_freeCCtx(encoder->zstd);
    free(encoder->tried.data);
    free(encoder->vote.ballot.memory.data);
    free(encoder);
}

static void put_frame(sit_encoder *encoder, const uint8_t *stream, size_t bytes, effort how,
                      sit_buffer *out) {
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_compressionLevel, how == SOME_REPEATS ? 6 : 1);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_minMatch, how == NO_REPEATS ? 7 : 0);
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_hashLog, how == NO_REPEATS ? 6 : 0);
    size_t size =
        ZSTD_compress2(encoder->zstd, encoder->bytes, sizeof encoder->bytes, stream, bytes);
    out->failed |= ZSTD_isError(size);
    if (!out->failed)
        sit_put_bytes(out, encoder->bytes, size);
}

static void put_prediction(sit_encoder *encoder, sit_buffer *out) {
    const sit_prediction_work *work = &encoder->prediction;
    size_t corrections = work->all_bytes - work->set_bytes;
    if (work->all_bytes < SHARED_FRAME_BYTES || corrections < SHARED_FRAME_BYTES / 4) {
        put_frame(encoder, work->plain, work->all_bytes, SOME_REPEATS, out);
        return;
    }
    /* With fewer corrections than bytes of sets, those are mostly runs of zeros. */
    put_frame(encoder, work->plain, work->set_bytes,
              corrections < work->set_bytes ? SOME_REPEATS : NO_REPEATS, out);
    put_frame(encoder, work->plain + work->set_bytes, corrections, NO_REPEATS, out);
}

static void put_streams(sit_encoder *encoder, sit_buffer *out) {
    const sit_coding *coding = encoder->block.coding;
    const sit_streams *streams = &encoder->streams;
    bool by_vote = coding->method == SIT_BY_VOTE;
    for (size_t i = 0, first = 0; i < streams->count; first = streams->end[i++]) {
        sit_reader made =
            sit_put_stream(coding->model, by_vote ? SIT_VOTE_STATES : 1, streams->items + first,
                           streams->end[i] - first, encoder->bytes);
        (by_vote ? sit_put_bytes : sit_put_span)(out, made.at, (size_t)(made.end - made.at));
    }
}

static void take_block(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                       uint32_t block, const sit_score *bounds) {
    encoder->block.coding = coding;
    encoder->block.bounds = bounds;
    sit_block_stored(coding, side, block, encoder->block.stored);
}

/* Returns a symbol that suits the whole block, or -1. */
static int transform(sit_encoder *encoder, const sit_coding *coding, sit_color side, uint32_t block,
                     const sit_score *bounds) {
    if (coding->symbols == 1)
        return 0;
    take_block(encoder, coding, side, block, bounds);
    if (coding->method == SIT_BY_PREDICTION)
        return sit_transform_by_prediction(&encoder->block, &encoder->prediction);
    if (coding->method == SIT_BY_VOTE)
        return sit_transform_by_vote(&encoder->block, &encoder->vote, &encoder->streams);
    assert(coding->method == SIT_BY_PALETTE);
    return sit_transform_by_palette(&encoder->block, &encoder->palette, &encoder->streams);
}

/* Fills in the size of the block that has been put since `start`. */
static void end_block(size_t start, sit_buffer *out) {
    uint64_t size = out->size - start - SIT_BLOCK_SIZE_BYTES;
    if (!out->failed)
        memcpy(out->data + start, &size, SIT_BLOCK_SIZE_BYTES);
}

void sit_encode_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t chunk, const sit_score *bounds, sit_buffer *out) {
    for (uint32_t i = 0; i < sit_chunk_blocks(coding) && !out->failed; i++) {
        size_t start = out->size;
        sit_put_fixed(out, 0, SIT_BLOCK_SIZE_BYTES);
        int constant = transform(encoder, coding, side, chunk * sit_chunk_blocks(coding) + i,
                                 bounds + ((size_t)i << coding->block_bits));
        if (constant >= 0)
            sit_put_fixed(out, (uint64_t)constant, SIT_CONSTANT_BLOCK_BYTES);
        else if (coding->method == SIT_BY_PREDICTION)
            put_prediction(encoder, out);
        else
            put_streams(encoder, out);
        out->failed |= encoder->vote.ballot.memory.failed;
        end_block(start, out);
    }
}

void sit_try_block(sit_encoder *encoder, const sit_coding *coding, sit_color side, uint32_t block,
                   const sit_score *bounds, sit_trial *trial) {
    /* A block's checksum and its place in the index; a stream's size, state and padding. */
    enum { BLOCK_BYTES = 7, STREAM_BYTES = 3 };
    const sit_streams *streams = &encoder->streams;
    trial->other_bytes += BLOCK_BYTES;
    if (transform(encoder, coding, side, block, bounds) >= 0) {
        trial->other_bytes += SIT_CONSTANT_BLOCK_BYTES;
    } else if (coding->method == SIT_BY_PREDICTION) {
        encoder->tried.size = 0;
        put_prediction(encoder, &encoder->tried);
        trial->other_bytes += encoder->tried.size;
        trial->failed |= encoder->tried.failed;
    } else {
        sit_count_items(streams->items, streams->end[streams->count - 1], &trial->counts);
        trial->other_bytes += STREAM_BYTES * streams->count;
        trial->failed |= encoder->vote.ballot.memory.failed;
    }
}

void sit_sample_block(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t block, const sit_score *bounds, size_t steps, sit_hearing *hearing) {
    take_block(encoder, coding, side, block, bounds);
    sit_hear_block(&encoder->block, &encoder->vote, steps, hearing);
}

/* The lengths of the lists, the rises in extra moves, and the rises in shortfall. */
static void put_steps(sit_encoder *encoder, const uint32_t *first, size_t positions,
                      const sit_mate_step *steps, sit_buffer *out) {
    size_t total = first[positions] - first[0];
    uint8_t *counts = encoder->prediction.plain;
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
        put_frame(encoder, counts, (size_t)(shortfalls - counts), FEW_REPEATS, out);
        return;
    }
    put_frame(encoder, counts, positions, total < positions ? FEW_REPEATS : NO_REPEATS, out);
    put_frame(encoder, counts + positions, total, NO_REPEATS, out);
    put_frame(encoder, extras, (size_t)(shortfalls - extras), NO_REPEATS, out);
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
