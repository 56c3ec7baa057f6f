#include "gen/bulk/promotions.h"

#include "core/clocks.h"
#include "tables/index/slice_sets.h"

#include <string.h>

/* Keeps the positions of a slice where no enemy man bars the new man's square. */
static void keep_unbarred(const sit_layout *layout, const sit_slice *at, int promoted,
                          uint64_t set[64]) {
    int bit_axis = layout->axes - 1;
    for (int enemy = 0; enemy <= bit_axis; enemy++) {
        if (layout->man[enemy].color == layout->man[promoted].color)
            continue;
        /* The man on the earlier axis rules out squares of the other. */
        int low = enemy < promoted ? enemy : promoted;
        int high = enemy + promoted - low;
        for (int row = 0; row < 64; row++) {
            int square = low == bit_axis - 1 ? row : at->square[low];
            sit_bitboard barred =
                low == enemy ? sit_promotions_barred_by(square) : sit_promotion_attacks(square);
            if (high == bit_axis)
                set[row] &= ~barred;
            else if (barred >> (high == bit_axis - 1 ? row : at->square[high]) & 1)
                set[row] = 0;
        }
    }
}

/* Clears the positions that no promotion may lead to. */
static void drop_barred(const sit_promoting_chunk *chunk, const sit_layout *after, int axis,
                        sit_score *view) {
    for (uint32_t slice = 0; slice < sit_chunk_slices(after); slice++) {
        sit_slice at = sit_slice_at(after, chunk->king, slice);
        uint64_t allowed[64];
        sit_slice_safe(after, &at, sit_promotion_spares(after->man[axis].color), allowed);
        keep_unbarred(after, &at, axis, allowed);
        chunk->kernels->fill_outside(view + (size_t)slice * 64 * 64, allowed, sit_slice_rows(after),
                                     SIT_SCORE_NONE);
    }
}

static sit_bitboard promoting_squares(const sit_layout *layout, int axis) {
    sit_man man = layout->man[axis];
    return sit_promoting_squares(man.color, man.piece, layout->material.men[man.color][man.piece]);
}

static void raise_along_axis(const sit_promoting_chunk *chunk, int axis, const sit_score *view,
                             sit_score *best) {
    const sit_layout *layout = chunk->layout;
    sit_bitboard squares = promoting_squares(layout, axis);
    size_t stride = (size_t)1 << sit_axis_shift(layout, axis);
    for (size_t base = 0; base < sit_chunk_positions(layout); base += 64 * stride)
        for (sit_bitboard pawns = squares; pawns;) {
            int pawn = sit_pop(&pawns);
            sit_score *to = best + base + pawn * stride;
            for (sit_bitboard targets = sit_promotion_targets(pawn); targets;) {
                const sit_score *from = view + base + sit_pop(&targets) * stride;
                if (stride > 1)
                    chunk->kernels->raise(to, from, stride);
                else
                    *to = (sit_score)(*to > *from ? *to : *from);
            }
        }
}

/* Few positions leave a king no quiet move, and only those are put to the rules one by one. */
static void add_promotion_stalemates(const sit_promoting_chunk *chunk, sit_score *best) {
    const sit_rules *rules = chunk->rules;
    const sit_layout *layout = chunk->layout;
    const int *king = chunk->king;
    sit_color side = chunk->side;
    const sit_bitboard *steps = sit_open_attacks[side][SIT_KING];
    for (uint32_t slice = 0; slice < sit_chunk_slices(layout); slice++) {
        sit_slice at = sit_slice_at(layout, king, slice);
        uint64_t stuck[64];
        uint64_t safe[64];
        sit_slice_safe(layout, &at, sit_opponent(side), stuck);
        int moved[2] = {king[0], king[1]};
        uint64_t any = at.possible;
        for (sit_bitboard targets = steps[king[side]] & ~steps[king[!side]]; targets && any;) {
            moved[side] = sit_pop(&targets);
            sit_slice after = sit_slice_at(layout, moved, slice);
            sit_slice_safe(layout, &after, side, safe);
            any = 0;
            for (int row = 0; row < 64; row++)
                any |= stuck[row] &= ~safe[row];
        }
        for (size_t row = 0; row < 64 && any; row++)
            while (stuck[row]) {
                size_t index = ((size_t)slice * 64 + row) * 64 + (size_t)sit_pop(&stuck[row]);
                if (best[index] == SIT_SCORE_NONE || best[index] == SIT_SCORE_DRAW)
                    continue;
                sit_position position = sit_position_at(layout, king, index, side);
                if (sit_is_promotion_stalemate(rules, &position) ||
                    (best[index] < SIT_SCORE_DRAW && sit_may_claim_draw(rules, &position)))
                    best[index] = SIT_SCORE_DRAW;
            }
    }
}

sit_status sit_weigh_promotions(const sit_promoting_chunk *chunk, sit_score *best,
                                sit_error *error) {
    const sit_layout *layout = chunk->layout;
    memset(best, 0, sit_chunk_positions(layout) * sizeof *best);
    for (int axis = 0; axis < layout->axes; axis++) {
        if (layout->man[axis].color != chunk->side || !promoting_squares(layout, axis))
            continue;
        sit_layout after = *layout;
        after.material = sit_material_promoted(layout->material, chunk->side);
        after.man[axis].piece = SIT_PROMOTED;
        sit_score *view = NULL;
        sit_status status = chunk->read(chunk->context, &after, &view, error);
        if (status != SIT_OK)
            return status;
        drop_barred(chunk, &after, axis, view);
        raise_along_axis(chunk, axis, view, best);
    }
    if (sit_rules_promotion_stalemate(chunk->rules, layout->material, chunk->side))
        add_promotion_stalemates(chunk, best);
    return SIT_OK;
}
