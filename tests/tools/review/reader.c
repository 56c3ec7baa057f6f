/* Cutting PGN into games, and reading their moves. */
#include "tools/pgn/reader.h"
#include "tests/support/scene.h"
#include "tools/pgn/record.h"

#include <stdlib.h>

#define TAGS "[Event \"e\"]\n[FEN \"8/8/8/8/8/2k5/8/R3K3 w\"]\n"
#define GAME TAGS "\n1. Rb1 Kc2 1-0\n\n"

/* For each game, its plies and result, its other variant, or its fault; with '|' after each. */
static const char *outline_of(const char *text, size_t length) {
    pgn_reader *reader = pgn_reader_of_text(text, length);
    game_record *record = test_keep(malloc(sizeof *record));
    const char *outline = "";
    for (const pgn_game *game = NULL;;) {
        sit_error error;
        char name[RECORD_VARIANT_BYTES];
        cr_assert_eq(pgn_reader_next(reader, &game, &error), SIT_OK);
        if (!game)
            break;
        if (!pgn_is_game(game))
            continue;
        const char *said = record_other_variant(game, name);
        if (!said && record_read(game, sit_rules_builtin("classic"), record, &error) != SIT_OK)
            said = error.message;
        outline = said ? test_format("%s%s|", outline, said)
                       : test_format("%s%d %s|", outline, record->plies, record->result);
    }
    pgn_reader_free(reader);
    return outline;
}

static void expect_outline(const char *text, const char *wanted) {
    const char *outline = outline_of(text, strlen(text));
    cr_expect_str_eq(outline, wanted, "%.200s\ngives %.400s\nnot %s", text, outline, wanted);
}

static const char *repeated(const char *part, size_t times) {
    char *text = test_keep(calloc(strlen(part) * times + 1, 1));
    for (char *at = text; times--;)
        at = stpcpy(at, part);
    return text;
}

Test(pgn_reader, finds_where_games_end) {
    const char *const rows[][2] = {
        {"", ""},
        {"\xEF\xBB\xBF" GAME "\xEF\xBB\xBF" GAME "\x1A", "2 1-0|2 1-0|"},
        {TAGS "1. Rb1\n" GAME, "1 *|2 1-0|"},
        {TAGS "1. Rb1 0-1 " GAME, "1 0-1|2 1-0|"},
        {TAGS "\n" GAME TAGS, "0 *|2 1-0|0 *|"},
        {"[Event \"e\"]\r\r[FEN \"8/8/8/8/8/2k5/8/R3K3 w\"]\r\r;a\r1. Rb1\r", "1 *|"},
        {TAGS "[Result \"0-1\"]\n1. Rb1 {a\n\n[%clk 0:01]\n[Event \"x\"] 1-0} (1. Rc1 *) Kc2",
         "2 0-1|"},
        {"Games of 2024\n\n" GAME "{the end}\n% bye\n", "2 1-0|"},
        {"1. K@e2 k@D7! * K@e1 1/2", "2 *|1 1/2-1/2|"},
        {"[event \"a \"b\" C:\\\"]\n[Site \"\"][ fen  \"8/8/8/8/8/2k5/8/R3K3 w\" ] Rb1", "1 *|"},
        {"[Variant \"Crazyhouse\"]\n1. e4 *\n[Event \"e\"]\n1. e4 O-O *\n" GAME,
         "Crazyhouse|chess|2 1-0|"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        expect_outline(rows[i][0], rows[i][1]);
}

Test(pgn_reader, a_bad_game_gets_its_line_and_cause_and_the_rest_go_on) {
    const char *const rows[][2] = {
        {TAGS "1. Rb1\nKc1 *", "line 9: move 1: illegal move 'Kc1' for black"},
        {TAGS "1. Rb1 {oh\nKc2 *", "line 8: a comment's '{' is never closed"},
        {TAGS "1. Rb1 (1. Rc1+\nKb2 *", "line 8: a variation's '(' is never closed"},
        {TAGS "1. Rb1 ) Kc2 *", "line 8: a ')' closes no variation"},
        {TAGS "[White \"a\n[Black \"b\"]\n*", "line 8: a tag's '[' is not closed on its line"},
        {TAGS "1. Rb1 [%clk 0:01] *", "line 8: a '[' that starts no tag stands outside a comment"},
        {TAGS "[FEN \"8\"]\n*", "line 8: the game has two FEN tags"},
        {"[Event \"e\"]\n[FEN \"8/8 w\"]\n*", "line 7: bad FEN: the board has 2 ranks, not 8"},
        {"1. K@e2 R@a7 *", "line 6: move 1: illegal move 'R@a7' for black in the set-up phase"},
        {"1. Rb1 *", "line 6: move 1: illegal move 'Rb1' for white in the set-up phase; a game "
                     "from another position needs a FEN tag"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        expect_outline(test_format(GAME "%s\n" GAME, rows[i][0]),
                       test_format("2 1-0|%s|2 1-0|", rows[i][1]));
    static const char zero[] = TAGS "1. Rb1 \0 Kc2 *\n" GAME;
    cr_expect_str_eq(outline_of(zero, sizeof zero - 1),
                     "line 3: it holds a zero byte; save the file as UTF-8, not UTF-16|2 1-0|");
}

Test(pgn_reader, each_limit_is_exact) {
    for (size_t past = 0; past <= 1; past++) {
        size_t depth = SIT_MOST_NESTING + past;
        expect_outline(
            test_format(TAGS "Rb1 %s%s *\n" GAME, repeated("(", depth), repeated(")", depth)),
            past ? "line 3: variations nest at most 64 deep|2 1-0|" : "1 *|2 1-0|");
        expect_outline(test_format(TAGS "%s%s*\n" GAME,
                                   repeated("Ra2 Kb3 Ra1 Kc3 ", RECORD_MOST_PLIES / 4),
                                   repeated("Ra2 ", past)),
                       past ? "line 3: a game has at most 10000 plies|2 1-0|" : "10000 *|2 1-0|");
        expect_outline(
            test_format(TAGS "%s*\n" GAME, repeated("[A \"\"]", PGN_MOST_TAGS - 2 + past)),
            past ? "line 3: a game has at most 256 tags|2 1-0|" : "0 *|2 1-0|");
        size_t room = PGN_MOST_GAME_BYTES - strlen(TAGS "{} *");
        expect_outline(test_format(GAME TAGS "{%s} *\n" GAME, repeated("x", room + past)),
                       past
                           ? "2 1-0|line 6: a game has at most 1048576 bytes; it is left out|2 1-0|"
                           : "2 1-0|0 *|2 1-0|");
    }
}

Test(pgn_reader, lines_are_counted_past_a_game_that_is_left_out) {
    const char *text = test_format(TAGS "{%s} *\n" TAGS "Rb2", repeated("[x\r\n", 1000000));
    expect_outline(text, "line 1: a game has at most 1048576 bytes; it is left out|"
                         "line 1000006: move 1: illegal move 'Rb2' for white|");
}

Test(pgn_reader, the_end_of_a_read_may_fall_anywhere_in_a_game) {
    const char *games = "[Event \"e\"]\r\n[FEN \"8/8/8/8/8/2k5/8/R3K3 w\"]\r\n\r\n1... Rb1 {a}\r\n"
                        "(Rc1) 1/2-1/2 {b}\r\n" TAGS "Rb1\n" TAGS "Rb2";
    for (size_t inside = 0; inside <= strlen(games); inside++)
        expect_outline(test_format("%*s%s", (1 << 16) - (int)inside, "", games),
                       "1 1/2-1/2|1 *|line 11: move 1: illegal move 'Rb2' for white|");
}
