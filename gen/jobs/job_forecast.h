/* What one job will take of the machine. */
#ifndef SIT_GEN_JOBS_JOB_FORECAST_H
#define SIT_GEN_JOBS_JOB_FORECAST_H

#include "gen/jobs/plan.h"

typedef struct {
    int threads;
    size_t parts, shares; /* see gen/jobs/by_parts.h; zeros for a whole table */
    /* Limits that the generator keeps to. */
    uint64_t least_memory_bytes; /* under a smaller budget the job is refused */
    uint64_t memory_bytes;       /* the peak under this budget */
    /* Estimates. */
    uint64_t file_bytes;
    uint64_t spill_bytes; /* on disk beside the files, until the job ends */
    bool has_bitmaps_on_disk;
    double seconds;
    /* Estimates that err on the high side. */
    uint64_t safe_file_bytes;
    uint64_t safe_spill_bytes;
    uint64_t safe_saved_bytes; /* in place of the spill, if there are checkpoints */
} sit_job_forecast;

sit_job_forecast sit_forecast_job(const sit_rules *rules, sit_job job, sit_form form, int threads,
                                  uint64_t budget_bytes);
/* Raises its memory to what it takes to recode the job's files, too. */
void sit_forecast_recoding(sit_job_forecast *forecast, const sit_rules *rules, sit_job job,
                           uint64_t budget_bytes);

#endif
