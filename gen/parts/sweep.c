/* Invariants:
 * - A position leaves its open set when it is found, and goes into the solved journal just then,
 *   unless it is a win of a side that is to be left out of its file.
 * - A sweep looks only at the rows that have a quiet move into one just found, and at those that
 *   its exits open.
 * - Where few slices find anything, each marks those rows for the next sweep. Where many do, that
 *   sweep goes through all slices and works the rows out for itself, which is cheaper.
 * - Earlier losses may stay among the latest, as every move into them has been found to win.
 * - A sweep reads the other side's sets, in any group, and writes the mover's in its own. It adds
 *   to other marks than those that it takes. So groups need no order and no lock. */
#include "gen/parts/sweep.h"

#include <string.h>

/* One group's share of a sweep. */
typedef struct {
    const sit_retro *self;
    uint32_t group;
    sit_color mover;
    sit_marks own_marks;
    sit_group_sweep work;
    bool journals;
    uint32_t found_positions, first_found;
    uint64_t found_slices;
    uint64_t found_rows[SIT_GROUP_SLICES];
    bool out_of_memory;
} group_sweep;

static sit_bitmap open_of(const sit_retro *self, sit_outcome outcome) {
    return outcome == SIT_WINS ? self->batch->not_won : self->batch->unsaved[!self->winner];
}

static uint64_t *piece_rows_of(const sit_retro *self, sit_outcome outcome) {
    return outcome == SIT_WINS ? self->batch->not_won.rows : self->batch->cornered;
}

/* Losses are found straight into the set that the next ply reads. */
static void start_work(const sit_retro *self, int worker, uint32_t group, sit_group_sweep *work) {
    const sit_batch *batch = self->batch;
    bool wins = self->outcome == SIT_WINS;
    const sit_bitmap *lost_before = &batch->lost[(self->ply + 1) % 2];
    work->mover = sit_mover_of(self, self->outcome);
    work->first = group * SIT_GROUP_SLICES;
    work->count = sit_batch_group(batch, group).count;
    work->neighbours = &batch->neighbours[work->mover];
    work->open = open_of(self, self->outcome);
    work->set = wins ? lost_before->words : batch->not_won.words;
    work->piece_rows = piece_rows_of(self, self->outcome);
    work->changed = wins ? lost_before->rows : batch->won_rows;
    if (!self->lacks_marks[sit_marks_of(self->outcome, self->ply)])
        work->changed = NULL;
    work->found = wins ? batch->workers[worker]->won[0]
                       : batch->lost[self->ply % 2].words + 64 * (size_t)work->first;
}

