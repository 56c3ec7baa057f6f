#include "tables/file/all_parts.h"
#include "tables/file/table.h"
#include "tools/answer/json.h"
#include "tools/generate/listing.h"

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
                         sit_metric metric, bool by_parts) {
    char path[SIT_PATH_BYTES];
    sit_table *table = NULL;
    sit_all_parts all = {0};
    json_t *json = NULL;
    if (sit_table_find(sit_read_dirs(options), options->rules, material, metric, &table, NULL) ==
        SIT_OK)
        json = text_json(sit_table_path_of(table));
    else if (by_parts && sit_all_parts_open(&all, sit_read_dirs(options), options->rules, material,
                                            metric, NULL) == SIT_OK)
        json = text_json(all.files->file->path);
    else if (sit_table_path(options->dir, options->rules, material, metric, path, NULL) == SIT_OK)
        json = text_json(path);
    sit_table_close(table);
    sit_all_parts_close(&all);
    return json;
}

static json_t *table_json(const sit_run *work, size_t index) {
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
            failed |= json_object_set_new(
                files, name,
                path_json(&work->options, job.material, metric, work->forecast.by_parts[index]));
        if (missing_metrics >> metric & 1)
            failed |= json_array_append_new(missing, json_string(name));
    }
    const sit_job_forecast *figures = &work->forecast.jobs[index];
    json_t *table = json_pack(
        "{so si sI so so so sb si sI sI}", "material", failed ? NULL : name_json(job.material),
        "men", sit_material_men(job.material), "positions",
        (json_int_t)sit_ending_positions(job.material), "depends", depends, "files", files,
        "missing", missing, "finished", !missing_metrics, "threads", figures->threads, "parts",
        (json_int_t)figures->parts, "shares", (json_int_t)figures->shares);
    return with_forecast(table, figures);
}

static json_t *parts_json(const sit_part_run *run, size_t first, size_t end) {
    sit_material material = run->plan.jobs[first].part.material;
    sit_part_forecast figures = sit_forecast_parts(&run->plan, first, end, run->options.threads);
    json_t *ending =
        json_pack("{so si sI sI sb}", "material", name_json(material), "men",
                  sit_material_men(material), "parts", (json_int_t)(end - first), "parts_to_make",
                  (json_int_t)figures.parts, "finished", !figures.parts);
    return with_forecast(ending,
                         &(sit_job_forecast){.least_memory_bytes = figures.least_memory_bytes,
                                             .memory_bytes = figures.memory_bytes,
                                             .file_bytes = figures.file_bytes,
                                             .spill_bytes = figures.spill_bytes,
                                             .seconds = figures.seconds});
}

/* Takes over `ending`. */
static json_t *with_gain(json_t *ending, const sit_chooser *chooser, sit_material material) {
    if (!chooser)
        return ending;
    sit_coverage gained = sit_chooser_coverage(chooser, SIT_STAY_CHOSEN, &material);
    json_put(&ending, "games", json_integer((json_int_t)gained.games));
    json_put(&ending, "plies_gained", json_integer((json_int_t)gained.plies));
    return ending;
}

static json_t *choice_json(const plan_listing *listing) {
    const sit_chooser *chooser = listing->chooser;
    sit_cost within = listing->request->within;
    return json_pack(
        "{so so sI sI sI sI sI}", "within_seconds",
        within.seconds > 0 ? json_real(within.seconds) : json_null(), "within_bytes",
        within.bytes > 0 ? json_integer((json_int_t)within.bytes) : json_null(), "games",
        (json_int_t)chooser->demand->games, "games_reached",
        (json_int_t)sit_chooser_games_reached(chooser), "plies", (json_int_t)chooser->demand->plies,
        "plies_known", (json_int_t)sit_chooser_coverage(chooser, SIT_STAY_THERE, NULL).plies,
        "plies_gained", (json_int_t)sit_chooser_coverage(chooser, SIT_STAY_CHOSEN, NULL).plies);
}

static json_t *total_json(const sit_goal_run *run) {
    const sit_forecast *tables = &run->tables.forecast;
    json_t *left = json_pack("{sI sI sI}", "tables", (json_int_t)tables->jobs_left, "parts",
                             (json_int_t)run->parts.forecast.parts, "peak_disk_bytes",
                             (json_int_t)run->disk_bytes);
    return with_forecast(left, &(sit_job_forecast){.least_memory_bytes = run->least_memory_bytes,
                                                   .memory_bytes = run->memory_bytes,
                                                   .file_bytes = run->file_bytes,
                                                   .spill_bytes = run->spill_bytes,
                                                   .seconds = run->seconds});
}

sit_status listing_print_json(const plan_listing *listing, sit_error *error) {
    const sit_run *work = &listing->run.tables;
    const sit_forecast *forecast = &work->forecast;
    json_t *tables = json_array();
    for (size_t i = 0; i < forecast->count; i++)
        json_append(&tables,
                    with_gain(table_json(work, i), listing->chooser, work->plan.jobs[i].material));
    const sit_part_run *by_parts = &listing->run.parts;
    json_t *parts = json_array();
    for (size_t first = 0, end = 0; first < by_parts->plan.count; first = end) {
        end = sit_part_plan_ending_end(&by_parts->plan, first);
        json_append(&parts, with_gain(parts_json(by_parts, first, end), listing->chooser,
                                      by_parts->plan.jobs[first].part.material));
    }
    char folder[SIT_FOLDER_BYTES];
    json_t *whole =
        json_pack("{so so so so so sb sb so so so}", "rules", text_json(work->options.rules->name),
                  "dir", text_json(work->options.dir), "folder",
                  text_json(sit_rules_folder(work->options.rules, folder)), "budget_bytes",
                  limit_json(forecast->budget_bytes), "free_disk_bytes",
                  limit_json(forecast->free_disk_bytes), "fits_memory",
                  listing->memory.status == SIT_OK, "fits_disk", listing->disk.status == SIT_OK,
                  "total", total_json(&listing->run), "tables", tables, "parts", parts);
    if (listing->chooser)
        json_put(&whole, "choice", choice_json(listing));
    if (!whole)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    json_dumpf(whole, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(whole);
    return SIT_OK;
}
