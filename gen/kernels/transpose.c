/* A sit_transposer for wide vectors. Each sixteen bytes of eight vectors are turned on their side
 * at once. The rows of `from` are a power of two apart and would evict one another, so each is read
 * just once, into a tile. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

INLINE void transpose_eights(scores v[8]) {
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
        scores mixed[8];
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            mixed[2 * i] = weave_low(v[i], v[i + 4]);
            mixed[2 * i + 1] = weave_high(v[i], v[i + 4]);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            v[i] = mixed[i];
    }
}

void KERNEL(transpose)(const sit_score *from, const size_t from_at[64], sit_score *to,
                       const size_t to_at[64]) {
    _Alignas(64) sit_score tile[64][64];
    for (size_t j = 0; j < 64; j += 8)
        EACH_LANES (i, 64) {
            scores v[8];
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++)
                v[k] = AT(from + from_at[j + k] + i);
            transpose_eights(v);
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++)
                put_eights(v[k], &tile[i + k][j], 8 * 64);
        }
    for (size_t row = 0; row < 64; row++)
        EACH_LANES (i, 64)
            AT(to + to_at[row] + i) = AT(tile[row] + i);
}
