/* An ending with all its parts is a table to every reader, and one with fewer is none. */
#include "gen/parts/as_table/from_parts.h"

#include "gen/bulk/bulk.h"
#include "gen/study/legal_count.h"
#include "gen/study/summary.h"
#include "gen/study/value_hash.h"
#include "probe/scores.h"
#include "probe/sitb.h"
#include "tables/file/all_parts.h"
#include "tables/file/part_tally.h"
#include "tests/gen/parts/made.h"
#include "tests/support/reseal.h"

#include <criterion/parameterized.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#define SUCCEED(call) cr_assert_eq(call, SIT_OK, "%s", error.message)

static sit_material material_of(const char *name) {
    sit_material material;
    cr_assert_eq(sit_material_parse(name, &material, NULL), SIT_OK);
    return material;
}

/* Makes an ending of four men by parts, on whole tables of three. With `all_but_one`, a part that
 * no other leads to is left out. */
static const sit_rules *make_all_parts(scene at, sit_material material, bool all_but_one) {
    scene_make(at, "--men", "3");
    size_t count = sit_part_list(material, NULL, 0);
    sit_part *parts = test_keep(calloc(count, sizeof *parts));
    sit_part_list(material, parts, count);
    size_t deepest = 0;
    for (size_t i = 0; i < count; i++)
        deepest = sit_part_depth(&parts[i]) > sit_part_depth(&parts[deepest]) ? i : deepest;
    if (all_but_one)
        parts[deepest] = parts[--count];
    sit_part_run *run = parts_run(at, 3);
    sit_error error;
    SUCCEED(sit_part_run_prepare(run, parts, count, &error));
    SUCCEED(sit_part_run_make(run, &error));
    sit_part_run_free(run);
    return run->options.rules;
}

static void expect_distance(sit_set *set, sit_metric metric, sit_position own, sit_position whole) {
    cr_assert_eq(!own.by_color[SIT_WHITE], !whole.by_color[SIT_WHITE]);
    if (!own.by_color[SIT_WHITE])
        return;
    cr_expect_eq(own.to_move, whole.to_move);
    sit_score scores[2];
    for (int i = 0; i < 2; i++) {
        sit_position position = sit_position_under(&set->rules, i ? own : whole);
        sit_prober prober;
        sit_prober_init(&prober, set, NULL);
        const sit_ending_slot *slot = sit_endings_find(&set->endings, &position);
        sit_metric asked = metric == SIT_DTZ ? SIT_WDL : metric;
        cr_assert_eq(sit_probe_score(&prober, slot, &position, asked, &scores[i]), SIT_OK);
        int plies = 0;
        if (metric == SIT_DTZ)
            cr_assert_eq(sit_probe_dtz(&prober, slot, &position, scores[i], &plies), SIT_OK);
        scores[i] = (sit_score)(scores[i] ^ plies);
    }
    cr_expect_eq(scores[0], scores[1], "%s", sit_metric_name(metric));
}

static void expect_summary(const char *dir, sit_set *whole, sit_material material,
                           sit_metric metric) {
    sit_summary *both[2];
    sit_error error;
    SUCCEED(sit_summary_find(dir, &whole->rules, material, metric, &both[0], &error));
    SUCCEED(sit_summary_find(whole->path, &whole->rules, material, metric, &both[1], &error));
    for (int side = 0; side < 2; side++) {
        const sit_stats *own = &both[0]->side[side];
        const sit_stats *other = &both[1]->side[side];
        for (int score = SIT_SCORE_MATED; score <= SIT_SCORE_TOP; score++)
            if ((metric == SIT_WDL || sit_has_plies((sit_score)score)) &&
                sit_stats_between(own, score, score) != sit_stats_between(other, score, score))
                cr_assert_fail("%s, side %d, score %d", sit_metric_name(metric), side, score);
        expect_distance(whole, metric, own->longest_win, other->longest_win);
        expect_distance(whole, metric, own->longest_loss, other->longest_loss);
    }
    sit_summary_free(both[0]);
    sit_summary_free(both[1]);
}

static void expect_values(const char *dir, const sit_set *whole, sit_material material,
                          sit_metric metric) {
    sit_pool *pool = NULL;
    sit_error error;
    uint64_t hash[2];
    SUCCEED(sit_pool_new(2, NULL, &pool, &error));
    SUCCEED(sit_value_hash(dir, &whole->rules, material, metric, pool, &hash[0], &error));
    SUCCEED(sit_value_hash(whole->path, &whole->rules, material, metric, pool, &hash[1], &error));
    cr_expect_eq(hash[0], hash[1], "%s", sit_metric_name(metric));
    sit_pool_free(pool);
}

