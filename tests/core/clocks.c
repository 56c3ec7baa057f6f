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

Test(clocks, mates_against_the_limits) {
    static const struct {
        const char *rules, *fen;
        int halfmove; /* -1 for as in the FEN */
        int dtm;
        bool lesser_force_wins;
        sit_timing timing;
        sit_draw_rule limit;
    } cases[] = {
#define ROOK "7k/8/8/8/8/8/8/R3K3 "
#define KNIGHT "7k/8/8/8/8/8/8/NF2K3 "
        {"classic", ROOK "w", -1, 33, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"classic", ROOK "w", -1, 35, false, SIT_TOO_LATE, SIT_BY_COUNT},
        {"classic", ROOK "b", -1, 32, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"classic", ROOK "b", -1, 34, false, SIT_TOO_LATE, SIT_BY_COUNT},
        {"classic", ROOK "w - 88 57 1", -1, 31, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"classic", ROOK "w - 88 59 1", -1, 31, false, SIT_TOO_LATE, SIT_BY_COUNT},
        {"classic", ROOK "b - 32 40 1", -1, 0, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"fairy", ROOK "w", 69, 31, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"fairy", ROOK "w", 70, 31, false, SIT_TOO_LATE, SIT_BY_MOVE_RULE},
        {"fairy", ROOK "w", 70, 31, true, SIT_MAYBE_IN_TIME, SIT_BY_MOVE_RULE},
        {"fairy", ROOK "w", 70, 35, true, SIT_TOO_LATE, SIT_BY_COUNT},
        {"fairy", ROOK "w", 100, 31, true, SIT_TOO_LATE, SIT_BY_MOVE_RULE},
        {"fairy", KNIGHT "w", 0, 101, true, SIT_TOO_LATE, SIT_BY_MOVE_RULE},
        {"fairy", KNIGHT "b - 128 28 1", -1, 70, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"fairy", KNIGHT "b - 128 30 1", -1, 70, false, SIT_MAYBE_IN_TIME, SIT_BY_MOVE_RULE},
        {"fairy", KNIGHT "b - 128 30 1", 30, 70, false, SIT_IN_TIME, SIT_NO_DRAW_RULE},
        {"fairy", KNIGHT "b - 128 2 1", -1, 102, true, SIT_TOO_LATE, SIT_BY_MOVE_RULE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const sit_rules *rules = sit_rules_builtin(cases[i].rules);
        sit_state state = test_state(cases[i].rules, cases[i].fen);
        if (cases[i].halfmove >= 0)
            sit_clocks_set_halfmove(&state.clocks, cases[i].halfmove);
        sit_verdict verdict = sit_judge_by_dtm(rules, &state.position, &state.clocks, cases[i].dtm,
                                               cases[i].lesser_force_wins);
        cr_expect(verdict.timing == cases[i].timing && verdict.limit == cases[i].limit, "case %zu",
                  i);
    }
}

Test(clocks, zeroing_moves_against_the_move_rule) {
    const sit_rules *fairy = sit_rules_builtin("fairy");
    const sit_clocks clocks = {.halfmove = 60};
    cr_expect_eq(sit_judge_by_dtz(fairy, &clocks, 40).timing, SIT_IN_TIME);
    cr_expect_eq(sit_judge_by_dtz(fairy, &clocks, 41).timing, SIT_TOO_LATE);
    cr_expect_eq(sit_judge_by_dtz(sit_rules_builtin("classic"), &clocks, 41).timing, SIT_IN_TIME);
}
