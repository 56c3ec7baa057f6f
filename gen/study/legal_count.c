/* With the idle side's king fixed, the squares are filled one at a time, keeping count of the ways
 * to have placed each subset of the other men. A square takes no man who would attack that king.
 * Squares on a line from him are taken outward, and a slider may stand behind any other man. */
#include "gen/study/legal_count.h"

#include <string.h>

enum { MOST_MEN = SIT_MAX_TABLE_MEN - 1, SUBSETS = 1 << MOST_MEN };

typedef struct {
    sit_color to_move;
    int king; /* the idle side's square */
    int men;
    struct {
        sit_color color;
        sit_piece piece;
        int after; /* the bit of a like man who must be placed first, so that they are not told
                      apart */
    } man[MOST_MEN];
    uint64_t ways[2][SUBSETS]; /* by whether the line in hand is blocked */
} filling;

static bool may_stand(const filling *self, int man, int square, bool blocked) {
    sit_color color = self->man[man].color;
    sit_piece piece = self->man[man].piece;
    bool checks = color == self->to_move && !(blocked && sit_slides(piece)) &&
                  sit_attacks(color, piece, square, 0) & sit_bit(self->king);
    return !checks && sit_allowed_squares(color, piece) & sit_bit(square);
}

/* Larger subsets first, so that each is read before it is added to. */
static void fill_square(filling *self, int square) {
    for (int placed = (1 << self->men) - 1; placed >= 0; placed--)
        for (int man = 0; man < self->men; man++) {
            if (placed >> man & 1 || self->man[man].after & ~placed)
                continue;
            for (int blocked = 0; blocked < 2; blocked++)
                if (may_stand(self, man, square, blocked))
                    self->ways[true][placed | 1 << man] += self->ways[blocked][placed];
        }
}

/* The line's squares are this one and those behind it. */
static sit_bitboard fill_line(filling *self, int nearest, sit_bitboard left) {
    sit_bitboard line = sit_bit(nearest);
    sit_bitboard in_sight = sit_rook_attacks(self->king, 0);
    fill_square(self, nearest);
    for (sit_bitboard rest = left & in_sight; rest;) {
        int square = sit_pop(&rest);
        if (sit_between(self->king, square) == line) {
            fill_square(self, square);
            line |= sit_bit(square);
            rest = left & in_sight;
        }
    }
    for (int placed = 0; placed < SUBSETS; placed++) {
        self->ways[false][placed] += self->ways[true][placed];
        self->ways[true][placed] = 0;
    }
    return line;
}

uint64_t sit_legal_placements(sit_material material, sit_color to_move) {
    filling self = {.to_move = to_move};
    material.men[sit_opponent(to_move)][SIT_KING] = 0;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (int i = 0; i < material.men[color][piece]; i++, self.men++) {
                self.man[self.men].color = color;
                self.man[self.men].piece = piece;
                self.man[self.men].after = i ? 1 << self.men >> 1 : 0;
            }
    uint64_t placements = 0;
    for (self.king = 0; self.king < 64; self.king++) {
        memset(self.ways, 0, sizeof self.ways);
        self.ways[false][0] = 1;
        sit_bitboard left = ~sit_bit(self.king);
        for (sit_bitboard beside = sit_attacks(to_move, SIT_KING, self.king, 0); beside;)
            left &= ~fill_line(&self, sit_pop(&beside), left);
        while (left)
            left &= ~fill_line(&self, sit_first(left), left);
        placements += self.ways[false][(1 << self.men) - 1];
    }
    return placements;
}
