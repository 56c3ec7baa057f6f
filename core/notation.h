/* Moves as text: UCI and SAN, written as Fairy-Stockfish writes them. */
#ifndef SIT_CORE_NOTATION_H
#define SIT_CORE_NOTATION_H

#include "core/clocks.h"

/* Room for a move in either notation, with its terminator. */
#define SIT_MOVE_TEXT_BYTES 10

/* These return `text`. SAN needs a legal move, and the position before it. */
char *sit_move_uci(sit_move move, char text[SIT_MOVE_TEXT_BYTES]);
char *sit_move_san(const sit_position *position, sit_move move, char text[SIT_MOVE_TEXT_BYTES]);

/* Reads one move in UCI or SAN. Fails with SIT_BAD_INPUT, leaving `move` untouched, if the text is
 * not a move, or fits no legal move or more than one. */
sit_status sit_move_parse(const sit_position *position, const char *text, sit_move *move,
                          sit_error *error);
/* The same for exactly `length` bytes. */
sit_status sit_move_parse_word(const sit_position *position, const char *text, size_t length,
                               sit_move *move, sit_error *error);

/* Reads the next move of a list such as "e2e3 Kd7" or "1. Ra8+ Kh7, 2. Ra7 1-0", and moves `*text`
 * past it. All else that PGN has between moves is skipped. Sets `*found` to false at the end. */
sit_status sit_move_parse_next(const sit_position *position, const char **text, sit_move *move,
                               bool *found, sit_error *error);

#endif
