#include "tests/tools/audit/runs.h"

Test(find, lists_the_zugzwangs_known_from_chess) {
    cr_expect_str_eq(find("unlimited", "zugzwang", "--count", "KRvKN"), "136\n");
    const char *lines = find("unlimited", "zugzwang", "--threads", "1", "KRvKN");
    cr_expect_eq(times(lines, "\n"), 18);
    cr_expect_str_eq(find("unlimited", "ZUGZWANG", "--threads", "7", "knvkr"), lines);
    cr_expect_eq(
        times(find("unlimited", "zugzwang", "--to-move", "Black", "--result", "loss", "KRvKN"),
              " b - - "),
        18);
    /* The lines are input for probe. */
    run_result run = run_sitb_with_input(lines, "probe", "--dir", test_tables_dir(), "--rules",
                                         "unlimited", "--brief", "--batch", "-");
    cr_expect_eq(times(output(run), "\"category\": \"draw\""), 18);
}

/* Two of them are given mirrored, with white's king on the left. */
Test(find, finds_the_studies) {
    expect_text(find("classic", "zugzwang", "KSFvK"), "KS6/F7/2k5/8/8/8/8/8[] w - - bm ");
    expect_text(find("classic", "only_promotion", "--min-dtm", "77", "--max-dtm", "77", "KSPvK"),
                "5P1S/8/6k1/8/8/1K6/8/8[] w - - bm f8=F; dm 39;");
    expect_text(find("classic", "detour", "KSPvK"),
                "8/1S6/P7/k7/8/K7/8/8[] w - - bm Kb2 Kb3; am a6=F; dm 48;");
}

Test(find, filters_by_side_result_distance_and_quiet) {
    cr_expect_str_eq(find("classic", "spoiled", "--count", "KSFvK"), "76860\n");
    cr_expect_str_eq(find("classic", "spoiled", "--count", "--to-move", "w", "KSFvK"), "25130\n");
    cr_expect_str_eq(
        find("classic", "spoiled", "--count", "--quiet", "--result", "draw, Blessed-Loss", "KSFvK"),
        "50540\n");
    cr_expect_str_eq(find("classic", "spoiled", "--count", "--max-dtm", "89", "KSFvK"), "0\n");
    cr_expect_str_eq(find("classic", "spoiled", "--count", "KSFvK", "KSPvK"), "90940\n");
}

Test(find, the_longest_is_the_longest_that_passes_the_filters) {
    const char *all = find("classic", "longest", "KRRvK");
    cr_expect(times(all, "\n") && times(all, "mates in 16 moves") == times(all, "\n"));
    cr_expect_eq(times(all, " w - - "), 0);
    expect_text(find("classic", "longest", "--quiet", "--limit", "1", "KRRvK"), "in 7 moves");
    expect_text(find("classic", "longest", "--result", "win", "--limit", "1", "KSFvK"), "dm 45;");
    cr_expect_str_eq(find("classic", "longest", "--count", "KNvK"), "0\n");
}

Test(find, says_which_limit_spoils_and_by_how_little) {
    expect_text(find("classic", "spoiled", "--max-dtm", "90", "--limit", "1", "KSFvK"),
                "by the count: White mates in 45 moves, 1 move too late");
    expect_text(
        find("classic", "spoiled", "--min-dtm", "91", "--max-dtm", "91", "--limit", "1", "KSFvK"),
        "by the count: White mates in 46 moves, 1 move too late");
    scene at = scene_new("base = fairy\n[draws]\nmove_rule = 15\n");
    scene_make(at, "KRvK");
    expect_text(output(scene_run(at, "find", "spoiled", "--limit", "1", "KRvK")),
                "by the move rule: White mates in 16 moves, 1 move too late");
}

/* With two more moves in the count, just the wins that were at most two late are no longer spoiled.
 */
Test(find, gives_the_margin_of_a_count_to_come) {
    const char *lines = find("classic", "spoiled", "KSPvK");
    cr_expect_eq(times(lines, "too late"), 14080 / 2);
    scene at = scene_new("[count]\nSF = 46\n");
    scene_make(at, "--metrics", "wdl", "KSPvK");
    run_result run = run_sitb_with_input(lines, "probe", "--dir", at.dir, "--rules", at.rules,
                                         "--brief", "--batch", "-");
    char *rest[2] = {test_format("%s", lines), output(run)};
    int freed = 0;
    for (const char *line; (line = strsep(&rest[0], "\n")) && *line;) {
        const char *answer = strsep(&rest[1], "\n");
        bool is_freed = !strstr(answer, "cursed-win") && !strstr(answer, "blessed-loss");
        freed += is_freed;
        if (is_freed != (strstr(line, ", 1 move too") || strstr(line, ", 2 moves too")))
            cr_assert_fail("%s\n%s", line, answer);
    }
    cr_expect_gt(freed, 0);
}

Test(find, a_limit_runs_across_endings) {
    const char *lines = find("unlimited", "zugzwang", "--limit", "20", "KRvKN", "KSFvK", "KSPvK");
    cr_expect_eq(times(lines, "\n"), 20);
    cr_expect_eq(times(lines, "KSFvK zugzwang"), 2);
}

Test(find, the_solutions_are_games_without_a_mistake) {
    const char *games = find("classic", "only-promotion", "--pgn", "--limit", "3", "KSPvK");
    const char *verdicts =
        output(run_sitb_with_input(games, "review", "--json", "--dir", test_tables_dir(), "-"));
    cr_expect_eq(times(verdicts, "\"mistakes\": []"), 3);
    cr_expect_eq(times(verdicts, "\"checkmate\""), 3);
}

Test(find, names_the_command_for_a_missing_table) {
    scene at = scene_new("classic");
    run_result run = scene_run(at, "find", "zugzwang", "--count", "KRvK");
    expect_status(run, 3);
    expect_text(run.err, test_format("sitb generate --dir %s KRvK", at.dir));
    cr_expect_str_eq(run.out, "");
    scene_make(at, "KRvK");
    run = scene_run(at, "find", "detour", "KRvK");
    expect_status(run, 3);
    expect_text(run.err, "sitb generate --rules unlimited");
}

Test(find, refuses_bad_arguments_with_the_cause) {
    scene at = shared("classic");
    const struct {
        run_result run;
        const char *cause;
    } cases[] = {{scene_run(at, "find", "KRvK"), "kind"},
                 {scene_run(at, "find", "longest"), "ending"},
                 {scene_run(at, "find", "longest", "KXvK"), "KXvK"},
                 {scene_run(at, "find", "longest", "--count", "--limit", "1", "KRvK"), "--count"},
                 {scene_run(at, "find", "longest", "--limit", "0", "KRvK"), "--limit"},
                 {scene_run(at, "find", "longest", "--to-move", "red", "KRvK"), "white or black"},
                 {scene_run(at, "find", "longest", "--result", "win,won", "KRvK"), "--result"},
                 {scene_run(at, "find", "longest", "--min-dtm", "3", "--max-dtm", "2", "KRvK"),
                  "--min-dtm"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_status(cases[i].run, 2);
        expect_text(cases[i].run.err, cases[i].cause);
    }
}
