/* A slice's scores, to and from the rows that have something other than draws. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

void KERNEL(draw_rows)(uint64_t rows, const uint64_t legal[64], sit_score *slice) {
    while (rows) {
        size_t row = (size_t)sit_pop(&rows);
        EACH_LANES (i, 64)
            AT(slice + 64 * row + i) = lanes_of(legal[row], i) & SIT_SCORE_DRAW;
    }
}

uint64_t KERNEL(keep_rows)(sit_score *slice, uint64_t among, const uint64_t legal[64]) {
    uint64_t rows = 0;
    sit_score *kept = slice;
    while (among) {
        size_t row = (size_t)sit_pop(&among);
        scores decided = {0};
        EACH_LANES (i, 64) {
            scores is_legal = lanes_of(legal[row], i);
            scores score = AT(slice + 64 * row + i);
            decided |= (score ^ SIT_SCORE_DRAW) & is_legal;
            AT(kept + i) = score & is_legal;
        }
        bool keeps = nonzero_lanes((words)decided) != 0;
        rows |= (uint64_t)keeps << row;
        kept += 64 * keeps;
    }
    return rows;
}

INLINE int greatest_lane(scores lanes) {
    sit_score most = lanes[0];
    for (int lane = 1; lane < SCORE_LANES; lane++)
        most = lanes[lane] > most ? lanes[lane] : most;
    return most;
}

/* Adding to a score carries the draws and what lies past them into the sign, where the greatest
 * passes them over. */
uint64_t KERNEL(keep_decided)(sit_score *rows, size_t count, sit_score_range *range) {
    typedef uint16_t wrapping __attribute__((vector_size(sizeof(scores))));
    enum { LIFT = SIT_SCORE_TOP + 1 - SIT_SCORE_BLESSED };
    uint64_t kept_rows = 0;
    sit_score *kept = rows;
    scores loss = all(LIFT);
    scores win = all(LIFT);
    scores off_parity = {0};
    for (size_t row = 0; row < count; row++, rows += 64) {
        scores decided = {0};
        EACH_LANES (i, 64) {
            scores score = AT(kept + i) = AT(rows + i);
            scores as_loss = (scores)((wrapping)score + LIFT);
            scores as_win = (scores)(SIT_SCORE_TOP + 1 + LIFT - (wrapping)score);
            scores either = greater(as_loss, as_win);
            decided |= score;
            loss = greater(loss, as_loss);
            win = greater(win, as_win);
            off_parity |= (either ^ (as_win > as_loss)) & (either > all(LIFT));
        }
        bool keeps = nonzero_lanes((words)(decided & ~SIT_SCORE_DRAW)) != 0;
        kept_rows |= (uint64_t)keeps << row;
        kept += 64 * keeps;
    }
    *range = (sit_score_range){greatest_lane(loss) - LIFT - 1, greatest_lane(win) - LIFT - 1,
                               !nonzero_lanes((words)(off_parity & 1))};
    return kept_rows;
}

void KERNEL(spread_rows)(uint64_t rows, const sit_score *kept, const uint64_t legal[64],
                         sit_score *slice) {
    KERNEL(draw_rows)(~rows, legal, slice);
    for (; rows; kept += 64) {
        sit_score *row = slice + 64 * (size_t)sit_pop(&rows);
        EACH_LANES (i, 64)
            AT(row + i) = AT(kept + i);
    }
}
