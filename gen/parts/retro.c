/* One winner is solved at a time. After ply n, every win and loss of n plies or fewer is final.
 *
 * Each ply finds the losses first, from the wins of the ply before, and then the wins, from the
 * losses of the ply before. Once the true results are final, the cursed exits come in and the plies
 * go on without a limit. What they find is cursed, and has no distance.
 *
 * Invariants, for the winner in hand:
 * - `not_won` is exactly the legal positions with the winner to move that are not yet won. So a
 *   loser's move that leads outside it loses, or is illegal.
 * - A position leaves its open set when it is found, and goes into the solved journal just then.
 *   Once a side is to be left out of its file, its wins go there only at the end, all together.
 * - A sweep looks only at the rows that have a quiet move into one just found, and at those that
 * its exits open. It leaves out the loser's pieces' moves where a king's move saves every position.
 * - Where few slices find anything, each marks those rows for the next sweep. Where many do, that
 *   sweep goes through all slices and works the rows out for itself, which is cheaper.
 * - Earlier losses may stay among the latest, as every move into them has been found to win.
 * - A sweep reads the other side's sets, in any group, and writes the mover's in its own. It adds
 *   to other marks than those that it takes. So groups need no order and no lock. */
#include "gen/parts/retro.h"

#include "gen/parts/sides.h"

#include <string.h>

typedef struct {
    sit_batch *batch;
    sit_solved_part *solved;
    sit_color winner;
    int ply;
    bool cursed;
    sit_outcome outcome; /* of the sweep in hand */
    bool leaves_marks;   /* that sweep, for the next */
    bool lacks_marks[SIT_MARK_SETS];
} retro;

/* Visits are prepared so many ahead. */
enum { VISITS = 4 };

/* One group's share of a sweep. */
typedef struct {
    const retro *self;
    uint32_t group;
    sit_color mover;
    sit_marks own_marks;
    sit_part_visit visit[VISITS];
    bool journals;
    uint32_t found_positions, first_found;
    uint64_t found_slices;
    uint64_t found_rows[SIT_GROUP_SLICES];
    bool out_of_memory;
} group_sweep;

static int marked_ply(const retro *self) { return self->cursed ? SIT_CURSED_PLY : self->ply; }

static sit_color mover_of(const retro *self, sit_outcome outcome) {
    return outcome == SIT_WINS ? self->winner : sit_opponent(self->winner);
}

static int marks_of(sit_outcome outcome, int ply) {
    return outcome == SIT_WINS ? ply % 2 : SIT_LOSS_MARKS;
}

/* Fills in what a group's visits share. */
static void start_visit(const retro *self, sit_outcome outcome, uint32_t group,
                        sit_part_visit *visit) {
    const sit_batch *batch = self->batch;
    bool wins = outcome == SIT_WINS;
    visit->index = &batch->part_of[group]->index;
    visit->mover = mover_of(self, outcome);
    visit->open = wins ? batch->not_won : batch->unsaved[!self->winner];
    visit->set = wins ? batch->lost[(self->ply + 1) % 2] : batch->not_won;
    visit->piece_rows = wins ? batch->not_won.rows : batch->cornered;
    visit->changed = wins ? visit->set.rows : batch->won_rows;
    if (!self->lacks_marks[marks_of(outcome, self->ply)])
        visit->changed = NULL;
}

static void keep(group_sweep *here, uint32_t own, const uint64_t found[64], uint64_t rows) {
    const sit_batch *batch = here->self->batch;
    uint64_t unkept[64];
    sit_record *record =
        here->journals
            ? sit_journal_add(&batch->solved.of[here->mover][here->self->outcome][here->group],
                              batch->pages, own, marked_ply(here->self), rows, sit_count(rows))
            : NULL;
    here->out_of_memory |= here->journals && !record;
    here->found_positions +=
        (uint32_t)batch->kernels->pack(found, rows, record ? record->set : unkept);
    uint32_t first = own * SIT_SLICE_POSITIONS +
                     (uint32_t)(64 * sit_first(rows) + sit_first(found[sit_first(rows)]));
    here->first_found = first < here->first_found ? first : here->first_found;
    here->found_rows[own] |= rows;
    here->found_slices |= sit_bit((int)own);
}

