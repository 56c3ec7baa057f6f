#include "core/fen.h"
#include "core/notation.h"
#include "tests/tools/audit/runs.h"
#include "tools/audit/words.h"

#define audit(at, ...) parse(scene_run(at, "audit", "--json", __VA_ARGS__))

static const json_t *entry(const json_t *report, const char *section, const char *material) {
    const json_t *ending = NULL;
    EACH_ITEM (ending, field(report, section))
        if (strcmp(field_text(ending, "material"), material) == 0)
            return ending;
    cr_assert_fail("no %s under %s", material, section);
    return NULL;
}

#define expect_number(object, path, wanted)                                                        \
    cr_expect(json_is_integer(field(object, path)) && field_number(object, path) == (wanted),      \
              "%s is %lld", path, field_number(object, path))

static json_int_t item(const json_t *object, const char *path, size_t number) {
    return json_integer_value(json_array_get(field(object, path), number));
}

static void expect_quiet(const json_t *example) {
    sit_state state;
    const char *fen = field_text(example, "fen");
    cr_assert_eq(sit_fen_parse(fen, sit_rules_builtin("unlimited"), &state, NULL), SIT_OK);
    sit_move_list list;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        state.position.to_move = side;
        cr_expect(!sit_in_check(&state.position) && !sit_legal_captures(&state.position, &list),
                  "%s", fen);
    }
}

/* Replays an example. It must end in mate, and the rules must stop it if it is said to be late. */
static void expect_sound_line(const json_t *example, const sit_rules *rules) {
    sit_state state;
    cr_assert_eq(sit_fen_parse(field_text(example, "fen"), rules, &state, NULL), SIT_OK);
    json_int_t plies = 0;
    bool stopped = false;
    const json_t *san = NULL;
    EACH_ITEM (san, field(example, "line")) {
        sit_move move;
        cr_assert_eq(sit_move_parse(&state.position, json_string_value(san), &move, NULL), SIT_OK);
        stopped |= sit_game_over(rules, &state.position, &state.clocks, NULL);
        sit_state_play(&state, rules, move);
        plies++;
    }
    expect_quiet(example);
    cr_expect(sit_is_checkmate(&state.position));
    expect_number(example, "dtm", plies);
    cr_expect_eq(stopped, plies > field_number(example, "plies_allowed"));
}

Test(audit, gives_the_known_answers_under_classic) {
    scene at = beside_shared("classic");
    json_t *report = audit(at, "--men", "4");
    const json_t *ending = entry(report, "counted", "KRvK");
    expect_number(ending, "limit_moves", 16);
    expect_number(ending, "longest_mate_moves", 16);
    expect_number(ending, "black.spoiled_by_count", 0);
    ending = entry(report, "counted", "KNFvK");
    expect_number(ending, "longest_mate_moves", 36);
    cr_expect_eq(field_of_both(ending, "spoiled_by_count"), 0);
    ending = entry(report, "counted", "KSFvK");
    expect_number(ending, "longest_mate_moves", 57);
    expect_number(ending, "least_limit_moves", 57);
    expect_number(ending, "white.spoiled_by_count", 25130);
    expect_number(ending, "black.spoiled_by_count", 51730);
    cr_expect_eq(json_array_size(field(ending, "examples")), 4);
    expect_number(ending, "white.quiet.spoiled_by_count", 20156);
    expect_number(ending, "black.quiet.spoiled_by_count", 50540);
    cr_expect_eq(item(ending, "spoiled_by_limit", 44), 25130 + 51730);
    cr_expect_eq(item(ending, "quiet.spoiled_by_limit", 44), 20156 + 50540);
    cr_expect(item(ending, "spoiled_by_limit", 56) && !item(ending, "spoiled_by_limit", 57));
    json_int_t late = 0;
    for (size_t moves = 45; moves <= 57; moves++)
        late += json_integer_value(json_array_get(field(ending, "histogram"), moves));
    cr_expect_eq(late, 25130 + 51730);

    const json_t *example = NULL;
    EACH_ITEM (ending, field(report, "counted"))
        EACH_ITEM (example, field(ending, "examples"))
            expect_sound_line(example, sit_rules_builtin("classic"));

    ending = entry(report, "drawn_by_material", "KRvKN");
    cr_expect_eq(1000 * field_number(ending, "white.with_move.wins") /
                     field_number(ending, "white.with_move.positions"),
                 483);
    expect_number(ending, "white.with_move.quiet.wins", 1714096);
    expect_number(ending, "white.with_move.quiet.positions", 1714096 + 4067612);
    expect_number(ending, "white.without_move.quiet.wins", 456832);
    expect_number(ending, "white.longest_mate_moves", 40);
    expect_number(ending, "black.longest_mate_moves", 1);

    example = json_array_get(field(ending, "examples"), 0);
    expect_quiet(example);
    scene without = {at.dir, field_text(ending, "rules_folder")};
    expect_text(scene_run(without, "probe", "--json", "--brief", field_text(example, "fen")).out,
                "\"win\"");

    expect_number(entry(report, "no_limit", "KNSvK"), "least_limit_moves", 38);
    ending = entry(report, "no_limit", "KSSvK");
    expect_number(ending, "least_limit_moves", 51);
    const json_t *fairy = json_array_get(field(ending, "builtin_counts"), 1);
    expect_number(fairy, "limit_moves", 44);
    scene other = {at.dir, "fairy"};
    json_t *stats = parse(scene_run(other, "stats", "--json", "KSSvK"));
    expect_number(fairy, "spoiled_by_count",
                  field_number(stats, "white.cursed_win") +
                      field_number(stats, "black.blessed_loss"));
    json_decref(stats);

    const json_t *finding = NULL;
    EACH_ITEM (finding, field(report, "findings")) {
        expect_text(field_text(finding, "detail"), "every ending of up to four men.");
        cr_expect_gt(json_array_size(field(finding, "endings")), 0);
    }

    cr_expect_eq(json_array_size(field(report, "uncounted")), 1);
    ending = entry(report, "uncounted", "KSPvK");
    expect_number(ending, "white.spoiled_by_count", 6594);
    expect_number(ending, "black.spoiled_by_count", 7486);
    example = json_array_get(field(ending, "examples"), 0);
    expect_text(scene_run(at, "probe", "--json", "--brief", field_text(example, "fen")).out,
                "blessed-loss");
    json_decref(report);
}

