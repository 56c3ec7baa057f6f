#include "gen/machine/machine.h"
#include "tables/file/survey.h"
#include "tables/file/table.h"
#include "tools/answer/json.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/cli/progress.h"

#include <stdlib.h>

typedef struct {
    sit_generate_options options;
    sit_plan plan;
    sit_forecast forecast;
    sit_error memory, disk; /* why generate would refuse, where their status is not SIT_OK */
} planning;

static json_t *name_json(sit_material material) {
    char name[SIT_MATERIAL_NAME_BYTES];
    return json_string(sit_material_name(material, name));
}

static json_t *limit_json(uint64_t bytes) {
    return bytes >> 63 ? json_null() : json_integer((json_int_t)bytes);
}

/* Takes over `object`. */
static json_t *with_forecast(json_t *object, const sit_job_forecast *figures) {
    json_t *fields =
        json_pack("{sI sI sI sI sf}", "least_memory_bytes", (json_int_t)figures->least_memory_bytes,
                  "memory_bytes", (json_int_t)figures->memory_bytes, "disk_bytes",
                  (json_int_t)figures->file_bytes, "spill_bytes", (json_int_t)figures->spill_bytes,
                  "seconds", figures->seconds);
    if (json_object_update_new(object, fields) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* Where the file is, or else where it will be written. */
static json_t *path_json(const sit_generate_options *options, sit_material material,
                         sit_metric metric) {
    char path[SIT_PATH_BYTES];
    sit_table *table = NULL;
    json_t *json = NULL;
    if (sit_table_find(sit_read_dirs(options), options->rules, material, metric, &table, NULL) ==
        SIT_OK)
        json = text_json(sit_table_path_of(table));
    else if (sit_table_path(options->dir, options->rules, material, metric, path, NULL) == SIT_OK)
        json = text_json(path);
    sit_table_close(table);
    return json;
}

static json_t *table_json(const planning *work, size_t index) {
    sit_job job = work->plan.jobs[index];
    unsigned missing_metrics = work->forecast.missing[index].metrics;
    json_t *depends = json_array();
    json_t *files = json_object();
    json_t *missing = json_array();
    int failed = 0;
    sit_material successors[SIT_MAX_SUCCESSORS];
    int count = sit_material_successors(job.material, successors);
    for (int i = 0; i < count; i++)
        failed |= json_array_append_new(depends, name_json(successors[i]));
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        const char *name = sit_metric_name(metric);
        if (job.metrics >> metric & 1)
            failed |=
                json_object_set_new(files, name, path_json(&work->options, job.material, metric));
        if (missing_metrics >> metric & 1)
            failed |= json_array_append_new(missing, json_string(name));
    }
    const sit_job_forecast *figures = &work->forecast.jobs[index];
    json_t *table = json_pack(
        "{so si sI so so so sb si}", "material", failed ? NULL : name_json(job.material), "men",
        sit_material_men(job.material), "positions", (json_int_t)sit_ending_positions(job.material),
        "depends", depends, "files", files, "missing", missing, "finished", !missing_metrics,
        "threads", figures->threads);
    return with_forecast(table, figures);
}

static sit_status print_json(const planning *work, sit_error *error) {
    const sit_forecast *forecast = &work->forecast;
    json_t *tables = json_array();
    int failed = 0;
    for (size_t i = 0; i < forecast->count; i++)
        failed |= json_array_append_new(tables, table_json(work, i));
    json_t *left = json_pack("{sI sI}", "tables", (json_int_t)forecast->jobs_left,
                             "peak_disk_bytes", (json_int_t)forecast->disk_bytes);
    char folder[SIT_FOLDER_BYTES];
    json_t *whole =
        json_pack("{so so so so so sb sb so so}", "rules", text_json(work->options.rules->name),
                  "dir", text_json(work->options.dir), "folder",
                  text_json(sit_rules_folder(work->options.rules, folder)), "budget_bytes",
                  limit_json(forecast->budget_bytes), "free_disk_bytes",
                  limit_json(forecast->free_disk_bytes), "fits_memory",
                  work->memory.status == SIT_OK, "fits_disk", work->disk.status == SIT_OK, "total",
                  with_forecast(left, &forecast->total), "tables", tables);
    failed |= !whole;
    if (!failed) {
        json_dumpf(whole, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(whole);
    return failed ? sit_fail(error, SIT_NO_MEMORY, "out of memory") : SIT_OK;
}

#define ROW "%-9s %-11s %-7s %7s %9s %9s %9s %9s %14s "

static void print_row(const planning *work, size_t index) {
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

static void print_text(const planning *work) {
    const sit_forecast *forecast = &work->forecast;
    printf(ROW " depends on\n", "table", "files", "state", "threads", "least mem", "peak mem",
           "disk", "spill", "time");
    for (size_t i = 0; i < forecast->count; i++)
        print_row(work, i);
    char text[3][32];
    printf("\nTables: %zu to make, %zu already there.\n", forecast->jobs_left,
           forecast->count - forecast->jobs_left);
    if (!forecast->jobs_left)
        return;
    printf("Memory: at least %s, and at most %s under a budget of %s.\n",
           cli_size((double)forecast->total.least_memory_bytes, text[0]),
           cli_size((double)forecast->total.memory_bytes, text[1]),
           cli_size((double)forecast->budget_bytes, text[2]));
    printf("Disk:   about %s of files, and up to %s more than now at the fullest",
           cli_size((double)forecast->total.file_bytes, text[0]),
           cli_size((double)forecast->disk_bytes, text[1]));
    if (forecast->free_disk_bytes != SIT_UNLIMITED_BYTES)
        printf("; %s is free", cli_size((double)forecast->free_disk_bytes, text[2]));
    printf(".\nTime:   about %s, one table after another.\n",
           cli_duration(forecast->total.seconds, text[0]));
}

static sit_status report(planning *work, bool as_json, sit_error *error) {
    sit_plan_add_recoded(&work->plan, &work->options);
    sit_status status =
        sit_forecast_make(&work->options, &work->plan, NULL, &work->forecast, error);
    if (status != SIT_OK)
        return status;
    cli_check_memory(&work->forecast, &work->memory);
    cli_check_disk(&work->forecast, work->options.dir, &work->disk);
    if (as_json)
        status = print_json(work, error);
    else
        print_text(work);
    /* A plan may be for another machine, so these are no failure. */
    fflush(stdout);
    if (work->memory.status != SIT_OK)
        cli_fail(CLI_DONE, "%s", work->memory.message);
    if (work->disk.status != SIT_OK)
        cli_fail(CLI_DONE, "%s", work->disk.message);
    return status;
}

int plan_command(int argc, char **argv) {
    planning work = {0};
    bool as_json = false;
    bool both_sides = false;
    bool smallest = false;
    const char *metrics_text = NULL;
    const cli_option options[] = {
        {"json", .help = "print one line of JSON", .flag = &as_json},
        {"threads", "N", "plan for N threads (default: as generate would here)",
         .number = &work.options.threads, .least = 1, .most = CLI_MAX_THREADS},
        {"memory", "SIZE", "plan for this budget (default: as generate would here)",
         .bytes = &work.options.memory_bytes},
        {"metrics", "LIST", CLI_METRICS_HELP, .text = &metrics_text},
        {"both-sides", .help = "plan for distances with both sides to move", .flag = &both_sides},
        {"smallest", .help = "plan for the smallest files", .flag = &smallest},
        {"recode", .help = "count tables in another form as unfinished",
         .flag = &work.options.recode},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... (--men N | MATERIAL...)",
        .about = "Lists the tables that generate would make, in order, with what each depends on\n"
                 "and will take. Memory is a limit; disk, spill and time are estimates.",
        .options = options,
        .operands = CLI_ENDINGS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    char home[SIT_PATH_BYTES];
    work.options.dir = sit_survey_home(arguments.dir, &arguments.rules, home);
    work.options.path_list = arguments.path_list;
    work.options.rules = &arguments.rules;

    sit_error error;
    unsigned metrics = 0;
    sit_material *endings = NULL;
    size_t count = 0;
    sit_status status = cli_wanted(&arguments, metrics_text, &endings, &count, &metrics, &error);
    if (status == SIT_OK)
        status = cli_form(both_sides, smallest, &work.options.form, &error);
    if (status == SIT_OK)
        status = sit_plan_make(&arguments.rules, endings, count, metrics, &work.plan, &error);
    if (status == SIT_OK)
        status = report(&work, as_json, &error);
    sit_forecast_free(&work.forecast);
    free(work.plan.jobs);
    free(endings);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}
