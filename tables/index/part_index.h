/* How a part's positions (core/part.h) are numbered.
 *
 * Its pieces pick a slice, the black king one of the slice's 64 rows, and the white king a place in
 * the row. So a slice has 4,096 positions however few men there are. A slice's number has a digit
 * for each kind of piece: 64 values for one man, 32 for one who keeps his shade, and 2,016 for two
 * like men. The least mobile kind is the most significant, and white's before black's. */
#ifndef SIT_TABLES_INDEX_PART_INDEX_H
#define SIT_TABLES_INDEX_PART_INDEX_H

#include "core/part.h"

enum { SIT_SLICE_POSITIONS = 64 * 64 };

typedef struct {
    sit_color color;
    sit_piece piece;
    uint32_t values, stride;
} sit_digit;

typedef struct {
    sit_part part;
    uint32_t slices;
    int digits;
    sit_digit digit[SIT_MAX_PART_PIECES];
} sit_part_index;

enum { SIT_SHADE_VALUES = 32, SIT_PAIR_VALUES = 64 * 63 / 2 };

/* The part must be sound. */
sit_part_index sit_part_index_of(const sit_part *part);

/* The value for the squares of the digit's men. */
static inline uint32_t sit_digit_value(const sit_digit *digit, sit_bitboard men) {
    uint32_t low = (uint32_t)sit_pop(&men);
    if (!men)
        return low >> (digit->values == SIT_SHADE_VALUES);
    uint32_t high = (uint32_t)sit_first(men);
    return high * (high - 1) / 2 + low;
}

/* The reverse. */
sit_bitboard sit_digit_men(const sit_part_index *index, const sit_digit *digit, int value);

/* The position has the part's pieces. It need have no kings. */
static inline uint32_t sit_slice_of(const sit_part_index *index, const sit_position *position) {
    uint32_t slice = 0;
    for (const sit_digit *digit = index->digit; digit < index->digit + index->digits; digit++)
        slice +=
            digit->stride * sit_digit_value(digit, sit_men(position, digit->color, digit->piece));
    return slice;
}

static inline uint32_t sit_place_of_kings(const sit_position *position) {
    return (uint32_t)(64 * sit_king_square(position, SIT_BLACK) +
                      sit_king_square(position, SIT_WHITE));
}

/* Gives `men` the slice's pieces and pawns, no kings, and white to move. False if two of them share
 * a square: the slice then has no positions. */
bool sit_slice_men(const sit_part_index *index, uint32_t slice, sit_position *men);

/* With those men, the places where the kings have squares of their own, do not touch, and that of
 * `color` is not in check: the legal positions with the other side to move. A word for each row. */
void sit_safe_places(const sit_position *men, sit_color color, uint64_t set[64]);

#endif
