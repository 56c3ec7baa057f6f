/* Fills a source's pages: from its blocks, from the caller, or from the prober. */
#include "gen/verify/part_pages.h"
#include "gen/verify/part_places.h"
#include "gen/verify/part_ranks.h"
#include "gen/verify/probing.h"
#include "probe/scores.h"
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
                              uint32_t number, sit_error *error) {
    const sit_stored_side *stored = &source->stored.side[side];
    const sit_coding *coding = &stored->own.coding;
    uint32_t count = stored->blocks ? PAGE_POSITIONS >> coding->block_bits : 0;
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

static bool page_is_listed(const sit_stored_side *stored, uint32_t number) {
    uint32_t count = stored->blocks ? PAGE_POSITIONS >> stored->own.coding.block_bits : 0;
    for (uint32_t i = 0; i < count; i++)
        if (sit_block_is_listed(stored, number * count + i))
            return true;
    return false;
}

static void count_bytes(sit_part_values *self, page *own, size_t bytes) {
    own->bytes += (uint32_t)bytes;
    self->held_bytes += bytes;
}

/* NULL if memory is short. */
static page *use_page(sit_part_values *self, sit_part_source *source, sit_color side,
                      uint32_t slice) {
    _Atomic(page *) *home = &source->pages[side * source->side_pages + slice / SIT_PAGE_SLICES];
    page *own = *home;
    if (!own) {
        page *fresh = calloc(1, sizeof *fresh);
        if (!fresh)
            return NULL;
        if (atomic_compare_exchange_strong(home, &own, fresh))
            count_bytes(self, own = fresh, sizeof *fresh);
        else
            free(fresh);
    }
    if (atomic_load_explicit(&own->used_at, memory_order_relaxed) != self->trims)
        atomic_store_explicit(&own->used_at, self->trims, memory_order_relaxed);
    return own;
}

/* Another thread may have been quicker. */
static void hold(sit_part_values *self, page *own, _Atomic(void *) *home, void *data,
                 size_t bytes) {
    void *none = NULL;
    bool is_first = atomic_compare_exchange_strong(home, &none, data);
    if (data == &self->draws)
        return;
    if (is_first)
        count_bytes(self, own, bytes);
    else
        free(data);
}

static sit_bitboard decided_rows(const sit_score *scores) {
    const sit_rank *ranks = (const sit_rank *)scores;
    sit_bitboard rows = 0;
    for (int row = 0; row < 64; row++, ranks += 8)
        rows |= (sit_bitboard)((sit_apart_from[row] & ~sit_row_equal(ranks, SIT_SCORE_DRAW)) != 0)
                << row;
    return rows;
}

static void add_signs(const sit_rules *rules, int metric, const sit_score *lengths,
                      const sit_slice_scores *signs, sit_slice_scores *exact) {
    bool has_move_rule = rules->move_rule_plies;
    const sit_rank *stored = (const sit_rank *)lengths;
    const sit_rank *results = (const sit_rank *)signs->at;
    sit_rank *scores = (sit_rank *)exact->at;
    for (int i = 0; i < SIT_SLICE_RANKS; i++)
        if (!(signs->decided >> i / 8 & 1))
            scores[i] = sit_rank_of(SIT_SCORE_DRAW);
        else if (metric == SIT_DTZ)
            scores[i] = sit_rank_dtz_beside(stored[i], results[i]);
        else
            scores[i] = sit_rank_mate_beside(has_move_rule, stored[i], results[i]);
}

/* `stored` is NULL for draws, and `results` unless they are left to that file. */
static sit_status hold_scores(sit_part_values *self, const sit_part_source *source, page *own,
                              size_t slice, const sit_score *stored,
                              const sit_slice_scores *results, sit_error *error) {
    sit_bitboard decided = !stored ? 0 : results ? results->decided : decided_rows(stored);
    sit_slice_scores *scores = decided ? sit_take_slice(self) : &self->draws;
    if (!scores)
        return out_of_memory(error);
    if (decided) {
        scores->decided = decided;
        memset(scores->before, 0, sizeof scores->before);
        memset(scores->after, 0, sizeof scores->after);
        if (results)
            add_signs(self->options->rules, source->metric, stored, results, scores);
        else
            memcpy(scores->at, stored, sizeof scores->at);
    }
    hold(self, own, &own->scores[slice % SIT_PAGE_SLICES], scores, sizeof *scores);
    return SIT_OK;
}

static sit_status find_results(sit_part_values *self, int worker, const sit_part_source *source,
                               sit_color side, uint32_t first, uint32_t count,
                               const sit_slice_scores **results, sit_error *error) {
    sit_part_source *wdl = NULL;
    sit_status status = sit_part_source_of(self, &source->index.part, SIT_WDL, &wdl, error);
    for (uint32_t i = 0; i < count && status == SIT_OK; i++)
        status = sit_source_slice(self, worker, wdl, side, first + i, &results[i], error);
    return status;
}

static sit_status read_page(sit_part_values *self, int worker, const sit_part_source *source,
                            sit_color side, uint32_t number, page *own, sit_error *error) {
    page_reader *reader = &self->readers[worker];
    uint32_t slices = (uint32_t)(source->page_positions / SIT_SLICE_POSITIONS);
    const sit_slice_scores *results[SIT_PAGE_SLICES] = {0};
    sit_status status = source->stored.manner
                            ? find_results(self, worker, source, side, number * SIT_PAGE_SLICES,
                                           slices, results, error)
                            : SIT_OK;
    bool decided = !source->stored.manner && page_is_listed(&source->stored.side[side], number);
    for (uint32_t i = 0; i < slices; i++)
        decided |= results[i] && results[i]->decided;
    if (status == SIT_OK && decided)
        status = decode_page(reader, source, side, number, error);
    for (size_t i = 0; i < slices && status == SIT_OK; i++)
        status = hold_scores(self, source, own, i,
                             decided ? reader->stored + i * SIT_SLICE_POSITIONS : NULL, results[i],
                             error);
    return status;
}

static inline sit_status probe_one(sit_prober *prober, const sit_ending_slot *slot, int metric,
                                   const sit_position *position, sit_score *score) {
    sit_status status =
        metric == SIT_WORKED_OUT
            ? sit_probe_onward(prober, position, (sit_onward){SIT_DTM, 0, true}, score)
        : metric == SIT_DTZ ? sit_probe_round_score(prober, position, SIT_DTZ, score)
                            : sit_probe_score(prober, slot, position, metric, score);
    return status == SIT_MISSING ? sit_prober_fail_missing(prober, prober->error) : status;
}

sit_status sit_source_probe(sit_part_values *values, const sit_part_source *source,
                            const sit_position *position, sit_score *score, sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, values->set, error);
    return probe_one(&prober, sit_endings_find(&values->set->endings, position), source->metric,
                     position, score);
}

