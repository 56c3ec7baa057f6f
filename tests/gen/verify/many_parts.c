/* Parts of five men pass where they meet a count, with all that follows them made by parts too. */
#include "tests/gen/parts/made.h"

static void expect_proved(const char *rules, const char *fen, const char *ending,
                          const char *line) {
    scene at = scene_new(rules);
    sit_part_run_free(make_parts(at, 3, fen));
    run_result run = scene_run(at, "verify", "--full", ending);
    expect_status(run, 0);
    expect_text(run.out, line);
}

Test(many_parts, a_count_that_runs_beside_pawns) {
    expect_proved("federation", "7k/P7/8/8/8/8/8/NF2K3 w", "KNFPvK",
                  "KNFPvK   ok  wdl dtm         dth");
}

Test(many_parts, a_capture_that_leaves_the_attacker_a_move_before_the_count) {
    expect_proved("cutechess", "f3k3/6P1/8/8/8/8/8/3RK3 w", "KRPvKF", "KRPvKF   ok  wdl dtm dtz");
}

Test(many_parts, like_pieces) {
    expect_proved("classic", "7k/8/8/8/8/8/1p6/2SSK3 w", "KSSvKP", "KSSvKP   ok  wdl dtm");
}
