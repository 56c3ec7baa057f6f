/* Sparse sets of a chunk's positions, each marked with a ply, kept in the order written. Journals
 * carry the exits into the solver and the distances out of it, so that a ply reads and writes only
 * the positions that it is about. */
#ifndef SIT_GEN_JOURNAL_H
#define SIT_GEN_JOURNAL_H

#include "core/error.h"
#include "tables/score.h"

#include <stddef.h>

/* Stands for a ply in cursed results. sit_win_in() and sit_loss_in() take it to their scores. */
enum { SIT_CURSED_PLY = SIT_SCORE_TOP - SIT_SCORE_CURSED };

typedef struct {
    uint32_t slice;
    uint16_t ply;
    uint16_t row_count;
    uint64_t rows;
    uint64_t set[]; /* a word for each of `rows` */
} sit_record;

enum { SIT_RECORD_HEAD_WORDS = sizeof(sit_record) / sizeof(uint64_t), SIT_PAGE_WORDS = 510 };

typedef struct sit_page {
    struct sit_page *next;
    size_t used_words;
    uint64_t words[SIT_PAGE_WORDS];
} sit_page;

/* All zeros is an empty journal. One thread at a time may use it. */
typedef struct {
    sit_page *first;
    sit_page *last;
    int longest_plies; /* of its records, the cursed ones apart */
} sit_journal;

typedef struct {
    const sit_page *page;
    size_t word;
} sit_cursor;

/* Where all journals get their pages, from any thread. */
typedef struct sit_page_store sit_page_store;

sit_page_store *sit_page_store_new(void);
void sit_page_store_free(sit_page_store *store);

/* Adds a record, and leaves its `set` to the caller. NULL if memory is short. */
sit_record *sit_journal_add(sit_journal *journal, sit_page_store *store, uint32_t slice, int ply,
                            uint64_t rows, int row_count);
void sit_journal_clear(sit_journal *journal, sit_page_store *store);

static inline sit_cursor sit_journal_start(const sit_journal *journal) {
    return (sit_cursor){journal->first, 0};
}

/* NULL at the end. */
static inline const sit_record *sit_cursor_record(sit_cursor cursor) {
    return cursor.page ? (const sit_record *)(cursor.page->words + cursor.word) : NULL;
}

static inline sit_cursor sit_cursor_next(sit_cursor cursor) {
    cursor.word += SIT_RECORD_HEAD_WORDS + sit_cursor_record(cursor)->row_count;
    return cursor.word < cursor.page->used_words ? cursor : (sit_cursor){cursor.page->next, 0};
}

#define SIT_EACH_RECORD(record, journal)                                                           \
    for (sit_cursor at_ = sit_journal_start(journal); ((record) = sit_cursor_record(at_));         \
         at_ = sit_cursor_next(at_))

#endif
