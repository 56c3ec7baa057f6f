/* `sitb review --against` and `--puzzles`. */
#include "tests/support/scene.h"

#define ROOK "8/8/8/8/8/2k5/8/R3K3 w"
#define review(input, ...)                                                                         \
    run_sitb_with_input(input, "review", "--dir", test_tables_dir(), __VA_ARGS__, "-")

static const char *game(const char *fen, const char *moves) {
    return test_format("[FEN \"%s\"]\n\n%s\n\n", fen, moves);
}

/* Line ends count as blanks, and `part` has single quotes for double ones. */
static void expect_part(const char *text, const char *part) {
    char *flat[2] = {test_format("%s", text), test_format("%s", part)};
    for (int i = 0; i < 2; i++)
        for (char *at = flat[i]; (at = strchr(at, i ? '\'' : '\n'));)
            *at = i ? '"' : ' ';
    expect_text(flat[0], flat[1]);
}

/* The rook and pawn mate with their 17th move. Only the federation counts while the pawn is there.
 */
static const char *slow_win(void) {
    return game(
        "7k/8/5K2/8/8/P7/8/1R6 b",
        "1... Kg8 2. a4 Kh8 3. Rb2 Kg8 4. Rb3 Kh8 5. Rb4 Kg8 6. Rb5 Kh8 7. Rb6 Kg8 8. a5 Kh8 "
        "9. Rb5 Kg8 10. Rb4 Kh8 11. Rb3 Kg8 12. Rb2 Kh8 13. Rb1 Kg8 14. a6 Kh8 15. Rb2 Kg8 "
        "16. Kg6 Kh8 17. Rb3 Kg8 18. Rb8# 1-0");
}

Test(uses, against_lists_the_changes_with_the_ply_and_the_rule) {
    const char *games =
        test_format("%s%s", game("7k/8/6K1/8/8/8/8/R7 w", "1. Ra8# 1-0"), slow_win());
    run_result run = review(games, "--rules", "fairy", "--against", "federation");
    expect_status(run, 0);
    expect_part(run.out,
                "Game 2: 1-0 becomes 1/2-1/2. At ply 33, federation draws it by the count.");
    expect_part(run.out, " 1  of the 2 wins become draws");
    cr_expect(!strstr(run.out, "Game 1") && !strstr(run.out, "[FEN"));

    run = review(games, "--rules", "fairy", "--against", "federation", "--json");
    expect_part(run.out, "'against': {'rules': 'federation', 'result': '1-0', 'changed': false, "
                         "'ply': null, 'by': null}");
    expect_part(run.out, "'result': '1/2-1/2', 'changed': true, 'ply': 33, 'by': 'count'}");
    expect_part(
        review(games, "--rules", "federation", "--against", "fairy", "--json", "--summary").out,
        "'against': {'rules': 'fairy', 'changed': 1, 'by': {'count': 1}, 'wins': 1, "
        "'wins_drawn': 0, 'draws_won': 1, 'reversed': 0, 'same': 1, 'open': 0");
}

Test(uses, against_judges_an_unfinished_game_by_the_tables) {
    expect_part(
        review(game("5S2/8/8/8/8/8/F7/K1k5 w", "1-0"), "--rules", "unlimited", "--against",
               "classic")
            .out,
        "1-0 becomes 1/2-1/2. It stops at ply 0, and with best play classic draws it by the "
        "count.");
}

Test(uses, against_claims_no_change_that_it_cannot_know) {
    const char *many_men = "rr5k/8/8/8/8/8/8/1RR4K w";
    const char *shuffle = "1. Kg1 Kg8 2. Kh1 Kh8 3. Kg1 Kg8 4. Kh1 Kh8";
    const char *const rows[][2] = {
        {"1. Kg1 1-0", "'result': '1-0', 'changed': false"},
        {test_format("%s 1/2-1/2", shuffle), "'result': null, 'changed': null"},
        /* Nobody claimed the draw, so the players' result is that of rules without it. */
        {test_format("%s 5. Kg2 0-1", shuffle),
         "'result': '0-1', 'changed': true, 'ply': 8, 'by': 'repetition'"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        expect_part(
            review(game(many_men, rows[i][0]), "--rules", "fairy", "--against", "classic", "--json")
                .out,
            rows[i][1]);

    run_result run =
        review(game(ROOK, "1. Rb1 1/2-1/2"), "--against", scene_new("[count]\nR = 20\n").rules);
    expect_status(run, 0);
    expect_part(run.out, " 1  games are open");
    expect_text(run.err, "sitb generate --rules ");
}

Test(uses, against_names_a_game_that_the_other_rules_forbid) {
    const char *counting = game("7k/8/5K2/8/8/P7/8/1R6 w - 32 1", "1. Rb2 *");
    run_result run = review(counting, "--rules", "federation", "--against", "fairy");
    expect_status(run, 0);
    expect_text(run.out, "Game 1: not legal under fairy: ");
    expect_status(review(counting, "--against", "no-such-rules"), 2);
}

Test(uses, puzzles_start_before_the_mistake_and_are_solved) {
    const char *games = test_format("[White \"A \\\"B\\\"\"]\n[Black \"C\"]\n%s%s%s",
                                    game(ROOK, "1. Rb1 Kc2 2. Rb3 Kxb3 1/2-1/2"),
                                    game("7k/8/6K1/8/8/8/8/R7 w - 32 31", "Ra2 *"),
                                    game("8/8/8/8/8/8/2k5/1R5K b", "Kc3 *"));
    run_result run = review(games, "--puzzles");
    expect_status(run, 0);
    expect_text(run.out, "[Event \"Game 1, move 2: A \\\"B\\\" - C\"]");
    expect_part(run.out, "[FEN '8/8/8/8/8/8/2k5/1R2K3[] w - 32 1 2']");
    expect_part(run.out, "{White to move and win. In the game, Rb3 threw that away.");
    expect_part(run.out, "} 2. Rb4 ");
    expect_part(run.out, "Grade: mate in 1, and 1 of 20 moves keeps the win.} 1. Ra8# 1-0");
    expect_part(run.out, "{Black to move and draw.");
    run = review(run.out, "--summary", "--json");
    expect_part(run.out, "'reviewed': 3,");
    expect_part(run.out, "'mistakes': 0,");
    expect_part(run.out, "'agree': 3,");
    expect_status(review(games, "--puzzles", "--json"), 2);
}

Test(uses, a_repetition_makes_no_puzzle) {
    const char *repeated = game("7k/8/5K2/8/8/8/R7/8 b", "Kg8 Ra1 Kh8 Ra2 Kg8 Ra1 Kh8 Ra2 1/2-1/2");
    expect_part(review(repeated, "--rules", "fairy", "--json").out, "'drawn_by': 'repetition'");
    cr_expect_str_eq(review(repeated, "--rules", "fairy", "--puzzles").out, "");
}
