/* Making Syzygy's tables with its ready-built generator. */
#ifndef SIT_TOOLS_BENCH_COMPARE_SYZYGY_H
#define SIT_TOOLS_BENCH_COMPARE_SYZYGY_H

#include "tools/bench/compare/comparison.h"

/* Makes what is lacking of the ending's results, of its `distances` if those are asked for, and
 * the same for its smaller endings. Fails with SIT_MISSING if there is no generator. */
sit_status syzygy_need(const comparison *c, sit_material material, bool distances,
                       sit_error *error);

/* Makes both of the ending's files anew, with the smaller ones ready. They go to the scratch
 * directory, so that no kept table is replaced. */
sit_status syzygy_time(const comparison *c, sit_material material, double values[COMPARE_MEASURES],
                       sit_error *error);

#endif
