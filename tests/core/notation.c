#include "core/notation.h"
#include "core/fen.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <string.h>

#define LONE_PAWN "k7/8/8/4P3/8/8/8/K7 w"
#define MIXED "6k1/8/8/4n3/3F1P2/8/1S6/R3K2R w"
#define ONE_RANK "1k6/8/8/8/8/8/6K1/R6R w"
#define ONE_FILE "1k6/8/8/R7/8/8/6K1/R7 w"

static bool reads_as(const sit_position *position, const char *text, sit_move expected) {
    sit_move move;
    return sit_move_parse(position, text, &move, NULL) == SIT_OK && sit_move_equal(move, expected);
}

Test(notation, every_move_reads_back) {
    uint64_t seed = 3;
    for (int i = 0; i < 4000; i++) {
        sit_position position =
            test_random_position(&seed, test_random_material(&seed, 3 + i % 30));
        sit_move_list list;
        sit_legal_moves(&position, &list);
        for (int m = 0; m < list.count; m++) {
            char text[SIT_MOVE_TEXT_BYTES];
            char fen[SIT_FEN_BYTES];
            if (!reads_as(&position, sit_move_uci(list.moves[m], text), list.moves[m]) ||
                !reads_as(&position, sit_move_san(&position, list.moves[m], text), list.moves[m]))
                cr_assert_fail("%s in %s", text, sit_fen_write_position(&position, fen));
        }
    }
}

