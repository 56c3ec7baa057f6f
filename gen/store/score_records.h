/* Scores in a journal, on their way between a part and a whole table.
 *
 * A record has up to eight rows of 64, and leaves out those with nothing but draws and illegal
 * positions. Its `slice` is a number of the writer's, and its `rows` is a sit_record_form. */
#ifndef SIT_GEN_STORE_SCORE_RECORDS_H
#define SIT_GEN_STORE_SCORE_RECORDS_H

#include "gen/store/journal.h"

enum { SIT_RECORD_ROWS = 8, SIT_RECORD_SCORES = 64 * SIT_RECORD_ROWS };

typedef struct {
    uint16_t count; /* of its scores, those left out included */
    uint8_t rows;   /* that are there */
    bool is_narrow;
    sit_narrowing narrowing;
} sit_record_form;

/* Takes whole rows, of which the first `count` scores matter, and writes over them. If all are left
 * out there is no record. `*range` gets their range. False if memory is short. */
bool sit_record_scores(sit_journal *journal, sit_page_store *pages, const sit_kernels *kernels,
                       uint32_t number, sit_score *scores, size_t count, sit_score_range *range);

static inline sit_record_form sit_form_of_record(const sit_record *record) {
    sit_record_form form;
    __builtin_memcpy(&form, &record->rows, sizeof form);
    return form;
}

/* Gives `count` of the rows that are there, from the `first`th of those on. */
void sit_recorded_rows(const sit_record *record, const sit_kernels *kernels, size_t first,
                       size_t count, sit_score *scores);

#endif
