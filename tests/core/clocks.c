#include "core/fen.h"
#include "core/notation.h"
#include "tests/support/positions.h"
#include "tests/support/tsv.h"

#include <criterion/criterion.h>

static sit_state after_moves(const char *rules, const char *fen, const char *moves) {
    sit_state state = test_state(rules, fen);
    for (;;) {
        sit_move move;
        bool found = false;
        cr_assert_eq(sit_move_parse_next(&state.position, &moves, &move, &found, NULL), SIT_OK);
        if (!found)
            return state;
        sit_state_play(&state, sit_rules_builtin(rules), move);
    }
}

Test(clocks, counting_equals_fairy_stockfish) {
    tsv data = tsv_read("counting.tsv");
    for (int i = 0; i < 2 * data.rows; i++) {
        const char *rules = i % 2 ? "classic" : "fairy";
        const char **cell = data.cell[i / 2];
        sit_state state = after_moves(rules, cell[0], cell[1]);
        char fen[SIT_FEN_BYTES];
        cr_expect_str_eq(sit_fen_write(&state, fen), cell[2], "%s: %s", cell[4], fen);
        sit_game_end end;
        const char *result = "*";
        if (sit_game_over(sit_rules_builtin(rules), &state.position, &state.clocks, &end))
            result = end.checkmate ? "1-0" : "1/2-1/2";
        cr_expect_str_eq(result, cell[3], "%s", cell[4]);
    }
}

Test(clocks, only_a_capture_fixes_an_unknown_halfmove_clock) {
    const char *fen = "8/8/8/4k3/4R3/8/8/KSF5 b - 32 10 1";
    sit_clocks quiet = after_moves("fairy", fen, "Kd5").clocks;
    cr_expect(quiet.halfmove_unknown && quiet.halfmove == 12);
    sit_clocks capture = after_moves("fairy", fen, "Kxe4 Ka2").clocks;
    cr_expect(!capture.halfmove_unknown && capture.halfmove == 1);
}

