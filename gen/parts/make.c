/* An ending's parts are made under its lock, one solve after the other. The stand-ins for whole
 * tables (gen/parts/plan.h) come before the first ending's, and only fill the sources. Any that
 * those have no room to keep are read from their table after all. */
#include "gen/parts/make.h"

#include "gen/parts/layers.h"
#include "gen/parts/solver.h"
#include "gen/solve/waiting.h"

#include <stdlib.h>

typedef struct {
    const sit_part_maker *maker;
    sit_part_plan *plan;
    sit_part_task *tasks;
    size_t task_count;
    sit_part_solver *solver;
    sit_part_report report;
} making;

uint64_t sit_making_bytes(const sit_part_index *index, sit_metric solved, int threads) {
    /* The program, a plan's lists, and the codecs' state. */
    const uint64_t other_bytes = (64 + 16 * (uint64_t)threads) << 20;
    return sit_solver_bytes(index, SIT_BATCH_GROUPS, solved, threads) + other_bytes;
}

uint64_t sit_plan_reading_bytes(const sit_part_plan *plan, int threads) {
    uint64_t most_bytes = 0;
    for (size_t i = 0; i < 2 * plan->whole_count; i++) {
        sit_source source = {plan->whole[i / 2], i % 2, SIT_DTM, SIT_AS_FILED};
        /* Each side's promotions may lead to one. */
        uint64_t bytes = sit_reading_bytes(plan->options->rules, source, threads) +
                         2 * sit_read_scores_bytes(source.material);
        most_bytes = bytes > most_bytes ? bytes : most_bytes;
    }
    return most_bytes;
}

static unsigned files_of(const sit_part_plan *plan, const sit_part_job *job, sit_metric solved) {
    return job->missing & sit_part_plan_gives(plan, job->part.material, solved);
}

double sit_part_job_cost(const sit_part_plan *plan, const sit_part_job *job) {
    double cost = 0;
    for (sit_metric solved = 0; solved < SIT_METRICS; solved++)
        cost += files_of(plan, job, solved) ? sit_solve_cost(&job->part, solved) : 0;
    return cost;
}

static void report(void *context, sit_stage stage, double done) {
    making *self = context;
    self->report.stage = stage;
    self->report.done = done;
    self->maker->on_report(self->maker->context, &self->report);
}

static double share_done(const making *self) {
    return self->solver->done_cost / self->solver->total_cost;
}

