#include "tests/crosscheck/compare.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"
#include "tests/support/tsv.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

Test(five_men, stats) {
    const char *dir = test_temp_dir();
    tsv data = tsv_read("stats.tsv");
    int endings = 0;
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        if (sit_material_men(test_material(cell[1])) != 5 || *cell[2] != 'w')
            continue;
        generate_tables(dir, cell[0], cell[1]);
        expect_known_stats(dir, cell[0], cell[1]);
        endings++;
    }
    cr_expect_gt(endings, 0);
}

static void expect_published_mates(const char *dir, int least_men, int most_men) {
    tsv data = tsv_read("published.tsv");
    int mates = 0;
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        int men = sit_material_men(test_material(cell[1]));
        if (men < least_men || men > most_men)
            continue;
        generate_tables(dir, cell[0], cell[1]);
        run_result run =
            run_sitb("probe", "--json", "--brief", "--dir", dir, "--rules", cell[0], cell[2]);
        json_t *answer = json_loads(run.out, 0, NULL);
        cr_expect_eq(json_integer_value(json_object_get(answer, "dtm")), tsv_number(cell[3]),
                     "%s: %s%s", cell[2], run.out, run.err);
        json_decref(answer);
        mates++;
    }
    cr_expect_gt(mates, 0);
}

Test(five_men, published_mates) { expect_published_mates(test_temp_dir(), 3, 5); }

Test(six_men, published_mates) {
    const char *dir = getenv("SITB_SIX_MEN_DIR");
    if (!dir) {
        /* Criterion says why a test is skipped only with --verbose. */
        fputs("six_men skipped: set SITB_SIX_MEN_DIR to a directory with room for six-man tables\n",
              stderr);
        cr_skip_test("SITB_SIX_MEN_DIR is not set");
    }
    expect_published_mates(dir, 6, 6);
}
