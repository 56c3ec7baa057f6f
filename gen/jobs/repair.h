/* Finding damaged files before anything is built on them, and clearing the way for new ones. */
#ifndef SIT_GEN_JOBS_REPAIR_H
#define SIT_GEN_JOBS_REPAIR_H

#include "gen/jobs/generate.h"

/* Checks every checksum of those of the job's files that exist. It sets in `*damaged` the metrics
 * that are damaged, misnamed or of other rules or, if that is NULL, fails at the first. A file of a
 * newer format always fails it. */
sit_status sit_job_check(const sit_generate_options *options, sit_job job, unsigned *damaged,
                         sit_error *error);

/* Removes the job's files from the directory that is written, if they are still damaged. Those in
 * other directories are left alone: a new file will come before them. `*replaced` gets the metrics
 * that are then to be found nowhere but in that directory. */
sit_status sit_job_remove_damaged(const sit_generate_options *options, sit_job job,
                                  unsigned *replaced, sit_error *error);

/* Checks the files that the unfinished jobs will build on, so that damage is found at the start and
 * not hours in. `missing` has the metrics that each job lacks. */
sit_status sit_plan_check_dependencies(const sit_generate_options *options, const sit_plan *plan,
                                       const sit_job *missing, sit_error *error);

#endif