typedef struct {
    char rules[16], ending[8];
} row;

/* Parts that are their own mirror images, like sides, like men, and endings where a count runs. */
ParameterizedTestParameters(as_table, statistics_and_values_are_those_of_the_whole_table) {
    static row rows[] = {{"fairy", "KPvKP"},      {"classic", "KFPvK"}, {"fairy", "KPPvK"},
                         {"cutechess", "KPPvK"},  {"fairy", "KRvKR"},   {"classic", "KRRvK"},
                         {"federation", "KSvKP"}, {"classic", "KFvKF"}};
    return cr_make_param_array(row, rows, sizeof rows / sizeof *rows);
}

ParameterizedTest(row *it, as_table, statistics_and_values_are_those_of_the_whole_table) {
    scene at = scene_new(it->rules);
    sit_material material = material_of(it->ending);
    const sit_rules *rules = make_all_parts(at, material, false);
    sit_set *whole = NULL;
    sit_error error;
    SUCCEED(sit_set_open(test_tables_dir(), rules, 0, &whole, &error));
    for (sit_metric metric = 0; metric < SIT_DTH; metric++) {
        if (!(sit_metrics_of(rules, material, SIT_ALL_METRICS) >> metric & 1))
            continue;
        expect_summary(at.dir, whole, material, metric);
        if (metric != SIT_DTZ)
            expect_values(at.dir, whole, material, metric);
    }
    sit_set_close(whole);
}

Test(as_table, chunks_come_the_same_through_a_work_file) {
    scene at = scene_new("unlimited");
    sit_material material = material_of("KRPvK");
    const sit_rules *rules = make_all_parts(at, material, false);
    sit_pool *pool = NULL;
    sit_bulk *whole = NULL;
    sit_from_parts *parts = NULL;
    sit_error error;
    SUCCEED(sit_pool_new(2, NULL, &pool, &error));
    SUCCEED(sit_bulk_open(test_tables_dir(), rules, material, SIT_DTM, pool, &whole, &error));
    SUCCEED(sit_from_parts_open(at.dir, rules, material, SIT_DTM, pool, 0, &parts, &error));
    sit_layout layout;
    sit_layout_init(&layout, material);
    for (uint32_t item = 0; item < 2 * layout.chunks; item += 37) {
        _Alignas(64) sit_score own[2][64 * 64];
        const sit_score *expected = NULL;
        int king[2];
        sit_chunk_kings(&layout, item / 2, king);
        SUCCEED(sit_bulk_read(whole, 0, item % 2, item / 2, &expected, &error));
        SUCCEED(sit_from_parts_read(parts, 0, (sit_exact_chunk){&layout, king, item % 2, own[1]},
                                    own[0], &error));
        cr_assert_arr_eq(own[0], expected, sizeof own[0]);
    }
    sit_from_parts_close(parts);
    sit_bulk_close(whole);
    sit_pool_free(pool);
}

Test(as_table, legal_placements_are_those_of_every_header) {
    sit_material endings[64];
    size_t count = sit_material_list(4, endings, 64);
    for (size_t i = 0; i < count; i++) {
        sit_summary *summary = NULL;
        sit_error error;
        SUCCEED(sit_summary_find(test_tables_dir(), sit_rules_builtin("classic"), endings[i],
                                 SIT_WDL, &summary, &error));
        for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
            cr_expect_eq(sit_legal_placements(endings[i], side),
                         sit_stats_between(&summary->side[side], SIT_SCORE_MATED, SIT_SCORE_TOP));
        sit_summary_free(summary);
    }
}

static bool lists(const sitb_ending *endings, size_t count, const char *name) {
    while (count && strcmp(endings[count - 1].name, name) != 0)
        count--;
    return count;
}

