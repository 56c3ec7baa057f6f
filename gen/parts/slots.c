#include "gen/parts/slots.h"

static sit_man man_after(sit_color color, sit_piece piece, int turn) {
    return (sit_man){turn & SIT_TURN_COLORS ? sit_opponent(color) : color, piece};
}

/* What like men on these squares add to an index. */
static uint32_t share_of_index(const sit_layout *layout, sit_man man, sit_bitboard squares) {
    uint32_t share = 0;
    for (int axis = 0; axis < layout->axes; axis++)
        if (sit_same_man(layout->man[axis], man))
            share |= (uint32_t)sit_pop(&squares) << sit_axis_shift(layout, axis);
    return share;
}

void sit_index_slots(const sit_layout *layout, const sit_part_index *index, int turn,
                     uint32_t *indices) {
    indices[0] = 0;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        indices[0] |= share_of_index(layout, man_after(color, SIT_PAWN, turn),
                                     sit_squares_turned(index->part.pawns[color], turn));
    for (const sit_digit *digit = index->digit + index->digits; digit-- > index->digit;)
        for (uint32_t value = digit->values; value-- > 0;) {
            uint32_t share =
                share_of_index(layout, man_after(digit->color, digit->piece, turn),
                               sit_squares_turned(sit_digit_men(index, digit, (int)value), turn));
            for (uint32_t below = 0; below < digit->stride; below++)
                indices[value * digit->stride + below] = indices[below] | share;
        }
    for (uint32_t slot = index->slices; slot < sit_slots_of_part(index); slot++)
        indices[slot] = 0;
}

bool sit_slots_make_rows(const sit_layout *layout, const sit_part_index *index, int turn) {
    if (!index->digits)
        return false;
    const sit_digit *last = &index->digit[index->digits - 1];
    return last->values == SIT_GROUP_SLICES &&
           sit_same_man(layout->man[layout->axes - 1], man_after(last->color, last->piece, turn));
}
