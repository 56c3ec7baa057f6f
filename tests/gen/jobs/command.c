/* sitb generate and sitb stats, as a user runs them. */
#include "tests/support/files.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

static void expect_run(run_result run, int status, const char *part) {
    cr_expect_eq(run.status, status, "%s", run.err);
    cr_expect(strstr(run.err, part) || strstr(run.out, part), "no '%s' in:\n%s%s", part, run.out,
              run.err);
}

static bool has_file(const char *dir, const char *name) {
    return access(test_format("%s/%s", dir, name), F_OK) == 0;
}

Test(generate, makes_dependencies_first_and_skips_what_is_there) {
    const char *dir = test_temp_dir();
    run_result run = run_sitb("generate", "--dir", dir, "kvkp");
    expect_run(run, 0, "[1/2] KFvK");
    expect_run(run, 0, "[2/2] KPvK");
    cr_expect_str_empty(run.out);
    cr_expect_null(strchr(run.err, '\r'), "a bar was drawn off a terminal");
    expect_run(run_sitb("generate", "--dir", dir, "--men", "3"), 0, "2 already there");
}

Test(generate, writes_the_metrics_asked_for_and_dtm_where_a_count_can_run) {
    const char *dir = test_temp_dir();
    expect_run(run_sitb("generate", "--dir", dir, "--rules", "fairy", "--metrics", " DTZ, ", "KPvK",
                        "KRvK"),
               0, "3 made");
    cr_expect(has_file(dir, "fairy/KPvK.wdl") && has_file(dir, "fairy/KPvK.dtz"));
    cr_expect(has_file(dir, "fairy/KFvK.dtm") && has_file(dir, "fairy/KRvK.dtm"));
    cr_expect_not(has_file(dir, "fairy/KPvK.dtm") || has_file(dir, "fairy/KRvK.dtz"));
    expect_run(run_sitb("stats", "--json", "--dir", dir, "--rules", "fairy", "KPvK"), 0,
               "\"missing\": [\"dtm\"]");
    expect_run(run_sitb("generate", "--dir", dir, "--rules", "fairy", "KPvK"), 0, "1 made");
    cr_expect(has_file(dir, "fairy/KPvK.dtm"));
}

static void expect_same_files(const char *a, const char *b, const char *pattern) {
    run_result run = run_program(NULL, (const char *[]){"diff", "-r", "-x", pattern, a, b, NULL});
    cr_expect_eq(run.status, 0, "%s", run.out);
}

Test(generate, reads_every_directory_and_writes_the_first) {
    const char *first = test_temp_dir();
    const char *second = test_temp_dir();
    const char *both = test_format("%s:%s", first, second);
    expect_run(run_sitb("generate", "--dir", second, "KFvK"), 0, "1 made");
    expect_run(run_sitb("generate", "--dir", both, "KPvK"), 0, "1 already there");
    cr_expect(has_file(first, "classic/KPvK.wdl") && !has_file(first, "classic/KFvK.wdl"));
    cr_expect_not(has_file(second, "classic/KPvK.wdl"));
    expect_run(run_sitb("verify", "--dir", both, "KPvK"), 0, "KPvK");
}

Test(generate, mends_a_file_of_a_later_directory_in_the_first) {
    const char *first = test_temp_dir();
    const char *second = test_temp_dir();
    const char *both = test_format("%s:%s", first, second);
    const char *damaged = test_format("%s/classic/KFvK.dtm", second);
    expect_run(run_sitb("generate", "--dir", second, "KFvK"), 0, "1 made");
    test_write_file(damaged, "cut", 3);
    expect_run(run_sitb("generate", "--dir", both, "KPvK"), 1, damaged);
    expect_run(run_sitb("generate", "--repair", "--dir", both, "KPvK"), 0, "2 made");
    cr_expect(has_file(first, "classic/KFvK.dtm") && !has_file(first, "classic/KFvK.wdl"));
    cr_expect_str_eq(test_read_file(damaged, NULL), "cut");
    expect_run(run_sitb("verify", "--dir", both, "KFvK", "KPvK"), 0, "KPvK");
}

Test(generate, bytes_do_not_depend_on_threads) {
    const char *dirs[] = {test_temp_dir(), test_temp_dir()};
    for (int i = 0; i < 2; i++)
        expect_run(run_sitb("generate", "--dir", dirs[i], "--rules", "fairy", "--threads",
                            i ? "5" : "1", "KRvKP"),
                   0, "KRvKP");
    expect_same_files(dirs[0], dirs[1], "none");
}

Test(generate, results_alone_are_the_results_that_come_with_dtm) {
    const char *dirs[] = {test_temp_dir(), test_temp_dir()};
    for (int i = 0; i < 2; i++)
        expect_run(run_sitb("generate", "--dir", dirs[i], "--metrics", i ? "wdl" : "dtm", "KSPvK"),
                   0, "KSPvK");
    expect_same_files(dirs[0], dirs[1], "*.dtm");
}

Test(generate, smallest_tables_serve_as_dependencies_and_verify) {
    const char *dir = test_temp_dir();
    expect_run(run_sitb("generate", "--dir", dir, "--rules", "fairy", "--smallest", "KRvKP"), 0,
               "KRvKP");
    expect_run(run_sitb("verify", "--dir", dir, "--rules", "fairy", "--hashes", "KRvKP"), 0,
               "KRvKP");
}

Test(generate, bad_input_names_its_cause) {
    const char *dir = test_temp_dir();
    expect_run(run_sitb("generate", "--dir", dir, "--metrics", "wdl,dtc", "KRvK"), 2, "'dtc'");
    expect_run(run_sitb("generate", "--dir", dir, "--metrics", ",", "KRvK"), 2, "--metrics");
    expect_run(run_sitb("generate", "--dir", dir, "--isa", "mmx", "KRvK"), 2, "'mmx'");
    cr_expect_not(has_file(dir, "classic/KRvK.wdl"));
}

Test(stats, shows_counts_and_the_longest_mate_or_the_command_to_run) {
    const char *dir = test_temp_dir();
    expect_run(run_sitb("stats", "--dir", dir, "KRvK"), 3, "sitb generate");
    expect_run(run_sitb("generate", "--dir", dir, "KRvK"), 0, "1 made");
    run_result run = run_sitb("stats", "--dir", dir, "KvKR");
    expect_run(run, 0, "175168");
    expect_run(run, 0, "counted to 16 moves");
    char *fen = strstr(run.out, "32 plies  ");
    cr_assert_not_null(fen, "%s", run.out);
    *strchr(fen, '\n') = '\0';
    expect_run(run_sitb("probe", "--json", "--dir", dir, fen + strlen("32 plies  ")), 0,
               "\"dtm\": -32");
    expect_run(run_sitb("stats", "--dir", dir, "--rules", "fairy", "KRvK"), 3, "--rules fairy");
}