static void keep(group_sweep *here, uint32_t own, const uint64_t found[64], uint64_t rows) {
    const sit_batch *batch = here->self->batch;
    uint64_t unkept[64];
    sit_record *record =
        here->journals
            ? sit_journal_add(&batch->solved.of[here->mover][here->self->outcome][here->group],
                              batch->pages, own, sit_marked_ply(here->self), rows, sit_count(rows))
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
    uint64_t *open = here->work.open.words + 64 * slice;
    const uint64_t *set = exit->set;
    if (here->self->outcome == SIT_LOSSES) {
        for (uint64_t rows = exit->rows; rows;)
            open[sit_pop(&rows)] |= *set++;
        here->work.open.rows[slice] |= exit->rows;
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

static void look_at_marked(group_sweep *here) {
    const sit_retro *self = here->self;
    const sit_kernels *kernels = self->batch->kernels;
    sit_group_sweep *work = &here->work;
    for (uint32_t own = 0; own < work->count; own++) {
        _Atomic uint64_t *marked = &here->own_marks.rows[work->first + own];
        work->rows[own] = atomic_load_explicit(marked, memory_order_relaxed);
        atomic_store_explicit(marked, 0, memory_order_relaxed);
    }
    for (uint64_t slices = self->outcome == SIT_WINS ? kernels->find_part_wins(work)
                                                     : kernels->find_part_losses(work);
         slices;) {
        uint32_t own = (uint32_t)sit_pop(&slices);
        uint64_t *found = work->found + 64 * (size_t)own;
        uint64_t rows =
            self->ply ? work->rows[own] : drop_stalemates(here, own, found, work->rows[own]);
        if (rows)
            keep(here, own, found, rows);
    }
}

/* Tells the other side's next sweep what has been found. */
static void pass_on(group_sweep *here) {
    const sit_retro *self = here->self;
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
    sit_outcome next = !self->outcome;
    sit_part_visit back = {&batch->part_of[here->group]->index, .mover = sit_mover_of(self, next)};
    for (uint64_t slices = here->found_slices; slices;) {
        back.rows = here->found_rows[sit_first(slices)];
        back.slice = first + (uint32_t)sit_pop(&slices);
        back.pieces = batch->pieces[back.slice];
        batch->kernels->mark_before(&back, open_of(self, next).rows, piece_rows_of(self, next),
                                    batch->marks[sit_marks_of(next, self->ply + 1)]);
    }
}

/* The mover's moves lead to nearby slices, but for those of the first digit. If that is his, the
 * groups are taken with it innermost, so that those slices are still in the processor's cache. */
static uint32_t group_in_turn(const sit_retro *self, uint32_t item) {
    const sit_part_index *index = &self->batch->parts->index;
    const sit_digit *first = index->digit;
    if (self->batch->count > 1 || index->digits < 2 || first->stride % SIT_GROUP_SLICES ||
        first->color != sit_mover_of(self, self->outcome))
        return item;
    return item % first->values * (first->stride / SIT_GROUP_SLICES) + item / first->values;
}

sit_status sit_sweep_group(void *context, int worker, uint32_t item, sit_error *error) {
    const sit_retro *self = context;
    uint32_t group = group_in_turn(self, item);
    const sit_batch *batch = self->batch;
    sit_outcome outcome = self->outcome;
    int ply = sit_marked_ply(self);
    int mark_set = sit_marks_of(outcome, self->ply);
    sit_marks marks = batch->marks[mark_set];
    sit_cursor *exits = &batch->next_exit[outcome][group];
    bool is_marked = self->lacks_marks[mark_set] ||
                     atomic_load_explicit(&marks.any[group], memory_order_relaxed);
    sit_spill_io *io = &batch->workers[worker]->io;
    const sit_record *end = NULL;
    const sit_record *exit = NULL;
    if (is_marked)
        sit_cursor_expect(exits, ply);
    else if (!(exit = sit_cursor_next_run_at(exits, io, ply, &end)))
        return sit_spill_status(io, error);
    atomic_store_explicit(&marks.any[group], false, memory_order_relaxed);

    /* Most of it is room, which would take long to clear. */
    group_sweep here;
    here.self = self;
    here.group = group;
    here.mover = sit_mover_of(self, outcome);
    here.own_marks = marks;
    here.journals = outcome == SIT_LOSSES || self->cursed ||
                    !self->solved[batch->part_of[group] - batch->parts].leaves[here.mover];
    here.found_positions = 0;
    here.first_found = UINT32_MAX;
    here.found_slices = 0;
    memset(here.found_rows, 0, sizeof here.found_rows);
    here.out_of_memory = false;
    start_work(self, worker, group, &here.work);
    /* Winning exits can wait, and by then their records and most of their lines are at hand. */
    if (outcome == SIT_WINS && is_marked)
        look_at_marked(&here);
    if (is_marked)
        exit = sit_cursor_next_run_at(exits, io, ply, &end);
    for (; exit; exit = sit_cursor_next_run_at(exits, io, ply, &end))
        for (; exit < end; exit = sit_record_after(exit))
            apply_exit(&here, exit);
    sit_journal_drop_read(&batch->exits.of[here.mover][outcome][group], exits, batch->pages);
    if (outcome == SIT_LOSSES)
        look_at_marked(&here);
    if (here.out_of_memory)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    pass_on(&here);
    sit_journals_settle(&batch->solved, io, here.mover, outcome, group);
    return sit_spill_status(io, error);
}
