/* Parts of up to seven men, against a reference solver. */
#include "gen/verify/definition.h"
#include "tests/gen/parts/made.h"
#include "tests/support/parts.h"
#include "tests/support/positions.h"
#include "tests/support/tsv.h"

enum { FROM, FEN, RESULT, DTM };

static void expect_row(sit_part_files *files, const char **row) {
    sit_position position = test_state("unlimited", row[FEN]).position;
    sit_part part = sit_part_of(&position);
    position = sit_position_turned(&position, sit_part_canonical_turn(&part));
    part = sit_part_of(&position);
    int plies = (int)tsv_number(row[DTM]);
    sit_score wanted = strcmp(row[RESULT], "win") == 0    ? sit_win_in(plies)
                       : strcmp(row[RESULT], "loss") == 0 ? sit_loss_in(plies)
                                                          : SIT_SCORE_DRAW;
    sit_part_scores scores;
    cr_assert_eq(sit_part_scores_open(&scores, &part, position.to_move, NULL), SIT_OK);
    cr_assert_eq(sit_part_files_read(files, SIT_DTM, (sit_part_scores *[]){&scores}, 1, NULL),
                 SIT_OK);
    char text[SIT_SCORE_TEXT_BYTES];
    sit_score score = sit_part_score(&scores, &position);
    cr_expect_eq(score, wanted, "%s: %s", row[FEN], sit_score_text(SIT_DTM, score, text));
    sit_part_scores_close(&scores);
}

/* Checks the rows that can follow the position, and returns how many those are. */
static int expect_rows_from(const char *fen, tsv data) {
    sit_part_run *run = make_parts(scene_new("unlimited"), 2, fen);
    int checked = 0;
    for (int row = 0; row < data.rows; row++) {
        sit_part part = test_part_of(data.cell[row][FEN]);
        unsigned found = 0;
        cr_assert_eq(sit_part_files_find(run->files, &part, 1U << SIT_DTM, &found, NULL), SIT_OK);
        if (found)
            expect_row(run->files, data.cell[row]);
        checked += found != 0;
    }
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
    cr_expect_geq(expect_rows_from("PPP5/8/8/8/8/3k4/8/KSF5 w", tsv_read("seven-men.tsv")), 30);
}
#endif
