/* `sitb probe`, run as users run it. */
#include "core/fen.h"
#include "tests/probe/sets.h"
#include "tests/support/run.h"
#include "tests/support/tsv.h"

#include <jansson.h>
#include <string.h>
#include <unistd.h>

#define MATE_IN_ONE "7k/8/6K1/8/8/8/8/R7[] w - 32 31 1"
#define FIVE_MEN "7k/8/8/8/8/2p5/8/KRN5 w"
#define probe(...) run_sitb("probe", "--dir", test_tables_dir(), __VA_ARGS__)
#define probe_batch(dir, input) run_sitb_with_input(input, "probe", "--dir", dir, "--batch", "-")

/* Whether `actual` has all that `wanted` has. An array need only begin alike, unless it is empty.
 */
static bool has_all_of(json_t *actual, json_t *wanted) {
    const char *key = NULL;
    size_t index = 0;
    json_t *value = NULL;
    if (json_is_object(wanted)) {
        json_object_foreach (wanted, key, value) {
            if (!has_all_of(json_object_get(actual, key), value))
                return false;
        }
        return true;
    }
    json_array_foreach (wanted, index, value) {
        if (!has_all_of(json_array_get(actual, index), value))
            return false;
    }
    return json_array_size(wanted) || json_equal(actual, wanted);
}

