/* `sitb review` on the games in tests/data/games, as players and programs save them. */
#include "tests/support/scene.h"

#define review(input, ...)                                                                         \
    run_sitb_with_input(input, "review", "--dir", test_tables_dir(), __VA_ARGS__)

static const char *sample(const char *name) {
    return test_format("%s/tests/data/games/%s.pgn", TEST_SOURCE_DIR, name);
}

Test(review_samples, typed_text_reads_like_the_plain_game) {
    const char *plain = review("[White \"A\"][Black \"B\"][FEN \"8/8/8/8/8/2k5/8/R3K3 w\"]"
                               "1. Rb1 Kc2 2. Rb3 Kxb3 1-0",
                               "--json", "-")
                            .out;
    expect_text(plain, "\"san\": \"Rb3\"");
    const char *const names[] = {"burmese-digits", "burmese-variant", "figurines", "signs",
                                 "spaced-result"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        run_result run = review(NULL, "--json", sample(names[i]));
        expect_status(run, 0);
        cr_expect_str_eq(run.out, plain, "%s: %s", names[i], run.out);
        const char *annotated = review(NULL, sample(names[i])).out;
        expect_text(annotated, "[Result \"1-0\"]\n[Variant \"Sittuyin\"]");
        expect_text(annotated, "2... Kxb3");
        cr_expect_str_eq(review(annotated, "--json", "-").out, plain, "%s", annotated);
    }
    expect_text(review(NULL, sample("signs")).out, "2. Rb3?? {=}");
}

Test(review_samples, windows_1252_becomes_utf_8) {
    expect_text(review(NULL, "--json", sample("windows-1252")).out, "\"white\": \"Š’s team\"");
    expect_text(review(NULL, sample("windows-1252")).out, "[White \"Š’s team\"]");
}

Test(review_samples, an_open_comment_costs_only_its_own_game) {
    run_result run = review(NULL, "--json", sample("cut-comment"));
    expect_status(run, 2);
    expect_text(run.out, "{\"game\": 1, \"error\": \"line 8: a comment's '{' is never closed\"}\n"
                         "{\"game\": 2, \"plies\": 3, \"result\": \"1-0\"");
    expect_text(run.out, "\"white\": \"C\"");
}

Test(review_samples, a_forfeit_keeps_its_result) {
    expect_text(review(NULL, "--json", "--rules=cutechess", sample("forfeit")).out,
                "\"adjudicated\": \"0-1\", \"agrees\": true, \"forfeit\": true");
    expect_text(review(NULL, "--summary", "--rules=cutechess", sample("forfeit")).out,
                "1       1.0          1.0         0  B\n");
}

Test(review_samples, a_repetition_draws_only_where_the_rules_say_so) {
    const char *const rule_sets[] = {"classic", "cutechess", "federation", "unlimited"};
    for (size_t i = 0; i < sizeof rule_sets / sizeof *rule_sets; i++)
        expect_text(review(NULL, "--json", "--rules", rule_sets[i], sample("repetition")).out,
                    "\"ended\": {\"ply\": 13, \"by\": \"checkmate\"}, \"adjudicated\": \"1-0\"");
    const char *json = review(NULL, "--json", "--rules=fairy", sample("repetition")).out;
    expect_text(json, "\"san\": \"Ra2\", \"before\": \"win\", \"after\": \"draw\"");
    expect_text(json,
                "\"drawn_by\": \"repetition\"}], \"judged_plies\": 9, \"ended\": {\"ply\": 9, "
                "\"by\": \"repetition\"}, \"adjudicated\": \"1/2-1/2\"");
}

Test(review_samples, a_second_review_removes_the_marks_of_the_first) {
    const char *first = review(NULL, sample("second-review")).out;
    expect_text(first, "Kc6 $4");
    const char *second = review(first, "--rules=unlimited", "-").out;
    cr_expect_null(strstr(second, "$4"), "%s", second);
    cr_expect_str_eq(second, review(NULL, "--rules=unlimited", sample("second-review")).out);
}

Test(review_samples, a_promotion_is_kept_as_written) {
    expect_text(review(NULL, sample("cutechess-minimal")).out, "1. f6=F ");
}
