#include "tests/gen/verify/plant.h"
#include "tests/support/scene.h"

/* The kings are in the standard corner, so a failure names these as they stand here. */
#define MATED "8/8/8/8/8/R7/8/k1K5"
#define MATES "8/8/8/8/8/1R6/8/k1K5"
#define LONG_MATE "8/8/8/8/4k3/8/7R/K7"

static const char short_count[] = "base = classic\n[count]\nR = 8\n";
static const char short_move_rule[] = "base = unlimited\n[draws]\nmove_rule = 8\n";

/* Plants a score, which the checksums must miss and the full check must find. */
static run_result verify_planted(const char *rules, const char *ending, const char *metric,
                                 planting change) {
    scene at = scene_new(rules);
    scene_make(at, ending);
    plant(scene_file(at, test_format("%s.%s", ending, metric)), change);
    run_result quick = scene_run(at, "verify", "--quick");
    expect_status(quick, 0);
    run_result run = scene_run(at, "verify", ending);
    expect_status(run, 1);
    expect_text(run.out, "FAILED");
    return run;
}

Test(planted, nothing_wrong_passes) {
    scene at = scene_new("classic");
    scene_make(at, "KRvK");
    plant(scene_file(at, "KRvK.wdl"), (planting){0});
    plant(scene_file(at, "KRvK.dtm"), (planting){0});
    run_result run = scene_run(at, "verify");
    expect_status(run, 0);
    /* 175,168 with white to move, and 223,944 with black, of which 22,244 are drawn. */
    expect_text(run.out, "Of 399112 positions, 22244 have no distance");
    expect_text(run.out, "Hashes: 2 equal to the published list, 0 not on it");
}

Test(planted, a_result) {
    run_result run = verify_planted("classic", "KRvK", "wdl",
                                    (planting){.fen = MATED " b", .score = SIT_SCORE_DRAW});
    expect_text(run.err, "KRvK.wdl: " MATED "[] b - - 0 1: stored draw, expected loss");
}

Test(planted, a_distance_off_by_two) {
    run_result run = verify_planted("classic", "KRvK", "dtm",
                                    (planting){.fen = MATES " w", .score = sit_win_in(3)});
    expect_text(run.err,
                "KRvK.dtm: " MATES "[] w - - 0 1: stored win in 3 plies, expected win in 1 ply");
}

Test(planted, a_distance_of_the_second_side) {
    scene at = scene_new("classic");
    scene_make(at, "--both-sides", "KRvK");
    plant(scene_file(at, "KRvK.dtm"), (planting){.fen = MATED " b", .score = sit_loss_in(2)});
    expect_failure(at, "KRvK",
                   "KRvK.dtm: " MATED
                   "[] b - - 0 1: stored loss in 2 plies, expected loss in 0 plies");
}

Test(planted, a_cursed_win_stored_as_a_win) {
    run_result run = verify_planted(short_count, "KRvK", "wdl",
                                    (planting){.fen = LONG_MATE " w", .score = SIT_SCORE_WIN});
    expect_text(run.err, "KRvK.wdl: " LONG_MATE "[] w - - 0 1: stored win, expected cursed win");
}

Test(planted, a_win_that_the_move_rule_spoils) {
    run_result run = verify_planted(short_move_rule, "KRvK", "wdl",
                                    (planting){.fen = LONG_MATE " w", .score = SIT_SCORE_WIN});
    expect_text(run.err, LONG_MATE "[] w - - 0 1: stored win, expected cursed win");
}

Test(planted, a_dtz) {
    scene at = scene_new(short_move_rule);
    scene_make(at, "KRvK");
    /* Only one of these two is stored. */
    const char *path = scene_file(at, "KRvK.dtz");
    plant(path, (planting){.fen = "7R/8/8/8/8/8/8/k1K5 b", .score = sit_win_in(2)});
    plant(path, (planting){.fen = "8/8/8/8/8/1R6/8/k1K5 w", .score = sit_win_in(7)});
    run_result run = scene_run(at, "verify");
    expect_status(run, 1);
    expect_text(run.err, "KRvK.dtz: ");
    expect_text(run.err, "/8/k1K5[]");
}

