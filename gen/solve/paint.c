#include "gen/solve/paint.h"

#include "gen/solve/sources.h"
#include "gen/solve/summary.h"

bool sit_leaves_captures(const sit_pass *pass) {
    /* A capture does not restart a count, and a draw by material allows none. */
    return !sit_rules_count_can_run(pass->options->rules, pass->material) &&
           !sit_rules_drawn_by_material(pass->options->rules, pass->material);
}

static void prefetch_rows(const sit_score *solved, const sit_record *record) {
    for (uint64_t rows = record->rows; rows;) {
        const sit_score *row = solved + ((size_t)record->slice * 64 + (size_t)sit_pop(&rows)) * 64;
        /* To an outer cache, which can wait for more lines at once. */
        __builtin_prefetch(row, 1, 1);
        __builtin_prefetch(row + 32, 1, 1);
    }
}

static void paint_run(const sit_pass *pass, sit_outcome outcome, const sit_record *record,
                      const sit_record *end, sit_score *solved) {
    /* Past five men a chunk outgrows the processor's cache, so rows are asked for well ahead. */
    enum { AHEAD_WORDS = 48 };
    const sit_record *ahead = pass->frame->layout.axes > 3 ? record : end;
    for (; record < end; record = sit_record_after(record)) {
        for (; ahead < end && ahead->set - record->set < AHEAD_WORDS;
             ahead = sit_record_after(ahead))
            prefetch_rows(solved, ahead);
        pass->kernels->paint(solved + (size_t)record->slice * 64 * 64, record->rows, record->set,
                             sit_outcome_score(outcome, record->ply));
    }
}

static void paint(const sit_pass *pass, sit_spill_io *io, sit_color side, uint32_t chunk,
                  sit_score *solved) {
    size_t positions = sit_chunk_positions(&pass->frame->layout);
    for (size_t row = 0; row < positions; row += 64)
        for (size_t i = 0; i < 64; i++)
            solved[row + i] = SIT_SCORE_DRAW;
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        sit_cursor cursor = sit_journals_start(&pass->solved, side, outcome, chunk);
        for (const sit_record *first, *end; (first = sit_cursor_next_run(&cursor, io, &end));)
            paint_run(pass, outcome, first, end, solved);
    }
}

void sit_expect_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk) {
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        sit_journal_expect(&pass->solved.of[side][outcome][chunk], pass->solved.spill,
                           &scratch->io);
}

void sit_chunk_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk,
                      sit_score *const bounds[SIT_METRICS]) {
    const sit_layout *layout = &pass->frame->layout;
    const int *king = pass->frame->chunk[chunk].king;
    bool leaves_captures = sit_leaves_captures(pass);
    sit_captures captures;
    if (leaves_captures)
        sit_sources_captures(pass, scratch, layout, king, side, &captures);
    sit_score *solved = scratch->chunk[SIT_SCRATCH_CHUNKS - 1];
    paint(pass, &scratch->io, side, chunk, solved);

    int longest_plies = sit_longest_true_plies(pass);
    size_t positions = 64 * (size_t)sit_slice_rows(layout);
    for (uint32_t slice = 0; slice < pass->frame->slices; slice++) {
        sit_slice at = sit_slice_at(layout, king, slice);
        if (!at.possible)
            continue;
        _Alignas(64) sit_score best[64 * 64];
        if (leaves_captures)
            pass->kernels->best_capture(layout, &at, slice, captures.list, captures.count, best);
        for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
            if (bounds[metric])
                pass->kernels->to_bounds(solved + slice * positions, leaves_captures ? best : NULL,
                                         positions, metric, longest_plies,
                                         bounds[metric] + slice * positions);
    }
}
