/* `sitb review` and `sitb probe --pgn`, run as users run them. */
#include "tests/probe/sets.h"
#include "tests/support/scene.h"

#include <unistd.h>

#define CLUB (TEST_SOURCE_DIR "/tests/tools/review/club.pgn")
#define ROOK "8/8/8/8/8/2k5/8/R3K3 w"
#define review(input, ...)                                                                         \
    run_sitb_with_input(input, "review", "--dir", test_tables_dir(), __VA_ARGS__)

static const char *game(const char *fen, const char *moves) {
    return test_format("[FEN \"%s\"]\n\n%s\n\n", fen, moves);
}

static char *replaced(const char *text, char from, char to) {
    char *copy = test_format("%s", text);
    for (char *at = copy; (at = strchr(at, from));)
        *at = to;
    return copy;
}

/* Line ends count as blanks, and `part` has single quotes for double ones. */
static void expect_part(const char *text, const char *part) {
    expect_text(replaced(text, '\n', ' '), replaced(part, '\'', '"'));
}

Test(review, json_gives_the_entry_the_mistakes_and_the_verdict) {
    run_result run = review(game(ROOK, "1. Rb1 Kc2 2. Rb3 Kxb3 1/2-1/2"), "--json", "-");
    expect_status(run, 0);
    expect_part(run.out,
                "{'game': 1, 'plies': 4, 'result': '1/2-1/2', 'entered': {'ply': 0, 'fen': "
                "'8/8/8/8/8/2k5/8/R3K3[] w - - 0 1', 'category': 'win'}, 'mistakes': [{'ply': 3, "
                "'fen': '8/8/8/8/8/8/2k5/1R2K3[] w - 32 1 2', 'san': 'Rb3', 'before': 'win', "
                "'after': 'draw', 'best': ['Rb4']}], 'judged_plies': 4, 'ended': null, "
                "'adjudicated': '1/2-1/2', 'agrees': true, 'forfeit': false, "
                "'count_started': {'ply': 1, 'limit': 32");
}

