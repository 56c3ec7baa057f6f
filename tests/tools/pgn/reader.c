/* Cutting PGN into games, and reading their moves. */
#include "tools/pgn/reader.h"
#include "tests/support/scene.h"
#include "tools/pgn/record.h"

#include <stdlib.h>

#define TAGS "[Event \"e\"]\n[FEN \"8/8/8/8/8/2k5/8/R3K3 w\"]\n"
#define GAME TAGS "\n1. Rb1 Kc2 1-0\n\n"

/* For each game, its plies and result, its other variant, or its fault; with '|' after each. */
static const char *outline_of(const char *text, size_t length) {
    pgn_reader *reader = pgn_reader_of_bytes(text, length);
    game_record *record = test_keep(malloc(sizeof *record));
    const char *outline = "";
    for (const pgn_game *game = NULL;;) {
        sit_error error;
        char name[SIT_EXCERPT_BYTES];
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
        {TAGS "1. Rb1 {oh Kc2 2. Rb2+ {b} Kc3 *", "line 8: a comment's '{' is never closed"},
        {TAGS "1. Rb1 1 - 1",
         "line 8: move 1: '1 - 1' is not a move in UCI (a1a8, e5f6f) or SAN (Ra8, e5f6=F)"},
        {TAGS "[White \"a\"]\n[White \"b\"] *", "line 9: the game has two White tags"},
        {TAGS "{oh\n\n1. Rb1 {b} *", "line 8: a comment's '{' is never closed"},
        {TAGS "1. Rb1 ) Kc2 *", "line 8: a ')' closes no variation"},
        {TAGS "[White \"a\n[Black \"b\"]\n*", "line 8: a tag's '[' is never closed"},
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
    static const char zero[] = TAGS "1. Rb1 \0 1-0\n" GAME;
    cr_expect_str_eq(outline_of(zero, sizeof zero - 1),
                     "line 3: it holds a zero byte, which text never does|2 1-0|");
}

Test(pgn_reader, a_game_cut_off_anywhere_leaves_the_next_alone) {
    const char *cut = TAGS "[Result \"0-1\"]\n\n1. Rb1 {a\nb} (1. Rc1+ {c}) 1... Kc2 $1 0-1";
    const char *const nexts[] = {GAME, "\n" GAME, TAGS "\n1. Rb1 {d} Kc2 1-0\n",
                                 "\n\n[Event \"{}\"][FEN \"8/8/8/8/8/2k5/8/R3K3 w\"] Rb1 Kc2 1-0"};
    for (int length = 1; cut[length - 1]; length++) {
        for (size_t i = 0; i < sizeof nexts / sizeof *nexts; i++) {
            const char *text = test_format("%.*s%s", length, cut, nexts[i]);
            const char *outline = outline_of(text, strlen(text));
            const char *first_end = strchr(outline, '|');
            cr_expect(first_end && strcmp(first_end, "|2 1-0|") == 0, "%s\ngives %s", text,
                      outline);
        }
    }
}

Test(pgn_reader, a_closed_comment_may_hold_anything) {
    const char *const comments[] = {"see [Event \"x\"] too", "a {b", "he said [White \"wins",
                                    "as in\n\n[Event \"x\"]\n[White \"y\"]\n\n1. e4 1-0\n"};
    for (size_t i = 0; i < sizeof comments / sizeof *comments; i++)
        expect_outline(test_format(TAGS "1. Rb1 {%s} Kc2 {c} *\n" GAME, comments[i]), "2 *|2 1-0|");
}

/* A reader that looked to the end of its buffer for each would take minutes. */
Test(pgn_reader, each_of_many_open_comments_costs_only_its_own_game) {
    const char *const games[] = {"[A \"b\"]\n1. a {\n", "[A \"b\"] {x", "1. K@e2 {x\n\n"};
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        const char *text = repeated(games[i], 100000);
        pgn_reader *reader = pgn_reader_of_bytes(text, strlen(text));
        const pgn_game *game = NULL;
        sit_error error;
        int refused = 0;
        while (pgn_reader_next(reader, &game, &error) == SIT_OK && game)
            refused += strstr(game->fault.message, "'{' is never closed") != NULL;
        cr_expect_eq(refused, 100000, "%d of %s", refused, games[i]);
        pgn_reader_free(reader);
    }
}

Test(pgn_reader, results_are_read_as_typed) {
    const char *const rows[][2] = {{"1 - 0", "1-0"},
                                   {"1:0", "1-0"},
                                   {"1—O", "1-0"},
                                   {"၁-ဝ", "1-0"},
                                   {"0 − 1", "0-1"},
                                   {"0\u200B-\u200B1", "0-1"},
                                   {"½ : ½", "1/2-1/2"},
                                   {"½", "1/2-1/2"},
                                   {"1/2 - 1/2", "1/2-1/2"},
                                   {"0,5-0,5", "1/2-1/2"},
                                   {"\xBD\x96\xBD", "1/2-1/2"},
                                   {"1-0 (time)", "1-0"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const char *wanted = test_format("1 %s|2 1-0|", rows[i][1]);
        expect_outline(test_format(TAGS "1. Rb1 %s\n" GAME, rows[i][0]), wanted);
        expect_outline(test_format(TAGS "[Result \"%s\"] Rb1\n" GAME, rows[i][0]), wanted);
    }
}

Test(pgn_reader, tags_are_read_as_typed) {
    const char *const tags[] = {
        "[FEN\n\"8/8/8/8/8/2k5/8/R3K3 w\"]",
        "[\n FEN \"8/8/8/8/8/2k5/8/R3K3[]\n  w - - 0 1\"\n]",
        "[FEN \"8/8/8/8/8/2k\n5/8/\nR3K3 w\"]",
        "[F\u200BEN\u00A0“8/8/8/8/8/2k5/8/R3K3 w”\u200B]",
        "[Variant \"Sit\u200Btuyin (Burmese\nchess) \"][FEN '8/8/8/8/8/2k5/8/R3K3[] w']",
        "[Variant \"မြန်မာ့ စစ္တုရင္\"][FEN \"၈/၈/၈/၈/၈/၂k၅/၈/R၃K၃ w\"]",
    };
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
        expect_outline(test_format(TAGS "Rb1\n%s\n1. Rb1 *", tags[i]), "1 *|1 *|");
    expect_outline("[Event \"e\"] ၁။ ♔@e၂ *\n[Variant \"หมากรุก\"] *", "1 *|หมากรุก|");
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
                        "(Rc1 {\n[A \"b\"]\n}) ½ - ½ {b}\r\n" TAGS "Rb1\n" TAGS "Rb2";
    for (size_t inside = 0; inside <= strlen(games); inside++)
        expect_outline(test_format("%*s%s", (1 << 16) - (int)inside, "", games),
                       "1 1/2-1/2|1 *|line 13: move 1: illegal move 'Rb2' for white|");
}
