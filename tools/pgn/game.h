/* One game as text: where it ends, its tags, and whether its brackets match. */
#ifndef SIT_TOOLS_PGN_GAME_H
#define SIT_TOOLS_PGN_GAME_H

#include "core/movetext.h"

#define PGN_MOST_GAME_BYTES 1048576
#define PGN_MOST_TAGS 256
/* PGN allows a tag's value 255 characters. */
#define PGN_NAME_BYTES 256
/* As PyChess spells it; the others read either case. */
#define PGN_VARIANT "Sittuyin"
/* Our own tag, for the clock that a FEN with a running count cannot hold. */
#define PGN_HALFMOVE_TAG "HalfmoveClock"

/* A limit's digits, for a message. */
#define PGN_TEXT_OF(limit) PGN_QUOTED(limit)
#define PGN_QUOTED(digits) #digits

/* A stretch of the game's text, with no terminator. */
typedef struct {
    const char *text;
    int length;
} pgn_span;

typedef struct {
    pgn_span name;
    pgn_span value; /* without its quotes, but with its escapes */
} pgn_tag;

typedef struct {
    /* Its lines end in LF. Comments that stand before the tags are part of it. */
    const char *text;
    const char *end;
    unsigned long long line; /* of `text`, from 1 */
    sit_error fault;         /* SIT_OK, or the line and the cause */
    int tag_count;
    pgn_tag tags[PGN_MOST_TAGS];
    const char *first_move; /* of the main line; NULL if it has none */
    const char *closing;    /* the result after the moves, in its usual spelling; or NULL */
    bool is_prose;          /* words, with no tag, move number or drop to make them a game */
} pgn_game;

/* Reads the game that `text` starts with, which goes on to `stop` at most; a zero byte stands
 * there. `game->end` is `stop` if more text could belong to the game. */
void pgn_game_scan(const char *text, const char *stop, unsigned long long line, pgn_game *game);

/* False for prose, and for comments that no game follows. */
static inline bool pgn_is_game(const pgn_game *game) {
    return game->tag_count || game->first_move || game->fault.status != SIT_OK;
}

/* Names match in any letter case. */
bool pgn_tag_is(const pgn_tag *tag, const char *name);
/* NULL if the game has none, or its value is empty or "?". */
const pgn_tag *pgn_game_tag(const pgn_game *game, const char *name);
/* The same as a string without escapes, cut to fit, and empty if there is none. Returns `value`. */
char *pgn_game_tag_value(const pgn_game *game, const char *name, char *value, size_t room);
/* The Result tag, or else the closing result: "1-0", "0-1", "1/2-1/2" or "*". */
const char *pgn_game_result(const pgn_game *game);

/* Fails with SIT_BAD_INPUT, the line that `at` is on, and `cause`. */
sit_status pgn_game_fail(const pgn_game *game, const char *at, const char *cause, sit_error *error);

#endif
