/* How an ending's positions are numbered.
 *
 * The two kings, brought to a standard corner by the board's symmetries, pick a chunk. Each other
 * man is an axis of 64 squares inside it, so a position's index is its men's squares read as a
 * number in base 64. The last axis (the bit man) runs along a row, the one before it (the word man)
 * picks one of a slice's 64 rows, and the rest (the outer men) pick the slice. With three men there
 * is no word man, and a slice is a single row. */
#ifndef SIT_TABLES_INDEX_LAYOUT_H
#define SIT_TABLES_INDEX_LAYOUT_H

#include "core/position.h"

#define SIT_MAX_AXES (SIT_MAX_TABLE_MEN - 2)

/* A symmetry is a set of these, applied in this order. */
enum { SIT_MIRROR_FILES = 1, SIT_MIRROR_RANKS = 2, SIT_TRANSPOSE = 4, SIT_SYMMETRIES = 8 };

typedef struct {
    sit_color color;
    sit_piece piece;
} sit_man;

typedef struct {
    sit_material material;
    bool eightfold; /* all symmetries apply, not the left-right mirror alone */
    int axes;
    sit_man man[SIT_MAX_AXES];
    uint32_t chunks;
    uint16_t first_chunk[64]; /* by the white king's square */
} sit_layout;

typedef struct {
    uint32_t chunk;
    int symmetry; /* takes the position into the chunk */
} sit_placing;

/* The kings and outer men of a slice. */
typedef struct {
    int king[2];
    int square[SIT_MAX_AXES];
    sit_bitboard occupied;
    bool possible; /* false if two share a square, or one is where it cannot be */
} sit_slice;

static inline int sit_transform(int symmetry, int square) {
    square ^= (symmetry & SIT_MIRROR_FILES) * 7 | (symmetry & SIT_MIRROR_RANKS) * 28;
    return symmetry & SIT_TRANSPOSE ? (square >> 3 | square << 3) & 63 : square;
}

/* Where the black king stands in the chunks of a white king. */
static inline sit_bitboard sit_layout_partners(const sit_layout *layout, int white_king) {
    const sit_bitboard on_or_below_diagonal = 0x80C0E0F0F8FCFEFFULL;
    sit_bitboard apart = sit_apart_from[white_king];
    return layout->eightfold && white_king % 9 == 0 ? apart & on_or_below_diagonal : apart;
}

/* The kings must not touch. */
static inline sit_placing sit_layout_place(const sit_layout *layout, int white_king,
                                           int black_king) {
    int symmetry = white_king >> 2 & SIT_MIRROR_FILES;
    if (layout->eightfold) {
        symmetry |= white_king >> 4 & SIT_MIRROR_RANKS;
        int white = sit_transform(symmetry, white_king);
        int black = sit_transform(symmetry, black_king);
        int above = 8 * ((white >> 3) - (white & 7)) + (black >> 3) - (black & 7);
        symmetry |= above > 0 ? SIT_TRANSPOSE : 0;
    }
    int white = sit_transform(symmetry, white_king);
    sit_bitboard before = sit_bit(sit_transform(symmetry, black_king)) - 1;
    return (sit_placing){layout->first_chunk[white] +
                             (uint32_t)sit_count(sit_layout_partners(layout, white) & before),
                         symmetry};
}

static inline uint64_t sit_chunk_positions(const sit_layout *layout) {
    return (uint64_t)1 << 6 * layout->axes;
}

static inline int sit_slice_rows(const sit_layout *layout) { return layout->axes > 1 ? 64 : 1; }
static inline uint64_t sit_all_rows(const sit_layout *layout) {
    return ~0ULL >> (64 - sit_slice_rows(layout));
}

static inline int sit_outer_axes(const sit_layout *layout) {
    return layout->axes > 2 ? layout->axes - 2 : 0;
}

static inline uint32_t sit_chunk_slices(const sit_layout *layout) {
    return 1U << 6 * sit_outer_axes(layout);
}

/* How many bits of an index lie below an axis. */
static inline int sit_axis_shift(const sit_layout *layout, int axis) {
    return 6 * (layout->axes - 1 - axis);
}

static inline bool sit_same_man(sit_man a, sit_man b) {
    return a.color == b.color && a.piece == b.piece;
}

/* The standard order of axes: the least mobile men first. `material` has 3 to SIT_MAX_TABLE_MEN. */
void sit_layout_init(sit_layout *layout, sit_material material);

/* Moves on to the next distinct order of the axes. Returns false on coming back to the standard. */
bool sit_layout_next_order(sit_layout *layout);

void sit_chunk_kings(const sit_layout *layout, uint32_t chunk, int king[2]);

/* How many placements of the kings a chunk stands for. */
int sit_chunk_weight(const sit_layout *layout, const int king[2]);

/* How many indices each placement has, as like men can trade axes. */
int sit_layout_duplicates(const sit_layout *layout);

sit_slice sit_slice_at(const sit_layout *layout, const int king[2], uint32_t slice);

/* The men at an index must stand on different squares. */
sit_position sit_position_at(const sit_layout *layout, const int king[2], uint64_t index,
                             sit_color to_move);

#endif
