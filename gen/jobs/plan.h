/* Which files to make, and in what order. */
#ifndef SIT_GEN_JOBS_PLAN_H
#define SIT_GEN_JOBS_PLAN_H

#include "gen/solve/options.h"
#include "tables/values/score.h"

typedef struct {
    sit_job *jobs; /* each after all that it depends on; release with free() */
    size_t count;
} sit_plan;

/* The job's files that come from a metric's pass. DTZ has none, and comes with the results. Those
 * come with DTM instead where they follow from it. */
unsigned sit_pass_files(const sit_rules *rules, sit_job job, sit_metric pass);

/* A job for each of the canonical `endings` and all that they depend on, finished or not. */
sit_status sit_plan_make(const sit_rules *rules, const sit_material *endings, size_t count,
                         unsigned wanted, sit_plan *plan, sit_error *error);

/* The same where each ending has its own metrics. One may be listed more than once. */
sit_status sit_plan_make_jobs(const sit_rules *rules, const sit_job *wanted, size_t count,
                              sit_plan *plan, sit_error *error);

/* Adds files of an ending that the plan has, and those that they depend on. */
sit_status sit_plan_add_files(sit_plan *plan, const sit_rules *rules, sit_job files,
                              sit_error *error);

/* If the options recode, adds the DTH files that the plan's endings have, asked for or not. */
void sit_plan_add_recoded(sit_plan *plan, const sit_generate_options *options);

/* Takes from the job the metrics whose files are in a directory that the options read. A `damaged`
 * file does not count, nor one that is to be recoded. Fails if any other will not open. */
sit_status sit_job_drop_finished(sit_job *job, const sit_generate_options *options,
                                 unsigned damaged, sit_error *error);

/* Of the files that are left after that, those which recoding cannot give. */
sit_job sit_job_to_solve(sit_job job, const sit_generate_options *options, unsigned damaged);

/* The size of those of the job's files that are in the directory that is written. */
uint64_t sit_job_file_bytes(const sit_generate_options *options, sit_job job);

/* The entries of an ending's index, for both sides to move. */
uint64_t sit_ending_positions(sit_material material);

/* A job's share of the work, in units that mean something only beside one another. */
double sit_job_cost(const sit_rules *rules, sit_job job);

#endif
