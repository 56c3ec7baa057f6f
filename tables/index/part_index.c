#include "tables/index/part_index.h"

sit_part_index sit_part_index_of(const sit_part *part) {
    sit_part_index index = {.part = *part, .slices = 1};
    for (sit_piece piece = SIT_PAWN; piece > SIT_KING; piece--)
        for (sit_color color = SIT_WHITE; color <= SIT_BLACK && sit_is_piece(piece); color++) {
            int men = part->material.men[color][piece];
            uint32_t values = sit_keeps_shade(piece) ? SIT_SHADE_VALUES : 64;
            if (men)
                index.digit[index.digits++] =
                    (sit_digit){color, piece, men > 1 ? SIT_PAIR_VALUES : values, 0};
        }
    for (int i = index.digits; i-- > 0; index.slices *= index.digit[i].values)
        index.digit[i].stride = index.slices;
    return index;
}

sit_bitboard sit_digit_men(const sit_part_index *index, const sit_digit *digit, int value) {
    if (digit->values == SIT_SHADE_VALUES)
        return sit_bit(2 * value + (sit_shade(2 * value) != index->part.shade[digit->color]));
    if (digit->values != SIT_PAIR_VALUES)
        return sit_bit(value);
    int high = 0;
    for (int bit = 32; bit; bit /= 2)
        high += (high + bit) * (high + bit - 1) / 2 <= value ? bit : 0;
    return sit_bit(high) | sit_bit(value - high * (high - 1) / 2);
}

bool sit_slice_men(const sit_part_index *index, uint32_t slice, sit_position *men) {
    *men = sit_part_pawns(&index->part, SIT_WHITE);
    sit_bitboard shared = 0;
    for (int i = index->digits; i-- > 0;) {
        const sit_digit *digit = &index->digit[i];
        sit_bitboard own = sit_digit_men(index, digit, (int)(slice % digit->values));
        slice /= digit->values;
        shared |= own & sit_occupied(men);
        men->by_color[digit->color] |= own;
        men->by_piece[digit->piece] |= own;
    }
    return !shared;
}

/* A slider's check is blocked by his own king too. */
static void drop_slider_checks(int from, sit_bitboard attacked, sit_color color, uint64_t set[64]) {
    if (color == SIT_BLACK) {
        for (sit_bitboard rows = attacked; rows;) {
            int row = sit_pop(&rows);
            set[row] &= sit_between(from, row);
        }
        return;
    }
    uint64_t shielded[14];
    int count = 0;
    for (sit_bitboard rows = attacked; rows;) {
        int row = sit_pop(&rows);
        shielded[count++] = set[row] & ~(attacked & sit_rook_attacks(from, sit_bit(row)));
    }
    for (int row = 0; row < 64; row++)
        set[row] &= ~attacked;
    for (int i = 0; i < count; i++)
        set[sit_pop(&attacked)] = shielded[i];
}

void sit_safe_places(const sit_position *men, sit_color color, uint64_t set[64]) {
    sit_color enemy = sit_opponent(color);
    sit_bitboard occupied = sit_occupied(men);
    sit_bitboard barred[2] = {occupied, occupied};
    sit_bitboard sliders = 0;
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
        sit_bitboard own = sit_men(men, enemy, piece);
        sliders |= sit_slides(piece) ? own : 0;
        while (own && !sit_slides(piece))
            barred[color] |= sit_open_attacks[enemy][piece][sit_pop(&own)];
    }
    const sit_bitboard free = ~barred[SIT_WHITE];
    SIT_UNROLL
    for (int row = 0; row < 64; row++)
        set[row] = sit_apart_from[row] & free;
    while (barred[SIT_BLACK])
        set[sit_pop(&barred[SIT_BLACK])] = 0;
    while (sliders) {
        int from = sit_pop(&sliders);
        drop_slider_checks(from, sit_rook_attacks(from, occupied), color, set);
    }
}
