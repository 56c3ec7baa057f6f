/* Whole games, played by the first ranked move. */
#include "tests/probe/sets.h"

enum { MOST_PLIES = 1024 };

static const char *const endings[] = {"KRvK",  "KSFvK", "KNFvK", "KRSvK", "KNNvK", "KSSvK", "KRvKS",
                                      "KRvKN", "KRvKP", "KSPvK", "KNPvK", "KPvKP", "KSvKP"};

typedef struct {
    sitb_position positions[MOST_PLIES + 1];
    size_t plies;
    sitb_root root; /* of the last position */
} game;

/* With a `seed`, the side that moves second plays at random. */
static void play(sitb_set *set, sitb_position start, size_t most_plies, uint64_t *seed, game *g) {
    g->positions[0] = start;
    for (g->plies = 0;; g->plies++) {
        const sitb_position *now = &g->positions[g->plies];
        ASSERT_OK(sitb_probe_root(set, now, g->positions, g->plies, &g->root, &error));
        cr_assert(g->root.guided, "%s", fen_of(now));
        if (g->root.answer.game_over || g->root.answer.claim_draw || g->plies == most_plies)
            return;
        size_t choice = seed && g->plies % 2 ? test_random(seed, g->root.move_count) : 0;
        g->positions[g->plies + 1] = position_after(set, *now, g->root.moves[choice].move);
    }
}

static bool first_side_mated(const game *g) {
    return g->root.answer.checkmate && g->plies % 2 == 0;
}

static void assert_ends_as_promised(const game *g, sitb_result promised) {
    cr_assert(g->root.answer.checkmate, "%s is not won", fen_of(&g->positions[0]));
    cr_assert_eq(first_side_mated(g), promised == SITB_LOSS, "%s", fen_of(&g->positions[0]));
}

static bool is_decisive(sitb_result result) { return result == SITB_WIN || result == SITB_LOSS; }

static void check_mates_in_dtm(const char *rules) {
    static game g;
    sitb_set *set = open_full_set(rules, 0);
    uint64_t seed = 1;
    int games = 0;
    for (size_t i = 0; i < 40 * COUNT_OF(endings); i++) {
        sitb_position start = random_position_of(set, endings[i % COUNT_OF(endings)], &seed);
        sitb_answer answer = answer_of(set, &start);
        if (!is_decisive(answer.result))
            continue;
        play(set, start, MOST_PLIES, NULL, &g);
        assert_ends_as_promised(&g, answer.result);
        cr_assert_eq(g.plies, (size_t)answer.dtm_plies, "%s", fen_of(&start));

        sitb_move line[MOST_PLIES];
        size_t length = 0;
        ASSERT_OK(sitb_probe_line(set, &start, NULL, 0, line, MOST_PLIES, &length, &error));
        cr_assert_eq(length, g.plies);
        for (size_t ply = 0; ply < length; ply++) {
            start = position_after(set, start, line[ply]);
            cr_assert_arr_eq(&start, &g.positions[ply + 1], sizeof start);
        }
        games++;
    }
    cr_assert_gt(games, 150);
    sitb_close(set);
}

Test(play, mates_in_exactly_dtm_plies_under_classic) { check_mates_in_dtm("classic"); }
Test(play, mates_in_exactly_dtm_plies_under_unlimited) { check_mates_in_dtm("unlimited"); }

/* Runs the halfmove clock up as far as the result survives, so that no ply can be wasted. */
static sitb_position with_no_time_to_spare(sitb_set *set, sitb_position position) {
    sitb_position later = position;
    while (++later.halfmove_clock < 100 && is_decisive(result_of(set, &later)))
        position = later;
    return position;
}

static void check_wins_inside_limits(sitb_set *set) {
    static game g;
    uint64_t seed = 2;
    int games = 0;
    for (size_t i = 0; i < 40 * COUNT_OF(endings); i++) {
        sitb_position start = random_position_of(set, endings[i % COUNT_OF(endings)], &seed);
        sitb_result result = result_of(set, &start);
        if (!is_decisive(result))
            continue;
        if (i % 2)
            start = with_no_time_to_spare(set, start);
        play(set, start, MOST_PLIES, result == SITB_WIN && i % 3 == 0 ? &seed : NULL, &g);
        assert_ends_as_promised(&g, result);
        games++;
    }
    cr_assert_gt(games, 150);
    sitb_close(set);
}

