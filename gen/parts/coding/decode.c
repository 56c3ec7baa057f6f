#include "gen/parts/coding/decode.h"

#include "gen/parts/coding/fresh_clock.h"

#include <stdlib.h>

enum { ROW_BYTES = 64 * sizeof(sit_score) };

typedef struct {
    const sit_part_coder *coder;
    const sit_side_to_read *sides;
    sit_stored_part (*stored)[SIT_MAX_FILES_OF_A_SIDE]; /* by side */
    sit_side_span *span;
} batch;

/* One group on its way into the scores. Its kept rows gather at the front of the scratch, and
 * blocks are decoded after them. */
typedef struct {
    const sit_kernels *kernels;
    const sit_part_scores *scores;
    sit_decoder *decoder;
    uint32_t number;
    sit_slice_scores kept[SIT_GROUP_SLICES];
    sit_score *kept_end;
} group_reading;

static void keep_slice(group_reading *group, uint32_t slice, sit_score *every) {
    sit_position men;
    uint64_t legal[64];
    if (!sit_slice_men(&group->scores->index, slice, &men))
        return;
    sit_safe_places(&men, sit_opponent(group->scores->side), legal);
    uint64_t rows = group->kernels->keep_rows(every, ~0ULL, legal);
    group->kept[slice % SIT_GROUP_SLICES] = (sit_slice_scores){rows, group->kept_end};
    if (every != group->kept_end)
        memmove(group->kept_end, every, (size_t)sit_count(rows) * ROW_BYTES);
    group->kept_end += 64 * (size_t)sit_count(rows);
}

/* The slice's results have picked its rows, and say which positions are legal. */
static void sign_slice(const group_reading *group, const sit_part_file *file, uint32_t slice,
                       const sit_score *lengths) {
    const sit_slice_scores *own = &group->kept[slice % SIT_GROUP_SLICES];
    group->kernels->sign_rows(own->rows, lengths, sit_lengths_of(&file->rules, file->metric),
                              own->scores);
}

static sit_status read_blocks(group_reading *group, const sit_stored_part *stored, uint32_t first,
                              uint64_t wanted, const sit_reader *blocks, sit_error *error) {
    const sit_part_scores *scores = group->scores;
    const sit_coding *coding = &stored->side[scores->side].own.coding;
    uint32_t slices = 1U << (coding->block_bits - SIT_MIN_PART_BLOCK_BITS);
    size_t most = coding->method == SIT_BY_VOTE ? SIT_MOST_ABREAST : 1;
    while (wanted) {
        size_t left = (size_t)sit_count(wanted);
        sit_block_run run = {coding, scores->side, 0, left < most ? left : most, blocks};
        sit_score *every = group->kept_end;
        if (group->kernels->read_run(group->decoder, &run, every) < run.count)
            return sit_fail_decoding_part(stored, group->decoder, error);
        for (; blocks < run.blocks + run.count; blocks++) {
            uint32_t slice = (first + (uint32_t)sit_pop(&wanted)) * slices;
            for (uint32_t end = slice + slices; slice < end && slice < scores->index.slices;
                 slice++, every += SIT_SLICE_POSITIONS)
                if (coding->lengths_alone)
                    sign_slice(group, stored->file, slice, every);
                else
                    keep_slice(group, slice, every);
        }
    }
    return SIT_OK;
}

static sit_status read_file(group_reading *group, const sit_stored_part *stored, sit_error *error) {
    sit_color side = group->scores->side;
    if (stored->file->metric == SIT_DTH)
        return sit_delay_mates(stored, side, group->number, group->kept, group->decoder, error);
    const sit_stored_side *own = &stored->side[side];
    if (!own->blocks)
        return SIT_OK;
    uint32_t count = SIT_GROUP_POSITIONS >> own->own.coding.block_bits;
    uint32_t first = group->number * count;
    uint32_t shelf = first / SIT_SHELF_BLOCKS;
    uint64_t wanted = own->shelf[shelf].listed & ~0ULL >> (64 - count) << first % SIT_SHELF_BLOCKS;
    if (!wanted)
        return SIT_OK;
    sit_reader blocks[SIT_SHELF_BLOCKS];
    sit_status status =
        sit_stored_part_fetch(stored, side, shelf, wanted, &group->decoder->input, blocks, error);
    return status == SIT_OK
               ? read_blocks(group, stored, shelf * SIT_SHELF_BLOCKS, wanted, blocks, error)
               : status;
}

static sit_status read_span(void *context, int worker, uint32_t item, sit_error *error) {
    const batch *work = context;
    sit_side_span span = work->span[item];
    const sit_side_to_read *side = &work->sides[span.side];
    const sit_part_scratch *scratch = &work->coder->scratch[worker];
    sit_status status = SIT_OK;
    for (uint32_t first = span.first; first < span.end && status == SIT_OK;
         first += SIT_GROUP_SLICES) {
        group_reading group = {work->coder->kernels, side->scores, scratch->decoder,
                               first / SIT_GROUP_SLICES, .kept_end = scratch->scores};
        for (int i = 0; i < side->count && status == SIT_OK; i++)
            status = read_file(&group, &work->stored[span.side][i], error);
        for (uint32_t i = 0; i < SIT_GROUP_SLICES && status == SIT_OK; i++)
            status = sit_part_scores_put(side->scores, first + i, group.kept[i], error);
    }
    return status;
}

static sit_status read_heads(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    const batch *work = context;
    sit_status status = SIT_OK;
    for (int i = 0; i < work->sides[item].count && status == SIT_OK; i++) {
        const sit_filed_part *from = &work->sides[item].from[i];
        status = sit_stored_part_open(&work->stored[item][i], from->file, from->styles, from->entry,
                                      error);
    }
    return status;
}

static sit_status read_sides(batch *work, size_t count, const sit_part_scores **scores,
                             sit_error *error) {
    for (size_t i = 0; i < count; i++)
        scores[i] = work->sides[i].scores;
    uint32_t spans = 0;
    if (!(work->span = sit_list_spans(scores, count, &spans)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_pool_run(work->coder->pool, (uint32_t)count, read_heads, work, error);
    if (status == SIT_OK)
        status = sit_pool_run(work->coder->pool, spans, read_span, work, error);
    for (size_t i = 0; i < count; i++)
        for (int file = 0; file < work->sides[i].count; file++)
            sit_stored_part_close(&work->stored[i][file]);
    free(work->span);
    return status;
}

sit_status sit_decode_parts(const sit_part_coder *coder, const sit_side_to_read *sides,
                            size_t count, sit_error *error) {
    if (!count)
        return SIT_OK;
    batch work = {coder, sides, calloc(count, sizeof *work.stored), NULL};
    const sit_part_scores **scores = malloc(count * sizeof(const sit_part_scores *));
    sit_status status = work.stored && scores ? read_sides(&work, count, scores, error)
                                              : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free((void *)scores);
    free(work.stored);
    return status;
}
