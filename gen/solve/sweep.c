/* Invariants, for the winner in hand:
 * - The open wins are exactly the legal positions with the winner to move that are not yet won,
 *   with like men in every order. So a loser's move that leads outside them loses, or is illegal.
 * - The open losses have only positions that are not yet lost, and that no exit saves any longer.
 * - Only the geometry's kept rows are looked at, counted and journaled. Their twins follow them.
 * - A position leaves its open set when it is found, and goes into the solved journal just then,
 *   unless it is won by a capture that results.c will find again.
 * - A sweep reads the other side's sets, in any chunk, and writes only the mover's, in the chunks
 *   of its own tile. So tiles need no order and no lock, and nor do the chunks of one tile. */
#include "gen/solve/sweep.h"

#include "gen/solve/band.h"
#include "gen/solve/results.h"
#include "tables/index/slice_sets.h"

#include <assert.h>
#include <string.h>

static sit_color mover_of(const sit_sweep *sweep, sit_outcome outcome) {
    return outcome == SIT_WINS ? sweep->winner : sit_opponent(sweep->winner);
}

/* One chunk's share of a sweep. */
typedef struct {
    const sit_sweep *sweep;
    const sit_kernels *kernels;
    sit_band *band;
    sit_journal *solved;
    uint64_t *won_rows;
    sit_own_chunk open;
    sit_surroundings into;
    uint64_t *look_at;  /* rows, by slice; NULL for none */
    uint64_t positions; /* found so far */
    uint32_t chunk;
    bool out_of_memory;
} visit;

#ifndef NDEBUG
/* Whether each of the rows has positions, and none of those is still open. */
static bool has_closed(const visit *here, uint32_t slice, const uint64_t found[64], uint64_t rows) {
    while (rows) {
        int row = sit_pop(&rows);
        if (!found[row] || found[row] & here->open.words[64 * (size_t)slice + (size_t)row])
            return false;
    }
    return true;
}

/* Whether the summary has every row at hand that is not empty. */
static bool is_summarized(const visit *here) {
    const sit_own_chunk *open = &here->open;
    for (size_t word = 0; word < 64 * (size_t)here->sweep->bitmaps.slices; word++)
        if ((!open->strips || open->strips[word / 64 >> open->strip_shift] != SIT_STRIP_AWAY) &&
            open->words[word] && !(open->rows[word / 64] >> word % 64 & 1))
            return false;
    return true;
}
#endif

static void mark_won(const visit *here, uint32_t slice, const uint64_t found[64], uint64_t rows) {
    const sit_geometry *geometry = here->sweep->pass->geometry;
    here->won_rows[slice] |= rows;
    for (int i = 0; i < geometry->twins; i++) {
        sit_twin twin = sit_geometry_twin(geometry, i, slice);
        for (uint64_t left = rows; left;) {
            int row = sit_pop(&left);
            size_t other = sit_twin_row(twin, row);
            uint64_t *words = sit_band_change(here->band, &here->open, (uint32_t)(other / 64));
            words[other % 64] &= ~found[row];
            here->open.rows[other / 64] &= ~((uint64_t)!words[other % 64] << other % 64);
            here->won_rows[other / 64] |= sit_bit(other % 64);
        }
    }
}

static void keep(visit *here, uint32_t slice, const uint64_t found[64], uint64_t rows) {
    assert(has_closed(here, slice, found, rows));
    const sit_sweep *sweep = here->sweep;
    sit_record *record =
        sit_journal_add(here->solved, sweep->pass->pages, slice, sweep->ply, rows, sit_count(rows));
    if (!record) {
        here->out_of_memory = true;
        return;
    }
    here->positions += here->kernels->pack(found, rows, record->set);
    if (sweep->outcome == SIT_WINS)
        mark_won(here, slice, found, rows);
}

/* A winning exit wins at once. A losing one opens its position, which is then looked at. */
static void apply_exit(visit *here, const sit_record *exit, bool found_again) {
    uint64_t *words = sit_band_change(here->band, &here->open, exit->slice);
    const uint64_t *set = exit->set;
    if (here->sweep->outcome == SIT_LOSSES) {
        for (uint64_t rows = exit->rows; rows;)
            words[sit_pop(&rows)] |= *set++;
        here->open.rows[exit->slice] |= exit->rows;
        assert(here->look_at);
        here->look_at[exit->slice] |= exit->rows;
        return;
    }
    uint64_t found[64];
    uint64_t found_rows = 0;
    for (uint64_t rows = exit->rows; rows;) {
        int row = sit_pop(&rows);
        found[row] = *set++ & words[row];
        words[row] ^= found[row];
        found_rows |= (uint64_t)(found[row] != 0) << row;
    }
    /* The first is always kept, so that every distance has an example. */
    if (found_again && here->positions) {
        uint64_t unused[64];
        here->positions += here->kernels->pack(found, found_rows, unused);
        mark_won(here, exit->slice, found, found_rows);
    } else if (found_rows) {
        keep(here, exit->slice, found, found_rows);
    }
}

