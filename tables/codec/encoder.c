#include "tables/codec/encoder.h"

#include "tables/codec/part_delays_encoder.h"
#include "tables/codec/prediction_encoder.h"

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
    const sit_encoder_build *build;
    ZSTD_CCtx *zstd;
    sit_block_bounds block;
    sit_palette_work palette;
    sit_prediction_work prediction;
    sit_vote_work vote;
    sit_part_delays_work part_delays;
    sit_streams streams;
    uint8_t bytes[SIT_STREAM_BYTES(SIT_MAX_ITEMS)];
    sit_buffer tried;
};

_Static_assert(SIT_STREAM_BYTES(SIT_MAX_ITEMS) < SIT_MAX_BLOCK_BYTES, "any block can be read");

sit_encoder *sit_encoder_new(const sit_encoder_build *build) {
    sit_encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder || !(encoder->zstd = ZSTD_createCCtx())) {
        free(encoder);
        return NULL;
    }
    encoder->build = build;
    ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_contentSizeFlag, 0);
    return encoder;
}

void sit_encoder_free(sit_encoder *encoder) {
    if (!encoder)
        return;
    ZSTD_freeCCtx(encoder->zstd);
    free(encoder->tried.data);
    free(encoder->vote.buffers.memory.data);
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

/* Fills in the size of the block that has been put since `start`. */
static void end_block(size_t start, sit_buffer *out) {
    uint64_t size = out->size - start - SIT_BLOCK_SIZE_BYTES;
    if (!out->failed)
        memcpy(out->data + start, &size, SIT_BLOCK_SIZE_BYTES);
}

/* Some blocks of a chunk on their way to `out`, or else to `trial`. */
typedef struct {
    sit_encoder *encoder;
    const sit_coding *coding;
    sit_color side;
    uint32_t chunk;
    const sit_score *bounds;
    uint32_t next, stride, end;
    sit_buffer *out;
    sit_trial *trial;
    const sit_sparse_rows *sparse;
} errand;

/* A transformed block. One by prediction is in the encoder. */
typedef struct {
    int constant; /* a symbol that suits the whole block, or -1 */
    const sit_item *items;
    const uint32_t *end; /* of each stream */
    size_t streams;
} transformed;

static void put_block(const errand *job, transformed block) {
    sit_encoder *encoder = job->encoder;
    const sit_coding *coding = job->coding;
    size_t start = job->out->size;
    sit_put_fixed(job->out, 0, SIT_BLOCK_SIZE_BYTES);
    if (block.constant >= 0)
        sit_put_fixed(job->out, (uint64_t)block.constant, SIT_CONSTANT_BLOCK_BYTES);
    else if (coding->method == SIT_BY_PREDICTION)
        put_prediction(encoder, job->out);
    bool by_vote = coding->method == SIT_BY_VOTE;
    for (size_t i = 0, first = 0; i < block.streams; first = block.end[i++]) {
        sit_reader made =
            encoder->build->put_stream(coding->model, by_vote ? SIT_VOTE_STATES : 1,
                                       block.items + first, block.end[i] - first, encoder->bytes);
        (by_vote ? sit_put_bytes : sit_put_span)(job->out, made.at, (size_t)(made.end - made.at));
    }
    end_block(start, job->out);
}

static void count_block(const errand *job, transformed block) {
    /* A block's checksum and its place in the index; a stream's size, state and padding. */
    enum { BLOCK_BYTES = 7, STREAM_BYTES = 3 };
    sit_encoder *encoder = job->encoder;
    sit_trial *trial = job->trial;
    assert(trial);
    trial->other_bytes += BLOCK_BYTES + STREAM_BYTES * block.streams;
    if (block.constant >= 0) {
        trial->other_bytes += SIT_CONSTANT_BLOCK_BYTES;
    } else if (job->coding->method == SIT_BY_PREDICTION) {
        encoder->tried.size = 0;
        put_prediction(encoder, &encoder->tried);
        trial->other_bytes += encoder->tried.size;
        trial->failed |= encoder->tried.failed;
    } else {
        assert(block.end);
        sit_count_items(block.items, block.end[block.streams - 1], &trial->counts);
    }
}

static void deliver(const errand *job, transformed block) {
    if (block.constant >= 0)
        block.streams = 0;
    (job->out ? put_block : count_block)(job, block);
}

static void take_block(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                       uint32_t block, const sit_score *bounds, const sit_sparse_rows *sparse) {
    encoder->block.coding = coding;
    encoder->block.bounds = bounds;
    encoder->block.sparse = sparse;
    if (!sparse)
        sit_block_stored(coding, side, block, encoder->block.stored);
}

static bool has_more(const errand *job) { return job->next < job->end; }

static const sit_block_bounds *take_next(errand *job) {
    const sit_coding *coding = job->coding;
    take_block(job->encoder, coding, job->side, job->chunk * sit_chunk_blocks(coding) + job->next,
               job->bounds + ((size_t)job->next << coding->block_bits), job->sparse);
    job->next += job->stride;
    return &job->encoder->block;
}

/* Goes on until it has a full rank of blocks that are not constant. False if memory is short. */
static bool code_by_vote(errand *job) {
    enum { MOST_WAITING = 64 };
    sit_encoder *encoder = job->encoder;
    const sit_encoder_build *build = sit_fits_abreast(job->coding, encoder->build->abreast)
                                         ? encoder->build
                                         : &sit_encoder_loops;
    int constants[MOST_WAITING];
    size_t waiting = 0;
    size_t places = 0;
    for (; has_more(job) && waiting < MOST_WAITING && places < build->abreast; waiting++) {
        constants[waiting] = build->vote_ranges(take_next(job), places, &encoder->vote);
        places += constants[waiting] < 0;
    }
    sit_item *items = encoder->streams.items;
    uint32_t counts[SIT_MOST_ABREAST];
    if (places && !build->transform_by_vote(job->coding, &encoder->vote, places, items, counts))
        return false;
    for (size_t i = 0, place = 0; i < waiting; place += constants[i++] < 0)
        deliver(job, (transformed){constants[i], items + sit_first_voted_item(job->coding, place),
                                   counts + place, 1});
    return true;
}

static bool code_blocks(errand job) {
    sit_encoder *encoder = job.encoder;
    sit_streams *streams = &encoder->streams;
    while (has_more(&job)) {
        if (job.coding->symbols == 1) {
            job.next += job.stride;
            deliver(&job, (transformed){.constant = 0});
        } else if (job.coding->method == SIT_BY_PREDICTION) {
            int constant = sit_transform_by_prediction(take_next(&job), &encoder->prediction);
            deliver(&job, (transformed){.constant = constant});
        } else if (job.coding->method == SIT_BY_PALETTE) {
            int constant =
                encoder->build->transform_by_palette(take_next(&job), &encoder->palette, streams);
            deliver(&job, (transformed){constant, streams->items, streams->end, streams->count});
        } else if (!code_by_vote(&job)) {
            return false;
        }
    }
    return true;
}

void sit_encode_blocks(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                       uint32_t chunk, const sit_score *bounds, uint32_t first, uint32_t end,
                       sit_buffer *out) {
    if (!code_blocks(
            (errand){encoder, coding, side, chunk, bounds, first, 1, end, out, NULL, NULL}))
        out->failed = true;
}

void sit_encode_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t chunk, const sit_score *bounds, sit_buffer *out) {
    sit_encode_blocks(encoder, coding, side, chunk, bounds, 0, sit_chunk_blocks(coding), out);
}

