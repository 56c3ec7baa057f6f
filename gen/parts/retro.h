/* The retrograde analysis of a batch. */
#ifndef SIT_GEN_PARTS_RETRO_H
#define SIT_GEN_PARTS_RETRO_H

#include "gen/parts/batch.h"
#include "gen/parts/files.h"

/* Fills the batch's `solved` journals, and empties its `exits`. Both sides of each of `solved` have
 * just been opened, and are told how many positions have each distance. */
sit_status sit_batch_solve(sit_batch *batch, sit_solved_part *solved, sit_error *error);

#endif