Test(clocks, how_a_game_ends) {
    static const struct {
        const char *rules, *fen;
        bool checkmate;
        sit_draw_rule drawn_by;
    } cases[] = {
        {"classic", "7k/8/8/n7/8/8/8/R3K3 w", false, SIT_BY_MATERIAL},
        {"classic", "r3k3/8/8/8/N7/8/8/7K w", false, SIT_BY_MATERIAL},
        {"fairy", "7k/8/8/n7/8/8/8/R3K3 w", false, SIT_NO_DRAW_RULE},
        {"classic", "R6k/8/6K1/8/8/8/8/n7 b", true, SIT_NO_DRAW_RULE},
        {"classic", "7k/6R1/5K2/8/8/8/8/8 b", false, SIT_BY_STALEMATE},
        {"fairy", "7k/8/8/n7/8/8/8/R3K3 w - - 99 1", false, SIT_NO_DRAW_RULE},
        {"fairy", "7k/8/8/n7/8/8/8/R3K3 w - - 100 1", false, SIT_BY_MOVE_RULE},
        {"fairy", "R6k/8/6K1/8/8/8/8/n7 b - - 100 1", true, SIT_NO_DRAW_RULE},
        {"fairy", "7k/8/8/8/8/8/8/NF2K3 b - 128 128 1", false, SIT_NO_DRAW_RULE},
        {"fairy", "7k/8/8/8/8/8/8/NF2K3 w - 128 129 1", false, SIT_BY_COUNT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_state state = test_state(cases[i].rules, cases[i].fen);
        sit_game_end end;
        sit_game_over(sit_rules_builtin(cases[i].rules), &state.position, &state.clocks, &end);
        cr_expect(end.checkmate == cases[i].checkmate && end.drawn_by == cases[i].drawn_by, "%s",
                  cases[i].fen);
    }
}

static bool may_claim(const char *rules, const char *fen) {
    sit_state state = test_state(rules, fen);
    return sit_may_claim_draw(sit_rules_builtin(rules), &state.position);
}

Test(clocks, promotion_stalemate) {
    cr_expect(may_claim("fairy", "1k4PK/3r4/8/8/8/8/8/8 w"));
    cr_expect_not(may_claim("classic", "1k4PK/3r4/8/8/8/8/8/8 w"));
    cr_expect_not(may_claim("fairy", "1k4PK/8/3r4/8/8/8/8/8 w"), "the king can move");
    cr_expect_not(may_claim("fairy", "1k4PK/6r1/5f2/8/8/8/8/7r w"), "in check");
    cr_expect_not(may_claim("fairy", "8/8/4p3/4P3/2p5/2P3p1/5k2/7K w"), "two pawns");
}

#define ROOK "7k/8/8/8/8/8/8/R3K3 "
#define KNIGHT "7k/8/8/8/8/8/8/NF2K3 "

Test(clocks, what_is_left_of_each_limit) {
    const struct {
        const char *rules, *fen;
        int of_count;    /* -1 where none runs */
        int least, most; /* of the move rule */
    } cases[] = {
        {"classic", ROOK "b", 33, SIT_NO_LIMIT, SIT_NO_LIMIT},
        {"classic", ROOK "w - 88 57 1", 32, SIT_NO_LIMIT, SIT_NO_LIMIT},
        {"classic", ROOK "b - 32 40 1", 0, SIT_NO_LIMIT, SIT_NO_LIMIT},
        {"fairy", ROOK "w - - 69 1", -1, 31, 31},
        {"fairy", ROOK "w - - 100 1", -1, 0, 0},
        {"fairy", KNIGHT "b - 128 28 1", 101, 71, 100},
        {"fairy", KNIGHT "b - 128 120 1", 9, 1, 100},
        {"fairy", KNIGHT "b - 128 30 1 hmvc 30;", 99, 70, 70},
        {"federation", "7k/8/8/8/8/P7/8/R3K3 b - - 4 1", 33, 96, 96},
        {"cutechess", "7k/8/8/8/8/P7/8/R3K3 b", 129, 100, 100},
        {"fairy", "7k/8/8/8/8/P7/8/R3K3 b", -1, 100, 100},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const sit_rules *rules = sit_rules_builtin(cases[i].rules);
        sit_clocks clocks = test_state(cases[i].rules, cases[i].fen).clocks;
        cr_expect_eq(clocks.count_limit_plies ? sit_count_plies_left(&clocks) : -1,
                     cases[i].of_count, "case %zu", i);
        cr_expect(sit_mate_fits(rules, &clocks, cases[i].least), "case %zu", i);
        cr_expect(!sit_mate_fits(rules, &clocks, cases[i].least + 1), "case %zu", i);
        cr_expect_eq(sit_move_rule_plies_left(rules, &clocks, sit_clocks_least_halfmove(&clocks)),
                     cases[i].most, "case %zu", i);
    }
}

Test(clocks, a_count_that_stops_the_move_rule_must_start_in_time) {
    sit_rules rules = *sit_rules_builtin("federation");
    rules.stops_move_rule = true;
    sit_position position = test_state("federation", ROOK "b").position;
    sit_clocks in_time = {.halfmove = 99};
    sit_clocks_settle(&in_time, &rules, &position);
    cr_expect_eq(in_time.count_limit_plies, 32);
    in_time.halfmove = 120;
    cr_expect(!sit_game_over(&rules, &position, &in_time, NULL));

    sit_clocks late = {.halfmove = 100};
    sit_clocks_settle(&late, &rules, &position);
    cr_expect_eq(late.count_limit_plies, 0);
    cr_expect_eq(sit_limit_passed(&rules, &late), SIT_BY_MOVE_RULE);
}

Test(clocks, quiet_moves_raise_the_least_that_an_unknown_clock_can_be) {
    const sit_rules *fairy = sit_rules_builtin("fairy");
    sit_state state = test_state("fairy", KNIGHT "b - 400 10 1");
    for (int ply = 1; ply <= 100; ply++) {
        cr_assert_eq(sit_limit_passed(fairy, &state.clocks), SIT_NO_DRAW_RULE, "ply %d", ply);
        sit_clocks_advance(&state.clocks, fairy, &state.position, false);
    }
    cr_expect_eq(sit_limit_passed(fairy, &state.clocks), SIT_BY_MOVE_RULE);
}
