/* Holding the contests that some rows call for. */
#ifndef SIT_TOOLS_BENCH_COMPARE_CONTESTS_H
#define SIT_TOOLS_BENCH_COMPARE_CONTESTS_H

#include "tools/bench/compare/comparison.h"

/* Prints each contest's rows as soon as it is over. There is at least one ending. */
sit_status compare_hold_contests(comparison *c, uint64_t rows, const sit_material *endings,
                                 size_t count, bool json, sit_error *error);

#endif
