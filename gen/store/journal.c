#include "gen/store/journal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { SHEAF_PAGES = SIT_EXTENT_WORDS / SIT_PAGE_WORDS, LEAST_CUT_WORDS = 4096 };

sit_record *sit_journal_add(sit_journal *journal, sit_page_store *store, uint32_t slice, int ply,
                            uint64_t rows, int row_count) {
    size_t words = SIT_RECORD_HEAD_WORDS + (size_t)row_count;
    sit_page *page = journal->last;
    if (!page || journal->used_words + words > SIT_PAGE_WORDS) {
        page = sit_page_store_take(store);
        if (!page)
            return NULL;
        *(journal->last ? &journal->last->next : &journal->first) = page;
        journal->last = page;
        journal->pages++;
        journal->used_words = 0;
    }
    sit_record *record = (sit_record *)(page->words + journal->used_words);
    page->used_words = journal->used_words += words;
    journal->words += words;
    if (ply > journal->longest_plies && ply != SIT_CURSED_PLY)
        journal->longest_plies = ply;
    *record = (sit_record){slice, (uint16_t)ply, (uint16_t)row_count, rows};
    return record;
}

static void drop_pages(sit_journal *journal, sit_page_store *store) {
    if (journal->first)
        sit_page_store_give(store, journal->first, journal->last, journal->pages);
    journal->first = journal->last = NULL;
    journal->pages = 0;
}

/* Takes the records at the start of `words` into a segment, and returns how many words they are. */
static size_t measure_segment(const uint64_t *words, size_t count, bool by_ply,
                              sit_segment *segment) {
    *segment = (sit_segment){.least_ply = INT_MAX};
    size_t at = 0;
    while (at < count) {
        const sit_record *record = (const sit_record *)(words + at);
        int ply = record->ply;
        if (by_ply && at >= LEAST_CUT_WORDS && ply > segment->most_ply)
            break;
        segment->least_ply = ply < segment->least_ply ? ply : segment->least_ply;
        segment->most_ply = ply > segment->most_ply ? ply : segment->most_ply;
        at += sit_record_words(record);
    }
    return at;
}

/* Pages that go to disk together, and the segments that they become. */
typedef struct {
    const sit_page *first;
    size_t count;
    sit_segment segments[SIT_EXTENT_WORDS / LEAST_CUT_WORDS];
} sheaf;

typedef struct {
    sit_spill *spill;
    bool by_ply;
    sheaf *sheaves;
} spilling;

static void write_sheaf(void *context, sit_spill_io *io, uint32_t number) {
    const spilling *job = context;
    sheaf *own = &job->sheaves[number];
    io->holding = NULL;
    size_t words = 0;
    const sit_page *page = own->first;
    for (int i = 0; i < SHEAF_PAGES && page; i++, page = page->next) {
        memcpy(io->words + words, page->words, page->used_words * sizeof *io->words);
        words += page->used_words;
    }
    for (size_t at = 0; at < words; own->count++) {
        sit_segment *segment = &own->segments[own->count];
        size_t count = measure_segment(io->words + at, words - at, job->by_ply, segment);
        if (!sit_spill_write(job->spill, io, io->words + at, count, &segment->extent))
            return;
        at += count;
    }
}

/* False if memory is short. */
static bool add_segments(sit_journal *journal, const sheaf *sheaves, size_t count) {
    size_t all = journal->segment_count;
    for (size_t i = 0; i < count; i++)
        all += sheaves[i].count;
    sit_segment *segments = realloc(journal->segments, (all + 1) * sizeof *segments);
    if (!segments)
        return false;
    journal->segments = segments;
    for (size_t i = 0; i < count; journal->segment_count += sheaves[i++].count)
        memcpy(segments + journal->segment_count, sheaves[i].segments,
               sheaves[i].count * sizeof *segments);
    return true;
}

void sit_journal_spill(sit_journal *journal, sit_page_store *store, sit_spill *spill,
                       sit_spill_io *io, bool by_ply) {
    if (!journal->pages)
        return;
    size_t count = (journal->pages + SHEAF_PAGES - 1) / SHEAF_PAGES;
    spilling job = {spill, by_ply, calloc(count, sizeof(sheaf))};
    if (!job.sheaves) {
        sit_fail(&io->error, SIT_NO_MEMORY, "out of memory");
        return;
    }
    const sit_page *page = job.sheaves[0].first = journal->first;
    for (size_t i = 1; i < count; job.sheaves[i++].first = page)
        for (int passed = 0; passed < SHEAF_PAGES; passed++)
            page = page->next;
    if (sit_spill_share(io, (uint32_t)count, write_sheaf, &job) &&
        !add_segments(journal, job.sheaves, count))
        sit_fail(&io->error, SIT_NO_MEMORY, "out of memory");
    free(job.sheaves);
    if (io->error.status != SIT_OK)
        return;
    journal->spilled_words = journal->words;
    drop_pages(journal, store);
}

void sit_journal_expect(const sit_journal *journal, sit_spill *spill, sit_spill_io *io) {
    for (size_t i = 0; i < journal->segment_count; i++)
        sit_spill_expect(spill, io, journal->segments[i].extent);
}

void sit_journal_clear(sit_journal *journal, sit_page_store *store) {
    drop_pages(journal, store);
    free(journal->segments);
    *journal = (sit_journal){0};
}

