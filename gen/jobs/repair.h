/* What `sitb generate` does about damaged files before it makes anything. */
#ifndef SIT_GEN_JOBS_REPAIR_H
#define SIT_GEN_JOBS_REPAIR_H

#include "gen/jobs/generate.h"

/* Checks every checksum of the plan's files, and removes those that are damaged, misnamed or of
 * other rules, so that they are made again. A file of a newer format fails it, with none removed.
 */
sit_status repair_remove_damaged(const sit_generate_options *options, const sit_plan *plan,
                                 sit_error *error);

/* Checks every checksum of the files that the unfinished jobs will build on, so that damage is
 * found at the start and not hours in. `missing` has the metrics that each job lacks. */
sit_status repair_check_dependencies(const sit_generate_options *options, const sit_plan *plan,
                                     const sit_job *missing, sit_error *error);

#endif
