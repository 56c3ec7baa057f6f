/* How tables are to be made, and how the making reports its progress. */
#ifndef SIT_GEN_SOLVE_OPTIONS_H
#define SIT_GEN_SOLVE_OPTIONS_H

#include "tables/values/metrics.h"

#include <stdatomic.h>

typedef enum {
    SIT_STAGE_WAITING, /* for another process that is making the same ending */
    SIT_STAGE_DEPENDENCIES,
    SIT_STAGE_SOLVING,
    SIT_STAGE_COMPRESSING,
    SIT_STAGE_WRITING,
    SIT_STAGES
} sit_stage;

/* The `number`th of `count` shares of an ending, from 1. Zeros are all of it. */
typedef struct {
    int number, count;
} sit_share;

typedef struct {
    const char *dir;       /* where files are written */
    const char *path_list; /* where they are read, `dir` first; NULL for `dir` alone */
    const sit_rules *rules;
    int threads;
    int processors;              /* of the machine that is planned for, or 0 for this one */
    uint64_t memory_bytes;       /* the budget, or 0 for none; see gen/solve/budget.h */
    int checkpoint_milliseconds; /* between checkpoints, or 0 for eight minutes */
    const char *isa;             /* see sit_kernels_choose() */
    sit_form form;
    bool recode;             /* a file in another form, or of version 1, is not finished */
    bool hurries;            /* there is a limit of time, so memory is spent freely to save it */
    int whole_men;           /* 0 for the usual; see gen/jobs/route.h */
    sit_share share;         /* of a plan's last ending, which must go by parts */
    const atomic_bool *stop; /* may be NULL; see sit_pool_new() */
    /* Only for a plan, and else NULL: stands for the files of parts, if some are to be salvaged. */
    const struct sit_part_stock *salvaged;
    /* May be NULL. Called on the calling thread at each change of stage and often in between, with
     * a rough share of the ending's work that is done. Stages come round more than once. */
    void (*on_progress)(void *context, sit_stage stage, double done);
    void *context;
} sit_generate_options;

static inline const char *sit_read_dirs(const sit_generate_options *options) {
    return options->path_list ? options->path_list : options->dir;
}

#endif
