/* Tables in which a promotion may attack, against the reference rows and against `sitb verify`. */
#include "tests/crosscheck/compare.h"
#include "tests/support/files.h"
#include "tests/support/run.h"
#include "tests/support/tsv.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static void expect_row(const char *dir, const char *rules, const char **cell) {
    run_result run = run_sitb("probe", "--json", "--dir", dir, "--rules", rules, cell[2]);
    cr_assert_eq(run.status, 0, "%s", run.err);
    json_t *answer = json_loads(run.out, 0, NULL);
    const json_t *dtm = json_object_get(answer, "dtm");
    long long plies = json_is_null(dtm) ? -1 : llabs(json_integer_value(dtm));
    cr_expect_str_eq(json_string_value(json_object_get(answer, "category")), cell[3], "%s",
                     run.out);
    cr_expect_eq(plies, tsv_number(cell[4]), "%s", run.out);
    /* The best move is one ply nearer, and a mate says so, promotion or not. */
    const json_t *best = json_array_get(json_object_get(answer, "moves"), 0);
    if (plies > 0) {
        cr_expect_eq(llabs(json_integer_value(json_object_get(best, "dtm"))), plies - 1, "%s",
                     run.out);
        cr_expect_eq(strchr(json_string_value(json_object_get(best, "san")), '#') != NULL,
                     plies == 1, "%s", run.out);
    }
    json_decref(answer);
}

static void expect_reference_values(const char *reading) {
    const char *dir = test_temp_dir();
    const char *rules = test_format("%s/%s.ini", dir, reading);
    const char *text = test_format("[promotion]\nmay_attack = %s\n", reading);
    test_write_file(rules, text, strlen(text));
    const char *const names[] = {"KSPvK", "KRvKP", "KFvKP", "KPvKP"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        generate_tables(dir, rules, names[i]);
        expect_stats_in("may-attack-stats.tsv", reading, dir, rules, names[i]);
    }
    tsv data = tsv_read("may-attack.tsv");
    int rows = 0;
    for (int row = 0; row < data.rows; row++)
        if (strcmp(data.cell[row][0], reading) == 0) {
            expect_row(dir, rules, data.cell[row]);
            rows++;
        }
    cr_expect_gt(rows, 100);
    run_result run = run_sitb("verify", "--dir", dir, "--rules", rules, "KRvKP", "KPvKP");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(may_attack, after_step) { expect_reference_values("after_step"); }
Test(may_attack, yes) { expect_reference_values("yes"); }
