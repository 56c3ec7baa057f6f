/* Every reader finds in each form of a file what the solver wrote in the one that leaves out
 * least. */
#include "gen/bulk/exact.h"
#include "gen/study/value_hash.h"
#include "probe/scores.h"
#include "tests/gen/verify/plant.h"
#include "tests/support/positions.h"
#include "tools/cli/rule_file.h"

#include <unistd.h>

enum { PROBES = 4000 };

/* Cursed mates with and without a distance, and draws by material and by a claim. */
static const char tight[] = "base = fairy\n[count]\nR = 9\n[draws]\nmove_rule = 8\n";
/* A promotion changes the limit, so the lone king's captures look a move ahead. */
static const char changing[] = "base = unlimited\n[count]\nP = 2\nF = 9\nSP = 3\nSF = 20\n"
                               "with_pawns = yes\nexact_forces = yes\n"
                               "[draws]\npromotion_stalemate = automatic\n";

static sit_rules rules_of(scene at) {
    sit_rules rules;
    cr_assert_eq(rule_set_load(at.rules, &rules, NULL), SIT_OK);
    return rules;
}

static scene made_with(const char *rules, const char *form, const char *ending) {
    scene at = scene_new(rules);
    scene_make(at, form, "--metrics", "wdl,dtm", ending);
    return at;
}

static uint64_t hash_of(scene at, const char *ending, sit_metric metric) {
    sit_rules rules = rules_of(at);
    sit_pool *pool = NULL;
    cr_assert_eq(sit_pool_new(3, NULL, &pool, NULL), SIT_OK);
    uint64_t hash = 0;
    sit_error error;
    cr_assert_eq(sit_value_hash(at.dir, &rules, test_material(ending), metric, pool, &hash, &error),
                 SIT_OK, "%s", error.message);
    sit_pool_free(pool);
    return hash;
}

static sit_score probed(sit_set *set, const sit_position *position, sit_metric metric) {
    sit_error error = {0};
    sit_prober prober;
    sit_prober_init(&prober, set, &error);
    const sit_ending_slot *slot = sit_endings_find(&set->endings, position);
    sit_score score = SIT_SCORE_NONE;
    cr_assert_eq(
        sit_probe_score(&prober, slot, position, metric == SIT_DTZ ? SIT_WDL : metric, &score),
        SIT_OK, "%s", error.message);
    if (metric != SIT_DTZ || !sit_has_plies(score))
        return score;
    int plies = 0;
    cr_assert_eq(sit_probe_dtz(&prober, slot, position, score, &plies), SIT_OK, "%s",
                 error.message);
    return sit_is_win(score) ? sit_win_in(plies) : sit_loss_in(plies);
}

static sit_set *open_set(scene at) {
    sit_rules rules = rules_of(at);
    sit_set *set = NULL;
    cr_assert_eq(sit_set_open(at.dir, &rules, 0, &set, NULL), SIT_OK);
    return set;
}

static void expect_same_values(scene truth, scene other, const char *ending, sit_metric metric) {
    cr_expect_eq(hash_of(truth, ending, metric), hash_of(other, ending, metric), "%s", ending);
    sit_set *sets[2] = {open_set(truth), open_set(other)};
    uint64_t seed = 1;
    int mates = 0;
    for (int i = 0; i < PROBES; i++) {
        sit_position position = test_random_position(&seed, test_material(ending));
        if (i % 2)
            position = sit_position_color_swapped(&position);
        sit_score due = probed(sets[0], &position, metric);
        cr_assert_eq(probed(sets[1], &position, metric), due, "%s, probe %d", ending, i);
        mates += sit_has_plies(due);
    }
    cr_expect_gt(mates, 0, "%s", ending);
    sit_set_close(sets[0]);
    sit_set_close(sets[1]);
}

static void drop_white(sit_header *header) { header->coding[SIT_WHITE].stored = false; }
static void drop_black(sit_header *header) { header->coding[SIT_BLACK].stored = false; }

/* The generator picks one side. A reader has to take either. */
static void expect_either_side_will_do(const char *rules, const char *ending,
                                       const char *promoted) {
    scene truth = made_with(rules, "--both-sides", ending);
    for (int side = 0; side < 2; side++) {
        scene other = scene_new(rules);
        cr_assert_eq(run_program(NULL, (const char *[]){"cp", "-r", test_format("%s/.", truth.dir),
                                                        other.dir, NULL})
                         .status,
                     0);
        plant(scene_file(other, test_format("%s.dtm", ending)),
              (planting){.edit_header = side ? drop_black : drop_white});
        plant(scene_file(other, test_format("%s.dtm", promoted)),
              (planting){.edit_header = side ? drop_white : drop_black});
        expect_same_values(truth, other, ending, SIT_DTM);
        if (side == SIT_BLACK)
            continue; /* other suites verify what the generator picks */
        run_result run = scene_run(other, "verify", ending);
        expect_status(run, 0);
    }
}

Test(reading, either_side_with_a_rook_and_a_claim) {
    expect_either_side_will_do(tight, "KRvKP", "KRvKF");
}

Test(reading, either_side_against_a_lone_king) {
    expect_either_side_will_do(changing, "KRPvK", "KRFvK");
}

