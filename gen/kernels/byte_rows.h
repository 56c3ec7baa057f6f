/* Rows of 64 bytes: mate distances, or narrow scores. A row is a cache line, and a move is the
 * least or greatest of two rows. */
#ifndef SIT_GEN_KERNELS_BYTE_ROWS_H
#define SIT_GEN_KERNELS_BYTE_ROWS_H

#include "gen/kernels/kernels.h"
#include "gen/kernels/lanes.h"

#include <string.h>

enum { STRETCHES = 8 / LANES, WIDTH = 8 * LANES };

#define EACH_STRETCH() for (int stretch = 0; stretch < STRETCHES; stretch++)

typedef struct {
    bytes stretch[STRETCHES];
} __attribute__((may_alias)) row;

INLINE row row_at(const uint8_t *at) {
    row loaded;
    EACH_STRETCH ()
        loaded.stretch[stretch] = ((const bytes *)at)[stretch];
    return loaded;
}

INLINE row row_of(uint8_t value) {
    row filled;
    EACH_STRETCH ()
        filled.stretch[stretch] = (bytes){0} + value;
    return filled;
}

/* No mate on these squares, and 0 on the others. */
INLINE row barred(sit_bitboard squares) {
    row lanes;
    EACH_STRETCH ()
        lanes.stretch[stretch] = byte_lanes_of(squares >> WIDTH * stretch);
    return lanes;
}

INLINE row pick(row a, row b, bool greatest) {
    EACH_STRETCH ()
        a.stretch[stretch] = greatest ? greater_bytes(a.stretch[stretch], b.stretch[stretch])
                                      : lesser_bytes(a.stretch[stretch], b.stretch[stretch]);
    return a;
}

INLINE row least(row a, row b) { return pick(a, b, false); }
INLINE row most(row a, row b) { return pick(a, b, true); }

INLINE sit_bitboard differing(row a, row b) {
    sit_bitboard squares = 0;
    EACH_STRETCH ()
        squares |= byte_bits_of((bytes)(a.stretch[stretch] != b.stretch[stretch]))
                   << WIDTH * stretch;
    return squares;
}

INLINE sit_bitboard above(row distances, int moves) {
    row limit = row_of((uint8_t)(moves < SIT_NO_MATE ? moves : SIT_NO_MATE));
    return differing(most(distances, limit), limit);
}

/* Eight words of eight bytes, as a matrix. */
INLINE void transpose_bytes(uint64_t word[8]) {
    static const uint64_t kept[] = {0x00FF00FF00FF00FFULL, 0x0000FFFF0000FFFFULL, 0xFFFFFFFFULL};
#pragma GCC unroll 3
    for (int level = 0; level < 3; level++)
#pragma GCC unroll 8
        for (int low = 0; low < 8; low++) {
            int apart = 1 << level;
            if (low & apart)
                continue;
            uint64_t traded = (word[low] >> 8 * apart ^ word[low + apart]) & kept[level];
            word[low] ^= traded << 8 * apart;
            word[low + apart] ^= traded;
        }
}

/* Gives each square the byte of its image under the symmetry. */
INLINE row turned_back(row image, int symmetry) {
    uint64_t word[8];
    uint64_t turned[8];
    memcpy(word, &image, sizeof word);
    if (symmetry & SIT_TRANSPOSE)
        transpose_bytes(word);
    for (int rank = 0; rank < 8; rank++) {
        uint64_t along = word[symmetry & SIT_MIRROR_RANKS ? 7 - rank : rank];
        turned[rank] = symmetry & SIT_MIRROR_FILES ? __builtin_bswap64(along) : along;
    }
    return row_at((const uint8_t *)turned);
}

#endif
