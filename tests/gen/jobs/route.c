/* Which endings generate makes by parts, and that those are jobs like any other. */
#include "gen/jobs/route.h"
#include "gen/jobs/share.h"
#include "tests/gen/parts/made.h"
#include "tests/support/parts.h"
#include "tests/support/scene.h"

#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL "--whole-men", "4"

static sit_material material_of(const char *name) {
    sit_material material;
    cr_assert_eq(sit_material_parse(name, &material, NULL), SIT_OK);
    return material;
}

Test(route, the_rule_goes_by_men_and_pawns) {
    static const struct {
        const char *name;
        bool suits;
    } rows[] = {{"KNFvKFP", true}, {"KSFPvKF", true},  {"KRFPPvK", true},  {"KFPPvKNF", true},
                {"KPPvKPP", true}, {"KRSPvKN", true},  {"KRSvKNF", false}, {"KRPvKNP", true},
                {"KSFvKP", false}, {"KRSFPvKN", true}, {"KPPPvKPP", false}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        cr_expect_eq(sit_suits_parts(sit_rules_builtin("classic"), material_of(rows[i].name), 5),
                     rows[i].suits, "%s", rows[i].name);
}

Test(route, the_bound_on_parts_is_close) {
    const char *names[] = {"KPvK", "KPvKP", "KFPvKFP", "KPPvKF", "KNFvKFP", "KFPPvKP"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        uint64_t least = sit_least_parts(material_of(names[i]));
        size_t parts = sit_part_list(material_of(names[i]), NULL, 0);
        cr_expect(least <= parts && parts < 2 * least, "%s", names[i]);
    }
}

/* A field of an ending in `plan --json`, as a number. */
static json_int_t planned(run_result run, const char *name, const char *field) {
    json_t *plan = json_loads(run.out, 0, NULL);
    cr_assert(plan, "%s", run.err);
    json_int_t found = -1;
    size_t i = 0;
    json_t *table = NULL;
    json_array_foreach (json_object_get(plan, "tables"), i, table) {
        json_t *value = json_object_get(table, field);
        if (!strcmp(json_string_value(json_object_get(table, "material")), name))
            found = json_is_true(value) + json_integer_value(value);
    }
    json_decref(plan);
    return found;
}

Test(route, a_whole_table_keeps_its_dependencies_whole) {
    scene at = scene_new("classic");
    cr_expect_eq(planned(scene_run(at, "plan", "--json", "KNFvKFP"), "KNFvKFP", "parts"), 96);
    run_result run = scene_run(at, "plan", "--json", "KPPPvKPP", "KSFPvKF", "KRSPvKN");
    cr_expect_eq(planned(run, "KFPvKFP", "parts"), 0);
    cr_expect_eq(planned(run, "KRSPvKN", "parts"), 24);
    cr_expect_eq(planned(run, "KRSFvKN", "parts"), 0);
    cr_expect_eq(planned(run, "KSFPvKF", "parts"), 96);
    const char *forms[] = {"--smallest", "--both-sides", "--whole-men=6"};
    for (int i = 0; i < 3; i++)
        cr_expect_eq(
            planned(scene_run(at, "plan", "--json", forms[i], "KNFvKFP"), "KNFvKFP", "parts"), 0);
}

Test(route, an_ending_by_parts_is_a_job_like_any_other) {
    scene at = scene_new("fairy");
    run_result run = scene_run(at, "generate", SMALL, "KFPvKF", "--metrics", "wdl");
    expect_status(run, 0);
    expect_text(run.err, "] KFPvKF ");
    cr_expect(test_is_file_of_parts(scene_file(at, "KFPvKF.wdl")));
    cr_expect(!test_is_file_of_parts(scene_file(at, "KFvKF.wdl")));
    run = scene_run(at, "plan", "--json", SMALL, "KFPvKF", "--metrics", "wdl");
    cr_expect_eq(planned(run, "KFPvKF", "finished"), 1);
    cr_expect_eq(planned(scene_run(at, "plan", "--json", SMALL, "KFPvKF"), "KFPvKF", "finished"),
                 0);
    expect_text(scene_run(at, "generate", SMALL, "KFPvKF", "--metrics", "wdl").err, " 0 made");
}

Test(route, finished_parts_take_another_form_only_by_recoding) {
    scene at = scene_new("classic");
    scene_make(at, "--whole-men=3", "KFPvK");
    scene_make(at, "--whole-men=3", "--both-sides", "KFPvK");
    scene_make(at, "--whole-men=3", "--recode", "KFPvK");
    cr_expect(test_is_file_of_parts(scene_file(at, "KFPvK.dtm")));
    run_result run = scene_run(at, "generate", "--both-sides", "--recode", "KFPvK");
    expect_status(run, 0);
    expect_text(run.err, "KFPvK is in parts, which have one form, so it is solved again");
    cr_expect(!test_is_file_of_parts(scene_file(at, "KFPvK.dtm")));
}

Test(route, recoding_some_parts_adds_none_and_gives_their_whole_tables_the_form) {
    scene at = scene_new("classic");
    sit_part_run_free(make_parts(at, 3, "P7/8/8/8/8/8/2k5/K1F5 w"));
    run_result run = scene_run(at, "generate", "--recode", "--both-sides", "KFPvK");
    expect_status(run, 0);
    expect_text(run.err, "KFPvK is there in parts, and --recode adds no others");
    expect_text(run.err, "--recode leaves those of 1 ending");
    expect_text(scene_run(at, "verify", "KFPvK").out, "in 1 of its 48 parts");
    expect_text(scene_run(at, "plan", "--recode", "--both-sides", "KPvK").out, "Tables: 0 to make");
}

Test(route, an_ending_that_has_a_whole_table_stays_whole) {
    scene at = scene_new("classic");
    cr_expect_eq(
        planned(scene_run(at, "plan", "--json", "--whole-men=3", "KFPvK"), "KFPvK", "parts"), 48);
    scene_make(at, "KFPvK", "--metrics", "wdl");
    cr_expect_eq(
        planned(scene_run(at, "plan", "--json", "--whole-men=3", "KFPvK"), "KFPvK", "parts"), 0);
}

Test(share, no_step_leaves_a_share) {
    const char *names[] = {"KFPvKFP", "KFPPvK", "KPvKP"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        sit_material material = material_of(names[i]);
        size_t parts = 0;
        for (int number = 1; number <= 5; number++) {
            sit_part_share share;
            cr_assert_eq(sit_share_list(material, (sit_share){number, 5}, &share, NULL), SIT_OK);
            cr_expect_gt(share.count, 0);
            parts += share.count;
            for (size_t at = 0; at < 2 * share.count; at++) {
                const sit_part *part = &share.parts[at / 2];
                sit_part_exit exits[SIT_MAX_PART_EXITS];
                for (int exit = sit_part_exits(part, at % 2, exits); exit-- > 0;) {
                    sit_part after = sit_part_canonical(&exits[exit].after);
                    if (sit_material_equal(after.material, material) &&
                        sit_part_family(&after) != sit_part_family(part))
                        cr_assert_fail("%s", names[i]);
                }
            }
            free(share.parts);
        }
        cr_expect_eq(parts, sit_part_list(material, NULL, 0));
    }
}

Test(share, runs_side_by_side_make_one_table) {
    scene at = scene_new("fairy");
    const char *shares[] = {"1/3", "2/3", "3/3"};
    running runs[2];
    for (int i = 0; i < 2; i++)
        runs[i] = run_start(NULL, (const char *const[]){TEST_SITB, "generate", SMALL, "--share",
                                                        shares[i], "--dir", at.dir, "--rules",
                                                        at.rules, "KFPvKF", NULL});
    for (int i = 0; i < 2; i++)
        cr_expect_eq(run_finish(runs[i]).status, 0);
    cr_expect_eq(planned(scene_run(at, "plan", "--json", SMALL, "KFPvKF"), "KFPvKF", "finished"),
                 0);
    scene_make(at, SMALL, "--share", shares[2], "KFPvKF");
    cr_expect_eq(planned(scene_run(at, "plan", "--json", SMALL, "KFPvKF"), "KFPvKF", "finished"),
                 1);
    cr_expect_neq(access(scene_file(at, "KFPvKF.share-3-of-3"), F_OK), 0);
}

Test(share, what_a_killed_run_has_left_is_gathered) {
    scene at = scene_new("classic");
    scene_make(at, "KFPvK", "KFvKP", "KFvKF");
    const char *left = scene_file(at, "KFPvKF.share-1-of-1");
    char path[2 * SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s:%s", left, at.dir);
    scene_make(((scene){path, at.rules}), SMALL, "KFPvKF");
    run_result run = scene_run(at, "generate", SMALL, "KFPvKF");
    expect_text(run.err, "1 made (0 B");
    cr_expect(test_is_file_of_parts(scene_file(at, "KFPvKF.dtm")));
    cr_expect_neq(access(left, F_OK), 0);
}

Test(share, bad_usage_is_named) {
    scene at = scene_new("classic");
    const char *bad[] = {"0/2", "3/2", "2", "1/2x", ""};
    for (int i = 0; i < 5; i++) {
        run_result run = scene_run(at, "generate", "--share", bad[i], "KNFvKFP");
        expect_status(run, 2);
        expect_text(run.err, "--share");
    }
    run_result run = scene_run(at, "generate", "--share", "1/2", "KRvK");
    expect_status(run, 2);
    expect_text(run.err, "KRvK is made as a whole table");
    run = scene_run(at, "generate", "--share", "1/2", "--men", "6");
    expect_status(run, 2);
}
