/* Wrong values where the count meets the move rule. */
#include "tests/gen/verify/plant.h"

#include <unistd.h>

/* Under a move rule of three moves white wins by giving up the knight: 1.Rc2 Kxa1 2.Kb3. */
#define SACRIFICE "8/8/8/1K6/8/8/6R1/Nk6"

static const char three_moves[] = "base = fairy\n[draws]\nmove_rule = 3\n";
static const sit_mate_delay no_delays[] = {{0}};

Test(clocks, a_win_that_restarts_the_halfmove_clock_stored_as_cursed) {
    scene at = scene_with(three_moves, "KRNvK");
    plant(scene_file(at, "KRNvK.dth"), (planting){0});
    run_result run = scene_run(at, "verify", "KRNvK", "KRvK");
    expect_status(run, 0);
    expect_text(run.out, "dth");
    plant(scene_file(at, "KRNvK.wdl"),
          (planting){.fen = SACRIFICE " w", .score = SIT_SCORE_CURSED});
    expect_failure(at, "KRNvK", "[] w - - 0 1: stored cursed win, expected win");
}

Test(clocks, a_delay_that_is_one_ply_short) {
    scene at = scene_with(three_moves, "KRNvK");
    plant(scene_file(at, "KRNvK.dth"),
          (planting){.fen = SACRIFICE " w", .delays = (const sit_mate_delay[]){{4, 0}, {0}}});
    expect_failure(at, "KRNvK", "at halfmove clock 4: stored no mate, expected win in 7 plies");
}

Test(clocks, a_mate_of_the_lone_king_that_the_move_rule_forbids) {
    scene at = scene_with(three_moves, "KRNvK");
    plant(scene_file(at, "KRNvK.dth"),
          (planting){.fen = "8/8/8/8/4k3/8/7R/KN6 b",
                     .delays = (const sit_mate_delay[]){{60, 1}, {0}}});
    expect_failure(at, "KRNvK", "KRNvK.dth: 8/8/8/8/4k3/8/7R/KN6[] b - - 0 1 at halfmove clock 0");
}

Test(clocks, a_sample_finds_wrong_delays) {
    scene at = scene_with("fairy", "KRNvK");
    expect_status(scene_run(at, "verify", "--sample", "2000", "KRNvK"), 0);
    plant(scene_file(at, "KRNvK.dth"), (planting){.delays = no_delays});
    run_result run = scene_run(at, "verify", "--sample", "2000", "KRNvK");
    expect_status(run, 1);
    expect_text(run.err, "KRNvK.dth: ");
}

Test(clocks, a_result_that_needs_the_delays_is_not_passed_without_them) {
    scene at = scene_with(three_moves, "KRNvK");
    unlink(scene_file(at, "KRNvK.dth"));
    run_result run = scene_run(at, "verify", "KRNvK");
    expect_status(run, 3);
    expect_text(run.err, "cannot be proved without KRNvK.dth");
}

Test(clocks, a_set_from_before_the_delays_passes_where_no_result_needs_them) {
    scene at = scene_with("fairy", "KNFvK");
    unlink(scene_file(at, "KNFvK.dth"));
    run_result run = scene_run(at, "verify", "KNFvK");
    expect_status(run, 0);
    expect_text(run.out, "The set has no .dth file");
    expect_status(scene_run(at, "verify", "--quick", "--metrics", "dth", "KNFvK"), 3);
}
