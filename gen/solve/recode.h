/* A pass that takes its scores and statistics from the finished file that it replaces, and not from
 * a solve. It has one file, and its phases are this and emit.h. */
#ifndef SIT_GEN_SOLVE_RECODE_H
#define SIT_GEN_SOLVE_RECODE_H

#include "gen/solve/pass.h"

/* Opens `pass->finished`, and loads what it takes to read that. */
sit_status sit_recode_load(sit_pass *pass, sit_error *error);

/* Release `stats->tally` with free(). */
sit_status sit_recode_stats(const sit_pass *pass, sit_color side, sit_stats *stats,
                            sit_error *error);

#endif
