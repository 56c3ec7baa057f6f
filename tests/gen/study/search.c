/* The bitmaps, against each kind's definition applied to the ranked moves of one position at a
 * time.
 */
#include "gen/study/search.h"
#include "core/fen.h"
#include "gen/study/filter.h"
#include "probe/root.h"
#include "tests/gen/study/tables.h"

static sitb_root root_of(sit_set *set, const sit_position *position) {
    sit_game game = {.state = {.position = *position}};
    sit_clocks_settle(&game.state.clocks, &set->rules, position);
    sit_prober prober;
    sit_prober_init(&prober, set, NULL);
    sitb_root root;
    if (sit_probe_root(&prober, &game, &root) != SIT_OK || root.answer.result == SITB_UNKNOWN)
        cr_assert_fail("no answer");
    return root;
}

static int outcome(sitb_result result) { return (result == SITB_WIN) - (result == SITB_LOSS); }

static bool is_zugzwang(sit_set *set, const sit_position *position, int with_move) {
    sit_position turned = *position;
    turned.to_move = sit_opponent(turned.to_move);
    if (sit_in_check(position))
        return false;
    int other = outcome(root_of(set, &turned).answer.result);
    return -other > with_move && -with_move > other;
}

static bool is_detour(const sit_search *search, const sit_position *position,
                      const sitb_root *root) {
    sitb_root free_root = root_of(search->unlimited, position);
    for (int i = 0; i < free_root.move_count; i++) {
        const sitb_root_move *fast = &free_root.moves[i];
        if (fast->result != SITB_WIN || fast->after.dtm_plies + 1 != free_root.answer.dtm_plies)
            continue;
        for (int j = 0; j < root->move_count; j++)
            if (sit_move_equal(sit_move_of(fast->move), sit_move_of(root->moves[j].move)) &&
                root->moves[j].result == SITB_WIN)
                return false;
    }
    return true;
}

static bool is_of_kind(const sit_search *search, const sit_position *position) {
    sitb_root root = root_of(search->set, position);
    int own = outcome(root.answer.result);
    int keeping = 0;
    int promotions = 0;
    for (int i = 0; i < root.move_count; i++) {
        keeping += outcome(root.moves[i].result) == own;
        promotions += root.moves[i].move.promotes;
    }
    switch (search->kind) {
    case SIT_ZUGZWANG:
        return is_zugzwang(search->set, position, own);
    case SIT_ONLY_MOVE:
        return own >= 0 && root.move_count > 1 && keeping == 1;
    case SIT_ONLY_PROMOTION:
        return own > 0 && keeping == 1 && promotions > 1 && root.moves[0].move.promotes;
    case SIT_DETOUR:
        return own > 0 && is_detour(search, position, &root);
    default:
        return own == 0 && root.answer.result != SITB_DRAW;
    }
}

/* Compares every position with the kings where they stand in `fen`, of which some must be found. */
static void expect_as_defined(sit_search_kind kind, const char *rules, const char *fen) {
    sit_state state;
    cr_assert_eq(sit_fen_parse(fen, sit_rules_builtin("unlimited"), &state, NULL), SIT_OK);
    sit_material material = sit_position_material(&state.position);
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_search search = {.kind = kind,
                         .set = set_of(rules, sit_material_name(material, name)),
                         .unlimited = set_of("unlimited", name),
                         .pool = pool_of(2),
                         .results = SIT_EVERY_RESULT};
    sit_filter filter;
    cr_assert_eq(sit_filter_open(&filter, &search, material, NULL), SIT_OK);
    sit_placing placing =
        sit_layout_place(&filter.scan.layout, sit_king_square(&state.position, SIT_WHITE),
                         sit_king_square(&state.position, SIT_BLACK));
    sit_scan_chunk chunk = sit_scan_chunk_at(&filter.scan, 0, placing.chunk);
    int hits = 0;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        uint64_t found[64] = {0};
        uint64_t legal[64] = {0};
        bool possible = false;
        cr_assert_eq(sit_filter_turn_to(&filter, side, &possible, NULL), SIT_OK);
        if (possible)
            cr_assert_eq(sit_filter_chunk(&filter, &chunk, side, found, NULL), SIT_OK);
        sit_scan_placements(&chunk, side, legal);
        for (size_t row = 0; row < chunk.rows; row++)
            while (legal[row]) {
                size_t bit = (size_t)sit_pop(&legal[row]);
                sit_position position =
                    sit_position_at(chunk.layout, chunk.king, 64 * row + bit, side);
                char text[SIT_FEN_BYTES];
                bool is_found = found[row] >> bit & 1;
                hits += is_found;
                if (is_found != is_of_kind(&search, &position))
                    cr_assert_fail("%s under %s: %s", sit_search_kind_name(kind), rules,
                                   sit_fen_write_position(&position, text));
            }
    }
    cr_expect_gt(hits, 0, "%s under %s near %s", sit_search_kind_name(kind), rules, fen);
    sit_filter_close(&filter);
    sit_pool_free(search.pool);
    sit_set_close(search.set);
    sit_set_close(search.unlimited);
}

Test(search, zugzwangs_are_as_defined) {
    expect_as_defined(SIT_ZUGZWANG, "classic", "KS6/F7/2k5/8/8/8/8/8 w");
}

