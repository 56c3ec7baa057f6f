/* Scores to bytes and back: see sit_narrowing. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

INLINE scores narrowed(scores score, sit_narrowing form) {
    scores as_loss = ((score - 1) >> form.stride_bits) + 1;
    scores as_draw = lesser(greater(score, all(SIT_SCORE_BLESSED)), all(SIT_SCORE_CURSED)) +
                     all(form.losses + 1 - SIT_SCORE_BLESSED);
    scores as_win = UINT8_MAX - ((SIT_SCORE_TOP - score) >> form.stride_bits);
    return greater(lesser(as_loss, as_draw), as_win);
}

void KERNEL(narrow)(const sit_score *from, size_t count, sit_narrowing form, uint8_t *to) {
    for (size_t i = 0; i < count; i += 2 * (size_t)SCORE_LANES)
        *(bytes *)(to + i) =
            bytes_of(narrowed(AT(from + i), form), narrowed(AT(from + i + SCORE_LANES), form));
}

void KERNEL(widen)(const uint8_t *from, size_t count, sit_narrowing form, sit_score *to) {
    const scores last_loss = all(form.losses);
    EACH_LANES (i, count) {
        scores byte = scores_at(from + i);
        scores as_loss = greater((byte << form.stride_bits) - all(form.stride_bits), all(0));
        scores as_draw = byte + all(SIT_SCORE_BLESSED - form.losses - 1);
        scores as_win =
            all(SIT_SCORE_TOP - form.stride_bits) - ((UINT8_MAX - byte) << form.stride_bits);
        AT(to + i) = greater(greater(as_loss, as_draw & (byte > last_loss)),
                             as_win & (byte > last_loss + SIT_NARROW_DRAWS));
    }
}
