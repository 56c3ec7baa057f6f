/* What the audit says beside a limit, and `sitb stats --quiet`. */
#include "tests/tools/audit/runs.h"
#include "tools/audit/proposals.h"
#include "tools/audit/words.h"

static const char *said_on(const json_t *report, const char *topic) {
    const json_t *finding = NULL;
    EACH_ITEM (finding, field(report, "findings"))
        if (strcmp(field_text(finding, "topic"), topic) == 0)
            return test_format("%s %s", field_text(finding, "headline"),
                               field_text(finding, "detail"));
    return "";
}

/* Takes the advice as a user would, in a rule file that ends with the limit. */
static json_int_t left_when_taken(const json_t *proposal, const char *before_limit,
                                  const char *material) {
    scene at =
        scene_new(test_format("%s%d\n", before_limit, (int)field_number(proposal, "limit_moves")));
    scene_make(at, "--metrics", "wdl", material);
    bool quiet = json_is_true(field(proposal, "quiet_only"));
    json_t *stats = parse(quiet ? scene_run(at, "stats", "--json", "--quiet", material)
                                : scene_run(at, "stats", "--json", material));
    json_int_t left = field_of_both(stats, "cursed_win") + field_of_both(stats, "blessed_loss");
    json_decref(stats);
    const json_t *said = quiet ? field(proposal, "quiet") : proposal;
    cr_expect_eq(field_number(said, "spoiled_by_count") +
                     field_number(said, "spoiled_by_move_rule"),
                 left, "%s", material);
    return left;
}

Test(advice, says_what_a_longer_count_leaves_to_the_move_rule) {
    json_t *report = parse(scene_run(beside_shared("federation"), "audit", "--json", "KSFvK"));
    cr_expect_eq(left_when_taken(audit_proposal_for(report, "KSFvK", false),
                                 "base = federation\n[count]\nSF = ", "KSFvK"),
                 1840);
    expect_text(said_on(report, "count"),
                "Under a limit of 57, the 50-move rule would still draw 1,658 quiet wins (1,840");
    cr_expect(!strstr(said_on(report, "count"), "spoils no win"));
    expect_text(said_on(report, "move-rule"), "but would under a longer count");
    json_decref(report);
}

/* Two rooks can give one up to restart the move rule, so their mates' lengths do not tell. */
Test(advice, holds_where_a_man_can_be_given_up_and_for_a_force_with_no_row) {
    const char *rules = "base = fairy\n[draws]\nmove_rule = 6\n[count]\n";
    const char *rows[] = {"R = 5\n", "N = 5\n"};
    for (int i = 0; i < 2; i++) {
        scene at = scene_new(test_format("%s%s", rules, rows[i]));
        json_t *report = parse(scene_run(at, "audit", "--json", "KRRvK"));
        for (int quiet = 0; quiet < 2; quiet++) {
            const json_t *proposal = audit_proposal_for(report, "KRRvK", quiet);
            cr_assert_eq(field_number(proposal, "limit_moves"), quiet ? 7 : 16);
            cr_expect_gt(left_when_taken(proposal, test_format("%sRR = ", rules), "KRRvK"), 0);
        }
        expect_text(said_on(report, i ? "no-limit" : "count"), "6-move rule would still draw");
        json_decref(report);
    }
}

Test(advice, solves_nothing_where_every_mate_fits_the_move_rule) {
    json_t *report = parse(scene_run(beside_shared("fairy"), "audit", "--json", "KNFvK"));
    const json_t *proposal = audit_proposal_for(report, "KNFvK", false);
    cr_expect(json_is_null(field(proposal, "rules_folder")));
    cr_expect_eq(left_when_taken(proposal, "base = fairy\n[count]\nN = ", "KNFvK"), 0);
    json_decref(report);
}

Test(advice, gives_the_share_won_and_lists_the_leads_that_are_mostly_drawn) {
    scene at = beside_shared("unlimited");
    json_t *report = parse(
        scene_run(at, "audit", "--json", "KNFvK", "KSFvK", "KRvKN", "KRvKR", "KNNvK", "KFPvK"));
    const json_t *drawn = field(report, "mostly_drawn");
    const char *names = "";
    const json_t *ending = NULL;
    EACH_ITEM (ending, drawn)
        names = test_format("%s%s ", names, field_text(ending, "material"));
    cr_expect_str_eq(names, "KNFvK KRvKN KNNvK KFPvK ");
    cr_expect_eq(field_number(json_array_get(drawn, 1), "white.quiet.draws"), 4067612);
    expect_text(said_on(report, "no-limit"), "and only by a mate in one, which no limit spoils.");
    expect_text(said_on(report, "no-limit"), "17 moves if the count ran with pawns.");
    json_decref(report);

    at.rules = "classic";
    report = parse(scene_run(at, "audit", "--json", "KNFvK"));
    /* The published figure is 3.96%. */
    expect_text(said_on(report, "count"), "wins 4.3% of quiet positions (4.0% of all)");
    expect_text(said_on(report, "count"), "can win only 4.3%");
    json_decref(report);
    expect_text(scene_run(at, "audit", "KNFvK").out, "95.7%        96.0%");
    expect_text(scene_run(at, "audit", "--html", "-", "KNFvK").out, "limit 64, 4.3% won");
}

Test(advice, stats_counts_the_quiet_positions_alone) {
    json_t *stats =
        parse(scene_run(beside_shared("classic"), "stats", "--json", "--quiet", "KSFvK"));
    const struct {
        const char *path;
        json_int_t wanted;
    } figures[] = {{"white.win", 9746378},
                   {"white.cursed_win", 20156},
                   {"white.draw", 1265778},
                   {"black.draw", 2456008},
                   {"black.blessed_loss", 50540},
                   {"black.loss", 8525764},
                   {"black.spoiled_by_count", 50540},
                   {"black.max_dtm", 114}};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        cr_expect_eq(field_number(stats, figures[i].path), figures[i].wanted, "%s",
                     figures[i].path);
    json_decref(stats);

    scene at = scene_new("fairy");
    scene_make(at, "--metrics", "wdl", "KRvKN");
    run_result run = scene_run(at, "stats", "--quiet", "KRvKN");
    expect_text(run.out, "quiet positions only");
    expect_text(run.out, "1714096");
    expect_status(scene_run(at, "stats", "--quiet", "KSFvK"), 3);
}
