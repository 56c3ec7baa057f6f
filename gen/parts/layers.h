/* The mates that the move rule allows while a count runs, for a batch's DTH.
 *
 * Layer r holds, for every position, the fastest mate with r plies left on the move rule, in the
 * attacker's moves. A quiet move leads to layer r - 1, and an exit to the last layer of another
 * part. White is the attacker.
 *
 * Invariants:
 * - A distance never rises from one layer to the next, so each side has one array, lowered in
 *   place. A row is looked at only if one that it leads to was lowered in the layer before, and
 *   only while it is open: until no later layer can lower any of it.
 * - An illegal position holds what a move into it can never prefer: 0 with white to move, and no
 *   mate with black to move.
 * - Black's moves stay in their slice. His new layer waits in a second array until white has read
 *   the old one, in every slice.
 * - A mate of at most r plies in layer r is DTM. Any other lowering is a delay, and goes to the
 *   journal (gen/store/delay_records.h). Of black's, only the last layer's are kept. */
#ifndef SIT_GEN_PARTS_LAYERS_H
#define SIT_GEN_PARTS_LAYERS_H

#include "gen/parts/batch.h"
#include "gen/parts/files.h"

/* Fills the batch's `solved` journals with delays. Both sides of each of `solved` have just been
 * opened, and get the last layer. */
sit_status sit_batch_solve_layers(sit_batch *batch, const sit_solved_part *solved,
                                  sit_error *error);

/* A sit_delay_lister, whose context is that batch. */
sit_status sit_batch_list_delays(void *batch, int worker, sit_delay_request request,
                                 sit_chunk_delays *lists, sit_error *error);

#endif
