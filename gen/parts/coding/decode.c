#include "gen/parts/coding/decode.h"

#include "gen/parts/coding/fresh_clock.h"

#include <stdlib.h>

enum { ROW_BYTES = 64 * sizeof(sit_score) };

typedef struct {
    const sit_part_coder *coder;
    const sit_side_to_read *sides;
    sit_stored_part *stored; /* by side */
    sit_side_span *span;
} batch;

/* One group on its way into the scores. Its rows gather at the front of the scratch. */
typedef struct {
    const sit_kernels *kernels;
    const sit_part_scores *scores;
    const sit_stored_part *stored;
    uint64_t rows[SIT_GROUP_SLICES];
    sit_score *kept_end;
} group_reading;

static void keep_slice(group_reading *group, uint32_t slice, sit_score *every) {
    sit_position men;
    uint64_t legal[64];
    if (!sit_slice_men(&group->scores->index, slice, &men))
        return;
    sit_safe_places(&men, sit_opponent(group->scores->side), legal);
    uint64_t rows = group->rows[slice % SIT_GROUP_SLICES] = group->kernels->keep_rows(every, legal);
    if (every != group->kept_end)
        memmove(group->kept_end, every, (size_t)sit_count(rows) * ROW_BYTES);
    group->kept_end += 64 * (size_t)sit_count(rows);
}

/* The slice's results have picked its rows, and say which positions are legal. */
static void sign_slice(const group_reading *group, uint32_t slice, const sit_score *lengths) {
    const sit_slice_scores *own = &group->scores->slice[slice];
    const sit_part_file *file = group->stored->file;
    group->kernels->sign_rows(own->rows, lengths, sit_lengths_of(&file->rules, file->metric),
                              own->scores);
}

static sit_status read_blocks(group_reading *group, sit_decoder *decoder, uint32_t first,
                              uint64_t wanted, const sit_reader *blocks, sit_error *error) {
    const sit_part_scores *scores = group->scores;
    const sit_coding *coding = &group->stored->side[scores->side].own.coding;
    uint32_t slices = 1U << (coding->block_bits - SIT_MIN_PART_BLOCK_BITS);
    size_t most = coding->method == SIT_BY_VOTE ? SIT_MOST_ABREAST : 1;
    while (wanted) {
        size_t left = (size_t)sit_count(wanted);
        sit_block_run run = {coding, scores->side, 0, left < most ? left : most, blocks};
        sit_score *every = group->kept_end;
        if (group->kernels->read_run(decoder, &run, every) < run.count)
            return sit_fail_decoding_part(group->stored, decoder, error);
        for (; blocks < run.blocks + run.count; blocks++) {
            uint32_t slice = (first + (uint32_t)sit_pop(&wanted)) * slices;
            for (uint32_t end = slice + slices; slice < end && slice < scores->index.slices;
                 slice++, every += SIT_SLICE_POSITIONS)
                if (coding->lengths_alone)
                    sign_slice(group, slice, every);
                else
                    keep_slice(group, slice, every);
        }
    }
    return SIT_OK;
}

static sit_status read_group(const batch *work, sit_part_scratch *scratch, uint32_t side,
                             uint32_t number, sit_error *error) {
    const sit_part_scores *scores = work->sides[side].scores;
    const sit_stored_side *stored = &work->stored[side].side[scores->side];
    uint32_t count = SIT_GROUP_POSITIONS >> stored->own.coding.block_bits;
    uint32_t shelf = number * count / SIT_SHELF_BLOCKS;
    uint64_t wanted =
        stored->shelf[shelf].listed & ~0ULL >> (64 - count) << number * count % SIT_SHELF_BLOCKS;
    if (!wanted)
        return SIT_OK;
    sit_reader blocks[SIT_SHELF_BLOCKS];
    group_reading group = {work->coder->kernels, scores, &work->stored[side], {0}, scratch->scores};
    sit_status status = sit_stored_part_fetch(group.stored, scores->side, shelf, wanted,
                                              &scratch->decoder->input, blocks, error);
    if (status == SIT_OK)
        status =
            read_blocks(&group, scratch->decoder, shelf * SIT_SHELF_BLOCKS, wanted, blocks, error);
    size_t kept = (size_t)(group.kept_end - scratch->scores);
    if (status != SIT_OK || !kept)
        return status;
    status = sit_part_scores_reserve(scores, number, group.rows, error);
    if (status == SIT_OK)
        memcpy(scores->slice[(size_t)number * SIT_GROUP_SLICES].scores, scratch->scores,
               kept * sizeof(sit_score));
    return status;
}

static sit_status read_span(void *context, int worker, uint32_t item, sit_error *error) {
    const batch *work = context;
    sit_side_span span = work->span[item];
    if (work->sides[span.side].file->metric == SIT_DTH)
        return sit_delay_mates(&work->stored[span.side], work->sides[span.side].scores, span,
                               work->coder->scratch[worker].decoder, error);
    if (!work->stored[span.side].side[work->sides[span.side].scores->side].blocks)
        return SIT_OK;
    sit_status status = SIT_OK;
    for (uint32_t slice = span.first; slice < span.end && status == SIT_OK;
         slice += SIT_GROUP_SLICES)
        status = read_group(work, &work->coder->scratch[worker], span.side,
                            slice / SIT_GROUP_SLICES, error);
    return status;
}

static sit_status read_head(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    const batch *work = context;
    const sit_side_to_read *side = &work->sides[item];
    return sit_stored_part_open(&work->stored[item], side->file, side->styles, side->entry, error);
}

static sit_status read_sides(batch *work, size_t count, const sit_part_scores **scores,
                             sit_error *error) {
    for (size_t i = 0; i < count; i++)
        scores[i] = work->sides[i].scores;
    uint32_t spans = 0;
    if (!(work->span = sit_list_spans(scores, count, &spans)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_pool_run(work->coder->pool, (uint32_t)count, read_head, work, error);
    if (status == SIT_OK)
        status = sit_pool_run(work->coder->pool, spans, read_span, work, error);
    for (size_t i = 0; i < count; i++)
        sit_stored_part_close(&work->stored[i]);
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
