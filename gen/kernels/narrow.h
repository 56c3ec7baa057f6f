/* Scores in a byte each, in the same order. None is 0, the losses count up from 1, the three kinds
 * of draw lie round 128, and the wins count down from 255. A step is 2 to the `stride_bits` plies:
 * a mate's length has its winner's parity, so it goes by twos. Scores that are too long for that
 * stay *wide*. */
#ifndef SIT_GEN_KERNELS_NARROW_H
#define SIT_GEN_KERNELS_NARROW_H

#include "tables/values/score.h"

enum { SIT_NARROW_BLESSED = 127, SIT_NARROW_DRAW, SIT_NARROW_CURSED, SIT_NARROW_STEPS = 126 };

static inline int sit_narrow_stride_bits(sit_metric metric) {
    return metric != SIT_WDL && metric != SIT_DTZ;
}

static inline bool sit_fits_narrow(int plies, int stride_bits) {
    return plies >> stride_bits < SIT_NARROW_STEPS;
}

/* For a score that fits, and is not none. */
static inline uint8_t sit_narrow_score(sit_score score, int stride_bits) {
    if (!sit_has_plies(score))
        return (uint8_t)(score - SIT_SCORE_DRAW + SIT_NARROW_DRAW);
    int steps = sit_score_plies(score) >> stride_bits;
    return (uint8_t)(sit_is_win(score) ? UINT8_MAX - steps : 1 + steps);
}

/* The bytes of a row of 64. */
static inline size_t sit_row_bytes(bool is_narrow) {
    return is_narrow ? 64 : 64 * sizeof(sit_score);
}

#endif