Test(search, only_moves_are_as_defined) {
    expect_as_defined(SIT_ONLY_MOVE, "classic", "8/8/8/8/8/8/F6S/K1k5 w");
    expect_as_defined(SIT_ONLY_MOVE, "fairy", "7n/7R/8/8/8/2K5/8/1k6 w");
    expect_as_defined(SIT_ONLY_MOVE, "fairy", "1k6/7r/2K5/8/8/7P/8/8 b");
    expect_as_defined(SIT_ONLY_MOVE, "fairy", "8/8/8/8/8/2N5/2R5/k1K5 w");
}

/* A move then leaves the halfmove clock at 1, which the tables' fresh clocks do not show. */
Test(search, only_moves_respect_a_move_rule_that_binds) {
    const char *rules[] = {"base = unlimited\n[draws]\nmove_rule = 9\n",
                           "base = fairy\n[draws]\nmove_rule = 9\n"};
    for (int i = 0; i < 2; i++)
        expect_as_defined(SIT_ONLY_MOVE, rules[i], "8/8/5R2/8/8/k7/8/1K6 w");
}

Test(search, knows_counts_with_pawns_and_the_automatic_stalemate) {
    expect_as_defined(SIT_ONLY_MOVE, "cutechess", "8/8/8/8/8/1R6/p7/k1K5 w");
    expect_as_defined(SIT_ONLY_MOVE, "federation", "1N6/3P4/8/8/8/8/8/K1k5 b");
    expect_as_defined(SIT_ONLY_MOVE, "cutechess", "K7/P7/1k6/7S/8/8/8/8 w");
    expect_as_defined(SIT_DETOUR, "cutechess", "8/6S1/7P/7k/8/7K/8/8 w");
}

Test(search, only_promotions_are_as_defined) {
    expect_as_defined(SIT_ONLY_PROMOTION, "classic", "S1P5/8/1k6/8/8/6K1/8/8 w");
}

Test(search, spoiled_wins_are_as_defined) {
    expect_as_defined(SIT_SPOILED, "classic", "7S/8/8/8/8/kP6/8/K7 w");
}

Test(search, detours_are_as_defined) {
    expect_as_defined(SIT_DETOUR, "classic", "8/6S1/7P/7k/8/7K/8/8 w");
    expect_as_defined(SIT_DETOUR, "base = unlimited\n[draws]\nmove_rule = 9\n",
                      "8/8/8/8/8/R7/8/nK2k3 w");
}

/* Every position listed, and all their twins. */
typedef struct {
    bool eightfold, colours, zugzwang;
    size_t count;
    sit_position twins[1 << 12];
} listing;

static sit_position transformed(const sit_position *position, int symmetry) {
    sit_position image = {.to_move = position->to_move};
    for (sit_bitboard men = sit_occupied(position); men;) {
        int square = sit_pop(&men);
        sit_put(&image, sit_color_at(position, square), sit_piece_at(position, square),
                sit_transform(symmetry, square));
    }
    return image;
}

static sit_status add_twins(void *context, const sit_position *position, bool *enough,
                            sit_error *error) {
    (void)error;
    *enough = false;
    listing *all = context;
    size_t before = all->count;
    for (int image = 0; image < (all->eightfold ? 8 : 2) << all->colours; image++) {
        sit_position twin = transformed(position, image >> all->colours);
        if (image & all->colours)
            twin = sit_position_color_swapped(&twin);
        if (all->zugzwang)
            twin.to_move = SIT_WHITE;
        size_t at = 0;
        while (at < all->count && !sit_position_equal(&all->twins[at], &twin))
            at++;
        cr_assert(at >= before && at < sizeof all->twins / sizeof *all->twins);
        all->twins[at] = twin;
        all->count += at == all->count;
    }
    return SIT_OK;
}

Test(search, lists_one_of_each_set_of_twins) {
    const struct {
        const char *material;
        sit_search_kind kind;
        bool eightfold, colours;
    } cases[] = {{"KRvKN", SIT_ZUGZWANG, true, false}, {"KSFvK", SIT_ZUGZWANG, false, false},
                 {"KNNvK", SIT_LONGEST, true, false},  {"KRvKR", SIT_LONGEST, true, true},
                 {"KSvKS", SIT_LONGEST, false, true},  {"KSvKS", SIT_ZUGZWANG, false, true}};
    sit_set *set = set_of("unlimited", NULL);
    sit_pool *pool = pool_of(2);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        static listing all;
        all = (listing){.eightfold = cases[i].eightfold,
                        .colours = cases[i].colours,
                        .zugzwang = cases[i].kind == SIT_ZUGZWANG};
        sit_search search = {.kind = cases[i].kind,
                             .set = set,
                             .pool = pool,
                             .to_move = {true, true},
                             .results = SIT_EVERY_RESULT,
                             .on_position = add_twins,
                             .context = &all};
        uint64_t placements = 0;
        cr_assert_eq(sit_search_run(&search, material_of(cases[i].material), &placements, NULL),
                     SIT_OK);
        cr_expect(placements && placements == all.count, "%s: %zu of %zu", cases[i].material,
                  all.count, (size_t)placements);
    }
    sit_pool_free(pool);
    sit_set_close(set);
}
