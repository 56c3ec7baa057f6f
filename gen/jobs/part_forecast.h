/* What making a plan's missing parts will take of the machine. */
#ifndef SIT_GEN_JOBS_PART_FORECAST_H
#define SIT_GEN_JOBS_PART_FORECAST_H

#include "gen/parts/plan.h"

/* All are estimates, since they turn on how much is won. */
typedef struct {
    size_t parts;
    uint64_t least_memory_bytes; /* under a smaller budget the run is refused */
    uint64_t memory_bytes;       /* the peak, if the budget allows */
    uint64_t spill_bytes;        /* in work files, under the plan's budget */
    uint64_t file_bytes;
    uint64_t safe_file_bytes; /* errs on the high side */
    double seconds;
} sit_part_forecast;

/* For the jobs of the endings from `first` up to `end`. The whole tables are taken as ready, and
 * reading them counts only toward the entire plan. */
sit_part_forecast sit_forecast_parts(const sit_part_plan *plan, size_t first, size_t end,
                                     int threads);

/* Whether solving a whole ending's parts again is cheaper than reading its table. */
sit_stand_in_test sit_is_cheaper_solved;

#endif
