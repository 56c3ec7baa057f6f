#include "gen/jobs/forecast.h"

#include "gen/machine/machine.h"
#include "tables/file/paths.h"
#include "tools/cli/progress.h"

#include <dirent.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int cli_default_threads(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

uint64_t cli_default_budget(uint64_t available_bytes) {
    /* A tenth is left for the page cache and for other programs. A budget of 0 would be none. */
    return available_bytes ? available_bytes - available_bytes / 10 : 1;
}

static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* The most threads, up to `threads`, with which the job fits the budget; 0 if one is too many. */
static int threads_that_fit(const sit_generate_options *options, sit_job job, int threads) {
    while (threads &&
           sit_job_needs(options->rules, job, threads, options->memory_bytes).least_memory_bytes >
               options->memory_bytes)
        threads--;
    return threads;
}

static cli_estimate estimate(const sit_generate_options *options, sit_job job) {
    int threads = options->threads;
    if (!threads)
        threads = threads_that_fit(options, job, cli_default_threads());
    /* Where none would fit, giving some up gains nothing. */
    if (!threads)
        threads = cli_default_threads();
    return (cli_estimate){threads,
                          sit_job_needs(options->rules, job, threads, options->memory_bytes)};
}

static bool is_table(const char *extension) {
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (strcmp(extension, sit_metric_name(metric)) == 0)
            return true;
    return false;
}

/* A killed job's checkpoint, spill and half-written files, which the next run uses or removes. */
static uint64_t bytes_left_by(DIR *folder, sit_material material) {
    char name[SIT_MATERIAL_NAME_BYTES];
    size_t length = strlen(sit_material_name(material, name));
    uint64_t bytes = 0;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat facts;
        if (strncmp(entry->d_name, name, length) == 0 && entry->d_name[length] == '.' &&
            !is_table(entry->d_name + length + 1) &&
            fstatat(dirfd(folder), entry->d_name, &facts, 0) == 0)
            bytes += (uint64_t)facts.st_blocks * 512;
    }
    return bytes;
}

static void add_up(cli_forecast *forecast, DIR *folder) {
    sit_needs *total = &forecast->total;
    uint64_t left_bytes = 0;
    for (size_t i = 0; i < forecast->count; i++) {
        if (!forecast->missing[i].metrics)
            continue;
        const sit_needs *needs = &forecast->estimates[i].needs;
        forecast->jobs_left++;
        if (needs->least_memory_bytes > total->least_memory_bytes) {
            total->least_memory_bytes = needs->least_memory_bytes;
            forecast->largest = i;
        }
        total->memory_bytes = most(total->memory_bytes, needs->memory_bytes);
        total->spill_bytes = most(total->spill_bytes, needs->spill_bytes);
        total->file_bytes += needs->file_bytes;
        total->seconds += needs->seconds;
        left_bytes += folder ? bytes_left_by(folder, forecast->missing[i].material) : 0;
        uint64_t added = most(total->file_bytes + needs->spill_bytes, left_bytes) - left_bytes;
        forecast->disk_bytes = most(forecast->disk_bytes, added);
    }
}

sit_status cli_forecast_make(const sit_generate_options *options, const sit_plan *plan,
                             cli_forecast *forecast, sit_error *error) {
    *forecast = (cli_forecast){.missing = calloc(plan->count + 1, sizeof *forecast->missing),
                               .estimates = calloc(plan->count + 1, sizeof *forecast->estimates),
                               .count = plan->count};
    if (!forecast->missing || !forecast->estimates)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < plan->count; i++) {
        sit_job *job = &forecast->missing[i];
        *job = plan->jobs[i];
        sit_status status = sit_job_drop_finished(job, options->dir, options->rules, error);
        if (status != SIT_OK)
            return status;
        forecast->estimates[i] = estimate(options, job->metrics ? *job : plan->jobs[i]);
    }
    char name[SIT_FOLDER_BYTES];
    char path[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
    snprintf(path, sizeof path, "%s/%s", options->dir, sit_rules_folder(options->rules, name));
    DIR *folder = opendir(path);
    add_up(forecast, folder);
    if (folder)
        closedir(folder);
    forecast->free_disk_bytes = cli_free_disk(path);
    return SIT_OK;
}

void cli_forecast_free(cli_forecast *forecast) {
    free(forecast->missing);
    free(forecast->estimates);
}

sit_status cli_forecast_check_memory(const cli_forecast *forecast,
                                     const sit_generate_options *options, bool budget_is_machines,
                                     sit_error *error) {
    uint64_t least_bytes = forecast->total.least_memory_bytes;
    if (least_bytes <= options->memory_bytes)
        return SIT_OK;
    char remedy[128] = "free some memory, or start regardless with 'sitb generate --overcommit'";
    if (!budget_is_machines)
        snprintf(remedy, sizeof remedy, "give --memory %" PRIu64 "M or more",
                 (least_bytes + (1 << 20) - 1) >> 20);
    char fewer[32] = "";
    int fitting = options->threads;
    for (size_t i = 0; i < forecast->count; i++)
        if (forecast->missing[i].metrics)
            fitting = threads_that_fit(options, forecast->missing[i], fitting);
    if (fitting)
        snprintf(fewer, sizeof fewer, "give --threads %d, or ", fitting);
    int threads = forecast->estimates[forecast->largest].threads;
    char name[SIT_MATERIAL_NAME_BYTES];
    char needed[32];
    char budget[32];
    return sit_fail(error, SIT_NO_MEMORY,
                    "%s needs %s of memory with %d thread%s, but %s is %s; %s%s",
                    sit_material_name(forecast->missing[forecast->largest].material, name),
                    cli_size((double)least_bytes, needed), threads, threads == 1 ? "" : "s",
                    budget_is_machines ? "what this machine can spare" : "the budget",
                    cli_size((double)options->memory_bytes, budget), fewer, remedy);
}

sit_status cli_forecast_check_disk(const cli_forecast *forecast, const char *dir,
                                   sit_error *error) {
    if (forecast->disk_bytes <= forecast->free_disk_bytes)
        return SIT_OK;
    char needed[32];
    char available[32];
    return sit_fail(error, SIT_SYSTEM,
                    "the tables need about %s of disk space, but %s is free in %s; make room, give "
                    "another --dir, or start regardless with 'sitb generate --overcommit'",
                    cli_size((double)forecast->disk_bytes, needed),
                    cli_size((double)forecast->free_disk_bytes, available), dir);
}
