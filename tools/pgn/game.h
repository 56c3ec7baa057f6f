/* One game as text: where it ends, its tags, and whether its brackets match. */
#ifndef SIT_TOOLS_PGN_GAME_H
#define SIT_TOOLS_PGN_GAME_H

#include "tools/pgn/tag.h"

#define PGN_MOST_GAME_BYTES 1048576
#define PGN_MOST_TAGS 256
/* As PyChess spells it; the others read either case. */
#define PGN_VARIANT "Sittuyin"
/* Our own tag, for the clock that a FEN with a running count cannot hold. */
#define PGN_HALFMOVE_TAG "HalfmoveClock"

/* A limit's digits, for a message. */
#define PGN_TEXT_OF(limit) PGN_QUOTED(limit)
#define PGN_QUOTED(digits) #digits

typedef struct {
    /* It is UTF-8, and its lines end in LF. Comments that stand before the tags are part of it. */
    const char *text;
    const char *end;
    unsigned long long line; /* of `text`, from 1 */
    sit_error fault;         /* SIT_OK, or the line and the cause */
    int tag_count;
    pgn_tag tags[PGN_MOST_TAGS];
    const char *first_move; /* of the main line; NULL if it has none */
    const char *last_move;
    const char *closing;  /* the result after the moves, in its usual spelling; or NULL */
    bool is_prose;        /* words, with no tag, move number or drop to make them a game */
    bool ends_in_comment; /* one that a later '}' could still close */
} pgn_game;

/* Reads the game that `text` starts with, which goes on to `stop` at most; a zero byte stands
 * there. `game->end` is `stop` if more text could belong to the game. */
void pgn_game_scan(const char *text, const char *stop, unsigned long long line, pgn_game *game);

/* False for prose, and for comments that no game follows. */
static inline bool pgn_is_game(const pgn_game *game) {
    return game->tag_count || game->first_move || game->fault.status != SIT_OK;
}

/* NULL if the game has none, or its value is empty or "?". */
const pgn_tag *pgn_game_tag(const pgn_game *game, const char *name);
/* Its value as pgn_tag_value() gives it, and empty if there is none. Returns `value`. */
char *pgn_game_tag_value(const pgn_game *game, const char *name, char *value, size_t room);
/* The Result tag, or else the closing result: "1-0", "0-1", "1/2-1/2" or "*". */
const char *pgn_game_result(const pgn_game *game);
/* The Result tag's alone; NULL if there is none, or it names no result. */
const char *pgn_game_tagged_result(const pgn_game *game);
/* Fails with SIT_BAD_INPUT if the tag names no result, or another than the closing one. The
 * message says which result counts. */
sit_status pgn_game_check_result(const pgn_game *game, sit_error *error);

bool pgn_game_opens_with_drop(const pgn_game *game);

/* Fails with SIT_BAD_INPUT, the line that `at` is on, and `cause`. */
sit_status pgn_game_fail(const pgn_game *game, const char *at, const char *cause, sit_error *error);

#endif
