/* An ending's parts are made under its lock, one solve after the other, in batches of equal depth.
 *
 * The memory goes to the batch's bitmaps, then to its journals, which spill past their share, and
 * the rest to scores: those that the batch needs or makes, and a few kept for later ones. */
#include "gen/parts/make.h"

#include "gen/parts/exits.h"
#include "gen/parts/results.h"
#include "gen/parts/retro.h"
#include "gen/parts/sources.h"
#include "gen/solve/waiting.h"

#include <stdlib.h>

#define MIB ((uint64_t)1 << 20)
/* Scores that are let go can be read again, which costs a fraction of solving them. */
#define MOST_KEPT_BYTES (640 * MIB)

enum {
    /* Few enough for the processor's last cache to hold most of the bitmaps, and enough that the
     * threads seldom wait for one another. */
    BATCH_GROUPS = 128,
    SOLVES = SIT_DTM + 1
};

typedef struct {
    const sit_part_maker *maker;
    sit_part_plan *plan;
    sit_batch batch;
    sit_part_sources *sources[SOLVES];
    sit_score_room room;
    uint64_t journal_bytes, kept_bytes;
    double total_cost, done_cost;
    sit_part_report report;

    /* The batch in hand. */
    size_t count;
    sit_batch_part parts[BATCH_GROUPS];
    sit_scored_exit exits[BATCH_GROUPS][2][SIT_MAX_PART_EXITS];
    sit_solved_part solved[BATCH_GROUPS];
} making;

uint64_t sit_making_bytes(uint32_t groups, int threads) {
    /* The program, a plan's lists, and the codecs' state. */
    const uint64_t other_bytes = 64 * MIB + 16 * MIB * (uint64_t)threads;
    return sizeof(making) + sit_batch_bytes(groups > BATCH_GROUPS ? groups : BATCH_GROUPS) +
           (uint64_t)threads * sit_batch_worker_bytes() + other_bytes;
}

double sit_part_job_cost(const sit_part_plan *plan, const sit_part_job *job) {
    int solves = 0;
    for (sit_metric solved = SIT_WDL; solved <= SIT_DTM; solved++)
        solves += (job->missing & sit_part_plan_gives(plan, solved)) != 0;
    return (double)solves * sit_part_index_of(&job->part).slices;
}

static void report(making *self, sit_stage stage) {
    self->report.stage = stage;
    self->report.done = self->done_cost / self->total_cost;
    self->maker->on_report(self->maker->context, &self->report);
}

static void add_to_batch(making *self, const sit_part_job *job, sit_metric solved) {
    sit_batch_part *part = &self->parts[self->count];
    part->index = sit_part_index_of(&job->part);
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
        sit_part_exit moves[SIT_MAX_PART_EXITS];
        part->exit_count[mover] = sit_part_exits(&job->part, mover, moves);
        part->exits[mover] = self->exits[self->count][mover];
        for (int i = 0; i < part->exit_count[mover]; i++)
            part->exits[mover][i].move = moves[i];
    }
    self->solved[self->count++] =
        (sit_solved_part){.metrics = job->missing & sit_part_plan_gives(self->plan, solved)};
}

/* Takes jobs from `first` on, and returns where the next batch starts. */
static size_t fill_batch(making *self, size_t first, size_t end, sit_metric solved) {
    const sit_part_job *jobs = self->plan->jobs;
    sit_part_index index = sit_part_index_of(&jobs[first].part);
    size_t most = BATCH_GROUPS / sit_part_groups(&index);
    size_t next = first;
    for (self->count = 0; next < end && jobs[next].depth == jobs[first].depth &&
                          (self->count < most || !self->count);
         next++)
        if (jobs[next].missing & sit_part_plan_gives(self->plan, solved))
            add_to_batch(self, &jobs[next], solved);
    return next;
}

static sit_status solve_batch(making *self, sit_metric solved, size_t next_job, sit_error *error) {
    const sit_generate_options *options = self->plan->options;
    char work_path[SIT_WORK_PATH_BYTES];
    report(self, SIT_STAGE_DEPENDENCIES);
    sit_status status =
        sit_part_sources_load(self->sources[solved], self->parts, self->count, error);
    if (status == SIT_OK)
        status = sit_work_path(&(sit_work){options->dir, options->rules, self->report.material},
                               solved, SIT_NAMELESS_FILE, work_path, error);
    if (status == SIT_OK)
        status = sit_batch_start(&self->batch, solved, self->parts, self->count,
                                 self->journal_bytes, work_path, error);
    if (status == SIT_OK)
        status = sit_batch_find_exits(&self->batch, error);
    if (status != SIT_OK)
        return status;
    sit_part_sources_trim(self->sources[solved], next_job, self->kept_bytes);
    report(self, SIT_STAGE_SOLVING);
    status = sit_batch_solve(&self->batch, error);
    return status == SIT_OK ? sit_batch_results(&self->batch, &self->room, self->solved, error)
                            : status;
}