Test(play, wins_inside_every_limit_under_fairy) {
    check_wins_inside_limits(open_full_set("fairy", 0));
}

Test(play, wins_inside_every_limit_where_pawns_are_counted) {
    check_wins_inside_limits(open_full_set("federation", 0));
    check_wins_inside_limits(open_full_set("cutechess", 0));
}

Test(play, wins_under_fairy_with_dtm_only_where_a_count_can_run) {
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "*.wdl");
    partial_set_link(&partial, "*.dtz");
    partial_set_link(&partial, "*[RNSF]vK.dt[mh]");
    check_wins_inside_limits(partial_set_open(&partial));
}

Test(play, wins_under_fairy_without_dtz_where_the_mate_fits_the_move_rule) {
    static game g;
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "*.wdl");
    partial_set_link(&partial, "*.dtm");
    sitb_set *set = partial_set_open(&partial);
    uint64_t seed = 3;
    int games = 0;
    for (int i = 0; i < 100; i++) {
        sitb_position start = random_position_of(set, i % 2 ? "KRvKS" : "KRvKP", &seed);
        sitb_answer answer = answer_of(set, &start);
        if (answer.result != SITB_WIN || answer.dtm_plies > 90)
            continue;
        start.halfmove_clock = 5;
        play(set, start, MOST_PLIES, NULL, &g);
        assert_ends_as_promised(&g, SITB_WIN);
        games++;
    }
    cr_assert_gt(games, 10);
    sitb_close(set);
}

Test(play, never_loses_a_drawn_position) {
    static game g;
    const char *const rule_sets[] = {"classic", "fairy"};
    uint64_t seed = 4;
    int games = 0;
    for (size_t r = 0; r < COUNT_OF(rule_sets); r++) {
        sitb_set *set = open_full_set(rule_sets[r], 0);
        for (size_t i = 0; i < 20 * COUNT_OF(endings); i++) {
            sitb_position start = random_position_of(set, endings[i % COUNT_OF(endings)], &seed);
            if (is_decisive(result_of(set, &start)))
                continue;
            play(set, start, 60, i % 2 ? &seed : NULL, &g);
            sitb_result last = g.root.answer.result;
            cr_assert_neq(last, g.plies % 2 ? SITB_WIN : SITB_LOSS, "%s", fen_of(&start));
            games++;
        }
        sitb_close(set);
    }
    cr_assert_gt(games, 150);
}

Test(play, moves_are_in_the_order_of_their_results) {
    sitb_set *set = open_full_set("fairy", 0);
    uint64_t seed = 5;
    int cursed_between = 0;
    for (size_t i = 0; i < 100 * COUNT_OF(endings); i++) {
        sitb_position position = random_position_of(set, endings[i % COUNT_OF(endings)], &seed);
        position.halfmove_clock = (int32_t)test_random(&seed, 100);
        sitb_root root;
        ASSERT_OK(sitb_probe_root(set, &position, NULL, 0, &root, &error));
        if (!root.move_count || root.answer.claim_draw)
            continue;
        const sitb_root_move *moves = root.moves;
        cr_assert_eq(moves[0].rank, 1);
        if (is_decisive(root.answer.result) || root.answer.result == SITB_DRAW)
            cr_assert_eq(moves[0].result, root.answer.result, "%s", fen_of(&position));
        for (int m = 1; m < root.move_count; m++) {
            cr_assert_leq(moves[m].result, moves[m - 1].result, "%s", fen_of(&position));
            cr_assert(moves[m].rank == m + 1 || (moves[m].rank == moves[m - 1].rank &&
                                                 moves[m].result == moves[m - 1].result));
            cursed_between += moves[0].result == SITB_WIN && moves[m].result == SITB_DRAW &&
                              moves[m - 1].result == SITB_CURSED_WIN;
        }
    }
    cr_assert_gt(cursed_between, 0);
    sitb_close(set);
}
