#include "tests/crosscheck/compare.h"
#include "tests/support/files.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>

static const char *const builtin_rules[] = {"classic", "fairy", "unlimited"};

Test(plain_solver, three_men) {
    for (size_t i = 0; sit_rules_builtin_at(i); i++)
        expect_plain_values(test_tables_dir(), sit_rules_builtin_at(i)->name, ending_names(3), 1);
}

Test(plain_solver, three_men_under_a_rule_file) {
    const char *dir = test_temp_dir();
    generate_tables(dir, TIGHT_RULES, "--men=3");
    expect_plain_values(dir, TIGHT_RULES, ending_names(3), 1);
}

/* KSFvK is counted and has cursed wins, which KSPvK promotes into. */
Test(plain_solver, four_men_classic) {
    expect_plain_values(test_tables_dir(), "classic",
                        (const char *[]){"KSFvK", "KSPvK", "KPvKP", NULL}, 1);
}

Test(plain_solver, four_men_fairy) {
    expect_plain_values(test_tables_dir(), "fairy",
                        (const char *[]){"KSFvK", "KSPvK", "KPvKP", NULL}, 1);
}

Test(stats, three_and_four_men) {
    for (int i = 0; i < 3; i++)
        for (int men = 3; men <= 4; men++)
            for (const char *const *name = ending_names(men); *name; name++)
                expect_known_stats(test_tables_dir(), builtin_rules[i], *name);
}

/* Equal bytes carry the comparisons above over to each instruction set. */
static void expect_same_bytes(const char *isa) {
    const char *dir = test_temp_dir();
    for (int i = 0; i < 2; i++) {
        run_result run = run_sitb("generate", "--isa", isa, "--dir", dir, "--rules",
                                  builtin_rules[i], "--men=4");
        if (run.status == 2 && strcmp(isa, "portable") != 0 && strstr(run.err, "processor lacks"))
            cr_skip_test("%s", run.err);
        cr_assert_eq(run.status, 0, "%s", run.err);
    }
    glob_t files;
    cr_assert_eq(glob(test_format("%s/*/K*.[wd][dt][lmz]", dir), 0, NULL, &files), 0);
    cr_expect_geq(files.gl_pathc, 2 * 2 * 34, "two metrics of 34 endings under two rule sets");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        size_t size = 0;
        size_t shared_size = 0;
        const char *bytes = test_read_file(path, &size);
        const char *shared = test_read_file(
            test_format("%s%s", test_tables_dir(), path + strlen(dir)), &shared_size);
        cr_expect(size == shared_size && memcmp(bytes, shared, size) == 0, "%s differs", path);
    }
    globfree(&files);
}

Test(instruction_sets, portable) { expect_same_bytes("portable"); }
Test(instruction_sets, avx2) { expect_same_bytes("avx2"); }
Test(instruction_sets, avx512) { expect_same_bytes("avx512"); }
