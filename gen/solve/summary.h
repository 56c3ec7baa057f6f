/* The statistics of a solved pass, as a file of one metric records them. */
#ifndef SIT_GEN_SOLVE_SUMMARY_H
#define SIT_GEN_SOLVE_SUMMARY_H

#include "gen/solve/pass.h"

/* The longest distance in the pass that is a win or a loss at fresh clocks. */
int sit_longest_true_plies(const sit_pass *pass);

/* Release `stats->tally` with free(). */
sit_status sit_summarize(const sit_pass *pass, sit_metric metric, sit_color side, sit_stats *stats,
                         sit_error *error);

#endif
