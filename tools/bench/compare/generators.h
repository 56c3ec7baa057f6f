/* The trials that time generators, each as a whole process. */
#ifndef SIT_TOOLS_BENCH_COMPARE_GENERATORS_H
#define SIT_TOOLS_BENCH_COMPARE_GENERATORS_H

#include "tools/bench/compare/comparison.h"

/* Beside Syzygy's. */
compare_trial compare_generators, compare_small_tables;
/* Each form of ours, beside the earlier sitb if there is one. */
compare_trial compare_forms;

#endif
