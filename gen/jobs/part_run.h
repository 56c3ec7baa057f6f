/* Making the parts that can follow some positions. */
#ifndef SIT_GEN_JOBS_PART_RUN_H
#define SIT_GEN_JOBS_PART_RUN_H

#include "gen/jobs/part_forecast.h"
#include "gen/jobs/part_repair.h"
#include "gen/parts/make.h"

typedef struct {
    /* The caller's to fill, and the rest zeros. Threads and memory of 0 are the machine's to
     * settle. The progress call of `options` is not used. */
    sit_generate_options options;
    unsigned metrics;
    int whole_men;                        /* 0 for SIT_WHOLE_MEN */
    const sit_part_damage *damaged_parts; /* to be made again; may be NULL */
    void (*on_report)(void *context, const sit_part_report *report);
    void *context;

    const sit_kernels *kernels;
    sit_pool *pool;
    sit_part_files *files;
    sit_generate_options with_no_files; /* for those, where a salvaged stock answers instead */
    sit_part_plan plan;
    sit_part_forecast forecast;
} sit_part_run;

/* Plans and forecasts, and changes no file. It may be called again, for other parts. The run must
 * not move after it. Free the run even after failure. */
sit_status sit_part_run_prepare(sit_part_run *run, const sit_part *starts, size_t count,
                                sit_error *error);
/* The plan's whole tables must have been made by now, as gen/jobs/run.h makes them. */
sit_status sit_part_run_make(sit_part_run *run, sit_error *error);
/* Removes what a killed run has left beside the plan's endings, even where it had finished them. */
void sit_part_run_tidy(const sit_part_run *run);
void sit_part_run_free(sit_part_run *run);

#endif
