/* Damage is named with its cure, the cure works, and nothing is built on a damaged table. */
#include "tables/file/header.h"
#include "tests/robust/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOK_WINS "7k/8/6K1/8/8/8/8/R7 w"

enum { IN_THE_BLOCKS = 2000 };

static ino_t inode_of(site at, const char *name) {
    struct stat facts;
    cr_assert_eq(stat(site_file(at, name), &facts), 0);
    return facts.st_ino;
}

/* A second name keeps the file's number from being used again. */
static ino_t pin(site at, const char *name) {
    cr_assert_eq(link(site_file(at, name), test_format("%s/%s", at.dir, name)), 0);
    return inode_of(at, name);
}

static void follow_advice(const char *message) {
    assert_has(message, "run: sitb generate --repair ");
    run_printed(strstr(message, "run: ") + strlen("run: "));
}

static void check_advice_of_each_command(const char *rules) {
    site at = site_new(rules);
    assert_status(site_run(at, "generate", "KRvK"), 0);
    const char *sound = site_listing(at);
    const char *const *commands[] = {
        SITE_ARGV(at, "probe", ROOK_WINS), SITE_ARGV(at, "stats", "KRvK"),
        SITE_ARGV(at, "verify", "--quick"), SITE_ARGV(at, "generate", "KRvK"),
        SITE_ARGV(at, "generate", "KRvKR")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        cr_assert_eq(truncate(site_file(at, "KRvK.dtm"), 1000), 0);
        const char *message = assert_status(run_program(NULL, commands[i]), 1).err;
        assert_has(message, site_file(at, "KRvK.dtm"));
        follow_advice(message);
        cr_assert_str_eq(site_listing(at), sound);
    }
}

Test(advice, each_command_gives_the_command_that_mends) { check_advice_of_each_command("fairy"); }

Test(advice, a_rule_file_is_named_in_it) {
    check_advice_of_each_command("base = classic\n[count]\nR = 12\n");
}

Test(advice, rules_that_are_given_by_name_are_so_named_in_it) {
    site at = site_new("base = classic\n[count]\nR = 12\n");
    assert_status(site_run(at, "generate", "KRvK"), 0);
    const char *sound = site_listing(at);
    cr_assert_eq(truncate(site_file(at, "KRvK.dtm"), 0), 0);
    at.rules = basename(at.folder);
    follow_advice(assert_status(site_run(at, "probe", ROOK_WINS), 1).err);
    cr_assert_str_eq(site_listing(at), sound);
}

Test(advice, it_is_for_the_directory_that_has_the_file) {
    site at = site_new("fairy");
    site_copy(at, "KRvK.*");
    const char *sound = site_listing(at);
    cr_assert_eq(truncate(site_file(at, "KRvK.dtm"), 0), 0);
    sitb_set *set = NULL;
    sitb_options options = {.path = test_format("%s:%s", test_temp_dir(), at.dir),
                            .rules_name = "fairy"};
    ASSERT_OK(sitb_open(&options, &set, &error));
    sitb_position position = position_of(set, ROOK_WINS);
    sitb_error error;
    cr_assert_eq(sitb_probe_distances(set, &position, &(sitb_answer){0}, &error), SITB_CORRUPT);
    cr_assert_null(strstr(error.message, "sitb generate"));
    follow_advice(run_sitb("probe", "--rules", "fairy", "--dir", options.path, ROOK_WINS).err);
    cr_assert_eq(answer_of(set, &position).dtm_plies, 1);
    cr_assert_str_eq(site_listing(at), sound);
    sitb_close(set);
}

Test(advice, a_long_path_loses_neither_the_name_nor_the_advice) {
    site at = site_new("fairy");
    for (int i = 0; i < 60; i++)
        at.dir = test_format("%s/စစ်တုရင်", at.dir);
    at.folder = test_format("%s/fairy", at.dir);
    assert_status(site_run(at, "generate", "KRvK"), 0);
    cr_assert_eq(truncate(site_file(at, "KRvK.dtm"), 0), 0);
    assert_has(
        assert_status(site_run(at, "probe", ROOK_WINS), 1).err,
        "စစ်တုရင်/fairy/KRvK.dtm: the file is empty; copy it again, or run sitb generate --repair");
}

