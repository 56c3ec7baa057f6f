/* A game's repetitions, of which the tables know nothing: what one makes of an answer, and whether
 * a move walks into one. */
#ifndef SIT_PROBE_REPETITION_H
#define SIT_PROBE_REPETITION_H

#include "probe/answer.h"
#include "probe/game.h"

/* Makes this the answer for a position that a repetition has drawn, unless another rule has. */
void sit_answer_draw_by_repetition(sitb_answer *answer);

/* These are sit_probe_answer() and sit_probe_result() for a game's present position. */
sit_status sit_probe_game_answer(sit_prober *prober, const sit_game *game, sitb_answer *answer);
sit_status sit_probe_game_result(sit_prober *prober, const sit_game *game, sitb_result *result);

/* Whether the rules draw by repetition and some position has stood twice. If none has, play that
 * makes progress is safe, since it visits each position at most once more. The functions below are
 * for a game of which this is true. */
bool sit_repetition_looms(const sit_game *game, const sit_rules *rules);

/* Whether the move brings a position about for the third time. */
bool sit_move_repeats(const sit_game *game, sit_move move);
/* The same, or one of the replies does. */
bool sit_move_allows_repetition(const sit_game *game, sit_move move);

/* For a move that wins: whether the loser can force a third occurrence later on, whichever winning
 * moves follow. The search is bounded, and says no where it cannot tell. */
sit_status sit_move_leads_to_repetition(sit_prober *prober, const sit_game *game, sit_move move,
                                        bool *leads);

#endif
