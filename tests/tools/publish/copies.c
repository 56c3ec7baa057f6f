/* `sitb verify`, on a copy that has an index.json. */
#include "tests/tools/publish/published.h"

#include <stdio.h>

static run_result verified(scene at, int status) {
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, status);
    return run;
}

Test(copies, an_ending_that_nothing_depends_on_is_missed) {
    scene at = published_three_men("classic");
    expect_text(verified(at, 0).out, "Against index.json: 10 the same, 0 different, 0 missing.");
    in_folder(at, "rm KPvK.*");
    run_result run = verified(at, 3);
    expect_text(run.err, "lists: KPvK.dtm KPvK.wdl;");
    expect_text(run.out, "0 damaged or misnamed, 2 missing");
    cr_expect_eq(scene_run(at, "verify", "--quick", "KRvK").status, 0);
    in_folder(at, "rm K*");
    expect_text(verified(at, 3).err, "KSvK.wdl");
}

Test(copies, a_file_is_reported_once) {
    scene at = published_three_men("classic");
    in_folder(at, "rm KFvK.wdl; truncate -s -1 KRvK.dtm");
    run_result run = verified(at, 1);
    expect_text(run.out, "1 damaged or misnamed, 1 missing");
    expect_text(run.out, "8 the same, 1 different, 1 missing");
    cr_expect_null(strstr(run.err, "index.json"), "%s", run.err);
}

Test(copies, a_sound_file_that_is_another_is_a_failure) {
    scene at = published_three_men("classic");
    scene_make(at, "--recode", "--both-sides", "KRvK");
    run_result run = verified(at, 1);
    expect_text(run.err, "KRvK.dtm is not the file that index.json lists");
    cr_expect_eq(scene_run(at, "verify", "--quick", "KPvK").status, 0);
    const char *command = strstr(run.err, "run: sitb");
    cr_assert_not_null(command);
    command += strlen("run: sitb");
    run = in_folder(at, test_format("'%s'%.*s", TEST_SITB, (int)strcspn(command, "\n"), command));
    expect_status(run, 0);
    verified(at, 0);
}

Test(copies, the_hash_is_compared_and_not_only_the_size) {
    scene at = published_three_men("classic");
    in_folder(at, "jq '.files[0].sha256 = .files[1].sha256' index.json >new; mv new index.json");
    expect_text(verified(at, 1).err, "KFvK.dtm is not the file");
}

Test(copies, may_gain_tables_and_parts_but_not_lose_parts) {
    scene at = scene_new("classic");
    add_parts(at, "1/2");
    publish(at);
    in_folder(at, "mkdir old; cp KFPvK.* old");
    add_parts(at, "2/2");
    scene_make(at, "KRvK");
    expect_text(verified(at, 0).out, "0 missing, 2 with parts added since, 2 not listed.");
    publish(at);
    in_folder(at, "cp old/* .");
    expect_text(verified(at, 1).out, " 2 different");
    in_folder(at, "rm KFPvK.*");
    expect_text(verified(at, 3).err, "KFPvK.dtm KFPvK.wdl");
}

Test(copies, the_list_is_found_in_a_folder_of_any_name_and_anywhere_on_the_path) {
    scene at = published_three_men("fairy");
    in_folder(at, "rm KPvK.*");
    const char *moved = test_format("%s/my copy", at.dir);
    cr_assert_eq(rename(scene_file(at, ""), moved), 0);
    verified((scene){moved, "fairy"}, 3);
    scene first = scene_new("fairy");
    verified((scene){test_format("%s:%s", first.dir, moved), "fairy"}, 3);
    first.rules = "classic";
    scene_make(first, "KRvK");
    verified((scene){test_format("%s:%s", first.dir, moved), "classic"}, 0);
}

Test(copies, a_bad_list_is_named_and_one_that_an_editor_saved_is_read) {
    scene at = published_three_men("classic");
    in_folder(at, "cp index.json sound");
    const char *const cases[][2] = {
        {"head -c -9 sound", "cut short"},
        {"echo '<html>'", "not JSON"},
        {"jq '.files[0].name = \"../KFvK.dtm\"' sound", "not described"},
        {"jq '.files[0].bytes = -1' sound", "not described"},
        {"jq '.files[0].prefix += \"AAAA\"' sound", "not described"},
        {"jq '.files[0].index_bytes = -1' sound", "not described"},
        {"jq '.files[0].header = \"AAAA\" * 99' sound", "not described"},
        {"jq '.files += .files' sound", "twice"},
        {"jq '.packed_rules = \"AAAA\"' sound", "other rules"},
        {"jq '.sitb_index = 2' sound", "version 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        in_folder(at, test_format("%s >index.json", cases[i][0]));
        expect_text(verified(at, 1).err, cases[i][1]);
    }
    in_folder(at, "(printf '\\357\\273\\277'; jq '.new = 1 | .files |= reverse' sound | "
                  "sed 's/$/\\r/') >index.json");
    expect_text(verified(at, 0).out, "10 the same");
}
