/* Wrong values where a promotion meets the count, or ends the game. */
#include "tests/gen/verify/plant.h"

/* Only a promotion gives white the time to mate. */
#define BEFORE_PROMOTION "8/8/8/4P3/4k3/8/7R/K7"

Test(promotions, a_win_by_promoting_into_a_longer_count_stored_as_cursed) {
    scene at = scene_with("base = unlimited\n[count]\nRP = 2\nR = 16\nwith_pawns = yes\n", "KRPvK");
    expect_status(scene_run(at, "verify", "--sample", "2000", "KRPvK"), 0);
    plant(scene_file(at, "KRPvK.wdl"),
          (planting){.fen = BEFORE_PROMOTION " w", .score = SIT_SCORE_CURSED});
    expect_failure(at, "KRPvK", BEFORE_PROMOTION "[] w - - 0 1: stored cursed win, expected win");
}

Test(promotions, the_two_meanings_of_dtm_are_told_apart) {
    scene at = scene_with("base = federation\n[count]\nNF = 3\n", "KNPvK");
    expect_status(scene_run(at, "verify", "KNPvK"), 0);
    plant(scene_file(at, "KNPvK.dtr"),
          (planting){.fen = "8/8/8/4P3/4k3/8/7N/K7 w", .score = sit_win_in(9)});
    expect_failure(at, "KNPvK",
                   "KNPvK.dtr: 8/8/8/4P3/4k3/8/7N/K7[] w - - 0 1: stored win in 9 plies");
}

#define ONLY_PROMOTIONS "8/8/8/8/8/8/3R4/1K4pk"

Test(promotions, a_loss_where_a_promotion_stalemate_has_ended_the_game) {
    scene at = scene_with("base = unlimited\n[draws]\npromotion_stalemate = automatic\n", "KRvKP");
    plant(scene_file(at, "KRvKP.wdl"),
          (planting){.fen = ONLY_PROMOTIONS " b", .score = SIT_SCORE_LOSS});
    expect_failure(at, "KRvKP", ONLY_PROMOTIONS "[] b - - 0 1: stored loss, expected draw");
}
