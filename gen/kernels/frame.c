#include "gen/kernels/frame.h"

#include <stdlib.h>

static void find_king_moves(const sit_layout *layout, sit_frame_chunk *chunk, sit_color mover) {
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

sit_frame *sit_frame_new(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    sit_frame *frame = calloc(1, sizeof *frame + layout.chunks * sizeof(sit_frame_chunk));
    if (!frame)
        return NULL;
    frame->layout = layout;
    frame->slices = sit_chunk_slices(&layout);
    bool has_word_man = layout.axes > 1;
    for (int square = 0; square < 64; square++) {
        for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++) {
            int image = sit_transform(symmetry, square);
            frame->square_image[symmetry][square] = (uint8_t)image;
            frame->row_image[symmetry][square] = (uint8_t)(has_word_man ? image : square);
        }
        frame->word_man[square] = has_word_man ? sit_bit(square) : 0;
        for (int file = 0; file < 8; file++) {
            int other = (square & 56) | file;
            frame->along_rank[square][file] = other == square ? ~0ULL : sit_between(square, other);
        }
    }
    for (uint32_t i = 0; i < layout.chunks; i++) {
        sit_frame_chunk *chunk = &frame->chunk[i];
        sit_chunk_kings(&layout, i, chunk->king);
        chunk->weight = sit_chunk_weight(&layout, chunk->king);
        find_king_moves(&layout, chunk, SIT_WHITE);
        find_king_moves(&layout, chunk, SIT_BLACK);
    }
    return frame;
}

static int advance_of(sit_man man, int rank) { return sit_steps_made(man.color, man.piece, rank); }

int sit_layout_last_advance(const sit_layout *layout) {
    int advance = 0;
    for (int axis = 0; axis < layout->axes; axis++)
        advance += sit_most_steps(layout->man[axis].piece);
    return advance;
}

uint64_t sit_slice_at_advance(const sit_layout *layout, int advance, uint32_t slice,
                              uint64_t allowed[8]) {
    int left = advance;
    for (int axis = sit_outer_axes(layout) - 1; axis >= 0; axis--, slice >>= 6)
        left -= advance_of(layout->man[axis], (int)(slice & 63) >> 3);
    sit_man bit_man = layout->man[layout->axes - 1];
    uint64_t rows = 0;
    for (int line = 0; line < 8; line++) {
        int own = left - (layout->axes > 1 ? advance_of(layout->man[layout->axes - 2], line) : 0);
        allowed[line] = sit_squares_after_steps(bit_man.color, bit_man.piece, own);
        rows |= allowed[line] ? SIT_RANK_1 << 8 * line : 0;
    }
    return rows;
}
