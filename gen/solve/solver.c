/* One winner is solved at a time. After ply n, every win and loss of n plies or fewer is final.
 *
 * Each ply finds the losses first, from the wins of the ply before, and then the wins, from the
 * losses of the ply before. For DTM only one of the two has any work.
 *
 * Once the true results are final, the cursed exits come in and the plies go on without a limit.
 * What they find is cursed and has no distance, so there the losses follow at once from the wins.
 */
#include "gen/solve/solver.h"

#include "gen/solve/sweep.h"

#include <stdlib.h>
#include <string.h>

typedef enum { MATES, TRUE_RESULTS, CURSED_RESULTS } phase;

/* Where the solve stands between two plies. With the bitmaps, it is what a checkpoint needs. */
typedef struct {
    int winner; /* 2 when both are done */
    phase phase;
    int ply;        /* the last one done in this run; -1 before the run is set up */
    bool won, lost; /* whether that ply found any */
    bool cut_short; /* the move rule stopped a run that had more to find */
    int plies_done;
} solve_state;

typedef struct {
    solve_state at;
    sit_sweep sweep;
    sit_chunk_store *saved[3];
    const sit_counts *counts;
    int limit_plies; /* 0 for none */
} solver;

static sit_status allocate(sit_sweep *sweep, sit_error *error) {
    const sit_pass *pass = sweep->pass;
    size_t chunks = pass->geometry->layout.chunks;
    sweep->next_exit[0] = calloc(2 * chunks, sizeof(sit_cursor));
    if (!sweep->next_exit[0])
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sweep->next_exit[1] = sweep->next_exit[0] + chunks;
    return sit_bitmaps_open(&sweep->bitmaps, &pass->geometry->layout, pass->budget.bitmaps,
                            pass->nameless_path, error);
}

static bool has_exits(const solver *self, sit_outcome outcome, int ply) {
    return self->counts->exits[self->at.winner ^ (int)outcome][outcome][ply] != 0;
}

static bool has_exits_between(const solver *self, int first_ply, int last_ply) {
    for (int ply = first_ply; ply <= last_ply; ply++)
        if (has_exits(self, SIT_WINS, ply) || has_exits(self, SIT_LOSSES, ply))
            return true;
    return false;
}

/* Sweeps for one outcome of the ply in hand, if there is any cause to. */
static sit_status half_ply(solver *self, sit_outcome outcome, bool has_cause, bool *found_any,
                           sit_error *error) {
    sit_sweep *sweep = &self->sweep;
    const solve_state *at = &self->at;
    bool cursed = at->phase == CURSED_RESULTS;
    sweep->outcome = outcome;
    sweep->ply = cursed ? SIT_CURSED_PLY : at->ply;
    sweep->applies_exits = (!cursed || at->ply == 1) && has_exits(self, outcome, sweep->ply);
    sweep->has_cause = has_cause;
    sweep->everywhere = outcome == SIT_LOSSES && at->ply == (cursed ? 1 : 0);
    sweep->parity = cursed ? 0 : (at->ply + (outcome == SIT_WINS)) % 2;
    *found_any = false;
    return has_cause || sweep->everywhere || sweep->applies_exits
               ? sit_sweep_run(sweep, found_any, error)
               : SIT_OK;
}

static sit_status next_cursed_ply(solver *self, sit_error *error) {
    solve_state *at = &self->at;
    at->ply++;
    at->plies_done++;
    bool won = false;
    sit_status status = half_ply(self, SIT_WINS, true, &won, error);
    return status == SIT_OK ? half_ply(self, SIT_LOSSES, won, &at->lost, error) : status;
}

static sit_status next_ply(solver *self, sit_error *error) {
    solve_state *at = &self->at;
    if (at->ply == SIT_MAX_PLIES)
        return sit_fail(error, SIT_SYSTEM, "a mate is longer than the format's %d plies",
                        SIT_MAX_PLIES);
    bool won = at->won;
    bool lost = at->lost;
    at->ply++;
    at->plies_done++;
    sit_status status = half_ply(self, SIT_LOSSES, won, &at->lost, error);
    return status == SIT_OK ? half_ply(self, SIT_WINS, lost, &at->won, error) : status;
}

