#include "gen/store/by_slice.h"

#include <string.h>

typedef enum { COUNT, PLACE } errand;

static inline void go_through(const sit_by_slice *sorted, errand what, sit_outcome outcome,
                              const uint64_t *words, size_t count) {
    const sit_record *end = (const sit_record *)(words + count);
    for (const sit_record *record = (const sit_record *)words; record < end;
         record = sit_record_after(record)) {
        size_t *first = &sorted->first[2 * record->slice + outcome];
        if (what == COUNT)
            ++*first;
        else
            sorted->records[--*first] = record;
    }
}

static inline void go_through_pages(const sit_by_slice *sorted, errand what, sit_outcome outcome,
                                    const sit_page *page) {
    for (; page; page = page->next) {
        /* Pages are scattered, so the processor cannot see the next one coming. */
        for (size_t word = 0; what == COUNT && page->next && word < SIT_PAGE_WORDS; word += 8)
            __builtin_prefetch(page->next->words + word, 0, 2);
        go_through(sorted, what, outcome, page->words, page->used_words);
    }
}

static bool make_room(sit_by_slice *sorted, size_t words, sit_spill_io *io) {
    if (words * sizeof(uint64_t) <= sorted->room.bytes)
        return true;
    sit_region_free(&sorted->room);
    return sit_region_new(&sorted->room, 2 * words * sizeof(uint64_t), &io->error) == SIT_OK;
}

typedef struct {
    const sit_journal *journal;
    sit_spill *spill;
    uint32_t sections;
    uint64_t *words;
} unspilling;

static void read_section(void *context, sit_spill_io *io, uint32_t section) {
    const unspilling *job = context;
    uint32_t count = (uint32_t)job->journal->segment_count;
    uint32_t first = sit_section_start(count, section, job->sections);
    uint32_t end = sit_section_start(count, section + 1, job->sections);
    uint64_t *next = job->words;
    for (uint32_t i = 0; i < end; i++) {
        sit_extent extent = job->journal->segments[i].extent;
        if (i >= first && !sit_spill_read_into(job->spill, io, extent, next))
            return;
        next += extent.words;
    }
}

static bool unspill(unspilling job, sit_spill_io *io) {
    enum { MOST_SECTIONS = 64 };
    size_t count = job.journal->segment_count;
    job.sections = count < MOST_SECTIONS ? (uint32_t)count : MOST_SECTIONS;
    return sit_spill_share(io, job.sections, read_section, &job);
}

bool sit_sort_by_slice(sit_by_slice *sorted, const sit_journals *journals, sit_spill_io *io,
                       sit_color side, uint32_t chunk, uint32_t slices) {
    const sit_journal *of[2] = {&journals->of[side][0][chunk], &journals->of[side][1][chunk]};
    size_t lists = 2 * (size_t)slices + 1;
    size_t most_records = (of[0]->words + of[1]->words) / (SIT_RECORD_HEAD_WORDS + 1);
    if (io->error.status != SIT_OK ||
        !make_room(sorted, lists + of[0]->spilled_words + of[1]->spilled_words + most_records, io))
        return false;
    sorted->first = memset(sorted->room.data, 0, lists * sizeof *sorted->first);
    uint64_t *next = (uint64_t *)sorted->room.data + lists;
    const uint64_t *unspilled[2];
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        unspilled[outcome] = next;
        if (!unspill((unspilling){of[outcome], journals->spill, .words = next}, io))
            return false;
        go_through(sorted, COUNT, outcome, next, of[outcome]->spilled_words);
        next += of[outcome]->spilled_words;
        go_through_pages(sorted, COUNT, outcome, of[outcome]->first);
    }
    for (size_t i = 1; i < lists; i++)
        sorted->first[i] += sorted->first[i - 1];
    sorted->records = (const sit_record **)next;
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        go_through(sorted, PLACE, outcome, unspilled[outcome], of[outcome]->spilled_words);
        go_through_pages(sorted, PLACE, outcome, of[outcome]->first);
    }
    return true;
}
