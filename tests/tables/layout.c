/* The index and its sets of positions against the plain rules, with up to eight men. */
#include "tables/index/rearrange.h"
#include "tables/index/slice_sets.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

static sit_layout layout_of(const char *name) {
    sit_layout layout;
    sit_layout_init(&layout, test_material(name));
    return layout;
}

Test(layout, chunks_stand_for_every_pair_of_kings) {
    const sit_layout layouts[] = {layout_of("KRvK"), layout_of("KSvK")};
    cr_expect_eq(layouts[0].chunks, 462);
    cr_expect_eq(layouts[1].chunks, 1806);
    for (int i = 0; i < 2; i++) {
        int pairs[1806] = {0};
        int king[2];
        for (int white = 0; white < 64; white++)
            for (int black = 0; black < 64; black++) {
                if (white == black || sit_open_attacks[SIT_WHITE][SIT_KING][white] & sit_bit(black))
                    continue;
                sit_placing placing = sit_layout_place(&layouts[i], white, black);
                sit_chunk_kings(&layouts[i], placing.chunk, king);
                cr_assert_eq(king[SIT_WHITE], sit_transform(placing.symmetry, white));
                cr_assert_eq(king[SIT_BLACK], sit_transform(placing.symmetry, black));
                pairs[placing.chunk]++;
            }
        for (uint32_t chunk = 0; chunk < layouts[i].chunks; chunk++) {
            sit_chunk_kings(&layouts[i], chunk, king);
            cr_assert_eq(pairs[chunk], sit_chunk_weight(&layouts[i], king));
        }
    }
}

Test(layout, safe_positions_are_the_legal_ones) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 300; trial++) {
        sit_layout layout;
        sit_layout_init(&layout, test_random_material(&seed, 3 + trial % 6));
        for (uint32_t turns = test_random(&seed, 24); turns > 0; turns--)
            sit_layout_next_order(&layout);
        int king[2];
        sit_chunk_kings(&layout, test_random(&seed, layout.chunks), king);
        uint32_t slice = test_random(&seed, sit_chunk_slices(&layout));
        sit_color side = test_random(&seed, 2);
        sit_slice at = sit_slice_at(&layout, king, slice);
        uint64_t safe[64];
        sit_slice_safe(&layout, &at, sit_opponent(side), safe);
        int faults = 0;
        for (size_t i = 0; i < 64 * (size_t)sit_slice_rows(&layout); i++) {
            sit_position position = sit_position_at(&layout, king, (size_t)slice << 12 | i, side);
            bool legal = sit_count(sit_occupied(&position)) == layout.axes + 2 &&
                         sit_position_check(&position, NULL) == SIT_OK;
            faults += legal != (safe[i / 64] >> i % 64 & 1);
        }
        cr_assert_eq(faults, 0, "trial %d", trial);
    }
}

static sit_score label(size_t a, size_t b, size_t c) {
    return (sit_score)(1 + (a * 4099 + b * 67 + c) % 32749);
}

Test(layout, rearranging_follows_each_man_through_each_symmetry) {
    sit_layout layout = layout_of("KRNvKF");
    sit_score *from = test_keep(malloc(2 * sit_chunk_positions(&layout) * sizeof *from));
    sit_score *to = from + sit_chunk_positions(&layout);
    for (size_t i = 0; i < sit_chunk_positions(&layout); i++)
        from[i] = label(i >> 12, i >> 6 & 63, i & 63);
    sit_layout order = layout;
    int orders = 0;
    do {
        for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++) {
            sit_rearrange(&layout, from, order.man, symmetry, to);
            int faults = 0;
            for (size_t i = 0; i < sit_chunk_positions(&layout); i++) {
                size_t square[SIT_PIECE_KINDS] = {0};
                for (int axis = 0; axis < 3; axis++)
                    square[order.man[axis].piece] =
                        (size_t)sit_transform(symmetry, (int)(i >> 6 * (2 - axis) & 63));
                faults += to[i] != label(square[SIT_GENERAL], square[SIT_KNIGHT], square[SIT_ROOK]);
            }
            cr_assert_eq(faults, 0, "order %d, symmetry %d", orders, symmetry);
        }
        orders++;
    } while (sit_layout_next_order(&order));
    cr_expect_eq(orders, 6);
}

Test(layout, three_like_men_unfold_into_every_order) {
    sit_layout layout = layout_of("KPPPvK");
    sit_score(*scores)[64][64] = test_keep(calloc(64, sizeof *scores));
    for (size_t a = 0; a < 64; a++)
        for (size_t b = a + 1; b < 64; b++)
            for (size_t c = b + 1; c < 64; c++)
                scores[a][b][c] = label(a, b, c);
    sit_unfold_like_men(&layout, &scores[0][0][0]);
    int faults = 0;
    for (size_t a = 0; a < 64; a++)
        for (size_t b = a + 1; b < 64; b++)
            for (size_t c = b + 1; c < 64; c++) {
                const sit_score orders[] = {scores[a][b][c], scores[a][c][b], scores[b][a][c],
                                            scores[b][c][a], scores[c][a][b], scores[c][b][a]};
                for (int i = 0; i < 6; i++)
                    faults += orders[i] != label(a, b, c);
            }
    cr_expect_eq(faults, 0);
}
