/* Parts of up to seven men, against a reference solver. */
#include "gen/verify/definition.h"
#include "probe/scores.h"
#include "tests/gen/parts/made.h"
#include "tests/support/positions.h"
#include "tests/support/tsv.h"

enum { FROM, FEN, RESULT, DTM };

/* False if the tables do not have the position. */
static bool expect_row(sit_set *set, const char **row) {
    sit_position position = test_state("unlimited", row[FEN]).position;
    int plies = (int)tsv_number(row[DTM]);
    sit_score wanted = SIT_SCORE_DRAW;
    if (plies >= 0)
        wanted = (sit_score)(strcmp(row[RESULT], "win") ? sit_loss_in(plies) : sit_win_in(plies));
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTM; metric++) {
        sit_prober prober;
        sit_prober_init(&prober, set, NULL);
        sit_score score = SIT_SCORE_NONE;
        if (sit_probe_score(&prober, sit_endings_find(&set->endings, &position), &position, metric,
                            &score) != SIT_OK)
            return false;
        char text[SIT_SCORE_TEXT_BYTES];
        cr_expect_eq(score, metric == SIT_WDL ? sit_bare_result(wanted) : wanted, "%s: %s",
                     row[FEN], sit_score_text(metric, score, text));
    }
    return true;
}

/* Checks the rows that can follow the position, and returns how many those are. */
static int expect_rows_from(const char *fen, tsv data) {
    sit_part_run *run = make_parts(scene_new("unlimited"), 2, fen);
    sit_set *set = NULL;
    cr_assert_eq(sit_set_open(run->options.dir, run->options.rules, 0, &set, NULL), SIT_OK);
    int checked = 0;
    for (int row = 0; row < data.rows; row++)
        checked += expect_row(set, data.cell[row]);
    sit_set_close(set);
    sit_part_run_free(run);
    return checked;
}

#if THOROUGH
Test(seven_men, every_reference_position) {
    tsv data = tsv_read("seven-men.tsv");
    cr_expect_eq(expect_rows_from(data.cell[0][FROM], data), data.rows);
}
#else
Test(seven_men, the_reference_positions_whose_pawns_have_gone_all_the_way) {
    cr_expect_geq(expect_rows_from("PPP5/8/8/8/8/3k4/8/KSF5 w", tsv_read("seven-men.tsv")), 60);
}
#endif
