/* One winner is solved at a time. After ply n, every win and loss of n plies or fewer is final.
 *
 * Each ply finds the losses first, from the wins of the ply before, and then the wins, from the
 * losses of the ply before. Once the true results are final, the cursed exits come in and the plies
 * go on without a limit. What they find is cursed, and has no distance.
 *
 * For the winner in hand, `not_won` is exactly the legal positions with the winner to move that are
 * not yet won. So a loser's move that leads outside it loses, or is illegal. That also gives the
 * wins of a side that is left out of its file, which are journaled only at the end. */
#include "gen/parts/retro.h"

#include "gen/parts/sides.h"
#include "gen/parts/sweep.h"

#include <string.h>

/* Opens the winner's legal positions, and marks all the loser's for the search for mates. */
static sit_status reset_group(void *context, int worker, uint32_t at, sit_error *error) {
    (void)worker, (void)error;
    const sit_retro *self = context;
    const sit_batch *batch = self->batch;
    sit_group group = sit_batch_group(batch, at);
    for (uint32_t i = 0; i < SIT_GROUP_SLICES; i++) {
        size_t slice = (size_t)at * SIT_GROUP_SLICES + i;
        sit_position men;
        bool possible = i < group.count && sit_slice_men(&group.part->index, group.first + i, &men);
        if (possible)
            sit_safe_places(&men, sit_opponent(self->winner), batch->not_won.words + 64 * slice);
        batch->not_won.rows[slice] = possible ? ~0ULL : 0;
        batch->lost[0].rows[slice] = batch->lost[1].rows[slice] = 0;
        batch->won_rows[slice] = batch->cornered[slice] = 0;
        for (int set = 0; set < SIT_MARK_SETS; set++)
            atomic_init(&batch->marks[set].rows[slice], set == SIT_LOSS_MARKS ? ~0ULL : 0);
    }
    for (int parity = 0; parity < 2; parity++)
        memset(batch->lost[parity].words + 64 * (size_t)at * SIT_GROUP_SLICES, 0,
               64 * sizeof(uint64_t) * group.count);
    batch->swept[at] = (sit_swept_group){0};
    for (int set = 0; set < SIT_MARK_SETS; set++)
        atomic_init(&batch->marks[set].any[at], set == SIT_LOSS_MARKS);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        batch->next_exit[outcome][at] =
            sit_journals_start(&batch->exits, sit_mover_of(self, outcome), outcome, at);
    return SIT_OK;
}

static sit_status journal_wins(void *context, int worker, uint32_t at, sit_error *error) {
    const sit_retro *self = context;
    const sit_batch *batch = self->batch;
    sit_group group = sit_batch_group(batch, at);
    for (uint64_t slices = batch->swept[at].unjournaled; slices;) {
        uint32_t own = (uint32_t)sit_pop(&slices);
        const uint64_t *not_won = batch->not_won.words + 64 * ((size_t)at * SIT_GROUP_SLICES + own);
        sit_position men;
        uint64_t won[64];
        uint64_t rows = 0;
        sit_slice_men(&group.part->index, group.first + own, &men);
        sit_safe_places(&men, sit_opponent(self->winner), won);
        for (int row = 0; row < 64; row++)
            rows |= (uint64_t)((won[row] &= ~not_won[row]) != 0) << row;
        sit_record *record = sit_journal_add(&batch->solved.of[self->winner][SIT_WINS][at],
                                             batch->pages, own, 1, rows, sit_count(rows));
        if (!record)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        batch->kernels->pack(won, rows, record->set);
    }
    sit_spill_io *io = &batch->workers[worker]->io;
    sit_journals_settle(&batch->solved, io, self->winner, SIT_WINS, at);
    return sit_spill_status(io, error);
}

static bool has_exits(const sit_retro *self, sit_outcome outcome, int ply) {
    for (int i = 0; i < sit_pool_threads(self->batch->pool); i++)
        if (self->batch->workers[i]->exit_records[sit_mover_of(self, outcome)][outcome][ply])
            return true;
    return false;
}

static int last_exit_ply(const sit_retro *self) {
    int last = 0;
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (uint32_t group = 0; group < self->batch->groups; group++) {
            int ply =
                self->batch->exits.of[sit_mover_of(self, outcome)][outcome][group].longest_plies;
            last = ply > last ? ply : last;
        }
    return last;
}

/* Gives the parts what the sweep has found, and says in how many slices that is. */
static sit_status add_up(const sit_retro *self, uint32_t *slices, sit_error *error) {
    const sit_batch *batch = self->batch;
    sit_score score = sit_outcome_score(self->outcome, sit_marked_ply(self));
    *slices = 0;
    for (size_t i = 0; i < batch->count; i++) {
        sit_swept_group *group = batch->swept + batch->parts[i].first_group;
        uint64_t positions = 0;
        uint64_t first = 0;
        for (uint32_t at = 0; at < sit_part_groups(&batch->parts[i].index); at++, group++) {
            if (!group->found_slices)
                continue;
            if (!positions)
                first = (uint64_t)at * SIT_GROUP_POSITIONS + group->first_found;
            *slices += group->found_slices;
            positions += group->found_positions;
            group->found_slices = 0;
        }
        sit_part_scores *scores = &self->solved[i].side[sit_mover_of(self, self->outcome)];
        if (positions && !sit_part_scores_count(scores, score, positions, first))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        if (batch->parts[i].may_leave_side &&
            scores->side == sit_side_to_leave(&scores->index.part))
            self->solved[i].leaves[scores->side] |= sit_is_worth_leaving(
                &scores->index, scores->distances[0].total + scores->distances[1].total);
    }
    return SIT_OK;
}