static uint64_t drop_stalemates(const visit *here, uint32_t slice, uint64_t found[64],
                                uint64_t rows) {
    const sit_geometry *geometry = here->sweep->pass->geometry;
    sit_slice at = sit_slice_at(&geometry->layout, geometry->chunk[here->chunk].king, slice);
    uint64_t safe[64];
    sit_slice_safe(&geometry->layout, &at, here->band->mover, safe);
    for (uint64_t left = rows; left;) {
        int row = sit_pop(&left);
        found[row] &= ~safe[row];
        rows ^= (uint64_t)!found[row] << row;
    }
    return rows;
}

static void look(visit *here, uint32_t first, uint32_t end) {
    const sit_sweep *sweep = here->sweep;
    sit_slice_work work = {.geometry = sweep->pass->geometry,
                           .mover = here->band->mover,
                           .chunk = here->chunk,
                           .set = &here->into};
    for (work.slice = first; work.slice < end; work.slice++) {
        work.rows = here->look_at[work.slice];
        if (!work.rows)
            continue;
        work.open = here->open.words + 64 * (size_t)work.slice;
        uint64_t *open_rows = &here->open.rows[work.slice];
        _Alignas(64) uint64_t found[64];
        uint64_t rows = sweep->outcome == SIT_WINS
                            ? here->kernels->find_wins(&work, found, open_rows)
                            : here->kernels->find_losses(&work, found, open_rows);
        if (!rows)
            continue;
        sit_band_change(here->band, &here->open, work.slice);
        /* The operator takes whole lines, and so may find some twins itself. */
        rows &= work.geometry->kept_rows[work.slice];
        if (sweep->ply == 0)
            rows = drop_stalemates(here, work.slice, found, rows);
        if (rows)
            keep(here, work.slice, found, rows);
    }
}

static bool is_cause(const sit_sweep *sweep, uint32_t chunk) {
    const sit_latest *latest = &sweep->bitmaps.latest[chunk];
    return sweep->outcome == SIT_WINS ? latest->lost[sweep->parity].words != 0 : latest->won;
}

/* Whether a move from the chunk may lead into what the last sweep found. */
static bool reaches_cause(const visit *here) {
    if (!here->sweep->has_cause)
        return false;
    const sit_geometry_chunk *chunk = &here->sweep->pass->geometry->chunk[here->chunk];
    sit_color mover = here->band->mover;
    bool reaches = is_cause(here->sweep, here->chunk);
    for (int i = 0; i < chunk->king_moves[mover]; i++)
        reaches |= is_cause(here->sweep, chunk->after[mover][i].chunk);
    return reaches;
}

/* Lets the processor start on the lines of a bitmap that a record is to change. An empty line asks
 * for the first, which is cheaper than a branch. */
static void expect_record(const uint64_t *words, const sit_record *record) {
    for (size_t row = 0; row < 64; row += 8) {
        size_t at = record->rows >> row & 0xFF ? 64 * (size_t)record->slice + row : 0;
        __builtin_prefetch(words + at, 1);
    }
}

/* One exit's slice is far from the last one's, so slices are asked for well ahead. */
static void apply_exits(visit *here, const sit_record *exit, const sit_record *end) {
    enum { AHEAD_WORDS = 96 };
    bool found_again = sit_leaves_captures(here->sweep->pass);
    for (const sit_record *ahead = exit; exit < end; exit = sit_record_after(exit)) {
        for (; ahead < end && ahead->set - exit->set < AHEAD_WORDS; ahead = sit_record_after(ahead))
            expect_record(here->open.words, ahead);
        apply_exit(here, exit, found_again);
    }
}

static void forget_latest(const visit *here) {
    const sit_sweep *sweep = here->sweep;
    sit_latest *latest = &sweep->bitmaps.latest[here->chunk];
    if (sweep->outcome == SIT_LOSSES) {
        latest->lost[sweep->parity] = sit_span_at_end(here->solved);
    } else if (latest->won) {
        memset(here->won_rows, 0, sweep->bitmaps.slices * sizeof *here->won_rows);
        latest->won = false;
    }
}