static void expect_listed(scene at, const char *name, bool is_table) {
    sitb_set *set = NULL;
    cr_assert_eq(sitb_open(&(sitb_options){.path = at.dir, .rules_name = at.rules}, &set, NULL),
                 SITB_OK);
    sitb_ending endings[64];
    size_t count = 0;
    cr_assert_eq(sitb_list_tables(set, endings, 64, &count, NULL), SITB_OK);
    cr_expect_eq(lists(endings, count, name), is_table);
    cr_assert_eq(sitb_list_missing(set, 4, endings, 64, &count, NULL), SITB_OK);
    cr_expect_eq(lists(endings, count, name), !is_table);
    cr_expect_eq(sitb_most_men(set), is_table ? 4 : 3);
    sitb_close(set);
}

Test(as_table, only_the_last_part_makes_a_table) {
    scene at = scene_new("fairy");
    make_all_parts(at, material_of("KFPvK"), true);
    expect_listed(at, "KFPvK", false);
    run_result run = scene_run(at, "stats", "KFPvK");
    expect_status(run, 3);
    expect_text(run.err, "only some of its parts");
    run = scene_run(at, "find", "any", "--count", "KFPvK");
    expect_status(run, 3);

    /* The last one lies in another directory of the path. */
    char path[2 * SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s:%s", test_temp_dir(), at.dir);
    at.dir = path;
    scene_make(at, "--whole-men", "3", "KFPvK");
    expect_listed(at, "KFPvK", true);
    run = scene_run(at, "stats", "KFPvK");
    expect_status(run, 0);
}

static void link_tables_but(const char *dir, const char *rules, const char *prefix) {
    glob_t found;
    cr_assert_eq(glob(test_format("%s/%s/K*", test_tables_dir(), rules), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        if (strncmp(name, prefix, strlen(prefix)) != 0)
            cr_assert_eq(symlink(found.gl_pathv[i], test_format("%s/%s", dir, name)), 0);
    }
    globfree(&found);
}

Test(as_table, a_set_is_complete_only_with_every_part) {
    scene at = scene_new("classic");
    const char *others = test_temp_dir();
    link_tables_but(others, "classic", "KPPvK.");
    make_all_parts(at, material_of("KPPvK"), true);
    at.dir = test_format("%s:%s", at.dir, others);
    run_result run = scene_run(at, "verify", "--quick", "--men", "4");
    expect_status(run, 3);
    expect_text(run.err, "of the part KPPvK with");
    scene_make(at, "--whole-men", "3", "KPPvK");
    run = scene_run(at, "verify", "--quick", "--men", "4");
    expect_status(run, 0);
}

Test(as_table, a_check_finds_wrong_tallies) {
    scene at = scene_new("classic");
    make_all_parts(at, material_of("KFPvK"), false);
    const char *path = scene_file(at, "KFPvK.dtm");
    sit_all_parts all;
    sit_stored_part part = {0};
    sit_part_tally tallies[2][2] = {0};
    sit_error error;
    SUCCEED(sit_all_parts_open(&all, at.dir, sit_rules_builtin("classic"), material_of("KFPvK"),
                               SIT_DTM, &error));
    size_t number = 0;
    for (; !tallies[SIT_WHITE][true].count; number++) {
        cr_assert_lt(number, all.count);
        sit_stored_part_close(&part);
        SUCCEED(sit_all_parts_read_head(&all, number, &part, &error));
        SUCCEED(sit_get_part_tallies(&part, tallies, &error));
    }
    uint64_t head = sit_part_directory_find(&part.file->directory, &all.parts[number - 1])->offset;
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)test_read_file(path, &size);
    bytes[head + (size_t)(tallies[SIT_WHITE][true].placements.at - part.head)] ^= 1;
    sit_stored_part_close(&part);
    sit_all_parts_close(&all);
    run_result run = scene_run(at, "verify", "KFPvK");
    expect_status(run, 0);
    cr_assert(test_write_resealed(path, bytes, size));
    run = scene_run(at, "verify", "KFPvK");
    expect_status(run, 1);
    expect_text(run.err, "wrong tallies");
}

Test(as_table, find_lists_the_same_positions) {
    scene at = scene_new("fairy");
    scene whole = {test_tables_dir(), at.rules};
    const char *kinds[] = {"any", "longest", "only-move"};
    make_all_parts(at, material_of("KRvKP"), false);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        run_result own = scene_run(at, "find", kinds[i], "--sample", "20", "KRvKP");
        expect_status(own, 0);
        cr_expect(*own.out, "%s", kinds[i]);
        cr_expect_str_eq(own.out,
                         scene_run(whole, "find", kinds[i], "--sample", "20", "KRvKP").out);
    }
}
