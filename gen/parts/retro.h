/* The retrograde analysis of a batch. */
#ifndef SIT_GEN_PARTS_RETRO_H
#define SIT_GEN_PARTS_RETRO_H

#include "gen/parts/batch.h"

/* Fills the batch's `solved` journals, and empties its `exits`. */
sit_status sit_batch_solve(sit_batch *batch, sit_error *error);

#endif
