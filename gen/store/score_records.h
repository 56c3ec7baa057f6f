/* Scores in a journal, on their way between a part and a whole table.
 *
 * A record has up to eight rows of 64, all narrow or all wide, and leaves out those with nothing
 * but draws and illegal positions. Its `slice` is a number of the writer's, and its `rows` is a
 * sit_record_form. */
#ifndef SIT_GEN_STORE_SCORE_RECORDS_H
#define SIT_GEN_STORE_SCORE_RECORDS_H

#include "gen/store/journal.h"

#include <string.h>

enum { SIT_RECORD_ROWS = 8, SIT_RECORD_SCORES = 64 * SIT_RECORD_ROWS };

typedef struct {
    uint16_t count; /* of its scores, those left out included */
    uint8_t rows;   /* that are there */
    bool is_narrow;
} sit_record_form;

typedef struct {
    sit_page_store *pages;
    const sit_kernels *kernels;
    sit_narrowing narrow;
} sit_score_recorder;

/* `scores` has whole rows, of which the form's are looked at. If all are left out there is no
 * record. Wide ones become narrow if they fit. False if memory is short. */
bool sit_record_scores(const sit_score_recorder *recorder, sit_journal *journal, uint32_t number,
                       sit_record_form form, const uint8_t *scores);

static inline sit_record_form sit_form_of_record(const sit_record *record) {
    sit_record_form form;
    memcpy(&form, &record->rows, sizeof form);
    return form;
}

/* What stands for a row that is left out. */
const uint8_t *sit_row_of_draws(bool is_narrow);

#endif
