/* An ending's parts are made under its lock, one solve after the other, in batches of equal depth.
 * The stand-ins for whole tables (gen/parts/plan.h) come first, and only fill the sources. Any that
 * those have no room to keep are read from their table after all.
 *
 * The memory goes to the batch's bitmaps, then to its journals, which spill past their share, and
 * the rest to scores: those that the batch needs or makes, and a few kept for later ones. Journals
 * and scores take turns on the same pages, so the peak is well under the sum of their shares. */
#include "gen/parts/make.h"

#include "gen/parts/counted.h"
#include "gen/parts/exits.h"
#include "gen/parts/layers.h"
#include "gen/parts/results.h"
#include "gen/parts/retro.h"
#include "gen/parts/sides.h"
#include "gen/parts/sources.h"
#include "gen/solve/waiting.h"

#include <stdlib.h>

#define MIB ((uint64_t)1 << 20)

/* The layers take eight times the memory of the bitmaps. */
enum { LAYERED_BATCH_GROUPS = SIT_BATCH_GROUPS / 4 };

/* One solve of one part. */
typedef struct {
    sit_part_job *job;
    sit_metric solved;
    bool stands_in; /* its job then has as `missing` the solves that later tasks need */
} part_task;

typedef struct {
    const sit_part_maker *maker;
    sit_part_plan *plan;
    part_task *tasks;
    size_t task_count;
    sit_part_job *stand_ins;
    size_t stand_in_count;
    sit_batch batch;
    sit_part_sources *sources;
    sit_score_room room;
    uint64_t journal_bytes, score_bytes, kept_bytes;
    double total_cost, done_cost;
    sit_part_report report;

    /* The batch in hand. */
    size_t count;
    sit_batch_part parts[SIT_BATCH_GROUPS];
    sit_scored_exit exits[SIT_BATCH_GROUPS][2][SIT_MAX_PART_EXITS];
    sit_solved_part solved[SIT_BATCH_GROUPS];
} making;

static uint32_t batch_groups(sit_metric solved) {
    return solved == SIT_DTH ? LAYERED_BATCH_GROUPS : SIT_BATCH_GROUPS;
}

