#include "tools/cli/generation.h"

#include "core/text.h"
#include "gen/jobs/repair.h"
#include "gen/machine/machine.h"
#include "gen/store/work_files.h"
#include "tools/cli/progress.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

sit_status cli_parse_metrics(const char *text, unsigned *metrics, sit_error *error) {
    const char *const between = ", \t\r\n";
    *metrics = 0;
    for (size_t length = 0; *(text += strspn(text, between)); text += length) {
        length = strcspn(text, between);
        sit_metric metric = 0;
        while (metric < (sit_metric)SIT_CHOSEN_METRICS &&
               (length != 3 || strncasecmp(text, sit_metric_name(metric), length) != 0))
            metric++;
        if (metric == (sit_metric)SIT_CHOSEN_METRICS) {
            char excerpt[SIT_EXCERPT_BYTES];
            sit_excerpt(text, length, excerpt);
            return sit_fail(error, SIT_BAD_INPUT, "--metrics: '%s' is not wdl, dtm or dtz",
                            excerpt);
        }
        *metrics |= 1U << metric;
    }
    return *metrics ? SIT_OK
                    : sit_fail(error, SIT_BAD_INPUT, "--metrics needs one of wdl, dtm and dtz");
}

static atomic_bool stop_asked;
static volatile sig_atomic_t stop_signal;

static void ask_to_stop(int number) {
    stop_signal = number;
    stop_asked = true;
}

typedef struct {
    cli_progress progress;
    double total_cost, done_cost, job_cost;
    size_t number, jobs;
    char name[SIT_MATERIAL_NAME_BYTES];
} tracker;

static void show_progress(void *context, sit_stage stage, double done) {
    static const char *const doing[SIT_STAGES] = {"waiting for another run", "loading", "solving",
                                                  "compressing", "writing"};
    tracker *track = context;
    cli_progress_update(
        &track->progress, (track->done_cost + done * track->job_cost) / track->total_cost,
        "%s (%zu of %zu) %s", track->name, track->number, track->jobs, doing[stage]);
}

static double bytes_of(const sit_generate_options *options, sit_job job) {
    double bytes = 0;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        char path[SIT_PATH_BYTES];
        struct stat facts;
        if (job.metrics >> metric & 1 &&
            sit_table_path(options->dir, options->rules, job.material, metric, path, NULL) ==
                SIT_OK &&
            stat(path, &facts) == 0)
            bytes += (double)facts.st_size;
    }
    return bytes;
}

/* A generator's threads are fixed, so a job that is to have another number gets a new one. */
static sit_status set_threads(sit_generate_options *options, int threads, sit_generator **generator,
                              sit_error *error) {
    if (threads == options->threads)
        return SIT_OK;
    options->threads = threads;
    sit_generator_free(*generator);
    *generator = NULL;
    return sit_generator_new(options, generator, error);
}

