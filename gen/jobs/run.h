/* Making what is missing of some endings and their dependencies, one job after another. */
#ifndef SIT_GEN_JOBS_RUN_H
#define SIT_GEN_JOBS_RUN_H

#include "gen/jobs/forecast.h"

typedef enum {
    SIT_RUN_CHECKING, /* a job's checksums, for repair */
    SIT_RUN_DAMAGED,  /* `job` has the files that are to be made again */
    SIT_RUN_STARTED,
    SIT_RUN_WORKING,
    SIT_RUN_FINISHED
} sit_run_event;

typedef struct {
    sit_run_event event;
    sit_job job;
    double done; /* the share of the checking, or of the making */
    /* From SIT_RUN_STARTED on. */
    size_t number; /* among the jobs that were left, from 1 */
    bool resumed;  /* there was a checkpoint */
    sit_stage stage;
    /* With SIT_RUN_FINISHED. */
    uint64_t file_bytes, spilled_bytes;
} sit_run_report;

typedef struct {
    /* The caller's to fill, and the rest zeros. Threads and memory of 0 are the machine's to
     * settle, and a budget is cut to the memory available. The progress call of `options` is not
     * used. */
    sit_generate_options options;
    bool repair;     /* check every checksum, and make damaged files again */
    bool overcommit; /* do not ask what the machine has */
    bool only_plans; /* so the budget stands as given, since it may be another machine's */
    const struct sit_part_damage *damaged_parts; /* for gen/jobs/goal_run.h; may be NULL */
    void (*on_report)(void *context, const sit_run_report *report);
    void *context;

    sit_plan plan;
    sit_repair *repairs; /* for each job */
    sit_forecast forecast;
} sit_run;

/* Plans, looks for damage if asked, and forecasts. It changes no file. Free the run even after
 * failure. */
sit_status sit_run_prepare(sit_run *run, const sit_material *endings, size_t count,
                           unsigned metrics, sit_error *error);
/* The same where each ending has its own metrics. */
sit_status sit_run_prepare_jobs(sit_run *run, const sit_job *wanted, size_t count,
                                sit_error *error);
/* Call these two only if the forecast fits the memory. The first finds damage in what the jobs will
 * build on, unless `repair` has looked already. */
sit_status sit_run_check_dependencies(const sit_run *run, sit_error *error);
sit_status sit_run_jobs(const sit_run *run, sit_error *error);
void sit_run_free(sit_run *run);

#endif
