/* The command that is named for an unknown result, and its cost. */
#include "tests/support/scene.h"

#include <jansson.h>

#define SIX_MEN "8/5k2/8/4KN2/4F3/p7/8/f7[] b - - 0 1"

static json_t *advice_of(const char *line) {
    json_t *answer = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
    cr_assert_not_null(answer, "%s", line);
    json_t *advice = json_incref(json_object_get(answer, "advice"));
    json_decref(answer);
    return advice;
}

/* Runs the advised command as a plan, through a shell, and holds the advice to its figures. */
static void expect_as_planned(const char *line, const char *part) {
    json_t *advice = advice_of(line);
    const char *command = json_string_value(json_object_get(advice, "command"));
    cr_assert_not_null(command, "%s", line);
    expect_text(command, part);
    const char *script = test_format("\"$0\" plan --json %s", command + strlen("sitb generate"));
    run_result run = run_program(NULL, (const char *[]){"sh", "-c", script, TEST_SITB, NULL});
    json_t *plan = json_loads(run.out, 0, NULL);
    cr_assert_not_null(plan, "%s", run.err);
    double planned =
        json_number_value(json_object_get(json_object_get(plan, "total"), "disk_bytes"));
    cr_expect_gt(planned, 0);
    cr_expect_float_eq(json_number_value(json_object_get(advice, "bytes")), planned, planned / 50);
    json_decref(plan);
    json_decref(advice);
}

Test(advice, probe_names_the_cheapest_command_and_what_it_takes) {
    scene at = scene_new("fairy");
    run_result run = scene_run(at, "probe", "--json", SIX_MEN);
    expect_status(run, 3);
    expect_text(run.err, "it would take about ");
    expect_as_planned(run.out, "--from '" SIX_MEN "'");
    expect_as_planned(scene_run(at, "probe", "--json", "4k3/8/8/8/8/8/R7/4K3 w").out, " KRvK");
    /* Named, this ending would get a DTH file whether that is needed or not. */
    const char *counting = "8/8/8/8/8/2k5/8/R3KRN1[] w - 32 3 50";
    expect_as_planned(scene_run(at, "probe", "--json", counting).out, "32 3 50'");
    expect_as_planned(scene_run(at, "probe", "--json", "--halfmove=90", counting).out, "hmvc 90;'");
}

Test(advice, nothing_is_named_for_what_is_known_or_out_of_reach) {
    const char *const fens[] = {"4k3/8/8/8/8/8/R7/4K3 w", "4k3/8/4pppp/pppp4/4PPPP/PPPP4/8/K7 w",
                                "4k3/8/8/8/8/8/8/RRNNKSSF w"};
    for (int i = 0; i < 3; i++) {
        run_result run = run_sitb("probe", "--json", "--dir", test_tables_dir(), fens[i]);
        cr_expect_null(advice_of(run.out), "%s", fens[i]);
        cr_expect_null(strstr(run.err, "sitb generate"), "%s", run.err);
    }
}

Test(advice, a_batch_names_a_command_on_every_line_and_plans_only_so_much) {
    char *lines = "";
    for (int pawn = 0; pawn < 7; pawn++)
        for (int more = 0; more < 7; more++)
            lines = test_format("%s7k/8/%.*sp%d/4pp2/1PP5/%.*sP%d/8/KF5f w\n", lines, !!pawn,
                                &"0123456"[pawn], 7 - pawn, !!more, &"0123456"[more], 7 - more);
    run_result run = run_sitb_with_input(lines, "probe", "--json", "--brief", "--dir",
                                         test_temp_dir(), "--batch=-");
    expect_status(run, 3);
    int named = 0;
    for (const char *at = run.out; (at = strstr(at, "--from '7k/")); at++)
        named++;
    cr_expect_eq(named, 49);
    expect_text(run.out, "\"seconds\": null");
}

Test(advice, review_ends_with_one_command_and_lists_what_is_missing) {
    const char *text = "[Variant \"Sittuyin\"]\n[FEN \"" SIX_MEN "\"]\n\n1... a2 2. Kf4 Kg8 *\n";
    const char *path = test_format("%s/it's.pgn", test_temp_dir());
    test_write_file(path, text, strlen(text));
    const char *dir = test_format("--dir=%s:%s", test_temp_dir(), test_tables_dir());
    run_result run = run_sitb("review", "--json", dir, path);
    expect_status(run, 0);
    expect_text(run.out, "\"missing\": [\"KNFvKFP\"]");
    expect_text(run.err, " more in about ");
    expect_as_planned(run_sitb("review", "--json", "--summary", dir, path).out, "--within 10min");
    run = run_sitb_with_input(text, "review", dir, "-");
    expect_text(run.err, "pipe the same games into: sitb generate ");
    expect_text(run.err, " --from - --within 10min\n");
}