/* Marks the rows that may have changed since they were last looked at. */
static void mark_rows(visit *here, bool reaches) {
    const sit_sweep *sweep = here->sweep;
    const sit_geometry *geometry = sweep->pass->geometry;
    here->look_at = sit_band_take_rows(here->band);
    if (!reaches || sweep->everywhere) {
        memset(here->look_at, sweep->everywhere ? 0xFF : 0,
               geometry->slices * sizeof *here->look_at);
        return;
    }
    if (sweep->outcome == SIT_WINS)
        sit_band_lost(here->band, here->chunk, sweep->parity, &here->into);
    else
        sit_band_won(here->band, here->chunk, &here->into);
    here->kernels->rows_reaching(geometry, here->band->mover, here->chunk, &here->into,
                                 here->look_at);
}

/* Drops the rows with nothing open, and brings to hand what the others need. */
static void prepare_to_look(visit *here) {
    const sit_geometry *geometry = here->sweep->pass->geometry;
    assert(here->open.rows);
    uint64_t any = 0;
    for (size_t slice = 0, end = geometry->slices; slice < end; slice++)
        any |= here->look_at[slice] &= here->open.rows[slice] & geometry->kept_rows[slice];
    if (!any) {
        here->look_at = NULL;
        return;
    }
    sit_band_fetch(here->band, &here->open, here->look_at);
    if (here->sweep->outcome == SIT_LOSSES)
        sit_band_not_won(here->band, here->chunk, &here->into);
}

/* Applies the chunk's exits, and settles what is to be looked at. */
static void begin(visit *here) {
    const sit_sweep *sweep = here->sweep;
    forget_latest(here);
    sit_cursor *exits = &sweep->next_exit[sweep->outcome][here->chunk];
    bool has_exits = sweep->applies_exits && exits->next_ply <= sweep->ply;
    bool reaches = reaches_cause(here);
    if (!reaches && !sweep->everywhere && !has_exits)
        return;
    here->open = sit_band_own(here->band, sweep->outcome, here->chunk);
    if (reaches || sweep->everywhere || sweep->outcome == SIT_LOSSES)
        mark_rows(here, reaches);
    for (const sit_record *exit, *end;
         has_exits && (exit = sit_cursor_next_run_at(exits, here->band->io, sweep->ply, &end));)
        apply_exits(here, exit, end);
    if (here->look_at)
        prepare_to_look(here);
}

static void finish(const visit *here) {
    sit_band_give_back(here->band, &here->open);
    if (!here->positions)
        return;
    const sit_sweep *sweep = here->sweep;
    const sit_pass *pass = sweep->pass;
    sit_scratch *scratch = pass->scratch[here->band->io->team.worker];
    sit_color mover = here->band->mover;
    assert(is_summarized(here));
    sit_latest *latest = &sweep->bitmaps.latest[here->chunk];
    if (sweep->outcome == SIT_WINS)
        latest->won = true;
    else
        sit_span_extend(&latest->lost[sweep->parity], here->solved);
    scratch->counts.placements[mover][sit_outcome_score(sweep->outcome, sweep->ply)] +=
        here->positions * pass->geometry->chunk[here->chunk].weight;
    sit_journals_settle(&pass->solved, &scratch->io, mover, sweep->outcome, here->chunk);
}

/* What is done to some chunks of a tile. */
typedef sit_status section_work(sit_sweep *sweep, sit_band *band, const uint16_t *chunks,
                                size_t count, sit_error *error);

typedef struct {
    sit_sweep *sweep;
    sit_color mover;
    section_work *work;
} tour;

typedef struct {
    const tour *all;
    sit_band_room *room;
    const uint16_t *chunks;
    uint32_t count, sections;
} tile_job;

static sit_status do_section(void *context, int worker, uint32_t section, sit_error *error) {
    const tile_job *tile = context;
    sit_sweep *sweep = tile->all->sweep;
    const sit_pass *pass = sweep->pass;
    sit_band band = {pass, &sweep->bitmaps, tile->room, pass->io[worker], tile->all->mover};
    uint32_t first = sit_section_start(tile->count, section, tile->sections);
    uint32_t end = sit_section_start(tile->count, section + 1, tile->sections);
    return tile->all->work(sweep, &band, tile->chunks + first, end - first, error);
}

