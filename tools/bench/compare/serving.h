/* The trial that times `sitb serve` beside the earlier sitb's. */
#ifndef SIT_TOOLS_BENCH_COMPARE_SERVING_H
#define SIT_TOOLS_BENCH_COMPARE_SERVING_H

#include "tools/bench/compare/comparison.h"

/* Each server is started anew on one thread, and is asked once for each position's full answer. Its
 * time is that of its processor, which it keeps busy. */
compare_trial compare_serving;

#endif