Test(audit, a_count_of_40_gives_the_published_figure) {
    scene at = scene_new("base = classic\n[count]\nR = 16\nSF = 40\nNF = 64\n");
    json_t *report = audit(at, "KSFvK");
    expect_number(entry(report, "counted", "KSFvK"), "white.spoiled_by_count", 278040);
    expect_text(scene_run(at, "stats", "--json", "KSFvK").out, "\"cursed_win\": 278040");
    json_decref(report);
}

Test(audit, the_least_limit_is_the_least) {
    for (int limit = 15; limit <= 16; limit++) {
        scene at = scene_new(test_format("[count]\nR = %d\n", limit));
        json_t *report = audit(at, "KRvK");
        const json_t *ending = entry(report, "counted", "KRvK");
        expect_number(ending, "least_limit_moves", 16);
        /* With the move, the rook has one more. */
        expect_number(ending, "white.spoiled_by_count", 0);
        cr_expect_eq(field_number(ending, "black.spoiled_by_count") > 0, limit == 15);
        json_decref(report);
    }
}

Test(audit, a_count_keeps_its_limit_through_a_capture) {
    scene at = scene_new("[count]\nRR = 10\nR = 16\n");
    json_t *report = audit(at, "KRRvK");
    const json_t *ending = entry(report, "counted", "KRRvK");
    expect_number(ending, "white.spoiled_by_count", 0);
    cr_expect_gt(field_number(ending, "black.spoiled_by_count"), 0);
    expect_text(field_text(json_array_get(field(report, "findings"), 0), "detail"),
                "what is left (KRvK)");
    json_decref(report);
}

Test(audit, counts_with_pawns_and_a_promotion_that_changes_the_row) {
    scene at = beside_shared("cutechess");
    json_t *report = audit(at, "KPvK", "KSPvK");
    const json_t *ending = entry(report, "counted", "KSPvK");
    json_t *stats = parse(scene_run(at, "stats", "--json", "KSPvK"));
    /* Every mate fits the pawn's 64 moves, and yet the elephant and general's 44 spoil some. */
    cr_expect_lt(field_number(ending, "least_limit_moves"), 64);
    cr_expect_gt(field_number(stats, "white.cursed_win"), 0);
    expect_number(ending, "white.spoiled_by_count", field_number(stats, "white.cursed_win"));
    expect_number(ending, "black.spoiled_by_move_rule", field_number(stats, "black.blessed_loss"));
    expect_text(field_text(json_array_get(field(report, "findings"), 0), "detail"), "another row");
    const json_t *example = NULL;
    EACH_ITEM (example, field(ending, "examples"))
        expect_sound_line(example, sit_rules_builtin("cutechess"));
    json_decref(stats);
    json_decref(report);

    at.rules = "federation";
    report = audit(at, "KRPvK", "KSPvK");
    expect_number(entry(report, "counted", "KRPvK"), "limit_moves", 16);
    expect_number(entry(report, "uncounted", "KSPvK"), "white.spoiled_by_count", 6594);
    json_decref(report);
}

/* Two rooks have no row, but the one that is left after a capture has. */
Test(audit, a_force_with_no_row_needs_a_limit_for_all_its_mates) {
    scene at = scene_new("[count]\nR = 10\nexact_forces = yes\n");
    json_t *report = audit(at, "KRRvK");
    expect_number(entry(report, "no_limit", "KRRvK"), "least_limit_moves", 16);
    cr_expect_gt(field_of_both(entry(report, "uncounted", "KRRvK"), "spoiled_by_count"), 0);
    json_decref(report);
}

