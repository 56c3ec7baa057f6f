/* The scores of a solved batch. */
#ifndef SIT_GEN_PARTS_RESULTS_H
#define SIT_GEN_PARTS_RESULTS_H

#include "gen/parts/batch.h"
#include "gen/parts/files.h"

/* Fills both sides of each of `solved`, which have just been opened, and empties the journals. */
sit_status sit_batch_results(const sit_batch *batch, const sit_solved_part *solved,
                             sit_error *error);

#endif
