#include "tools/generate/listing.h"
#include "tools/generate/within.h"

#include <inttypes.h>

#define ROW "%-9s %-11s %-7s %7s %9s %9s %9s %9s %14s "

static void print_row(const sit_run *work, size_t index) {
    sit_job job = work->plan.jobs[index];
    unsigned missing = work->forecast.missing[index].metrics;
    char metrics[4 * SIT_METRICS + 1] = "";
    int length = 0;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if ((missing ? missing : job.metrics) >> metric & 1)
            length += snprintf(metrics + length, 5, ",%s", sit_metric_name(metric));
    const sit_job_forecast *figures = &work->forecast.jobs[index];
    char name[SIT_MATERIAL_NAME_BYTES];
    char cells[6][32];
    snprintf(cells[0], sizeof cells[0], "%d", figures->threads);
    printf(ROW, sit_material_name(job.material, name), metrics + 1, missing ? "to make" : "done",
           cells[0], cli_size((double)figures->least_memory_bytes, cells[1]),
           cli_size((double)figures->memory_bytes, cells[2]),
           cli_size((double)figures->file_bytes, cells[3]),
           cli_size((double)figures->spill_bytes, cells[4]),
           cli_duration(figures->seconds, cells[5]));
    sit_material successors[SIT_MAX_SUCCESSORS];
    int count = sit_material_successors(job.material, successors);
    for (int i = 0; i < count; i++)
        printf(" %s", sit_material_name(successors[i], name));
    puts(count ? "" : " -");
}

#define PARTS_ROW "%-13s %8s %8s %9s %9s %9s %14s\n"

static void print_parts(const sit_part_run *run) {
    printf("\n" PARTS_ROW, "parts of", "needed", "to make", "least mem", "peak mem", "disk",
           "time");
    for (size_t first = 0, end = 0; first < run->plan.count; first = end) {
        end = sit_part_plan_ending_end(&run->plan, first);
        sit_part_forecast figures =
            sit_forecast_parts(&run->plan, first, end, run->options.threads);
        char name[SIT_MATERIAL_NAME_BYTES];
        char cells[6][32];
        snprintf(cells[0], sizeof cells[0], "%zu", end - first);
        snprintf(cells[1], sizeof cells[1], "%zu", figures.parts);
        printf(PARTS_ROW, sit_material_name(run->plan.jobs[first].part.material, name), cells[0],
               cells[1], cli_size((double)figures.least_memory_bytes, cells[2]),
               cli_size((double)figures.memory_bytes, cells[3]),
               cli_size((double)figures.file_bytes, cells[4]),
               cli_duration(figures.seconds, cells[5]));
    }
}

static void print_gain(const sit_chooser *chooser, sit_material material, double bytes,
                       double seconds) {
    sit_coverage gained = sit_chooser_coverage(chooser, SIT_STAY_CHOSEN, &material);
    char name[SIT_MATERIAL_NAME_BYTES];
    char size[32];
    char time[32];
    if (gained.plies)
        printf("%-13s %8" PRIu64 " %12" PRIu64 " %9s %14s\n", sit_material_name(material, name),
               gained.games, gained.plies, cli_size(bytes, size), cli_duration(seconds, time));
}

/* The endings in which the games or positions themselves stand, each with its own cost alone. */
static void print_choice(const plan_listing *listing) {
    printf("\n%-13s %8s %12s %9s %14s\n", "chosen", "games", "plies gained", "disk", "time");
    const sit_run *tables = &listing->run.tables;
    for (size_t i = 0; i < tables->plan.count; i++)
        print_gain(listing->chooser, tables->plan.jobs[i].material,
                   (double)tables->forecast.jobs[i].file_bytes, tables->forecast.jobs[i].seconds);
    const sit_part_run *run = &listing->run.parts;
    for (size_t first = 0, end = 0; first < run->plan.count; first = end) {
        end = sit_part_plan_ending_end(&run->plan, first);
        sit_part_forecast figures =
            sit_forecast_parts(&run->plan, first, end, run->options.threads);
        print_gain(listing->chooser, run->plan.jobs[first].part.material,
                   (double)figures.file_bytes, figures.seconds);
    }
}

static void print_totals(const sit_goal_run *run) {
    const sit_forecast *tables = &run->tables.forecast;
    size_t parts_left = run->parts.forecast.parts;
    printf("\nTables: %zu to make, %zu already there.\n", tables->jobs_left,
           tables->count - tables->jobs_left);
    if (run->parts.plan.count)
        printf("Parts:  %zu to make, %zu already there.\n", parts_left,
               run->parts.plan.count - parts_left);
    if (!tables->jobs_left && !parts_left)
        return;
    char text[3][32];
    printf("Memory: at least %s, and at most %s under a budget of %s.\n",
           cli_size((double)run->least_memory_bytes, text[0]),
           cli_size((double)run->memory_bytes, text[1]),
           cli_size((double)tables->budget_bytes, text[2]));
    printf("Disk:   about %s of files, and up to %s more than now at the fullest",
           cli_size((double)run->file_bytes, text[0]), cli_size((double)run->disk_bytes, text[1]));
    if (tables->free_disk_bytes != SIT_UNLIMITED_BYTES)
        printf("; %s is free", cli_size((double)tables->free_disk_bytes, text[2]));
    printf(".\nTime:   about %s, one table after another.\n", cli_duration(run->seconds, text[0]));
}

void listing_print_text(const plan_listing *listing) {
    const sit_goal_run *run = &listing->run;
    printf(ROW " depends on\n", "table", "files", "state", "threads", "least mem", "peak mem",
           "disk", "spill", "time");
    for (size_t i = 0; i < run->tables.plan.count; i++)
        print_row(&run->tables, i);
    if (run->parts.plan.count)
        print_parts(&run->parts);
    if (listing->chooser && listing->chooser->count && !listing->request->of_endings)
        print_choice(listing);
    print_totals(run);
    if (listing->chooser)
        within_tell(stdout, listing->request, listing->chooser);
}
