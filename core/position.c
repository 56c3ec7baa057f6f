#include "core/position.h"

#include <string.h>

sit_material sit_position_material(const sit_position *position) {
    sit_material material = {0};
    /* With so few men this beats counting bits, where that is not one instruction. */
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
        for (sit_bitboard men = position->by_piece[piece]; men;)
            material.men[sit_color_at(position, sit_pop(&men))][piece]++;
    return material;
}

bool sit_position_equal(const sit_position *a, const sit_position *b) {
    return a->to_move == b->to_move && memcmp(a->by_color, b->by_color, sizeof a->by_color) == 0 &&
           memcmp(a->by_piece, b->by_piece, sizeof a->by_piece) == 0;
}

sit_position sit_position_mirrored(const sit_position *position) {
    sit_position result = {.to_move = position->to_move, .may_attack = position->may_attack};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        result.by_color[color] = sit_mirrored_squares(position->by_color[color]);
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
        result.by_piece[piece] = sit_mirrored_squares(position->by_piece[piece]);
    return result;
}

sit_position sit_position_color_swapped(const sit_position *position) {
    sit_position result = {.to_move = sit_opponent(position->to_move),
                           .may_attack = position->may_attack};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        result.by_color[sit_opponent(color)] = sit_swap_bytes(position->by_color[color]);
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
        result.by_piece[piece] = sit_swap_bytes(position->by_piece[piece]);
    return result;
}
