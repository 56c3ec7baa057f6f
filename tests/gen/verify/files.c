#include "tests/support/scene.h"

#include <stdio.h>
#include <unistd.h>

static scene three_men(const char *rules) {
    scene at = scene_new(rules);
    scene_make(at, "--men", "3");
    return at;
}

Test(quick, passes_a_whole_set_with_other_files_beside_it) {
    scene at = three_men("classic");
    test_write_file(scene_file(at, "README"), "mine", 4);
    test_write_file(scene_file(at, "KRRvK.wdl.part"), "SITB", 4);
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, 0);
    expect_text(run.out, "Files: 10 with sound checksums");
}

Test(quick, alone_reads_no_dependency) {
    scene at = three_men("classic");
    test_write_file(scene_file(at, "KFvK.wdl"), "", 0);
    expect_status(scene_run(at, "verify", "--quick", "KPvK"), 1);
    run_result run = scene_run(at, "verify", "--quick", "--alone", "KPvK");
    expect_status(run, 0);
    expect_text(run.out, "Files: 2 with sound checksums");
    expect_status(scene_run(at, "verify", "--quick", "--alone", "KPvK", "KFvK"), 1);
}

Test(quick, reports_every_bad_file) {
    scene at = three_men("classic");
    size_t size = 0;
    char *bytes = test_read_file(scene_file(at, "KRvK.dtm"), &size);
    bytes[size / 2] ^= 1;
    test_write_file(scene_file(at, "KRvK.dtm"), bytes, size);
    test_write_file(scene_file(at, "KFvK.wdl"), "", 0);
    cr_assert_eq(rename(scene_file(at, "KNvK.wdl"), scene_file(at, "KSvK.wdl")), 0);
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, 1);
    expect_text(run.err, "KRvK.dtm: ");
    expect_text(run.err, "KFvK.wdl: the file is empty");
    expect_text(run.err, "KSvK.wdl: misnamed");
    expect_text(run.err, "no table KNvK.wdl");
    expect_text(run.out, "3 damaged or misnamed, 1 missing");
}

Test(quick, notices_tables_under_names_that_are_never_read) {
    scene at = three_men("classic");
    const char *names[] = {"KvKR.wdl", "krvk.WDL", "KRvK.dtz", "KRvK.wdl.old"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        cr_assert_eq(link(scene_file(at, "KRvK.wdl"), scene_file(at, names[i])), 0);
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, 1);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        expect_text(run.err, test_format("%s: no table of these rules has this name", names[i]));
}

Test(quick, a_set_is_complete_only_with_its_dependencies) {
    scene at = scene_new("classic");
    scene_make(at, "KPvK");
    unlink(scene_file(at, "KFvK.wdl"));
    unlink(scene_file(at, "KFvK.dtm"));
    run_result run = scene_run(at, "verify");
    expect_status(run, 3);
    expect_text(run.err, "sitb generate");
    expect_text(run.err, "KFvK");
    expect_text(run.out, "Endings not checked, for a damaged or missing file: 1");
}

Test(quick, expects_the_metrics_that_the_set_was_made_with) {
    scene at = scene_new("fairy");
    scene_make(at, "--metrics", "wdl", "--men", "3");
    run_result run = scene_run(at, "verify");
    expect_status(run, 0);
    scene_make(at, "KFvK");
    run = scene_run(at, "verify", "--quick");
    expect_status(run, 3);
    expect_text(run.err, "no table KPvK.dtz");
    run = scene_run(at, "verify", "--quick", "--metrics", "wdl");
    expect_status(run, 0);
}

Test(quick, names_the_absent_endings_of_as_many_men) {
    scene at = three_men("classic");
    cr_expect_null(strstr(scene_run(at, "verify", "--quick").out, "absent"));
    unlink(scene_file(at, "KPvK.wdl"));
    unlink(scene_file(at, "KPvK.dtm"));
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, 0);
    expect_text(run.out, "Endings of 3 men that are absent: KPvK.\n");
    cr_expect_null(strstr(scene_run(at, "verify", "--quick", "KRvK").out, "absent"));
}

Test(quick, nothing_to_check_is_no_success) {
    scene at = scene_new("classic");
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, 3);
    run = scene_run(at, "verify", "KRvK");
    expect_status(run, 3);
    run = scene_run(at, "verify", "--quick", "--sample", "5");
    expect_status(run, 2);
}

Test(quick, reads_every_directory_of_a_path) {
    scene first = scene_new("classic");
    scene second = scene_new("classic");
    scene_make(first, "KRvK");
    scene_make(second, "KPvK");
    first.dir = test_format("%s:%s", first.dir, second.dir);
    run_result run = scene_run(first, "verify");
    expect_status(run, 0);
    expect_text(run.out, "3 right in full");
}
