/* The contest of the generators, each as a whole process. */
#ifndef SIT_TOOLS_BENCH_COMPARE_GENERATORS_H
#define SIT_TOOLS_BENCH_COMPARE_GENERATORS_H

#include "tools/bench/compare/comparison.h"

compare_contest compare_generators;

#endif
