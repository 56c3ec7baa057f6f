#include "tables/index/slice_sets.h"

#include <string.h>

static sit_bitboard checking_squares(sit_man man, int king, sit_bitboard occupied) {
    return sit_attack_sources(man.color, man.piece, king, occupied);
}

/* Where another man would shield the king from a check by `man` on `square`. */
static sit_bitboard shields(sit_man man, int square, int king) {
    return sit_slides(man.piece) ? sit_between(square, king) : 0;
}

static void fill_rows(const sit_layout *layout, const sit_slice *slice, sit_color color,
                      uint64_t set[64]) {
    int king = slice->king[color];
    sit_man bit = layout->man[layout->axes - 1];
    sit_bitboard vacant = sit_allowed_squares(bit.color, bit.piece) & ~slice->occupied;
    sit_bitboard checks = bit.color == color ? 0 : checking_squares(bit, king, slice->occupied);
    if (layout->axes == 1) {
        memset(set, 0, 64 * sizeof *set);
        set[0] = vacant & ~checks;
        return;
    }
    sit_bitboard self = 1;
    for (int row = 0; row < 64; row++, self <<= 1)
        set[row] = vacant & ~checks & ~self;
    for (sit_bitboard rows = sit_slides(bit.piece) ? checks : 0; rows;) {
        int row = sit_pop(&rows);
        set[row] = vacant & ~checking_squares(bit, king, slice->occupied | sit_bit(row));
    }

    sit_man word = layout->man[layout->axes - 2];
    for (sit_bitboard rows = slice->occupied | ~sit_allowed_squares(word.color, word.piece); rows;)
        set[sit_pop(&rows)] = 0;
    if (word.color != color)
        for (sit_bitboard rows = checking_squares(word, king, slice->occupied); rows;) {
            int row = sit_pop(&rows);
            set[row] &= shields(word, row, king);
        }
}

void sit_slice_safe(const sit_layout *layout, const sit_slice *slice, sit_color color,
                    uint64_t set[64]) {
    if (!slice->possible) {
        memset(set, 0, 64 * sizeof *set);
        return;
    }
    fill_rows(layout, slice, color, set);
    int king = slice->king[color];
    for (int axis = 0; axis < sit_outer_axes(layout); axis++) {
        sit_man man = layout->man[axis];
        int square = slice->square[axis];
        if (man.color == color || !(checking_squares(man, king, slice->occupied) & sit_bit(square)))
            continue;
        sit_bitboard between = shields(man, square, king);
        for (int row = 0; row < 64; row++)
            if (!(between >> row & 1))
                set[row] &= between;
    }
}

void sit_slice_keep_sorted(const sit_layout *layout, const sit_slice *slice, uint64_t set[64]) {
    int word_axis = layout->axes - 2;
    for (int low = 0; low <= word_axis; low++)
        for (int high = low + 1; high < layout->axes; high++) {
            if (!sit_same_man(layout->man[low], layout->man[high]))
                continue;
            for (int row = 0; row < 64; row++) {
                sit_bitboard above = ~1ULL << (low == word_axis ? row : slice->square[low]);
                if (high > word_axis)
                    set[row] &= above;
                else if (!(above & sit_bit(high == word_axis ? row : slice->square[high])))
                    set[row] = 0;
            }
        }
}

void sit_slice_stored(const sit_layout *layout, const sit_slice *slice, sit_color side,
                      uint64_t set[64]) {
    sit_slice_safe(layout, slice, sit_opponent(side), set);
    sit_slice_keep_sorted(layout, slice, set);
}
