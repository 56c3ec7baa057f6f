/* One winner is solved at a time. After ply n, every win and loss of n plies or fewer is final.
 *
 * Each ply finds the losses first, from the wins of the ply before, and then the wins, from the
 * losses of the ply before. For DTM only one of the two has any work.
 *
 * Under a move rule a pawn's step restarts the distance. So the positions are taken by how far
 * their pawns have advanced, furthest first: a step then leads to a final result, and starting the
 * plies afresh from all the losses so far makes it a win in one.
 *
 * Once the true results are final, the cursed exits come in and the plies go on without a limit.
 * What they find is cursed. */
#include "gen/solver.h"

#include "gen/sweep.h"

typedef struct {
    sit_sweep sweep;
    sit_region region;
    bool exit_at[2][SIT_CURSED_PLY + 1]; /* by outcome */
    int last_exit_ply;
    int plies_run;
    bool cut_short; /* the move rule stopped a run of plies that had more to find */
} solver;

static sit_status allocate(solver *self, sit_error *error) {
    sit_sweep *sweep = &self->sweep;
    size_t chunks = sweep->pass->frame->layout.chunks;
    size_t slices = chunks * sweep->pass->frame->slices;
    sit_bitmap *bitmaps[] = {&sweep->open[0], &sweep->open[1], &sweep->lost[0], &sweep->lost[1],
                             &sweep->won};
    enum { WITH_WORDS = 4, ALL = 5 };
    enum { GAP_WORDS = 8 * 17 };
    size_t words = WITH_WORDS * (64 * slices + GAP_WORDS) + ALL * slices;
    sit_status status = sit_region_new(
        &self->region, words * sizeof(uint64_t) + chunks * (2 * sizeof(sit_cursor) + ALL), error);
    if (status != SIT_OK)
        return status;
    /* The operator reads a little way past the ends of a bitmap. The gap is also an odd number of
     * cache lines, so that the same slice of each bitmap falls in different cache sets. */
    uint64_t *next = self->region.data;
    for (int i = 0; i < WITH_WORDS; i++, next += 64 * slices + GAP_WORDS)
        bitmaps[i]->words = next;
    for (int i = 0; i < ALL; i++, next += slices)
        bitmaps[i]->rows = next;
    sweep->next_exit[0] = (sit_cursor *)next;
    sweep->next_exit[1] = sweep->next_exit[0] + chunks;
    for (size_t i = 0; i < ALL; i++)
        bitmaps[i]->chunks = (bool *)(sweep->next_exit[1] + chunks) + i * chunks;
    return SIT_OK;
}

static void gather_exit_plies(solver *self) {
    const sit_pass *pass = self->sweep.pass;
    self->last_exit_ply = 0;
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        sit_color side = self->sweep.winner ^ outcome;
        for (int ply = 0; ply <= SIT_CURSED_PLY; ply++) {
            bool any = false;
            for (int worker = 0; worker < sit_pool_threads(pass->pool); worker++)
                any |= pass->scratch[worker]->exit_at[side][outcome][ply];
            self->exit_at[outcome][ply] = any;
            if (any && ply < SIT_CURSED_PLY && ply > self->last_exit_ply)
                self->last_exit_ply = ply;
        }
    }
}

/* Sweeps for one outcome if there is any cause to, and points `*latest` at what it finds. */
static sit_status half_ply(solver *self, sit_outcome outcome, bool exits_due, sit_bitmap *found,
                           const sit_bitmap *cause, const sit_bitmap **latest, sit_error *error) {
    sit_sweep *sweep = &self->sweep;
    sweep->outcome = outcome;
    sweep->found = found;
    sweep->cause = cause;
    bool any = false;
    sit_status status = SIT_OK;
    if (cause || sweep->everywhere || (exits_due && self->exit_at[outcome][sweep->ply]))
        status = sit_sweep_run(sweep, &any, error);
    sweep->everywhere = false;
    *latest = any ? found : NULL;
    return status;
}

