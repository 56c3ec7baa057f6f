/* Making table files. */
#ifndef SIT_GEN_JOBS_GENERATE_H
#define SIT_GEN_JOBS_GENERATE_H

#include "gen/jobs/plan.h"

#include <stdatomic.h>

typedef enum {
    SIT_STAGE_WAITING, /* for another process that is making the same ending */
    SIT_STAGE_DEPENDENCIES,
    SIT_STAGE_SOLVING,
    SIT_STAGE_COMPRESSING,
    SIT_STAGE_WRITING,
    SIT_STAGES
} sit_stage;

typedef struct {
    const char *dir;
    const sit_rules *rules;
    int threads;
    uint64_t memory_bytes;       /* the budget, or 0 for none; see gen/jobs/needs.h */
    int checkpoint_milliseconds; /* between checkpoints, or 0 for eight minutes */
    const char *isa;             /* see sit_kernels_choose() */
    bool smallest;               /* spend more time for smaller files of the same format */
    bool repair;                 /* for cli_generate(): make damaged files again */
    bool overcommit;             /* for cli_generate(): do not ask what the machine has */
    const atomic_bool *stop;     /* may be NULL; see sit_pool_new() */
    /* May be NULL. Called on the calling thread at each change of stage and often in between, with
     * a rough share of the ending's work that is done. Stages come round more than once. */
    void (*on_progress)(void *context, sit_stage stage, double done);
    void *context;
} sit_generate_options;

typedef struct sit_generator sit_generator;

/* What `options` points to must outlive the generator. */
sit_status sit_generator_new(const sit_generate_options *options, sit_generator **generator,
                             sit_error *error);
void sit_generator_free(sit_generator *generator);

/* The instruction set in use. */
const char *sit_generator_isa(const sit_generator *generator);

/* What the last job wrote to work files, for want of memory or for checkpoints. */
uint64_t sit_generator_spilled_bytes(const sit_generator *generator);

/* Makes whichever of the job's files are missing. Those of its dependencies must be there, and the
 * budget must be enough for it: see gen/jobs/needs.h. */
sit_status sit_generator_run(sit_generator *generator, sit_job job, sit_error *error);

#endif
