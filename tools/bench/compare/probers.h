/* The contests in which Fathom and sitb probe the same positions. Each fails if they disagree. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PROBERS_H
#define SIT_TOOLS_BENCH_COMPARE_PROBERS_H

#include "tools/bench/compare/comparison.h"

/* On random positions of the subject. */
compare_contest compare_results, compare_roots;
/* On the probes of a search, in every ending of rooks and knights with up to the subject's men. */
compare_contest compare_replay;

#endif