void sit_try_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side, uint32_t chunk,
                   const sit_score *bounds, uint32_t first, uint32_t stride, sit_trial *trial) {
    if (!code_blocks((errand){encoder, coding, side, chunk, bounds, first, stride,
                              sit_chunk_blocks(coding), NULL, trial, NULL}))
        trial->failed = true;
}

void sit_encode_part_blocks(sit_encoder *encoder, const sit_coding *coding, const sit_score *bounds,
                            const sit_sparse_rows *sparse, uint32_t blocks, sit_buffer *out) {
    if (!code_blocks(
            (errand){encoder, coding, SIT_WHITE, 0, bounds, 0, 1, blocks, out, NULL, sparse}))
        out->failed = true;
}

void sit_try_part_blocks(sit_encoder *encoder, const sit_coding *coding, const sit_score *bounds,
                         const sit_sparse_rows *sparse, uint32_t blocks, sit_trial *trial) {
    if (!code_blocks(
            (errand){encoder, coding, SIT_WHITE, 0, bounds, 0, 1, blocks, NULL, trial, sparse}))
        trial->failed = true;
}

void sit_sample_block(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t block, const sit_score *bounds, size_t waves, sit_voter_hits *hits) {
    take_block(encoder, coding, side, block, bounds, NULL);
    sit_add_voter_hits(&encoder->block, &encoder->vote, waves, hits);
}

