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

/* Empties these squares. */
static inline void sit_remove(sit_position *position, sit_bitboard squares) {
    position->by_color[SIT_WHITE] &= ~squares;
    position->by_color[SIT_BLACK] &= ~squares;
    for (int piece = 0; piece < SIT_PIECE_KINDS; piece++)
        position->by_piece[piece] &= ~squares;
}

static inline sit_bitboard sit_occupied(const sit_position *position) {
    return position->by_color[SIT_WHITE] | position->by_color[SIT_BLACK];
}

static inline int sit_king_square(const sit_position *position, sit_color color) {
    return sit_first(sit_men(position, color, SIT_KING));
}

/* SIT_PIECE_KINDS for an empty square. */
static inline sit_piece sit_piece_at(const sit_position *position, int square) {
    int piece = 0;
    while (piece < SIT_PIECE_KINDS && !(position->by_piece[piece] & sit_bit(square)))
        piece++;
    return (sit_piece)piece;
}

/* The colour of the man on an occupied square. */
static inline sit_color sit_color_at(const sit_position *position, int square) {
    return position->by_color[SIT_BLACK] & sit_bit(square) ? SIT_BLACK : SIT_WHITE;
}

/* For legal material. With so few of a kind this beats counting bits, and it has no branch. */
static inline unsigned sit_count_men(const sit_position *position, sit_color color,
                                     sit_piece piece) {
    sit_bitboard men = sit_men(position, color, piece);
    if (sit_most_men(piece) > 2)
        return position->by_piece[piece] ? (unsigned)sit_sum_bits(men) : 0;
    return (men != 0) + (sit_most_men(piece) > 1 && (men & (men - 1)) != 0);
}

/* Whether `color` has only its king. */
static inline bool sit_is_lone_king(const sit_position *position, sit_color color) {
    return !(position->by_color[color] & ~position->by_piece[SIT_KING]);
}

sit_material sit_position_material(const sit_position *position);
bool sit_position_equal(const sit_position *a, const sit_position *b);

/* The two symmetries that every position has: the a-file for the h-file, and white for black with
 * the board turned over. */
sit_position sit_position_mirrored(const sit_position *position);
sit_position sit_position_color_swapped(const sit_position *position);

#endif
