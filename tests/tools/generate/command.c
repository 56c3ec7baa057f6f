/* --from and --within, as a user gives them to sitb generate and sitb plan. */
#include "tests/support/scene.h"
#include "tools/cli/numbers.h"

#include <jansson.h>
#include <unistd.h>

#define ROOK "8/8/8/8/8/2k5/8/R3K3[] w - - 0 1"
#define SIX_MEN "8/5k2/8/4KN2/4F3/p7/8/f7 b"
#define START "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] w - - 0 1"
#define GAME(fen, moves) "[Variant \"Sittuyin\"]\n[FEN \"" fen "\"]\n\n" moves " *\n\n"

static const char *file_of(const char *text) {
    const char *path = test_format("%s/my positions", test_temp_dir());
    test_write_file(path, text, strlen(text));
    return path;
}

static bool has_file(scene at, const char *name) { return access(scene_file(at, name), F_OK) == 0; }

/* A number of the plan's JSON. */
static double figure(run_result run, const char *object, const char *key) {
    json_t *plan = json_loads(run.out, 0, NULL);
    json_t *value = json_object_get(json_object_get(plan, object), key);
    cr_assert(json_is_number(value), "no %s.%s in %s%s", object, key, run.out, run.err);
    double number = json_number_value(value);
    json_decref(plan);
    return number;
}

Test(from, a_small_position_gets_its_whole_table_however_it_is_given) {
    const char *const lines = "\xEF\xBB\xBF# mine\r\n\r\n" ROOK " bm Rb1;\r\n";
    const char *const values[] = {ROOK,
                                  "8/8/8/8/8/2k5/8/R3K3_w",
                                  file_of(lines),
                                  file_of(GAME(ROOK, "1. Rb1")),
                                  file_of(GAME(ROOK, "")),
                                  "-"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        scene at = scene_new("classic");
        run_result run =
            run_sitb_with_input(lines, "generate", "--dir", at.dir, "--from", values[i]);
        expect_status(run, 0);
        cr_expect(has_file(at, "KRvK.dtm"), "%s", values[i]);
    }
    scene at = scene_new("classic");
    scene_make(at, "--from", "8/8/8/8/8/2k5/8/S3K3", "b", "-", "-", "0", "1");
    scene_make(at, "--from", ROOK, "--from", "8/8/8/8/8/2k5/8/N3K3 w");
    cr_expect(has_file(at, "KSvK.wdl") && has_file(at, "KRvK.wdl") && has_file(at, "KNvK.wdl"));
}

Test(from, makes_the_whole_tables_and_then_the_parts_and_adds_to_them) {
    const char *dir = test_format("--dir=%s:%s", test_temp_dir(), test_tables_dir());
    const char *late = "1PP2PP1/8/8/3k4/8/8/8/4K3 w";
    const char *early = "1PP2P2/6P1/8/3k4/8/8/8/4K3 w";
    expect_status(run_sitb("probe", "--brief", "--json", dir, late), 3);
    run_result run = run_sitb("generate", "--metrics=wdl", dir, "--from", late);
    expect_status(run, 0);
    expect_text(run.err, "2 made whole, and 1 part of");
    expect_text(run_sitb("probe", "--brief", "--json", dir, late).out, "\"category\": \"draw\"");
    expect_status(run_sitb("probe", "--brief", "--json", dir, early), 3);

    run = run_sitb("plan", "--json", "--metrics=wdl", dir, "--from", early);
    cr_expect_eq(figure(run, "total", "tables"), 0);
    double parts = figure(run, "total", "parts");
    run = run_sitb("generate", "--metrics=wdl", dir, "--from", early);
    expect_text(run.err, test_format("0 made whole, and %.0f part", parts));
    expect_text(run.err, "and 1 part already there");
    expect_status(run_sitb("probe", "--brief", "--json", dir, early), 0);
}

