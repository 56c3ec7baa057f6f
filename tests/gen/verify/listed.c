/* A change that alters a listed value fails here. four_men.c takes every ending of every rule set.
 */
#include "tests/support/scene.h"

static void expect_listed(const char *rules, int files) {
    scene at = {test_tables_dir(), rules};
    run_result run = scene_run(at, "verify", "--hashes", "--men", "4");
    expect_status(run, 0);
    expect_text(run.err, test_format("Hashes: %d equal to the published list, 0 not", files));
    cr_expect(strstr(test_read_file(TEST_SOURCE_DIR "/gen/verify/hashes.txt", NULL), run.out));
}

Test(listed, classic) { expect_listed("classic", 68); }
Test(listed, fairy) { expect_listed("fairy", 99); }
Test(listed, unlimited) { expect_listed("unlimited", 68); }

static void expect_some_listed(const char *rules, int files) {
    scene at = {test_tables_dir(), rules};
    run_result run = scene_run(at, "verify", "--hashes", "KRvK", "KPvK", "KNPvK");
    expect_status(run, 0);
    expect_text(run.err, test_format("Hashes: %d equal to the published list, 0 not", files));
}

Test(listed, federation) { expect_some_listed("federation", 11); }
Test(listed, cutechess) { expect_some_listed("cutechess", 8); }

Test(listed, five_men) {
    scene at = {test_format("%s:%s", test_temp_dir(), test_tables_dir()), "classic"};
    scene_make(at, "KRNvKR");
    run_result run = scene_run(at, "verify", "--hashes", "KRNvKR");
    expect_status(run, 0);
    expect_text(run.err, "Hashes: 2 equal to the published list, 0 not");
}

Test(listed, the_full_check_comes_to_the_same_hashes) {
    scene at = {test_tables_dir(), "classic"};
    run_result run = scene_run(at, "verify", "KRRvK", "KRvKN", "KSPvK", "KPPvK");
    expect_status(run, 0);
    expect_text(run.out, "Hashes: 8 equal to the published list, 0 not");
}
