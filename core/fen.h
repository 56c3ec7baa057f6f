/* Positions as text. */
#ifndef SIT_CORE_FEN_H
#define SIT_CORE_FEN_H

#include "core/clocks.h"

/* Room for any FEN that we write, with its terminator. */
#define SIT_FEN_BYTES 112
/* Longer input is refused, EPD operations included. */
#define SIT_MAX_FEN_INPUT_BYTES 4096

/* Reads a FEN or an EPD line in any of the forms of docs/rules.md, with any number of men. The
 * position has passed sit_position_check(), and the clocks sit_clocks_check() and
 * sit_clocks_settle(). Fails with SIT_BAD_INPUT and the cause, leaving `state` untouched. */
sit_status sit_fen_parse(const char *text, const sit_rules *rules, sit_state *state,
                         sit_error *error);

/* The syntax alone, for core/setup.h. `state` and `hands` start as zeros and are spoilt by a
 * failure. With NULL for `hands`, men in hand are refused. */
sit_status sit_fen_read_unchecked(const char *text, sit_state *state, sit_material *hands,
                                  sit_error *error);

/* Whether a line holds nothing but blanks, line ends and a byte-order mark. */
bool sit_fen_is_blank(const char *text);

/* Writes a FEN as Fairy-Stockfish does, and returns `fen`. */
char *sit_fen_write(const sit_state *state, char fen[SIT_FEN_BYTES]);
/* The same at fresh clocks and move 1. */
char *sit_fen_write_position(const sit_position *position, char fen[SIT_FEN_BYTES]);

#endif
