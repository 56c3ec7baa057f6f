/* Timing Fathom's probes and ours on the same positions. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PROBERS_H
#define SIT_TOOLS_BENCH_COMPARE_PROBERS_H

#include "tools/bench/compare/fathom.h"
#include "tools/bench/compare/figures.h"

typedef struct {
    const char *dir; /* our tables */
    const sit_rules *rules;
    fathom *peer; /* with its tables found */
    int positions;
    double seconds; /* the least for each timing */
} compare_probing;

/* One round. Fails if the two disagree on a position's result, or on how many of a root's moves
 * have each result. */
sit_status compare_probers(const compare_probing *probing, compare_ending *ending,
                           sit_error *error);

#endif
