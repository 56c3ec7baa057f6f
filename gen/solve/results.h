/* What a solved pass's files record: the bounds that each chunk must keep, and the statistics. */
#ifndef SIT_GEN_SOLVE_RESULTS_H
#define SIT_GEN_SOLVE_RESULTS_H

#include "gen/solve/pass.h"

/* Whether the pass's files leave to the prober what a capture decides. */
bool sit_leaves_captures(const sit_pass *pass);

/* Lets the disk start on a chunk whose bounds will soon be wanted. */
void sit_expect_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk);

/* Gives bounds[metric] in that order of men, for up to two metrics where the order is not NULL.
 * They are right only for the positions that a file stores. It uses a leader's views and the
 * scratch's chunks, and the bounds of a single metric in the geometry's order are in the first. */
sit_status sit_chunk_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                            uint32_t chunk, const sit_man *const orders[SIT_METRICS],
                            const sit_score *bounds[SIT_METRICS], sit_error *error);

/* Release `stats->tally` with free(). */
sit_status sit_summarize(const sit_pass *pass, sit_metric metric, sit_color side, sit_stats *stats,
                         sit_error *error);

#endif
