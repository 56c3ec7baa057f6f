/* Scores in a byte each, in the same order. None is 0, the losses count up from 1, the three kinds
 * of draw follow them, and the wins count down from 255. A step is 2 to the `stride_bits` plies: a
 * mate's length has its winner's parity, so it goes by twos.
 *
 * Scores are *narrow* if the draws lie round 128, which lets those of different slices be compared
 * and mixed as they are. They are *skewed* if the draws have had to make way for long wins or long
 * losses, and *wide* if a byte will not do. */
#ifndef SIT_GEN_KERNELS_NARROW_H
#define SIT_GEN_KERNELS_NARROW_H

#include "tables/values/score.h"

enum { SIT_NARROW_BLESSED = 127, SIT_NARROW_DRAW, SIT_NARROW_CURSED, SIT_NARROW_STEPS = 126 };

typedef struct {
    uint8_t draw; /* 0 for wide */
    uint8_t stride_bits;
} sit_narrowing;

static inline sit_narrowing sit_narrow_form(sit_metric metric) {
    return (sit_narrowing){SIT_NARROW_DRAW, metric != SIT_WDL && metric != SIT_DTZ};
}

/* The form for a longest loss and a longest win, given the narrow one. */
static inline sit_narrowing sit_form_for(sit_narrowing form, int loss_plies, int win_plies) {
    int losses = 1 + (loss_plies >> form.stride_bits);
    int wins = 1 + (win_plies >> form.stride_bits);
    if (losses > SIT_NARROW_STEPS || wins > SIT_NARROW_STEPS)
        form.draw = (uint8_t)(losses + wins <= 2 * SIT_NARROW_STEPS ? losses + 2 : 0);
    return form;
}

/* For a score that fits, and is not none. */
static inline uint8_t sit_narrow_score(sit_score score, sit_narrowing form) {
    if (!sit_has_plies(score))
        return (uint8_t)(score - SIT_SCORE_DRAW + form.draw);
    int steps = sit_score_plies(score) >> form.stride_bits;
    return (uint8_t)(sit_is_win(score) ? UINT8_MAX - steps : 1 + steps);
}

/* The bytes of a row of 64. */
static inline size_t sit_row_bytes(bool is_narrow) {
    return is_narrow ? 64 : 64 * sizeof(sit_score);
}

#endif
