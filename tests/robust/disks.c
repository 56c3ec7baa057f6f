/* Real refusals by the system: no room, and no right to write. */
#include "tests/robust/site.h"

#include <errno.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Runs a script with the command as $0, the directory as $1 and the rule set's folder as $2. */
#define SCRIPT(at, text) "sh", "-c", text, TEST_SITB, (at).dir, (at).folder, NULL

Test(disks, a_file_that_may_not_be_read_spoils_no_other) {
    if (geteuid() == 0)
        cr_assert_eq(prctl(PR_SET_SECUREBITS, SECBIT_NOROOT), 0, "%s", strerror(errno));
    site at = site_new("fairy");
    site_copy(at, "KRvK{,N}.*");
    cr_assert(chmod(site_file(at, "KRvKN.wdl"), 0) == 0 &&
              chmod(site_file(at, "KRvKN.dtm"), 0) == 0);
    assert_status(site_run(at, "probe", "7k/8/6K1/8/8/8/8/R7 w"), 0);
    assert_has(assert_status(site_run(at, "probe", "n6k/8/6K1/8/8/8/8/1R6 w"), 1).err,
               "Permission denied");
}

Test(disks, a_read_only_directory_is_named_and_can_still_be_used) {
    /* What root starts from now on has no more rights than any owner. */
    if (geteuid() == 0)
        cr_assert_eq(prctl(PR_SET_SECUREBITS, SECBIT_NOROOT), 0, "%s", strerror(errno));
    site at = site_new("classic");
    site_copy(at, "K{R,S}vK.*");
    site_flip(at, "KSvK.wdl", 2000);
    const char *before = site_listing(at);
    cr_assert(chmod(at.folder, 0500) == 0 && chmod(at.dir, 0500) == 0);
    site other_rules = {at.dir, "fairy", NULL};
    run_result refused[] = {site_run(at, "generate", "KNvK"),
                            site_run(at, "generate", "--repair", "KSvK"),
                            site_run(other_rules, "generate", "KNvK")};
    run_result done[] = {site_run(at, "generate", "KRvK"),
                         site_run(at, "generate", "--repair", "KRvK"),
                         site_run(at, "probe", "7k/8/6K1/8/8/8/8/R7 w")};
    cr_assert(chmod(at.dir, 0700) == 0 && chmod(at.folder, 0700) == 0);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_has(assert_status(refused[i], 1).err, at.dir);
        assert_has(refused[i].err, "Permission denied");
        assert_status(done[i], 0);
    }
    cr_assert_str_eq(site_listing(at), before);
}

Test(disks, a_limit_on_file_size_is_an_error_and_not_a_signal) {
    site at = site_new("classic");
    site_copy(at, "KFvK.*");
    const char *before = site_listing(at);
    run_result run = run_program(
        NULL, (const char *[]){SCRIPT(at, "ulimit -f 8; exec \"$0\" generate --dir \"$1\" KRvK")});
    assert_has(assert_status(run, 1).err, "File too large");
    cr_assert_str_eq(site_listing(at), before);
}

/* The disk is a small tmpfs that only the script sees. Another program fills it while the run waits
 * for its lock, and so after the run has looked at the free space. */
Test(disks, a_full_disk_loses_nothing) {
    site at = site_new("classic");
    const char *mount = "mount -t tmpfs -o size=16m none \"$2\"";
    if (run_program(NULL, (const char *[]){"unshare", "-rm", SCRIPT(at, mount)}).status != 0)
        cr_skip_test("this system lets no user mount a tmpfs");
    const char *script =
        test_format("set -e; %s; \"$0\" generate --dir \"$1\" KFvK\n"
                    "exec 9>\"$2/KRvK.lock\"; flock 9\n"
                    "\"$0\" generate --dir \"$1\" KRvK 9>&- & sleep 0.5\n"
                    "cat /dev/zero >\"$2/filler\" 2>/dev/null || exec 9>&-\n"
                    "wait $! || echo status $?\n"
                    "rm \"$2/filler\"; ls \"$2\"\n"
                    "\"$0\" generate --dir \"$1\" KRvK; \"$0\" verify --quick --dir \"$1\" >&2\n",
                    mount);
    run_result run =
        assert_status(run_program(NULL, (const char *[]){"unshare", "-rm", SCRIPT(at, script)}), 0);
    cr_assert_str_eq(run.out, "status 1\nKFvK.dtm\nKFvK.wdl\n");
    assert_has(run.err, "space");
}

Test(disks, answers_that_cannot_be_written_are_a_failure) {
    site at = site_new("classic");
    site_copy(at, "KRvK.*");
    const char *const commands[] = {"stats --json KRvK", "probe --batch -", "verify --quick"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *script = test_format("exec \"$0\" %s --dir \"$1\" >/dev/full", commands[i]);
        run_result run =
            run_program("7k/8/6K1/8/8/8/8/R7 w\n", (const char *[]){SCRIPT(at, script)});
        assert_has(assert_status(run, 1).err, "cannot write the output");
    }
}
