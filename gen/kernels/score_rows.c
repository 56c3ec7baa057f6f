/* Rows of 64 scores, and their passage to and from sets of positions. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"
#include "tables/codec/bounds.h"

#include <string.h>

INLINE void raise_to_row(sit_score *row, uint64_t where, const sit_score *other) {
    EACH_LANES (i, 64)
        AT(row + i) = greater(AT(row + i), AT(other + i) & lanes_of(where >> i));
}

INLINE void raise_to_score(sit_score *row, uint64_t where, sit_score score) {
    EACH_LANES (i, 64)
        AT(row + i) = greater(AT(row + i), score & lanes_of(where >> i));
}

INLINE void set_score(sit_score *row, uint64_t where, sit_score score) {
    EACH_LANES (i, 64)
        AT(row + i) = choose(lanes_of(where >> i), all(score), AT(row + i));
}

INLINE uint64_t equal_to(const sit_score *row, sit_score score) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += 2 * (size_t)SCORE_LANES)
        bits |= bits_of(AT(row + i) == score, AT(row + i + SCORE_LANES) == score) << i;
    return bits;
}

INLINE size_t without_axis(const sit_layout *layout, size_t index, int axis) {
    int shift = sit_axis_shift(layout, axis);
    return index >> (shift + 6) << shift | (index & (((size_t)1 << shift) - 1));
}

INLINE void add_king_capture(const sit_layout *layout, const sit_slice *at, size_t first,
                             const sit_capture *capture, sit_score *best) {
    size_t rows = (size_t)sit_slice_rows(layout);
    size_t target = (size_t)capture->king_target;
    const sit_score *view = capture->view + without_axis(layout, first, capture->victim);
    if (capture->victim == layout->axes - 1) {
        for (size_t row = 0; row < rows; row++) {
            sit_score *entry = best + 64 * row + target;
            *entry = (sit_score)(*entry > view[row] ? *entry : view[row]);
        }
    } else if (capture->victim == layout->axes - 2) {
        KERNEL(raise)(best + 64 * target, view, 64);
    } else if (at->square[capture->victim] == capture->king_target) {
        KERNEL(raise)(best, view, 64 * rows);
    }
}

INLINE void add_capture(const sit_layout *layout, const sit_slice *at, size_t first,
                        const sit_capture *capture, sit_score *best) {
    int bit_axis = layout->axes - 1;
    int word_axis = bit_axis - 1;
    sit_man man = layout->man[capture->capturer];
    int from = at->square[capture->capturer];
    int to = at->square[capture->victim];
    sit_bitboard rows = ~at->occupied;
    if (capture->capturer == word_axis && capture->victim != bit_axis)
        rows &= sit_attack_sources(man.color, man.piece, to, at->occupied);
    if (capture->capturer < word_axis && capture->victim != bit_axis) {
        sit_bitboard attacked = sit_attacks(man.color, man.piece, from, at->occupied);
        if (capture->victim == word_axis)
            rows &= attacked;
        else if (!(attacked >> to & 1))
            return;
        else if (sit_slides(man.piece))
            rows &= ~sit_between(from, to);
    }
    while (rows) {
        int row = sit_pop(&rows);
        from = capture->capturer == word_axis ? row : from;
        to = capture->victim == word_axis ? row : to;
        size_t offset = 64 * (size_t)row;
        const sit_score *view =
            capture->view + without_axis(layout, first + offset, capture->capturer);
        sit_bitboard occupied = at->occupied | sit_bit(row);
        if (capture->capturer == bit_axis)
            raise_to_score(best + offset, sit_attack_sources(man.color, man.piece, to, occupied),
                           *view);
        else if (capture->victim == bit_axis)
            raise_to_row(best + offset, sit_attacks(man.color, man.piece, from, occupied), view);
        else
            raise_to_row(best + offset, sit_slides(man.piece) ? ~sit_between(from, to) : ~0ULL,
                         view);
    }
}

void KERNEL(best_capture)(const sit_layout *layout, const sit_slice *at, uint32_t slice,
                          const sit_capture *captures, int count, sit_score *best) {
    size_t positions = 64 * (size_t)sit_slice_rows(layout);
    memset(best, 0, positions * sizeof *best);
    for (int i = 0; i < count; i++)
        if (captures[i].capturer < 0)
            add_king_capture(layout, at, slice * positions, &captures[i], best);
        else
            add_capture(layout, at, slice * positions, &captures[i], best);
}

void KERNEL(raise)(sit_score *best, const sit_score *other, size_t count) {
    EACH_LANES (i, count)
        AT(best + i) = greater(AT(best + i), AT(other + i));
}

void KERNEL(fill_outside)(sit_score *slice, const uint64_t *set, int rows, sit_score score) {
    for (int row = 0; row < rows; row++, slice += 64)
        set_score(slice, ~set[row], score);
}

void KERNEL(paint)(sit_score *slice, uint64_t rows, const uint64_t *packed, sit_score score) {
    while (rows)
        set_score(slice + 64 * (size_t)sit_pop(&rows), *packed++, score);
}

void KERNEL(to_exits)(sit_score *slice, size_t count, sit_metric metric, int longest_win_plies) {
    size_t whole = count & ~(size_t)63;
    int longest = longest_win_plies && metric == SIT_DTM ? longest_win_plies : SIT_MAX_PLIES;
    EACH_LANES (i, whole) {
        scores after = AT(slice + i);
        scores worth = -after & SIT_SCORE_TOP;
        if (metric == SIT_DTM) {
            scores wins = after < SIT_SCORE_BLESSED;
            scores loses = after > SIT_SCORE_CURSED;
            worth += wins - loses; /* true is -1: each is a ply further off */
            worth = choose(wins & (after > sit_loss_in(longest)), all(SIT_SCORE_CURSED), worth);
            worth = choose(loses & (after < sit_win_in(longest)), all(SIT_SCORE_BLESSED), worth);
        }
        AT(slice + i) = worth & (after != SIT_SCORE_NONE);
    }
    for (size_t i = whole; i < count; i++)
        slice[i] = sit_score_of_exit(metric, slice[i], longest_win_plies);
}

