/* Invariants, for the winner in hand:
 * - open[SIT_WINS] is exactly the legal positions with the winner to move that are not yet won. So
 *   a loser's move that leads outside it loses, or is illegal.
 * - open[SIT_LOSSES] has only positions that are not yet lost, and that no exit saves any longer.
 * - A position leaves its open set when it is found, and goes into the solved journal just then.
 * - A bitmap's summary has at least its rows and chunks that are not empty.
 * - A sweep reads the other side's bitmaps, in any chunk, and writes only the mover's, in the
 * chunks of its own tile. So tiles need no order and no lock. */
#include "gen/solve/sweep.h"

#include "tables/index/slice_sets.h"

#include <assert.h>
#include <string.h>

static sit_color mover_of(const sit_sweep *sweep, sit_outcome outcome) {
    return outcome == SIT_WINS ? sweep->winner : sit_opponent(sweep->winner);
}

/* The part of a slice that a sweep looks at: its rows, and for each line the bit man's squares. */
static uint64_t find_allowed(const sit_sweep *sweep, uint32_t slice, uint64_t allowed[8]) {
    if (sweep->advance != SIT_ANY_ADVANCE)
        return sit_slice_at_advance(&sweep->pass->frame->layout, sweep->advance, slice, allowed);
    memset(allowed, 0xFF, 8 * sizeof *allowed);
    return ~0ULL;
}

/* One chunk's share of a sweep. */
typedef struct {
    const sit_sweep *sweep;
    const sit_kernels *kernels;
    sit_color mover;
    uint32_t chunk;
    size_t first_slice;
    uint64_t *look_at;  /* rows, by slice; NULL for none */
    uint64_t positions; /* found so far */
    bool out_of_memory;
} visit;

#ifndef NDEBUG
/* Whether each of the rows has positions, and none of those is still open. */
static bool has_closed(const visit *here, uint32_t slice, const uint64_t found[64], uint64_t rows) {
    const uint64_t *open = here->sweep->open[here->sweep->outcome].words;
    while (rows) {
        int row = sit_pop(&rows);
        if (!found[row] || found[row] & open[64 * (here->first_slice + slice) + (size_t)row])
            return false;
    }
    return true;
}

/* Whether the summary has every row of the chunk that is not empty. */
static bool is_summarized(const visit *here, const sit_bitmap *bitmap) {
    size_t end = here->first_slice + here->sweep->pass->frame->slices;
    for (size_t word = 64 * here->first_slice; bitmap->words && word < 64 * end; word++)
        if (bitmap->words[word] && !(bitmap->rows[word / 64] >> word % 64 & 1))
            return false;
    return true;
}
#endif

static void keep(visit *here, uint32_t slice, const uint64_t found[64], uint64_t rows) {
    if (!rows)
        return;
    assert(has_closed(here, slice, found, rows));
    const sit_sweep *sweep = here->sweep;
    sit_record *record =
        sit_journal_add(&sweep->pass->solved.of[here->mover][sweep->outcome][here->chunk],
                        sweep->pass->pages, slice, sweep->ply, rows, sit_count(rows));
    if (!record) {
        here->out_of_memory = true;
        return;
    }
    here->positions += here->kernels->pack(found, rows, record->set);
    sweep->found->rows[here->first_slice + slice] |= rows;
    if (!sweep->found->words)
        return;
    uint64_t *words = sweep->found->words + 64 * (here->first_slice + slice);
    while (rows) {
        int row = sit_pop(&rows);
        words[row] = found[row];
    }
}

static void forget_found(const visit *here) {
    const sit_bitmap *found = here->sweep->found;
    for (size_t i = 0; i < here->sweep->pass->frame->slices; i++) {
        size_t slice = here->first_slice + i;
        for (uint64_t rows = found->words ? found->rows[slice] : 0; rows;)
            found->words[64 * slice + (size_t)sit_pop(&rows)] = 0;
        found->rows[slice] = 0;
    }
}

/* A winning exit wins at once. A losing one opens its position, which is then looked at. */
static void apply_exit(visit *here, const sit_record *exit) {
    const sit_bitmap *open = &here->sweep->open[here->sweep->outcome];
    uint64_t *words = open->words + 64 * (here->first_slice + exit->slice);
    uint64_t allowed[8];
    if (!(find_allowed(here->sweep, exit->slice, allowed) & exit->rows))
        return;
    const uint64_t *set = exit->set;
    if (here->sweep->outcome == SIT_LOSSES) {
        for (uint64_t rows = exit->rows; rows;) {
            int row = sit_pop(&rows);
            words[row] |= *set++ & allowed[row >> 3];
        }
        open->rows[here->first_slice + exit->slice] |= exit->rows;
        assert(here->look_at);
        here->look_at[exit->slice] |= exit->rows;
        return;
    }
    uint64_t found[64];
    uint64_t found_rows = 0;
    for (uint64_t rows = exit->rows; rows;) {
        int row = sit_pop(&rows);
        found[row] = *set++ & allowed[row >> 3] & words[row];
        words[row] ^= found[row];
        found_rows |= (uint64_t)(found[row] != 0) << row;
    }
    keep(here, exit->slice, found, found_rows);
}