Test(from, a_running_count_gets_its_dth_where_the_clocks_can_meet) {
    scene at = scene_new("fairy");
    const char *fen = "8/8/8/8/8/2k5/8/R3KRN1 w - 32 3 50";
    cr_expect_null(strstr(scene_run(at, "plan", "--json", "--from", fen).out, "KRRNvK.dth"));
    expect_text(scene_run(at, "plan", "--json", "--from", test_format("%s hmvc 90;", fen)).out,
                "KRRNvK.dth");
}

Test(from, what_cannot_be_done_is_refused_with_its_cause_and_nothing_is_made) {
    scene at = scene_new("fairy");
    const struct {
        run_result run;
        int status;
        const char *cause;
    } rows[] = {
        {scene_run(at, "generate", "--from", START), 2, "32 men (16 in hand)"},
        {scene_run(at, "plan", "--from", START), 2, "the most that can be solved is 12"},
        {scene_run(at, "generate", "--from", START, "--within", "1h"), 2, "out of reach"},
        {scene_run(at, "generate", "--from", file_of(ROOK "\n" START)), 2, "line 2: out of reach"},
        {scene_run(at, "generate", "--from", "4k3/8/8/8/8/8/8/4K3[R] w"), 2, "men in hand"},
        {scene_run(at, "generate", "--from", "rn2k3/s7/8/8/8/8/8/RN2K3 w"), 1, "of memory, but"},
        {scene_run(at, "generate", "--from", SIX_MEN, "--memory", "100M"), 1, "would take about"},
        {scene_run(at, "generate", "--from", "8/8/8/8/8/2k5/8/R3K4 w"), 2, "bad FEN"},
        {scene_run(at, "generate", "--from", "games/of/may/2/club.pgn"), 2, "cannot open"},
        {scene_run(at, "generate", "--from", test_temp_dir()), 2, "directory"},
        {scene_run(at, "generate", "--from", file_of("")), 2, "no Sittuyin position or game"},
        {scene_run(at, "generate", "--from", ROOK, "KRvK"), 2, "not both"},
        {scene_run(at, "generate", "--from", ROOK, "--men", "3"), 2, "not both"},
        {scene_run(at, "generate", "--within", "1h"), 2, "--from"},
        {scene_run(at, "generate", "--men", "3", "--within", "10"), 2, "90s"},
        {scene_run(at, "generate", "--men", "3", "--within", "10m"), 2, "minutes or megabytes"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        expect_status(rows[i].run, rows[i].status);
        expect_text(rows[i].run.err, rows[i].cause);
    }
    cr_expect_not(has_file(at, "KRvK.wdl") || has_file(at, "KFvK.wdl"));
}

Test(from, a_bad_line_or_game_is_named_and_the_rest_are_made) {
    const char *const texts[] = {"fen\n" ROOK "\n", GAME(ROOK, "1. Rb1 Kc8")};
    for (int i = 0; i < 2; i++) {
        scene at = scene_new("classic");
        run_result run = scene_run(at, "generate", "--from", file_of(texts[i]));
        expect_status(run, 2);
        expect_text(run.err, i ? "game 1: line 4" : "line 1: bad FEN");
        cr_expect(has_file(at, "KRvK.wdl"));
    }
}

Test(within, reads_times_and_sizes) {
    const struct {
        const char *text;
        double seconds, bytes;
    } rows[] = {{"90s", 90, 0},
                {"10min", 600, 0},
                {" 1.5 Hours ", 5400, 0},
                {"1h30m", 5400, 0},
                {"2d", 172800, 0},
                {"10 mins", 600, 0},
                {"50G", 0, 50 * 0x1p30},
                {"10M", 0, 0xAp20},
                {"10mb", 0, 0xAp20},
                {"0s", 0, 0},
                {"-1h", 0, 0},
                {"1..2h", 0, 0},
                {"h", 0, 0},
                {"1h30", 0, 0},
                {"", 0, 0}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        double seconds = 0;
        double bytes = 0;
        sit_status status =
            cli_parse_time_or_size("--within", rows[i].text, &seconds, &bytes, NULL);
        cr_expect(seconds == rows[i].seconds && bytes == rows[i].bytes, "%s", rows[i].text);
        cr_expect_eq(status == SIT_OK, seconds + bytes > 0, "%s", rows[i].text);
    }
}

Test(within, a_size_takes_the_cheapest_endings_and_is_kept_to) {
    scene at = scene_new("classic");
    run_result run = scene_run(at, "generate", "--men", "4", "--within", "300k");
    expect_status(run, 0);
    cr_expect(has_file(at, "KRvK.wdl") && !has_file(at, "KRvKS.wdl"));
    const char *script = "cat \"$0\"/classic/*.[wd]?? | wc -c";
    long bytes =
        strtol(run_program(NULL, (const char *[]){"sh", "-c", script, at.dir, NULL}).out, NULL, 10);
    cr_expect(bytes > 150 << 10 && bytes <= 300 << 10, "%ld", bytes);
    expect_status(scene_run(at, "verify", "--quick"), 0);
}

/* The forecast is for so many threads, which only slow the run down. */
Test(within, the_clock_stops_a_run_that_was_forecast_to_fit) {
    scene at = scene_new("classic");
    run_result run = scene_run(at, "generate", "KRNvKR", "--threads=256", "--overcommit",
                               "--metrics=wdl", "--within=0.2s");
    expect_status(run, 0);
    expect_text(run.err, "stopped at the limit");
    expect_text(run.err, "0 of 1 endings");
    cr_expect_not(has_file(at, "KRNvKR.wdl"));
}

Test(within, plan_lists_the_choice_for_games) {
    const char *dir = test_format("--dir=%s:%s", test_temp_dir(), test_tables_dir());
    const char *games = file_of(GAME(SIX_MEN, "1... a2 2. Kf4 Kg8") GAME(ROOK, "1. Rb1 Kc2")
                                    GAME("rn2k3/s7/8/8/8/8/8/RN2K3 w", "1. Ke2"));
    run_result run = run_sitb("plan", "--json", "--memory=8G", "--disk=1T", dir, "--from", games);
    expect_status(run, 0);
    cr_expect_eq(figure(run, "choice", "within_seconds"), 600);
    cr_expect_eq(figure(run, "choice", "plies"), 6);
    cr_expect_eq(figure(run, "choice", "plies_known"), 2);
    cr_expect_eq(figure(run, "choice", "plies_gained"), 3);
    cr_expect_eq(figure(run, "choice", "games_reached"), 2);
    expect_text(run_sitb("plan", "--memory=8G", "--disk=1T", dir, "--from", games).out,
                "KNFvKFP              1            3");
    run = run_sitb("plan", "--json", dir, "--from", games, "--within", "0.01s");
    cr_expect_eq(figure(run, "choice", "plies_gained") + figure(run, "total", "parts"), 0);
}

Test(plan_command, plans_for_another_machine_and_for_the_smallest_form) {
    scene at = scene_new("classic");
#define PLAN(...) scene_run(at, "plan", "--json", "--memory=1T", __VA_ARGS__)
    const char *const whats[] = {"--men=5", "--from=" SIX_MEN};
    for (int i = 0; i < 2; i++) {
        cr_expect_lt(4 * figure(PLAN(whats[i], "--cores=16"), "total", "seconds"),
                     figure(PLAN(whats[i], "--cores=1"), "total", "seconds"));
        expect_text(PLAN(whats[i], "--disk=1M").out, "\"fits_disk\": false");
        expect_text(PLAN(whats[i], "--disk=1T").out, "\"fits_disk\": true");
    }
    cr_expect_lt(figure(PLAN("--men=5", "--smallest"), "total", "peak_disk_bytes"),
                 0.9 * figure(PLAN("--men=5"), "total", "peak_disk_bytes"));
}
