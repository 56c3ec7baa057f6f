/* One tag of a game: its name and its value. */
#ifndef SIT_TOOLS_PGN_TAG_H
#define SIT_TOOLS_PGN_TAG_H

#include "core/movetext.h"

/* PGN allows a tag's name or value 255 characters. In Burmese each takes three bytes. */
#define PGN_NAME_BYTES 768

/* A stretch of the game's text, with no terminator. */
typedef struct {
    const char *text;
    int length;
} pgn_span;

typedef struct {
    pgn_span name;
    pgn_span value; /* without its quotes, but with its escapes and line ends */
} pgn_tag;

/* For a token of the kind SIT_TOKEN_TAG. */
pgn_tag pgn_tag_of(sit_token token);

/* These cut their text to fit, and return it. */
char *pgn_tag_name(const pgn_tag *tag, char name[PGN_NAME_BYTES]);
/* On one line, and without escapes, control characters, zero-width spaces or blanks at the ends. */
char *pgn_tag_value(const pgn_tag *tag, char *value, size_t room);

/* Names match in any letter case. */
bool pgn_tag_is(const pgn_tag *tag, const char *name);

#endif
