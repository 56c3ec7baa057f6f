/* The results of a counted ending's parts. They need no solve: a mate is a win if it comes in time.
 */
#ifndef SIT_GEN_PARTS_COUNTED_H
#define SIT_GEN_PARTS_COUNTED_H

#include "gen/parts/batch.h"
#include "gen/parts/files.h"

/* Fills both sides of each of `solved`, which have just been opened. No promotion may change the
 * ending's limit. */
sit_status sit_batch_counted_results(const sit_batch *batch, const sit_solved_part *solved,
                                     sit_error *error);

#endif
