/* A side that a part leaves out of its file comes back as the solver found it. */
#include "gen/parts/sides.h"
#include "gen/parts/restorer.h"
#include "tests/gen/parts/made.h"
#include "tests/support/parts.h"

#include <criterion/parameterized.h>

#ifndef THOROUGH
#define THOROUGH 0
#endif

#define SUCCEED(call) cr_assert_eq(call, SIT_OK, "%s", error.message)

static sit_part_run *make_in_form(scene at, sit_form form, const char *fen) {
    sit_part_run *run = parts_run(at, 3);
    sit_error error;
    run->options.form = form;
    plan_parts(run, fen);
    SUCCEED(sit_part_run_make(run, &error));
    return run;
}

static bool leaves(const sit_part_run *run, const char *fen, sit_metric metric) {
    sit_part given = test_part_of(fen);
    sit_part part = sit_part_canonical(&given);
    bool is_left = false;
    sit_error error;
    SUCCEED(sit_part_files_leave(run->files, &part, metric, sit_side_to_leave(&part), &is_left,
                                 &error));
    return is_left;
}

static void expect_same(const sit_rules *rules, const sit_part_scores *got,
                        const sit_part_scores *wanted) {
    for (uint32_t slice = 0; slice < got->index.slices; slice++) {
        _Alignas(64) sit_score every[2][SIT_SLICE_POSITIONS];
        sit_part_scores_get(got, slice, every[0]);
        sit_part_scores_get(wanted, slice, every[1]);
        for (int i = 0; i < SIT_SLICE_POSITIONS; i++)
            /* Under a move rule, the scores without a distance all mean the same. */
            if (every[0][i] != every[1][i] &&
                (!rules->move_rule_plies || sit_has_plies(every[0][i]) ||
                 sit_has_plies(every[1][i])))
                cr_assert_fail("slice %u, place %d: %d, not %d", slice, i, every[0][i],
                               every[1][i]);
    }
}

static void expect_restored(const sit_part_run *one, const sit_part_run *both, const char *fen) {
    sit_part given = test_part_of(fen);
    sit_part part = sit_part_canonical(&given);
    sit_color side = sit_side_to_leave(&part);
    sit_restorer *restorer = NULL;
    sit_part_scores stored;
    sit_error error;
    cr_assert(leaves(one, fen, SIT_DTM));
    cr_assert_not(leaves(both, fen, SIT_DTM));
    SUCCEED(sit_restorer_open(
        &(sit_restorer_options){one->options.dir, one->options.rules, one->pool, "", &part, 1},
        &restorer, &error));
    SUCCEED(sit_restorer_take(restorer, 0, 1, &error));
    SUCCEED(sit_part_scores_open(&stored, test_score_room(), &part, side, SIT_DTM, &error));
    SUCCEED(sit_part_files_read(both->files, SIT_DTM, (sit_part_scores *[]){&stored}, 1, &error));
    expect_same(one->options.rules, sit_restored_side(restorer, 0, side), &stored);
    sit_part_scores_close(&stored);
    sit_restorer_close(restorer);
}

typedef struct {
    char rules[16], fen[40];
} row;

/* A loser with a pawn, and a side that wins and loses. A winner with a pawn, cursed wins and the
 * promotion stalemates all lead to parts of three pieces. */
ParameterizedTestParameters(sides, a_restored_side_is_the_one_that_was_solved) {
    static row rows[] = {
        {"classic", "7k/2P5/8/6r1/8/8/8/KF6 w"},
        {"fairy", "7k/8/8/6r1/8/8/8/KR6 w"},
#if THOROUGH
        {"classic", "7k/2P5/8/6f1/8/8/8/KS6 w"},
        {"fairy", "7k/8/8/8/8/8/8/KRN3p1 w"},
        {"cutechess", "7k/8/8/8/8/8/8/KRF3p1 w"}
#endif
    };
    return cr_make_param_array(row, rows, sizeof rows / sizeof *rows);
}

ParameterizedTest(row *it, sides, a_restored_side_is_the_one_that_was_solved) {
    scene at = scene_new(it->rules);
    sit_part_run *one = make_in_form(at, SIT_FORM_STANDARD, it->fen);
    sit_part_run *both = make_in_form(scene_beside(at), SIT_FORM_BOTH_SIDES, it->fen);
    expect_restored(one, both, it->fen);
    sit_part_run_free(one);
    sit_part_run_free(both);
}

/* Black's king takes a pawn, and white is then to move in the part of the first position. */
Test(sides, a_later_run_builds_on_a_side_that_was_left_and_the_same_run_stores_it) {
    const char *first = "2P4k/8/8/6r1/8/8/8/KF6 w";
    const char *second = "P1P4k/8/8/6r1/8/8/8/KF6 w";
    scene at = scene_new("fairy");
    sit_part_run_free(make_in_form(at, SIT_FORM_STANDARD, first));
    sit_part_run *later = make_in_form(at, SIT_FORM_STANDARD, second);
    cr_assert(leaves(later, first, SIT_DTM));
    sit_part_run *both = make_in_form(scene_beside(at), SIT_FORM_BOTH_SIDES, second);
    expect_restored(later, both, second);
    sit_part_run *at_once = make_in_form(scene_beside(at), SIT_FORM_STANDARD, second);
    cr_expect_not(leaves(at_once, first, SIT_DTM));
    cr_expect(leaves(at_once, first, SIT_DTZ));
    sit_part_run_free(later);
    sit_part_run_free(both);
    sit_part_run_free(at_once);
}
