/* Which trials a comparison's rows call for, on which endings, and in what order. */
#ifndef SIT_TOOLS_BENCH_COMPARE_TRIALS_H
#define SIT_TOOLS_BENCH_COMPARE_TRIALS_H

#include "tools/bench/compare/comparison.h"

/* Marks the figures of these rows as wanted. Fails if the rules or the endings do not suit them. */
sit_status compare_plan(comparison *c, uint64_t rows, sit_error *error);

/* Unless the rows were `named`, a trial that needs more than the endings that were asked for is
 * left out if some were, or if its peer's tables cannot be had. */
sit_status compare_run_trials(comparison *c, int rounds, bool named, sit_error *error);

#endif