static sit_status run_jobs(sit_generate_options options, const sit_plan *plan,
                           const cli_forecast *forecast, sit_error *error) {
    const sit_job *missing = forecast->missing;
    tracker track = {.progress = cli_progress_start()};
    for (size_t i = 0; i < plan->count; i++) {
        track.jobs += missing[i].metrics != 0;
        track.total_cost += missing[i].metrics ? sit_job_cost(options.rules, missing[i]) : 0;
    }
    options.stop = &stop_asked;
    options.on_progress = track.jobs ? show_progress : NULL;
    options.context = &track;
    sit_generator *generator = NULL;
    options.threads = 1;
    sit_status status = sit_generator_new(&options, &generator, error);
    double total_bytes = 0;
    char time[32];
    char size[32];
    for (size_t i = 0; i < plan->count && status == SIT_OK; i++) {
        double started = cli_seconds();
        track.number += missing[i].metrics != 0;
        track.job_cost = missing[i].metrics ? sit_job_cost(options.rules, missing[i]) : 0;
        sit_material_name(missing[i].material, track.name);
        track.progress.resumed =
            missing[i].metrics && sit_work_is_saved(&options, missing[i].material);
        if (track.progress.resumed)
            fprintf(stderr, "%s has a checkpoint to go on from.\n", track.name);
        if (missing[i].metrics)
            status = set_threads(&options, forecast->estimates[i].threads, &generator, error);
        if (status == SIT_OK)
            status = sit_generator_run(generator, plan->jobs[i], error);
        cli_progress_clear(&track.progress);
        if (status != SIT_OK || !missing[i].metrics)
            continue;
        track.done_cost += track.job_cost;
        double bytes = bytes_of(&options, missing[i]);
        total_bytes += bytes;
        fprintf(stderr, "[%zu/%zu] %-8s %10s  %s", track.number, track.jobs, track.name,
                cli_size(bytes, size), cli_duration(cli_seconds() - started, time));
        if (sit_generator_spilled_bytes(generator))
            fprintf(stderr, ", %s spilled",
                    cli_size((double)sit_generator_spilled_bytes(generator), size));
        fputc('\n', stderr);
    }
    sit_generator_free(generator);
    char folder[SIT_FOLDER_BYTES];
    if (status == SIT_OK)
        fprintf(stderr, "Endings in %s/%s: %zu made (%s in %s), %zu already there.\n", options.dir,
                sit_rules_folder(options.rules, folder), track.jobs, cli_size(total_bytes, size),
                cli_duration(cli_seconds() - track.progress.started_seconds, time),
                plan->count - track.jobs);
    return status;
}

static sit_status run_until_signal(sit_generate_options options, const sit_plan *plan,
                                   const cli_forecast *forecast, sit_error *error) {
    const int signals[] = {SIGINT, SIGTERM};
    struct sigaction before[2];
    for (int i = 0; i < 2; i++) {
        sigaction(signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = ask_to_stop}, NULL);
    }
    sit_status status = run_jobs(options, plan, forecast, error);
    for (int i = 0; i < 2; i++)
        sigaction(signals[i], &before[i], NULL);
    if (stop_signal) {
        cli_fail(CLI_FAILED, "interrupted; finished tables are kept, and the same command goes on");
        raise(stop_signal);
    }
    return status;
}

/* Settles the budget, and refuses a plan that the machine could not finish. */
static sit_status prepare(sit_generate_options *options, const sit_plan *plan,
                          cli_forecast *forecast, sit_error *error) {
    uint64_t asked_bytes = options->memory_bytes;
    uint64_t available_bytes = cli_available_memory("");
    if (!asked_bytes)
        options->memory_bytes = cli_default_budget(available_bytes);
    else if (asked_bytes > available_bytes && !options->overcommit)
        options->memory_bytes = available_bytes ? available_bytes : 1;
    sit_status status = cli_forecast_make(options, plan, forecast, error);
    if (status != SIT_OK)
        return status;
    if (options->overcommit && !asked_bytes &&
        options->memory_bytes < forecast->total.least_memory_bytes)
        options->memory_bytes = forecast->total.least_memory_bytes;
    status =
        cli_forecast_check_memory(forecast, options, options->memory_bytes != asked_bytes, error);
    if (status == SIT_OK && !options->overcommit)
        status = cli_forecast_check_disk(forecast, options->dir, error);
    return status;
}

sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make(options.rules, endings, count, metrics, &plan, error);
    if (status != SIT_OK)
        return status;
    cli_forecast forecast = {0};
    if (options.repair)
        status = repair_remove_damaged(&options, &plan, error);
    if (status == SIT_OK)
        status = prepare(&options, &plan, &forecast, error);
    if (status == SIT_OK && !options.repair)
        status = repair_check_dependencies(&options, &plan, forecast.missing, error);
    if (status == SIT_OK)
        status = run_until_signal(options, &plan, &forecast, error);
    cli_forecast_free(&forecast);
    free(plan.jobs);
    return status;
}
