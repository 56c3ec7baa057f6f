/* The pieces of a part's slice, and the slices that their moves lead to. */
#ifndef SIT_GEN_KERNELS_PART_PIECES_H
#define SIT_GEN_KERNELS_PART_PIECES_H

#include "gen/kernels/lanes.h"
#include "gen/kernels/part_kernels.h"

/* One piece of the side to move. */
typedef struct {
    const sit_digit *digit;
    sit_bitboard like; /* the other man of his digit, if there is one */
    int square;
    uint32_t elsewhere; /* the slice's number, less his digit */
    uint32_t stride;
    int shift; /* from his square to the digit's value, if he has no like */
} piece_at;

/* Lists the mover's pieces, and gives the squares of all the men but the kings. */
INLINE int list_pieces(const sit_part_visit *visit, piece_at *pieces, sit_bitboard *occupied) {
    const sit_part_index *index = visit->index;
    const uint8_t *square = visit->pieces.square;
    int count = 0;
    *occupied = index->part.pawns[SIT_WHITE] | index->part.pawns[SIT_BLACK];
    for (const sit_digit *digit = index->digit; digit < index->digit + index->digits; digit++) {
        sit_bitboard men = sit_bit(*square++);
        if (digit->values == SIT_PAIR_VALUES)
            men |= sit_bit(*square++);
        *occupied |= men;
        uint32_t elsewhere = visit->slice - digit->stride * sit_digit_value(digit, men);
        for (sit_bitboard left = digit->color == visit->mover ? men : 0; left;) {
            int own = sit_pop(&left);
            pieces[count++] =
                (piece_at){digit,     men ^ sit_bit(own), own,
                           elsewhere, digit->stride,      digit->values == SIT_SHADE_VALUES};
        }
    }
    return count;
}

INLINE uint32_t slice_with(const piece_at *piece, int square) {
    uint32_t value = piece->like ? sit_digit_value(piece->digit, piece->like | sit_bit(square))
                                 : (uint32_t)square >> piece->shift;
    return piece->elsewhere + piece->stride * value;
}

#endif
