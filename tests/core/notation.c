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
        {LONE_PAWN, "e5=F", "e5e5f"},   {LONE_PAWN, "e5F", "e5e5f"},
        {LONE_PAWN, "e5f6=F", "e5f6f"}, {LONE_PAWN, "f6=F", "e5f6f"},
        {LONE_PAWN, "f6F", "e5f6f"},    {LONE_PAWN, "ef6=Q", "e5f6f"},
        {LONE_PAWN, "E5F6F", "e5f6f"},  {LONE_PAWN, "e5f6m", "e5f6f"},
        {LONE_PAWN, "e5-e6", "e5e6"},   {LONE_PAWN, " Pe6!?\r\n", "e5e6"},
        {LONE_PAWN, "E6", "e5e6"},      {LONE_PAWN, "kb1", "a1b1"},
        {MIXED, "fxe5", "f4e5"},        {MIXED, "Fxe5", "d4e5"},
        {MIXED, "Qxe5", "d4e5"},        {MIXED, "Me5", "d4e5"},
        {MIXED, "Gc5", "d4c5"},         {MIXED, "fc5", "d4c5"},
        {MIXED, "Bb3", "b2b3"},         {MIXED, "Ec3", "b2c3"},
        {MIXED, "Ra1-a8+", "a1a8"},     {ONE_RANK, "Rhe1", "h1e1"},
        {ONE_FILE, "R5a3", "a5a3"},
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
