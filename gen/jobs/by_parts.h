/* A job that makes every part of its ending, or every part of one share (gen/jobs/share.h). */
#ifndef SIT_GEN_JOBS_BY_PARTS_H
#define SIT_GEN_JOBS_BY_PARTS_H

#include "gen/jobs/job_forecast.h"
#include "gen/parts/plan.h"

/* Such a job as the files stand. It must not move. */
typedef struct {
    sit_job missing; /* the metrics that any part lacks */
    size_t shares;   /* the most that would each have some work */
    /* The job's own parts alone. If none lacks anything, they are taken to lack everything. */
    sit_part_plan plan;
    sit_material whole[SIT_MAX_SUCCESSORS];
} sit_parts_left;

/* The options must outlive it. Free it even after failure. */
sit_status sit_parts_left_find(sit_parts_left *left, const sit_generate_options *options,
                               sit_job job, sit_error *error);
void sit_parts_left_free(sit_parts_left *left);

sit_job_forecast sit_forecast_by_parts(const sit_parts_left *left, int threads,
                                       uint64_t budget_bytes);

/* Makes what is missing, as sit_generator_run() does. `*bytes` is what that takes on the disk. */
sit_status sit_make_by_parts(const sit_generate_options *options, sit_job job, uint64_t *bytes,
                             sit_error *error);
/* For a finished job: removes what a killed run has left. */
sit_status sit_tidy_by_parts(const sit_generate_options *options, sit_job job, sit_error *error);

#endif
