/* The kept rows and their twins are every row once, and a twin is the same position. */
#include "gen/kernels/geometry.h"

#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static sit_position men_of_row(const sit_geometry *geometry, size_t row) {
    sit_position men = {0};
    for (int axis = geometry->layout.axes - 2; axis >= 0; axis--, row >>= 6)
        sit_put(&men, geometry->layout.man[axis].color, geometry->layout.man[axis].piece, row & 63);
    return men;
}

static bool are_apart(const sit_geometry *geometry, size_t row) {
    sit_position men = men_of_row(geometry, row);
    return sit_count(sit_occupied(&men)) == geometry->layout.axes - 1;
}

static bool same_men(const sit_geometry *geometry, size_t row, size_t other) {
    sit_position men[2] = {men_of_row(geometry, row), men_of_row(geometry, other)};
    bool same = true;
    for (int axis = 0; axis < geometry->layout.axes; axis++) {
        sit_man man = geometry->layout.man[axis];
        same &= sit_men(&men[0], man.color, man.piece) == sit_men(&men[1], man.color, man.piece);
    }
    return same;
}

static void expect_folded(const char *ending, int folding) {
    sit_geometry *geometry = sit_geometry_new(test_material(ending), true);
    cr_expect_eq(1 + geometry->twins, folding, "%s", ending);
    cr_expect_eq(sit_geometry_folding(test_material(ending)), folding, "%s", ending);
    size_t rows = 64 * (size_t)geometry->slices;
    uint8_t *times = calloc(rows, 1);
    bool right = true;
    for (size_t row = 0; row < rows; row++) {
        if (!(geometry->kept_rows[row / 64] >> row % 64 & 1))
            continue;
        times[row]++;
        for (int i = 0; i < geometry->twins; i++) {
            size_t twin =
                sit_twin_row(sit_geometry_twin(geometry, i, (uint32_t)(row / 64)), row % 64);
            times[twin]++;
            right &= same_men(geometry, row, twin);
        }
    }
    for (size_t row = 0; row < rows; row++)
        right &= !are_apart(geometry, row) || times[row] == 1;
    cr_expect(right, "%s", ending);
    free(times);
    free(geometry);
}

Test(geometry, folds_like_men) {
    expect_folded("KRNvKR", 1);
    expect_folded("KRRvK", 1);
    expect_folded("KRRvKP", 1);
    expect_folded("KPPvKR", 2);
    expect_folded("KRRvKR", 2);
    expect_folded("KRRNvK", 2);
    expect_folded("KPPPvK", 2);
    expect_folded("KRRvKNN", 2);
    expect_folded("KRNNvKP", 2);
    expect_folded("KPPPvKR", 6);
}
