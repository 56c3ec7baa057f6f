/* Values from an independent solver, and properties that every value must have. */
#include "core/fen.h"
#include "tests/probe/sets.h"
#include "tests/support/tsv.h"

#include <string.h>

static const char *const rule_sets[] = {"classic", "fairy", "federation", "cutechess", "unlimited"};

static void check_rows(const char *file, void (*check)(sitb_set *, const char *const *row)) {
    tsv table = tsv_read(file);
    int checked = 0;
    for (size_t r = 0; r < COUNT_OF(rule_sets); r++) {
        sitb_set *set = open_full_set(rule_sets[r], 0);
        for (int i = 0; i < table.rows; i++)
            if (strcmp(table.cell[i][0], rule_sets[r]) == 0) {
                check(set, table.cell[i]);
                checked++;
            }
        sitb_close(set);
    }
    cr_assert_eq(checked, table.rows);
}

static void check_position_row(sitb_set *set, const char *const *row) {
    sitb_position position = position_of(set, row[2]);
    sitb_answer answer = answer_of(set, &position);
    cr_expect_str_eq(sitb_result_name(result_of(set, &position)), row[3], "%s %s", row[0], row[2]);
    cr_expect_str_eq(sitb_result_name(answer.result), row[3], "%s %s", row[0], row[2]);
    cr_expect_eq(answer.fresh_result, answer.result);
    cr_expect_eq(answer.dtm_plies, tsv_number(row[4]), "%s %s: %d", row[0], row[2],
                 answer.dtm_plies);
    cr_expect_eq(answer.dtz_plies, tsv_number(row[5]), "%s %s: %d", row[0], row[2],
                 answer.dtz_plies);
}

Test(truth, results_and_distances) { check_rows("positions.tsv", check_position_row); }

static void check_clocks_row(sitb_set *set, const char *const *row) {
    sitb_position position = position_of(set, row[1]);
    sitb_result result = result_of(set, &position);
    cr_expect_str_eq(sitb_result_name(result), row[2], "%s %s: %s", row[0], row[1],
                     sitb_result_name(result));
    cr_expect_eq(answer_of(set, &position).result, result);
}

Test(truth, results_on_either_side_of_a_limit) { check_rows("clocks.tsv", check_clocks_row); }

static sitb_position with_clocks_of(const sitb_set *set, const sit_position *men,
                                    const sitb_position *clocks) {
    char fen[SIT_FEN_BYTES];
    sitb_position position = position_of(set, sit_fen_write_position(men, fen));
    position.halfmove_clock = clocks->halfmove_clock;
    return position;
}

Test(symmetry, mirroring_or_swapping_the_colours_changes_no_answer) {
    uint64_t seed = 11;
    for (size_t r = 0; r < COUNT_OF(rule_sets); r++) {
        sitb_set *set = open_full_set(rule_sets[r], 0);
        for (int i = 0; i < 2000; i++) {
            sit_position men =
                test_random_position(&seed, test_random_material(&seed, 3 + !!(i % 8)));
            sitb_position clocks = {.halfmove_clock = i % 2 * (int32_t)test_random(&seed, 100)};
            sitb_position position = with_clocks_of(set, &men, &clocks);
            sitb_answer answer = answer_of(set, &position);
            const sit_position images[] = {sit_position_mirrored(&men),
                                           sit_position_color_swapped(&men)};
            for (size_t k = 0; k < COUNT_OF(images); k++) {
                sitb_position image = with_clocks_of(set, &images[k], &clocks);
                sitb_answer same = answer_of(set, &image);
                cr_assert_arr_eq(&same, &answer, sizeof answer, "%s", fen_of(&position));
            }
        }
        sitb_close(set);
    }
}

/* A position of the ending with that DTM and a count of 128 plies just begun. */
static sitb_position long_count_with_mate_in(sitb_set *set, const char *material, int plies) {
    uint64_t seed = 12;
    for (;;) {
        sitb_position position = random_position_of(set, material, &seed);
        position.count_limit_plies = 128;
        if (answer_of(set, &position).dtm_plies == plies)
            return position;
    }
}

Test(clocks, a_late_mate_fails_by_the_limit_that_it_passes, .timeout = 60) {
    sitb_set *set = open_full_set("fairy", 0);
    sitb_position position = long_count_with_mate_in(set, "KNFvK", 31);
    position.halfmove_clock = 69;
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    position.halfmove_clock = 70;
    cr_assert_eq(result_of(set, &position), SITB_CURSED_WIN);
    cr_assert_eq(answer_of(set, &position).drawn_by, SITB_BY_MOVE_RULE);
    position.count_plies = 99;
    cr_assert_eq(result_of(set, &position), SITB_CURSED_WIN);
    cr_assert_eq(answer_of(set, &position).drawn_by, SITB_BY_COUNT);
    sitb_close(set);
}

Test(clocks, a_count_runs_on_in_an_ending_that_is_not_counted, .timeout = 60) {
    sitb_set *set = open_full_set("classic", 0);
    sitb_position position = long_count_with_mate_in(set, "KSSvK", 31);
    position.count_plies = 98;
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    position.count_plies = 99;
    cr_assert_eq(result_of(set, &position), SITB_CURSED_WIN);
    cr_assert_eq(answer_of(set, &position).fresh_result, SITB_WIN);
    sitb_close(set);
}
