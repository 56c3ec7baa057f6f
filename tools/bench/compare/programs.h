/* Running a generator as a whole process. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PROGRAMS_H
#define SIT_TOOLS_BENCH_COMPARE_PROGRAMS_H

#include "tools/bench/compare/turns.h"

/* Runs `argv`, up to a NULL, in `dir` or if that is NULL here. Sets its seconds and peak memory.
 * Its output is shown only if it fails, and it is killed if we end first. */
sit_status compare_run(const char *const *argv, const char *dir, double values[COMPARE_MEASURES],
                       sit_error *error);

#endif
