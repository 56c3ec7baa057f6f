#include "gen/jobs/by_parts.h"

#include "gen/jobs/part_run.h"
#include "gen/jobs/route.h"
#include "gen/jobs/share.h"
#include "gen/solve/waiting.h"

#include <stdlib.h>

static sit_status list_jobs(sit_parts_left *left, sit_job job, const sit_part_share *share,
                            sit_error *error) {
    sit_part_plan *plan = &left->plan;
    sit_part_run run = {.options = *plan->options};
    run.options.threads = 1;
    plan->jobs = calloc(share->count + 1, sizeof *plan->jobs);
    if (!plan->jobs)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_part_run_prepare(&run, NULL, 0, error);
    for (; plan->count < share->count && status == SIT_OK; plan->count++) {
        const sit_part *part = &share->parts[plan->count];
        unsigned found = 0;
        status = sit_part_files_find(run.files, part, job.metrics, &found, error);
        found |= job.metrics & sit_salvaged_metrics(plan->options, part);
        plan->jobs[plan->count] = (sit_part_job){.part = *part, .missing = job.metrics & ~found};
        left->missing.metrics |= job.metrics & ~found;
    }
    for (size_t i = 0; i < plan->count && !left->missing.metrics; i++)
        plan->jobs[i].missing = job.metrics;
    sit_part_run_free(&run);
    return status;
}

sit_status sit_parts_left_find(sit_parts_left *left, const sit_generate_options *options,
                               sit_job job, sit_error *error) {
    *left = (sit_parts_left){.missing.material = job.material,
                             .plan = {.options = options,
                                      .wanted = job.metrics,
                                      .whole_men = sit_whole_men(options),
                                      .whole = left->whole}};
    sit_material successors[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(job.material, successors); i-- > 0;)
        if (!sit_suits_parts(options->rules, successors[i], left->plan.whole_men) ||
            sit_part_plan_takes_whole(&left->plan, successors[i]))
            left->whole[left->plan.whole_count++] = successors[i];
    sit_part_share share;
    sit_status status = sit_share_list(job.material, options->share, &share, error);
    left->shares = share.families;
    if (status == SIT_OK)
        status = list_jobs(left, job, &share, error);
    free(share.parts);
    return status;
}

void sit_parts_left_free(sit_parts_left *left) { free(left->plan.jobs); }

sit_job_forecast sit_forecast_by_parts(const sit_parts_left *left, int threads,
                                       uint64_t budget_bytes) {
    sit_generate_options options = *left->plan.options;
    sit_part_plan plan = left->plan;
    options.memory_bytes = budget_bytes;
    plan.options = &options;
    sit_part_forecast parts = sit_forecast_parts(&plan, 0, plan.count, threads);
    uint64_t memory_bytes = parts.memory_bytes < budget_bytes ? parts.memory_bytes : budget_bytes;
    return (sit_job_forecast){.threads = threads,
                              .parts = left->plan.count,
                              .shares = left->shares,
                              .least_memory_bytes = parts.least_memory_bytes,
                              .memory_bytes = memory_bytes > parts.least_memory_bytes
                                                  ? memory_bytes
                                                  : parts.least_memory_bytes,
                              .file_bytes = parts.file_bytes,
                              .spill_bytes = parts.spill_bytes,
                              .safe_spill_bytes = parts.spill_bytes,
                              .safe_saved_bytes = parts.spill_bytes,
                              .safe_file_bytes = parts.safe_file_bytes,
                              .seconds = parts.seconds};
}

typedef struct {
    const sit_generate_options *options;
    uint64_t bytes;
} making;

static void pass_on(void *context, const sit_part_report *report) {
    making *self = context;
    if (report->finished)
        self->bytes += report->file_bytes;
    else if (self->options->on_progress)
        self->options->on_progress(self->options->context, report->stage, report->done);
}

/* The parts are read from the whole path, and written to `dir`. */
static sit_status make_in(making *self, const char *dir, unsigned metrics,
                          const sit_part_share *share, sit_error *error) {
    sit_part_run run = {.options = *self->options,
                        .metrics = metrics,
                        .whole_men = sit_whole_men(self->options),
                        .on_report = pass_on,
                        .context = self};
    run.options.path_list = sit_read_dirs(self->options);
    run.options.dir = dir;
    sit_status status = sit_part_run_prepare(&run, share->parts, share->count, error);
    if (status == SIT_OK && run.forecast.parts)
        status = sit_part_run_make(&run, error);
    sit_part_run_free(&run);
    return status;
}

static sit_status make_apart(making *self, sit_job job, const sit_part_share *share,
                             sit_error *error) {
    char dir[SIT_PATH_BYTES];
    sit_status status = sit_share_dir(self->options, job.material, dir, error);
    if (status == SIT_OK)
        status = make_in(self, dir, job.metrics, share, error);
    return status == SIT_OK ? sit_shares_gather(self->options, job.material, error) : status;
}

sit_status sit_make_by_parts(const sit_generate_options *options, sit_job job, uint64_t *bytes,
                             sit_error *error) {
    making self = {.options = options};
    sit_part_share share;
    sit_status status = sit_share_list(job.material, options->share, &share, error);
    if (status == SIT_OK)
        status = sit_shares_gather(options, job.material, error);
    if (status == SIT_OK && options->share.count)
        status = make_apart(&self, job, &share, error);
    /* For a share this leaves only what could not be gathered. */
    if (status == SIT_OK)
        status = make_in(&self, options->dir, job.metrics, &share, error);
    free(share.parts);
    *bytes = self.bytes;
    return status == SIT_OK ? sit_tidy_by_parts(options, job, error) : status;
}

sit_status sit_tidy_by_parts(const sit_generate_options *options, sit_job job, sit_error *error) {
    const sit_work work = {options->dir, options->rules, job.material};
    sit_status status = sit_shares_gather(options, job.material, error);
    if (status != SIT_OK || !(sit_lock_exists(&work) || sit_work_saved(&work) & job.metrics))
        return status;
    sit_lock lock;
    status = sit_wait_for_lock(options, job.material, &lock, error);
    if (status != SIT_OK)
        return status;
    sit_work_remove(&work, job.metrics);
    sit_lock_release(&lock);
    return SIT_OK;
}
