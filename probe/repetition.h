/* Whether a move walks into a threefold repetition. The tables know nothing of those. */
#ifndef SIT_PROBE_REPETITION_H
#define SIT_PROBE_REPETITION_H

#include "probe/game.h"
#include "probe/prober.h"

/* Whether some position has stood twice. If none has, play that makes progress is safe, since it
 * visits each position at most once more. */
bool sit_repetition_looms(const sit_game *game);

/* Whether the move brings a position about for the third time. */
bool sit_move_repeats(const sit_game *game, sit_move move);
/* The same, or one of the replies does. */
bool sit_move_allows_repetition(const sit_game *game, sit_move move);

/* For a move that wins: whether the loser can force a third occurrence later on, whichever winning
 * moves follow. The search is bounded, and says no where it cannot tell. */
sit_status sit_move_leads_to_repetition(sit_prober *prober, const sit_game *game, sit_move move,
                                        bool *leads);

#endif
