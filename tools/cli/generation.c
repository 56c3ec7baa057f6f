#include "tools/cli/generation.h"

#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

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

static atomic_bool stop_asked;
static volatile sig_atomic_t stop_signal;

/* SIGALRM is the limit's, and no interruption. */
static void ask_to_stop(int number) {
    if (number != SIGALRM)
        stop_signal = number;
    stop_asked = true;
}

static void name_remedy(const sit_forecast *forecast, uint64_t least_bytes, char remedy[128]) {
    if (forecast->budget_is_machines)
        snprintf(remedy, 128,
                 "free some memory, or start regardless with 'sitb generate --overcommit'");
    else
        snprintf(remedy, 128, "give --memory %" PRIu64 "M or more",
                 (least_bytes + (1 << 20) - 1) >> 20);
}

static const char *budget_words(const sit_forecast *forecast) {
    return forecast->budget_is_machines ? "what this machine can spare" : "the budget";
}

sit_status cli_check_memory(const sit_forecast *forecast, sit_error *error) {
    if (sit_forecast_fits_memory(forecast))
        return SIT_OK;
    uint64_t least_bytes = forecast->total.least_memory_bytes;
    char remedy[128];
    name_remedy(forecast, least_bytes, remedy);
    char fewer[32] = "";
    if (forecast->threads_that_fit)
        snprintf(fewer, sizeof fewer, "give --threads %d, or ", forecast->threads_that_fit);
    int threads = forecast->jobs[forecast->largest].threads;
    char name[SIT_MATERIAL_NAME_BYTES];
    char needed[32];
    char budget[32];
    return sit_fail(
        error, SIT_NO_MEMORY, "%s needs %s of memory with %d thread%s, but %s is %s; %s%s",
        sit_material_name(forecast->missing[forecast->largest].material, name),
        cli_size((double)least_bytes, needed), threads, threads == 1 ? "" : "s",
        budget_words(forecast), cli_size((double)forecast->budget_bytes, budget), fewer, remedy);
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

sit_status cli_check_goal_memory(const sit_goal_run *run, sit_error *error) {
    const sit_forecast *tables = &run->tables.forecast;
    if (run->least_memory_bytes <= tables->budget_bytes || !run->parts.forecast.parts)
        return cli_check_memory(tables, error);
    char remedy[128];
    name_remedy(tables, run->least_memory_bytes, remedy);
    char text[4][32];
    return sit_fail(error, SIT_NO_MEMORY,
                    "out of reach: it needs %s of memory, but %s is %s, and it would take about %s "
                    "and %s of disk; %s",
                    cli_size((double)run->least_memory_bytes, text[0]), budget_words(tables),
                    cli_size((double)tables->budget_bytes, text[1]),
                    cli_duration(run->seconds, text[2]), cli_size((double)run->file_bytes, text[3]),
                    remedy);
}

sit_status cli_check_goal_disk(const sit_goal_run *run, sit_error *error) {
    sit_forecast both = run->tables.forecast;
    both.disk_bytes = run->disk_bytes;
    return cli_check_disk(&both, run->tables.options.dir, error);
}

typedef struct {
    cli_making *making;
    const sit_run *run;
    cli_progress progress;
    double job_started_seconds;
    size_t endings_done, endings_left; /* of those with parts to make */
    uint64_t ending_bytes;             /* counted so far, of the one in hand */
} display;

static const char *const doing[SIT_STAGES] = {"waiting for another run", "loading", "solving",
                                              "compressing", "writing"};

sit_cost cli_making_spent(const cli_making *making) {
    return (sit_cost){cli_seconds() - making->started_seconds,
                      making->tables.bytes + making->parts.bytes};
}

static void add_bytes(const cli_making *making, sit_cost *cost, uint64_t bytes) {
    cost->bytes += (double)bytes;
    if (making->limit.bytes > 0 && cli_making_spent(making).bytes >= making->limit.bytes)
        stop_asked = true;
}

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
    add_bytes(shown->making, &shown->making->tables, report->file_bytes);
    shown->making->tables_made++;
    fprintf(stderr, "[%zu/%zu] %-8s %10s  %s", report->number, shown->run->forecast.jobs_left, name,
            cli_size((double)report->file_bytes, size),
            cli_duration(cli_seconds() - shown->job_started_seconds, time));
    if (report->spilled_bytes)
        fprintf(stderr, ", %s spilled", cli_size((double)report->spilled_bytes, size));
    fputc('\n', stderr);
}

