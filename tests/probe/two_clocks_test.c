/* Results at both clocks, under every rule set: from an independent solver, and in play. */
#include "tests/probe/sets.h"
#include "tests/support/scene.h"
#include "tests/support/tsv.h"

static void check_row(sitb_set *set, const char *const *row) {
    sitb_position position = position_of(set, test_format("%s hmvc %s;", row[2], row[3]));
    sitb_answer answer = answer_of(set, &position);
    cr_expect_str_eq(sitb_result_name(result_of(set, &position)), row[4], "%s %s", row[2], row[3]);
    cr_expect_str_eq(sitb_result_name(answer.result), row[4], "%s %s", row[2], row[3]);
    if (answer.result != SITB_WIN && answer.result != SITB_LOSS)
        return;
    /* Where the FEN has a count, the mate just fits it. */
    bool counting = !strstr(row[2], " - - ");
    int left = position.count_limit_plies - position.count_plies;
    if (counting)
        cr_expect_eq(answer.dtm_at_clocks_plies, left, "%s %s", row[2], row[3]);

    sitb_move line[1024];
    size_t length = 0;
    ASSERT_OK(sitb_probe_line(set, &position, NULL, 0, line, COUNT_OF(line), &length, &error));
    for (size_t ply = 0; ply < length; ply++)
        position = position_after(set, position, line[ply]);
    cr_expect(answer_of(set, &position).checkmate, "%s %s", row[2], row[3]);
    cr_expect_eq(length % 2, answer.result == SITB_WIN);
    cr_expect(!counting || length == (size_t)left, "%s %s", row[2], row[3]);
}

static void check_rows(sitb_set *set, const char *rules) {
    tsv table = tsv_read("two-clocks.tsv");
    int checked = 0;
    for (int i = 0; i < table.rows; i++)
        if (strcmp(table.cell[i][0], rules) == 0) {
            check_row(set, table.cell[i]);
            checked++;
        }
    cr_expect_gt(checked, 250);
    sitb_close(set);
}

static void check_rule_file(const char *name) {
    scene at = {test_temp_dir(), test_format(TEST_SOURCE_DIR "/tests/data/%s.ini", name)};
    scene_make(at, "KRNvK", "KNFvK", "KSFvK", "KRPvK", "KNPvK", "KSPvK", "KRvKP");
    sitb_set *set = NULL;
    ASSERT_OK(sitb_open(&(sitb_options){.path = at.dir, .rules_name = name}, &set, &error));
    check_rows(set, test_format("%s.ini", name));
}

Test(two_clocks, fairy) { check_rows(open_full_set("fairy", 0), "fairy"); }
Test(two_clocks, federation) { check_rows(open_full_set("federation", 0), "federation"); }
Test(two_clocks, cutechess) { check_rows(open_full_set("cutechess", 0), "cutechess"); }
Test(two_clocks, a_short_move_rule) { check_rule_file("short"); }
Test(two_clocks, exact_forces_that_stop_the_move_rule) { check_rule_file("literal"); }

/* A mate in 9 with a few plies left of the move rule: only giving up a man wins. */
static sitb_position won_by_a_sacrifice(sitb_set *set, int plies_left) {
    for (uint64_t seed = 1;;) {
        sitb_position position = random_position_of(set, "KRNvK", &seed);
        position.count_limit_plies = 128;
        position.halfmove_clock = 100 - plies_left;
        sitb_answer answer = answer_of(set, &position);
        if (answer.dtm_plies == 9 && answer.result == SITB_WIN)
            return position;
    }
}

Test(two_clocks, without_the_delays_a_late_mate_is_a_maybe_if_a_man_can_be_spared, .timeout = 60) {
    sitb_set *full = open_full_set("fairy", 0);
    sitb_position position = won_by_a_sacrifice(full, 6);
    cr_expect_gt(answer_of(full, &position).dtm_at_clocks_plies, 9);
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "*.dt[mz]");
    partial_set_link(&partial, "*.wdl");
    sitb_set *set = partial_set_open(&partial);
    cr_expect_eq(result_of(set, &position), SITB_MAYBE_WIN);
    cr_expect_eq(answer_of(set, &position).dtm_at_clocks_plies, SITB_UNKNOWN_DISTANCE);
    sitb_result cached = SITB_UNKNOWN;
    cr_expect_eq(sitb_probe_result_cached(set, &position, &cached, NULL), SITB_NOT_CACHED);

    run_result run = run_sitb("probe", "--json", "--brief", "--rules", "fairy", "--dir",
                              partial.dir, "--halfmove", "94", fen_of(&position));
    expect_status(run, 0);
    expect_text(run.out, "KRNvK.dth");
    expect_text(run.err, "sitb generate");

    position.halfmove_clock = 91;
    cr_expect_eq(result_of(set, &position), SITB_WIN);
    /* Where the man must be given up at once, the moves show the win, and then the loss. */
    position = won_by_a_sacrifice(full, 2);
    sitb_root root;
    ASSERT_OK(sitb_probe_root(set, &position, NULL, 0, &root, &error));
    cr_expect(root.answer.result == SITB_WIN && root.guided);
    position = position_after(set, position, root.moves[0].move);
    cr_expect_eq(result_of(set, &position), SITB_LOSS);
    /* Neither a knight nor a general mates alone. */
    position = position_of(set, "5F2/1N6/8/8/8/8/k7/2K5 w - 128 0 1 hmvc 30;");
    cr_expect_eq(answer_of(set, &position).dtm_plies, 71);
    cr_expect_eq(result_of(set, &position), SITB_CURSED_WIN);
    sitb_close(set);
    sitb_close(full);
}

Test(two_clocks, an_unknown_halfmove_clock_is_a_maybe_only_where_it_matters) {
    sitb_set *set = open_full_set("fairy", 0);
    const char *board = "4k3/8/8/8/8/8/R7/4K3 w";
    sitb_position early = position_of(set, test_format("%s - 128 11 1", board));
    sitb_answer answer = answer_of(set, &early);
    cr_expect_eq(answer.result, SITB_WIN);
    cr_expect_eq(answer.dtm_at_clocks_plies, answer.dtm_plies);
    sitb_position late = position_of(set, test_format("%s - 128 91 1", board));
    cr_expect_eq(result_of(set, &late), SITB_MAYBE_WIN);
    cr_expect_eq(answer_of(set, &late).dtm_at_clocks_plies, SITB_UNKNOWN_DISTANCE);
    /* The game goes on, so the clock is below 100, and a mate in one is in time. */
    sitb_position mating = position_of(set, "7k/8/6K1/8/8/8/8/R7 w - 128 121 1");
    cr_expect_eq(result_of(set, &mating), SITB_WIN);
    sitb_close(set);
}

Test(two_clocks, a_winning_move_settles_a_position_without_its_table) {
    partial_set partial = partial_set_make("classic");
    partial_set_link(&partial, "KRvK.*");
    sitb_set *set = partial_set_open(&partial);
    sitb_position position = position_of(set, "8/8/8/3k4/8/8/6p1/K5R1 w");
    cr_expect_eq(result_of(set, &position), SITB_WIN);
    cr_expect_eq(answer_of(set, &position).dtm_plies, SITB_UNKNOWN_DISTANCE);
    position = position_of(set, "8/8/8/3k4/8/8/6p1/K6R b");
    sitb_result result = SITB_UNKNOWN;
    cr_expect_eq(sitb_probe_result(set, &position, &result, NULL), SITB_MISSING);
    sitb_close(set);
}
