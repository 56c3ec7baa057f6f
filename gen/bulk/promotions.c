#include "gen/bulk/promotions.h"

#include "core/clocks.h"
#include "core/promotion.h"
#include "tables/index/slice_sets.h"

#include <string.h>

/* Narrows the rows of a slice to the positions that a promotion reaches without attacking. The new
 * man is on `axis`. */
static void keep_peaceful(const sit_layout *after, const sit_slice *at, int axis,
                          uint64_t set[64]) {
    sit_position still = {.to_move = sit_opponent(after->man[axis].color)};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        sit_put(&still, color, SIT_KING, at->king[color]);
    for (int outer = 0; outer < sit_outer_axes(after); outer++)
        sit_put(&still, after->man[outer].color, after->man[outer].piece, at->square[outer]);
    int word_axis = after->axes - 2;
    sit_man bit_man = after->man[after->axes - 1];
    for (int row = 0; row < sit_slice_rows(after); row++) {
        if (!set[row])
            continue;
        sit_position men = still;
        if (word_axis >= 0)
            sit_put(&men, after->man[word_axis].color, after->man[word_axis].piece, row);
        sit_bitboard promoted =
            axis > word_axis ? 0 : sit_bit(axis == word_axis ? row : at->square[axis]);
        set[row] &= ~sit_promotion_attacks_row(&men, promoted, bit_man.color, bit_man.piece);
    }
}

/* Clears the illegal positions, and those that a promotion reaches by attacking, unless it may. */
static void drop_barred(const sit_promoting_chunk *chunk, const sit_layout *after, int axis,
                        bool may_attack, sit_score *view) {
    for (uint32_t slice = 0; slice < sit_chunk_slices(after); slice++) {
        sit_slice at = sit_slice_at(after, chunk->king, slice);
        uint64_t allowed[64];
        sit_slice_safe(after, &at, chunk->side, allowed);
        if (!may_attack)
            keep_peaceful(after, &at, axis, allowed);
        chunk->kernels->fill_outside(view + (size_t)slice * 64 * 64, allowed, sit_slice_rows(after),
                                     SIT_SCORE_NONE);
    }
}

static sit_bitboard promoting_squares(const sit_layout *layout, int axis) {
    sit_man man = layout->man[axis];
    return sit_promoting_squares(man.color, man.piece, layout->material.men[man.color][man.piece]);
}

/* Takes in the promotions that may attack, or else the others. */
static void raise_along_axis(const sit_promoting_chunk *chunk, int axis, bool may_attack,
                             const sit_score *view, sit_score *best) {
    const sit_layout *layout = chunk->layout;
    sit_bitboard squares = promoting_squares(layout, axis);
    size_t stride = (size_t)1 << sit_axis_shift(layout, axis);
    for (size_t base = 0; base < sit_chunk_positions(layout); base += 64 * stride)
        for (sit_bitboard pawns = squares; pawns;) {
            int pawn = sit_pop(&pawns);
            sit_score *to = best + base + pawn * stride;
            sit_bitboard targets = sit_free_targets(chunk->rules->may_attack, pawn);
            if (!may_attack)
                targets ^= sit_promotion_targets(pawn);
            while (targets) {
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
                sit_position position =
                    sit_position_under(rules, sit_position_at(layout, king, index, side));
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
        /* Those that may attack go first, while the view still has the positions they reach. */
        if (chunk->rules->may_attack != SIT_ATTACK_NEVER) {
            drop_barred(chunk, &after, axis, true, view);
            raise_along_axis(chunk, axis, true, view, best);
        }
        drop_barred(chunk, &after, axis, false, view);
        raise_along_axis(chunk, axis, false, view, best);
    }
    if (sit_rules_promotion_stalemate(chunk->rules, layout->material, chunk->side))
        add_promotion_stalemates(chunk, best);
    return SIT_OK;
}