static sit_status make_batch(making *self, sit_metric solved, size_t next_job, sit_error *error) {
    sit_status status = solve_batch(self, solved, next_job, error);
    if (status == SIT_OK) {
        self->done_cost += (double)self->count * self->parts->index.slices;
        report(self, SIT_STAGE_COMPRESSING);
        bool gives_dtz = solved == SIT_WDL && self->plan->options->rules->move_rule_plies;
        status = sit_part_files_add(self->maker->files, gives_dtz ? SIT_DTZ : solved, self->solved,
                                    self->count, &self->report.file_bytes, error);
    }
    for (size_t i = 0; i < 2 * self->count; i++) {
        sit_part_scores *scores = &self->solved[i / 2].side[i % 2];
        if (status == SIT_OK)
            sit_part_sources_offer(self->sources[solved], scores);
        sit_part_scores_close(scores);
    }
    sit_part_sources_trim(self->sources[solved], next_job, self->kept_bytes);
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
        self->total_cost -= sit_part_job_cost(self->plan, job);
        job->missing &= ~found;
        self->total_cost += sit_part_job_cost(self->plan, job);
        self->report.parts += job->missing != 0;
    }
    return status;
}

static sit_status make_locked(making *self, size_t first, size_t end, sit_error *error) {
    sit_status status = drop_finished(self, first, end, error);
    for (sit_metric solved = SIT_WDL; solved <= SIT_DTM; solved++)
        for (size_t next = first; next < end && status == SIT_OK;) {
            next = fill_batch(self, next, end, solved);
            if (self->count)
                status = make_batch(self, solved, next, error);
        }
    return status;
}

static void on_waiting(void *context, sit_stage stage, double done) {
    (void)done;
    report(context, stage);
}

static sit_status make_ending(making *self, size_t first, size_t end, sit_error *error) {
    sit_material material = self->plan->jobs[first].part.material;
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
        status = make_locked(self, first, end, error);
    sit_status ended = sit_part_files_end(self->maker->files, status == SIT_OK ? error : NULL);
    sit_lock_release(&lock);
    status = status == SIT_OK ? ended : status;
    if ((self->report.finished = status == SIT_OK))
        report(self, SIT_STAGE_WRITING);
    return status;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void share_memory(making *self) {
    /* Enough for all but the most intricate parts, which spill a little. */
    enum { JOURNAL_BYTES_A_POSITION = 4 };
    uint32_t groups = BATCH_GROUPS;
    for (const sit_part_job *job = self->plan->jobs; job < self->plan->jobs + self->plan->count;
         job++) {
        sit_part_index index = sit_part_index_of(&job->part);
        if (job->missing && sit_part_groups(&index) > groups)
            groups = sit_part_groups(&index);
        self->total_cost += sit_part_job_cost(self->plan, job);
    }
    uint64_t left = self->maker->memory_bytes;
    left -= least(left, sit_making_bytes(groups, sit_pool_threads(self->maker->pool)));
    self->journal_bytes =
        least(left / 4, (uint64_t)groups * SIT_GROUP_POSITIONS * JOURNAL_BYTES_A_POSITION);
    self->kept_bytes = least(left / 12, MOST_KEPT_BYTES);
    self->room.free_bytes = (int64_t)least(left - self->journal_bytes, INT64_MAX);
}

static bool lacks_any(const sit_part_job *first, const sit_part_job *end) {
    while (first < end && !first->missing)
        first++;
    return first < end;
}

sit_status sit_make_parts(const sit_part_maker *maker, sit_error *error) {
    making *self = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_part_plan *plan = self->plan = maker->plan;
    self->maker = maker;
    self->batch =
        (sit_batch){.rules = plan->options->rules, .kernels = maker->kernels, .pool = maker->pool};
    share_memory(self);
    sit_status status = sit_batch_open(&self->batch, error);
    for (sit_metric solved = SIT_WDL; solved <= SIT_DTM && status == SIT_OK; solved++)
        status = sit_part_sources_open(plan, maker->files,
                                       (sit_whole_reader){sit_read_dirs(plan->options),
                                                          plan->options->rules, maker->kernels,
                                                          maker->pool, solved},
                                       &self->room, &self->sources[solved], error);
    for (size_t first = 0, end = 0; first < plan->count && status == SIT_OK; first = end) {
        end = sit_part_plan_ending_end(plan, first);
        if (lacks_any(plan->jobs + first, plan->jobs + end))
            status = make_ending(self, first, end, error);
    }
    for (int i = 0; i < SOLVES; i++)
        sit_part_sources_close(self->sources[i]);
    sit_batch_close(&self->batch);
    free(self);
    return status;
}