/* Returns the size. They are nearly always a byte each. */
static size_t put_numbers(const uint16_t *restrict numbers, size_t count, uint8_t *restrict out) {
    uint16_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= numbers[i];
        out[i] = (uint8_t)numbers[i];
    }
    if (bits <= 127)
        return count;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned number = numbers[i];
        for (; number > 127; number >>= 7)
            out[size++] = (uint8_t)(number | 128);
        out[size++] = (uint8_t)number;
    }
    return size;
}

/* The lengths of the lists, the rises in extra moves, and the rises in shortfall. */
static void put_delays(sit_encoder *encoder, const uint32_t *first, size_t positions,
                       const sit_mate_delay *delays, sit_buffer *out) {
    size_t total = first[positions] - first[0];
    uint8_t *counts = encoder->prediction.plain;
    uint8_t *extras = counts + positions;
    uint8_t *shortfalls = extras + total;
    for (size_t i = 0; i < positions; i++)
        counts[i] = (uint8_t)(first[i + 1] - first[i]);
    /* The lists are short and of any length, so a loop over each would be slow. Every delay is
     * taken against the one before it, and then the first of each list is put right. */
    uint16_t rises[SIT_MAX_BLOCK_DELAYS];
    const sit_mate_delay *all = delays + first[0];
    for (size_t i = 1; i < total; i++) {
        extras[i] = (uint8_t)(all[i].extra_moves - all[i - 1].extra_moves - 1);
        rises[i] = (uint16_t)(all[i].shortfall_plies - all[i - 1].shortfall_plies - 1);
    }
    uint32_t origin = first[0];
    for (size_t i = 0, at = 0; at < total; at = first[++i] - origin) {
        extras[at] = (uint8_t)all[at].extra_moves;
        rises[at] = (uint16_t)(all[at].shortfall_plies - 1);
    }
    shortfalls += put_numbers(rises, total, shortfalls);
    if (total < SHARED_FRAME_BYTES) {
        put_frame(encoder, counts, (size_t)(shortfalls - counts), FEW_REPEATS, out);
        return;
    }
    put_frame(encoder, counts, positions, total < positions ? FEW_REPEATS : NO_REPEATS, out);
    put_frame(encoder, extras, total, NO_REPEATS, out);
    put_frame(encoder, extras + total, (size_t)(shortfalls - extras) - total, NO_REPEATS, out);
}

/* Each kind of byte has a frame, and so a code, of its own, unless it has too few. */
static void put_part_delays(sit_encoder *encoder, const sit_chunk_delays *block, size_t positions,
                            sit_buffer *out) {
    sit_part_delays_work *work = &encoder->part_delays;
    sit_transform_part_delays(block, positions, work);
    size_t total = work->end[SIT_DELAY_SPANS];
    bool sparse = block->first[positions] - block->first[0] < positions / 2;
    for (size_t i = 0, start = 0; start < total; i++) {
        size_t end = total - work->end[i] < SHARED_FRAME_BYTES / 4 ? total : work->end[i];
        if (end < total && end - start < SHARED_FRAME_BYTES / 4)
            continue;
        put_frame(encoder, work->plain + start, end - start,
                  !i && sparse ? FEW_REPEATS : NO_REPEATS, out);
        start = end;
    }
}

void sit_encode_delays(sit_encoder *encoder, const sit_coding *coding,
                       const sit_chunk_delays *chunk, uint32_t blocks, sit_buffer *out) {
    size_t positions = (size_t)1 << coding->block_bits;
    for (uint32_t i = 0; i < blocks && !out->failed; i++) {
        uint32_t *first = chunk->first + i * positions;
        assert(first[positions] - first[0] <= SIT_MAX_BLOCK_DELAYS);
        size_t start = out->size;
        sit_put_fixed(out, 0, SIT_BLOCK_SIZE_BYTES);
        if (first[positions] == first[0])
            sit_put_fixed(out, SIT_TOO_LATE, SIT_CONSTANT_BLOCK_BYTES);
        else if (coding->of_part)
            put_part_delays(encoder, &(sit_chunk_delays){.first = first, .delays = chunk->delays},
                            positions, out);
        else
            put_delays(encoder, first, positions, chunk->delays, out);
        end_block(start, out);
    }
}
