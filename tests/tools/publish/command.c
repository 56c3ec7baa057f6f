/* `sitb publish`. sha256sum is the judge of its hashes. */
#include "tests/tools/publish/published.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect_sums_hold(scene at) {
    run_result run = in_folder(at, "sha256sum -c --strict --quiet SHA256SUMS");
    expect_status(run, 0);
}

static const char *jq(scene at, const char *filter) {
    return run_program(NULL,
                       (const char *[]){"jq", "-cj", filter, scene_file(at, "index.json"), NULL})
        .out;
}

Test(publish, lists_the_rules_and_each_table_and_nothing_else) {
    scene at = scene_new("base = fairy\n[count]\nR = 15\n");
    scene_make(at, "KRvK");
    in_folder(at, "touch README KRvK.dtm.part KvKR.wdl");
    expect_text(publish(at).out, "2 listed");
    cr_expect_str_eq(in_folder(at, "sha256sum KRvK.dtm KRvK.wdl").out,
                     test_read_file(scene_file(at, "SHA256SUMS"), NULL));
    cr_expect_str_eq(jq(at, ".files[] | \"\\(.name) \\(.bytes) \\(.sha256) \\(.prefix)\\n\""),
                     in_folder(at, "for f in KRvK.dtm KRvK.wdl; do echo $f $(wc -c <$f) "
                                   "$(sha256sum <$f | cut -c-64) $(head -c32 $f | base64); done")
                         .out);
    cr_expect_str_eq(jq(at, "[.sitb_index, .rules, .files[0].parts]"), "[1,\"own\",null]");
    cr_expect_str_eq(test_format("%s/%s/", at.dir, jq(at, ".folder")), scene_file(at, ""));
    cr_expect_str_eq(jq(at, ".rule_file"), scene_run(at, "rules").out);
    cr_expect_str_eq(in_folder(at, "ls *.part").out, "KRvK.dtm.part\n");
}

Test(publish, gives_the_size_of_each_index_and_the_header_of_a_table_of_draws) {
    scene at = published_three_men("classic");
    /* The index ends where the header starts, and its first entry is the end of the prefix. */
    const char *starts = "jq -r '.files[] | \"\\(.name) \\(.index_bytes)\"' index.json | "
                         "while read f n; do "
                         "od -An -tu2 -N2 -j$(($(od -An -tu8 -j16 -N8 $f) - n)) $f; "
                         "done | sort -u | xargs";
    cr_expect_str_eq(in_folder(at, starts).out, "32\n");
    cr_expect_str_eq(
        jq(at, ".files[] | select(.name == \"KFvK.wdl\") | .header"),
        in_folder(at, "tail -c $(od -An -tu4 -j12 -N4 KFvK.wdl) KFvK.wdl | base64 -w0").out);
    cr_expect_str_eq(jq(at, "[.files[] | select(.header) | .name | select(test(\"R|dt\"))]"), "[]");
}

/* A file whose time equals that of the list is hashed again, and clocks tick coarsely. */
static void publish_until_settled(scene at) {
    for (int tries = 0; !strstr(publish(at).out, " 0 hashed"); tries++)
        cr_assert_lt(tries, 20);
}

Test(publish, hashes_only_what_has_changed) {
    scene at = published_three_men("classic");
    const char *first = test_read_file(scene_file(at, "index.json"), NULL);
    publish_until_settled(at);
    cr_expect_str_eq(test_read_file(scene_file(at, "index.json"), NULL), first);
    scene_make(at, "--recode", "--both-sides", "KRvK");
    in_folder(at, "rm KPvK.*");
    expect_text(publish(at).out, "Files: 8 listed");
    publish_until_settled(at);
    in_folder(at, "cp -p KRvK.dtm new && mv new KRvK.dtm");
    expect_text(publish(at).out, " 1 hashed, 7 unchanged");
    expect_sums_hold(at);
}

Test(publish, refuses_damage_that_keeps_the_size_and_time) {
    scene at = published_three_men("classic");
    add_parts(at, "1/2");
    publish(at);
    const char *before = in_folder(at, "ls; cat index.json SHA256SUMS").out;
    in_folder(at,
              "for f in KRvK.dtm KFPvK.dtm; do cp -p $f old; printf '\\1\\2\\3' | dd of=$f bs=1 "
              "seek=$(($(wc -c <$f) - 3)) conv=notrunc; touch -r old $f; rm old; done");
    run_result run = scene_run(at, "publish");
    expect_status(run, 1);
    expect_text(run.err, "KRvK.dtm: ");
    expect_text(run.err, "KFPvK.dtm: ");
    cr_expect_str_eq(in_folder(at, "ls; cat index.json SHA256SUMS").out, before);
}