/* Fills the scores of those places. */
static sit_status probe_places(sit_part_values *self, int metric, const sit_position *men,
                               const sit_places *places, sit_score *scores, sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, self->set, error);
    const sit_ending_slot *slot = NULL;
    sit_position position = *men;
    sit_status status = SIT_OK;
    for (int row = 0; row < 64; row++)
        for (sit_bitboard kings = places->row[row]; kings && status == SIT_OK;) {
            int white = sit_pop(&kings);
            position.by_color[SIT_WHITE] = men->by_color[SIT_WHITE] | sit_bit(white);
            position.by_color[SIT_BLACK] = men->by_color[SIT_BLACK] | sit_bit(row);
            position.by_piece[SIT_KING] = sit_bit(white) | sit_bit(row);
            slot = slot ? slot : sit_endings_find(&self->set->endings, &position);
            status = probe_one(&prober, slot, metric, &position, &scores[64 * row + white]);
        }
    return status;
}

/* A whole table is taken as right, so it has no distance where its result is a draw. */
static sit_status probe_slice(sit_part_values *self, int worker, const sit_part_source *source,
                              sit_color side, uint32_t slice, page *own, sit_error *error) {
    const sit_slice_scores *results = NULL;
    sit_status status = source->whole && source->metric != SIT_WDL
                            ? find_results(self, worker, source, side, slice, 1, &results, error)
                            : SIT_OK;
    sit_score *scores = memcpy(self->readers[worker].stored, self->draws.at, sizeof self->draws.at);
    sit_position men;
    sit_places legal = {0};
    if (sit_slice_men(&source->index, slice, &men))
        sit_find_safe_places(&men, sit_opponent(side), &legal);
    men = sit_position_under(self->options->rules, men);
    men.to_move = side;
    for (size_t row = 0; results && row < 64; row++)
        legal.row[row] &= ~sit_row_equal((const sit_rank *)results->at + 8 * row, SIT_SCORE_DRAW);
    if (status == SIT_OK)
        status = probe_places(self, source->metric, &men, &legal, scores, error);
    return status == SIT_OK ? hold_scores(self, source, own, slice, scores, NULL, error) : status;
}

