#include "gen/jobs/repair.h"

#include "gen/store/lock.h"
#include "tables/file/table.h"
#include "tools/cli/progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A missing file passes. */
static sit_status check_file(const sit_generate_options *options, sit_material material,
                             sit_metric metric, sit_error *error) {
    sit_table *table = NULL;
    sit_status status =
        sit_table_open_in(options->dir, options->rules, material, metric, &table, error);
    if (status == SIT_OK)
        status = sit_table_check(table, error);
    sit_table_close(table);
    return status == SIT_MISSING ? SIT_OK : status;
}

static bool is_damage(sit_status status) {
    return status == SIT_CORRUPT || status == SIT_WRONG_RULES;
}

/* Sets the bits of the job's bad files in `*damaged` or, if that is NULL, fails at the first. */
static sit_status check_job(const sit_generate_options *options, sit_job job, unsigned *damaged,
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
    if (status != SIT_OK)
        return status;
    if (remove(path) != 0)
        return sit_fail(error, SIT_SYSTEM, "cannot remove %s: %s", path, strerror(errno));
    fprintf(stderr, "%s is damaged or misnamed, and will be made again.\n", path);
    return SIT_OK;
}

static sit_status remove_files(const sit_generate_options *options, sit_job job, sit_error *error) {
    sit_claim claim;
    sit_status status = sit_claim_take(&claim, options, job.material, error);
    if (status != SIT_OK)
        return status;
    /* Another run may have mended them since they were checked. */
    unsigned damaged = 0;
    status = check_job(options, job, &damaged, error);
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        if (damaged >> metric & 1)
            status = remove_file(options, job.material, metric, error);
    sit_claim_release(&claim);
    return status;
}

sit_status repair_remove_damaged(const sit_generate_options *options, const sit_plan *plan,
                                 sit_error *error) {
    unsigned *damaged = calloc(plan->count + 1, sizeof *damaged);
    if (!damaged)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = SIT_OK;
    cli_progress progress = cli_progress_start();
    for (size_t i = 0; i < plan->count && status == SIT_OK; i++) {
        cli_progress_update(&progress, (double)i / (double)plan->count, "checksums");
        status = check_job(options, plan->jobs[i], &damaged[i], error);
    }
    cli_progress_clear(&progress);
    for (size_t i = 0; i < plan->count && status == SIT_OK; i++)
        if (damaged[i])
            status = remove_files(options, (sit_job){plan->jobs[i].material, damaged[i]}, error);
    free(damaged);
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

sit_status repair_check_dependencies(const sit_generate_options *options, const sit_plan *plan,
                                     const sit_job *missing, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; i < plan->count && status == SIT_OK; i++)
        if (is_built_on(plan->jobs[i].material, missing, plan->count))
            status = check_job(options, plan->jobs[i], NULL, error);
    return status;
}
