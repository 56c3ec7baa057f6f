#include "gen/study/census.h"

#include "gen/study/search.h"
#include "tests/gen/study/tables.h"
#include "tests/support/tsv.h"

#include <stdlib.h>

static uint64_t figure_of(sit_set *set, sit_pool *pool, sit_material material, const char *figure) {
    uint64_t placements = UINT64_MAX;
    if (strcmp(figure, "zugzwangs") == 0) {
        sit_search search = {.kind = SIT_ZUGZWANG,
                             .set = set,
                             .pool = pool,
                             .to_move = {true, true},
                             .results = SIT_EVERY_RESULT};
        cr_assert_eq(sit_search_run(&search, material, &placements, NULL), SIT_OK);
        return placements;
    }
    sit_census *census = NULL;
    cr_assert_eq(sit_census_take(set, pool, material, SIT_WDL, &census, NULL), SIT_OK);
    for (int side = 0; side < 2; side++)
        for (sit_stored_result result = 0; result < SIT_STORED_RESULTS; result++)
            if (strcmp(figure, test_format("quiet %s %s", side ? "black" : "white",
                                           sit_stored_result_name(result))) == 0)
                placements = census->side[side].results[result].quiet;
    free(census);
    return placements;
}

Test(census, gives_the_reference_solver_s_counts) {
    tsv rows = tsv_read("study.tsv");
    sit_pool *pool = pool_of(3);
    for (int i = 0; i < rows.rows; i++) {
        const char **cell = rows.cell[i];
        sit_set *set = set_of(cell[0], cell[1]);
        cr_expect_eq(figure_of(set, pool, material_of(cell[1]), cell[2]),
                     (uint64_t)tsv_number(cell[3]), "%s %s", cell[1], cell[2]);
        sit_set_close(set);
    }
    sit_pool_free(pool);
}

Test(census, does_not_depend_on_the_threads) {
    sit_set *set = set_of("classic", "KSFvK");
    sit_census *census[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++) {
        sit_pool *pool = pool_of(1 + 4 * i);
        cr_assert_eq(sit_census_take(set, pool, material_of("KSFvK"), SIT_DTM, &census[i], NULL),
                     SIT_OK);
        sit_pool_free(pool);
    }
    cr_expect(census[0]->side[SIT_WHITE].mate_example[113]);
    cr_expect_arr_eq(census[0]->side, census[1]->side, sizeof census[0]->side);
    free(census[0]);
    free(census[1]);
    sit_set_close(set);
}