/* A winning exit wins at once. A losing one opens its position, which is then looked at. */
static void apply_exit(group_sweep *here, const sit_record *exit) {
    size_t slice = (size_t)here->group * SIT_GROUP_SLICES + exit->slice;
    uint64_t *open = here->visit->open.words + 64 * slice;
    const uint64_t *set = exit->set;
    if (here->self->outcome == SIT_LOSSES) {
        for (uint64_t rows = exit->rows; rows;)
            open[sit_pop(&rows)] |= *set++;
        here->visit->open.rows[slice] |= exit->rows;
        _Atomic uint64_t *marked = &here->own_marks.rows[slice];
        atomic_store_explicit(marked,
                              atomic_load_explicit(marked, memory_order_relaxed) | exit->rows,
                              memory_order_relaxed);
        return;
    }
    uint64_t found[64];
    uint64_t found_rows = 0;
    for (uint64_t rows = exit->rows; rows;) {
        int row = sit_pop(&rows);
        found[row] = *set++ & open[row];
        open[row] ^= found[row];
        found_rows |= (uint64_t)(found[row] != 0) << row;
    }
    if (found_rows)
        keep(here, exit->slice, found, found_rows);
}

static uint64_t drop_stalemates(const group_sweep *here, uint32_t own, uint64_t found[64],
                                uint64_t rows) {
    sit_group group = sit_batch_group(here->self->batch, here->group);
    sit_position men;
    uint64_t safe[64];
    sit_slice_men(&group.part->index, group.first + own, &men);
    sit_safe_places(&men, here->mover, safe);
    for (uint64_t left = rows; left;) {
        int row = sit_pop(&left);
        found[row] &= ~safe[row];
        rows ^= (uint64_t)!found[row] << row;
    }
    return rows;
}

static void look(group_sweep *here, sit_part_visit *visit) {
    const retro *self = here->self;
    const sit_batch *batch = self->batch;
    uint32_t own = visit->slice % SIT_GROUP_SLICES;
    _Alignas(64) uint64_t found[64];
    uint64_t rows = self->outcome == SIT_WINS ? batch->kernels->find_part_wins(visit, found)
                                              : batch->kernels->find_part_losses(visit, found);
    if (rows && self->ply == 0)
        rows = drop_stalemates(here, own, found, rows);
    if (!rows)
        return;
    keep(here, own, found, rows);
    if (self->outcome == SIT_WINS)
        return;
    uint64_t *lost = batch->lost[self->ply % 2].words + 64 * (size_t)visit->slice;
    uint64_t *written = &batch->swept[here->group].written[self->ply % 2];
    if (!(*written >> own & 1))
        batch->kernels->unpack(NULL, 0, false, lost);
    *written |= sit_bit((int)own);
    batch->kernels->copy_lines(found, rows, lost);
}

static void look_at_marked(group_sweep *here) {
    const sit_batch *batch = here->self->batch;
    uint32_t first = here->group * SIT_GROUP_SLICES;
    uint64_t rows[SIT_GROUP_SLICES];
    uint64_t slices = 0;
    for (uint32_t own = 0; own < SIT_GROUP_SLICES; own++) {
        _Atomic uint64_t *marked = &here->own_marks.rows[first + own];
        uint64_t open_rows = here->visit->open.rows[first + own];
        rows[own] = atomic_load_explicit(marked, memory_order_relaxed) & open_rows;
        atomic_store_explicit(marked, 0, memory_order_relaxed);
        slices |= (uint64_t)((here->visit->changed ? open_rows : rows[own]) != 0) << own;
    }
    for (unsigned prepared = 0, done = 0; slices || done < prepared;) {
        while (slices && prepared < done + VISITS) {
            sit_part_visit *visit = &here->visit[prepared % VISITS];
            visit->rows = rows[sit_first(slices)];
            visit->slice = first + (uint32_t)sit_pop(&slices);
            visit->pieces = batch->pieces[visit->slice];
            prepared += batch->kernels->prepare_visit(visit);
        }
        if (done < prepared)
            look(here, &here->visit[done++ % VISITS]);
    }
}

