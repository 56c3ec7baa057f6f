/* Endings of three and four men answer the same, whether they are made by parts or whole. */
#include "core/fen.h"
#include "gen/verify/definition.h"
#include "probe/scores.h"
#include "tests/gen/parts/made.h"
#include "tests/support/parts.h"
#include "tests/support/positions.h"

#ifndef THOROUGH
#define THOROUGH 0
#endif

/* Parts of up to so many slices are compared in full, if they are the one asked for. */
enum { MOST_SLICES = 64, SAMPLES = 4000 };

typedef struct {
    sit_prober prober; /* of the whole tables */
    sit_metric metric;
    sit_part_index index;
    sit_color side;
    const sit_part_scores *scores; /* NULL for a side that is left to the prober */
    sit_prober own_prober;
    uint64_t decided;
} comparison;

static sit_score probed_score(const comparison *self, sit_prober *prober,
                              const sit_position *position) {
    const sit_ending_slot *slot = sit_endings_find(&prober->set->endings, position);
    sit_score score = SIT_SCORE_NONE;
    sit_status status = sit_probe_score(prober, slot, position,
                                        self->metric == SIT_DTM ? SIT_DTM : SIT_WDL, &score);
    if (status == SIT_OK && self->metric == SIT_DTZ && sit_has_plies(score)) {
        int plies = 0;
        status = sit_probe_dtz(prober, slot, position, score, &plies);
        score = sit_is_win(score) ? sit_win_in(plies) : sit_loss_in(plies);
    }
    if (status != SIT_OK)
        cr_assert_fail("a table does not answer");
    return score;
}

/* Under a move rule, DTM's scores without a distance all mean the same. */
static sit_score meaning(const comparison *self, sit_score score) {
    bool vague = self->metric == SIT_DTM && self->prober.set->rules.move_rule_plies;
    return vague && score != SIT_SCORE_NONE && !sit_has_plies(score) ? SIT_SCORE_DRAW : score;
}

static void compare_at(comparison *self, uint32_t slice, uint32_t place) {
    sit_position position;
    if (!sit_slice_men(&self->index, slice, &position))
        return;
    position = sit_position_under(&self->prober.set->rules, position);
    position.to_move = self->side;
    sit_put(&position, SIT_BLACK, SIT_KING, (int)place / 64);
    sit_put(&position, SIT_WHITE, SIT_KING, (int)place % 64);
    if (sit_position_check(&position, NULL) != SIT_OK)
        return;
    sit_score own = meaning(self, self->scores ? test_part_score(self->scores, &position)
                                               : probed_score(self, &self->own_prober, &position));
    sit_score whole = meaning(self, probed_score(self, &self->prober, &position));
    char fen[SIT_FEN_BYTES];
    char text[2][SIT_SCORE_TEXT_BYTES];
    if (own != whole)
        cr_assert_fail("%s of %s: %s by parts, and %s whole", sit_metric_name(self->metric),
                       sit_fen_write_position(&position, fen),
                       sit_score_text(self->metric, own, text[0]),
                       sit_score_text(self->metric, whole, text[1]));
    self->decided += own != SIT_SCORE_DRAW;
}

static void compare_side(comparison *self, sit_part_files *files, const sit_part *part,
                         sit_color side, bool in_full) {
    sit_part_scores scores;
    sit_error error;
    cr_assert_eq(sit_part_scores_open(&scores, test_score_room(), part, side, self->metric, &error),
                 SIT_OK);
    bool is_left = false;
    cr_assert_eq(sit_part_files_leave(files, part, self->metric, side, &is_left, &error), SIT_OK);
    if (!is_left)
        cr_assert_eq(
            sit_part_files_read(files, self->metric, (sit_part_scores *[]){&scores}, 1, &error),
            SIT_OK, "%s", error.message);
    self->scores = is_left ? NULL : &scores;
    self->index = scores.index;
    self->side = side;
    uint32_t positions = scores.index.slices * SIT_SLICE_POSITIONS;
    in_full &= scores.index.slices <= MOST_SLICES;
    uint64_t seed = 1;
    for (uint32_t i = 0; i < (in_full ? positions : SAMPLES); i++) {
        uint32_t at = in_full ? i : test_random(&seed, positions);
        compare_at(self, at / SIT_SLICE_POSITIONS, at % SIT_SLICE_POSITIONS);
    }
    self->scores = NULL;
    sit_part_scores_close(&scores);
}

/* Returns how many of the positions compared are no draw. */
static uint64_t compare_run(const sit_part_run *run, const char *whole_dir) {
    sit_set *set = NULL;
    cr_assert_eq(sit_set_open(whole_dir, run->options.rules, 0, &set, NULL), SIT_OK);
    comparison self = {0};
    sit_prober_init(&self.prober, set, NULL);
    sit_set *own_set = NULL;
    cr_assert_eq(sit_set_open(run->options.dir, run->options.rules, 64 << 20, &own_set, NULL),
                 SIT_OK);
    sit_prober_init(&self.own_prober, own_set, NULL);
    test_part_files *opened = test_open_part_files(run->options);
    for (size_t i = 0; i < run->plan.count; i++) {
        const sit_part_job *job = &run->plan.jobs[i];
        char name[SIT_PART_NAME_BYTES];
        unsigned found = test_found_metrics(opened, &job->part);
        cr_assert_eq(found, sit_metrics_of(run->options.rules, job->part.material, run->metrics),
                     "%s has the metrics %#x", sit_part_name(&job->part, name), found);
        for (self.metric = SIT_WDL; self.metric <= SIT_DTZ; self.metric++)
            for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
                if (job->missing >> self.metric & 1)
                    compare_side(&self, opened->files, &job->part, side, i + 1 == run->plan.count);
    }
    test_close_part_files(opened);
    sit_set_close(set);
    sit_set_close(own_set);
    return self.decided;
}

