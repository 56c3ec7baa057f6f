#include "tables/index/layout.h"

static bool in_corner(const sit_layout *layout, int white_king) {
    int file = white_king & 7;
    return file < 4 && (!layout->eightfold || white_king >> 3 <= file);
}

void sit_layout_init(sit_layout *layout, sit_material material) {
    *layout = (sit_layout){.material = material, .eightfold = true};
    for (sit_piece piece = SIT_PAWN; piece > SIT_KING; piece--)
        for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
            for (int i = 0; i < material.men[color][piece]; i++) {
                layout->man[layout->axes++] = (sit_man){color, piece};
                layout->eightfold &= !sit_faces_forward(piece);
            }
    for (int square = 0; square < 64; square++) {
        layout->first_chunk[square] = (uint16_t)layout->chunks;
        if (in_corner(layout, square))
            layout->chunks += (uint32_t)sit_count(sit_layout_partners(layout, square));
    }
}

static int standard_rank(sit_man man) { return 2 * (SIT_PAWN - (int)man.piece) + (int)man.color; }

static void swap_men(sit_man *a, sit_man *b) {
    sit_man held = *a;
    *a = *b;
    *b = held;
}

bool sit_layout_next_order(sit_layout *layout) {
    sit_man *man = layout->man;
    int last = layout->axes - 1;
    int pivot = last - 1;
    while (pivot >= 0 && standard_rank(man[pivot]) >= standard_rank(man[pivot + 1]))
        pivot--;
    if (pivot >= 0) {
        int next = last;
        while (standard_rank(man[next]) <= standard_rank(man[pivot]))
            next--;
        swap_men(&man[pivot], &man[next]);
    }
    for (int low = pivot + 1, high = last; low < high; low++, high--)
        swap_men(&man[low], &man[high]);
    return pivot >= 0;
}

void sit_chunk_kings(const sit_layout *layout, uint32_t chunk, int king[2]) {
    int white = 63;
    while (layout->first_chunk[white] > chunk)
        white--;
    sit_bitboard partners = sit_layout_partners(layout, white);
    for (uint32_t skipped = layout->first_chunk[white]; skipped < chunk; skipped++)
        sit_pop(&partners);
    king[SIT_WHITE] = white;
    king[SIT_BLACK] = sit_first(partners);
}

int sit_chunk_weight(const sit_layout *layout, const int king[2]) {
    if (!layout->eightfold)
        return 2;
    return king[SIT_WHITE] % 9 == 0 && king[SIT_BLACK] % 9 == 0 ? 4 : 8;
}

int sit_layout_duplicates(const sit_layout *layout) {
    int duplicates = 1;
    for (int color = 0; color < 2; color++)
        for (int piece = 0; piece < SIT_PIECE_KINDS; piece++)
            for (int like = 2; like <= layout->material.men[color][piece]; like++)
                duplicates *= like;
    return duplicates;
}

sit_slice sit_slice_at(const sit_layout *layout, const int king[2], uint32_t slice) {
    sit_slice at = {.king = {king[0], king[1]},
                    .occupied = sit_bit(king[0]) | sit_bit(king[1]),
                    .possible = true};
    for (int axis = sit_outer_axes(layout) - 1; axis >= 0; axis--, slice >>= 6) {
        sit_man man = layout->man[axis];
        sit_bitboard bit = sit_bit(slice & 63);
        at.square[axis] = (int)(slice & 63);
        at.possible &= (bit & sit_allowed_squares(man.color, man.piece) & ~at.occupied) != 0;
        at.occupied |= bit;
    }
    return at;
}

sit_position sit_position_at(const sit_layout *layout, const int king[2], uint64_t index,
                             sit_color to_move) {
    sit_position position = {.to_move = to_move};
    sit_put(&position, SIT_WHITE, SIT_KING, king[SIT_WHITE]);
    sit_put(&position, SIT_BLACK, SIT_KING, king[SIT_BLACK]);
    for (int axis = layout->axes - 1; axis >= 0; axis--, index >>= 6)
        sit_put(&position, layout->man[axis].color, layout->man[axis].piece, (int)(index & 63));
    return position;
}
