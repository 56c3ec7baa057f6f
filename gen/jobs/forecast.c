#include "gen/jobs/forecast.h"

#include "gen/jobs/by_parts.h"
#include "gen/jobs/route.h"
#include "gen/machine/machine.h"
#include "gen/store/checkpoint.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* A job's files, or its parts if it has any. */
typedef struct {
    sit_job files;
    const sit_parts_left *parts;
} job_work;

static sit_job_forecast forecast_on(const sit_generate_options *options, job_work work,
                                    int threads) {
    if (work.parts)
        return sit_forecast_by_parts(work.parts, threads, options->memory_bytes);
    sit_job job = work.files;
    sit_job_forecast forecast =
        sit_forecast_job(options->rules, job, options->form, threads, options->memory_bytes);
    if (options->recode)
        sit_forecast_recoding(&forecast, options->rules, job, options->memory_bytes);
    return forecast;
}

/* The most threads, up to `threads`, with which the job fits the budget; 0 if one is too many. */
static int threads_that_fit(const sit_generate_options *options, job_work job, int threads) {
    while (threads && forecast_on(options, job, threads).least_memory_bytes > options->memory_bytes)
        threads--;
    return threads;
}

static sit_job_forecast forecast_job(const sit_generate_options *options, job_work job,
                                     int processors) {
    int threads = options->threads ? options->threads : threads_that_fit(options, job, processors);
    /* Where none would fit, giving some up gains nothing. */
    sit_job_forecast best = forecast_on(options, job, threads ? threads : processors);
    /* A thread's memory may do more good for the bitmaps. */
    for (bool on_disk = best.has_bitmaps_on_disk; !options->threads && on_disk && threads-- > 1;) {
        sit_job_forecast fewer = forecast_on(options, job, threads);
        on_disk = fewer.has_bitmaps_on_disk;
        if (fewer.seconds < best.seconds)
            best = fewer;
    }
    return best;
}

static uint64_t safe_work_bytes(const sit_generate_options *options, const sit_job_forecast *job) {
    /* A machine may be this many times slower than the forecast has it. */
    enum { SLOWER = 5 };
    int interval = options->checkpoint_milliseconds;
    bool saves =
        SLOWER * 1000 * job->seconds >= (interval ? interval : SIT_CHECKPOINT_MILLISECONDS);
    return saves ? job->safe_saved_bytes : job->safe_spill_bytes;
}

static void add_up(sit_forecast *forecast, const sit_generate_options *options,
                   const sit_repair *repairs) {
    sit_job_forecast *total = &forecast->total;
    uint64_t left_bytes = 0;
    for (size_t i = 0; i < forecast->count; i++) {
        sit_job missing = forecast->missing[i];
        if (!missing.metrics)
            continue;
        const sit_job_forecast *job = &forecast->jobs[i];
        forecast->jobs_left++;
        if (job->least_memory_bytes > total->least_memory_bytes) {
            total->least_memory_bytes = job->least_memory_bytes;
            forecast->largest = i;
        }
        total->memory_bytes = most(total->memory_bytes, job->memory_bytes);
        total->spill_bytes = most(total->spill_bytes, job->spill_bytes);
        total->file_bytes += job->file_bytes;
        total->safe_file_bytes += job->safe_file_bytes;
        total->seconds += job->seconds;
        left_bytes += sit_work_bytes(&(sit_work){options->dir, options->rules, missing.material});
        bool solves = sit_job_to_solve(missing, options, repairs ? repairs[i].damaged : 0).metrics;
        uint64_t work_bytes = solves ? safe_work_bytes(options, job) : 0;
        uint64_t added = most(total->safe_file_bytes + work_bytes, left_bytes) - left_bytes;
        forecast->disk_bytes = most(forecast->disk_bytes, added);
        /* A recoded or mended file takes the place of its old self. */
        left_bytes += forecast->by_parts[i] ? 0 : sit_job_file_bytes(options, missing);
    }
}

static sit_status look_at_job(const sit_generate_options *options, sit_job job, unsigned damaged,
                              sit_forecast *forecast, size_t index, sit_error *error) {
    sit_job *missing = &forecast->missing[index];
    sit_parts_left parts = {.missing = job};
    bool by_parts = forecast->by_parts[index];
    sit_status status = by_parts ? sit_parts_left_find(&parts, options, job, error)
                                 : sit_job_drop_finished(&parts.missing, options, damaged, error);
    *missing = parts.missing;
    job_work work = {missing->metrics ? *missing : job, by_parts ? &parts : NULL};
    if (status == SIT_OK)
        forecast->jobs[index] = forecast_job(options, work, options->processors);
    if (status == SIT_OK && missing->metrics)
        forecast->threads_that_fit = threads_that_fit(options, work, forecast->threads_that_fit);
    sit_parts_left_free(&parts);
    return status;
}

static sit_status refuse_share(sit_material material, sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(error, SIT_BAD_INPUT,
                    "%s is made as a whole table, and only an ending that is made by parts has "
                    "shares",
                    sit_material_name(material, name));
}

sit_status sit_forecast_make(const sit_generate_options *options, const sit_plan *plan,
                             const sit_repair *repairs, sit_forecast *forecast, sit_error *error) {
    sit_generate_options settled = *options;
    if (!settled.memory_bytes)
        settled.memory_bytes = sit_default_budget();
    *forecast = (sit_forecast){.missing = calloc(plan->count + 1, sizeof *forecast->missing),
                               .jobs = calloc(plan->count + 1, sizeof *forecast->jobs),
                               .by_parts = calloc(plan->count + 1, sizeof *forecast->by_parts),
                               .count = plan->count,
                               .threads_that_fit = options->threads,
                               .budget_bytes = settled.memory_bytes,
                               .budget_is_machines = !options->memory_bytes};
    if (!forecast->missing || !forecast->jobs || !forecast->by_parts)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (!settled.processors)
        settled.processors = sit_default_threads();
    sit_status status = sit_route(options, plan, forecast->by_parts, error);
    if (status != SIT_OK)
        return status;
    if (options->share.count && plan->count && !forecast->by_parts[plan->count - 1])
        return refuse_share(plan->jobs[plan->count - 1].material, error);
    for (size_t i = 0; i < plan->count; i++) {
        sit_generate_options own = settled;
        own.form = repairs ? repairs[i].form : options->form;
        own.share = i + 1 == plan->count ? options->share : (sit_share){0};
        status =
            look_at_job(&own, plan->jobs[i], repairs ? repairs[i].damaged : 0, forecast, i, error);
        if (status != SIT_OK)
            return status;
    }
    add_up(forecast, &settled, repairs);
    char name[SIT_FOLDER_BYTES];
    char path[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
    snprintf(path, sizeof path, "%s/%s", options->dir, sit_rules_folder(options->rules, name));
    forecast->free_disk_bytes = sit_free_disk(path);
    return SIT_OK;
}

void sit_forecast_free(sit_forecast *forecast) {
    free(forecast->missing);
    free(forecast->jobs);
    free(forecast->by_parts);
}
