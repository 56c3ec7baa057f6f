#include "tables/index/locator.h"

/* Returns the count of like pairs. */
static int read_order(sit_axis_order *order, const sit_layout *layout, sit_color side) {
    int pairs = 0;
    for (int axis = 0; axis < layout->axes; axis++) {
        order->moves[axis] = (int8_t)(layout->man[axis].color == side ? -1 : 0);
        order->piece[axis] = (uint8_t)layout->man[axis].piece;
        for (int later = axis + 1; later < layout->axes; later++) {
            if (!sit_same_man(layout->man[axis], layout->man[later]))
                continue;
            order->like[pairs][0] = (uint8_t)sit_axis_shift(layout, axis);
            order->like[pairs++][1] = (uint8_t)sit_axis_shift(layout, later);
        }
    }
    return pairs;
}

void sit_locator_init(sit_locator *locator, const sit_layout *white, const sit_layout *black) {
    assert(white->axes == black->axes && white->eightfold == black->eightfold);
    *locator = (sit_locator){.axes = white->axes, .mirrors = white->eightfold ? 63 : 7};
    read_order(&locator->order[SIT_WHITE], white, SIT_WHITE);
    locator->like_pairs = read_order(&locator->order[SIT_BLACK], black, SIT_BLACK);
    for (int king = 0; king < (white->eightfold ? 32 : 64); king++)
        for (int other = 0; other < 64 && king % 8 < 4; other++) {
            sit_placing placing = sit_layout_place(white, king, other);
            locator->placing[sit_left_square((unsigned)king)][other] =
                (uint16_t)(2 * placing.chunk + (placing.symmetry == SIT_TRANSPOSE));
        }
}