uint64_t sit_making_bytes(const sit_part_index *index, sit_metric solved, int threads) {
    uint32_t groups = sit_part_groups(index);
    /* The program, a plan's lists, and the codecs' state. */
    const uint64_t other_bytes = 64 * MIB + 16 * MIB * (uint64_t)threads;
    return sizeof(making) +
           sit_batch_bytes(index->part.material, solved,
                           groups > batch_groups(solved) ? groups : batch_groups(solved)) +
           (uint64_t)threads * sit_batch_worker_bytes() + other_bytes;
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

static unsigned files_of(const sit_part_plan *plan, part_task task) {
    return task.job->missing &
           (task.stands_in ? 1U << task.solved
                           : sit_part_plan_gives(plan, task.job->part.material, task.solved));
}

static double cost_of(part_task task) {
    enum { LAYERS_COST = 5 };
    return (double)sit_part_index_of(&task.job->part).slices *
           (task.solved == SIT_DTH ? LAYERS_COST : 1);
}

double sit_part_job_cost(const sit_part_plan *plan, const sit_part_job *job) {
    sit_part_job own = *job;
    double cost = 0;
    for (part_task task = {.job = &own}; task.solved < SIT_METRICS; task.solved++)
        cost += files_of(plan, task) ? cost_of(task) : 0;
    return cost;
}

static void report(making *self, sit_stage stage) {
    self->report.stage = stage;
    self->report.done = self->done_cost / self->total_cost;
    self->maker->on_report(self->maker->context, &self->report);
}

/* Restoring a side of DTM costs more than coding it, so one that a later task needs is stored. No
 * task needs the distances that come with the results. */
static bool may_leave_side(const making *self, const sit_part_index *index, sit_metric solved) {
    const sit_generate_options *options = self->plan->options;
    return options->form != SIT_FORM_BOTH_SIDES &&
           sit_may_leave_side(options->rules, index, solved) &&
           (solved == SIT_WDL || !sit_part_sources_want(self->sources, solved, &index->part,
                                                        sit_side_to_leave(&index->part)));
}

/* Takes tasks from `first` on, and returns where the next batch starts. */
static size_t fill_batch(making *self, size_t first, size_t end) {
    const part_task *tasks = self->tasks;
    sit_part_index index = sit_part_index_of(&tasks[first].job->part);
    size_t most = batch_groups(tasks[first].solved) / sit_part_groups(&index);
    size_t next = first;
    for (self->count = 0;
         next < end && tasks[next].solved == tasks[first].solved &&
         sit_material_equal(tasks[next].job->part.material, index.part.material) &&
         tasks[next].job->depth == tasks[first].job->depth && (self->count < most || !self->count);
         next++) {
        size_t at = self->count;
        self->parts[at] = (sit_batch_part){.index = sit_part_index_of(&tasks[next].job->part),
                                           .exits = {self->exits[at][0], self->exits[at][1]}};
        self->parts[at].may_leave_side =
            !tasks[next].stands_in &&
            may_leave_side(self, &self->parts[at].index, tasks[next].solved);
        self->solved[at] = (sit_solved_part){.metrics = files_of(self->plan, tasks[next])};
        self->count += self->solved[at].metrics != 0;
    }
    return next;
}

static sit_status start_batch(making *self, sit_metric solved, sit_error *error) {
    const sit_generate_options *options = self->plan->options;
    char *work_path = self->room.work_path;
    sit_status status =
        sit_work_path(&(sit_work){options->dir, options->rules, self->report.material}, solved,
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
                                      &self->parts[i / 2].index.part, i % 2, error);
    return status;
}

static sit_status solve_batch(making *self, size_t next_task, sit_error *error) {
    sit_batch *batch = &self->batch;
    if (batch->metric == SIT_DTH)
        return sit_batch_solve_layers(batch, self->solved, error);
    if (batch->parts->own_fastest[SIT_WHITE])
        return sit_batch_counted_results(batch, self->solved, error);
    sit_status status = sit_batch_find_exits(batch, error);
    sit_part_sources_trim(self->sources, next_task, next_task, self->kept_bytes);
    if (status == SIT_OK)
        status = sit_batch_solve(batch, self->solved, error);
    return status == SIT_OK ? sit_batch_results(batch, self->solved, error) : status;
}

static sit_status file_batch(making *self, sit_error *error) {
    sit_part_files *files = self->maker->files;
    sit_metric metric = self->batch.metric;
    if (metric == SIT_DTH)
        return sit_part_files_add_delays(files, self->solved, self->count, sit_batch_list_delays,
                                         &self->batch, &self->report.file_bytes, error);
    if (metric == SIT_WDL && sit_rules_has_dtz(self->batch.rules, self->report.material))
        metric = SIT_DTZ;
    return sit_part_files_add(files, metric, self->solved, self->count, &self->report.file_bytes,
                              error);
}

static sit_status make_batch(making *self, part_task first, size_t next_task, sit_error *error) {
    sit_metric solved = first.solved;
    report(self, SIT_STAGE_DEPENDENCIES);
    sit_status status = start_batch(self, solved, error);
    if (status == SIT_OK) {
        report(self, SIT_STAGE_SOLVING);
        status = solve_batch(self, next_task, error);
    }
    if (status == SIT_OK && !first.stands_in) {
        report(self, SIT_STAGE_COMPRESSING);
        status = file_batch(self, error);
    }
    for (size_t i = 0; i < 2 * self->count; i++) {
        sit_part_scores *scores = &self->solved[i / 2].side[i % 2];
        if (status == SIT_OK)
            sit_part_sources_offer(self->sources, solved, scores);
        sit_part_scores_close(scores);
    }
    return status;
}

/* Whoever held the lock may have made some. */
static sit_status drop_finished(making *self, size_t first, size_t end, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_part_job *job = self->plan->jobs + first;
         job < self->plan->jobs + end && status == SIT_OK; job++) {
        unsigned found = 0;
        if (job->missing)
            status =
                sit_part_files_find(self->maker->files, &job->part, job->missing, &found, error);
        job->missing &= ~found | job->damaged;
        self->report.parts += job->missing != 0;
    }
    return status;
}

