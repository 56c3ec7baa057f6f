/* A game as moves: its first position, and the main line. */
#ifndef SIT_TOOLS_PGN_RECORD_H
#define SIT_TOOLS_PGN_RECORD_H

#include "core/fen.h"
#include "core/setup.h"
#include "core/text.h"
#include "tools/pgn/forfeit.h"

#define RECORD_MOST_PLIES 10000

/* Replay it with sit_setup_play(). The moves are legal, but may go on past a draw. */
typedef struct {
    sit_setup start;
    const char *result;  /* "1-0", "0-1", "1/2-1/2" or "*" */
    pgn_forfeit forfeit; /* none if the result is "*" */
    int plies;           /* without a last, illegal move by which the game was forfeited */
    sit_setup_move moves[RECORD_MOST_PLIES];
} game_record;

/* The name of the other variant that a game is of, written in `name`; or NULL for Sittuyin. With
 * neither a Variant nor a FEN tag, a game that does not open with a drop is chess. */
const char *record_other_variant(const pgn_game *game, char name[SIT_EXCERPT_BYTES]);

/* Room to be too long even after a cut inside a character, so that the FEN reader refuses it. */
#define RECORD_FEN_BYTES (SIT_MAX_FEN_INPUT_BYTES + 5)
/* The FEN tag on one line, or else the usual start. Returns `fen`. */
char *record_fen(const pgn_game *game, char fen[RECORD_FEN_BYTES]);

/* Fails with SIT_BAD_INPUT, the line and the cause. `record` then holds the moves before the bad
 * one, and `plies` is -1 if not even the first position could be read. */
sit_status record_read(const pgn_game *game, const sit_rules *rules, game_record *record,
                       sit_error *error);

#endif