/* Adding a move rule must leave the count the same share. */
Test(audit, tells_the_count_from_the_move_rule) {
    const char *rules[] = {"base = unlimited\n[count]\nR = 12\n",
                           "base = unlimited\n[count]\nR = 12\n[draws]\nmove_rule = 9\n"};
    const char *endings[][2] = {{"counted", "KRvK"}, {"uncounted", "KRvKR"}};
    scene alone = scene_new(rules[0]);
    scene both = scene_new(rules[1]);
    json_t *reports[] = {audit(alone, "KRvK", "KRvKR"), audit(both, "KRvK", "KRvKR")};
    for (int i = 0; i < 2; i++) {
        const json_t *one = entry(reports[0], endings[i][0], endings[i][1]);
        const json_t *two = entry(reports[1], endings[i][0], endings[i][1]);
        cr_expect_gt(field_of_both(one, "spoiled_by_count"), 0);
        cr_expect_eq(field_of_both(one, "spoiled_by_move_rule"), 0);
        cr_expect_eq(field_of_both(two, "spoiled_by_count"),
                     field_of_both(one, "spoiled_by_count"));
        cr_expect_gt(field_of_both(two, "spoiled_by_move_rule"), 0);
        /* Those are from a scan, and these from the headers. */
        json_t *stats = parse(scene_run(both, "stats", "--json", endings[i][1]));
        for (int j = 0; j < 2; j++) {
            const char *key = j ? "white.spoiled_by_count" : "black.spoiled_by_move_rule";
            expect_number(stats, key, field_number(two, key));
        }
        json_decref(stats);
    }
    json_decref(reports[0]);
    json_decref(reports[1]);
}

Test(audit, compares_rule_sets_position_by_position) {
    scene at = beside_shared("classic");
    json_t *report = audit(at, "--against", "unlimited", "KRRvK", "KSFvK");
    cr_expect_eq(json_array_size(field(report, "against.endings")), 1);
    const json_t *ending = entry(report, "against.endings", "KSFvK");
    expect_number(ending, "differ", 25130 + 51730);
    expect_number(ending, "positions", 25830888);
    expect_number(ending, "quiet.differ", 20156 + 50540);
    expect_number(ending, "quiet.positions", 2 * (9746378 + 20156 + 1265778));
    const json_t *change = NULL;
    scene other = {at.dir, "unlimited"};
    cr_expect_eq(json_array_size(field(ending, "changes")), 2);
    EACH_ITEM (change, field(ending, "changes")) {
        const char *fen = field_text(change, "fen");
        expect_quiet(change);
        expect_text(scene_run(at, "probe", "--json", "--brief", fen).out,
                    test_format("\"%s\"", field_text(change, "result")));
        expect_text(scene_run(other, "probe", "--json", "--brief", fen).out,
                    test_format("\"%s\"", field_text(change, "other_result")));
    }
    json_decref(report);
}

Test(audit, counts_like_men_once_in_a_comparison) {
    scene at = beside_shared("[count]\nRR = 10\nR = 16\n");
    json_t *report = audit(at, "--against", "classic", "KRRvK");
    expect_number(entry(report, "against.endings", "KRRvK"), "differ",
                  field_of_both(entry(report, "counted", "KRRvK"), "spoiled_by_count"));
    json_decref(report);
}

Test(audit, writes_text_and_a_page_that_needs_nothing_else) {
    scene at = beside_shared("classic");
    run_result run = scene_run(at, "audit", "KSFvK", "KRvKN");
    expect_text(run.out, "A count of 44 moves is not always enough.");
    expect_text(run.out, "29.6% of quiet positions (48.3%");
    expect_text(run.out, "KSFvK only.");
    const char *path = test_format("%s/audit.html", test_temp_dir());
    run = scene_run(at, "audit", "--html", path, "KSFvK", "KRvKN");
    expect_status(run, 0);
    const char *page = test_read_file(path, NULL);
    const char *parts[] = {"25,130", "limit: 44 moves", "<rect class=late", "href=#S", "id=\"S\""};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        cr_expect(strstr(page, parts[i]), "no %s", parts[i]);
    cr_expect(strstr(page, "not always enough") < strstr(page, "<table"));
    cr_expect(!strstr(page, "src=") && !strstr(page, "<link") && !strstr(page, "url("));
}

Test(audit, a_rule_file_s_name_stays_text) {
    const char *names[] = {"<i>&'", "caf\xe9"};
    for (int i = 0; i < 2; i++) {
        scene at = scene_new("classic");
        at.rules = test_format("%s/%s.ini", at.dir, names[i]);
        test_write_file(at.rules, "base = classic\n", 15);
        run_result run = scene_run(at, "audit", "--html", "-", "--against", at.rules, "KRvK");
        expect_status(run, 0);
        cr_expect(!strstr(run.out, "<i>"));
    }
}

Test(audit, refuses_bad_arguments_before_it_makes_anything) {
    scene at = scene_new("classic");
    run_result runs[] = {scene_run(at, "audit", "--json", "--html", "-"),
                         scene_run(at, "audit", "--against", "no-such-rules"),
                         scene_run(at, "audit", "--html", test_format("%s/no/page.html", at.dir))};
    for (int i = 0; i < 3; i++) {
        expect_status(runs[i], i < 2 ? 2 : 1);
        cr_expect(!strstr(runs[i].err, "KRvK"));
    }
}
