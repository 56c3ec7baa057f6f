/* Games that were lost away from the board. */
#ifndef SIT_TOOLS_PGN_FORFEIT_H
#define SIT_TOOLS_PGN_FORFEIT_H

#include "tools/pgn/game.h"

typedef enum {
    PGN_NO_FORFEIT,
    PGN_FORFEIT_ON_TIME,
    PGN_FORFEIT_BY_INFRACTION, /* such as an illegal move */
    PGN_FORFEIT_BY_ABSENCE     /* the loser left, lost the connection or never came */
} pgn_forfeit;

/* By the Termination tag, or without one by a comment after the last move. The game has no fault.
 */
pgn_forfeit pgn_game_forfeit(const pgn_game *game);

#endif
