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

void KERNEL(spread_rows)(uint64_t rows, const sit_score *kept, const uint64_t legal[64],
                         sit_score *slice) {
    KERNEL(draw_rows)(~rows, legal, slice);
    for (; rows; kept += 64) {
        sit_score *row = slice + 64 * (size_t)sit_pop(&rows);
        EACH_LANES (i, 64)
            AT(row + i) = AT(kept + i);
    }
}
