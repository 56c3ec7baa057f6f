/* Whatever `verify --quick` finds, the commands that it prints mend. */
#include "tables/file/header.h"
#include "tests/robust/site.h"

#include <errno.h>
#include <linux/securebits.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each finding must have its command, and one round of them must be enough. */
static void mend(site at) {
    run_result found = site_run(at, "verify", "--quick");
    cr_assert(found.status == 1 || found.status == 3, "status %d: %s", found.status, found.err);
    char *rest = found.err;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *lead = strstr(line, "run: ") ? "run: " : "with: ";
        assert_has(line, lead);
        run_printed(strstr(line, lead) + strlen(lead));
    }
    assert_status(site_run(at, "verify", "--quick"), 0);
}

static void flip_middle(site at, const char *name) {
    size_t size = 0;
    test_read_file(site_file(at, name), &size);
    site_flip(at, name, size / 2);
}

static void empty(site at, const char *name) { cr_assert_eq(truncate(site_file(at, name), 0), 0); }

static void lose(site at, const char *name) { cr_assert_eq(unlink(site_file(at, name)), 0); }

static void put_directory(site at, const char *name) {
    lose(at, name);
    cr_assert_eq(mkdir(site_file(at, name), 0700), 0);
}

static site with_path(site first, site second) {
    return (site){test_format("%s:%s", first.dir, second.dir), first.rules, first.folder};
}

Test(remedies, each_file_comes_back_as_it_was) {
    void (*const harms[])(site, const char *) = {flip_middle, empty, lose, put_directory};
    const char *const names[] = {"KFvK.wdl", "KFvK.dtm", "KPvK.dtz"};
    site at = site_new("fairy");
    site_copy(at, "K{P,F}vK.*");
    const char *sound = site_listing(at);
    for (size_t i = 0; i < COUNT_OF(harms) * COUNT_OF(names); i++) {
        harms[i % COUNT_OF(harms)](at, names[i / COUNT_OF(harms)]);
        mend(at);
        cr_assert_str_eq(site_listing(at), sound);
    }
}

/* Here the results are worked out from the ending's own distances. */
Test(remedies, a_counted_ending_comes_back_with_all_its_files_damaged) {
    site at = site_new("base = fairy\n[draws]\nmove_rule = 3\n");
    assert_status(site_run(at, "generate", "KRNvK"), 0);
    const char *sound = site_listing(at);
    empty(at, "KRNvK.wdl");
    flip_middle(at, "KRNvK.dtm");
    flip_middle(at, "KRNvK.dth");
    mend(at);
    cr_assert_str_eq(site_listing(at), sound);
}

Test(remedies, a_file_keeps_its_form) {
    const char *const forms[] = {"--smallest", "--both-sides"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        site at = site_new("classic");
        assert_status(site_run(at, "generate", forms[i], "KRvK"), 0);
        const char *sound = site_listing(at);
        flip_middle(at, "KRvK.dtm");
        mend(at);
        empty(at, "KRvK.wdl");
        mend(at);
        cr_assert_str_eq(site_listing(at), sound);
    }
}

Test(remedies, a_set_of_results_gets_no_distances) {
    site at = site_new("fairy");
    assert_status(site_run(at, "generate", "--metrics", "wdl", "--men", "3"), 0);
    const char *sound = site_listing(at);
    lose(at, "KFvK.wdl");
    mend(at);
    cr_assert_str_eq(site_listing(at), sound);
}

Test(remedies, files_under_wrong_names_are_kept) {
    site at = site_new("classic");
    site_copy(at, "K{R,N}vK.*");
    cr_assert_eq(rename(site_file(at, "KNvK.wdl"), site_file(at, "KNvK.dtm")), 0);
    cr_assert_eq(rename(site_file(at, "KRvK.wdl"), site_file(at, "-Nu's `K`vKR.wdl")), 0);
    mend(at);
    cr_assert_eq(access(site_file(at, "aside/-Nu's `K`vKR.wdl"), F_OK), 0);
}

Test(remedies, a_file_that_claims_a_newer_format_is_kept) {
    site at = site_new("classic");
    site_copy(at, "KRvK.*");
    site_flip(at, "KRvK.dtm", SIT_MAGIC_BYTES + 1);
    mend(at);
    cr_assert_eq(access(site_file(at, "aside/KRvK.dtm"), F_OK), 0);
}

Test(remedies, a_file_is_mended_where_it_lies_from_what_the_whole_path_has) {
    site first = site_new("classic");
    site second = site_new("classic");
    site_copy(first, "KFvK.*");
    site_copy(second, "KPvK.*");
    const char *sound[] = {site_listing(first), site_listing(second)};
    flip_middle(second, "KPvK.dtm");
    mend(with_path(first, second));
    flip_middle(second, "KPvK.dtm");
    mend(with_path(second, first));
    cr_assert_str_eq(site_listing(first), sound[0]);
    cr_assert_str_eq(site_listing(second), sound[1]);
}

Test(remedies, a_file_that_cannot_be_written_gets_a_sound_one_before_it) {
    /* What root starts from now on has no more rights than any owner. */
    if (geteuid() == 0)
        cr_assert_eq(prctl(PR_SET_SECUREBITS, SECBIT_NOROOT), 0, "%s", strerror(errno));
    site first = site_new("classic");
    site second = site_new("classic");
    site_copy(second, "KRvK.*");
    flip_middle(second, "KRvK.dtm");
    cr_assert_eq(chmod(second.folder, 0500), 0);
    mend(with_path(first, second));
    cr_assert_eq(chmod(second.folder, 0700), 0);
}

Test(remedies, the_directory_may_be_the_rule_sets_folder_or_have_no_folder) {
    site at = site_new("classic");
    site_copy(at, "KRvK.*");
    const char *sound = site_listing(at);
    empty(at, "KRvK.dtm");
    mend((site){at.folder, at.rules, at.folder});
    cr_assert_str_eq(site_listing(at), sound);
    const char *download = test_format("%s/download", at.dir);
    cr_assert_eq(rename(at.folder, download), 0);
    site flat = {download, at.rules, download};
    empty(flat, "KRvK.dtm");
    mend(flat);
}

Test(remedies, the_path_may_be_long_and_the_rules_known_only_by_name) {
    site at = site_new("classic");
    const char *rule_file = test_format("%s/club.ini", at.dir);
    const char *text = "base = classic\n[count]\nR = 12\n";
    test_write_file(rule_file, text, strlen(text));
    for (int i = 0; i < 60; i++)
        at.dir = test_format("%s/စစ်တုရင်", at.dir);
    assert_status(site_run(((site){at.dir, rule_file, NULL}), "generate", "KRvK"), 0);
    const char *script = "cd \"$0\"/club-* && : >KRvK.dtm";
    assert_status(run_program(NULL, (const char *[]){"sh", "-c", script, at.dir, NULL}), 0);
    at.rules = "club";
    mend(at);
}