/* Runs from ply 1, with `lost` as the losses of ply 0. A limit of 0 is none. */
static sit_status run_plies(solver *self, const sit_bitmap *lost, bool cursed, int limit_plies,
                            sit_error *error) {
    sit_sweep *sweep = &self->sweep;
    const sit_bitmap *won = NULL;
    int last_exit_ply = cursed ? 1 : self->last_exit_ply;
    for (int ply = 1; won || lost || ply <= last_exit_ply || sweep->everywhere; ply++) {
        if (limit_plies && ply > limit_plies) {
            self->cut_short = true;
            break;
        }
        if (!cursed && ply > SIT_MAX_PLIES)
            return sit_fail(error, SIT_SYSTEM, "a mate is longer than the format's %d plies",
                            SIT_MAX_PLIES);
        self->plies_run++;
        sit_pass_report(sweep->pass, SIT_STAGE_SOLVING, self->plies_run / (self->plies_run + 40.0));
        sweep->ply = cursed ? SIT_CURSED_PLY : ply;
        bool exits_due = ply <= last_exit_ply;
        const sit_bitmap *lost_before = lost;
        sit_status status =
            half_ply(self, SIT_LOSSES, exits_due, &sweep->lost[ply % 2], won, &lost, error);
        if (status == SIT_OK)
            status = half_ply(self, SIT_WINS, exits_due, &sweep->won, lost_before, &won, error);
        if (status != SIT_OK)
            return status;
    }
    return SIT_OK;
}

static sit_status run_from_all_losses(solver *self, int advance, bool cursed, int limit_plies,
                                      sit_error *error) {
    sit_status status = sit_sweep_rewind(&self->sweep, error);
    self->sweep.advance = advance;
    self->sweep.everywhere = true;
    return status == SIT_OK ? run_plies(self, &self->sweep.lost[0], cursed, limit_plies, error)
                            : status;
}

static sit_status solve_winner(solver *self, sit_error *error) {
    sit_sweep *sweep = &self->sweep;
    const sit_pass *pass = sweep->pass;
    const sit_rules *rules = pass->options->rules;
    gather_exit_plies(self);
    self->cut_short = false;
    sweep->advance = SIT_ANY_ADVANCE;
    sweep->ply = 0;
    sweep->everywhere = true;
    const sit_bitmap *mated = NULL;
    sit_status status = sit_sweep_reset(sweep, error);
    if (status == SIT_OK)
        status = half_ply(self, SIT_LOSSES, true, &sweep->lost[0], NULL, &mated, error);
    if (status != SIT_OK || sit_rules_drawn_by_material(rules, pass->material))
        return status;

    int limit_plies = pass->metric == SIT_WDL ? rules->move_rule_plies : 0;
    int advance = limit_plies ? sit_sweep_last_advance(&pass->frame->layout) : 0;
    if (advance == 0)
        status = run_plies(self, mated, false, limit_plies, error);
    else
        for (; advance >= 0 && status == SIT_OK; advance--)
            status = run_from_all_losses(self, advance, false, limit_plies, error);

    if (status == SIT_OK && (self->cut_short || self->exit_at[SIT_WINS][SIT_CURSED_PLY] ||
                             self->exit_at[SIT_LOSSES][SIT_CURSED_PLY]))
        status = run_from_all_losses(self, SIT_ANY_ADVANCE, true, 0, error);
    return status;
}

sit_status sit_solve(sit_pass *pass, sit_error *error) {
    solver self = {.sweep.pass = pass};
    sit_pass_report(pass, SIT_STAGE_SOLVING, 0);
    sit_status status = allocate(&self, error);
    for (sit_color winner = SIT_WHITE; winner <= SIT_BLACK && status == SIT_OK; winner++) {
        self.sweep.winner = winner;
        status = solve_winner(&self, error);
        for (uint32_t chunk = 0; chunk < pass->frame->layout.chunks; chunk++) {
            sit_journal_clear(&pass->exits[winner][SIT_WINS][chunk], pass->pages);
            sit_journal_clear(&pass->exits[!winner][SIT_LOSSES][chunk], pass->pages);
        }
    }
    sit_region_free(&self.region);
    return status;
}
