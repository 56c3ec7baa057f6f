/* What is left of a plan, what that will take, and whether the machine has it. */
#ifndef SIT_GEN_JOBS_FORECAST_H
#define SIT_GEN_JOBS_FORECAST_H

#include "gen/jobs/generate.h"
#include "gen/jobs/needs.h"

typedef struct {
    int threads;
    sit_needs needs; /* for the missing files; for all of them if the job is finished */
} cli_estimate;

typedef struct {
    /* For each job of the plan. */
    sit_job *missing; /* with only the metrics that have no file yet */
    cli_estimate *estimates;
    size_t count;

    size_t jobs_left;
    /* Over those: sums of the files and the time, and the greatest of the memory and the spill. */
    sit_needs total;
    size_t largest; /* the job that needs `total.least_memory_bytes` */
    /* The most that a run in order adds to the disk at any moment, beyond what a killed run has
     * left there. */
    uint64_t disk_bytes;
    uint64_t free_disk_bytes; /* may be CLI_UNBOUNDED */
} cli_forecast;

/* The processors that this process may run on. */
int cli_default_threads(void);

/* The budget for one who names none, out of what cli_available_memory() gives. */
uint64_t cli_default_budget(uint64_t available_bytes);

/* Reads `dir`, `rules`, `memory_bytes` and `threads` of the options. With 0 threads each job gets
 * one for each processor, or as many as its memory allows. Free the forecast even after failure. */
sit_status cli_forecast_make(const sit_generate_options *options, const sit_plan *plan,
                             cli_forecast *forecast, sit_error *error);
void cli_forecast_free(cli_forecast *forecast);

/* These fail with how much is needed, and what to do about it. `budget_is_machines` says that the
 * budget is all there is, not the user's choice. */
sit_status cli_forecast_check_memory(const cli_forecast *forecast,
                                     const sit_generate_options *options, bool budget_is_machines,
                                     sit_error *error);
sit_status cli_forecast_check_disk(const cli_forecast *forecast, const char *dir, sit_error *error);

#endif