/* Tells the other side's next sweep what has been found. */
static void pass_on(group_sweep *here) {
    const retro *self = here->self;
    const sit_batch *batch = self->batch;
    uint32_t first = here->group * SIT_GROUP_SLICES;
    uint64_t *latest =
        self->outcome == SIT_WINS ? batch->won_rows : batch->lost[self->ply % 2].rows;
    memcpy(latest + first, here->found_rows, sizeof here->found_rows);
    batch->swept[here->group].found_slices = (uint32_t)sit_count(here->found_slices);
    batch->swept[here->group].found_positions = here->found_positions;
    batch->swept[here->group].first_found = here->first_found;
    batch->swept[here->group].unjournaled |= here->journals ? 0 : here->found_slices;
    if (!self->leaves_marks)
        return;
    sit_part_visit *back = here->visit;
    start_visit(self, !self->outcome, here->group, back);
    for (uint64_t slices = here->found_slices; slices;) {
        back->rows = here->found_rows[sit_first(slices)];
        back->slice = first + (uint32_t)sit_pop(&slices);
        back->pieces = batch->pieces[back->slice];
        batch->kernels->mark_before(back, batch->marks[marks_of(!self->outcome, self->ply + 1)]);
    }
}

/* One exit's slice is far from the last one's, so slices are asked for well ahead. */
static void apply_exits(group_sweep *here, const sit_record *exit, const sit_record *end) {
    enum { AHEAD_WORDS = 96 };
    const uint64_t *open = here->visit->open.words + 64 * (size_t)here->group * SIT_GROUP_SLICES;
    for (const sit_record *ahead = exit; exit < end; exit = sit_record_after(exit)) {
        for (; ahead < end && ahead->set - exit->set < AHEAD_WORDS; ahead = sit_record_after(ahead))
            sit_expect_record(open, ahead);
        apply_exit(here, exit);
    }
}

static sit_status sweep_group(void *context, int worker, uint32_t group, sit_error *error) {
    const retro *self = context;
    const sit_batch *batch = self->batch;
    sit_outcome outcome = self->outcome;
    int mark_set = marks_of(outcome, self->ply);
    sit_marks marks = batch->marks[mark_set];
    sit_cursor *exits = &batch->next_exit[outcome][group];
    bool is_marked = self->lacks_marks[mark_set] ||
                     atomic_load_explicit(&marks.any[group], memory_order_relaxed);
    sit_spill_io *io = &batch->workers[worker]->io;
    const sit_record *end = NULL;
    const sit_record *exit = sit_cursor_next_run_at(exits, io, marked_ply(self), &end);
    if (!is_marked && !exit)
        return sit_spill_status(io, error);
    atomic_store_explicit(&marks.any[group], false, memory_order_relaxed);

    /* Most of it is room, which would take long to clear. */
    group_sweep here;
    here.self = self;
    here.group = group;
    here.mover = mover_of(self, outcome);
    here.own_marks = marks;
    here.journals = outcome == SIT_LOSSES || self->cursed ||
                    !self->solved[batch->part_of[group] - batch->parts].leaves[here.mover];
    here.found_positions = 0;
    here.first_found = UINT32_MAX;
    here.found_slices = 0;
    memset(here.found_rows, 0, sizeof here.found_rows);
    here.out_of_memory = false;
    for (int i = 0; i < VISITS; i++)
        start_visit(self, outcome, group, &here.visit[i]);
    for (; exit; exit = sit_cursor_next_run_at(exits, io, marked_ply(self), &end))
        apply_exits(&here, exit, end);
    sit_journal_drop_read(&batch->exits.of[here.mover][outcome][group], exits, batch->pages);
    look_at_marked(&here);
    if (here.out_of_memory)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    pass_on(&here);
    sit_journals_settle(&batch->solved, io, here.mover, outcome, group);
    return sit_spill_status(io, error);
}