static sit_status do_tile(void *context, int worker, uint32_t tile, sit_error *error) {
    const tour *all = context;
    const sit_pass *pass = all->sweep->pass;
    const sit_tiles *tiles = &all->sweep->tiles[all->mover];
    uint32_t count = tiles->first[tile + 1] - tiles->first[tile];
    sit_band_room room;
    sit_band_room_open(&room, pass->scratch[worker]);
    tile_job job = {all, &room, tiles->chunk + tiles->first[tile], count,
                    sit_pass_sections(pass, count)};
    sit_status status = sit_pool_share(pass->pool, worker, job.sections, do_section, &job, error);
    sit_band_room_close(&room);
    return status;
}

static sit_status do_tiles(tour all, sit_error *error) {
    return sit_pass_lead(all.sweep->pass, all.sweep->tiles[all.mover].count, do_tile, &all, error);
}

static sit_status sweep_chunks(sit_sweep *sweep, sit_band *band, const uint16_t *chunks,
                               size_t count, sit_error *error) {
    /* What a tile reads for this many slices stays in the processor's own cache. */
    enum { STRIDE_SLICES = 32 };
    const sit_pass *pass = sweep->pass;
    uint32_t slices = pass->geometry->slices;
    for (size_t i = 0; i < count && sweep->applies_exits; i++)
        sit_cursor_expect(&sweep->next_exit[sweep->outcome][chunks[i]], sweep->ply);
    visit visits[SIT_TILE_CHUNKS];
    for (size_t i = 0; i < count; i++) {
        uint32_t chunk = chunks[i];
        visits[i] = (visit){.sweep = sweep,
                            .kernels = pass->kernels,
                            .band = band,
                            .chunk = chunk,
                            .solved = &pass->solved.of[band->mover][sweep->outcome][chunk],
                            .won_rows = sweep->bitmaps.won_rows + (size_t)chunk * slices};
        begin(&visits[i]);
    }
    uint32_t stride = slices < STRIDE_SLICES ? slices : STRIDE_SLICES;
    for (uint32_t slice = 0; slice < slices; slice += stride)
        for (size_t i = 0; i < count; i++)
            if (visits[i].look_at)
                look(&visits[i], slice, slice + stride);
    for (size_t i = 0; i < count; i++) {
        if (visits[i].out_of_memory)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        if (visits[i].positions && !sweep->found_any)
            sweep->found_any = true;
        finish(&visits[i]);
    }
    return sit_spill_status(band->io, error);
}

sit_status sit_sweep_run(sit_sweep *sweep, bool *found_any, sit_error *error) {
    assert(sweep->outcome == SIT_LOSSES || !sweep->everywhere);
    sweep->found_any = false;
    sit_status status =
        do_tiles((tour){sweep, mover_of(sweep, sweep->outcome), sweep_chunks}, error);
    *found_any = sweep->found_any;
    return status;
}

void sit_sweep_rewind_exits(const sit_sweep *sweep) {
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (uint32_t chunk = 0; chunk < sweep->pass->geometry->layout.chunks; chunk++)
            sweep->next_exit[outcome][chunk] =
                sit_journals_start(&sweep->pass->exits, mover_of(sweep, outcome), outcome, chunk);
}

static void reset_chunk(sit_band *band, uint32_t chunk) {
    const sit_geometry *geometry = band->pass->geometry;
    sit_own_chunk losses = sit_band_own(band, SIT_LOSSES, chunk);
    sit_band_clear(band, &losses);
    sit_own_chunk wins = sit_band_own(band, SIT_WINS, chunk);
    sit_band_clear(band, &wins);
    for (uint32_t slice = 0; slice < geometry->slices; slice++) {
        sit_slice at = sit_slice_at(&geometry->layout, geometry->chunk[chunk].king, slice);
        if (!at.possible)
            continue;
        sit_slice_safe(&geometry->layout, &at, sit_opponent(band->mover),
                       sit_band_change(band, &wins, slice));
        wins.rows[slice] = ~0ULL;
    }
    sit_band_give_back(band, &wins);
}

static sit_status reset_chunks(sit_sweep *sweep, sit_band *band, const uint16_t *chunks,
                               size_t count, sit_error *error) {
    (void)sweep;
    for (size_t i = 0; i < count; i++)
        reset_chunk(band, chunks[i]);
    return sit_spill_status(band->io, error);
}

sit_status sit_sweep_reset(sit_sweep *sweep, sit_error *error) {
    return do_tiles((tour){sweep, sweep->winner, reset_chunks}, error);
}

void sit_sweep_recall_losses(const sit_sweep *sweep) {
    const sit_journal *losses = sweep->pass->solved.of[!sweep->winner][SIT_LOSSES];
    for (uint32_t chunk = 0; chunk < sweep->bitmaps.chunks; chunk++)
        sweep->bitmaps.latest[chunk].lost[0] = (sit_span){.words = losses[chunk].words};
}