/* One sweep finds in about as many slices as the one that it follows from. */
static sit_status sweep(sit_retro *self, const uint32_t cause_slices, uint32_t *found_slices,
                        sit_error *error) {
    enum { SHARE_WORTH_MARKING = 24 };
    const sit_batch *batch = self->batch;
    self->leaves_marks = cause_slices < batch->slices / SHARE_WORTH_MARKING;
    sit_status status = sit_pool_run(batch->pool, batch->groups, sit_sweep_group, self, error);
    if (status == SIT_OK)
        status = add_up(self, found_slices, error);
    self->lacks_marks[sit_marks_of(self->outcome, self->ply)] = false;
    self->lacks_marks[sit_marks_of(!self->outcome, self->ply + 1)] =
        !self->leaves_marks && *found_slices;
    return status;
}

/* `found` has in how many slices the ply before found anything of each outcome, and gets this
 * one's. */
static sit_status do_ply(sit_retro *self, uint32_t found[2], bool with_exits, sit_error *error) {
    const uint32_t cause[2] = {[SIT_WINS] = found[SIT_LOSSES], [SIT_LOSSES] = found[SIT_WINS]};
    sit_status status = SIT_OK;
    for (int outcome = SIT_LOSSES; outcome >= SIT_WINS && status == SIT_OK; outcome--) {
        self->outcome = (sit_outcome)outcome;
        found[outcome] = 0;
        if (cause[outcome] || (with_exits && has_exits(self, self->outcome, sit_marked_ply(self))))
            status = sweep(self, cause[outcome], &found[outcome], error);
    }
    return status;
}

static sit_status solve_for(sit_batch *batch, sit_solved_part *solved, sit_color winner,
                            sit_error *error) {
    sit_retro self = {.batch = batch, .solved = solved, .winner = winner};
    uint32_t found[2] = {[SIT_WINS] = 1};
    size_t empty = batch->neighbours->empty_slice;
    uint64_t *sets[] = {batch->not_won.words, batch->lost[0].words, batch->lost[1].words};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        memset(sets[i] + 64 * empty, 0, 64 * sizeof **sets);
    batch->lost[0].rows[empty] = batch->lost[1].rows[empty] = batch->won_rows[empty] = 0;
    sit_status status = sit_pool_run(batch->pool, batch->groups, reset_group, &self, error);
    if (status == SIT_OK)
        status = do_ply(&self, found, false, error);
    if (sit_rules_drawn_by_material(batch->rules, batch->parts->index.part.material))
        return status;

    int limit = batch->metric == SIT_WDL ? batch->rules->move_rule_plies : 0;
    for (int last_exit = last_exit_ply(&self); status == SIT_OK &&
                                               (found[0] || found[1] || self.ply < last_exit) &&
                                               !(limit && self.ply == limit);) {
        if (self.ply++ == SIT_MAX_PLIES)
            return sit_fail(error, SIT_SYSTEM, "a mate is longer than the format's %d plies",
                            SIT_MAX_PLIES);
        status = do_ply(&self, found, true, error);
    }
    bool leaves_wins = false;
    for (size_t i = 0; i < batch->count; i++)
        leaves_wins |= solved[i].leaves[winner];
    if (status == SIT_OK && leaves_wins)
        status = sit_pool_run(batch->pool, batch->groups, journal_wins, &self, error);
    self.cursed = true;
    for (bool first = true; status == SIT_OK && (first || found[0] || found[1]); first = false) {
        self.ply++;
        status = do_ply(&self, found, first, error);
    }
    return status;
}

sit_status sit_batch_solve(sit_batch *batch, sit_solved_part *solved, sit_error *error) {
    for (const sit_batch_part *part = batch->parts; part < batch->parts + batch->count; part++)
        solved[part - batch->parts].leaves[sit_side_to_leave(&part->index.part)] =
            sit_is_worth_leaving(&part->index, part->won_by_exits);
    sit_status status = SIT_OK;
    for (sit_color winner = SIT_WHITE; winner <= SIT_BLACK && status == SIT_OK; winner++) {
        status = solve_for(batch, solved, winner, error);
        for (uint32_t group = 0; group < batch->groups; group++) {
            sit_journal_clear(&batch->exits.of[winner][SIT_WINS][group], batch->pages);
            sit_journal_clear(&batch->exits.of[!winner][SIT_LOSSES][group], batch->pages);
        }
    }
    return status;
}