/* Does ply 0. */
static sit_status start_run(solver *self, sit_error *error) {
    solve_state *at = &self->at;
    at->ply = 0;
    at->won = false;
    self->sweep.winner = (sit_color)at->winner;
    sit_sweep_rewind_exits(&self->sweep);
    if (at->phase == MATES) {
        sit_status status = sit_sweep_reset(&self->sweep, error);
        return status == SIT_OK ? half_ply(self, SIT_LOSSES, false, &at->lost, error) : status;
    }
    if (at->phase == CURSED_RESULTS) {
        at->lost = true;
        sit_sweep_recall_losses(&self->sweep);
    }
    return SIT_OK;
}

static void next_winner(solver *self) {
    const sit_pass *pass = self->sweep.pass;
    int winner = self->at.winner;
    for (uint32_t chunk = 0; chunk < pass->geometry->layout.chunks; chunk++) {
        sit_journal_clear(&pass->exits.of[winner][SIT_WINS][chunk], pass->pages);
        sit_journal_clear(&pass->exits.of[!winner][SIT_LOSSES][chunk], pass->pages);
    }
    self->at = (solve_state){.winner = winner + 1, .ply = -1, .plies_done = self->at.plies_done};
}

static void next_run(solver *self) {
    const sit_pass *pass = self->sweep.pass;
    solve_state *at = &self->at;
    at->ply = -1;
    if (at->phase == MATES && !sit_rules_drawn_by_material(pass->options->rules, pass->material)) {
        at->phase = TRUE_RESULTS;
    } else if (at->phase == TRUE_RESULTS &&
               (at->cut_short || has_exits_between(self, SIT_CURSED_PLY, SIT_CURSED_PLY))) {
        at->phase = CURSED_RESULTS;
    } else {
        next_winner(self);
    }
}

static sit_status go_on(solver *self, sit_error *error) {
    solve_state *at = &self->at;
    if (at->ply < 0)
        return start_run(self, error);
    bool more = at->won || at->lost;
    if (at->phase == TRUE_RESULTS) {
        more = more || has_exits_between(self, at->ply + 1, SIT_MAX_PLIES);
        if (more && self->limit_plies && at->ply == self->limit_plies) {
            at->cut_short = true;
            more = false;
        }
    }
    if (more && at->phase != MATES)
        return at->phase == CURSED_RESULTS ? next_cursed_ply(self, error) : next_ply(self, error);
    next_run(self);
    return SIT_OK;
}

static sit_status save(solver *self, sit_error *error) {
    sit_buffer state = {0};
    sit_put_bytes(&state, &self->at, sizeof self->at);
    sit_status status = sit_pass_save(self->sweep.pass, SIT_SOLVING, &state, self->saved, error);
    free(state.data);
    sit_sweep_rewind_exits(&self->sweep); /* the journals have moved to disk */
    return status;
}

static sit_status resume(solver *self, sit_error *error) {
    sit_reader state = sit_pass_saved_state(self->sweep.pass, SIT_SOLVING);
    const uint8_t *saved = sit_get_bytes(&state, sizeof self->at);
    if (!saved)
        return SIT_OK;
    memcpy(&self->at, saved, sizeof self->at);
    self->sweep.winner = (sit_color)self->at.winner;
    sit_sweep_rewind_exits(&self->sweep);
    return sit_checkpoint_restore(self->sweep.pass->checkpoint, self->saved, error);
}

sit_status sit_solve(sit_pass *pass, sit_error *error) {
    solver self = {.at = {.ply = -1},
                   .sweep.pass = pass,
                   .counts = sit_pass_gather_counts(pass),
                   .limit_plies =
                       pass->metric == SIT_WDL ? pass->options->rules->move_rule_plies : 0};
    sit_pass_report(pass, SIT_STAGE_SOLVING, 0);
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++)
        sit_tiles_lay(&self.sweep.tiles[mover], pass->geometry, mover, pass->budget.leaders);
    self.saved[0] = &self.sweep.bitmaps.summaries;
    self.saved[1] = &self.sweep.bitmaps.open;
    sit_status status = allocate(&self.sweep, error);
    if (status == SIT_OK)
        status = resume(&self, error);
    while (status == SIT_OK && self.at.winner < 2) {
        sit_pass_report(pass, SIT_STAGE_SOLVING, self.at.plies_done / (self.at.plies_done + 40.0));
        status = go_on(&self, error);
        if (status == SIT_OK && self.at.winner < 2 && sit_checkpoint_due(pass->checkpoint))
            status = save(&self, error);
    }
    free(self.sweep.next_exit[0]);
    sit_bitmaps_close(&self.sweep.bitmaps);
    return status;
}
