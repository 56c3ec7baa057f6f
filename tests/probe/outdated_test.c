/* Version 1 files under rules whose wins they may have missed. The files here are today's with the
 * old version's number, since it is by that and the rules that a reader has to go. */
#include "tables/file/header.h"
#include "tests/gen/verify/plant.h"

#include <unistd.h>

#define RESTARTS_THE_CLOCK "nK6/6r1/8/8/1k6/8/8/8 b - - 0 1"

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
    run_result run = scene_run(at, "probe", "--json", "--brief", fen);
    expect_status(run, 0);
    return run;
}

Test(outdated, a_doubtful_result_is_a_maybe_until_generate_has_remade_its_files) {
    scene at = scene_new("base = fairy\n[draws]\nmove_rule = 3\n");
    scene_make(at, "KRNvK", "KRPvK", "KRvKN");
    expect_text(probe(at, RESTARTS_THE_CLOCK).out, "\"category\": \"win\"");
    const char *const remade[] = {"KRFvK.wdl", "KRPvK.wdl", "KRPvK.dtz"};
    for (size_t i = 0; i < 3; i++) {
        cr_expect_eq(version_of(at, remade[i]), 2);
        make_version_1(at, remade[i]);
    }
    const char *cursed = "7P/8/8/3k4/8/8/7R/K7 w";
    run_result run = probe(at, cursed);
    expect_text(run.out, "\"category\": \"maybe-win\"");
    expect_text(run.out, "KRPvK.wdl");
    expect_text(run.err, "sitb generate");
    expect_text(probe(at, "k7/8/1K6/7P/8/8/8/7R w").out, "\"category\": \"win\"");
    expect_text(probe(at, "8/8/8/7P/8/1kR5/8/K7 b").out, "\"category\": \"draw\"");

    scene_make(at, "KRFvK");
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(version_of(at, remade[i]), 2, "%s", remade[i]);
    expect_text(probe(at, cursed).out, "\"category\": \"cursed-win\"");

    cr_assert_eq(unlink(scene_file(at, "KRNvK.dth")), 0);
    make_version_1(at, "KRNvK.wdl");
    expect_text(probe(at, RESTARTS_THE_CLOCK).out, "\"category\": \"maybe-win\"");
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