/* Opens the winner's legal positions, and marks all the loser's for the search for mates. */
static sit_status reset_group(void *context, int worker, uint32_t at, sit_error *error) {
    (void)worker, (void)error;
    const retro *self = context;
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
    batch->swept[at] = (sit_swept_group){0};
    for (int set = 0; set < SIT_MARK_SETS; set++)
        atomic_init(&batch->marks[set].any[at], set == SIT_LOSS_MARKS);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        batch->next_exit[outcome][at] =
            sit_journals_start(&batch->exits, mover_of(self, outcome), outcome, at);
    return SIT_OK;
}

static sit_status journal_wins(void *context, int worker, uint32_t at, sit_error *error) {
    const retro *self = context;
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

static bool has_exits(const retro *self, sit_outcome outcome, int ply) {
    for (int i = 0; i < sit_pool_threads(self->batch->pool); i++)
        if (self->batch->workers[i]->exit_records[mover_of(self, outcome)][outcome][ply])
            return true;
    return false;
}

static int last_exit_ply(const retro *self) {
    int last = 0;
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (uint32_t group = 0; group < self->batch->groups; group++) {
            int ply = self->batch->exits.of[mover_of(self, outcome)][outcome][group].longest_plies;
            last = ply > last ? ply : last;
        }
    return last;
}

/* Gives the parts what the sweep has found, and says in how many slices that is. */
static sit_status add_up(const retro *self, uint32_t *slices, sit_error *error) {
    const sit_batch *batch = self->batch;
    sit_score score = sit_outcome_score(self->outcome, marked_ply(self));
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
        sit_part_scores *scores = &self->solved[i].side[mover_of(self, self->outcome)];
        if (positions && !sit_part_scores_count(scores, score, positions, first))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        if (batch->parts[i].may_leave_side &&
            scores->side == sit_side_to_leave(&scores->index.part))
            self->solved[i].leaves[scores->side] = sit_is_worth_leaving(scores);
    }
    return SIT_OK;
}

/* One sweep finds in about as many slices as the one that it follows from. */
static sit_status sweep(retro *self, const uint32_t cause_slices, uint32_t *found_slices,
                        sit_error *error) {
    enum { SHARE_WORTH_MARKING = 8 };
    const sit_batch *batch = self->batch;
    self->leaves_marks = cause_slices < batch->slices / SHARE_WORTH_MARKING;
    sit_status status = sit_pool_run(batch->pool, batch->groups, sweep_group, self, error);
    if (status == SIT_OK)
        status = add_up(self, found_slices, error);
    self->lacks_marks[marks_of(self->outcome, self->ply)] = false;
    self->lacks_marks[marks_of(!self->outcome, self->ply + 1)] =
        !self->leaves_marks && *found_slices;
    return status;
}

/* `found` has in how many slices the ply before found anything of each outcome, and gets this
 * one's. */
static sit_status do_ply(retro *self, uint32_t found[2], bool with_exits, sit_error *error) {
    const uint32_t cause[2] = {[SIT_WINS] = found[SIT_LOSSES], [SIT_LOSSES] = found[SIT_WINS]};
    sit_status status = SIT_OK;
    for (int outcome = SIT_LOSSES; outcome >= SIT_WINS && status == SIT_OK; outcome--) {
        self->outcome = (sit_outcome)outcome;
        found[outcome] = 0;
        if (cause[outcome] || (with_exits && has_exits(self, self->outcome, marked_ply(self))))
            status = sweep(self, cause[outcome], &found[outcome], error);
    }
    return status;
}

static sit_status solve_for(sit_batch *batch, sit_solved_part *solved, sit_color winner,
                            sit_error *error) {
    retro self = {.batch = batch, .solved = solved, .winner = winner};
    uint32_t found[2] = {[SIT_WINS] = 1};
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
