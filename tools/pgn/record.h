/* A game as moves: its first position, and the main line. */
#ifndef SIT_TOOLS_PGN_RECORD_H
#define SIT_TOOLS_PGN_RECORD_H

#include "core/setup.h"
#include "tools/pgn/game.h"

#define RECORD_MOST_PLIES 10000

/* Replay it with sit_setup_play(). The moves are legal, but may go on past a draw. */
typedef struct {
    sit_setup start;
    const char *result; /* "1-0", "0-1", "1/2-1/2" or "*" */
    int plies;
    sit_setup_move moves[RECORD_MOST_PLIES];
} game_record;

#define RECORD_VARIANT_BYTES 44
/* The name of the other variant that a game is of, or NULL for Sittuyin. With neither a Variant
 * nor a FEN tag, a game that does not open with a drop is chess. */
const char *record_other_variant(const pgn_game *game, char name[RECORD_VARIANT_BYTES]);

/* Fails with SIT_BAD_INPUT, the line and the cause. `record` then holds the moves before the bad
 * one, and `plies` is -1 if not even the first position could be read. */
sit_status record_read(const pgn_game *game, const sit_rules *rules, game_record *record,
                       sit_error *error);

#endif