static sit_status restore_slice(sit_part_values *self, int worker, sit_part_source *source,
                                sit_color side, uint32_t slice, page *own, sit_error *error) {
    const sit_slice_scores *results = NULL;
    const sit_score *scores = NULL;
    sit_position men;
    sit_status status = find_results(self, worker, source, side, slice, 1, &results, error);
    if (status == SIT_OK && results->decided && sit_slice_men(&source->index, slice, &men)) {
        men.to_move = side;
        status = self->restore(self->restore_context, worker, source, &men, &scores, error);
    }
    return status == SIT_OK ? hold_scores(self, source, own, slice, scores, NULL, error) : status;
}

static sit_status fill_slice(sit_part_values *self, int worker, sit_part_source *source,
                             sit_color side, uint32_t slice, page *own, sit_error *error) {
    if (source->probed)
        return probe_slice(self, worker, source, side, slice, own, error);
    if (sit_source_is_restored(source, side))
        return restore_slice(self, worker, source, side, slice, own, error);
    return read_page(self, worker, source, side, slice / SIT_PAGE_SLICES, own, error);
}

static size_t first_place(uint32_t slice) {
    return (size_t)(slice % SIT_PAGE_SLICES) * SIT_SLICE_POSITIONS;
}

sit_status sit_source_slice(sit_part_values *values, int worker, sit_part_source *source,
                            sit_color side, uint32_t slice, const sit_slice_scores **scores,
                            sit_error *error) {
    page *own = use_page(values, source, side, slice);
    if (!own)
        return out_of_memory(error);
    sit_status status = SIT_OK;
    if (!own->scores[slice % SIT_PAGE_SLICES])
        status = fill_slice(values, worker, source, side, slice, own, error);
    *scores = own->scores[slice % SIT_PAGE_SLICES];
    return status;
}

static sit_status hold_lists(sit_part_values *self, const sit_part_source *source, page *own,
                             const uint32_t *starts, const void *items, size_t item_bytes,
                             sit_error *error) {
    size_t start_bytes = (source->page_positions + 1) * sizeof *starts;
    void *data = item_bytes ? malloc(start_bytes + item_bytes) : &self->draws;
    if (!data)
        return out_of_memory(error);
    if (item_bytes)
        memcpy((char *)memcpy(data, starts, start_bytes) + start_bytes, items, item_bytes);
    hold(self, own, &own->lists, data, start_bytes + item_bytes);
    return SIT_OK;
}

/* Returns the page's items; NULL if it has none, or is not held. */
static const void *lists_of(const sit_part_values *self, const sit_part_source *source,
                            const page *own, uint32_t slice, sit_slice_lists *lists) {
    const uint32_t *starts = own->lists;
    if (!starts || (const void *)starts == &self->draws)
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
    if (!own)
        return out_of_memory(error);
    sit_status status = own->lists ? SIT_OK
                                   : read_delays(values, &values->readers[worker], source, side,
                                                 slice / SIT_PAGE_SLICES, own, error);
    lists->delays = lists_of(values, source, own, slice, lists);
    return status;
}

sit_status sit_source_lists(sit_part_values *values, sit_part_source *source, uint32_t slice,
                            sit_list_maker *make, const void *context, sit_slice_lists *lists,
                            sit_error *error) {
    page *own = use_page(values, source, SIT_BLACK, slice);
    if (!own)
        return out_of_memory(error);
    sit_status status = SIT_OK;
    if (!own->lists) {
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
