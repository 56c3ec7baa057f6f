/* Fills a source's pages: from its blocks, from the caller, or from the prober. */
#include "gen/verify/part_pages.h"
#include "gen/verify/part_ranks.h"
#include "gen/verify/probing.h"
#include "tables/codec/delays.h"

#include <stdlib.h>

static sit_status decode_block(sit_decoder *decoder, const sit_part_source *source, sit_color side,
                               uint32_t block, sit_error *error) {
    sit_reader bytes;
    sit_status status =
        sit_stored_part_fetch(&source->stored, side, block / SIT_SHELF_BLOCKS,
                              1ULL << block % SIT_SHELF_BLOCKS, &decoder->input, &bytes, error);
    if (status != SIT_OK ||
        sit_decode_block(decoder, &source->stored.side[side].own.coding, side, block, bytes))
        return status;
    return sit_fail_decoding_part(&source->stored, decoder, error);
}

/* Fills `reader->stored`. */
static sit_status decode_page(page_reader *reader, const sit_part_source *source, sit_color side,
                              uint32_t number, bool *any_listed, sit_error *error) {
    const sit_stored_side *stored = &source->stored.side[side];
    const sit_coding *coding = &stored->own.coding;
    uint32_t count = stored->blocks ? PAGE_POSITIONS >> coding->block_bits : 0;
    *any_listed = false;
    for (uint32_t i = 0; i < count; i++)
        *any_listed |= sit_block_is_listed(stored, number * count + i);
    for (size_t i = 0; i < source->page_positions; i++)
        reader->stored[i] = SIT_SCORE_DRAW;
    for (uint32_t i = 0, block = number * count; i < count; i++, block++) {
        if (!sit_block_is_listed(stored, block))
            continue;
        sit_status status = decode_block(reader->decoder, source, side, block, error);
        if (status != SIT_OK)
            return status;
        sit_expand_block(reader->decoder, coding, reader->stored + (i << coding->block_bits));
    }
    return SIT_OK;
}

static sit_status results_of_page(sit_part_values *self, int worker, const sit_part_source *source,
                                  sit_color side, uint32_t number, sit_shared_score **results,
                                  sit_error *error) {
    sit_part_source *wdl = NULL;
    sit_status status = sit_part_source_of(self, &source->part, SIT_WDL, &wdl, error);
    return status == SIT_OK
               ? sit_source_slice(self, worker, wdl, side, number * SIT_PAGE_SLICES, results, error)
               : status;
}

/* Decoded results are never written, so they can be read as plain scores. */
static void add_signs(const sit_rules *rules, int metric, const sit_rank *stored,
                      const sit_rank *results, sit_rank *scores) {
    bool has_move_rule = rules->move_rule_plies;
    if (metric == SIT_DTZ)
        for (size_t i = 0; i < SIT_SLICE_RANKS; i++)
            scores[i] = sit_rank_dtz_beside(stored[i], results[i]);
    else
        for (size_t i = 0; i < SIT_SLICE_RANKS; i++)
            scores[i] = sit_rank_mate_beside(has_move_rule, stored[i], results[i]);
}

static sit_status read_page(sit_part_values *self, int worker, const sit_part_source *source,
                            sit_color side, uint32_t number, sit_shared_score **scores,
                            sit_error *error) {
    page_reader *reader = &self->readers[worker];
    sit_shared_score *results = NULL;
    bool any_listed = false;
    sit_status status = SIT_OK;
    if (source->stored.manner)
        status = results_of_page(self, worker, source, side, number, &results, error);
    if (status == SIT_OK && !source->probed && results != self->draws)
        status = decode_page(reader, source, side, number, &any_listed, error);
    *scores = self->draws;
    if (status != SIT_OK || (!source->probed && !any_listed && (!results || results == *scores)))
        return status;
    if (!(*scores = calloc(1, source->score_bytes)))
        return out_of_memory(error);
    for (size_t i = 0; i < source->page_positions / SIT_SLICE_POSITIONS && !source->probed; i++) {
        const sit_score *stored = reader->stored + i * SIT_SLICE_POSITIONS;
        void *slice = (void *)(*scores + i * SLICE_SCORES + SLICE_MARGIN);
        if (results)
            add_signs(self->options->rules, source->metric, (const sit_rank *)stored,
                      (const sit_rank *)(results + i * SLICE_SCORES), slice);
        else
            memcpy(slice, stored, SIT_SLICE_POSITIONS * sizeof *stored);
    }
    return SIT_OK;
}

static page *use_page(const sit_part_values *self, sit_part_source *source, sit_color side,
                      uint32_t slice) {
    page *own = &source->pages[side * source->side_pages + slice / SIT_PAGE_SLICES];
    if (atomic_load_explicit(&own->used_at, memory_order_relaxed) != self->trims)
        atomic_store_explicit(&own->used_at, self->trims, memory_order_relaxed);
    return own;
}

/* Another thread may have been quicker. */
static void hold(sit_part_values *self, page *own, void *data, size_t bytes) {
    void *none = NULL;
    bool is_first = atomic_compare_exchange_strong(&own->data, &none, data);
    if (data == self->draws)
        return;
    if (is_first)
        self->held_bytes += own->bytes = (uint32_t)bytes;
    else
        free(data);
}

static size_t first_place(uint32_t slice) {
    return (size_t)(slice % SIT_PAGE_SLICES) * SIT_SLICE_POSITIONS;
}

