/* What is left of a plan, what that will take, and whether the machine has it. */
#ifndef SIT_GEN_JOBS_FORECAST_H
#define SIT_GEN_JOBS_FORECAST_H

#include "gen/jobs/job_forecast.h"
#include "gen/jobs/repair.h"

typedef struct {
    /* For each job of the plan. */
    sit_job *missing;       /* with only the metrics that have no file yet */
    sit_job_forecast *jobs; /* for the missing files; for all of them if the job is finished */
    bool *by_parts;
    size_t count;

    size_t jobs_left;
    /* Over those: sums of the files and the time, and the greatest of the memory and the spill. */
    sit_job_forecast total;
    size_t largest; /* the job that needs `total.least_memory_bytes` */

    uint64_t budget_bytes;
    bool budget_is_machines; /* it is all that there is, and not the user's choice */
    int threads_that_fit; /* the most, up to those asked for, that every job's memory allows; or 0
                           */

    /* The most that a run in order adds to the disk at any moment, beyond what a killed run has
     * left there. It errs on the high side. */
    uint64_t disk_bytes;
    uint64_t free_disk_bytes; /* may be SIT_UNLIMITED_BYTES */
} sit_forecast;

/* With 0 threads each job gets one for each processor, or as many as make the best use of its
 * memory. With no budget it is most of the memory available. `repairs` is NULL, or has one for each
 * job. Free the forecast even after failure. */
sit_status sit_forecast_make(const sit_generate_options *options, const sit_plan *plan,
                             const sit_repair *repairs, sit_forecast *forecast, sit_error *error);
void sit_forecast_free(sit_forecast *forecast);

static inline bool sit_forecast_fits_memory(const sit_forecast *forecast) {
    return forecast->total.least_memory_bytes <= forecast->budget_bytes;
}

static inline bool sit_forecast_fits_disk(const sit_forecast *forecast) {
    return forecast->disk_bytes <= forecast->free_disk_bytes;
}

#endif
