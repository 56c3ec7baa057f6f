/* Endings in which a count can run answer the same at every clock, by parts or whole. */
#include "tests/gen/parts/made.h"
#include "tests/probe/sets.h"
#include "tests/support/parts.h"

#include <stdio.h>

enum { POSITIONS = 3000, MOST_STARTS = 256 };

#define ANYWHERE (~0ULL)
#define FAR_HALF (~0ULL << 32)
#define SHORT_MOVE_RULE "base = federation\n[draws]\nmove_rule = 12\n"

/* Every part of the ending with a white pawn on one of these squares, or with no pawn. Returns how
 * many parts it had to make. */
static size_t make_ending(scene at, const char *name, sit_bitboard squares, uint64_t memory_bytes) {
    sit_part starts[MOST_STARTS];
    size_t count = 0;
    size_t all = sit_part_list(test_material(name), starts, MOST_STARTS);
    cr_assert_leq(all, MOST_STARTS);
    for (size_t i = 0; i < all; i++)
        if (!(starts[i].pawns[SIT_WHITE] & ~squares))
            starts[count++] = starts[i];
    sit_part_run *run = parts_run(at, 2);
    run->options.memory_bytes = memory_bytes;
    plan_from_parts(run, starts, count);
    size_t made = 0;
    for (size_t i = 0; i < run->plan.count; i++)
        made += run->plan.jobs[i].missing != 0;
    sit_error error;
    cr_assert_eq(sit_part_run_make(run, &error), SIT_OK, "%s", error.message);
    sit_part_run_free(run);
    return made;
}

static sitb_set *open_scene(scene at, const char *dir) {
    sitb_set *set = NULL;
    sitb_options options = {.path = dir, .rules_name = parts_run(at, 2)->options.rules->name};
    ASSERT_OK(sitb_open(&options, &set, &error));
    return set;
}

static void set_random_clocks(sitb_position *position, int move_rule_plies, uint64_t *seed) {
    if (move_rule_plies && test_random(seed, 4))
        position->halfmove_clock = (int)test_random(seed, (uint32_t)move_rule_plies);
    if (test_random(seed, 4)) {
        position->count_limit_plies = 2 * (1 + (int)test_random(seed, 128));
        position->count_plies = (int)test_random(seed, (uint32_t)position->count_limit_plies / 2);
    }
}

/* Returns how many of the mates compared are delayed by the move rule. */
static int compare_endings(scene at, const char *name) {
    scene whole = {test_tables_dir(), at.rules};
    if (!sit_rules_builtin(at.rules)) {
        whole = scene_beside(at);
        scene_make(whole, name);
    }
    sitb_set *sets[] = {open_scene(at, at.dir), open_scene(at, whole.dir)};
    int move_rule_plies = parts_run(at, 2)->options.rules->move_rule_plies;
    uint64_t seed = 1;
    int delayed = 0;
    for (int i = 0; i < POSITIONS; i++) {
        sitb_position position = random_position_of(sets[1], name, &seed);
        set_random_clocks(&position, move_rule_plies, &seed);
        sitb_answer wanted;
        sitb_answer got;
        sitb_error why = {0};
        ASSERT_OK(sitb_probe_distances(sets[1], &position, &wanted, &error));
        if (sitb_probe_distances(sets[0], &position, &got, &why) != SITB_OK ||
            got.result != wanted.result || got.fresh_result != wanted.fresh_result ||
            got.dtm_plies != wanted.dtm_plies || got.dtz_plies != wanted.dtz_plies ||
            got.drawn_by != wanted.drawn_by ||
            got.dtm_at_clocks_plies != wanted.dtm_at_clocks_plies)
            cr_assert_fail("%s differs. %s", fen_of(&position), why.message);
        delayed += wanted.dtm_plies > 0 && wanted.dtm_at_clocks_plies > wanted.dtm_plies;
    }
    sitb_close(sets[0]);
    sitb_close(sets[1]);
    return delayed;
}

static int expect_as_whole_at_clocks(scene at, const char *name) {
    make_ending(at, name, ANYWHERE, 0);
    cr_assert(test_is_file_of_parts(scene_file(at, test_format("%s.dtm", name))));
    return compare_endings(at, name);
}

Test(counts, that_a_promotion_starts) {
    cr_expect_gt(expect_as_whole_at_clocks(scene_new("federation"), "KSPvK"), 0);
    cr_expect_gt(expect_as_whole_at_clocks(scene_new("federation"), "KNPvK"), 0);
}

Test(counts, with_no_delays) {
    expect_as_whole_at_clocks(scene_new("federation"), "KFPvK");
    expect_as_whole_at_clocks(scene_new("cutechess"), "KFPvK");
}

Test(counts, where_every_limit_binds) {
    scene at = scene_new("base = fairy\n[count]\nRR = 4\nR = 12\n[draws]\nmove_rule = 5\n");
    cr_expect_gt(expect_as_whole_at_clocks(at, "KRFvK"), 0);
}

Test(counts, from_delays_that_are_read_back) {
    scene at = scene_new(SHORT_MOVE_RULE);
    cr_assert_gt(make_ending(at, "KSPvK", FAR_HALF, 0), 0);
    cr_assert_eq(remove(scene_file(at, "KSFvK.wdl")), 0);
    cr_assert_gt(make_ending(at, "KSPvK", ANYWHERE,
                             making_bytes("7k/8/8/8/8/P7/8/KS6 w", SIT_DTH) + (160 << 20)),
                 0);
    cr_assert_eq(make_ending(at, "KSPvK", ANYWHERE, 0), 0);
    cr_assert(test_is_file_of_parts(scene_file(at, "KSPvK.dth")));
    cr_expect_gt(compare_endings(at, "KSPvK"), 0);
}

static void flip_byte(const char *path, long offset) {
    FILE *file = fopen(path, "r+b");
    cr_assert(file && fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET) == 0);
    int byte = fgetc(file);
    cr_assert(fseek(file, -1, SEEK_CUR) == 0 && fputc(byte ^ 4, file) != EOF && fclose(file) == 0);
}

Test(counts, their_own_files_are_checked_and_repaired) {
    scene at = scene_new("base = unlimited\n[count]\nF = 12\nwith_pawns = yes\n"
                         "[draws]\nmove_rule = 6\n");
    sit_part_run_free(make_parts(at, 2, "8/8/8/PPP5/8/8/8/K6k w"));
    const char *const names[] = {"KPPPvK.dtr", "KPPPvK.dth"};
    const long offsets[] = {-9, SIT_DESCRIPTION_OFFSET + 3};
    for (int i = 0; i < 4; i++) {
        flip_byte(scene_file(at, names[i % 2]), offsets[i / 2]);
        run_result found = scene_run(at, "verify", "--quick", "KPPPvK");
        expect_status(found, 1);
        expect_text(found.err, names[i % 2]);
        run_result repaired = scene_run(at, "generate", "--repair", "KPPPvK");
        expect_status(repaired, 0);
        expect_text(repaired.err, i < 2 ? "whole, and 1 part" : "0 made");
    }
    run_result proved = scene_run(at, "verify", "KPPPvK");
    expect_status(proved, 0);
    expect_text(proved.out, "ok  wdl dtm dtz dtr dth");
}
