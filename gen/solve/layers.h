/* The mates that the move rule allows while a count runs, for the DTH file of an ending without
 * pawns.
 *
 * Layer r holds, for every position, the fastest mate with r plies left on the move rule, in the
 * attacker's moves. A quiet move leads to layer r - 1, and a capture to the last layer of
 * another ending. White is the attacker.
 *
 * Invariants:
 * - A distance never rises from one layer to the next, so each side has one array, lowered in
 *   place. A row is looked at only if one that it leads to was lowered in the layer before, and
 *   only while it is open: until no later layer can lower any of it.
 * - An illegal position holds what a move into it can never prefer: 0 with the attacker to move,
 *   and no mate with the lone king to move.
 * - The attacker holds SIT_NEVER_MATE where DTM is a draw. The floor of any move into that is no
 *   mate, so the lone king never takes it for a distance.
 * - The lone king's new layer waits in a second array until the attacker has read the old one.
 * - A mate of at most r plies in layer r is DTM. Any other lowering is a delay of the file, and
 *   goes to the journal (gen/solve/delays.h). */
#ifndef SIT_GEN_SOLVE_LAYERS_H
#define SIT_GEN_SOLVE_LAYERS_H

#include "gen/solve/pass.h"

/* What the solve allocates beside the arrays. */
uint64_t sit_layers_summary_bytes(const sit_layout *layout);

/* Fills the pass's `solved` journals with delays, sets its `delay_block_bits`, and leaves it the
 * attacker's last layer. The ending's own DTM must be finished. */
sit_status sit_layers_solve(sit_pass *pass, bool on_disk, sit_error *error);

#endif