/* `rules` is as for scene_new(). */
static void expect_as_whole(const char *rules, int whole_men, const char *fen) {
    scene at = scene_new(rules);
    sit_part_run *run = make_parts(at, whole_men, fen);
    const char *whole_dir = test_tables_dir();
    if (!sit_rules_builtin(rules) || sit_material_men(test_part_of(fen).material) > 4) {
        char name[SIT_MATERIAL_NAME_BYTES];
        at = scene_beside(at);
        scene_make(at, sit_material_name(test_part_of(fen).material, name));
        whole_dir = at.dir;
    }
    cr_expect_gt(compare_run(run, whole_dir), 0);
    sit_part_run_free(run);
}

/* 8/8/8/8/8/8/3R4/1K4pk b is in this part, and has only promotions. */
#define ROOK_AND_LAST_PAWN "8/8/8/8/8/8/3R4/1K4pk b"
#define ROOK_AND_PAWN "7k/8/8/8/8/8/1p6/3RK3 w"

Test(answers, classic) { expect_as_whole("classic", 2, ROOK_AND_PAWN); }
Test(answers, fairy_with_its_claimed_stalemate) { expect_as_whole("fairy", 2, ROOK_AND_LAST_PAWN); }
Test(answers, federation_with_black_stronger) {
    expect_as_whole("federation", 3, "3rk3/6P1/8/8/8/8/8/K7 b");
}
Test(answers, cutechess_with_its_automatic_stalemate) {
    expect_as_whole("cutechess", 2, ROOK_AND_LAST_PAWN);
}
Test(answers, unlimited_with_a_pawn_each) {
    expect_as_whole("unlimited", 2, "8/1P6/8/4k3/8/8/6p1/K7 w");
}

Test(answers, a_pawn_promotes_into_a_count) {
    expect_as_whole("classic", 3, "7k/1P6/8/8/8/8/8/S3K3 w");
}

Test(answers, like_pawns) { expect_as_whole("fairy", 2, "7k/8/6PP/8/8/8/8/4K3 b"); }
Test(answers, like_sides) { expect_as_whole("fairy", 3, "r6k/8/8/8/8/8/8/1R2K3 w"); }

Test(answers, a_short_move_rule) {
    expect_as_whole("base = fairy\n[draws]\nmove_rule = 5\n", 2, ROOK_AND_PAWN);
}

Test(answers, a_promotion_that_may_attack_after_a_step) {
    expect_as_whole("base = unlimited\n[promotion]\nmay_attack = after_step\n", 2, ROOK_AND_PAWN);
}

Test(answers, a_promotion_that_may_always_attack) {
    expect_as_whole("base = fairy\n[promotion]\nmay_attack = yes\n", 3, ROOK_AND_PAWN);
}

Test(answers, a_draw_by_material) {
    expect_as_whole("base = unlimited\n[draws]\nmaterial = KRvKF\n", 2, ROOK_AND_PAWN);
}

Test(answers, results_alone_and_distances_later) {
    scene at = scene_new("fairy");
    sit_part_run *run = parts_run(at, 3);
    run->metrics = 1U << SIT_WDL;
    plan_parts(run, ROOK_AND_PAWN);
    cr_assert_eq(sit_part_run_make(run, NULL), SIT_OK);
    cr_expect_gt(compare_run(run, test_tables_dir()), 0);
    sit_part_run_free(run);
    run = make_parts(at, 3, ROOK_AND_PAWN);
    cr_expect_eq(run->plan.jobs->missing, 1U << SIT_DTM | 1U << SIT_DTZ);
    cr_expect_gt(compare_run(run, test_tables_dir()), 0);
    sit_part_run_free(run);
}

#if THOROUGH
Test(answers, like_pieces) { expect_as_whole("fairy", 4, "7k/8/8/8/8/8/1p6/2SSK3 w"); }

Test(answers, every_ending_of_four_men_under_every_rule_set) {
    sit_material endings[34];
    cr_assert_eq(sit_material_list(4, endings, 34), 34);
    uint64_t seed = 1;
    for (size_t i = 0; sit_rules_builtin_at(i); i++)
        for (int j = 0; j < 34; j++) {
            sit_position position = test_random_position(&seed, endings[j]);
            char fen[SIT_FEN_BYTES];
            sit_part_run *run = make_parts(scene_new(sit_rules_builtin_at(i)->name), 2,
                                           sit_fen_write_position(&position, fen));
            compare_run(run, test_tables_dir());
            sit_part_run_free(run);
        }
}
#endif