static uint64_t drop_stalemates(const visit *here, uint32_t slice, uint64_t found[64],
                                uint64_t rows) {
    const sit_frame *frame = here->sweep->pass->frame;
    sit_slice at = sit_slice_at(&frame->layout, frame->chunk[here->chunk].king, slice);
    uint64_t safe[64];
    sit_slice_safe(&frame->layout, &at, here->mover, safe);
    for (uint64_t left = rows; left;) {
        int row = sit_pop(&left);
        found[row] &= ~safe[row];
        rows ^= (uint64_t)!found[row] << row;
    }
    return rows;
}

static void look(visit *here, uint32_t first, uint32_t end) {
    const sit_sweep *sweep = here->sweep;
    const sit_bitmap *open = &sweep->open[sweep->outcome];
    const sit_bitmap *into = sweep->outcome == SIT_WINS ? sweep->cause : &sweep->open[SIT_WINS];
    uint64_t allowed[8];
    sit_step step = {.frame = sweep->pass->frame,
                     .mover = here->mover,
                     .chunk = here->chunk,
                     .set = into->words,
                     .set_rows = into->rows,
                     .allowed = allowed};
    for (step.slice = first; step.slice < end; step.slice++) {
        uint64_t *open_rows = &open->rows[here->first_slice + step.slice];
        step.rows = here->look_at[step.slice] & *open_rows;
        if (!step.rows || !(step.rows &= find_allowed(sweep, step.slice, allowed)))
            continue;
        step.open = open->words + 64 * (here->first_slice + step.slice);
        _Alignas(64) uint64_t found[64];
        uint64_t rows = sweep->outcome == SIT_WINS
                            ? here->kernels->find_wins(&step, found, open_rows)
                            : here->kernels->find_losses(&step, found, open_rows);
        if (rows && sweep->ply == 0)
            rows = drop_stalemates(here, step.slice, found, rows);
        keep(here, step.slice, found, rows);
    }
}

/* Whether a move from the chunk may lead into what the last sweep found. */
static bool reaches_cause(const visit *here) {
    const sit_bitmap *cause = here->sweep->cause;
    if (!cause)
        return false;
    const sit_frame_chunk *chunk = &here->sweep->pass->frame->chunk[here->chunk];
    bool reaches = cause->chunks[here->chunk];
    for (int i = 0; i < chunk->king_moves[here->mover]; i++)
        reaches |= cause->chunks[chunk->after[here->mover][i].chunk];
    return reaches;
}

/* An empty line asks for the first, which is cheaper than a branch. */
static void ask_for_lines(const uint64_t *words, const sit_record *record) {
    for (size_t row = 0; row < 64; row += 8) {
        size_t at = record->rows >> row & 0xFF ? 64 * (size_t)record->slice + row : 0;
        __builtin_prefetch(words + at, 1);
    }
}

/* One exit's slice is far from the last one's, so slices are asked for well ahead. */
static void apply_exits(visit *here, const sit_record *exit, const sit_record *end) {
    enum { AHEAD_WORDS = 96 };
    const uint64_t *words = here->sweep->open[here->sweep->outcome].words + 64 * here->first_slice;
    for (const sit_record *ahead = exit; exit < end; exit = sit_record_after(exit)) {
        for (; ahead < end && ahead->set - exit->set < AHEAD_WORDS; ahead = sit_record_after(ahead))
            ask_for_lines(words, ahead);
        apply_exit(here, exit);
    }
}

/* Applies the chunk's exits, and marks in `rows` what is to be looked at. */
static void begin(visit *here, sit_spill_io *io, uint64_t *rows) {
    const sit_sweep *sweep = here->sweep;
    const sit_frame *frame = sweep->pass->frame;
    if (sweep->found->chunks[here->chunk]) {
        forget_found(here);
        sweep->found->chunks[here->chunk] = false;
    }

    sit_cursor *exits = &sweep->next_exit[sweep->outcome][here->chunk];
    const sit_record *end = NULL;
    const sit_record *exit =
        sweep->applies_exits ? sit_cursor_next_run_at(exits, io, sweep->ply, &end) : NULL;
    bool reaches = reaches_cause(here);
    if (reaches || sweep->everywhere || (exit && sweep->outcome == SIT_LOSSES))
        here->look_at = rows;
    if (reaches && !sweep->everywhere)
        here->kernels->rows_reaching(frame, here->mover, here->chunk, sweep->cause->rows, rows);
    else if (here->look_at)
        memset(rows, sweep->everywhere ? 0xFF : 0, frame->slices * sizeof *rows);
    for (; exit; exit = sit_cursor_next_run_at(exits, io, sweep->ply, &end))
        apply_exits(here, exit, end);
}