Test(planted, a_result_where_captures_are_left_to_the_reader) {
    const char *fen = "7r/8/8/4k3/8/8/6R1/1K6";
    run_result run =
        verify_planted("classic", "KRvKR", "wdl",
                       (planting){.fen = test_format("%s w", fen), .score = SIT_SCORE_WIN});
    expect_text(run.err, test_format("KRvKR.wdl: %s[] w - - 0 1: stored win, expected draw", fen));
}

Test(planted, a_result_with_no_distance_file) {
    scene at = scene_new("base = unlimited\n[draws]\nmove_rule = 4\n");
    scene_make(at, "--metrics", "wdl", "KRvKR");
    run_result run = scene_run(at, "verify", "KRvKR");
    expect_status(run, 0);
    expect_text(run.out, "Of 21561456 positions, 21561456 have no distance");
    plant(scene_file(at, "KRvKR.wdl"),
          (planting){.fen = "7r/8/8/4k3/8/8/6R1/1K6 w", .score = SIT_SCORE_CURSED});
    run = scene_run(at, "verify", "KRvKR");
    expect_status(run, 1);
    expect_text(run.err, "stored cursed win, expected draw");
}

static void miscount(sit_header *header) { header->stats[SIT_WHITE].tally[0].placements += 8; }

Test(planted, a_count_in_the_header) {
    run_result run = verify_planted("classic", "KRvK", "wdl", (planting){.edit_header = miscount});
    expect_text(run.err, "\"win\" with white to move: stored 175176, expected 175168");
}

static void move_longest(sit_header *header) {
    sit_position *position = &header->stats[SIT_WHITE].longest_win;
    *position = (sit_position){0};
    sit_put(position, SIT_WHITE, SIT_KING, 2);
    sit_put(position, SIT_WHITE, SIT_ROOK, 17);
    sit_put(position, SIT_BLACK, SIT_KING, 0);
}

Test(planted, a_longest_win_in_the_header) {
    run_result run =
        verify_planted("classic", "KRvK", "dtm", (planting){.edit_header = move_longest});
    expect_text(run.err, "longest win with white to move: stored 8/8/8/8/8/1R6/8/k1K5");
    expect_text(run.err, "expected a win in 31 plies");
}

Test(planted, a_sample_finds_it_through_the_prober) {
    scene at = scene_new("classic");
    scene_make(at, "KRvK");
    run_result run = scene_run(at, "verify", "--sample", "100000");
    expect_status(run, 0);
    expect_text(run.out, "a sample of     100000 positions");
    plant(scene_file(at, "KRvK.dtm"), (planting){.fen = MATES " w", .score = sit_win_in(3)});
    run = scene_run(at, "verify", "--sample", "100000");
    expect_status(run, 1);
    expect_text(run.err, "KRvK.dtm: ");
}

Test(planted, the_hash_differs_under_any_name_for_the_rules) {
    scene at = scene_new("base = classic\n");
    scene_make(at, "KRvK");
    plant(scene_file(at, "KRvK.dtm"), (planting){.fen = MATES " w", .score = sit_win_in(3)});
    run_result run = scene_run(at, "verify", "--hashes");
    expect_status(run, 1);
    expect_text(run.err, "KRvK.dtm: the values have the hash");
    expect_text(run.err, "Hashes: 1 equal");
}

Test(sound, a_seed_picks_the_same_sample_on_any_threads) {
    scene at = scene_new("classic");
    scene_make(at, "KRvK");
    const char *seeds[] = {"5", "5", "6"};
    const char *threads[] = {"1", "3", "1"};
    const char *counted[3];
    for (int i = 0; i < 3; i++) {
        run_result run = scene_run(at, "verify", "--sample", "20000", "--seed", seeds[i],
                                   "--threads", threads[i]);
        const char *line = strstr(run.out, "Of 20000");
        cr_assert(line);
        counted[i] = test_format("%.*s", (int)strcspn(line, "\n"), line);
    }
    cr_expect_str_eq(counted[0], counted[1]);
    cr_expect_str_neq(counted[0], counted[2]);
}

Test(sound, tight_limits) {
    scene at = scene_new("base = fairy\n[count]\nR = 9\n[draws]\nmove_rule = 8\n");
    scene_make(at, "--smallest", "KRvKP");
    run_result run = scene_run(at, "verify", "KRvKP", "KRvKF", "KRvK");
    expect_status(run, 0);
    expect_text(run.out, "3 right in full");
}