void sit_journal_drop_read(sit_journal *journal, const sit_cursor *cursor, sit_page_store *store) {
    sit_page *first = journal->first;
    sit_page *last = NULL;
    size_t pages = 0;
    for (; journal->first != cursor->page; journal->first = last->next, pages++)
        last = journal->first;
    journal->pages -= pages;
    journal->last = journal->first ? journal->last : NULL;
    if (pages)
        sit_page_store_give(store, first, last, pages);
}

sit_cursor sit_span_start(const sit_journal *journal, sit_spill *spill, const sit_span *span) {
    sit_cursor cursor = sit_journal_start(journal, spill);
    cursor.segment = journal->segment_count;
    uint64_t start = journal->spilled_words;
    if (span->first_word > start) {
        cursor.page = span->page;
        cursor.word = span->word;
        return cursor;
    }
    while (start > span->first_word)
        start -= journal->segments[--cursor.segment].extent.words;
    cursor.word = span->first_word - start;
    return cursor;
}

/* The record at the cursor, passing over segments that end before `least_ply`. One that starts
 * after `most_ply` is not read. */
static inline const sit_record *peek(sit_cursor *cursor, sit_spill_io *io, int least_ply,
                                     int most_ply) {
    for (; cursor->segment < cursor->journal->segment_count; cursor->segment++, cursor->word = 0) {
        const sit_segment *segment = &cursor->journal->segments[cursor->segment];
        if (cursor->word == segment->extent.words || segment->most_ply < least_ply)
            continue;
        if (segment->least_ply > most_ply || !sit_spill_read(cursor->spill, io, segment->extent))
            return NULL;
        return (const sit_record *)(io->words + cursor->word);
    }
    if (cursor->page && cursor->word == cursor->page->used_words) {
        cursor->page = cursor->page->next;
        cursor->word = 0;
        /* The pages of a journal are scattered, so the processor cannot see the next one coming. */
        for (size_t word = 0; cursor->page && word < SIT_PAGE_WORDS; word += 8)
            __builtin_prefetch(cursor->page->words + word);
    }
    return cursor->page ? (const sit_record *)(cursor->page->words + cursor->word) : NULL;
}

const sit_record *sit_cursor_next(sit_cursor *cursor, sit_spill_io *io) {
    const sit_record *record = peek(cursor, io, 0, INT_MAX);
    cursor->word += record ? sit_record_words(record) : 0;
    return record;
}

/* Where the records that lie with the one that was peeked at end. */
static const sit_record *end_of_run(const sit_cursor *cursor, const sit_record *record) {
    const sit_journal *journal = cursor->journal;
    size_t words = cursor->segment < journal->segment_count
                       ? journal->segments[cursor->segment].extent.words
                       : cursor->page->used_words;
    return (const sit_record *)((const uint64_t *)record + (words - cursor->word));
}

static void advance(sit_cursor *cursor, const sit_record *from, const sit_record *to) {
    cursor->word += (size_t)((const uint64_t *)to - (const uint64_t *)from);
}

const sit_record *sit_cursor_next_run(sit_cursor *cursor, sit_spill_io *io,
                                      const sit_record **end) {
    const sit_record *first = peek(cursor, io, 0, INT_MAX);
    if (!first)
        return NULL;
    *end = end_of_run(cursor, first);
    advance(cursor, first, *end);
    return first;
}

const sit_record *sit_cursor_next_run_at(sit_cursor *cursor, sit_spill_io *io, int ply,
                                         const sit_record **end) {
    for (const sit_record *first;
         cursor->next_ply <= ply && (first = peek(cursor, io, ply, ply));) {
        cursor->next_ply = first->ply;
        if (first->ply > ply)
            break;
        const sit_record *limit = end_of_run(cursor, first);
        for (*end = first; *end < limit && (*end)->ply == first->ply;)
            *end = sit_record_after(*end);
        advance(cursor, first, *end);
        if (first->ply == ply)
            return first;
    }
    return NULL;
}

bool sit_journals_open(sit_journals *journals, uint32_t chunks, sit_page_store *pages,
                       bool by_ply) {
    *journals =
        (sit_journals){.pages = pages, .spill = malloc(sizeof(sit_spill)), .by_ply = by_ply};
    if (!journals->spill)
        return false;
    sit_spill_init(journals->spill);
    sit_journal *all = calloc(4 * (size_t)chunks, sizeof *all);
    if (!all)
        return false;
    journals->count = 4 * (size_t)chunks;
    for (size_t i = 0; i < 4; i++)
        journals->of[i / 2][i % 2] = all + i * chunks;
    return true;
}

void sit_journals_close(const sit_journals *journals) {
    for (size_t i = 0; i < journals->count; i++)
        sit_journal_clear(&journals->of[0][0][i], journals->pages);
    free(journals->of[0][0]);
    if (journals->spill)
        sit_spill_close(journals->spill);
    free(journals->spill);
}

void sit_journals_settle(const sit_journals *journals, sit_spill_io *io, sit_color side,
                         sit_outcome outcome, uint32_t chunk) {
    sit_journal *journal = &journals->of[side][outcome][chunk];
    if (sit_page_store_wants(journals->pages, journal->pages))
        sit_journal_spill(journal, journals->pages, journals->spill, io, journals->by_ply);
}
