#include "tests/crosscheck/compare.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"
#include "tests/support/tsv.h"

#include <criterion/criterion.h>
#include <jansson.h>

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

Test(five_men, published_mates) {
    const char *dir = test_temp_dir();
    tsv data = tsv_read("published.tsv");
    int mates = 0;
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        if (sit_material_men(test_material(cell[1])) > 5)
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