static void finish(const visit *here, sit_scratch *scratch) {
    if (!here->positions)
        return;
    const sit_sweep *sweep = here->sweep;
    const sit_pass *pass = sweep->pass;
    assert(is_summarized(here, &sweep->open[sweep->outcome]) && is_summarized(here, sweep->found));
    sweep->found->chunks[here->chunk] = true;
    scratch->counts.placements[here->mover][sit_outcome_score(sweep->outcome, sweep->ply)] +=
        here->positions * pass->frame->chunk[here->chunk].weight;
    sit_journals_settle(&pass->solved, &scratch->io, here->mover, sweep->outcome, here->chunk);
}

static sit_status sweep_tile(void *context, int worker, uint32_t tile, sit_error *error) {
    /* What a tile reads for this many slices stays in the processor's own cache. */
    enum { STRIDE_SLICES = 32 };
    const sit_sweep *sweep = context;
    uint32_t slices = sweep->pass->frame->slices;
    sit_scratch *scratch = sweep->pass->scratch[worker];
    sit_color mover = mover_of(sweep, sweep->outcome);
    const sit_tiles *tiles = &sweep->tiles[mover];
    size_t count = tiles->first[tile + 1] - tiles->first[tile];
    visit visits[SIT_TILE_CHUNKS];
    for (size_t i = 0; i < count; i++) {
        uint32_t chunk = tiles->chunk[tiles->first[tile] + i];
        visits[i] = (visit){.sweep = sweep,
                            .kernels = sweep->pass->kernels,
                            .mover = mover,
                            .chunk = chunk,
                            .first_slice = (size_t)chunk * slices};
        begin(&visits[i], &scratch->io, scratch->rows + i * slices);
    }
    uint32_t stride = slices < STRIDE_SLICES ? slices : STRIDE_SLICES;
    for (uint32_t slice = 0; slice < slices; slice += stride)
        for (size_t i = 0; i < count; i++)
            if (visits[i].look_at)
                look(&visits[i], slice, slice + stride);
    for (size_t i = 0; i < count; i++) {
        if (visits[i].out_of_memory)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        finish(&visits[i], scratch);
    }
    return sit_spill_status(&scratch->io, error);
}

sit_status sit_sweep_run(sit_sweep *sweep, bool *found_any, sit_error *error) {
    assert(sweep->found != sweep->cause);
    assert((sweep->outcome == SIT_LOSSES) == (sweep->found->words != NULL));
    assert(sweep->outcome == SIT_LOSSES || !sweep->everywhere);
    uint32_t tiles = sweep->tiles[mover_of(sweep, sweep->outcome)].count;
    sit_status status = sit_pool_run(sweep->pass->pool, tiles, sweep_tile, sweep, error);
    *found_any = memchr(sweep->found->chunks, true, sweep->pass->frame->layout.chunks) != NULL;
    return status;
}

void sit_sweep_rewind_exits(const sit_sweep *sweep) {
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (uint32_t chunk = 0; chunk < sweep->pass->frame->layout.chunks; chunk++)
            sweep->next_exit[outcome][chunk] =
                sit_journals_start(&sweep->pass->exits, mover_of(sweep, outcome), outcome, chunk);
}

static sit_status reset_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    (void)worker, (void)error;
    const sit_sweep *sweep = context;
    const sit_frame *frame = sweep->pass->frame;
    for (uint32_t i = 0; i < frame->slices; i++) {
        size_t slice = (size_t)chunk * frame->slices + i;
        sit_slice at = sit_slice_at(&frame->layout, frame->chunk[chunk].king, i);
        sit_slice_safe(&frame->layout, &at, sit_opponent(sweep->winner),
                       sweep->open[SIT_WINS].words + 64 * slice);
        sweep->open[SIT_WINS].rows[slice] = at.possible ? ~0ULL : 0;
        if (sweep->open[SIT_LOSSES].rows[slice])
            memset(sweep->open[SIT_LOSSES].words + 64 * slice, 0, 64 * sizeof(uint64_t));
        sweep->open[SIT_LOSSES].rows[slice] = 0;
    }
    return SIT_OK;
}

sit_status sit_sweep_reset(sit_sweep *sweep, sit_error *error) {
    return sit_pool_run(sweep->pass->pool, sweep->pass->frame->layout.chunks, reset_chunk, sweep,
                        error);
}

static sit_status recall_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const sit_sweep *sweep = context;
    const sit_bitmap *lost = &sweep->lost[0];
    sit_spill_io *io = &sweep->pass->scratch[worker]->io;
    sit_cursor cursor =
        sit_journals_start(&sweep->pass->solved, sit_opponent(sweep->winner), SIT_LOSSES, chunk);
    for (const sit_record *record; (record = sit_cursor_next(&cursor, io));) {
        size_t slice = (size_t)chunk * sweep->pass->frame->slices + record->slice;
        const uint64_t *set = record->set;
        for (uint64_t rows = record->rows; rows;)
            lost->words[64 * slice + (size_t)sit_pop(&rows)] |= *set++;
        lost->rows[slice] |= record->rows;
        lost->chunks[chunk] = true;
    }
    return sit_spill_status(io, error);
}

sit_status sit_sweep_recall_losses(sit_sweep *sweep, sit_error *error) {
    return sit_pool_run(sweep->pass->pool, sweep->pass->frame->layout.chunks, recall_chunk, sweep,
                        error);
}
