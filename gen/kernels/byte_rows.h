/* Rows of 64 mate distances. A distance is a byte, so a row is a cache line, and a move is the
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

#endif
