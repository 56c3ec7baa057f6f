/* What an earlier review added to a game, which the next one takes out. Its comments are known by
 * how they start. Its NAGs look like anyone's, and are known by the comment that goes with them. */
#ifndef SIT_TOOLS_REVIEW_OWN_MARKS_H
#define SIT_TOOLS_REVIEW_OWN_MARKS_H

#include "core/movetext.h"

#define OWN_COMMENT_START "sitb:"
#define BLUNDER_NAG "$4"

bool is_own_comment(sit_token token);

/* For a move of the main line: where the NAG stands that a review gave it; or NULL. `end` is the
 * game's. */
const char *own_nag_after(sit_token move, const char *end);

/* Whether the token is a NAG, a glyph or a comment, and so belongs to the move before it. */
bool is_annotation(sit_token token);
bool token_is(sit_token token, const char *text);

#endif
