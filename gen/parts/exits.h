/* What the zeroing moves of a batch are worth. */
#ifndef SIT_GEN_PARTS_EXITS_H
#define SIT_GEN_PARTS_EXITS_H

#include "gen/parts/batch.h"

sit_piece_squares sit_piece_squares_of(const sit_part_index *index, const sit_position *men);

/* Fills the batch's `exits`, `pieces`, `neighbours` and `unsaved`. The scores after the exits are
 * then no longer needed. */
sit_status sit_batch_find_exits(sit_batch *batch, sit_error *error);

#endif
