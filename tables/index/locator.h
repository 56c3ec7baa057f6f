/* From a position to its index in a layout (tables/index/layout.h).
 *
 * - The position has exactly the layout's men, so each axis finds a man and none is left over.
 * - The mirrors take the white king to the left files, and without pawns or elephants to the lower
 *   ranks too. `placing` is filled for just those squares, and says whether to transpose as well.
 * - Like men end with the lowest square on the first axis, the only order that a file stores.
 * - Nothing branches on where the men stand or on the side to move, since nothing predicts those.
 */
#ifndef SIT_TABLES_INDEX_LOCATOR_H
#define SIT_TABLES_INDEX_LOCATOR_H

#include "tables/index/layout.h"

#include <assert.h>

/* What depends on the order of men, which each side to move has its own of. */
typedef struct {
    int8_t moves[SIT_MAX_AXES]; /* -1 for a man of the side to move, else 0 */
    uint8_t piece[SIT_MAX_AXES];
    /* The shifts of two like men's axes. Ordering each pair in turn sorts them all. */
    uint8_t like[SIT_MAX_AXES * (SIT_MAX_AXES - 1) / 2][2];
} sit_axis_order;

typedef struct {
    int axes;
    int like_pairs;
    int mirrors; /* the bits of a square that the layout's mirrors may flip */
    sit_axis_order order[2];
    /* By the mirrored kings: twice the chunk, plus one if the board must be transposed too. */
    uint16_t placing[32][64];
} sit_locator;

/* The layouts are one ending's, by side to move. */
void sit_locator_init(sit_locator *locator, const sit_layout *white, const sit_layout *black);

/* For a square of the four left files. */
static inline unsigned sit_left_square(unsigned square) { return (square >> 3) * 4 + (square & 3); }

static inline bool sit_like_men_are_sorted(const sit_locator *locator, const sit_axis_order *order,
                                           uint64_t index) {
    for (int pair = 0; pair < locator->like_pairs; pair++)
        if ((index >> order->like[pair][0] & 63) >= (index >> order->like[pair][1] & 63))
            return false;
    return true;
}

/* The chunk and then the axes. `swapped` says that the position's black has the layout's white.
 * `*reach` gets what the side to move would attack on an empty board, which costs little here, with
 * each man's square at hand. */
static SIT_ALWAYS_INLINE uint64_t sit_locate_and_reach(const sit_locator *locator,
                                                       const sit_position *position, bool swapped,
                                                       sit_bitboard *reach) {
    /* A square times this stands in every axis, so that a symmetry turns all the men at once. */
    const uint64_t each_axis = ((1ULL << 6 * SIT_MAX_AXES) - 1) / 63;
    const sit_axis_order *order = &locator->order[position->to_move ^ swapped];
    unsigned white = (unsigned)sit_king_square(position, swapped);
    unsigned black = (unsigned)sit_king_square(position, !swapped);
    unsigned flip = 56U * swapped;
    flip ^= ((white ^ flip) >> 2 & 9) * 7 & (unsigned)locator->mirrors;
    assert((white ^ flip) % 8 < 4 && (locator->mirrors != 63 || (white ^ flip) < 32));
    uint64_t placing = locator->placing[sit_left_square(white ^ flip)][black ^ flip];

    const sit_bitboard(*attacks)[64] = sit_open_attacks[position->to_move];
    sit_bitboard reached = attacks[SIT_KING][sit_king_square(position, position->to_move)];
    const sit_bitboard waiting = position->by_color[sit_opponent(position->to_move)];
    uint64_t index = 0;
    sit_bitboard unplaced = ~0ULL;
    for (int axis = 0; axis < locator->axes; axis++) {
        size_t piece = order->piece[axis];
        sit_bitboard moves = (sit_bitboard)(int64_t)order->moves[axis];
        sit_bitboard men = position->by_piece[piece] & (waiting ^ moves) & unplaced;
        assert(men);
        unplaced ^= men & -men;
        reached |= attacks[piece][sit_first(men)] & moves;
        index = index << 6 | (unsigned)sit_first(men);
    }
    *reach = reached;
    index ^= flip * each_axis >> 6 * (SIT_MAX_AXES - locator->axes);
    assert((sit_occupied(position) & unplaced) == position->by_piece[SIT_KING]);
    uint64_t unlike = (index ^ index >> 3) & 7 * each_axis & -(placing & 1);
    index ^= 9 * unlike;
    for (int pair = 0; pair < locator->like_pairs; pair++) {
        const uint8_t *shift = order->like[pair];
        uint64_t first = index >> shift[0] & 63;
        uint64_t second = index >> shift[1] & 63;
        uint64_t trade = (first ^ second) & -(uint64_t)(first > second);
        index ^= trade << shift[0] | trade << shift[1];
    }
    assert(sit_like_men_are_sorted(locator, order, index));
    return (placing >> 1) << 6 * locator->axes | index;
}

static inline uint64_t sit_locate(const sit_locator *locator, const sit_position *position,
                                  bool swapped) {
    sit_bitboard unused = 0;
    return sit_locate_and_reach(locator, position, swapped, &unused);
}

#endif