Test(publish, replaces_a_damaged_list_and_keeps_that_of_another_program) {
    scene at = published_three_men("classic");
    in_folder(at, "truncate -s -9 index.json");
    expect_text(publish(at).out, "10 hashed");
    test_write_file(scene_file(at, "index.json"), "[1]", 3);
    run_result run = scene_run(at, "publish");
    expect_status(run, 1);
    cr_expect_str_eq(test_read_file(scene_file(at, "index.json"), NULL), "[1]");
}

Test(publish, needs_tables_in_the_first_directory) {
    scene at = scene_new("classic");
    scene later = published_three_men("classic");
    run_result run = run_sitb("publish", "--dir", test_format("%s:%s", at.dir, later.dir));
    expect_status(run, 3);
    expect_text(run.err, "sitb generate");
    cr_expect_eq(rmdir(at.dir), 0);
}

Test(publish, takes_the_folder_of_the_rule_set_itself) {
    scene at = published_three_men("fairy");
    unlink(scene_file(at, "SHA256SUMS"));
    publish((scene){scene_file(at, ""), at.rules});
    expect_sums_hold(at);
}

Test(publish, counts_parts_in_an_entry_that_does_not_grow) {
    scene at = scene_new("classic");
    const char *filter = ".files[] | select(.name == \"KFPvK.wdl\") | [.parts, .complete]";
    add_parts(at, "1/2");
    publish(at);
    cr_expect_str_eq(jq(at, filter), "[24,false]");
    size_t few = strlen(jq(at, "."));
    scene_make(at, "--whole-men=3", "KFPvK");
    /* As a killed run leaves it. */
    in_folder(at, "echo unfinished >>KFPvK.wdl");
    publish(at);
    cr_expect_str_eq(jq(at, filter), "[48,true]");
    cr_expect_lt(strlen(jq(at, ".")), few + 10);
    expect_sums_hold(at);
}

Test(publish, warns_of_a_run_that_may_add_parts) {
    scene at = scene_new("classic");
    add_parts(at, "1/2");
    cr_expect_str_empty(publish(at).err);
    in_folder(at, "touch KFPvK.lock");
    expect_text(publish(at).err, "at work on KFPvK.wdl");
}

Test(publish, a_list_made_just_before_a_commit_holds_after_it) {
    scene at = scene_new("classic");
    add_parts(at, "1/2");
    in_folder(at, "head -c80 KFPvK.dtm >before");
    add_parts(at, "2/2");
    in_folder(at, "head -c80 KFPvK.dtm >after; dd if=before of=KFPvK.dtm conv=notrunc");
    publish(at);
    in_folder(at, "dd if=after of=KFPvK.dtm conv=notrunc");
    run_result run = scene_run(at, "verify", "--quick");
    expect_status(run, 0);
    expect_text(run.out, "1 with parts added since");
}

/* Each list must be that of an earlier state of the finished files. */
Test(publish, lists_a_sound_state_of_files_that_are_growing) {
    scene at = scene_new("classic");
    add_parts(at, "1/8");
    const char *script = "for k in 2 3 4 5 6 7 8; do \"$0\" generate --threads 1 --whole-men=3 "
                         "--dir \"$1\" --share $k/8 KFPvK || exit; done";
    running writer = run_start(NULL, (const char *[]){"sh", "-c", script, TEST_SITB, at.dir, NULL});
    const char *lists[12];
    size_t count = 0;
    for (siginfo_t ended = {0}; !ended.si_pid && count < sizeof lists / sizeof *lists;) {
        waitid(P_PID, (id_t)writer.pid, &ended, WEXITED | WNOHANG | WNOWAIT);
        publish(at);
        const char *list = test_read_file(scene_file(at, "index.json"), NULL);
        if (!count || strcmp(list, lists[count - 1]) != 0)
            lists[count++] = list;
    }
    run_result written = run_finish(writer);
    expect_status(written, 0);
    for (size_t i = 0; i < count; i++) {
        test_write_file(scene_file(at, "index.json"), lists[i], strlen(lists[i]));
        run_result run = scene_run(at, "verify", "--quick");
        expect_status(run, 0);
    }
    publish(at);
    expect_sums_hold(at);
}

Test(publish, runs_take_turns) {
    scene at = published_three_men("classic");
    running runs[4];
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++)
        runs[i] = run_start(NULL, (const char *[]){TEST_SITB, "publish", "--dir", at.dir, NULL});
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++)
        cr_expect_eq(run_finish(runs[i]).status, 0);
    expect_sums_hold(at);
    expect_text(scene_run(at, "verify", "--quick").out, "10 the same");
}