static void show(void *context, const sit_run_report *report) {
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

static void show_parts(void *context, const sit_part_report *report) {
    display *shown = context;
    cli_making *making = shown->making;
    add_bytes(making, &making->parts, report->file_bytes - shown->ending_bytes);
    shown->ending_bytes = report->finished ? 0 : report->file_bytes;
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_material_name(report->material, name);
    if (!report->finished) {
        cli_progress_update(&shown->progress, report->done, "parts of %s (%zu of %zu) %s", name,
                            shown->endings_done + 1, shown->endings_left, doing[report->stage]);
        return;
    }
    char time[32];
    char size[32];
    making->parts_made += report->parts;
    cli_progress_clear(&shown->progress);
    fprintf(stderr, "[%zu/%zu] %-13s %10s  %s, %zu part%s\n", ++shown->endings_done,
            shown->endings_left, name, cli_size((double)report->file_bytes, size),
            cli_duration(cli_seconds() - shown->job_started_seconds, time), report->parts,
            report->parts == 1 ? "" : "s");
    shown->job_started_seconds = cli_seconds();
}

static size_t endings_with_parts_left(const sit_part_plan *plan) {
    size_t endings = 0;
    for (size_t first = 0, end = 0; first < plan->count; first = end) {
        end = sit_part_plan_ending_end(plan, first);
        while (first < end && !plan->jobs[first].missing)
            first++;
        endings += first < end;
    }
    return endings;
}

static sit_status run_both(display *shown, sit_goal_run *run, sit_error *error) {
    cli_making *making = shown->making;
    shown->progress = cli_progress_start();
    sit_status status = sit_run_jobs(&run->tables, error);
    cli_progress_clear(&shown->progress);
    making->tables.seconds += cli_seconds() - shown->progress.started_seconds;
    sit_part_run_tidy(&run->parts);
    if (status != SIT_OK || !run->parts.forecast.parts)
        return status;
    shown->endings_left = endings_with_parts_left(&run->parts.plan);
    shown->progress = cli_progress_start();
    shown->job_started_seconds = cli_seconds();
    status = sit_part_run_make(&run->parts, error);
    cli_progress_clear(&shown->progress);
    making->parts.seconds += cli_seconds() - shown->progress.started_seconds;
    return status;
}

/* 0 takes it back. */
static void set_alarm(double seconds) {
    struct timeval when = {(time_t)seconds, (suseconds_t)(1e6 * fmod(seconds, 1))};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = when}, NULL);
}

static sit_status run_until_signal(display *shown, sit_goal_run *run, sit_error *error) {
    cli_making *making = shown->making;
    bool timed = making->limit.seconds > 0;
    const int signals[] = {SIGINT, SIGTERM, SIGALRM};
    struct sigaction before[3];
    for (int i = 0; i < 2 + timed; i++) {
        bool is_alarm = signals[i] == SIGALRM;
        sigaction(signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN || is_alarm)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = ask_to_stop,
                                          .sa_flags = is_alarm ? SA_RESTART : 0},
                      NULL);
    }
    if (timed)
        set_alarm(fmax(1e-3, making->limit.seconds - cli_making_spent(making).seconds));
    sit_status status = run_both(shown, run, error);
    if (timed)
        set_alarm(0);
    for (int i = 0; i < 2 + timed; i++)
        sigaction(signals[i], &before[i], NULL);
    if (stop_signal) {
        cli_fail(CLI_FAILED, "interrupted; finished tables are kept, and the same command goes on");
        raise(stop_signal);
        return status;
    }
    making->at_limit = atomic_exchange(&stop_asked, false);
    return making->at_limit && status == SIT_CANCELLED ? SIT_OK : status;
}