void KERNEL(sort)(const sit_score *slice, const uint64_t *set, int rows, sit_sorted_slice *sorted) {
    int count = 0;
    for (int row = 0; row < rows; row++, slice += 64) {
        for (uint64_t left = set[row] & ~equal_to(slice, SIT_SCORE_DRAW); left;) {
            sit_score score = slice[sit_first(left)];
            uint64_t same = left & equal_to(slice, score);
            left ^= same;
            if (!sorted->slot_after[score]) {
                sorted->score[count] = score;
                sorted->rows[count] = 0;
                sorted->slot_after[score] = (uint16_t)++count;
            }
            int slot = sorted->slot_after[score] - 1;
            sorted->rows[slot] |= sit_bit(row);
            sorted->set[slot][row] = same;
        }
    }
    sorted->count = count;
    for (int slot = 0; slot < count; slot++)
        sorted->slot_after[sorted->score[slot]] = 0;
}

INLINE scores result_of(scores score, int longest_plies) {
    scores near = greater(score, all(SIT_SCORE_BLESSED));
    near = -greater(-near, all(-SIT_SCORE_CURSED));
    near = choose(score >= sit_win_in(longest_plies), all(SIT_SCORE_WIN), near);
    return choose(score <= sit_loss_in(longest_plies), all(SIT_SCORE_LOSS), near);
}

void KERNEL(to_bounds)(const sit_score *solved, const sit_score *captures, size_t count,
                       sit_metric metric, int longest_plies, sit_score *bounds) {
    EACH_LANES (i, count) {
        scores value = AT(solved + i);
        scores capture = captures ? AT(captures + i) : all(SIT_SCORE_NONE);
        value = greater(value, capture);
        if (metric == SIT_DTZ) {
            scores lost = value < SIT_SCORE_BLESSED;
            scores won = (value > SIT_SCORE_CURSED) & (capture <= SIT_SCORE_CURSED);
            value = choose(lost, -value & SIT_SCORE_TOP, value);
            AT(bounds + i) = choose(lost | won, value, all(SIT_BOUND_ANY));
            continue;
        }
        if (metric == SIT_WDL) {
            value = result_of(value, longest_plies);
            capture = result_of(capture, SIT_MAX_PLIES);
        }
        AT(bounds + i) = value | ((capture >= value) & SIT_BOUND_AT_MOST);
    }
}
