/* Recording the probes that an engine's search makes in positions of rooks and knights. */
#ifndef SIT_TOOLS_BENCH_COMPARE_SEARCH_H
#define SIT_TOOLS_BENCH_COMPARE_SEARCH_H

#include "probe/set.h"
#include "tools/bench/sample.h"

/* Fills the codes of a mixed sample, in equal parts from a hundred positions that have one or two
 * men more than it. They depend on nothing but the sample's size and the tables' values. */
sit_status compare_record_searches(sit_set *set, bench_sample *sample, sit_error *error);

#endif
