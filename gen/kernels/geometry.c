#include "gen/kernels/geometry.h"

#include "core/part.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void find_king_moves(const sit_layout *layout, sit_geometry_chunk *chunk, sit_color mover) {
    const sit_bitboard *steps = sit_open_attacks[mover][SIT_KING];
    sit_placing *after = chunk->after[mover];
    int king[2] = {chunk->king[0], chunk->king[1]};
    for (sit_bitboard targets = steps[king[mover]] & ~steps[king[sit_opponent(mover)]]; targets;) {
        king[mover] = sit_pop(&targets);
        sit_placing placing = sit_layout_place(layout, king[SIT_WHITE], king[SIT_BLACK]);
        int slot = chunk->king_moves[mover]++;
        for (; slot > 0 && after[slot - 1].symmetry > placing.symmetry; slot--)
            after[slot] = after[slot - 1];
        after[slot] = placing;
    }
}

/* The bit man is never folded, so one who has no like takes that axis if there is any. A pawn does
 * not, since the slots of a part would then be scattered over the rows. */
static void order_for_folding(sit_layout *layout) {
    for (int axis = layout->axes - 1; axis >= 0 && layout->axes > 2; axis--) {
        sit_man man = layout->man[axis];
        if (layout->material.men[man.color][man.piece] > 1 || !sit_is_piece(man.piece))
            continue;
        memmove(layout->man + axis, layout->man + axis + 1,
                (size_t)(layout->axes - 1 - axis) * sizeof man);
        layout->man[layout->axes - 1] = man;
        return;
    }
}

/* Sends each axis from `axis` on to one with a like man that is not `taken`, in every way. */
static void find_twins(sit_geometry *geometry, int axis, unsigned taken, bool moved) {
    const sit_layout *layout = &geometry->layout;
    uint8_t *shift = geometry->twin_shift[geometry->twins];
    if (axis == layout->axes - 1 && moved)
        memcpy(geometry->twin_shift[++geometry->twins], shift, SIT_MAX_AXES);
    for (int to = 0; to < layout->axes - 1; to++)
        if (!(taken >> to & 1) && sit_same_man(layout->man[to], layout->man[axis])) {
            geometry->twin_shift[geometry->twins][axis] = (uint8_t)(sit_axis_shift(layout, to) - 6);
            find_twins(geometry, axis + 1, taken | 1U << to, moved || to != axis);
        }
}

int sit_geometry_folding(sit_material material) {
    sit_geometry geometry = {0};
    sit_layout_init(&geometry.layout, material);
    order_for_folding(&geometry.layout);
    find_twins(&geometry, 0, 0, false);
    return 1 + geometry.twins;
}

static uint64_t find_kept_rows(const sit_geometry *geometry, uint32_t slice) {
    const sit_layout *layout = &geometry->layout;
    int word_axis = layout->axes - 2;
    sit_slice at = sit_slice_at(layout, geometry->chunk[0].king, slice);
    uint64_t rows = ~0ULL;
    for (int low = 0; low < word_axis && geometry->twins; low++) {
        int high = low + 1;
        if (!sit_same_man(layout->man[low], layout->man[high]))
            continue;
        if (high == word_axis)
            rows &= ~1ULL << at.square[low];
        else if (at.square[high] <= at.square[low])
            return 0;
    }
    return rows;
}

sit_geometry *sit_geometry_new(sit_material material, bool folds) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    assert(layout.chunks <= SIT_MAX_CHUNKS);
    uint32_t slices = sit_chunk_slices(&layout);
    size_t head = (sizeof(sit_geometry) + layout.chunks * sizeof(sit_geometry_chunk) + 7) / 8;
    sit_geometry *geometry = calloc(1, 8 * (head + slices));
    if (!geometry)
        return NULL;
    geometry->layout = layout;
    geometry->slices = slices;
    if (folds) {
        order_for_folding(&geometry->layout);
        find_twins(geometry, 0, 0, false);
    }
    bool has_word_man = layout.axes > 1;
    for (int square = 0; square < 64; square++) {
        for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++) {
            int image = sit_transform(symmetry, square);
            geometry->square_image[symmetry][square] = (uint8_t)image;
            geometry->row_image[symmetry][square] = (uint8_t)(has_word_man ? image : square);
        }
        geometry->word_man[square] = has_word_man ? sit_bit(square) : 0;
        for (int file = 0; file < 8; file++) {
            int other = (square & 56) | file;
            geometry->along_rank[square][file] =
                other == square ? ~0ULL : sit_between(square, other);
        }
    }
    for (uint32_t i = 0; i < layout.chunks; i++) {
        sit_geometry_chunk *chunk = &geometry->chunk[i];
        sit_chunk_kings(&layout, i, chunk->king);
        chunk->weight = sit_chunk_weight(&layout, chunk->king) * (1 + geometry->twins);
        find_king_moves(&layout, chunk, SIT_WHITE);
        find_king_moves(&layout, chunk, SIT_BLACK);
    }
    uint64_t *kept_rows = (uint64_t *)geometry + head;
    for (uint32_t slice = 0; slice < slices; slice++)
        kept_rows[slice] = find_kept_rows(geometry, slice);
    geometry->kept_rows = kept_rows;
    return geometry;
}
