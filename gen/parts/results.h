/* The scores of a solved batch. */
#ifndef SIT_GEN_PARTS_RESULTS_H
#define SIT_GEN_PARTS_RESULTS_H

#include "gen/parts/batch.h"
#include "gen/parts/files.h"

/* Opens and fills both sides of each of `solved`, which has an entry for every part, and empties
 * the journals. Close the scores even if this fails. */
sit_status sit_batch_results(sit_batch *batch, sit_score_room *room, sit_solved_part *solved,
                             sit_error *error);

#endif
