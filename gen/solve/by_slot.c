#include "gen/solve/by_slot.h"

#include "gen/store/delay_records.h"
#include "gen/store/score_records.h"
#include "tables/codec/delays.h"

#include <string.h>

static void place_scores(const sit_pass *pass, const sit_record *record, sit_score *scores) {
    sit_record_form form = sit_form_of_record(record);
    const uint8_t *from = (const uint8_t *)record->set;
    bool in_rows = record->slice < pass->slots_in_rows;
    for (uint64_t rows = form.rows; rows; from += sit_row_bytes(form.is_narrow)) {
        uint32_t first = 64 * (uint32_t)sit_pop(&rows);
        const uint32_t *indices = pass->slot_indices + record->slice + first;
        _Alignas(64) sit_score loose[64];
        sit_score *row = in_rows ? scores + (*indices & ~63U) : loose;
        bool mirrored = in_rows && *indices % 64;
        if (form.is_narrow)
            pass->kernels->widen(from, 64, sit_narrow_form(pass->metric), mirrored, row);
        else
            sit_rearrange_row((const sit_score *)from, mirrored ? SIT_MIRROR_FILES : 0, row);
        size_t count = in_rows ? 0 : form.count - first < 64 ? form.count - first : 64;
        SIT_UNROLL
        for (size_t i = 0; i < count; i++)
            scores[indices[i]] = loose[i];
    }
}

void sit_scores_by_slot(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk,
                        sit_score *scores) {
    sit_fill_with_draws(scores, sit_chunk_positions(&pass->geometry->layout));
    sit_cursor cursor = sit_journals_start(&pass->solved, side, SIT_WINS, chunk);
    for (const sit_record *record; (record = sit_cursor_next(&cursor, &scratch->io));)
        place_scores(pass, record, scores);
}

static const sit_slot_delay *delays_of(const sit_record *record) {
    return (const sit_slot_delay *)record->set;
}

void sit_count_delays_by_slot(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                              uint32_t chunk, int shift, uint32_t *counts) {
    sit_cursor cursor = sit_journals_start(&pass->solved, side, SIT_WINS, chunk);
    for (const sit_record *record; (record = sit_cursor_next(&cursor, &scratch->io));) {
        const uint32_t *indices = pass->slot_indices + record->slice;
        for (size_t i = 0, count = record->rows; i < count; i++)
            counts[indices[sit_slot_of_delay(delays_of(record)[i])] >> shift]++;
    }
}

sit_status sit_delays_by_slot(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                              uint32_t chunk, sit_error *error) {
    size_t positions = sit_chunk_positions(&pass->geometry->layout);
    sit_chunk_delays *lists = &scratch->delays;
    if (!sit_chunk_delays_reserve(lists, positions, 0))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    /* Each list is filled from its start, which leaves that as the start of the next. */
    uint32_t *next = (uint32_t *)memset(lists->first, 0, (positions + 1) * sizeof *next) + 1;
    sit_count_delays_by_slot(pass, scratch, side, chunk, 0, next);
    uint32_t total = 0;
    for (size_t i = 0; i < positions; i++) {
        uint32_t count = next[i];
        next[i] = total;
        total += count;
    }
    if (!sit_chunk_delays_reserve(lists, positions, total))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    next = lists->first + 1;
    sit_cursor cursor = sit_journals_start(&pass->solved, side, SIT_WINS, chunk);
    for (const sit_record *record; (record = sit_cursor_next(&cursor, &scratch->io));) {
        const uint32_t *indices = pass->slot_indices + record->slice;
        for (size_t i = 0, count = record->rows; i < count; i++) {
            sit_slot_delay delay = delays_of(record)[i];
            lists->delays[next[indices[sit_slot_of_delay(delay)]]++] = sit_delay_in_slot(delay);
        }
    }
    return sit_spill_status(&scratch->io, error);
}