static int sides_stored(scene at, const char *ending, sit_metric metric) {
    sit_rules rules = rules_of(at);
    sit_table *table = NULL;
    cr_assert_eq(sit_table_find(at.dir, &rules, test_material(ending), metric, &table, NULL),
                 SIT_OK);
    int sides = sit_table_stores(table, SIT_WHITE) + sit_table_stores(table, SIT_BLACK);
    sit_table_close(table);
    return sides;
}

Test(reading, both_sides_of_dtz_give_what_one_side_does) {
    scene one = scene_with(tight, "KRvKP");
    scene both = scene_new(tight);
    scene_make(both, "--both-sides", "KRvKP");
    cr_expect_eq(sides_stored(one, "KRvKP", SIT_DTZ), 1);
    cr_expect_eq(sides_stored(both, "KRvKP", SIT_DTZ), 2);
    expect_same_values(both, one, "KRvKP", SIT_DTZ);
    expect_status(scene_run(both, "verify", "KRvKP"), 0);
}

Test(reading, the_full_check_finds_a_wrong_dtz_on_either_side) {
    const char *fens[] = {"8/8/8/8/7f/1K6/6R1/k7 w", "8/8/8/8/7f/1K6/6R1/k7 b"};
    for (int side = 0; side < 2; side++) {
        scene at = scene_new(tight);
        scene_make(at, "--both-sides", "KRvKF");
        plant(scene_file(at, "KRvKF.dtz"),
              (planting){.fen = fens[side], .score = sit_win_in(7 + side)});
        expect_failure(at, "KRvKF", "KRvKF.dtz: ");
    }
}

Test(reading, lengths_alone_under_a_move_rule) {
    scene truth = made_with(tight, "--both-sides", "KRvKR");
    expect_same_values(truth, made_with(tight, "--smallest", "KRvKR"), "KRvKR", SIT_DTM);
}

Test(reading, lengths_alone_with_cursed_results) {
    const char *rules = "base = classic\n[count]\nR = 9\n";
    scene other = scene_new(rules);
    scene_make(other, "KRvKS");
    expect_same_values(made_with(rules, "--both-sides", "KRvKS"), other, "KRvKS", SIT_DTM);
}

/* Each chunk of both sides, as one instruction set reads it. */
static uint64_t sum_with(const char *isa, scene at, const char *ending, sit_metric metric) {
    sit_rules rules = rules_of(at);
    sit_exact exact = {
        .path_list = at.dir, .rules = &rules, .material = test_material(ending), .metric = metric};
    if (sit_kernels_choose(isa, &exact.kernels, NULL) != SIT_OK)
        return 0;
    cr_assert_eq(sit_pool_new(1, NULL, &exact.pool, NULL), SIT_OK);
    cr_assert_eq(sit_exact_open(&exact, NULL), SIT_OK);
    sit_layout layout;
    sit_layout_init(&layout, exact.material);
    static sit_score scores[2][64 * 64];
    uint64_t sum = 1;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        cr_assert_eq(sit_exact_load(&exact, exact.material, side, NULL), SIT_OK);
        for (uint32_t chunk = 0; chunk < layout.chunks; chunk += 7) {
            int king[2];
            sit_chunk_kings(&layout, chunk, king);
            sit_exact_chunk wanted = {&layout, king, side, scores[1]};
            cr_assert_eq(sit_exact_read(&exact, 0, wanted, scores[0], NULL), SIT_OK);
            for (size_t i = 0; i < sit_chunk_positions(&layout); i++)
                sum = 31 * sum + (uint64_t)scores[0][i];
        }
    }
    sit_exact_close(&exact);
    sit_pool_free(exact.pool);
    return sum;
}

Test(reading, every_instruction_set_restores_the_same) {
    scene at = scene_with(tight, "KRvKP");
    for (sit_metric metric = SIT_DTM; metric <= SIT_DTZ; metric++) {
        uint64_t due = sum_with("portable", at, "KRvKP", metric);
        for (int i = 0; i < 2; i++) {
            uint64_t sum = sum_with(i ? "avx2" : "avx512", at, "KRvKP", metric);
            cr_expect(!sum || sum == due);
        }
    }
}

#define ROOK_WINS "8/8/8/8/8/1K6/7R/k4f2 w"

Test(reading, lengths_are_missing_without_their_results) {
    scene at = scene_with("classic", "KRvKF");
    expect_text(scene_run(at, "probe", "--json", "--brief", ROOK_WINS).out, "\"dtm\": ");
    cr_assert_eq(unlink(scene_file(at, "KRvKF.wdl")), 0);
    sit_set *set = open_set(at);
    sit_prober prober;
    sit_prober_init(&prober, set, NULL);
    sit_position position = test_state("classic", ROOK_WINS).position;
    sit_score score = SIT_SCORE_NONE;
    cr_expect_eq(sit_probe_score(&prober, sit_endings_find(&set->endings, &position), &position,
                                 SIT_DTM, &score),
                 SIT_MISSING);
    cr_expect(prober.missing_count == 1 && prober.missing[0].metric == SIT_WDL);
    sit_set_close(set);
}

Test(reading, the_full_check_finds_a_wrong_length) {
    scene at = scene_with("classic", "KRvKF");
    plant(scene_file(at, "KRvKF.dtm"), (planting){.fen = ROOK_WINS, .score = sit_win_in(9)});
    expect_failure(at, "KRvKF", "KRvKF.dtm: ");
}
