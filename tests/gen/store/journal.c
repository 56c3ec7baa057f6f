/* A journal that is partly on disk gives back each ply's records, and no others. */
#include "gen/store/journal.h"

#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLIES = 40, FIRST_PLY_IN_MEMORY = 33 };

/* Some plies are empty, some share a segment, and some fill several. */
static uint32_t records_at(int ply) { return (const uint32_t[]){3, 0, 90, 9000, 1, 700}[ply % 6]; }
static int rows_at(uint32_t slice) { return 1 + (int)(slice % 13); }
static uint64_t word_at(int ply, uint32_t slice, int row) {
    return (uint64_t)(ply + 1) * (slice + 1) << 3 * row;
}

static sit_page_store *store;
static sit_spill spill;
static sit_spill_io *io;
static sit_journal journal;
static sit_span spans[PLIES];

static void write_journal(bool by_ply) {
    store = sit_page_store_new();
    io = calloc(1, sizeof *io);
    cr_assert(store && io && sit_kernels_choose(NULL, &io->kernels, NULL) == SIT_OK);
    sit_spill_init(&spill);
    spill.uses_zstd = by_ply;
    snprintf(spill.path, sizeof spill.path, "%s/spill", test_temp_dir());
    for (int ply = 0; ply < PLIES; ply++) {
        spans[ply] = sit_span_at_end(&journal);
        for (uint32_t slice = 0; slice < records_at(ply); slice++) {
            int rows = rows_at(slice);
            sit_record *record =
                sit_journal_add(&journal, store, slice, ply, sit_bit(rows) - 1, rows);
            cr_assert(record);
            for (int row = 0; row < rows; row++)
                record->set[row] = word_at(ply, slice, row);
            if (ply <= FIRST_PLY_IN_MEMORY && slice == 5000)
                sit_journal_spill(&journal, store, &spill, io, by_ply);
        }
        sit_span_extend(&spans[ply], &journal);
    }
    cr_assert(journal.segment_count && journal.pages);
}

static void tear_down(void) {
    sit_journal_clear(&journal, store);
    sit_page_store_free(store);
    sit_spill_close(&spill);
    sit_spill_io_release(io);
    free(io);
}

TestSuite(journal, .fini = tear_down);

static void expect_ply(sit_cursor *cursor, int ply) {
    uint32_t slice = 0;
    bool right = true;
    for (const sit_record *record, *end; (record = sit_cursor_next_run_at(cursor, io, ply, &end));)
        for (; record < end; record = sit_record_after(record), slice++) {
            right &=
                record->ply == ply && record->slice == slice && record->row_count == rows_at(slice);
            for (int row = 0; row < record->row_count && right; row++)
                right = record->set[row] == word_at(ply, slice, row);
        }
    cr_expect(right && slice == records_at(ply), "ply %d", ply);
}

static void expect_plies(void) {
    for (int step = 1; step < 8; step++) {
        sit_cursor cursor = sit_journal_start(&journal, &spill);
        for (int ply = step - 1; ply < PLIES; ply += step)
            expect_ply(&cursor, ply);
    }
    cr_expect_eq(io->error.status, SIT_OK, "%s", io->error.message);
}

Test(journal, is_read_by_ply) {
    write_journal(false);
    expect_plies();
}

Test(journal, is_cut_after_a_large_ply) {
    write_journal(true);
    expect_plies();
    size_t by_zstd = 0;
    for (size_t i = 0; i < journal.segment_count; i++)
        by_zstd += journal.segments[i].extent.by_zstd;
    cr_expect_gt(by_zstd, 0);
    for (size_t i = 0; i < journal.segment_count; i++) {
        const sit_segment *segment = &journal.segments[i];
        for (int ply = segment->least_ply + 1; ply < segment->most_ply; ply++)
            cr_expect_lt(records_at(ply), 700, "ply %d is inside a segment", ply);
    }
}

Test(journal, a_span_outlasts_spills) {
    write_journal(false);
    for (int round = 0; round < 2; round++) {
        for (int ply = 0; ply < PLIES; ply++) {
            sit_cursor cursor = sit_span_start(&journal, &spill, &spans[ply]);
            uint32_t slice = 0;
            bool right = true;
            for (uint64_t words = 0; words < spans[ply].words && right; slice++) {
                const sit_record *record = sit_cursor_next(&cursor, io);
                right = record && record->ply == ply && record->slice == slice;
                words += right ? sit_record_words(record) : 0;
            }
            cr_expect(right && slice == records_at(ply), "ply %d", ply);
        }
        sit_journal_spill(&journal, store, &spill, io, false);
    }
}
