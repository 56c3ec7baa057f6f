/* A game as users give it: a FEN, perhaps a halfmove clock, and the moves played since. */
#ifndef SIT_TOOLS_ANSWER_GAME_TEXT_H
#define SIT_TOOLS_ANSWER_GAME_TEXT_H

#include "probe/game.h"

/* Longer move lists are refused. */
#define GAME_TEXT_MOST_PLIES 4096

typedef struct {
    const char *fen;
    const char *halfmove; /* the clock at the FEN, in plies; NULL to go by the FEN */
    const char *moves;    /* UCI or SAN; may be NULL */
} game_text;

/* Fails with SIT_BAD_INPUT and the cause, also for a move after the game has ended. On success the
 * caller frees the game with sit_game_free(). */
sit_status game_text_read(const game_text *text, const sit_rules *rules, sit_game *game,
                          sit_error *error);

/* Reads the `halfmove` field alone, for callers that want to refuse it early. */
sit_status game_text_read_halfmove(const char *text, int *halfmove, sit_error *error);

#endif