static sit_status file_batch(making *self, sit_error *error) {
    sit_part_solver *solver = self->solver;
    sit_part_files *files = self->maker->files;
    sit_metric metric = solver->batch.metric;
    report(self, SIT_STAGE_COMPRESSING, self->report.done);
    if (metric == SIT_DTH)
        return sit_part_files_add_delays(files, solver->solved, solver->count,
                                         sit_batch_list_delays, &solver->batch,
                                         &self->report.file_bytes, error);
    if (metric == SIT_WDL && sit_rules_has_dtz(solver->batch.rules, self->report.material))
        metric = SIT_DTZ;
    return sit_part_files_add(files, metric, solver->solved, solver->count,
                              &self->report.file_bytes, error);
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

/* The tasks from `*next` on are those of the ending whose jobs start at `first_job`. */
static sit_status make_locked(making *self, size_t first_job, size_t *next, sit_error *error) {
    sit_part_solver *solver = self->solver;
    size_t end_job = sit_part_plan_ending_end(self->plan, first_job);
    sit_status status = drop_finished(self, first_job, end_job, error);
    for (sit_part_task *task = self->tasks + *next;
         *next < self->task_count && task->job < self->plan->jobs + end_job; task++, ++*next) {
        task->metrics = files_of(self->plan, task->job, task->solved);
        task->is_wanted = task->metrics != 0;
    }
    while (solver->next_task < *next && status == SIT_OK) {
        status = sit_part_solver_next(solver, *next, self->report.material, error);
        if (status == SIT_OK && solver->count && solver->solved->metrics)
            status = file_batch(self, error);
    }
    return status;
}

static void on_waiting(void *context, sit_stage stage, double done) {
    (void)done;
    report(context, stage, share_done(context));
}

static sit_status make_ending(making *self, size_t first_job, size_t *next, sit_error *error) {
    sit_material material = self->plan->jobs[first_job].part.material;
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
        status = make_locked(self, first_job, next, error);
    sit_status ended = sit_part_files_end(self->maker->files, status == SIT_OK ? error : NULL);
    sit_lock_release(&lock);
    status = status == SIT_OK ? ended : status;
    if ((self->report.finished = status == SIT_OK))
        report(self, SIT_STAGE_WRITING, share_done(self));
    return status;
}

/* Each solve of an ending is done for all its parts before the next, which may build on it. */
static void list_tasks(making *self) {
    enum { SOLVES = 4 };
    static const sit_metric orders[2][SOLVES] = {{SIT_WDL, SIT_DTM, SIT_DTR, SIT_DTH},
                                                 {SIT_DTM, SIT_DTR, SIT_DTH, SIT_WDL}};
    const sit_part_plan *plan = self->plan;
    for (size_t first = 0, end = 0; first < plan->count; first = end) {
        bool counted = sit_rules_count_row(plan->options->rules, plan->jobs[first].part.material);
        end = sit_part_plan_ending_end(plan, first);
        for (size_t i = 0; i < SOLVES * (end - first); i++) {
            const sit_part_job *job = &plan->jobs[first + i % (end - first)];
            sit_metric solved = orders[counted][i / (end - first)];
            unsigned metrics = files_of(plan, job, solved);
            if (metrics)
                self->tasks[self->task_count++] = (sit_part_task){job, solved, metrics, true};
        }
    }
}

static uint64_t spare_bytes(const making *self) {
    uint64_t working_bytes = 0;
    for (const sit_part_task *task = self->tasks; task < self->tasks + self->task_count; task++) {
        sit_part_index index = sit_part_index_of(&task->job->part);
        uint64_t bytes =
            sit_making_bytes(&index, task->solved, sit_pool_threads(self->maker->pool));
        working_bytes = bytes > working_bytes ? bytes : working_bytes;
    }
    working_bytes += sit_plan_reading_bytes(self->plan, sit_pool_threads(self->maker->pool));
    uint64_t budget_bytes = self->maker->memory_bytes;
    return budget_bytes > working_bytes ? budget_bytes - working_bytes : 0;
}

static sit_status make_tasks(making *self, const sit_part_job *stand_ins, size_t stand_in_count,
                             sit_page_store *pages, sit_error *error) {
    const sit_part_maker *maker = self->maker;
    for (sit_metric solved = SIT_WDL; solved <= SIT_DTM; solved++)
        for (size_t i = 0; i < stand_in_count; i++)
            self->tasks[self->task_count++] = (sit_part_task){&stand_ins[i], solved, 0, false};
    size_t next = self->task_count;
    list_tasks(self);
    sit_status status = sit_part_solver_open(
        &(sit_solver_options){self->plan, maker->files, maker->kernels, maker->pool, pages,
                              spare_bytes(self), self->tasks, self->task_count, report, self, NULL},
        &self->solver, error);
    for (size_t first = 0, end = 0; next < self->task_count && status == SIT_OK; first = end) {
        end = sit_part_plan_ending_end(self->plan, first);
        if (self->tasks[next].job < self->plan->jobs + end)
            status = make_ending(self, first, &next, error);
    }
    sit_part_solver_close(self->solver);
    return status;
}

sit_status sit_make_parts(const sit_part_maker *maker, sit_error *error) {
    making self = {.maker = maker, .plan = maker->plan};
    sit_part_job *stand_ins = NULL;
    size_t count = 0;
    sit_status status = sit_plan_stand_ins(self.plan, maker->stands_in, &stand_ins, &count, error);
    sit_page_store *pages = sit_page_store_new();
    self.tasks = calloc(SIT_METRICS * (self.plan->count + count) + 1, sizeof *self.tasks);
    if (status == SIT_OK)
        status = pages && self.tasks ? make_tasks(&self, stand_ins, count, pages, error)
                                     : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(stand_ins);
    sit_page_store_free(pages);
    free(self.tasks);
    return status;
}
