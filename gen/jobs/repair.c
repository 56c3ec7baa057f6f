#include "gen/jobs/repair.h"

#include "tables/file/table.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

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

static sit_status remove_file(const sit_generate_options *options, sit_material material,
                              sit_metric metric, sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = sit_table_path(options->dir, options->rules, material, metric, path, error);
    if (status == SIT_OK && remove(path) != 0 && errno != ENOENT)
        return sit_fail(error, SIT_SYSTEM, "cannot remove %s: %s", path, strerror(errno));
    return status;
}

sit_status sit_job_remove_damaged(const sit_generate_options *options, sit_job job,
                                  unsigned *replaced, sit_error *error) {
    sit_lock lock;
    sit_status status = sit_wait_for_lock(options, job.material, &lock, error);
    if (status != SIT_OK)
        return status;
    /* Another run may have mended them since they were checked. */
    *replaced = 0;
    status = sit_job_check(options, job, replaced, error);
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        if (*replaced >> metric & 1)
            status = remove_file(options, job.material, metric, error);
    sit_lock_release(&lock);
    return status;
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
