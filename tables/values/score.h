/* A score is one metric's value for the side to move, ordered so that greater is better for it:
 *
 *   none < loss in 0 < loss in 1 < ... < blessed < draw < cursed < ... < win in 2 < win in 1
 *
 * WDL uses "in 1" for every win and loss. DTM gives draw, cursed or blessed where there is no
 * distance; under a move rule those three only mean that there is none. */
#ifndef SIT_TABLES_VALUES_SCORE_H
#define SIT_TABLES_VALUES_SCORE_H

#include "tables/values/metrics.h"

typedef int16_t sit_score;

enum {
    SIT_MAX_PLIES = 16000,
    SIT_SCORE_NONE = 0, /* an illegal position, or no move at all */
    SIT_SCORE_MATED = 1,
    SIT_SCORE_LOSS = 2,
    SIT_SCORE_BLESSED = 16383,
    SIT_SCORE_DRAW = 16384,
    SIT_SCORE_CURSED = 16385,
    SIT_SCORE_WIN = 32766,
    SIT_SCORE_TOP = 32767
};

static inline sit_score sit_loss_in(int plies) { return (sit_score)(SIT_SCORE_MATED + plies); }
static inline sit_score sit_win_in(int plies) { return (sit_score)(SIT_SCORE_TOP - plies); }
static inline bool sit_is_win(sit_score score) { return score > SIT_SCORE_CURSED; }

static inline bool sit_is_loss(sit_score score) {
    return score != SIT_SCORE_NONE && score < SIT_SCORE_BLESSED;
}

static inline bool sit_has_plies(sit_score score) {
    return sit_is_win(score) || sit_is_loss(score);
}

/* The distance of a win or a loss. */
static inline int sit_score_plies(sit_score score) {
    return score > SIT_SCORE_DRAW ? SIT_SCORE_TOP - score : score - SIT_SCORE_MATED;
}

/* The same with no branch, for loops that take vectors: -1 for none, and over SIT_MAX_PLIES for any
 * other score that has no distance. */
static inline int16_t sit_plies_or_beyond(sit_score score) {
    int16_t won = (int16_t)(SIT_SCORE_TOP - score);
    int16_t lost = (int16_t)(score - SIT_SCORE_MATED);
    return (int16_t)(won < lost ? won : lost);
}

static inline void sit_fill_with_draws(sit_score *scores, size_t count) {
    for (size_t i = 0; i < count; i++)
        scores[i] = SIT_SCORE_DRAW;
}

/* The same outcome as the other side sees it. */
static inline sit_score sit_score_negated(sit_score score) {
    return (sit_score)(2 * SIT_SCORE_DRAW - score);
}

/* What a capture or promotion is worth to the side that plays it, from the WDL or DTM score of the
 * position after it. `longest_win_plies` is sit_rules_longest_counted_win_plies() of that position
 * if the move starts a count, else 0. */
static inline sit_score sit_score_of_exit(sit_metric metric, sit_score after,
                                          int longest_win_plies) {
    if (after == SIT_SCORE_NONE)
        return after;
    if (metric != SIT_DTM || !sit_has_plies(after))
        return sit_score_negated(after);
    int plies = sit_score_plies(after);
    if (longest_win_plies && plies > longest_win_plies)
        return sit_is_win(after) ? SIT_SCORE_BLESSED : SIT_SCORE_CURSED;
    return sit_is_win(after) ? sit_loss_in(plies + 1) : sit_win_in(plies + 1);
}

#endif
