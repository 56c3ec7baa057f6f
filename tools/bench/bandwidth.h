/* How fast this machine streams memory, to set the solver beside. */
#ifndef SIT_TOOLS_BENCH_BANDWIDTH_H
#define SIT_TOOLS_BENCH_BANDWIDTH_H

#include "core/error.h"

/* ORs one array into another, both far larger than any cache, for at least `seconds`. Each word
 * counts as two reads and a write. */
sit_status bench_bandwidth(int threads, double seconds, double *bytes_per_second, sit_error *error);

#endif
