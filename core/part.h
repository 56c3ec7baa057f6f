/* A part is all the positions that share their men, their pawns' squares, and the shade of square
 * that each general stands on. Only a zeroing move leaves a part, and no move comes back to it. */
#ifndef SIT_CORE_PART_H
#define SIT_CORE_PART_H

#include "core/position.h"

/* The most men that a part may have, and the most of those that are neither kings nor pawns. */
enum { SIT_MAX_PART_MEN = 12, SIT_MAX_PART_PIECES = 5 };

typedef struct {
    sit_bitboard pawns[2];
    sit_material material;
    uint8_t shade[2]; /* of each side's general, as sit_shade() gives it; 0 if there is none */
} sit_part;

/* 0 for the dark squares, such as a1, and 1 for the light. */
static inline int sit_shade(int square) { return (square ^ square >> 3) & 1; }

/* Whether a man never leaves his shade. */
static inline bool sit_keeps_shade(sit_piece piece) { return piece == SIT_GENERAL; }

/* Whether a man of this kind moves about within a part, and is not a king. */
static inline bool sit_is_piece(sit_piece piece) { return piece != SIT_KING && piece != SIT_PAWN; }

sit_part sit_part_of(const sit_position *position);
bool sit_part_equal(const sit_part *a, const sit_part *b);
/* Whether legal material is within those limits. */
bool sit_material_has_parts(sit_material material);
/* Whether the fields agree with one another, and the material is legal and within the limits. */
bool sit_part_is_sound(const sit_part *part);

/* Its pawns on an otherwise empty board. */
sit_position sit_part_pawns(const sit_part *part, sit_color to_move);

/* Every zeroing move lowers this, so parts with the same depth do not lead to one another. */
int sit_part_depth(const sit_part *part);

/* A turn is a set of these. Each undoes itself, in either order. */
enum { SIT_TURN_FILES = 1, SIT_TURN_COLORS = 2, SIT_TURNS = 4 };

static inline int sit_square_turned(int square, int turn) {
    return square ^ (turn & SIT_TURN_FILES ? 7 : 0) ^ (turn & SIT_TURN_COLORS ? 56 : 0);
}

static inline sit_bitboard sit_squares_turned(sit_bitboard squares, int turn) {
    squares = turn & SIT_TURN_FILES ? sit_mirrored_squares(squares) : squares;
    return turn & SIT_TURN_COLORS ? sit_swap_bytes(squares) : squares;
}

sit_position sit_position_turned(const sit_position *position, int turn);
sit_part sit_part_turned(const sit_part *part, int turn);

/* Orders the parts of one material: by white's pawns, black's, white's shade, and black's. */
int sit_part_compare(const sit_part *a, const sit_part *b);
/* The least turn that gives the canonical part: the first in that order with canonical material. */
int sit_part_canonical_turn(const sit_part *part);
sit_part sit_part_canonical(const sit_part *part);
/* Both at once for a position, and quicker, given its canonical material. `swapped` says that the
 * position has that with the colours the other way round. */
int sit_canonical_part_of(const sit_position *position, const sit_material *material, bool swapped,
                          sit_part *part);

/* The canonical parts of canonical material. Stores the first `capacity`, and returns how many
 * there are. */
size_t sit_part_list(sit_material material, sit_part *parts, size_t capacity);

/* No more than that number, and close to it for an ending with pawns. It takes no time. */
uint64_t sit_least_parts(sit_material material);

/* Within an ending only a pawn's step leads from part to part, and that keeps the pawns' files and
 * the generals' shades. So it keeps this number, which is the same for every turn of a part. */
uint64_t sit_part_family(const sit_part *part);

/* Writes such as "KNFvKFP with F on light, pa3, f on dark", and returns `name`. */
enum { SIT_PART_NAME_BYTES = 128 };
char *sit_part_name(const sit_part *part, char name[SIT_PART_NAME_BYTES]);

/* The zeroing moves of one side that lead to the same part. Whether one is legal depends on where
 * the kings and pieces stand. */
typedef struct {
    sit_part after;
    int pawn;         /* the square of the pawn that moves, or -1 for any king or piece */
    sit_bitboard to;  /* where the mover may land */
    sit_piece victim; /* SIT_PIECE_KINDS for none */
    bool promotes;
} sit_part_exit;

/* Four kinds of piece and eight pawns to take, and for each of eight pawns a step, a promotion, and
 * two squares on which to take four kinds of piece. */
enum { SIT_MAX_PART_EXITS = 4 + 8 + 8 * (2 + 2 * 4) };

/* Returns how many there are. */
int sit_part_exits(const sit_part *part, sit_color mover, sit_part_exit exits[SIT_MAX_PART_EXITS]);

#endif
