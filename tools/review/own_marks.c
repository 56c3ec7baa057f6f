#include "tools/review/own_marks.h"

#include "core/text.h"
#include "tools/review/remarks.h"

#include <string.h>

bool token_is(sit_token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

bool is_annotation(sit_token token) {
    return token.kind == SIT_TOKEN_NAG || token.kind == SIT_TOKEN_GLYPH ||
           token.kind == SIT_TOKEN_COMMENT || token.kind == SIT_TOKEN_LINE_COMMENT;
}

/* Any blanks stand for one, since a program that saves the game may break its lines anew. */
static bool starts_with_words(const char *text, const char *words) {
    for (; *words; words++) {
        if (*words == ' ' ? !sit_blank_bytes(text) : *text != *words)
            return false;
        text = *words == ' ' ? sit_skip_blanks(text) : text + 1;
    }
    return true;
}

static bool has_words(sit_token comment, const char *words) {
    for (size_t i = 0; i < comment.length; i++)
        if (starts_with_words(comment.text + i, words))
            return true;
    return false;
}

bool is_own_comment(sit_token token) {
    return token.kind == SIT_TOKEN_COMMENT &&
           starts_with_words(sit_skip_blanks(token.text + 1), OWN_COMMENT_START);
}

const char *own_nag_after(sit_token move, const char *end) {
    const char *nag = NULL;
    for (sit_token token = sit_token_after(move); token.text < end && is_annotation(token);
         token = sit_token_after(token)) {
        if (!nag && token_is(token, BLUNDER_NAG))
            nag = token.text;
        if (is_own_comment(token) && !has_words(token, REMARK_WAS_MARKED) &&
            (has_words(token, REMARK_WIN_LOST) || has_words(token, REMARK_DRAW_LOST)))
            return nag;
    }
    return NULL;
}
