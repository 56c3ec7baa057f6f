/* A slice's scores, to and from the rows that have something other than draws. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

uint64_t KERNEL(keep_rows)(sit_score *slice, const uint64_t legal[64]) {
    uint64_t rows = 0;
    sit_score *kept = slice;
    for (int row = 0; row < 64; row++, slice += 64) {
        scores decided = {0};
        EACH_LANES (i, 64) {
            scores is_legal = lanes_of(legal[row], i);
            decided |= (AT(slice + i) ^ SIT_SCORE_DRAW) & is_legal;
            AT(kept + i) = AT(slice + i) & is_legal;
        }
        bool keeps = nonzero_lanes((words)decided) != 0;
        rows |= (uint64_t)keeps << row;
        kept += 64 * keeps;
    }
    return rows;
}

void KERNEL(spread_rows)(uint64_t rows, const sit_score *kept, const uint64_t legal[64],
                         sit_score *slice) {
    for (int row = 0; row < 64; row++, slice += 64) {
        if (rows >> row & 1) {
            EACH_LANES (i, 64)
                AT(slice + i) = AT(kept + i);
            kept += 64;
        } else {
            EACH_LANES (i, 64)
                AT(slice + i) = lanes_of(legal[row], i) & SIT_SCORE_DRAW;
        }
    }
}
