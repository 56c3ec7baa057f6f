/* What each of a pass's files must keep of a solved chunk. */
#ifndef SIT_GEN_SOLVE_PAINT_H
#define SIT_GEN_SOLVE_PAINT_H

#include "gen/solve/pass.h"

/* Whether the pass's files leave to the prober what a capture decides. */
bool sit_leaves_captures(const sit_pass *pass);

/* Lets the disk start on a chunk whose bounds will soon be wanted. */
void sit_expect_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk);

/* Fills bounds[metric], in the frame's layout, for each metric where that is not NULL. Uses the
 * scratch's views and its last chunk, and leaves a failure in its `io`. */
void sit_chunk_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk,
                      sit_score *const bounds[SIT_METRICS]);

#endif