Test(repair, only_the_bad_files_are_made_again) {
    site at = site_new("fairy");
    assert_status(site_run(at, "generate", "--men", "3"), 0);
    const char *sound = site_listing(at);
    ino_t kept[] = {pin(at, "KRvK.wdl"), pin(at, "KPvK.dtm")};
    site classic = site_new("classic");
    assert_status(site_run(classic, "generate", "KNvK"), 0);

    site_flip(at, "KRvK.dtm", IN_THE_BLOCKS);
    site_flip(at, "KFvK.dtz", IN_THE_BLOCKS);
    cr_assert_eq(truncate(site_file(at, "KPvK.wdl"), 0), 0);
    cr_assert_eq(rename(site_file(at, "KSvK.dtm"), site_file(at, "KSvK.wdl")), 0);
    cr_assert_eq(rename(site_file(classic, "KNvK.wdl"), site_file(at, "KNvK.wdl")), 0);
    cr_assert(unlink(site_file(at, "KNvK.dtm")) == 0 &&
              mkfifo(site_file(at, "KNvK.dtm"), 0600) == 0);
    assert_status(site_run(at, "generate", "--repair", "KRvK", "KNvK", "KSvK", "KPvK"), 0);
    cr_assert_str_eq(site_listing(at), sound);
    cr_assert(inode_of(at, "KRvK.wdl") == kept[0] && inode_of(at, "KPvK.dtm") == kept[1]);
    assert_has(assert_status(site_run(at, "generate", "--repair", "--men", "3"), 0).err, " 0 made");
}

Test(repair, a_damaged_file_stays_until_the_new_one_is_whole) {
    site at = site_new("fairy");
    site_copy(at, "KRvK.*");
    site_flip(at, "KRvK.dtm", IN_THE_BLOCKS);
    const char *before = site_listing(at);
    assert_has(assert_status(site_run(at, "generate", "--repair", "--memory", "1M", "KRvK"), 1).err,
               "of memory");
    cr_assert_str_eq(site_listing(at), before);
    const char *script =
        "ulimit -f 2; exec \"$0\" generate --repair --rules fairy --dir \"$1\" KRvK";
    run_result run =
        run_program(NULL, (const char *[]){"sh", "-c", script, TEST_SITB, at.dir, NULL});
    assert_has(assert_status(run, 1).err, "File too large");
    cr_assert_str_eq(site_listing(at), before);
}

Test(repair, it_mends_the_metrics_that_are_not_asked_for_too) {
    site at = site_new("fairy");
    site_copy(at, "K{P,F}vK.*");
    const char *sound = site_listing(at);
    site_flip(at, "KPvK.dtm", IN_THE_BLOCKS);
    cr_assert_eq(unlink(site_file(at, "KFvK.dtm")), 0);
    assert_status(site_run(at, "generate", "--repair", "--metrics", "wdl", "KPvK"), 0);
    cr_assert_str_eq(site_listing(at), sound);
}

/* A sound one would take too long to make here. */
Test(repair, it_finds_a_dth_that_only_a_named_ending_gets) {
    site at = site_new("fairy");
    test_write_file(site_file(at, "KRRNvK.dth"), "", 0);
    run_result run = site_run(at, "generate", "--repair", "--men", "5", "--memory", "1M");
    assert_has(assert_status(run, 1).err, "KRRNvK.dth is damaged");
}

Test(repair, a_file_of_a_newer_format_is_never_replaced) {
    site at = site_new("classic");
    site_copy(at, "K{R,S}vK.*");
    site_flip(at, "KRvK.wdl", IN_THE_BLOCKS);
    size_t size = 0;
    char *bytes = test_read_file(site_file(at, "KSvK.dtm"), &size);
    bytes[SIT_MAGIC_BYTES] = SIT_FORMAT_VERSION + 1;
    test_write_file(site_file(at, "KSvK.dtm"), bytes, size);
    const char *before = site_listing(at);
    const char *const *commands[] = {SITE_ARGV(at, "generate", "--repair", "KRvK", "KSvK"),
                                     SITE_ARGV(at, "generate", "KSvK"),
                                     SITE_ARGV(at, "stats", "KSvK")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_has(assert_status(run_program(NULL, commands[i]), 1).err,
                   "KSvK.dtm: format version 4, but this sitb reads only versions 1 to 3; "
                   "upgrade sitb");
        cr_assert_str_eq(site_listing(at), before);
    }
}

Test(repair, nothing_is_built_on_a_damaged_table) {
    const char *const dependencies[] = {"KFvK.wdl", "KFvK.dtm", "KFvK.dtz"};
    site at = site_new("fairy");
    for (size_t i = 0; i < 2 * COUNT_OF(dependencies); i++) {
        site_copy(at, "KFvK.*");
        site_flip(at, dependencies[i / 2], i % 2 ? IN_THE_BLOCKS : SIT_PREFIX_BYTES);
        const char *before = site_listing(at);
        assert_has(assert_status(site_run(at, "generate", "KPvK"), 1).err, dependencies[i / 2]);
        cr_assert_str_eq(site_listing(at), before);
    }
}
