#include "probe/inventory.h"

#include "tables/file/all_parts.h"

#include <stdlib.h>

typedef struct {
    const sit_set *set;
    sit_job *jobs; /* one for each of the endings */
    sit_status status;
    sit_error *error;
} inventory;

static void note_in_inventory(void *context, const char *path, sit_material material,
                              sit_metric metric) {
    inventory *taken = (inventory *)context;
    const sit_set *set = taken->set;
    if (sit_material_men(material) > SIT_MAX_TABLE_MEN)
        return;
    const sit_ending *ending = sit_endings_find_material(&set->endings, material)->ending;
    bool is_table = false;
    if (ending && taken->status == SIT_OK)
        taken->status = sit_ask_if_table(set->path, &set->rules, path, material, metric, &is_table,
                                         taken->error);
    if (is_table)
        taken->jobs[ending - set->endings.endings].metrics |= 1U << metric;
}

static sit_status take_inventory(const sit_set *set, sit_job **jobs, sit_error *error) {
    inventory taken = {set, (sit_job *)calloc(set->endings.count, sizeof(sit_job)), SIT_OK, error};
    if (!taken.jobs) {
        sit_fail(error, SIT_NO_MEMORY, "no memory for the list of endings");
        return SIT_NO_MEMORY;
    }
    for (size_t i = 0; i < set->endings.count; i++)
        taken.jobs[i].material = set->endings.endings[i].material;
    sit_status status = sit_survey_files(set->path, &set->rules, note_in_inventory, &taken, error);
    if (status == SIT_OK && (status = taken.status) == SIT_OK)
        *jobs = taken.jobs;
    else
        free(taken.jobs);
    return status;
}

static size_t drop_empty_jobs(sit_job *jobs, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (jobs[i].metrics)
            jobs[kept++] = jobs[i];
    return kept;
}

sit_status sit_inventory_present(const sit_set *set, sit_job **jobs, size_t *count,
                                 sit_error *error) {
    sit_status status = take_inventory(set, jobs, error);
    if (status == SIT_OK)
        *count = drop_empty_jobs(*jobs, set->endings.count);
    return status;
}

/* Keeps those of an ending's files that a probe would find. A whole table that cannot be read is
 * left for a probe to report. */
static sit_status keep_found_metrics(const sit_set *set, sit_job *job, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_metric metric = SIT_WDL; metric < SIT_METRICS && status == SIT_OK; metric++) {
        sit_table *table = NULL;
        bool found = true;
        if (job->metrics >> metric & 1 && sit_table_find(set->path, &set->rules, job->material,
                                                         metric, &table, NULL) == SIT_MISSING)
            status =
                sit_ask_if_all_parts(set->path, &set->rules, job->material, metric, &found, error);
        if (!found)
            job->metrics ^= 1U << metric;
        sit_table_close(table);
    }
    return status;
}

sit_status sit_inventory_missing(const sit_set *set, int men, sit_job **jobs, size_t *count,
                                 sit_error *error) {
    sit_status status = take_inventory(set, jobs, error);
    if (status != SIT_OK)
        return status;
    /* The fastest mate may break a move rule, so there it is DTZ that leads to the win. */
    unsigned guide = 1U << (set->rules.move_rule_plies ? SIT_DTZ : SIT_DTM);
    for (size_t i = 0; i < set->endings.count; i++) {
        sit_job *job = &(*jobs)[i];
        bool needed = !set->endings.endings[i].drawn && sit_material_men(job->material) <= men;
        if (needed && (status = keep_found_metrics(set, job, error)) != SIT_OK) {
            free(*jobs);
            *jobs = NULL;
            return status;
        }
        job->metrics =
            needed ? sit_metrics_of(&set->rules, job->material, guide) & ~job->metrics : 0;
    }
    *count = drop_empty_jobs(*jobs, set->endings.count);
    return SIT_OK;
}
