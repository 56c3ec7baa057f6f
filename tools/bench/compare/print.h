/* A comparison's report: the medians, their ratios and the targets. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PRINT_H
#define SIT_TOOLS_BENCH_COMPARE_PRINT_H

#include "tools/bench/compare/rows.h"

/* On standard output. */
void compare_print(uint64_t rows, const compare_subject *subjects, bool json);

#endif
