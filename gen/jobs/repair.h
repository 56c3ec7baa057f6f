/* Finding damaged files, so that nothing is built on them and they can be made again.
 *
 * A damaged file is never removed, since most of it may still answer. It counts as missing, and the
 * new file takes its name once that is whole. If it lies in a later directory of the path, the new
 * one is written to the first, and so is found before it. */
#ifndef SIT_GEN_JOBS_REPAIR_H
#define SIT_GEN_JOBS_REPAIR_H

#include "gen/jobs/plan.h"

/* How one job of a plan is to mend its ending. */
typedef struct {
    unsigned damaged; /* metrics */
    sit_form form;    /* of the files that the job writes */
} sit_repair;

/* Checks every checksum of those of the job's files that exist. It sets in `*damaged` the metrics
 * that are damaged, misnamed or of other rules or, if that is NULL, fails at the first. A file of a
 * newer format always fails it. */
sit_status sit_job_check(const sit_generate_options *options, sit_job job, unsigned *damaged,
                         sit_error *error);

/* Checks every file that an ending has, asked for or not. Unless the options ask for a form, a
 * damaged ending keeps the one that it had. */
sit_status sit_repair_find(const sit_generate_options *options, sit_material material,
                           sit_repair *repair, sit_error *error);

/* Removes any empty directory that has the name of one of the job's files, which no file could
 * take from it. */
void sit_job_clear_names(const sit_generate_options *options, sit_job job);

/* Checks the files that the unfinished jobs will build on, so that damage is found at the start and
 * not hours in. `missing` has the metrics that each job lacks. */
sit_status sit_plan_check_dependencies(const sit_generate_options *options, const sit_plan *plan,
                                       const sit_job *missing, sit_error *error);

#endif
