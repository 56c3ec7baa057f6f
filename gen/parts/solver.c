/* The spare memory goes to the batch's journals, which spill past their share, and the rest to
 * scores: those that the batch needs or makes, and a few kept for later ones. Journals and scores
 * take turns on the same pages, so the peak is well under the sum of their shares. */
#include "gen/parts/solver.h"

#include "gen/parts/counted.h"
#include "gen/parts/exits.h"
#include "gen/parts/layers.h"
#include "gen/parts/results.h"
#include "gen/parts/retro.h"
#include "gen/parts/sides.h"

#include <stdlib.h>

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* The layers take eight times the memory of the bitmaps. */
static uint32_t batch_groups(sit_metric solved) {
    return solved == SIT_DTH ? SIT_BATCH_GROUPS / 4 : SIT_BATCH_GROUPS;
}

/* A file's bytes follow its batches. Where there is none, a batch need only keep the threads busy,
 * and more of it stays in the processor's caches. */
static uint32_t groups_to_take(const sit_part_solver *self, sit_metric solved) {
    enum { GROUPS_A_THREAD = 16 };
    uint32_t enough = GROUPS_A_THREAD * (uint32_t)sit_pool_threads(self->options.pool);
    return self->options.files ? batch_groups(solved)
                               : (uint32_t)least(enough, batch_groups(solved));
}

uint64_t sit_solver_bytes(const sit_part_index *index, uint64_t parts, sit_metric solved,
                          int threads) {
    uint64_t groups = sit_part_groups(index);
    groups = most(groups, least(groups * parts, batch_groups(solved)));
    return sizeof(sit_part_solver) +
           sit_batch_bytes(index->part.material, solved, (uint32_t)groups) +
           (uint64_t)threads * sit_batch_worker_bytes();
}

/* Scores that are let go can be read again, which costs a fraction of solving them. Room for both
 * sides of the largest part, or of one reading, and half as much again makes that rare within an
 * ending. A run through many endings still reads a whole table again for most of them. */
uint64_t sit_most_kept_bytes(const sit_generate_options *options, uint32_t groups) {
    enum { SHARE_OF_BUDGET = 4 };
    if (options->hurries)
        return options->memory_bytes / SHARE_OF_BUDGET;
    groups = groups > SIT_GROUPS_A_READING ? groups : SIT_GROUPS_A_READING;
    return (uint64_t)groups * SIT_GROUP_POSITIONS * 3;
}

double sit_solve_cost(const sit_part *part, sit_metric solved) {
    enum { LAYERS_COST = 5 };
    return (double)sit_part_index_of(part).slices * (solved == SIT_DTH ? LAYERS_COST : 1);
}

static void report(const sit_part_solver *self, sit_stage stage) {
    self->options.on_stage(self->options.context, stage, self->done_cost / self->total_cost);
}

/* Restoring a side of DTM costs more than coding it, so one that a later task needs is stored. No
 * task needs the distances that come with the results. */
static bool may_leave_side(const sit_part_solver *self, const sit_part_task *task,
                           const sit_part_index *index) {
    const sit_generate_options *options = self->options.plan->options;
    return task->metrics && options->form != SIT_FORM_BOTH_SIDES &&
           sit_may_leave_side(options->rules, index, task->solved) &&
           (task->solved == SIT_WDL ||
            !sit_part_sources_want(self->sources, task->solved, &index->part,
                                   sit_side_to_leave(&index->part)));
}

static bool go_together(const sit_part_task *a, const sit_part_task *b) {
    return a->solved == b->solved && a->job->depth == b->job->depth &&
           sit_material_equal(a->job->part.material, b->job->part.material);
}

