/* Version 1 files under rules whose wins they may have missed. The files here are today's with the
 * old version's number, since it is by that and the rules that a reader has to go. */
#include "tables/file/header.h"
#include "tests/gen/verify/plant.h"

static unsigned version_of(scene at, const char *name) {
    return (uint8_t)test_read_file(scene_file(at, name), NULL)[SIT_MAGIC_BYTES];
}

static void make_version_1(scene at, const char *name) {
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)test_read_file(scene_file(at, name), &size);
    uint64_t offset = 0;
    memcpy(&offset, bytes + 16, sizeof offset);
    bytes[SIT_MAGIC_BYTES] = 1;
    uint64_t checksum = sit_header_checksum(bytes, bytes + offset, size - offset);
    memcpy(bytes + 24, &checksum, sizeof checksum);
    test_write_file(scene_file(at, name), bytes, size);
}

static run_result probe(scene at, const char *fen) {
    return scene_run(at, "probe", "--json", "--brief", fen);
}

Test(outdated, a_file_counts_as_missing_until_generate_has_remade_it) {
    scene at = scene_new("base = fairy\n[draws]\nmove_rule = 3\n");
    scene_make(at, "KRPvK");
    const char *const remade[] = {"KRFvK.wdl", "KRPvK.wdl", "KRPvK.dtz"};
    for (size_t i = 0; i < 3; i++) {
        cr_expect_eq(version_of(at, remade[i]), 2);
        make_version_1(at, remade[i]);
    }
    const char *cursed = "7P/8/8/3k4/8/8/7R/K7 w";
    run_result run = probe(at, cursed);
    expect_status(run, 3);
    expect_text(run.out, "\"category\": \"unknown\"");
    expect_text(run.out, "KRPvK.wdl");
    expect_text(run.err, "sitb generate");
    expect_status(scene_run(at, "stats", "KRPvK"), 3);

    scene_make(at, "KRPvK");
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(version_of(at, remade[i]), 2, "%s", remade[i]);
    expect_text(probe(at, cursed).out, "\"category\": \"cursed-win\"");
}

Test(outdated, files_stand_where_no_mate_is_long_enough_for_the_move_rule_to_bind) {
    scene at = scene_new("base = fairy\n[count]\nR = 60\n[draws]\nmove_rule = 20\n");
    scene_make(at, "KRNvK");
    make_version_1(at, "KRNvK.wdl");
    scene_make(at, "KRNvK");
    cr_expect_eq(version_of(at, "KRNvK.wdl"), 1);
}

Test(outdated, recoding_solves_such_a_file_again) {
    scene at = scene_new("base = fairy\n[draws]\nmove_rule = 3\n");
    scene_make(at, "KRNvK");
    size_t size = 0;
    const char *right = test_read_file(scene_file(at, "KRNvK.wdl"), &size);
    plant(scene_file(at, "KRNvK.wdl"),
          (planting){.fen = "8/8/8/3k4/8/8/7R/K6N w", .score = SIT_SCORE_WIN});
    make_version_1(at, "KRNvK.wdl");
    scene_make(at, "--recode", "KRNvK");
    cr_expect_arr_eq(test_read_file(scene_file(at, "KRNvK.wdl"), NULL), right, size);
}