Test(review, judges_by_the_rule_set_and_for_white) {
    const char *const rows[][4] = {
        {"classic", "r3k3/8/2K5/8/8/8/8/8 b", "Rb8 Kc7 Rb6 0-1",
         "'loss'}, 'mistakes': [{'ply': 3, 'fen': '1r2k3/2K5/8/8/8/8/8/8[] b - 32 1 2', "
         "'san': 'Rb6', 'before': 'loss', 'after': 'draw'"},
        {"classic", "7k/8/6K1/8/8/8/8/R7 w - 32 31", "Ra8# 1-0",
         "'ended': {'ply': 1, 'by': 'checkmate'}, 'adjudicated': '1-0', 'agrees': true"},
        {"classic", "7k/8/6K1/8/8/8/8/R7 w - 32 31", "Ra2 Kg8 Ra8# 1-0",
         "['Ra8#'], 'drawn_by': 'count'}], 'judged_plies': 2, 'ended': {'ply': 2, 'by': 'count'}, "
         "'adjudicated': '1/2-1/2', 'agrees': false"},
        {"fairy", "7k/8/5K2/8/8/8/8/R7 w", "Ra2 Kg8 Ra1 Kh8 Ra2 Kg8 Ra1 Kh8 Ra7 Kg8 Rg7+",
         "'mistakes': [], 'judged_plies': 8, 'ended': {'ply': 8, 'by': 'repetition'}, "
         "'adjudicated': '1/2-1/2'"},
        {"classic", "7k/8/6K1/8/8/8/8/6R1 w", "Kh6 *", "'ended': {'ply': 1, 'by': 'stalemate'}"},
        {"classic", "7k/8/8/n7/8/8/8/R3K3 w", "Rxa5", "'ended': {'ply': 0, 'by': 'material'}"},
        {"fairy", "r3k3/8/8/8/8/8/7R/4K3 w - - 99", "Rh1 Ra2", "{'ply': 1, 'by': 'move-rule'}"},
        {"fairy", "1k4PK/3r4/8/8/8/8/8/8 w", "g8=F",
         "'claim_draw': true}], 'judged_plies': 1, 'ended': null"},
        {"cutechess", "1k4PK/3r4/8/8/8/8/8/8 w", "g8=F", "{'ply': 0, 'by': 'promotion-stalemate'}"},
        {"federation", "4k3/8/8/8/8/4P3/8/3SK3 w", "e4 Ke7 e4=F",
         "'count_started': {'ply': 3, 'limit': 88"},
        {"cutechess", "4k3/8/8/8/8/4P3/8/3SK3[-] w - 128 5 40", "",
         "{'ply': 0, 'limit': 128, 'counted': 5}"},
        {"fairy", "7k/8/5K2/8/8/8/8/R7 w - 128 99", "",
         "'entered': null, 'mistakes': [], 'judged_plies': 0, 'ended': null, 'adjudicated': null, "
         "'agrees': null"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        run_result run = review(game(rows[i][1], rows[i][2]), "--json", "--rules", rows[i][0], "-");
        expect_status(run, 0);
        expect_part(run.out, rows[i][3]);
    }
}

Test(review, the_annotated_pgn_keeps_what_was_there) {
    run_result run = review(NULL, CLUB);
    expect_status(run, 0);
    const char *const parts[] = {
        "[Event 'Club \\'open\\''] [White 'Red team']",
        "{Games of the club",
        ("{sitb: The tables start here. Under classic rules White wins.} 1. Rb1 {[%clk 0:04:59]} "
         "{sitb: The count starts here, with a limit of 16 moves.} 1... Kc2 $2 (1... Kd3 2. Rb4 "
         "(2. "
         "Rb8!? {waits}) Kc3) 2. Rb3 $4 {a slip (sic)} {sitb: This throws the win away. Rb4 kept "
         "the win.} 2... Kxb3 {+-} {sitb: Adjudicated 1/2-1/2, and the game"),
        "result, 1-0, does not agree.} 1-0  [Event 'Another game'] [Variant 'Makruk']  1. e4 d5 *",
        "8/8[KSSFRRNNkssfrrnn] w - - 0 1']  1. K@e2 K@d7",
        "do not settle the last position.} 0-1",
        ("81. Kc6 $4 {+M25/30 0.5s} {sitb: This throws the win away: mate is still forced, but the "
         "count draws first. Ke6"),
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        expect_part(run.out, parts[i]);
    expect_text(run.err, "club.pgn: game 2: line 14: skipped, as its variant is Makruk");
    cr_expect_str_eq(review(run.out, "--json", "-").out, review(NULL, "--json", CLUB).out);
    cr_expect_str_eq(review(run.out, "-").out, run.out, "a second review changes the text");
}

Test(review, a_second_review_keeps_the_marks_of_others) {
    const char *const moves[] = {"Kc6 $4", "Kc6 ??", "Kc6 {mine} $4", "Kc6?", "Kc6 $1", "Ke6 $4"};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const char *pgn = game("8/8/3K2k1/8/5S2/6F1/8/8 w - 88 49 81", moves[i]);
        const char *first = review(pgn, "-").out;
        cr_expect_str_eq(review(first, "-").out, first);
        cr_expect_str_eq(review(first, "--rules=unlimited", "-").out,
                         review(pgn, "--rules=unlimited", "-").out);
    }
}

Test(review, a_forfeit_stands_unless_the_rules_ended_the_game_before) {
    const char *const rows[][3] = {
        {"time forfeit", "Rb1 Kc2 0-1", "'adjudicated': '0-1', 'agrees': true, 'forfeit': true"},
        {"time forfeit", "Rb1 1/2-1/2", "'adjudicated': '1/2-1/2', 'agrees': true"},
        {"illegal move", "Rb1 Kc2 Rc3 0-1",
         "'judged_plies': 2, 'ended': null, 'adjudicated': '0-1'"},
        {"illegal move", "Rb1 Kc2 Rc3 1-0", "illegal move"},
        {"abandoned", "Rb1 *", "'adjudicated': '1-0', 'agrees': null, 'forfeit': false"},
        {"time forfeit", "Ra2 Kb3 Ra1 Kc3 Ra2 Kb3 Ra1 Kc3 0-1",
         "'adjudicated': '1/2-1/2', 'agrees': false, 'forfeit': false"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *pgn =
            test_format("[Termination \"%s\"]\n%s", rows[i][0], game(ROOK, rows[i][1]));
        expect_part(review(pgn, "--json", "--rules=fairy", "-").out, rows[i][2]);
    }
}

Test(review, a_doubtful_result_gets_a_note) {
    run_result run = review(test_format("[Result \"won\"]%s", game(ROOK, "Rb1")), "-");
    expect_status(run, 0);
    expect_text(run.err, "line 1: the Result tag, 'won', is none of");
    expect_text(run.out, "[Result \"won\"]");
    expect_text(review(test_format("[Result \"1-0\"]%s", game(ROOK, "0-1")), "-").err,
                "the moves end in 0-1, but the Result tag's 1-0 is taken");
}

Test(review, a_mate_with_many_men_does_not_enter_the_tables) {
    const char *pgn = game("7k/8/6K1/pppp4/4PPPP/PPPP4/8/4R3 w", "Rd1 *");
    const char *mate = game("7k/8/6K1/pppp4/5PPP/PPPP4/8/4R3 w", "Re8# 1-0");
    expect_part(review(test_format("%s%s", pgn, mate), "--summary", "--json", "-").out,
                "'entered': 0, 'settled': 1, 'never_known': 1");
    cr_expect_null(strstr(review(mate, "-").out, "tables"));
}

Test(review, tags_come_out_well_formed) {
    const char *tags = "[A \"] b\"]\n[B \"a \"b\" c\"]\n[C \"C:\\d\\\"]\n[D 12]\n";
    expect_part(review(test_format("%s%s", tags, game(ROOK, "*")), "-").out,
                "[A '] b'] [B 'a \\'b\\' c'] [C 'C:\\d\\\\'] [D '12'] [FEN");
    const char *pgn = review("[SetUp \"0\"][Event\n\"a\n  b\"]\n1. K@e2 *", "-").out;
    expect_part(pgn, "[SetUp '1'] [Event 'a b'] [Result '*'] [Variant 'Sittuyin'] [FEN");
}

Test(review, the_summary_scores_a_match) {
    expect_part(
        review(NULL, "--summary", "--json", CLUB).out,
        "{'rules': 'classic', 'reviewed': 3, 'skipped': 1, 'failed': 0, 'entered': 2, "
        "'settled': 0, 'never_known': 1, 'counted': 2, 'mistakes': 3, 'spoiled': 1, "
        "'ended': 0, 'played_on': 0, 'forfeited': 0, 'white_wins': 1, 'draws': 1, "
        "'black_wins': 0, 'not_adjudicated': 1, 'agree': 1, 'disagree': 1, 'not_compared': 1, "
        "'players': [{'name': 'Red team', 'games': 3, 'points': 3.0, 'adjudicated': 2.5, "
        "'mistakes': 2}, {'name': 'Green team', 'games': 3, 'points': 0.0, "
        "'adjudicated': 0.5, 'mistakes': 1}]}");
    run_result run = review(NULL, "--summary", CLUB);
    expect_text(run.out, "3       3.0          2.5         2  Red team\n");
    expect_text(review(NULL, CLUB).err, run.out);
}

Test(review, a_name_is_the_same_however_it_was_saved) {
    const char *pgn =
        test_format("[White \"Caf\xE9 \"]\n[Black \"\u200BCaf\u00ADé\x1B\"]\n%s", game(ROOK, "*"));
    expect_part(review(pgn, "--json", "-").out, "'white': 'Café', 'black': 'Café'");
    expect_text(review(pgn, "--summary", "-").out, "2       0.0          1.0         0  Café\n");
}

Test(review, bad_input_gets_status_2_and_loses_nothing) {
    const char *bad = game(ROOK, "1. Rb2 {mine} *");
    const char *pgn = test_format("%s%s", bad, game(ROOK, "Rb1"));
    run_result run = review(pgn, "--json", "/no/such.pgn", "-", test_temp_dir());
    expect_status(run, 2);
    expect_text(run.out,
                "{\"game\": 1, \"error\": \"line 3: move 1: illegal move 'Rb2' for white\"}\n"
                "{\"game\": 2, \"plies\": 1");
    expect_text(run.err, "cannot open /no/such.pgn");
    expect_text(run.err, "cannot read it");
    expect_text(review(pgn, "-").out, bad);
    run = review("Dear arbiter,\n", "-");
    expect_status(run, 2);
    expect_text(run.err, "holds no game");
    run = review("", "-");
    expect_status(run, 0);
    expect_text(run.err, "holds no game");
}

Test(review, a_missing_table_is_named_once_and_a_damaged_one_fails_its_games) {
    partial_set partial = partial_set_make("classic");
    const char *pgn = test_format("%s%s", game(ROOK, "Rb1 Kc2 Rb3 Kxb3 *"), game(ROOK, "Rb1"));
    run_result run = run_sitb_with_input(pgn, "review", "--json", "--dir", partial.dir, "-");
    expect_status(run, 0);
    expect_part(run.out, "'entered': {'ply': 4");
    const char *command = strstr(run.err, "sitb generate");
    cr_assert_not_null(command, "%s", run.err);
    cr_expect_str_eq(command, test_format("sitb generate --dir '%s' KRvK\n", partial.dir));

    cr_assert_eq(truncate(partial_set_copy(&partial, "classic/KRvK.dtm", "KRvK.dtm"), 40), 0);
    run = run_sitb_with_input(pgn, "review", "--json", "--dir", partial.dir, "-");
    expect_status(run, 1);
    expect_part(run.out, "{'game': 2, 'error': ");
    expect_text(run.out, "KRvK.dtm");
}

static run_result run_script(const char *script, const char *word) {
    return run_program(NULL, (const char *const[]){"/bin/bash", "-c", script, TEST_SITB,
                                                   test_tables_dir(), word, NULL});
}

Test(review, answers_a_game_before_the_next_comes) {
    run_result run = run_script("coproc \"$0\" review --json --dir \"$1\" -;"
                                "printf %s \"$2\" >&\"${COPROC[1]}\";"
                                "read -r -t 60 line <&\"${COPROC[0]}\" && echo \"$line\"",
                                game(ROOK, "Rb1 *"));
    expect_part(run.out, "{'game': 1, 'plies': 1");
}

Test(review, a_closed_pipe_ends_it_quietly, .timeout = 120) {
    run_result run = run_script(
        "trap '' PIPE; yes \"$2\" 2>/dev/null | \"$0\" review --json --dir \"$1\" - | head -1",
        game(ROOK, "Rb1 *"));
    expect_part(run.out, "{'game': 1, 'plies': 1");
    cr_expect_str_empty(run.err);
}

Test(review, whole_games_read_back_the_same_when_annotated) {
    const char *pgn =
        run_program(NULL, (const char *const[]){TEST_BUILD_DIR "/tests/make_games", "40", NULL})
            .out;
    run_result first = review(pgn, "--json", "-");
    expect_status(first, 0);
    expect_part(first.out, "{'game': 40, 'plies'");
    expect_part(first.out, "'best': [");
    cr_expect_str_eq(review(review(pgn, "-").out, "--json", "-").out, first.out);
}

#define probe_pgn(...) run_sitb("probe", "--pgn", "--dir", test_tables_dir(), __VA_ARGS__)

Test(probe_pgn, the_best_line_is_a_game_with_no_mistake) {
    run_result line = probe_pgn("8/8/3K2k1/8/5S2/6F1/8/8[] w - 88 49 81");
    expect_status(line, 0);
    expect_part(line.out, "[Result '1-0'] [Variant 'Sittuyin']");
    expect_part(line.out, "(25 plies).} 81. Ke6 ");
    expect_part(review(line.out, "--json", "-").out,
                "'mistakes': [], 'judged_plies': 25, 'ended': {'ply': 25, 'by': 'checkmate'}, "
                "'adjudicated': '1-0'");
}

Test(probe_pgn, carries_the_halfmove_clock_that_its_fen_cannot) {
    run_result line = probe_pgn("--rules=fairy", "--halfmove=7", "--moves", "1. Kg6 {x} $1",
                                "7k/8/5K2/8/8/8/8/R7 w - 128 99");
    expect_part(line.out, "[HalfmoveClock '8']");
    expect_part(line.out, "1... Kg8 2. Ra8# 1-0");
    expect_part(review(line.out, "--json", "--rules=fairy", "-").out, "'entered': {'ply': 0");
}

Test(probe_pgn, without_the_table_it_has_no_moves_and_status_3) {
    run_result line = probe_pgn("7k/8/8/8/8/2p5/8/KRN5 w");
    expect_status(line, 3);
    expect_part(line.out, "a table is missing.} *");
    expect_text(line.err, "sitb generate");
    cr_expect_eq(probe_pgn("--json", ROOK).status, 2);
}