static void fill_batch(sit_part_solver *self, size_t end) {
    const sit_part_task *tasks = self->options.tasks;
    const sit_part_task *first = &tasks[self->next_task];
    sit_part_index index = sit_part_index_of(&first->job->part);
    size_t room = most(1, groups_to_take(self, first->solved) / sit_part_groups(&index));
    for (;
         self->next_task < end && self->count < room && go_together(first, &tasks[self->next_task]);
         self->next_task++) {
        const sit_part_task *task = &tasks[self->next_task];
        if (!task->is_wanted)
            continue;
        size_t at = self->count++;
        self->parts[at] = (sit_batch_part){.index = sit_part_index_of(&task->job->part),
                                           .exits = {self->exits[at][0], self->exits[at][1]}};
        self->parts[at].may_leave_side = may_leave_side(self, task, &self->parts[at].index);
        self->solved[at] = (sit_solved_part){.metrics = task->metrics};
    }
}

static sit_status start_batch(sit_part_solver *self, sit_metric solved, sit_material locked,
                              sit_error *error) {
    const sit_generate_options *options = self->options.plan->options;
    char *work_path = self->room.work_path;
    sit_status status = sit_work_path(&(sit_work){options->dir, options->rules, locked}, solved,
                                      SIT_NAMELESS_FILE, work_path, error);
    for (sit_batch_part *part = self->parts; part < self->parts + self->count; part++) {
        sit_need needs[SIT_MAX_NEEDS];
        for (int i = sit_list_needs(options->rules, solved, part, needs);
             i-- > 0 && status == SIT_OK;)
            status = sit_part_sources_ask(self->sources, &needs[i], error);
    }
    if (status == SIT_OK)
        status = sit_part_sources_load(self->sources, error);
    if (status == SIT_OK)
        status = sit_batch_start(&self->batch, solved, self->parts, self->count,
                                 self->journal_bytes, work_path, error);
    for (size_t i = 0; i < 2 * self->count && status == SIT_OK; i++)
        status = sit_part_scores_open(&self->solved[i / 2].side[i % 2], &self->room,
                                      &self->parts[i / 2].index.part, i % 2, solved, error);
    return status;
}

static sit_status solve_batch(sit_part_solver *self, sit_error *error) {
    sit_batch *batch = &self->batch;
    if (batch->metric == SIT_DTH)
        return sit_batch_solve_layers(batch, self->solved, error);
    if (batch->parts->own_fastest[SIT_WHITE])
        return sit_batch_counted_results(batch, self->solved, error);
    sit_status status = sit_batch_find_exits(batch, error);
    sit_part_sources_trim(self->sources, self->next_task, self->next_task, self->kept_bytes);
    if (status == SIT_OK)
        status = sit_batch_solve(batch, self->solved, error);
    return status == SIT_OK ? sit_batch_results(batch, self->solved, error) : status;
}

sit_status sit_part_solver_next(sit_part_solver *solver, size_t end, sit_material locked,
                                sit_error *error) {
    for (size_t i = 0; i < 2 * solver->count; i++) {
        sit_part_scores *scores = &solver->solved[i / 2].side[i % 2];
        sit_part_sources_offer(solver->sources, solver->batch.metric, scores);
        sit_part_scores_close(scores);
    }
    solver->count = 0;
    size_t first = solver->next_task;
    const sit_part_task *task = &solver->options.tasks[first];
    fill_batch(solver, end);
    sit_part_sources_trim(solver->sources, first, solver->next_task, solver->kept_bytes);
    sit_status status = SIT_OK;
    if (solver->count) {
        report(solver, SIT_STAGE_DEPENDENCIES);
        status = start_batch(solver, task->solved, locked, error);
    }
    if (solver->count && status == SIT_OK) {
        report(solver, SIT_STAGE_SOLVING);
        status = solve_batch(solver, error);
    }
    solver->done_cost +=
        (double)(solver->next_task - first) * sit_solve_cost(&task->job->part, task->solved);
    return status;
}

