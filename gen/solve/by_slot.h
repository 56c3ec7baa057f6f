/* The values of an ending with pawns, which gen/parts solves and leaves in the pass's `solved`
 * journals of wins.
 *
 * They come in records of consecutive slots (gen/parts/slots.h), and a record's `slice` is the
 * first of those. Scores are as in gen/store/score_records.h. A record of delays has their number
 * as its `rows`, and a sit_slot_delay for each. A position's delays are in the order of its list.
 */
#ifndef SIT_GEN_SOLVE_BY_SLOT_H
#define SIT_GEN_SOLVE_BY_SLOT_H

#include "gen/solve/pass.h"

/* Gives a chunk its scores, of which those with like men out of order mean nothing. A failure is
 * left in the scratch's io. */
void sit_scores_by_slot(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk,
                        sit_score *scores);

/* Gives the scratch a chunk's lists of delays. */
sit_status sit_delays_by_slot(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                              uint32_t chunk, sit_error *error);
/* Adds 1 to `counts[index >> shift]` for each. A failure is left in the scratch's io. */
void sit_count_delays_by_slot(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                              uint32_t chunk, int shift, uint32_t *counts);

#endif
