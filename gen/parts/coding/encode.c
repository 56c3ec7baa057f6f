/* The pool first tunes each side, and then codes each span of slices into buffers of its own. One
 * thread writes those out in order, so no byte depends on the threads. A part's head comes before
 * its blocks and has their sizes, so they all wait in the scores' room, on disk if need be. */
#include "gen/parts/coding/encode.h"

#include <stdlib.h>

typedef struct {
    sit_part_coding own;
    sit_buffer head; /* its share of the part's; white's becomes the whole */
    sit_buffer tallies;
    uint64_t seed;
} coded_side;

typedef struct {
    sit_part_census census;
    sit_buffer shelves;
    sit_buffer blocks; /* until they go to the room */
    uint64_t block_bytes;
    sit_page_chain chain;
    sit_kept_bytes *pieces; /* each of the most bytes that the room takes, but for the last */
} coded_span;

typedef struct {
    const sit_part_coder *coder;
    const sit_side_to_code *sides;
    size_t count;
    uint64_t file_seed;
    coded_side *coded_sides;
    uint32_t spans;
    sit_side_span *span;
    coded_span *coded;
} batch;

static sit_status open_batch(batch *work, sit_error *error) {
    const sit_part_scores **scores = malloc((work->count + 1) * sizeof(const sit_part_scores *));
    for (size_t i = 0; scores && i < work->count; i++)
        scores[i] = work->sides[i].scores;
    work->span = scores ? sit_list_spans(scores, work->count, &work->spans) : NULL;
    free((void *)scores);
    work->coded = calloc(work->spans + 1, sizeof *work->coded);
    work->coded_sides = calloc(work->count + 1, sizeof *work->coded_sides);
    return work->span && work->coded && work->coded_sides
               ? SIT_OK
               : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static void release_pieces(sit_score_room *room, coded_span *span) {
    for (size_t i = 0; span->pieces && i * SIT_MAX_KEPT_BYTES < span->block_bytes; i++)
        sit_room_forget(room, &span->pieces[i]);
    free(span->pieces);
    sit_room_release(room, &span->chain);
}

static void close_batch(batch *work) {
    for (size_t i = 0; work->coded && i < work->spans; i++) {
        free(work->coded[i].shelves.data);
        free(work->coded[i].blocks.data);
        release_pieces(work->sides->scores->room, &work->coded[i]);
    }
    for (size_t i = 0; work->coded_sides && i < work->count; i++) {
        sit_part_coding_release(&work->coded_sides[i].own);
        free(work->coded_sides[i].head.data);
        free(work->coded_sides[i].tallies.data);
    }
    free(work->span);
    free(work->coded);
    free(work->coded_sides);
}

static sit_delay_walk delay_walk(const batch *work, int worker, sit_side_span span) {
    const sit_side_to_code *side = &work->sides[span.side];
    return (sit_delay_walk){&side->delays, side->scores, worker,
                            .scratch = &work->coder->scratch[worker]};
}

static sit_status count_span(void *context, int worker, uint32_t item, sit_error *error) {
    const batch *work = context;
    sit_side_span span = work->span[item];
    sit_delay_walk walk = delay_walk(work, worker, span);
    return sit_take_delay_census(&walk, span, &work->coded[item].census, error);
}

sit_status sit_take_delay_censuses(const sit_part_coder *coder, sit_side_to_code *sides,
                                   size_t count, sit_error *error) {
    batch work = {.coder = coder, .sides = sides, .count = count};
    sit_status status = open_batch(&work, error);
    if (status == SIT_OK)
        status = sit_pool_run(coder->pool, work.spans, count_span, &work, error);
    for (uint32_t i = 0; i < work.spans && status == SIT_OK; i++)
        sit_add_part_census(&sides[work.span[i].side].census, &work.coded[i].census);
    close_batch(&work);
    return status;
}

static void put_tally(const sit_distances *own, int stride, sit_buffer *out) {
    sit_put_number(out, own->total ? 1 + (uint64_t)((own->longest - own->shortest) / stride) : 0);
    if (!own->total)
        return;
    sit_put_number(out, (uint64_t)own->shortest);
    for (int plies = own->shortest; plies <= own->longest; plies += stride)
        sit_put_number(out, own->placements[plies]);
    sit_put_number(out, own->longest_at);
}

static sit_status describe_side(void *context, int worker, uint32_t item, sit_error *error) {
    const batch *work = context;
    const sit_side_to_code *side = &work->sides[item];
    coded_side *coded = &work->coded_sides[item];
    if (!sit_tune_part_side(side, &work->coder->scratch[worker], &coded->own))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_part_coding_put(&coded->own, &coded->head);
    for (int wins = 0; wins < 2 && sit_has_tallies(side->content.metric); wins++)
        put_tally(&side->scores->distances[wins], sit_tally_stride(side->content.metric),
                  &coded->tallies);
    if (!coded->own.coding.symbols)
        return SIT_OK;
    coded->seed = sit_side_seed(sit_part_seed(work->file_seed, &side->scores->index.part),
                                side->scores->side, coded->head.data, coded->head.size);
    for (int i = 0; i < SIT_DECIDED_RESULTS && side->content.metric == SIT_WDL; i++)
        sit_put_number(&coded->head, side->census.placements[i]);
    return SIT_OK;
}

/* Takes the blocks that the encoder has made, which are the first of `listed`, out of it. */
static void file_blocks(const sit_buffer *made, uint64_t seed, uint32_t first, uint64_t *listed,
                        coded_span *out) {
    out->blocks.failed |= made->failed;
    for (sit_reader in = {made->data, made->data + made->size, made->failed};
         !in.failed && in.at < in.end;) {
        size_t size = sit_get_fixed(&in, SIT_BLOCK_SIZE_BYTES);
        const uint8_t *block = sit_get_bytes(&in, size);
        sit_put_number(&out->shelves, size + SIT_BLOCK_CHECKSUM_BYTES);
        sit_put_bytes(&out->blocks, block, size);
        sit_put_fixed(&out->blocks,
                      sit_block_checksum(seed, first + (uint32_t)sit_pop(listed), block, size),
                      SIT_BLOCK_CHECKSUM_BYTES);
    }
}

/* The encoder gets enough blocks at a time to code votes abreast, and few enough for the cache. */
static void code_shelf(const batch *work, sit_part_scratch *scratch, uint32_t number,
                       uint32_t first, uint64_t listed, coded_span *out) {
    const sit_side_to_code *side = &work->sides[number];
    const coded_side *coded = &work->coded_sides[number];
    const sit_coding *coding = &coded->own.coding;
    uint32_t most = coding->method == SIT_BY_VOTE ? SIT_MOST_ABREAST : 1;
    sit_put_number(&out->shelves, listed);
    while (listed && !out->blocks.failed) {
        uint32_t count = 0;
        const sit_sparse_rows *sparse = NULL;
        for (uint64_t left = listed; left && count < most; count++) {
            uint32_t block = first + (uint32_t)sit_pop(&left);
            if (coding->symbols > 1)
                sparse = sit_part_block_bounds(
                    side->scores, side->content, coding, block,
                    scratch->scores + ((size_t)count << coding->block_bits), &scratch->sparse);
        }
        scratch->bytes.size = 0;
        sit_encode_part_blocks(scratch->encoder, coding, scratch->scores, sparse, count,
                               &scratch->bytes);
        file_blocks(&scratch->bytes, coded->seed, first, &listed, out);
    }
}

static sit_status code_delays(const batch *work, int worker, sit_side_span span, coded_span *out,
                              sit_error *error) {
    const coded_side *coded = &work->coded_sides[span.side];
    const sit_coding *coding = &coded->own.coding;
    sit_delay_walk walk = delay_walk(work, worker, span);
    uint32_t end = (uint32_t)sit_blocks_of_slices(span.end, coding->block_bits);
    for (uint32_t first = (uint32_t)sit_blocks_of_slices(span.first, coding->block_bits);
         first < end; first += SIT_SHELF_BLOCKS) {
        uint32_t count = end - first < SIT_SHELF_BLOCKS ? end - first : SIT_SHELF_BLOCKS;
        uint64_t listed = 0;
        walk.scratch->bytes.size = 0;
        sit_status status = sit_code_delay_blocks(&walk, coding, first, count, &listed, error);
        if (status != SIT_OK)
            return status;
        sit_put_number(&out->shelves, listed);
        if (listed)
            file_blocks(&walk.scratch->bytes, coded->seed, first, &listed, out);
    }
    return SIT_OK;
}

static void code_scores(const batch *work, int worker, sit_side_span span, coded_span *out) {
    const sit_coding *coding = &work->coded_sides[span.side].own.coding;
    int slice_bits = coding->block_bits - SIT_MIN_PART_BLOCK_BITS;
    uint32_t end = span.end >> slice_bits;
    for (uint32_t first = span.first >> slice_bits; first < end; first += SIT_SHELF_BLOCKS) {
        uint64_t listed = 0;
        for (uint32_t i = 0; i < SIT_SHELF_BLOCKS && first + i < end; i++)
            listed |= (uint64_t)sit_part_block_is_wanted(work->sides[span.side].scores,
                                                         coding->block_bits, first + i)
                      << i;
        code_shelf(work, &work->coder->scratch[worker], span.side, first, listed, out);
    }
}

static sit_status put_away(const batch *work, coded_span *out, sit_error *error) {
    size_t size = out->blocks.size;
    out->pieces = calloc(size / SIT_MAX_KEPT_BYTES + 1, sizeof *out->pieces);
    sit_status status = out->pieces ? SIT_OK : SIT_NO_MEMORY;
    for (size_t at = 0; at < size && status == SIT_OK; at += SIT_MAX_KEPT_BYTES)
        status = sit_room_put(work->sides->scores->room, &out->chain, out->blocks.data + at,
                              size - at < SIT_MAX_KEPT_BYTES ? size - at : SIT_MAX_KEPT_BYTES,
                              &out->pieces[at / SIT_MAX_KEPT_BYTES], error);
    out->block_bytes = size;
    free(out->blocks.data);
    out->blocks = (sit_buffer){0};
    return status == SIT_NO_MEMORY ? sit_fail(error, status, "out of memory") : status;
}

static sit_status code_span(void *context, int worker, uint32_t item, sit_error *error) {
    const batch *work = context;
    sit_side_span span = work->span[item];
    const sit_coding *coding = &work->coded_sides[span.side].own.coding;
    coded_span *out = &work->coded[item];
    if (!coding->symbols)
        return SIT_OK;
    sit_status status = SIT_OK;
    if (coding->method == SIT_BY_DELAYS)
        status = code_delays(work, worker, span, out, error);
    else
        code_scores(work, worker, span, out);
    if (status != SIT_OK)
        return status;
    if (out->shelves.failed || out->blocks.failed)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return put_away(work, out, error);
}

static void append(sit_buffer *out, const sit_buffer *more) {
    out->failed |= more->failed;
    if (more->size)
        sit_put_bytes(out, more->data, more->size);
}

/* Makes the head of the part whose first side this is, and moves `*span` past its spans. */
static void list_part(const batch *work, size_t white, uint32_t *span, sit_buffer *list) {
    const sit_side_to_code *side = &work->sides[white];
    const sit_part *part = &side->scores->index.part;
    sit_part_entry entry = {.pawns = {part->pawns[0], part->pawns[1]},
                            .shade = {part->shade[0], part->shade[1]},
                            .manner = side->content.leaves_results ? SIT_PART_LEAVES_RESULTS : 0};
    sit_buffer *head = &work->coded_sides[white].head;
    for (size_t number = white; number <= white + 1; number++) {
        if (work->sides[number].is_left)
            entry.manner |= (uint8_t)(SIT_PART_LEAVES_SIDE << (number - white));
        if (number > white)
            append(head, &work->coded_sides[number].head);
        for (; *span < work->spans && work->span[*span].side == number; ++*span) {
            append(head, &work->coded[*span].shelves);
            entry.block_bytes += work->coded[*span].block_bytes;
        }
    }
    for (size_t number = white; number <= white + 1; number++)
        append(head, &work->coded_sides[number].tallies);
    if (entry.block_bytes || entry.manner & SIT_PART_LEAVES_SIDES)
        sit_put_fixed(
            head,
            sit_block_checksum(sit_part_seed(work->file_seed, part), 0, head->data, head->size),
            SIT_BLOCK_CHECKSUM_BYTES);
    else
        head->size = 0;
    entry.head_bytes = (uint32_t)head->size;
    sit_put_entry(&entry, list);
}

static sit_status write_blocks(const batch *work, const coded_span *span, sit_part_writer *writer,
                               sit_error *error) {
    sit_score_room *room = work->sides->scores->room;
    sit_status status = SIT_OK;
    for (size_t i = 0; i * SIT_MAX_KEPT_BYTES < span->block_bytes && status == SIT_OK; i++) {
        uint8_t spare[SIT_MAX_KEPT_BYTES];
        size_t count = span->pieces[i].count;
        uint8_t *bytes = (uint8_t *)sit_room_get(room, &span->pieces[i], spare);
        status = bytes
                     ? sit_part_writer_put(writer, &(sit_buffer){bytes, count, count, false}, error)
                     : sit_score_room_status(room, error);
    }
    return status;
}

static sit_status write_batch(const batch *work, sit_part_writer *writer, sit_error *error) {
    sit_buffer list = {0};
    uint32_t span = 0;
    for (size_t white = 0; white < work->count; white += 2)
        list_part(work, white, &span, &list);
    sit_status status = sit_part_writer_begin(writer, &list, error);
    for (uint32_t i = 0; i < work->spans && status == SIT_OK; i++) {
        if (work->span[i].side % 2 == 0 && work->span[i].first == 0)
            status =
                sit_part_writer_put(writer, &work->coded_sides[work->span[i].side].head, error);
        if (status == SIT_OK)
            status = write_blocks(work, &work->coded[i], writer, error);
    }
    if (status == SIT_OK)
        status = sit_part_writer_end(writer, &list, error);
    free(list.data);
    return status;
}

sit_status sit_encode_parts(const sit_part_coder *coder, const sit_side_to_code *sides,
                            size_t count, uint64_t file_seed, sit_part_writer *writer,
                            sit_error *error) {
    batch work = {.coder = coder, .sides = sides, .count = count, .file_seed = file_seed};
    sit_status status = open_batch(&work, error);
    if (status == SIT_OK)
        status = sit_pool_run(coder->pool, (uint32_t)count, describe_side, &work, error);
    if (status == SIT_OK)
        status = sit_pool_run(coder->pool, work.spans, code_span, &work, error);
    if (status == SIT_OK && count)
        status = sit_score_room_status(sides->scores->room, error);
    if (status == SIT_OK)
        status = write_batch(&work, writer, error);
    close_batch(&work);
    return status;
}
