/* PGN's tags and tokens, laid out in lines. The caller checks the stream. */
#ifndef SIT_TOOLS_PGN_WRITER_H
#define SIT_TOOLS_PGN_WRITER_H

#include "core/movetext.h"
#include "core/notation.h"

#include <stdio.h>

/* Start one as (pgn_writer){.stream = ...}, after the tags and an empty line. */
typedef struct {
    FILE *stream;
    size_t column;
    sit_token_kind last;
} pgn_writer;

/* Escapes the value, and makes its control characters blanks. */
void pgn_write_tag(FILE *stream, const char *name, const char *value);

void pgn_write_token(pgn_writer *writer, sit_token_kind kind, const char *text, size_t length);
/* With its number, where PGN wants one. `state` is before the move. */
void pgn_write_move(pgn_writer *writer, const sit_state *state, const char *text, size_t length);
/* Any text, broken at blanks and put in braces. Its own braces become parentheses. */
void pgn_write_comment(pgn_writer *writer, const char *text, size_t length);
/* The result, and the empty line after a game. */
void pgn_write_result(pgn_writer *writer, const char *result);

#endif
