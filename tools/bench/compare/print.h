/* A comparison's report: the medians and their ratios. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PRINT_H
#define SIT_TOOLS_BENCH_COMPARE_PRINT_H

#include "tools/bench/compare/comparison.h"
#include "tools/bench/compare/rows.h"

/* On standard output: a line for each subject, and one for their sum. */
void compare_print(const compare_row *row, const compare_subject *subjects, size_t count,
                   bool json);

#endif
