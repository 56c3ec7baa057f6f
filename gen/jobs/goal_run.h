/* All that some goals need: first the whole tables, and then the parts. */
#ifndef SIT_GEN_JOBS_GOAL_RUN_H
#define SIT_GEN_JOBS_GOAL_RUN_H

#include "gen/jobs/goal.h"
#include "gen/jobs/part_run.h"
#include "gen/jobs/run.h"

typedef struct {
    sit_run tables;     /* the caller's to fill, as that header says */
    sit_part_run parts; /* zeros, but for its reports */

    /* For both. The budget and the free disk are those of `tables.forecast`. */
    uint64_t least_memory_bytes, memory_bytes;
    uint64_t file_bytes, spill_bytes;
    uint64_t disk_bytes; /* the most that is added at any moment, on the high side */
    double seconds;
} sit_goal_run;

/* Plans and forecasts, and changes no file. The run must not move after it. Free it even after
 * failure. */
sit_status sit_goal_run_prepare(sit_goal_run *run, const sit_goal *goals, size_t count,
                                unsigned metrics, sit_error *error);
void sit_goal_run_free(sit_goal_run *run);

#endif
