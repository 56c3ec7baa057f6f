#include "gen/jobs/repair.h"

#include "tables/file/header.h"
#include "tables/file/paths.h"
#include "tables/file/table.h"

#include <unistd.h>

/* A missing file passes. */
static sit_status check_file(const sit_generate_options *options, sit_material material,
                             sit_metric metric, sit_error *error) {
    sit_table *table = NULL;
    sit_status status =
        sit_table_find(sit_read_dirs(options), options->rules, material, metric, &table, error);
    if (status == SIT_OK)
        status = sit_table_check(table, error);
    sit_table_close(table);
    return status == SIT_MISSING ? SIT_OK : status;
}

static bool is_damage(sit_status status) {
    return status == SIT_CORRUPT || status == SIT_WRONG_RULES;
}

sit_status sit_job_check(const sit_generate_options *options, sit_job job, unsigned *damaged,
                         sit_error *error) {
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        if (!(job.metrics >> metric & 1))
            continue;
        sit_status status = check_file(options, job.material, metric, error);
        if (damaged && is_damage(status))
            *damaged |= 1U << metric;
        else if (status != SIT_OK)
            return status;
    }
    return SIT_OK;
}

/* Sets `*form` from the first of the job's files whose header is sound. */
static sit_status read_form(const sit_generate_options *options, sit_job job, sit_form *form,
                            sit_error *error) {
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        if (!(job.metrics >> metric & 1))
            continue;
        sit_table *table = NULL;
        sit_status status = sit_table_find(sit_read_dirs(options), options->rules, job.material,
                                           metric, &table, error);
        if (status == SIT_OK)
            *form = sit_table_header(table)->form;
        sit_table_close(table);
        if (status != SIT_MISSING && !is_damage(status))
            return status;
    }
    return SIT_OK;
}

sit_status sit_repair_find(const sit_generate_options *options, sit_material material,
                           sit_repair *repair, sit_error *error) {
    sit_job all = {material, sit_metrics_of(options->rules, material, SIT_ALL_METRICS)};
    *repair = (sit_repair){.form = options->form};
    sit_status status = sit_job_check(options, all, &repair->damaged, error);
    if (status != SIT_OK || !repair->damaged || options->recode ||
        options->form != SIT_FORM_STANDARD)
        return status;
    /* A damaged file's own header has the last word, if it can be read. */
    status = read_form(options, all, &repair->form, error);
    return status == SIT_OK
               ? read_form(options, (sit_job){material, repair->damaged}, &repair->form, error)
               : status;
}

void sit_job_clear_names(const sit_generate_options *options, sit_job job) {
    char path[SIT_PATH_BYTES];
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (job.metrics >> metric & 1 && sit_table_path(options->dir, options->rules, job.material,
                                                        metric, path, NULL) == SIT_OK)
            rmdir(path);
}

static bool is_built_on(sit_material material, const sit_job *missing, size_t count) {
    for (const sit_job *job = missing; job < missing + count; job++) {
        sit_material successors[SIT_MAX_SUCCESSORS];
        for (int i = job->metrics ? sit_material_successors(job->material, successors) : 0;
             i-- > 0;)
            if (sit_material_equal(successors[i], material))
                return true;
    }
    return false;
}

sit_status sit_plan_check_dependencies(const sit_generate_options *options, const sit_plan *plan,
                                       const sit_job *missing, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; i < plan->count && status == SIT_OK; i++)
        if (is_built_on(plan->jobs[i].material, missing, plan->count))
            status = sit_job_check(options, plan->jobs[i], NULL, error);
    return status;
}