static void share_memory(sit_part_solver *self) {
    /* Enough for all but the most intricate parts, which spill a little. */
    enum { JOURNAL_BYTES_A_POSITION = 6, DELAY_BYTES_A_POSITION = 18 };
    const sit_solver_options *options = &self->options;
    uint64_t useful_bytes = 0;
    uint32_t largest_groups = 0;
    for (const sit_part_task *task = options->tasks; task < options->tasks + options->count;
         task++) {
        sit_part_index index = sit_part_index_of(&task->job->part);
        uint32_t groups = (uint32_t)most(sit_part_groups(&index), batch_groups(task->solved));
        useful_bytes = most(useful_bytes, (uint64_t)groups * SIT_GROUP_POSITIONS *
                                              (task->solved == SIT_DTH ? DELAY_BYTES_A_POSITION
                                                                       : JOURNAL_BYTES_A_POSITION));
        largest_groups = (uint32_t)most(largest_groups, groups);
    }
    self->journal_bytes = least(sit_journals_share(options->spare_bytes), useful_bytes);
    self->kept_bytes = least(options->spare_bytes / 4,
                             sit_most_kept_bytes(options->plan->options, largest_groups));
}

static sit_status expect_needs(sit_part_solver *self, size_t number, sit_error *error) {
    sit_part_task *task = &self->options.tasks[number];
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && !task->is_wanted; side++)
        task->is_wanted =
            sit_part_sources_want(self->sources, task->solved, &task->job->part, side);
    self->total_cost += sit_solve_cost(&task->job->part, task->solved);
    if (!task->is_wanted)
        return SIT_OK;
    sit_scored_exit exits[2][SIT_MAX_PART_EXITS];
    sit_batch_part part = {.index = sit_part_index_of(&task->job->part),
                           .exits = {exits[0], exits[1]}};
    sit_need needs[SIT_MAX_NEEDS];
    sit_status status = SIT_OK;
    for (int i = sit_list_needs(self->options.plan->options->rules, task->solved, &part, needs);
         i-- > 0 && status == SIT_OK;)
        status = sit_part_sources_expect(self->sources, &needs[i], number, error);
    return status;
}

sit_status sit_part_solver_open(const sit_solver_options *options, sit_part_solver **solver,
                                sit_error *error) {
    sit_part_solver *self = *solver = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const sit_generate_options *run = options->plan->options;
    self->options = *options;
    share_memory(self);
    sit_score_room_open(&self->room, options->kernels, options->pages,
                        options->spare_bytes - self->journal_bytes);
    self->batch = (sit_batch){.rules = run->rules,
                              .kernels = options->kernels,
                              .pool = options->pool,
                              .pages = sit_page_store_branch(options->pages)};
    self->sources = sit_part_sources_new(
        &(sit_source_options){.plan = options->plan,
                              .files = options->files,
                              .whole = {sit_read_dirs(run), run->rules, &self->room, options->pool,
                                        options->lender, &self->batch.room},
                              .keeps_all = !options->files});
    sit_status status = self->batch.pages && self->sources
                            ? sit_batch_open(&self->batch, error)
                            : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t task = options->count; task-- > 0 && status == SIT_OK;)
        status = expect_needs(self, task, error);
    return status;
}

bool sit_part_solver_damaged(const sit_part_solver *solver) {
    const sit_batch *batch = &solver->batch;
    bool damaged = solver->room.damaged;
    for (int i = 0; batch->workers && i < sit_pool_threads(batch->pool) && batch->workers[i]; i++)
        damaged |= batch->workers[i]->io.damaged;
    return damaged;
}

void sit_part_solver_close(sit_part_solver *solver) {
    if (!solver)
        return;
    for (size_t i = 0; i < 2 * solver->count; i++)
        sit_part_scores_close(&solver->solved[i / 2].side[i % 2]);
    sit_part_sources_close(solver->sources);
    sit_batch_close(&solver->batch);
    sit_page_store_free(solver->batch.pages);
    sit_score_room_close(&solver->room);
    free(solver);
}
