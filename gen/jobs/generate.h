/* Making table files. */
#ifndef SIT_GEN_JOBS_GENERATE_H
#define SIT_GEN_JOBS_GENERATE_H

#include "gen/jobs/plan.h"
#include "gen/solve/options.h"
#include "gen/store/work_files.h"

typedef struct sit_generator sit_generator;

/* What `options` points to must outlive the generator. */
sit_status sit_generator_new(const sit_generate_options *options, sit_generator **generator,
                             sit_error *error);
void sit_generator_free(sit_generator *generator);

/* The instruction set in use. */
const char *sit_generator_isa(const sit_generator *generator);

/* What the last job wrote to work files, for want of memory or for checkpoints. */
uint64_t sit_generator_spilled_bytes(const sit_generator *generator);

/* Makes whichever of the job's files are missing, and recodes as the options say. Those of its
 * dependencies must be there, and the budget must be enough for it: see gen/jobs/job_forecast.h. */
sit_status sit_generator_run(sit_generator *generator, sit_job job, sit_error *error);
/* The same, but files of the `damaged` metrics are made again too, unless another run has mended
 * them. */
sit_status sit_generator_repair(sit_generator *generator, sit_job job, unsigned damaged,
                                sit_error *error);

#endif
