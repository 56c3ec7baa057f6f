/* The trials that probe random positions. Each fails if the entrants disagree. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PROBERS_H
#define SIT_TOOLS_BENCH_COMPARE_PROBERS_H

#include "tools/bench/compare/comparison.h"

/* Beside Fathom. */
compare_trial compare_results, compare_roots;
/* Beside the earlier sitb. Those for a count pass over an ending that has none. */
compare_trial compare_cached, compare_live_counts, compare_cold_roots, compare_answers;
/* Beside our own probes whose mate fits the move rule. */
compare_trial compare_late_mates;

#endif
