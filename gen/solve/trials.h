/* Tries codings of one side of a file on samples of its chunks. The samples are numbered, and
 * nothing that comes of them depends on the threads. */
#ifndef SIT_GEN_SOLVE_TRIALS_H
#define SIT_GEN_SOLVE_TRIALS_H

#include "gen/solve/pass.h"

/* Every order of six men's four axes, by two methods. More men get the first of their orders. */
enum { SIT_MAX_TRIALS = 48 };

typedef struct {
    const sit_pass *pass;
    sit_color side;
    uint32_t samples_taken;
    int count;
    sit_coding coding[SIT_MAX_TRIALS];
    uint64_t bytes[SIT_MAX_TRIALS]; /* of the whole side, by the last round */
} sit_trials;

typedef struct {
    uint32_t samples;
    uint32_t stride; /* of many small blocks, one in so many is tried */
} sit_round;

/* Gives each coding by vote its jury. A lone coding may be tried with several `juries`. */
sit_status sit_trials_choose_juries(sit_trials *trials, uint32_t samples, int juries,
                                    sit_error *error);

/* Sets the `bytes` from samples that no earlier round had. */
sit_status sit_trials_run(sit_trials *trials, sit_round round, sit_error *error);

/* Gives the first coding its model, if it wants one, in place of any that it has. */
sit_status sit_trials_fit(sit_trials *trials, sit_round round, int state_bits, sit_error *error);

#endif