/* Nobody can tell from a position how long it will take. */
static void show_forecast(const sit_goal_run *run) {
    size_t tables = run->tables.forecast.jobs_left;
    size_t parts = run->parts.forecast.parts;
    char time[32];
    char size[32];
    fprintf(stderr, "To make: %zu whole table%s and %zu part%s, about %s and %s.\n", tables,
            tables == 1 ? "" : "s", parts, parts == 1 ? "" : "s", cli_duration(run->seconds, time),
            cli_size((double)run->file_bytes, size));
}

sit_status cli_make(cli_making *making, const sit_goal *goals, size_t count, unsigned metrics,
                    sit_error *error) {
    sit_goal_run run = {.tables = making->settings, .parts.on_report = show_parts};
    display shown = {.making = making, .run = &run.tables, .progress = cli_progress_start()};
    run.tables.options.stop = &stop_asked;
    run.tables.on_report = show;
    run.tables.context = run.parts.context = &shown;
    sit_status status = sit_goal_run_prepare(&run, goals, count, metrics, error);
    cli_progress_clear(&shown.progress);
    if (status == SIT_OK)
        status = cli_check_goal_memory(&run, error);
    if (status == SIT_OK && !run.tables.overcommit)
        status = cli_check_goal_disk(&run, error);
    if (status == SIT_OK && run.parts.forecast.parts)
        show_forecast(&run);
    if (status == SIT_OK && !making->runs++) {
        making->tables_there = run.tables.plan.count - run.tables.forecast.jobs_left;
        making->parts_there = run.parts.plan.count - run.parts.forecast.parts;
    }
    if (status == SIT_OK)
        status = sit_run_check_dependencies(&run.tables, error);
    if (status == SIT_OK)
        status = run_until_signal(&shown, &run, error);
    sit_goal_run_free(&run);
    return status;
}

void cli_making_tell(const cli_making *making) {
    const sit_generate_options *options = &making->settings.options;
    char folder[SIT_FOLDER_BYTES];
    char time[32];
    char size[32];
    sit_cost spent = cli_making_spent(making);
    bool has_parts = making->parts.bytes > 0 || making->parts_there;
    fprintf(stderr, "Endings in %s/%s: %zu made%s", options->dir,
            sit_rules_folder(options->rules, folder), making->tables_made,
            options->recode ? " or recoded" : "");
    if (has_parts)
        fprintf(stderr, " whole, and %zu part%s of others", making->parts_made,
                making->parts_made == 1 ? "" : "s");
    fprintf(stderr, " (%s in %s)", cli_size(spent.bytes, size), cli_duration(spent.seconds, time));
    /* Under a limit, what was there is no part of the work. */
    if (making->limit.seconds > 0 || making->limit.bytes > 0)
        fputs(making->at_limit ? ", stopped at the limit.\n" : ".\n", stderr);
    else if (has_parts)
        fprintf(stderr, ", with %zu whole and %zu part%s already there.\n", making->tables_there,
                making->parts_there, making->parts_there == 1 ? "" : "s");
    else
        fprintf(stderr, ", %zu already there.\n", making->tables_there);
}

sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error) {
    sit_goal *goals = calloc(count + 1, sizeof *goals);
    if (!goals)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < count; i++)
        goals[i] = sit_whole_goal(endings[i]);
    cli_making making = {.settings.options = options, .started_seconds = cli_seconds()};
    sit_status status = cli_make(&making, goals, count, metrics, error);
    if (status == SIT_OK)
        cli_making_tell(&making);
    free(goals);
    return status;
}
