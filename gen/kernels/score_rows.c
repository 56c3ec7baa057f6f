/* Rows of 64 scores, and their passage to and from sets of positions. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"
#include "tables/codec/bounds.h"

#include <string.h>

INLINE void set_score(sit_score *row, uint64_t where, sit_score score) {
    EACH_LANES (i, 64)
        put_where(where, i, row + i, all(score));
}

INLINE uint64_t equal_to(const sit_score *row, sit_score score) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += 2 * (size_t)SCORE_LANES)
        bits |= equal_bits(AT(row + i), AT(row + i + SCORE_LANES), all(score)) << i;
    return bits;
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

/* Takes one score from every row in turn, since the rows need not wait for each other. */
void KERNEL(sort)(const sit_score *slice, const uint64_t *set, uint64_t rows,
                  sit_sorted_slice *sorted) {
    uint64_t left[64];
    uint64_t rows_left = 0;
    uint64_t without_score = 0;
    while (rows) {
        int row = sit_pop(&rows);
        uint64_t none = sorted->set[0][row] = set[row] & equal_to(slice + 64 * row, SIT_SCORE_NONE);
        left[row] = (set[row] ^ none) & ~equal_to(slice + 64 * row, SIT_SCORE_DRAW);
        without_score |= (uint64_t)(none != 0) << row;
        rows_left |= (uint64_t)(left[row] != 0) << row;
    }
    sorted->score[0] = SIT_SCORE_NONE;
    sorted->rows[0] = without_score;
    int count = without_score != 0;
    while (rows_left)
        for (uint64_t round = rows_left; round;) {
            size_t row = (size_t)sit_pop(&round);
            sit_score score = slice[64 * row + (size_t)sit_first(left[row])];
            uint64_t same = left[row] & equal_to(slice + 64 * row, score);
            left[row] ^= same;
            rows_left ^= (uint64_t)!left[row] << row;
            if (!sorted->slot_after[score]) {
                sorted->score[count] = score;
                sorted->rows[count] = 0;
                sorted->slot_after[score] = (uint16_t)++count;
            }
            int slot = sorted->slot_after[score] - 1;
            sorted->rows[slot] |= sit_bit((int)row);
            sorted->set[slot][row] = same;
        }
    sorted->count = count;
    for (int slot = 0; slot < count; slot++)
        sorted->slot_after[sorted->score[slot]] = 0;
}

INLINE scores result_of(scores score, int longest_plies) {
    scores near = greater(score, all(SIT_SCORE_BLESSED));
    near = lesser(near, all(SIT_SCORE_CURSED));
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
