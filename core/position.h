/* The men on the board and the side to move. Clocks are kept apart, in core/clocks.h. */
#ifndef SIT_CORE_POSITION_H
#define SIT_CORE_POSITION_H

#include "core/material.h"

typedef struct {
    sit_bitboard by_color[2];
    sit_bitboard by_piece[SIT_PIECE_KINDS];
    sit_color to_move;
} sit_position;

static inline sit_bitboard sit_men(const sit_position *position, sit_color color, sit_piece piece) {
    return position->by_color[color] & position->by_piece[piece];
}

static inline void sit_put(sit_position *position, sit_color color, sit_piece piece, int square) {
    position->by_color[color] |= sit_bit(square);
    position->by_piece[piece] |= sit_bit(square);
}

sit_material sit_position_material(const sit_position *position);

#endif
