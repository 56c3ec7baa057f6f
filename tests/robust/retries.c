/* A call that a signal cuts short is made again, so a run is the same as with no signal. */
#include "tests/robust/site.h"

#include <stdlib.h>

static run_result run_interrupted(const char *const *argv) {
    setenv("LD_PRELOAD", INTERRUPTER_LIBRARY, 1);
    run_result run = run_program(NULL, argv);
    unsetenv("LD_PRELOAD");
    return run;
}

Test(retries, interrupted_calls_change_no_table_and_no_answer) {
    site at = site_new("base = classic\n[count]\nR = 10\n");
    const char *fens = test_format("%s/fens", test_temp_dir());
    const char *text = "7k/8/6K1/8/8/8/8/R7 w\n7k/8/8/4P3/8/8/8/4K3 w\n";
    test_write_file(fens, text, strlen(text));
    const char *const *const makers[] = {SITE_ARGV(at, "generate", "KRvK"),
                                         SITE_ARGV(at, "generate", "--whole-men=3", "KFPvK"),
                                         SITE_ARGV(at, "generate", "--from", fens)};
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        assert_status(run_program(NULL, makers[i]), 0);
    const char *tables = site_listing(at);
    site_clear(at);
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        assert_status(run_interrupted(makers[i]), 0);
    cr_assert_str_eq(site_listing(at), tables);

    assert_status(run_interrupted(SITE_ARGV(at, "publish")), 0);
    const char *const *const readers[] = {SITE_ARGV(at, "probe", "--batch", fens),
                                          SITE_ARGV(at, "stats", "--json", "KRvK"),
                                          SITE_ARGV(at, "verify", "--quick", "KRvK")};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        cr_assert_str_eq(assert_status(run_interrupted(readers[i]), 0).out,
                         run_program(NULL, readers[i]).out);
}