/* `wanted` is JSON with single quotes. Returns the rest of the output. */
static const char *assert_line(const char *out, const char *wanted) {
    char *text = test_format("%s", wanted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *end = strchr(out, '\n');
    cr_assert_not_null(end, "no line for %s", wanted);
    json_t *actual = json_loadb(out, (size_t)(end - out), 0, NULL);
    json_t *expected = json_loads(text, 0, NULL);
    cr_assert(actual && expected && has_all_of(actual, expected), "%.900s\nlacks %s", out, wanted);
    json_decref(actual);
    json_decref(expected);
    return end + 1;
}

static void assert_answer(run_result run, int status, const char *wanted) {
    cr_assert_eq(run.status, status, "status %d: %s", run.status, run.err);
    cr_assert_str_empty(assert_line(run.out, wanted));
}

Test(probe_command, json_has_every_field) {
    assert_answer(probe("--json", MATE_IN_ONE), 0,
                  "{'fen': '" MATE_IN_ONE "', 'rules': 'classic', 'category': 'win', 'dtm': 1,"
                  "'dtm_at_clocks': 1,"
                  "'precise_dtz': null, 'variant_win': false, 'insufficient_material': false,"
                  "'dtz': null, 'checkmate': false, 'stalemate': false, 'game_over': false,"
                  "'claim_draw': false, 'drawn_by': null, 'count': {'limit': 32, 'ply': 31},"
                  "'halfmove': null, 'moves': [{'uci': 'a1a8', 'san': 'Ra8#', 'zeroing': false,"
                  "'category': 'loss', 'dtm': 0, 'dtz': null, 'checkmate': true},"
                  "{'category': 'blessed-loss', 'dtm': -2, 'drawn_by': 'count'}]}");
    cr_assert_null(strstr(probe("--json", "--brief", MATE_IN_ONE).out, "moves"));
}

Test(probe_command, names_the_rule_that_draws) {
    const char *const rows[][3] = {
        {"classic", "7k/8/8/n7/8/8/8/R3K3 w",
         "{'category': 'draw', 'drawn_by': 'material', 'game_over': true, 'moves': []}"},
        {"classic", "7k/6R1/6K1/8/8/8/8/8 b",
         "{'drawn_by': 'stalemate', 'stalemate': true, 'game_over': true, 'moves': []}"},
        {"classic", "7k/8/6K1/8/8/8/8/R7 w - 32 33",
         "{'category': 'cursed-win', 'drawn_by': 'count', 'game_over': true, 'moves': []}"},
        {"fairy", "7k/8/8/n7/8/8/8/R3K3 w - - 100",
         "{'category': 'cursed-win', 'drawn_by': 'move-rule', 'dtz': 1, 'game_over': true}"},
        {"fairy", "1k4PK/3r4/8/8/8/8/8/8 w",
         "{'category': 'draw', 'drawn_by': 'promotion-stalemate', 'claim_draw': true,"
         "'game_over': false, 'moves': [{'category': 'win', 'zeroing': true}]}"},
        {"classic", "1k4PK/3r4/8/8/8/8/8/8 w", "{'category': 'loss', 'claim_draw': false}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_answer(probe("--json", "--rules", rows[i][0], rows[i][1]), 0, rows[i][2]);
}

Test(probe_command, insufficient_material_ends_no_game) {
    assert_answer(probe("--json", "7k/8/8/8/8/8/8/KN6 w"), 0,
                  "{'insufficient_material': true, 'game_over': false}");
    assert_answer(probe("--json", "7k/8/8/8/8/8/8/KS6 w"), 0, "{'insufficient_material': false}");
}

Test(probe_command, the_halfmove_option_settles_a_maybe) {
    const char *fen = "7k/8/5K2/8/8/8/8/R7[] w - 128 99 90";
    const char *fairy = "--rules=fairy";
    assert_answer(probe("--json", fairy, fen), 0, "{'category': 'maybe-win', 'halfmove': null}");
    assert_answer(probe("--json", fairy, "--halfmove", "7", fen), 0,
                  "{'category': 'win', 'halfmove': 7}");
    assert_answer(probe("--json", fairy, "--halfmove", "100", fen), 0,
                  "{'category': 'cursed-win', 'drawn_by': 'move-rule', 'game_over': true}");
}

Test(probe_command, moves_run_the_count_as_fairy_stockfish_does) {
    tsv rows = tsv_read("counting.tsv");
    for (int i = 0; i < rows.rows; i++) {
        const char *const *row = rows.cell[i];
        run_result run = probe("--json", "--brief", "--moves", row[1], row[0]);
        assert_line(run.out, test_format("{'fen': '%s', 'game_over': %s}", row[2],
                                         strcmp(row[3], "*") == 0 ? "false" : "true"));
    }
}

Test(probe_command, a_third_repetition_draws_only_where_the_rules_say_so) {
    const char *fen = "6k1/8/5K2/8/8/8/8/7R b";
    const char *once = "Kf8 Rg1 Ke8 Rh1 Kf8 Rg1 Ke8 Rh1";
    assert_answer(probe("--json", "--rules", "fairy", "--moves", once, fen), 0,
                  "{'category': 'loss', 'moves': [{'san': 'Kf8', 'repeats': true,"
                  " 'category': 'draw', 'game_over': true, 'drawn_by': 'repetition'}]}");
    const char *third = test_format("%s Kf8", once);
    const char *drawn = "{'category': 'draw', 'dtm': null, 'game_over': true,"
                        " 'drawn_by': 'repetition'}";
    assert_answer(probe("--json", "--rules", "fairy", "--moves", third, fen), 0, drawn);
    assert_answer(probe("--json", "--brief", "--rules", "fairy", "--moves", third, fen), 0, drawn);
    assert_answer(probe("--json", "--rules", "federation", "--moves", third, fen), 0,
                  "{'category': 'win', 'game_over': false, 'drawn_by': null}");

    const char *past = test_format("%s Rh8#", third);
    assert_answer(probe("--json", "--rules", "cutechess", "--moves", past, fen), 0,
                  "{'checkmate': true}");
    run_result refused = probe("--rules", "fairy", "--moves", past, fen);
    cr_expect(refused.status == 2 && strstr(refused.err, "over (repetition)"), "%s", refused.err);
}

Test(probe_command, the_text_form_draws_the_board_and_tells_the_verdict) {
    run_result run = probe("7k/8/6K1/8/8/8/8/R7", "w", "-", "32", "31", "1");
    cr_assert_eq(run.status, 0, "%s", run.err);
    const char *const parts[] = {"8  . . . . . . . k\n", "1  R . . . . . . .\n",
                                 "White wins, and can force mate in 1 move (1 ply).",
                                 "31 of 32 plies: White has 1 move left", "Ra8#      a1a8   win"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        cr_expect(strstr(run.out, parts[i]), "%s lacks %s", run.out, parts[i]);
    run = probe("8/8/8/8/8/8/1Rk5/K7[] b - 32 2 90");
    cr_expect(
        strstr(run.out, "White could force mate in 16 moves (32 plies), but the count draws"));
    cr_expect(strstr(run.out, "White has 15 moves left"));
}

Test(probe_command, the_text_form_says_when_a_count_will_start) {
    const char *const rows[][3] = {
        {"fairy", "4k3/8/8/8/8/4P3/8/3SK3 w",
         "No count runs while a pawn is on the board. One starts when the pawn promotes, and gives "
         "White 44 moves to mate. If the lone king takes the pawn, one of 44 moves starts after"},
        {"federation", "3sk3/8/4p3/8/8/8/8/4K3 w",
         "No count runs against these men. One starts when the pawn promotes, and gives Black 44 "
         "moves to mate.\n"},
        {"federation", "4k3/8/8/8/8/4P3/8/3RK3 b", "The count stands at 0 of 32 plies"},
        {"cutechess", "4k3/8/8/8/8/4P3/8/3RK3 w",
         "gives White 64 more moves to mate. If this move is a promotion, it gives 16."},
        {"cutechess", "4k3/8/8/8/8/4P3/8/4K3 w", "If this move is a promotion, it does not start."},
        {"classic", "4k3/8/8/8/8/8/8/2SSK3 w", "none can start with these men"},
        {"classic", "4k3/8/8/8/8/8/p7/3RK3 w", "once a king is alone and no pawn is on the board."},
        {"federation", "4k3/8/8/8/8/8/p7/3RK3 w", "once a king is alone.\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        run_result run = probe("--brief", "--rules", rows[i][0], rows[i][1]);
        cr_expect(strstr(run.out, rows[i][2]), "%s lacks %s", run.out, rows[i][2]);
    }
}

/* Mate in 7 plies, but with 5 left on the move rule it takes a man given up, and 11. */
#define RESTART "8/8/8/6n1/8/8/1r6/3k2K1[] b - 128 117 90"

Test(probe_command, a_restart_of_the_halfmove_clock_is_told) {
    assert_answer(probe("--json", "--rules=fairy", "--halfmove=95", RESTART), 0,
                  "{'category': 'win', 'dtm': 7, 'dtm_at_clocks': 11,"
                  "'moves': [{'category': 'loss', 'dtm_at_clocks': -10}]}");
    const char *const rows[][3] = {
        {"fairy", RESTART,
         "Black wins, and can force mate in 6 moves (11 plies). The halfmove clock must be "
         "restarted on the way, by giving up a man; with no move rule it would be mate in 4 moves"},
        {"fairy", "8/8/8/6n1/8/8/1r6/3k2K1[] b - 128 119 90",
         "but the count draws first (a cursed win). Restarting the halfmove clock by giving up a "
         "man makes it mate in 6 moves (11 plies), which is too late for the count."},
        {"fairy", "8/8/8/4k3/8/8/8/R3K3 w - 128 0", "but the move rule draws first"},
        {"federation", "8/8/8/4k3/8/P7/8/R3K3 w - 128 0", "by pushing or promoting a pawn"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        run_result run = probe("--brief", "--halfmove=95", "--rules", rows[i][0], rows[i][1]);
        cr_expect(strstr(run.out, rows[i][2]), "%s lacks %s", run.out, rows[i][2]);
    }
}

Test(probe_command, a_maybe_for_want_of_a_file_gets_status_0_and_a_command) {
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "K*vK.wdl");
    partial_set_link(&partial, "K*vK.dtm");
    const char *dir = test_format("--dir=%s", partial.dir);
    const char *const forms[] = {"--json", "--brief", "--pgn"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        run_result run =
            run_sitb("probe", forms[i], "--rules=fairy", "--halfmove=95", dir, RESTART);
        cr_expect_eq(run.status, 0, "%s: %s", forms[i], run.err);
        cr_expect(strstr(run.err, "sitb generate") && strstr(run.err, " KRNvK"), "%s", run.err);
        if (i == 0)
            assert_line(run.out, "{'category': 'maybe-win', 'dtm_at_clocks': null,"
                                 "'missing': ['KRNvK.dth']}");
        else
            cr_expect(strstr(run.out, "missing"), "%s", run.out);
    }
}

Test(probe_command, bad_input_gets_status_2_and_its_cause) {
    const struct {
        run_result run;
        const char *cause;
    } rows[] = {
        {probe("--json"), "a FEN or --batch"},
        {probe("--batch", "-", MATE_IN_ONE), "a FEN or --batch"},
        {probe("--batch", "/no/such/file"), "/no/such/file"},
        {probe("--batch", test_temp_dir()), "cannot read"},
        {probe("4k3/8/8/8/8/8/8/K3R3 w"), "in check"},
        {probe("--halfmove", "-1", MATE_IN_ONE), "halfmove"},
        {probe("--moves", "Rb2", MATE_IN_ONE), "Rb2"},
        {probe("--moves", "Ra2 Kg8 Ra8", MATE_IN_ONE), "ply 3 of the moves: the game is over"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_expect_eq(rows[i].run.status, 2, "row %zu", i);
        cr_expect_str_empty(rows[i].run.out);
        cr_expect(strstr(rows[i].run.err, rows[i].cause), "%s", rows[i].run.err);
    }
}

Test(probe_command, a_missing_table_gets_status_3_and_a_command_that_makes_it) {
    const char *dir = partial_set_make("fairy").dir;
    const char *fen = "7k/8/5K2/8/8/8/8/R7[] w - 32 29 1";
    run_result run = run_sitb("probe", "--json", "--rules", "fairy", "--dir", dir, fen);
    assert_answer(run, 3, "{'category': 'unknown', 'dtm': null, 'missing': ['KRvK.dtm']}");
    const char *command = strstr(run.err, "sitb generate");
    cr_assert_not_null(command, "%s", run.err);
    const char *script = test_format("PATH=\"$0:$PATH\"; %s", command);
    cr_assert_eq(
        run_program(NULL, (const char *const[]){"/bin/sh", "-c", script, TEST_BUILD_DIR, NULL})
            .status,
        0);
    assert_answer(run_sitb("probe", "--json", "--rules", "fairy", "--dir", dir, fen), 0,
                  "{'category': 'win'}");
}

Test(probe_command, a_missing_distance_is_needed_only_to_order_the_moves_of_a_win) {
    partial_set partial = partial_set_make("unlimited");
    partial_set_link(&partial, "KRvK.wdl");
    const char *fen = "8/8/8/4k3/8/8/1K6/R7 w";
    const char *wanted = "{'category': 'win', 'dtm': null, 'missing': ['KRvK.dtm']}";
    const char *dir = test_format("--dir=%s", partial.dir);
    assert_answer(run_sitb("probe", "--json", "--brief", "--rules=unlimited", dir, fen), 0, wanted);
    assert_answer(run_sitb("probe", "--json", "--rules=unlimited", dir, fen), 3, wanted);
}

Test(probe_batch, answers_each_line_in_order_and_ends_with_the_lowest_status) {
    partial_set partial = partial_set_make("classic");
    partial_set_link(&partial, "KRvK.*");
    cr_assert_eq(truncate(partial_set_copy(&partial, "classic/KSvK.wdl", "KSvK.wdl"), 0), 0);
    const char *const lines[][2] = {
        {MATE_IN_ONE, "{'category': 'win'}"},
        {FIVE_MEN, "{'category': 'unknown'}"},
        {"\xff nonsense", "{}"},
        {"7k/8/8/8/8/8/8/KS6 w", "{}"},
    };
    const int statuses[] = {0, 3, 2, 1};
    const char *input = "";
    for (size_t count = 1; count <= COUNT_OF(lines); count++) {
        input = test_format("%s%s\n", input, lines[count - 1][0]);
        run_result run = probe_batch(partial.dir, test_format("%s%s", input, MATE_IN_ONE));
        cr_assert_eq(run.status, statuses[count - 1]);
        const char *out = run.out;
        for (size_t i = 0; i < count; i++) {
            cr_assert_eq(strncmp(out, "{\"error\": ", 10) == 0, i >= 2, "%s", out);
            out = assert_line(out, lines[i][1]);
        }
        cr_assert_str_empty(assert_line(out, "{'category': 'win'}"));
    }
}

Test(probe_batch, line_ends_and_empty_lines_change_nothing) {
    run_result clean = probe_batch(test_tables_dir(), MATE_IN_ONE "\n" MATE_IN_ONE "\n");
    const char *const inputs[] = {"\xEF\xBB\xBF" MATE_IN_ONE "\r\n\r\n \t\r\n" MATE_IN_ONE "\r\n",
                                  MATE_IN_ONE "\r" MATE_IN_ONE};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        run_result run = probe_batch(test_tables_dir(), inputs[i]);
        cr_assert_eq(run.status, 0);
        cr_assert_str_eq(run.out, clean.out);
    }
}

Test(probe_batch, a_line_past_the_limit_is_one_error) {
    const char *input =
        test_format("%s%*s\n%s\n", MATE_IN_ONE, 100 * SIT_MAX_FEN_INPUT_BYTES, "x", MATE_IN_ONE);
    run_result run = probe_batch(test_tables_dir(), input);
    cr_assert_eq(run.status, 2);
    cr_assert(strstr(run.err, "line 1: ") && strstr(run.err, "4096"), "%s", run.err);
    cr_assert_str_empty(assert_line(assert_line(run.out, "{}"), "{'category': 'win'}"));
}

static run_result run_script(const char *script) {
    return run_program(NULL, (const char *const[]){"/bin/bash", "-c", script, TEST_SITB,
                                                   test_tables_dir(), MATE_IN_ONE, NULL});
}

Test(probe_batch, reads_utf_16_with_or_without_a_mark) {
    run_result run =
        run_script("for to in UTF-16 UTF-16BE; do printf '%s\\r\\n' \"$2\" | iconv -t $to |"
                   "\"$0\" probe --dir \"$1\" --batch - || exit; done");
    cr_expect_eq(run.status, 0, "%s", run.err);
    cr_expect_str_eq(run.out, probe_batch(test_tables_dir(), MATE_IN_ONE "\n" MATE_IN_ONE).out);
}

Test(probe_batch, answers_before_the_next_line_comes) {
    run_result run = run_script("coproc \"$0\" probe --dir \"$1\" --batch -;"
                                "echo \"$2\" >&\"${COPROC[1]}\";"
                                "read -r -t 30 line <&\"${COPROC[0]}\" && echo \"$line\"");
    assert_answer(run, 0, "{'category': 'win'}");
}

Test(probe_batch, a_closed_pipe_ends_it_quietly, .timeout = 60) {
    const char *pipeline = "yes \"$2\" 2>/dev/null | \"$0\" probe --dir \"$1\" --batch - | head -1";
    const char *const scripts[] = {pipeline, test_format("trap '' PIPE; %s", pipeline)};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        run_result run = run_script(scripts[i]);
        assert_answer(run, 0, "{'category': 'win'}");
        cr_assert_str_empty(run.err);
    }
}
