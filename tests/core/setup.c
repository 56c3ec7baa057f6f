#include "core/setup.h"

#include "core/fen.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <string.h>

static const sit_rules *fairy(void) { return sit_rules_builtin("fairy"); }

static sit_setup setup_of(const char *fen) {
    sit_setup setup;
    sit_error error;
    cr_assert_eq(sit_setup_parse_fen(fen, fairy(), &setup, &error), SIT_OK, "%s", error.message);
    return setup;
}

static long perft(const sit_setup *setup, int depth) {
    sit_setup_move_list list;
    long nodes = 0;
    sit_setup_legal_moves(setup, &list);
    for (int i = 0; i < list.count && depth > 1; i++) {
        sit_setup after = *setup;
        sit_setup_play(&after, fairy(), list.moves[i]);
        nodes += perft(&after, depth - 1);
    }
    return depth > 1 ? nodes : list.count;
}

/* The numbers are those of Fairy-Stockfish's `go perft`. */
Test(setup, counts_the_moves_that_fairy_stockfish_counts) {
    static const struct {
        const char *fen;
        int depth;
        long nodes;
    } rows[] = {
        {"8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] w - - 0 1", 3, 580096},
        {"r3k2r/1ssfn3/4pppp/pppp4/4PPPP/PPPP4/3NFSS1/R3K3[RNn] w - - 0 7", 5, 2292594},
        {"4k3/8/8/8/8/8/8/4K3[RNrs] w - - 0 1", 5, 1647760},
        {"4k3/8/8/8/8/8/8/R3K3[n] w - - 0 1", 4, 49183},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        sit_setup setup = setup_of(rows[i].fen);
        cr_expect_eq(perft(&setup, rows[i].depth), rows[i].nodes, "%s", rows[i].fen);
    }
}

Test(setup, any_sixteen_drops_give_a_legal_position_and_read_back) {
    for (uint64_t game = 0; game < 200; game++) {
        uint64_t seed = game;
        sit_setup setup = setup_of(SIT_START_FEN);
        for (int ply = 0; ply < 16; ply++) {
            cr_assert_not(sit_setup_is_over(&setup));
            sit_setup_move_list list;
            uint32_t count = (uint32_t)sit_setup_legal_moves(&setup, &list);
            sit_setup_move drop = list.moves[test_random(&seed, count)];
            sit_setup_move read;
            char text[SIT_MOVE_TEXT_BYTES];
            cr_assert_eq(sit_setup_move_parse(&setup, sit_setup_move_uci(drop, text), &read, NULL),
                         SIT_OK);
            cr_assert(read.dropped == drop.dropped && read.move.to == drop.move.to, "%s", text);
            sit_setup_play(&setup, fairy(), drop);
        }
        char fen[SIT_FEN_BYTES];
        cr_assert(sit_setup_is_over(&setup));
        cr_assert_eq(sit_position_check(&setup.state.position, NULL), SIT_OK);
        cr_assert_eq(sit_count(sit_occupied(&setup.state.position)), 32);
        cr_assert(strstr(sit_fen_write(&setup.state, fen), " w - - 0 9"), "%s", fen);
    }
}

Test(setup, refuses_drops_that_break_the_rules) {
    static const char *const moves[] = {"R@a2", "K@a4", "K@a3", "P@a2", "X@a1",
                                        "K@i1", "K@a0", "K@",   "a3a4", ""};
    sit_setup setup = setup_of(SIT_START_FEN);
    sit_setup_move move;
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
        cr_expect_eq(sit_setup_move_parse(&setup, moves[i], &move, NULL), SIT_BAD_INPUT, "%s",
                     moves[i]);
    cr_assert_eq(sit_setup_move_parse(&setup, "k@E2", &move, NULL), SIT_OK);
    cr_assert(move.dropped == SIT_KING && move.move.to == 12);
}

Test(setup, names_what_is_wrong_with_a_hand) {
    static const char *const rows[][2] = {
        {"4k3/8/8/8/8/8/8/4K3[K] w", "second king"},
        {"4k3/8/8/8/8/8/8/8[R] w", "no king"},
        {"4k3/8/8/8/8/8/8/4K3[RRR] w", "too many rooks"},
        {"4k3/8/8/8/8/8/8/4K3[P] w", "a pocket holds"},
        {"4k3/8/8/8/8/8/8/4K3[R w", "a pocket holds"},
        {"4k3/8/8/8/8/8/P7/4K3[R] w", "third rank"},
        {"4k3/8/8/8/8/8/8/K3R3[R] w", "in check"},
        {"4k3/8/8/8/8/8/8/4K3[R] w - 32 1 1", "count"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        sit_setup setup;
        sit_error error;
        cr_assert_eq(sit_setup_parse_fen(rows[i][0], fairy(), &setup, &error), SIT_BAD_INPUT);
        cr_expect(strstr(error.message, rows[i][1]), "%s: %s", rows[i][0], error.message);
    }
}

Test(setup, the_count_starts_with_the_last_drop) {
    sit_setup setup = setup_of("4k3/8/8/8/8/8/8/4K3/R w - - 7 1");
    sit_setup_move move;
    char fen[SIT_FEN_BYTES];
    cr_assert_eq(sit_setup_move_parse(&setup, "R@a1", &move, NULL), SIT_OK);
    sit_setup_play(&setup, fairy(), move);
    cr_assert_str_eq(sit_fen_write(&setup.state, fen), "4k3/8/8/8/8/8/8/R3K3[] b - 32 0 1");
    cr_assert_eq(setup.state.clocks.halfmove, 0);
}
