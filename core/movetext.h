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
    SIT_TOKEN_GLYPH,        /* !? or +- standing alone */
    SIT_TOKEN_RESULT,       /* see sit_result_spelling() */
    SIT_TOKEN_COMMENT,      /* with its braces */
    SIT_TOKEN_LINE_COMMENT, /* from ; or % to the end of the line */
    SIT_TOKEN_OPEN,         /* a variation's ( */
    SIT_TOKEN_CLOSE,
    SIT_TOKEN_TAG,              /* with its brackets */
    SIT_TOKEN_UNCLOSED_COMMENT, /* to the end of the text, or to the tags of another game */
    SIT_TOKEN_UNCLOSED_TAG      /* to the end of the line */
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

/* "1-0", "0-1", "1/2-1/2" or "*", if the word is some spelling of that; else NULL. */
const char *sit_result_spelling(const char *word, size_t length);

/* Whether `text` starts as a tag does, with a bracket, a name and a quote. */
bool sit_starts_tag(const char *text);

#endif