sit_status sit_source_slice(sit_part_values *values, int worker, sit_part_source *source,
                            sit_color side, uint32_t slice, sit_shared_score **scores,
                            sit_error *error) {
    page *own = use_page(values, source, side, slice);
    if (!own->data) {
        sit_shared_score *read = NULL;
        sit_status status =
            read_page(values, worker, source, side, slice / SIT_PAGE_SLICES, &read, error);
        if (status != SIT_OK)
            return status;
        hold(values, own, (void *)read, source->score_bytes);
    }
    *scores = own->data;
    if (*scores != values->draws)
        *scores += (size_t)(slice % SIT_PAGE_SLICES) * SLICE_SCORES + SLICE_MARGIN;
    return SIT_OK;
}

static sit_status hold_lists(sit_part_values *self, const sit_part_source *source, page *own,
                             const uint32_t *starts, const void *items, size_t item_bytes,
                             sit_error *error) {
    size_t start_bytes = (source->page_positions + 1) * sizeof *starts;
    void *data = item_bytes ? malloc(start_bytes + item_bytes) : (void *)self->draws;
    if (!data)
        return out_of_memory(error);
    if (item_bytes)
        memcpy((char *)memcpy(data, starts, start_bytes) + start_bytes, items, item_bytes);
    hold(self, own, data, start_bytes + item_bytes);
    return SIT_OK;
}

/* Returns the page's items; NULL if it has none, or is not held. */
static const void *lists_of(const sit_part_values *self, const sit_part_source *source,
                            const page *own, uint32_t slice, sit_slice_lists *lists) {
    const uint32_t *starts = own->data;
    if (!starts || (const void *)starts == (const void *)self->draws)
        return NULL;
    lists->starts = starts + first_place(slice);
    return starts + source->page_positions + 1;
}

static sit_status read_delays(sit_part_values *self, page_reader *reader,
                              const sit_part_source *source, sit_color side, uint32_t number,
                              page *own, sit_error *error) {
    const sit_stored_side *stored = &source->stored.side[side];
    const sit_coding *coding = &stored->own.coding;
    sit_chunk_delays *read = &reader->delays;
    size_t count = 0;
    for (size_t at = 0; stored->blocks && at < source->page_positions;
         at += (size_t)1 << coding->block_bits) {
        uint32_t block = (uint32_t)(((uint64_t)number * PAGE_POSITIONS + at) >> coding->block_bits);
        bool listed = sit_block_is_listed(stored, block);
        sit_status status =
            listed ? decode_block(reader->decoder, source, side, block, error) : SIT_OK;
        if (status != SIT_OK)
            return status;
        size_t more = listed ? reader->decoder->entries : 0;
        if (!sit_expand_delays(coding, reader->decoder->words, more, at, read))
            return out_of_memory(error);
        count += more;
    }
    return hold_lists(self, source, own, read->first, read->delays, count * sizeof *read->delays,
                      error);
}

bool sit_source_has_delays(const sit_part_source *source) { return source->has_delays; }

sit_status sit_source_delays(sit_part_values *values, int worker, sit_part_source *source,
                             sit_color side, uint32_t slice, sit_slice_lists *lists,
                             sit_error *error) {
    *lists = (sit_slice_lists){.probed = source->probed && source->has_delays};
    if (source->probed)
        return SIT_OK;
    page *own = use_page(values, source, side, slice);
    sit_status status = own->data ? SIT_OK
                                  : read_delays(values, &values->readers[worker], source, side,
                                                slice / SIT_PAGE_SLICES, own, error);
    lists->delays = lists_of(values, source, own, slice, lists);
    return status;
}

sit_status sit_source_lists(sit_part_values *values, sit_part_source *source, uint32_t slice,
                            sit_list_maker *make, const void *context, sit_slice_lists *lists,
                            sit_error *error) {
    page *own = use_page(values, source, SIT_BLACK, slice);
    sit_status status = SIT_OK;
    if (!own->data) {
        sit_page_lists made = {.starts = calloc(source->page_positions + 1, sizeof *made.starts)};
        status = made.starts
                     ? make(context, slice - slice % SIT_PAGE_SLICES,
                            (uint32_t)(source->page_positions / SIT_SLICE_POSITIONS), &made, error)
                     : out_of_memory(error);
        if (status == SIT_OK)
            status = made.items.failed ? out_of_memory(error)
                                       : hold_lists(values, source, own, made.starts,
                                                    made.items.data, made.items.size, error);
        free(made.starts);
        free(made.items.data);
    }
    *lists = (sit_slice_lists){0};
    lists->merged = lists_of(values, source, own, slice, lists);
    return status;
}

sit_status sit_part_values_probe_delays(sit_part_values *values, const sit_position *position,
                                        sit_score dtm, bool only_fresh,
                                        sit_clock_delay list[SIT_DELAY_LIST_ROOM],
                                        sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, values->set, error);
    sit_status status = sit_probe_delays(&prober, position, dtm, only_fresh, list);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

sit_status sit_part_values_probe(sit_part_values *values, const sit_position *position,
                                 sit_onward onward, sit_shared_score *score, sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, values->set, error);
    sit_score found = SIT_SCORE_NONE;
    sit_status status = sit_probe_onward(&prober, position, onward, &found);
    if (status == SIT_OK)
        atomic_store_explicit(score, found, memory_order_relaxed);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}
