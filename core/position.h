/* The men on the board and the side to move. Clocks are kept apart, in core/clocks.h. */
#ifndef SIT_CORE_POSITION_H
#define SIT_CORE_POSITION_H

#include "core/material.h"

/* When a promotion may attack an enemy man or give check: the one rule of movement that differs
 * among rule sets. */
typedef enum { SIT_ATTACK_NEVER, SIT_ATTACK_AFTER_STEP, SIT_ATTACK_ALWAYS } sit_may_attack;

typedef struct {
    sit_bitboard by_color[2];
    sit_bitboard by_piece[SIT_PIECE_KINDS];
    sit_color to_move;
    /* The rule set's, so that a position is enough to list its moves. Reading a FEN sets it and
     * moves keep it; one that is put together man by man needs sit_position_under(). */
    sit_may_attack may_attack;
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

/* The men of `color` that attack `square`, with rooks blocked by `occupied`. */
static inline sit_bitboard sit_attackers(const sit_position *position, sit_color color, int square,
                                         sit_bitboard occupied) {
    const sit_bitboard(*sources)[64] = sit_open_attacks[sit_opponent(color)];
    const sit_bitboard *men = position->by_piece;
    sit_bitboard found = (sources[SIT_KING][square] & men[SIT_KING]) |
                         (sources[SIT_KNIGHT][square] & men[SIT_KNIGHT]) |
                         (sources[SIT_ELEPHANT][square] & men[SIT_ELEPHANT]) |
                         (sources[SIT_GENERAL][square] & men[SIT_GENERAL]) |
                         (sources[SIT_PAWN][square] & men[SIT_PAWN]) |
                         (sit_rook_attacks(square, occupied) & men[SIT_ROOK]);
    return found & position->by_color[color];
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

/* Left for right. */
static inline sit_bitboard sit_mirrored_squares(sit_bitboard set) {
    set = (set >> 1 & SIT_FILE_A * 0x55) | (set & SIT_FILE_A * 0x55) << 1;
    set = (set >> 2 & SIT_FILE_A * 0x33) | (set & SIT_FILE_A * 0x33) << 2;
    return (set >> 4 & SIT_FILE_A * 0x0F) | (set & SIT_FILE_A * 0x0F) << 4;
}

#endif
