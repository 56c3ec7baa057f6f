/* Rows of the scores of gen/kernels/narrow.h. */
#include "gen/kernels/build.h"
#include "gen/kernels/byte_rows.h"
#include "gen/kernels/score_lanes.h"

INLINE scores narrowed(scores score, int stride_bits, int draw, scores *unfit) {
    scores as_loss = ((score - 1) >> stride_bits) + 1;
    scores as_draw = lesser(greater(score, all(SIT_SCORE_BLESSED)), all(SIT_SCORE_CURSED)) +
                     all(draw - SIT_SCORE_DRAW);
    scores as_win = UINT8_MAX - ((SIT_SCORE_TOP - score) >> stride_bits);
    scores narrow = greater(lesser(as_loss, as_draw), as_win);
    /* A score that is too long comes out as a draw. */
    *unfit |= (narrow == as_draw) & (score != as_draw + all(SIT_SCORE_DRAW - draw));
    return narrow;
}

INLINE bool narrow_by(const sit_score *from, size_t count, int stride_bits, int draw, uint8_t *to) {
    scores unfit = {0};
    for (size_t i = 0; i < count; i += 2 * (size_t)SCORE_LANES)
        *(bytes *)(to + i) =
            bytes_of(narrowed(AT(from + i), stride_bits, draw, &unfit),
                     narrowed(AT(from + i + SCORE_LANES), stride_bits, draw, &unfit));
    return !nonzero_lanes((words)unfit);
}

bool KERNEL(narrow)(const sit_score *from, size_t count, sit_narrowing form, uint8_t *to) {
    return form.stride_bits ? narrow_by(from, count, 1, form.draw, to)
                            : narrow_by(from, count, 0, form.draw, to);
}

INLINE scores widened(scores narrow, int stride_bits, int draw) {
    scores as_loss = greater((narrow << stride_bits) - all(stride_bits), all(0));
    scores as_draw = narrow + all(SIT_SCORE_DRAW - draw);
    scores as_win = all(SIT_SCORE_TOP - stride_bits) - ((UINT8_MAX - narrow) << stride_bits);
    return greater(greater(as_loss, as_draw & (narrow > all(draw - 2))),
                   as_win & (narrow > all(draw + 1)));
}

INLINE void widen_by(const uint8_t *from, size_t count, int stride_bits, int draw, bool mirrored,
                     sit_score *to) {
    for (size_t i = 0; i < count; i += WIDTH) {
        bytes own = *(const bytes *)(from + i);
        own = mirrored ? mirrored_bytes(own) : own;
        for (size_t half = 0; half < WIDTH; half += SCORE_LANES)
            AT(to + i + half) = widened(scores_at((const uint8_t *)&own + half), stride_bits, draw);
    }
}

void KERNEL(widen)(const uint8_t *from, size_t count, sit_narrowing form, bool mirrored,
                   sit_score *to) {
    if (form.stride_bits)
        widen_by(from, count, 1, form.draw, mirrored, to);
    else
        widen_by(from, count, 0, form.draw, mirrored, to);
}

void KERNEL(draw_narrow_rows)(uint64_t rows, const uint64_t legal[64], uint8_t draw,
                              uint8_t *slice) {
    while (rows) {
        size_t at = (size_t)sit_pop(&rows);
        ((row *)slice)[at] = least(barred(legal[at]), row_of(draw));
    }
}

uint64_t KERNEL(keep_narrow_rows)(uint8_t *slice, uint64_t among, const uint64_t legal[64]) {
    uint64_t rows = 0;
    row *kept = (row *)slice;
    while (among) {
        size_t at = (size_t)sit_pop(&among);
        row own = row_at(slice + 64 * at);
        bool keeps = differing(own, row_of(SIT_NARROW_DRAW)) & legal[at];
        *kept = least(own, barred(legal[at]));
        rows |= (uint64_t)keeps << at;
        kept += keeps;
    }
    return rows;
}

void KERNEL(turn_narrow_row)(const uint8_t *from, int symmetry, uint8_t *to) {
    row own = row_at(from);
    if (symmetry & ~SIT_MIRROR_FILES)
        own = turned_back(own, symmetry & ~SIT_MIRROR_FILES);
    EACH_STRETCH ()
        ((bytes *)to)[stretch] = symmetry & SIT_MIRROR_FILES ? mirrored_bytes(own.stretch[stretch])
                                                             : own.stretch[stretch];
}

uint32_t KERNEL(paint_narrow)(uint8_t *slice, uint64_t rows, const uint64_t *packed,
                              uint8_t score) {
    uint32_t count = 0;
    for (; rows; packed++) {
        bytes *own = (bytes *)(slice + 64 * (size_t)sit_pop(&rows));
        row where = barred(*packed);
        count += (uint32_t)sit_count(*packed);
        EACH_STRETCH ()
            own[stretch] ^= (own[stretch] ^ score) & where.stretch[stretch];
    }
    return count;
}
