/* Sparse sets of a chunk's positions, each marked with a ply, kept in the order written. Journals
 * carry the exits into the solver and the distances out of it, so that a ply reads and writes only
 * the positions that it is about. The older part of a journal may be on disk. */
#ifndef SIT_GEN_STORE_JOURNAL_H
#define SIT_GEN_STORE_JOURNAL_H

#include "gen/store/page_store.h"
#include "gen/store/spill.h"
#include "tables/values/score.h"

/* Stands for a ply in cursed results. sit_win_in() and sit_loss_in() take it to their scores. */
enum { SIT_CURSED_PLY = SIT_SCORE_TOP - SIT_SCORE_CURSED };

typedef struct {
    uint32_t slice;
    uint16_t ply;
    uint16_t row_count;
    uint64_t rows;
    uint64_t set[]; /* a word for each of `rows` */
} sit_record;

enum { SIT_RECORD_HEAD_WORDS = sizeof(sit_record) / sizeof(uint64_t) };

static inline size_t sit_record_words(const sit_record *record) {
    return SIT_RECORD_HEAD_WORDS + record->row_count;
}

static inline const sit_record *sit_record_after(const sit_record *record) {
    return (const sit_record *)((const uint64_t *)record + sit_record_words(record));
}

/* Whole records, on disk. */
typedef struct {
    sit_extent extent;
    int least_ply, most_ply;
} sit_segment;

/* All zeros is an empty journal. One thread at a time may use it. */
typedef struct {
    sit_segment *segments; /* from malloc() */
    size_t segment_count;
    sit_page *first, *last;
    size_t pages, used_words; /* the second as the last page has it, which spares a look there */
    uint64_t words, spilled_words; /* of all its records, and of those in segments */
    int longest_plies;             /* of its records, the cursed ones apart */
} sit_journal;

/* Adds a record, and leaves its `set` to the caller. NULL if memory is short. */
sit_record *sit_journal_add(sit_journal *journal, sit_page_store *store, uint32_t slice, int ply,
                            uint64_t rows, int row_count);
/* The most words that the next record's `set` can have, and leave no gap on a page. */
static inline size_t sit_journal_room_words(const sit_journal *journal) {
    size_t used = journal->last ? journal->used_words + SIT_RECORD_HEAD_WORDS : SIT_PAGE_WORDS;
    return SIT_PAGE_WORDS - (used < SIT_PAGE_WORDS ? used : SIT_RECORD_HEAD_WORDS);
}
/* Lets the processor start on where so many words will be added, as far as the last page goes. */
static inline void sit_journal_expect_adding(const sit_journal *journal, size_t words) {
    size_t end =
        journal->used_words + words < SIT_PAGE_WORDS ? journal->used_words + words : SIT_PAGE_WORDS;
    if (journal->last)
        __builtin_prefetch(journal->last, 1);
    for (size_t word = journal->used_words; journal->last && word < end; word += 8)
        __builtin_prefetch(journal->last->words + word, 1);
}
/* Moves the journal's pages to disk. One that will be read `by_ply` is cut between plies, so that
 * a ply need not read its neighbours too. A failure is left in `io`. */
void sit_journal_spill(sit_journal *journal, sit_page_store *store, sit_spill *spill,
                       sit_spill_io *io, bool by_ply);
/* Lets the disk start on a journal that will soon be read. */
void sit_journal_expect(const sit_journal *journal, sit_spill *spill, sit_spill_io *io);
void sit_journal_clear(sit_journal *journal, sit_page_store *store);

/* A place in a journal. It is void once the journal changes. */
typedef struct {
    const sit_journal *journal;
    sit_spill *spill;
    size_t segment;
    const sit_page *page;
    size_t word;
    int next_ply; /* no record from here on has an earlier one, if the journal is in order */
} sit_cursor;

static inline sit_cursor sit_journal_start(const sit_journal *journal, sit_spill *spill) {
    return (sit_cursor){.journal = journal, .spill = spill, .page = journal->first};
}

/* Lets the processor start on the next records, if they may be of this ply. */
static inline void sit_cursor_expect(const sit_cursor *cursor, int ply) {
    for (size_t word = cursor->word; cursor->page && cursor->next_ply <= ply &&
                                     word < SIT_PAGE_WORDS && word < cursor->word + 128;
         word += 8)
        __builtin_prefetch(cursor->page->words + word, 0, 2);
}

/* For a journal that is read only once: gives up the pages that the cursor has left behind. */
void sit_journal_drop_read(sit_journal *journal, const sit_cursor *cursor, sit_page_store *store);

/* Some records that follow one another in a journal. Unlike a cursor, it outlasts additions, spills
 * and checkpoints. */
typedef struct {
    uint64_t first_word, words;
    /* A short way to the first record, for as long as that is not spilled. */
    const sit_page *page;
    size_t word;
} sit_span;

/* An empty span, which sit_span_extend() makes all that has been added since. */
static inline sit_span sit_span_at_end(const sit_journal *journal) {
    return (sit_span){journal->words, 0, journal->last, journal->last ? journal->used_words : 0};
}

static inline void sit_span_extend(sit_span *span, const sit_journal *journal) {
    span->words = journal->words - span->first_word;
}

/* The cursor goes on past the span's end. */
sit_cursor sit_span_start(const sit_journal *journal, sit_spill *spill, const sit_span *span);

/* The next record, which lasts until the next use of `io`. NULL at the end, or on a failure, which
 * is left in `io`. */
const sit_record *sit_cursor_next(sit_cursor *cursor, sit_spill_io *io);
/* The same, but takes all the records that lie together, up to `*end`. */
const sit_record *sit_cursor_next_run(sit_cursor *cursor, sit_spill_io *io, const sit_record **end);
/* The same for the records of one ply, in a journal that is in rising order. It passes over earlier
 * plies, and stops before later ones. */
const sit_record *sit_cursor_next_run_at(sit_cursor *cursor, sit_spill_io *io, int ply,
                                         const sit_record **end);

/* What a journal holds of a side's positions. */
typedef enum { SIT_WINS, SIT_LOSSES } sit_outcome;

static inline sit_score sit_outcome_score(sit_outcome outcome, int ply) {
    return (sit_score)(outcome == SIT_WINS ? sit_win_in(ply) : sit_loss_in(ply));
}

/* The journals of a whole ending, which share a work file. */
typedef struct {
    sit_journal *of[2][2]; /* by side to move, outcome and chunk */
    size_t count;          /* from of[0][0] on */
    sit_page_store *pages;
    sit_spill *spill;
    bool by_ply; /* see sit_journal_spill() */
} sit_journals;

/* False if memory is short. Close them even then. */
bool sit_journals_open(sit_journals *journals, uint32_t chunks, sit_page_store *pages, bool by_ply);
/* Does nothing to zeros. */
void sit_journals_close(const sit_journals *journals);

/* Ends a task that has added to a journal, by moving it to disk if the budget calls for that. A
 * failure is left in `io`. */
void sit_journals_settle(const sit_journals *journals, sit_spill_io *io, sit_color side,
                         sit_outcome outcome, uint32_t chunk);

static inline sit_cursor sit_journals_start(const sit_journals *journals, sit_color side,
                                            sit_outcome outcome, uint32_t chunk) {
    return sit_journal_start(&journals->of[side][outcome][chunk], journals->spill);
}

#endif
