#include "gen/store/score_records.h"

#define EIGHT(...)                                                                                 \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__,     \
        __VA_ARGS__

const uint8_t *sit_row_of_draws(bool is_narrow) {
    static const uint8_t narrow[64] = {EIGHT(EIGHT(SIT_NARROW_DRAW))};
    static const sit_score wide[64] = {EIGHT(EIGHT(SIT_SCORE_DRAW))};
    return is_narrow ? narrow : (const uint8_t *)wide;
}

/* A draw is a single bit, and none is 0. */
static inline bool has_decided(const uint8_t *row, bool is_narrow) {
    const uint64_t draws = is_narrow ? SIT_NARROW_DRAW * 0x0101010101010101ULL
                                     : SIT_SCORE_DRAW * 0x0001000100010001ULL;
    uint64_t any = 0;
    for (size_t at = 0; at < sit_row_bytes(is_narrow); at += sizeof any) {
        uint64_t word = 0;
        memcpy(&word, row + at, sizeof word);
        any |= word;
    }
    return any & ~draws;
}

static inline bool add_record(sit_journal *journal, sit_page_store *pages, uint32_t number,
                              sit_record_form form, const uint8_t *scores, bool is_narrow) {
    const size_t row_bytes = sit_row_bytes(is_narrow);
    const uint8_t *kept[SIT_RECORD_ROWS];
    size_t count = 0;
    for (uint64_t rows = form.rows; rows;) {
        int row = sit_pop(&rows);
        bool keeps = has_decided(kept[count] = scores + (size_t)row * row_bytes, is_narrow);
        form.rows ^= (uint8_t)(!keeps << row);
        count += keeps;
    }
    if (!count)
        return true;
    sit_record *record =
        sit_journal_add(journal, pages, number, 0, 0, (int)(count * row_bytes / 8));
    if (!record)
        return false;
    memcpy(&record->rows, &form, sizeof form);
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)record->set + i * row_bytes, kept[i], row_bytes);
    return true;
}

bool sit_record_scores(const sit_score_recorder *recorder, sit_journal *journal, uint32_t number,
                       sit_record_form form, const uint8_t *scores) {
    if (form.is_narrow)
        return add_record(journal, recorder->pages, number, form, scores, true);
    _Alignas(64) uint8_t narrow[SIT_RECORD_SCORES];
    for (uint64_t rows = form.rows; rows;) {
        size_t first = 64 * (size_t)sit_pop(&rows);
        if (!recorder->kernels->narrow((const sit_score *)scores + first, 64, recorder->narrow,
                                       narrow + first))
            return add_record(journal, recorder->pages, number, form, scores, false);
    }
    form.is_narrow = true;
    return add_record(journal, recorder->pages, number, form, narrow, true);
}
