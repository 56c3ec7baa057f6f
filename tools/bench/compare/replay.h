/* The trial that replays a search's probes to Fathom and to sitb. */
#ifndef SIT_TOOLS_BENCH_COMPARE_REPLAY_H
#define SIT_TOOLS_BENCH_COMPARE_REPLAY_H

#include "tools/bench/compare/comparison.h"

/* It takes every ending of rooks and knights with up to the work's men. */
compare_trial compare_replay;

#endif