Test(notation, other_spellings) {
    static const char *const cases[][3] = {
        {LONE_PAWN, "e5=F", "e5e5f"},
        {LONE_PAWN, "e5F", "e5e5f"},
        {LONE_PAWN, "e5f6=F", "e5f6f"},
        {LONE_PAWN, "f6=F", "e5f6f"},
        {LONE_PAWN, "f6F", "e5f6f"},
        {LONE_PAWN, "ef6=Q", "e5f6f"},
        {LONE_PAWN, "E5F6F", "e5f6f"},
        {LONE_PAWN, "e5f6m", "e5f6f"},
        {LONE_PAWN, "e5-e6", "e5e6"},
        {LONE_PAWN, " Pe6!?\r\n", "e5e6"},
        {LONE_PAWN, "E6", "e5e6"},
        {LONE_PAWN, "kb1", "a1b1"},
        {MIXED, "fxe5", "f4e5"},
        {MIXED, "Fxe5", "d4e5"},
        {MIXED, "Qxe5", "d4e5"},
        {MIXED, "Me5", "d4e5"},
        {MIXED, "Gc5", "d4c5"},
        {MIXED, "fc5", "d4c5"},
        {MIXED, "Bb3", "b2b3"},
        {MIXED, "Ec3", "b2c3"},
        {MIXED, "Ra1-a8+", "a1a8"},
        {ONE_RANK, "Rhe1", "h1e1"},
        {ONE_FILE, "R5a3", "a5a3"},
        {MIXED, "♕×e5", "d4e5"},
        {MIXED, "♛xe5†", "d4e5"},
        {MIXED, "♟\uFE0Ff×e5", "f4e5"},
        {MIXED, "♝b၃", "b2b3"},
        {MIXED, "Ra1–a8‼", "a1a8"},
        {MIXED, "Ｒ\u200Ba\u00AD８", "a1a8"},
        {LONE_PAWN, "f6=♕", "e5f6f"},
        {LONE_PAWN, "e5\u200BF", "e5e5f"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_position position = test_state("fairy", cases[i][0]).position;
        sit_move move;
        sit_error error = {0};
        char uci[SIT_MOVE_TEXT_BYTES];
        cr_assert_eq(sit_move_parse(&position, cases[i][1], &move, &error), SIT_OK, "%s",
                     error.message);
        cr_expect_str_eq(sit_move_uci(move, uci), cases[i][2], "%s is %s", cases[i][1], uci);
    }
}

Test(notation, mistakes_name_the_cause) {
    static const char *const cases[][3] = {
        {LONE_PAWN, "e7", "illegal move 'e7' for white"},
        {LONE_PAWN, "e5e5", "illegal"},
        {LONE_PAWN, "e5f6", "illegal"},
        {LONE_PAWN, "Kxb1", "illegal"},
        {LONE_PAWN, "K@e2", "in hand"},
        {LONE_PAWN, "e6=R", "not a move"},
        {LONE_PAWN, "e6 e7", "not a move"},
        {LONE_PAWN, "O-O", "not a move"},
        {LONE_PAWN, "", "not a move"},
        {LONE_PAWN, "e5e6e5e6e5e6e5e6e5e6", "not a move"},
        {LONE_PAWN, "♖b1", "illegal move '♖b1'"},
        {LONE_PAWN, "မြင်း\u200Bx", "'မြင်း<U+200B>x' is not a move"},
        {LONE_PAWN, "e\x1B\xFF\xC2\x9B\xE2\x80", "'e\\x1B\\xFF<U+009B>\\xE2\\x80' is not a move"},
        {MIXED, "e5", "illegal"},
        {MIXED, "FXE5", "ambiguous"},
        {ONE_RANK, "Re1", "may be Rae1 or Rhe1"},
        {ONE_FILE, "Raa3", "may be R1a3 or R5a3"},
        {"k7/1P6/8/3P4/8/8/8/7K b", "Kb7=F", "illegal"},
        {"7k/1P6/8/3P4/8/8/8/7K w", "c6=F", "ambiguous"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_position position = test_state("fairy", cases[i][0]).position;
        sit_move move = {99, 99, false};
        sit_error error = {0};
        cr_expect_eq(sit_move_parse(&position, cases[i][1], &move, &error), SIT_BAD_INPUT, "%s",
                     cases[i][1]);
        cr_expect_not_null(strstr(error.message, cases[i][2]), "%s", error.message);
        cr_expect_eq(move.from, 99);
    }
}

Test(notation, lists_skip_numbers_and_results) {
    sit_position position = test_state("fairy", LONE_PAWN).position;
    const char *text = " 1. e6 1... Kb8, 2.e7\tb8c7 1/2-1/2\r\n";
    bool found = true;
    for (sit_move move; found;) {
        cr_assert_eq(sit_move_parse_next(&position, &text, &move, &found, NULL), SIT_OK);
        if (found)
            sit_play(&position, move);
    }
    sit_position expected = test_state("fairy", "8/2k1P3/8/8/8/8/8/K7 w").position;
    cr_expect(sit_position_equal(&position, &expected));
}

static sit_status play_list(sit_position *position, const char *text, sit_error *error) {
    for (bool found = true; found;) {
        sit_move move;
        if (sit_move_parse_next(position, &text, &move, &found, error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (found)
            sit_play(position, move);
    }
    return SIT_OK;
}

Test(notation, lists_are_the_move_text_of_pgn) {
    static const char *const lists[] = {
        "1. Rb1 {+3.1/12 0.5s} Kc2 $2 2. Rb8!?",
        "၁။ Rb1± Kc2+/- ၂. Rb8!?+= N 1 : 0",
        "1.\u200BRb1\u200BKc2\u200B2.\u00A0Rb8. =/∞ ½ – ½.",
        "1.Rb1{a (comment}1...Kc2$2(1...Kd3 (1...Kc4 {)} -- *)2.Rb4)2.Rb8 +- *",
        "%Ra2\n1 Rb1 ; Ra2 {\r\n1\xE2\x80\xA6 Kc2 !? 2. Rb8 {[%clk\n0:01:00]} \xC2\xBD-\xC2\xBD",
    };
    sit_position expected = test_state("fairy", "1R6/8/8/8/8/8/2k5/4K3 b").position;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        sit_position position = test_state("fairy", "8/8/8/8/8/2k5/8/R3K3 w").position;
        sit_error error = {0};
        cr_expect_eq(play_list(&position, lists[i], &error), SIT_OK, "%s", error.message);
        cr_expect(sit_position_equal(&position, &expected), "%s", lists[i]);
    }
}

Test(notation, a_list_with_a_lone_bracket_is_refused) {
    static const char *const cases[][2] = {
        {"e6 {Kb8", "'{' is never closed"},  {"e6 (e5=F", "'(' is never closed"},
        {"e6 ) Kb8", "closes no variation"}, {"[FEN \"8\"] e6", "no tags"},
        {"e6 } Kb8", "'}' is not a move"},   {"e6 -- e7", "'--' is not a move"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_position position = test_state("fairy", LONE_PAWN).position;
        sit_error error = {0};
        cr_expect_eq(play_list(&position, cases[i][0], &error), SIT_BAD_INPUT);
        cr_expect_not_null(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

Test(notation, only_a_promotion_in_place_may_be_written_as_a_capture) {
    sit_position position = test_state("fairy", LONE_PAWN).position;
    static const char *const in_place[] = {"e5xe5=F", "exe5=F", "e5xe5f", "e5=."};
    sit_move move;
    char uci[SIT_MOVE_TEXT_BYTES];
    for (size_t i = 0; i < sizeof in_place / sizeof *in_place; i++) {
        cr_assert_eq(sit_move_parse(&position, in_place[i], &move, NULL), SIT_OK, "%zu", i);
        cr_expect_str_eq(sit_move_uci(move, uci), "e5e5f");
    }
    cr_expect_eq(sit_move_parse(&position, "e5xf6=F", &move, NULL), SIT_BAD_INPUT);
}
