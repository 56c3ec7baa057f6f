#include "tests/crosscheck/truth.h"

#include "core/fen.h"
#include "tests/crosscheck/plain_solver.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/tsv.h"
#include "tools/cli/rule_file.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_row(const plain_solver *solver, const sit_rules *rules, const char **cell) {
    static const char *const results[PLAIN_RESULTS] = {"win", "cursed-win", "draw", "blessed-loss",
                                                       "loss"};
    sit_state state;
    cr_assert_eq(sit_fen_parse(cell[2], rules, &state, NULL), SIT_OK, "%s", cell[2]);
    plain_clocks clocks = {.halfmove = (int)tsv_number(cell[3])};
    if (!strstr(cell[2], " - - ")) {
        clocks.count_limit_plies = state.clocks.count_limit_plies;
        clocks.count_plies = state.clocks.count_plies;
    }
    plain_value value = plain_value_at(solver, &state.position, clocks);
    cr_expect_str_eq(results[value.result], cell[4], "%s %s, halfmove %s: %s", cell[0], cell[2],
                     cell[3], results[value.result]);
    if (clocks.count_limit_plies && (value.result == PLAIN_WIN || value.result == PLAIN_LOSS))
        cr_expect_eq(value.dtm_at_clocks, clocks.count_limit_plies - clocks.count_plies,
                     "%s %s, halfmove %s: %d", cell[0], cell[2], cell[3], value.dtm_at_clocks);
}

void expect_plain_solver_true(const char *rules, const char *ending) {
    sit_rules loaded;
    const char *path =
        strchr(rules, '.') ? test_format(TEST_SOURCE_DIR "/tests/data/%s", rules) : rules;
    cr_assert_eq(rule_set_load(path, &loaded, NULL), SIT_OK);
    plain_solver *solver = plain_solver_new(&loaded);
    tsv data = tsv_read("two-clocks.tsv");
    int rows = 0;
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        if (strcmp(cell[0], rules) != 0 || (ending && strcmp(cell[1], ending) != 0))
            continue;
        plain_solve(solver, test_material(cell[1]));
        expect_row(solver, &loaded, cell);
        rows++;
    }
    cr_expect_gt(rows, 0);
    plain_solver_free(solver);
}
