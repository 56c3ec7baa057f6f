#include "tools/cli/generation.h"

#include "core/text.h"
#include "tools/cli/endings.h"
#include "tools/cli/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

/* A larger ending's DTH file takes tens of gigabytes. */
static unsigned default_metrics(const cli_arguments *arguments, const sit_material *endings,
                                size_t count) {
    bool with_delays = !arguments->men;
    for (size_t i = 0; i < count; i++)
        with_delays &= sit_material_men(endings[i]) <= 5 || !sit_material_is_lone_king(endings[i]);
    return with_delays ? SIT_ALL_METRICS : SIT_DEFAULT_METRICS;
}

sit_status cli_parse_metrics(const char *text, unsigned *metrics, sit_error *error) {
    const char *const between = ", \t\r\n";
    *metrics = 0;
    for (size_t length = 0; *(text += strspn(text, between)); text += length) {
        length = strcspn(text, between);
        sit_metric metric = 0;
        while (metric < SIT_METRICS &&
               (length != 3 || strncasecmp(text, sit_metric_name(metric), length) != 0))
            metric++;
        if (metric == SIT_METRICS) {
            char excerpt[SIT_EXCERPT_BYTES];
            sit_excerpt(text, length, excerpt);
            return sit_fail(error, SIT_BAD_INPUT,
                            "--metrics: '%s' is not wdl, dtm, dtz, dtr or dth", excerpt);
        }
        *metrics |= 1U << metric;
    }
    return *metrics ? SIT_OK
                    : sit_fail(error, SIT_BAD_INPUT, "--metrics needs one of wdl, dtm and dtz");
}

sit_status cli_wanted(const cli_arguments *arguments, const char *metrics_text,
                      sit_material **endings, size_t *count, unsigned *metrics, sit_error *error) {
    sit_status status = metrics_text ? cli_parse_metrics(metrics_text, metrics, error) : SIT_OK;
    if (status == SIT_OK)
        status = cli_endings(arguments, endings, count, error);
    if (status == SIT_OK && !metrics_text)
        *metrics = default_metrics(arguments, *endings, *count);
    return status;
}

sit_status cli_form(bool both_sides, bool smallest, sit_form *form, sit_error *error) {
    if (both_sides && smallest)
        return sit_fail(error, SIT_BAD_INPUT, "give --both-sides or --smallest, not both");
    *form = both_sides ? SIT_FORM_BOTH_SIDES : smallest ? SIT_FORM_SMALLEST : SIT_FORM_STANDARD;
    return SIT_OK;
}

static atomic_bool stop_asked;
static volatile sig_atomic_t stop_signal;

static void ask_to_stop(int number) {
    stop_signal = number;
    stop_asked = true;
}

sit_status cli_check_memory(const sit_forecast *forecast, sit_error *error) {
    if (sit_forecast_fits_memory(forecast))
        return SIT_OK;
    uint64_t least_bytes = forecast->total.least_memory_bytes;
    char remedy[128] = "free some memory, or start regardless with 'sitb generate --overcommit'";
    if (!forecast->budget_is_machines)
        snprintf(remedy, sizeof remedy, "give --memory %" PRIu64 "M or more",
                 (least_bytes + (1 << 20) - 1) >> 20);
    char fewer[32] = "";
    if (forecast->threads_that_fit)
        snprintf(fewer, sizeof fewer, "give --threads %d, or ", forecast->threads_that_fit);
    int threads = forecast->jobs[forecast->largest].threads;
    char name[SIT_MATERIAL_NAME_BYTES];
    char needed[32];
    char budget[32];
    return sit_fail(error, SIT_NO_MEMORY,
                    "%s needs %s of memory with %d thread%s, but %s is %s; %s%s",
                    sit_material_name(forecast->missing[forecast->largest].material, name),
                    cli_size((double)least_bytes, needed), threads, threads == 1 ? "" : "s",
                    forecast->budget_is_machines ? "what this machine can spare" : "the budget",
                    cli_size((double)forecast->budget_bytes, budget), fewer, remedy);
}

sit_status cli_check_disk(const sit_forecast *forecast, const char *dir, sit_error *error) {
    if (sit_forecast_fits_disk(forecast))
        return SIT_OK;
    char needed[32];
    char available[32];
    return sit_fail(error, SIT_SYSTEM,
                    "the tables may need %s of disk space, but %s is free in %s; make room, give "
                    "another --dir, or start regardless with 'sitb generate --overcommit'",
                    cli_size((double)forecast->disk_bytes, needed),
                    cli_size((double)forecast->free_disk_bytes, available), dir);
}

