#include "tools/bench/stages.h"

#include "tables/file/paths.h"
#include "tools/cli/progress.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

uint64_t bench_file_bytes(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
}

uint64_t bench_table_bytes(const char *dir, const sit_rules *rules, sit_material material,
                           sit_metric metric) {
    char path[SIT_PATH_BYTES];
    if (sit_table_path(dir, rules, material, metric, path, NULL) != SIT_OK)
        return 0;
    return bench_file_bytes(path);
}

static sit_status delete_tables(const char *dir, const sit_rules *rules, sit_material material,
                                sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        char path[SIT_PATH_BYTES];
        status = sit_table_path(dir, rules, material, metric, path, error);
        if (status == SIT_OK && remove(path) != 0 && errno != ENOENT)
            status = sit_fail(error, SIT_SYSTEM, "cannot remove %s: %s", path, strerror(errno));
    }
    return status;
}

/* Brings the kernel's high-water mark down to what is resident now; see proc(5). */
static bool reset_peak(void) {
    FILE *file = fopen("/proc/self/clear_refs", "we");
    if (!file)
        return false;
    fputs("5", file);
    return fclose(file) == 0;
}

static uint64_t read_peak_bytes(void) {
    FILE *file = fopen("/proc/self/status", "re");
    if (!file)
        return 0;
    const char label[] = "VmHWM:";
    uint64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            kibibytes = strtoull(line + strlen(label), NULL, 10);
    fclose(file);
    return kibibytes << 10;
}

typedef struct {
    bench_costs *costs;
    sit_stage stage;
    double since;
    bool peak_was_reset;
} stopwatch;

static void add_cost(bench_cost *total, bench_cost part) {
    total->seconds += part.seconds;
    if (part.peak_bytes > total->peak_bytes)
        total->peak_bytes = part.peak_bytes;
}

static void begin_stage(stopwatch *watch, sit_stage stage) {
    watch->stage = stage;
    watch->peak_was_reset = reset_peak();
    watch->since = cli_seconds();
}

static void end_stage(stopwatch *watch) {
    bench_cost cost = {.seconds = cli_seconds() - watch->since};
    cost.peak_bytes = watch->peak_was_reset ? read_peak_bytes() : 0;
    add_cost(&watch->costs->stages[watch->stage], cost);
    add_cost(&watch->costs->whole, cost);
}

static void on_progress(void *context, sit_stage stage, double done) {
    (void)done;
    stopwatch *watch = context;
    if (stage != watch->stage) {
        end_stage(watch);
        begin_stage(watch, stage);
    }
}

sit_status bench_time_stages(sit_generate_options options, sit_job job, bench_costs *costs,
                             sit_error *error) {
    sit_status status = delete_tables(options.dir, options.rules, job.material, error);
    if (status != SIT_OK)
        return status;
    /* What earlier work left with the allocator would count as this work's. */
    malloc_trim(0);
    *costs = (bench_costs){0};
    stopwatch watch = {.costs = costs};
    options.on_progress = on_progress;
    options.context = &watch;
    begin_stage(&watch, SIT_STAGE_DEPENDENCIES);
    sit_generator *generator = NULL;
    status = sit_generator_new(&options, &generator, error);
    if (status == SIT_OK)
        status = sit_generator_run(generator, job, error);
    sit_generator_free(generator);
    end_stage(&watch);
    return status;
}
