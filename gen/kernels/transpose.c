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

/* Eight rows become eight columns, in rows that are `apart`. */
INLINE void put_columns(scores v[8], sit_score *to, size_t apart, size_t eights_apart) {
    transpose_eights(v);
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; k++)
        put_eights(v[k], to + k * apart, eights_apart);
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
            put_columns(v, &tile[i][j], 64, (size_t)8 * 64);
        }
    for (size_t row = 0; row < 64; row++)
        EACH_LANES (i, 64)
            AT(to + to_at[row] + i) = AT(tile[row] + i);
}

INLINE void transpose_wide(const uint8_t *const from[64], sit_score *to, size_t apart) {
    for (size_t j = 0; j < 64; j += 8)
        EACH_LANES (i, 64) {
            scores v[8];
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++)
                v[k] = AT(from[j + k] + i * sizeof *to);
            put_columns(v, to + i * apart + j, apart, 8 * apart);
        }
}

/* Weaving two rows gives pairs, which are then turned as wide scores are. */
INLINE void transpose_narrow(const uint8_t *const from[64], sit_score *to, size_t apart) {
    for (size_t j = 0; j < 64; j += 16)
        for (size_t i = 0; i < 64; i += sizeof(bytes))
#pragma GCC unroll 2
            for (size_t half = 0; half < 16; half += 8) {
                scores v[8];
#pragma GCC unroll 8
                for (size_t k = 0; k < 8; k++) {
                    bytes even = *(const bytes *)(from[j + 2 * k] + i);
                    bytes odd = *(const bytes *)(from[j + 2 * k + 1] + i);
                    v[k] = half ? weave_high_bytes(even, odd) : weave_low_bytes(even, odd);
                }
                put_columns(v, to + (i + half) * apart + j / 2, apart, 16 * apart);
            }
}

void KERNEL(transpose_rows)(const uint8_t *const from[64], bool is_narrow, uint8_t *to,
                            size_t to_bytes) {
    if (is_narrow)
        transpose_narrow(from, (sit_score *)to, to_bytes / sizeof(sit_score));
    else
        transpose_wide(from, (sit_score *)to, to_bytes / sizeof(sit_score));
}
