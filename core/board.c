#include "core/board.h"

/* A man's steps from d4 make a pattern, which is slid to each square and clipped at the edges. */
#define FROM_D4(files, ranks) | 1ULL << (27 + (files) + 8 * (ranks))
#define SLID(pattern, square) SIT_SHIFT(pattern, (square) % 8 - 3, (square) / 8 - 3)
#define NOT_SLID(pattern, square) (~SLID(pattern, square))
#define LINES(unused, square) ((SIT_FILE_A << (square) % 8) ^ (SIT_RANK_1 << ((square)&56)))

#define RANK(F, x, s)                                                                              \
    F(x, s), F(x, (s) + 1), F(x, (s) + 2), F(x, (s) + 3), F(x, (s) + 4), F(x, (s) + 5),            \
        F(x, (s) + 6), F(x, (s) + 7)
#define BOARD(F, x)                                                                                \
    {                                                                                              \
        RANK(F, x, 0), RANK(F, x, 8), RANK(F, x, 16), RANK(F, x, 24), RANK(F, x, 32),              \
            RANK(F, x, 40), RANK(F, x, 48), RANK(F, x, 56)                                         \
    }
#define SIDE(forward)                                                                              \
    {                                                                                              \
        [SIT_KING] = BOARD(SLID, 0 SIT_KING_STEPS(FROM_D4)), [SIT_ROOK] = BOARD(LINES, 0),         \
        [SIT_KNIGHT] = BOARD(SLID, 0 SIT_KNIGHT_STEPS(FROM_D4)),                                   \
        [SIT_ELEPHANT] = BOARD(SLID, 0 SIT_ELEPHANT_STEPS(FROM_D4, forward)),                      \
        [SIT_GENERAL] = BOARD(SLID, 0 SIT_GENERAL_STEPS(FROM_D4)),                                 \
        [SIT_PAWN] = BOARD(SLID, 0 SIT_PAWN_CAPTURES(FROM_D4, forward)),                           \
    }

const sit_bitboard sit_open_attacks[2][SIT_PIECE_KINDS][64] = {SIDE(1), SIDE(-1)};

const sit_bitboard sit_apart_from[64] = BOARD(NOT_SLID, 1ULL << 27 SIT_KING_STEPS(FROM_D4));

/* Taking the nearest man below the rook from those above it borrows across all that it reaches. */
#define TOP_BIT(byte)                                                                              \
    (1U << (((byte) > 1) + ((byte) > 3) + ((byte) > 7) + ((byte) > 15) + ((byte) > 31) +           \
            ((byte) > 63)))
#define BELOW(men, from) TOP_BIT((int)(men) % (1 << (from)))
#define ABOVE(men, from) ((men) & (0xFEU << (from)))
#define REACH(men, from)                                                                           \
    (uint8_t)((ABOVE(men, from) ^ (ABOVE(men, from) - BELOW(men, from))) & ~(1U << (from)))
#define BY_FILE(unused, inner)                                                                     \
    {                                                                                              \
        REACH(2 * (inner), 0), REACH(2 * (inner), 1), REACH(2 * (inner), 2),                       \
            REACH(2 * (inner), 3), REACH(2 * (inner), 4), REACH(2 * (inner), 5),                   \
            REACH(2 * (inner), 6), REACH(2 * (inner), 7)                                           \
    }

const uint8_t sit_rank_attacks[64][8] = BOARD(BY_FILE, 0);
