/* A result as a game records it: a cursed one is a draw, and a maybe is not known. */
#ifndef SIT_TOOLS_PGN_OUTCOME_H
#define SIT_TOOLS_PGN_OUTCOME_H

#include "probe/answer.h"

/* SITB_WIN, SITB_DRAW, SITB_LOSS or SITB_UNKNOWN. */
static inline sitb_result outcome_of(sitb_result result) {
    if (result == SITB_CURSED_WIN || result == SITB_BLESSED_LOSS)
        return SITB_DRAW;
    return result == SITB_MAYBE_WIN || result == SITB_MAYBE_LOSS ? SITB_UNKNOWN : result;
}

/* Turns a result for `side` into one for white, and back. */
static inline sitb_result result_for_white(sitb_result result, sit_color side) {
    return side == SIT_WHITE ? result : sit_result_negated(result);
}

/* "1-0", "0-1" or "1/2-1/2" for white's result; NULL if the outcome is not known. */
static inline const char *outcome_score(sitb_result result) {
    sitb_result outcome = outcome_of(result);
    if (outcome == SITB_WIN || outcome == SITB_LOSS)
        return outcome == SITB_WIN ? "1-0" : "0-1";
    return outcome == SITB_DRAW ? "1/2-1/2" : NULL;
}

#endif
