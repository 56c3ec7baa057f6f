#include "gen/store/score_records.h"

#include <string.h>

bool sit_record_scores(sit_journal *journal, sit_page_store *pages, const sit_kernels *kernels,
                       uint32_t number, sit_score *scores, size_t count, sit_score_range *range) {
    sit_record_form form = {.count = (uint16_t)count};
    form.rows = (uint8_t)kernels->keep_decided(scores, (count + 63) / 64, range);
    if (!form.rows)
        return true;
    size_t kept = 64 * (size_t)sit_count(form.rows);
    form.is_narrow = sit_choose_narrowing(range, &form.narrowing);
    size_t bytes = form.is_narrow ? kept : kept * sizeof *scores;
    sit_record *record = sit_journal_add(journal, pages, number, 0, 0, (int)(bytes / 8));
    if (!record)
        return false;
    memcpy(&record->rows, &form, sizeof form);
    if (form.is_narrow)
        kernels->narrow(scores, kept, form.narrowing, (uint8_t *)record->set);
    else
        memcpy(record->set, scores, bytes);
    return true;
}

void sit_recorded_rows(const sit_record *record, const sit_kernels *kernels, size_t first,
                       size_t count, sit_score *scores) {
    sit_record_form form = sit_form_of_record(record);
    const uint8_t *bytes = (const uint8_t *)record->set;
    if (form.is_narrow)
        kernels->widen(bytes + 64 * first, 64 * count, form.narrowing, scores);
    else
        memcpy(scores, bytes + 64 * first * sizeof *scores, 64 * count * sizeof *scores);
}
