/* The tokens of PGN, which a plain list of moves shares. */
#ifndef SIT_CORE_MOVETEXT_H
#define SIT_CORE_MOVETEXT_H

#include "core/error.h"

#include <stddef.h>

/* The most variations inside one another. */
#define SIT_MOST_NESTING 64

typedef enum {
    SIT_TOKEN_END,          /* at a zero byte */
    SIT_TOKEN_MOVE,         /* any word that is none of the others */
    SIT_TOKEN_NUMBER,       /* 12. or 12... */
    SIT_TOKEN_NAG,          /* $2 */
    SIT_TOKEN_GLYPH,        /* !? standing alone, or an evaluation such as +- */
    SIT_TOKEN_RESULT,       /* see sit_result_at() */
    SIT_TOKEN_COMMENT,      /* with its braces */
    SIT_TOKEN_LINE_COMMENT, /* from ; or % to the end of the line */
    SIT_TOKEN_OPEN,         /* a variation's ( */
    SIT_TOKEN_CLOSE,
    SIT_TOKEN_TAG,              /* with its brackets; it may span lines */
    SIT_TOKEN_UNCLOSED_COMMENT, /* to another game, a later move's comment or the text's end */
    SIT_TOKEN_UNCLOSED_TAG      /* to the end of the line, or to another game */
} sit_token_kind;

typedef struct {
    sit_token_kind kind;
    const char *text;
    size_t length;
} sit_token;

/* The first token of `text`. Commas part tokens, and so does all that parts a FEN's fields. */
sit_token sit_token_at(const char *text);

static inline sit_token sit_token_after(sit_token token) {
    return sit_token_at(token.text + token.length);
}

/* Follows how deep in variations a token leaves the text. Fails with SIT_BAD_INPUT and the cause
 * for a bracket or brace without its mate, and for nesting past the limit. */
sit_status sit_token_nest(sit_token token, int *depth, sit_error *error);

/* "1-0", "0-1", "1/2-1/2" or "*", if `text` starts with some spelling of that, such as "1 : 0";
 * else NULL. `end`, which may be NULL, is set past it. */
const char *sit_result_at(const char *text, const char **end);

/* A move's word in ASCII, with letters for its figurines; empty if it is too long for a move.
 * Returns `plain`. */
#define SIT_PLAIN_MOVE_BYTES 32
char *sit_plain_move(const char *word, size_t length, char plain[SIT_PLAIN_MOVE_BYTES]);

/* Past the letters, digits and underscores at `name`. */
const char *sit_tag_name_end(const char *name);
/* Whether `text` starts as a tag does, with a bracket, a name and a quote. */
bool sit_starts_tag(const char *text);
/* The same for the tag that PGN puts first in a game, Event. */
bool sit_starts_first_tag(const char *text);

#endif
