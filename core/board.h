/* Squares, men, and the squares that each man attacks. Square 0 is a1, 7 is h1 and 63 is h8. */
#ifndef SIT_CORE_BOARD_H
#define SIT_CORE_BOARD_H

#include "core/compiler.h"

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t sit_bitboard;

typedef enum { SIT_WHITE, SIT_BLACK } sit_color;

/* In the order of material names. */
typedef enum {
    SIT_KING,
    SIT_ROOK,
    SIT_KNIGHT,
    SIT_ELEPHANT,
    SIT_GENERAL,
    SIT_PAWN,
    SIT_PIECE_KINDS
} sit_piece;

#define SIT_PIECE_LETTERS "KRNSFP"
#define SIT_FILE_A 0x0101010101010101ULL
#define SIT_RANK_1 0xFFULL

/* The squares of `set` moved by a number of files and ranks, less those that leave the board. A
 * macro, so that it serves constant tables and vectors of bitboards alike. */
#define SIT_FILES_KEPT(files)                                                                      \
    (SIT_FILE_A * ((files) >= 0 ? 0xFFU >> ((files)&7) : 0xFFU & (0xFFU << (-(files)&7))))
#define SIT_SHIFT(set, files, ranks)                                                               \
    ((((set)&SIT_FILES_KEPT(files)) << ((files) + 8 * (ranks) > 0 ? (files) + 8 * (ranks) : 0)) >> \
     ((files) + 8 * (ranks) < 0 ? -((files) + 8 * (ranks)) : 0))

/* The steps of each man, as calls STEP(files, ranks). `forward` is 1 for white and -1 for black. */
#define SIT_GENERAL_STEPS(STEP) STEP(-1, -1) STEP(1, -1) STEP(-1, 1) STEP(1, 1)
#define SIT_KING_STEPS(STEP) SIT_GENERAL_STEPS(STEP) STEP(0, -1) STEP(-1, 0) STEP(1, 0) STEP(0, 1)
#define SIT_KNIGHT_STEPS(STEP)                                                                     \
    STEP(-1, -2) STEP(1, -2) STEP(-2, -1) STEP(2, -1) STEP(-2, 1) STEP(2, 1) STEP(-1, 2) STEP(1, 2)
#define SIT_ELEPHANT_STEPS(STEP, forward) SIT_GENERAL_STEPS(STEP) STEP(0, forward)
#define SIT_PAWN_CAPTURES(STEP, forward) STEP(-1, forward) STEP(1, forward)

/* By colour, piece and square: what the man attacks on an empty board. */
extern const sit_bitboard sit_open_attacks[2][SIT_PIECE_KINDS][64];

/* By one king's square: where the other can stand. */
extern const sit_bitboard sit_apart_from[64];

static inline sit_color sit_opponent(sit_color color) { return (sit_color)(color ^ 1U); }
static inline sit_bitboard sit_bit(int square) { return 1ULL << square; }
static inline int sit_count(sit_bitboard set) { return sit_count_bits(set); }
static inline int sit_first(sit_bitboard set) { return sit_lowest_bit(set); }

static inline int sit_pop(sit_bitboard *set) {
    int square = sit_first(*set);
    *set &= *set - 1;
    return square;
}

/* By the men on a rank's six inner squares and a rook's file: what it attacks along the rank. */
extern const uint8_t sit_rank_attacks[64][8];

/* Subtracting the rook borrows up to its first blocker, and on the board turned over, down to it.
 */
static inline sit_bitboard sit_rook_attacks(int square, sit_bitboard occupied) {
    sit_bitboard self = sit_bit(square);
    sit_bitboard file = (SIT_FILE_A << (square & 7)) ^ self;
    sit_bitboard up = (occupied & file) - self;
    sit_bitboard down = sit_swap_bytes(sit_swap_bytes(occupied & file) - sit_swap_bytes(self));
    sit_bitboard along = sit_rank_attacks[occupied >> (square & 56) >> 1 & 63][square & 7];
    return ((up ^ down) & file) | along << (square & 56);
}

static inline bool sit_slides(sit_piece piece) { return piece == SIT_ROOK; }

static inline sit_bitboard sit_attacks(sit_color color, sit_piece piece, int square,
                                       sit_bitboard occupied) {
    return sit_slides(piece) ? sit_rook_attacks(square, occupied)
                             : sit_open_attacks[color][piece][square];
}

/* The squares from which such a man attacks `square`. */
static inline sit_bitboard sit_attack_sources(sit_color color, sit_piece piece, int square,
                                              sit_bitboard occupied) {
    return sit_attacks(sit_opponent(color), piece, square, occupied);
}

/* Where a man goes without capturing or promoting, if the square is empty. */
static inline sit_bitboard sit_quiet_targets(sit_color color, sit_piece piece, int square,
                                             sit_bitboard occupied) {
    if (piece == SIT_PAWN)
        return color == SIT_WHITE ? sit_bit(square) << 8 : sit_bit(square) >> 8;
    return sit_attacks(color, piece, square, occupied);
}

/* The squares strictly between two squares of one rank or file. */
static inline sit_bitboard sit_between(int a, int b) {
    sit_bitboard span = (~0ULL << a) ^ (~0ULL << b);
    sit_bitboard line = (a ^ b) & 7 ? SIT_RANK_1 << (a & 56) : SIT_FILE_A << (a & 7);
    return span & (span - 1) & line;
}

/* The squares that a man can ever stand on: no pawn is behind its third rank. */
static inline sit_bitboard sit_allowed_squares(sit_color color, sit_piece piece) {
    if (piece != SIT_PAWN)
        return ~0ULL;
    return color == SIT_WHITE ? ~0ULL << 16 : ~0ULL >> 16;
}

/* A man's steps that cannot be taken back, and so restart the move rule: how many he has made by
 * the time that he stands on `rank`. Negative where he cannot be. */
static inline int sit_steps_made(sit_color color, sit_piece piece, int rank) {
    return piece != SIT_PAWN ? 0 : color == SIT_WHITE ? rank - 2 : 5 - rank;
}

static inline int sit_most_steps(sit_piece piece) { return sit_steps_made(SIT_WHITE, piece, 7); }

/* Whether a man's moves tell up from down, which leaves the board only its left-right mirror. */
static inline bool sit_faces_forward(sit_piece piece) {
    return piece == SIT_ELEPHANT || piece == SIT_PAWN;
}

/* What a pawn promotes to. core/promotion.h has the rule. */
#define SIT_PROMOTED SIT_GENERAL

#endif
