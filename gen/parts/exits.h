/* What the zeroing moves of a batch are worth. */
#ifndef SIT_GEN_PARTS_EXITS_H
#define SIT_GEN_PARTS_EXITS_H

#include "gen/parts/batch.h"

/* Fills the batch's `exits`, `pieces` and `unsaved`. The scores after the exits are then no longer
 * needed. */
sit_status sit_batch_find_exits(sit_batch *batch, sit_error *error);

#endif