/* The first task from this one on that is no stand-in. */
static size_t own_task(const making *self, size_t task) {
    while (self->tasks[task].stands_in)
        task++;
    return task;
}

/* Does the ending's tasks, which are those from `*next` on, and moves that past them. */
static sit_status make_locked(making *self, size_t *next, sit_error *error) {
    size_t end = own_task(self, *next);
    size_t first_job = (size_t)(self->tasks[end].job - self->plan->jobs);
    while (first_job &&
           sit_material_equal(self->plan->jobs[first_job - 1].part.material, self->report.material))
        first_job--;
    size_t end_job = sit_part_plan_ending_end(self->plan, first_job);
    while (end < self->task_count && self->tasks[end].job < self->plan->jobs + end_job)
        end++;
    sit_status status = drop_finished(self, first_job, end_job, error);
    while (*next < end && status == SIT_OK) {
        size_t first = *next;
        *next = fill_batch(self, first, end);
        sit_part_sources_trim(self->sources, first, *next, self->kept_bytes);
        if (self->count)
            status = make_batch(self, self->tasks[first], *next, error);
        self->done_cost += (double)(*next - first) * cost_of(self->tasks[first]);
    }
    return status;
}

static void on_waiting(void *context, sit_stage stage, double done) {
    (void)done;
    report(context, stage);
}

static sit_status make_ending(making *self, size_t *next, sit_error *error) {
    sit_material material = self->tasks[own_task(self, *next)].job->part.material;
    sit_generate_options options = *self->plan->options;
    options.on_progress = on_waiting;
    options.context = self;
    self->report = (sit_part_report){.material = material};
    sit_lock lock;
    sit_status status = sit_wait_for_lock(&options, material, &lock, error);
    if (status != SIT_OK)
        return status;
    status = sit_part_files_begin(self->maker->files, material, error);
    if (status == SIT_OK)
        status = make_locked(self, next, error);
    sit_status ended = sit_part_files_end(self->maker->files, status == SIT_OK ? error : NULL);
    sit_lock_release(&lock);
    status = status == SIT_OK ? ended : status;
    if ((self->report.finished = status == SIT_OK))
        report(self, SIT_STAGE_WRITING);
    return status;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void list_stand_in_tasks(making *self) {
    for (sit_metric solved = SIT_WDL; solved <= SIT_DTM; solved++)
        for (size_t i = 0; i < self->stand_in_count; i++)
            self->tasks[self->task_count++] = (part_task){&self->stand_ins[i], solved, true};
}

/* Each solve of an ending is done for all its parts before the next, which may build on it. */
static bool list_tasks(making *self) {
    enum { SOLVES = 4 };
    static const sit_metric orders[2][SOLVES] = {{SIT_WDL, SIT_DTM, SIT_DTR, SIT_DTH},
                                                 {SIT_DTM, SIT_DTR, SIT_DTH, SIT_WDL}};
    const sit_part_plan *plan = self->plan;
    self->tasks = calloc(SOLVES * (plan->count + self->stand_in_count) + 1, sizeof *self->tasks);
    if (self->tasks)
        list_stand_in_tasks(self);
    for (size_t first = 0, end = 0; first < plan->count && self->tasks; first = end) {
        bool counted = sit_rules_count_row(plan->options->rules, plan->jobs[first].part.material);
        end = sit_part_plan_ending_end(plan, first);
        for (size_t i = 0; i < SOLVES * (end - first); i++) {
            part_task task = {&plan->jobs[first + i % (end - first)],
                              orders[counted][i / (end - first)], false};
            self->tasks[self->task_count] = task;
            self->task_count += files_of(plan, task) != 0;
        }
    }
    return self->tasks;
}

static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

static void share_memory(making *self) {
    /* Enough for all but the most intricate parts, which spill a little. */
    enum { JOURNAL_BYTES_A_POSITION = 6, DELAY_BYTES_A_POSITION = 18 };
    int threads = sit_pool_threads(self->maker->pool);
    uint64_t working_bytes = 0;
    uint64_t useful_bytes = 0;
    uint32_t largest_groups = 0;
    for (const part_task *task = self->tasks; task < self->tasks + self->task_count; task++) {
        sit_part_index index = sit_part_index_of(&task->job->part);
        uint32_t groups = (uint32_t)most(sit_part_groups(&index), batch_groups(task->solved));
        working_bytes = most(working_bytes, sit_making_bytes(&index, task->solved, threads));
        useful_bytes = most(useful_bytes, (uint64_t)groups * SIT_GROUP_POSITIONS *
                                              (task->solved == SIT_DTH ? DELAY_BYTES_A_POSITION
                                                                       : JOURNAL_BYTES_A_POSITION));
        largest_groups = (uint32_t)most(largest_groups, groups);
    }
    uint64_t left = self->maker->memory_bytes - least(self->maker->memory_bytes, working_bytes);
    self->journal_bytes = least(sit_journals_share(left), useful_bytes);
    self->score_bytes = left - self->journal_bytes;
    self->kept_bytes = least(left / 4, sit_most_kept_bytes(self->plan->options, largest_groups));
}

/* The journals are empty during a reading, which can have their pages. */
static uint32_t groups_a_reading(const making *self) {
    uint64_t left = self->journal_bytes + self->score_bytes;
    return (uint32_t)least(1 + left / 3 / SIT_READING_GROUP_BYTES, SIT_GROUPS_A_READING);
}

static sit_status expect_needs(making *self, size_t number, sit_error *error) {
    const part_task *task = &self->tasks[number];
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && task->stands_in; side++)
        if (sit_part_sources_want(self->sources, task->solved, &task->job->part, side))
            task->job->missing |= 1U << task->solved;
    self->total_cost += cost_of(*task);
    if (!files_of(self->plan, *task))
        return SIT_OK;
    sit_scored_exit exits[2][SIT_MAX_PART_EXITS];
    sit_batch_part part = {.index = sit_part_index_of(&task->job->part),
                           .exits = {exits[0], exits[1]}};
    sit_need needs[SIT_MAX_NEEDS];
    sit_status status = SIT_OK;
    for (int i = sit_list_needs(self->plan->options->rules, task->solved, &part, needs);
         i-- > 0 && status == SIT_OK;)
        status = sit_part_sources_expect(self->sources, &needs[i], number, error);
    return status;
}