typedef struct {
    const sit_run *run;
    cli_progress progress;
    double job_started_seconds;
    double file_bytes;
} display;

static void show_damaged(const display *shown, sit_job job) {
    const sit_generate_options *options = &shown->run->options;
    char folder[SIT_FOLDER_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (job.metrics >> metric & 1)
            fprintf(stderr,
                    "%s/%s.%s is damaged or misnamed, and stays until a new one is whole.\n",
                    sit_rules_folder(options->rules, folder), sit_material_name(job.material, name),
                    sit_metric_name(metric));
}

static void show_finished(display *shown, const sit_run_report *report, const char *name) {
    char time[32];
    char size[32];
    shown->file_bytes += (double)report->file_bytes;
    fprintf(stderr, "[%zu/%zu] %-8s %10s  %s", report->number, shown->run->forecast.jobs_left, name,
            cli_size((double)report->file_bytes, size),
            cli_duration(cli_seconds() - shown->job_started_seconds, time));
    if (report->spilled_bytes)
        fprintf(stderr, ", %s spilled", cli_size((double)report->spilled_bytes, size));
    fputc('\n', stderr);
}

static void show(void *context, const sit_run_report *report) {
    static const char *const doing[SIT_STAGES] = {"waiting for another run", "loading", "solving",
                                                  "compressing", "writing"};
    display *shown = context;
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_material_name(report->job.material, name);
    switch (report->event) {
    case SIT_RUN_CHECKING:
        cli_progress_update(&shown->progress, report->done, "checksums");
        break;
    case SIT_RUN_DAMAGED:
        cli_progress_clear(&shown->progress);
        show_damaged(shown, report->job);
        break;
    case SIT_RUN_STARTED:
        shown->job_started_seconds = cli_seconds();
        shown->progress.resumed = report->resumed;
        if (report->resumed)
            fprintf(stderr, "%s has a checkpoint to go on from.\n", name);
        break;
    case SIT_RUN_WORKING:
        cli_progress_update(&shown->progress, report->done, "%s (%zu of %zu) %s", name,
                            report->number, shown->run->forecast.jobs_left, doing[report->stage]);
        break;
    case SIT_RUN_FINISHED:
        cli_progress_clear(&shown->progress);
        show_finished(shown, report, name);
        break;
    }
}

static void show_total(const display *shown) {
    const sit_run *run = shown->run;
    char folder[SIT_FOLDER_BYTES];
    char time[32];
    char size[32];
    fprintf(stderr, "Endings in %s/%s: %zu made%s (%s in %s), %zu already there.\n",
            run->options.dir, sit_rules_folder(run->options.rules, folder), run->forecast.jobs_left,
            run->options.recode ? " or recoded" : "", cli_size(shown->file_bytes, size),
            cli_duration(cli_seconds() - shown->progress.started_seconds, time),
            run->plan.count - run->forecast.jobs_left);
}

static sit_status run_until_signal(display *shown, sit_error *error) {
    const int signals[] = {SIGINT, SIGTERM};
    struct sigaction before[2];
    for (int i = 0; i < 2; i++) {
        sigaction(signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = ask_to_stop}, NULL);
    }
    shown->progress = cli_progress_start();
    sit_status status = sit_run_jobs(shown->run, error);
    cli_progress_clear(&shown->progress);
    if (status == SIT_OK)
        show_total(shown);
    for (int i = 0; i < 2; i++)
        sigaction(signals[i], &before[i], NULL);
    if (stop_signal) {
        cli_fail(CLI_FAILED, "interrupted; finished tables are kept, and the same command goes on");
        raise(stop_signal);
    }
    return status;
}

sit_status cli_run(sit_run run, const sit_material *endings, size_t count, unsigned metrics,
                   sit_error *error) {
    display shown = {.run = &run, .progress = cli_progress_start()};
    run.options.stop = &stop_asked;
    run.on_report = show;
    run.context = &shown;
    sit_status status = sit_run_prepare(&run, endings, count, metrics, error);
    cli_progress_clear(&shown.progress);
    if (status == SIT_OK)
        status = cli_check_memory(&run.forecast, error);
    if (status == SIT_OK && !run.overcommit)
        status = cli_check_disk(&run.forecast, run.options.dir, error);
    if (status == SIT_OK)
        status = sit_run_check_dependencies(&run, error);
    if (status == SIT_OK)
        status = run_until_signal(&shown, error);
    sit_run_free(&run);
    return status;
}

sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error) {
    return cli_run((sit_run){.options = options}, endings, count, metrics, error);
}