static sit_status make_tasks(making *self, sit_error *error) {
    const sit_part_maker *maker = self->maker;
    const sit_generate_options *options = self->plan->options;
    share_memory(self);
    sit_score_room_open(&self->room, maker->kernels, self->batch.pages, self->score_bytes);
    sit_source_options sources = {.plan = self->plan,
                                  .files = maker->files,
                                  .whole = {sit_read_dirs(options), options->rules, &self->room,
                                            maker->pool, groups_a_reading(self)}};
    sit_status status = sit_batch_open(&self->batch, error);
    if (status == SIT_OK && !(self->sources = sit_part_sources_new(&sources)))
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t task = self->task_count; task-- > 0 && status == SIT_OK;)
        status = expect_needs(self, task, error);
    for (size_t next = 0; next < self->task_count && status == SIT_OK;)
        status = make_ending(self, &next, error);
    sit_part_sources_close(self->sources);
    sit_batch_close(&self->batch);
    sit_score_room_close(&self->room);
    return status;
}

sit_status sit_make_parts(const sit_part_maker *maker, sit_error *error) {
    making *self = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    self->maker = maker;
    self->plan = maker->plan;
    self->batch = (sit_batch){.rules = maker->plan->options->rules,
                              .kernels = maker->kernels,
                              .pool = maker->pool,
                              .pages = sit_page_store_new()};
    sit_status status = sit_plan_stand_ins(self->plan, maker->stands_in, &self->stand_ins,
                                           &self->stand_in_count, error);
    if (status == SIT_OK)
        status = self->batch.pages && list_tasks(self)
                     ? make_tasks(self, error)
                     : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(self->stand_ins);
    sit_page_store_free(self->batch.pages);
    free(self->tasks);
    free(self);
    return status;
}
