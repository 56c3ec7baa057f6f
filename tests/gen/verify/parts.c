/* Parts pass, and wrong values in them, behind valid checksums, do not. */
#include "tests/support/parts.h"
#include "gen/verify/verify.h"
#include "tests/gen/parts/made.h"
#include "tests/support/positions.h"

/* Its ending has two parts, with the pawn here and on b1. */
#define START "7k/8/8/8/8/8/1p6/3RK3 w"

static scene scene_with_parts(const char *rules, int whole_men, const char *fen) {
    scene at = scene_new(rules);
    sit_part_run_free(make_parts(at, whole_men, fen));
    return at;
}

static run_result expect_verdict(run_result run, int status, const char *text) {
    expect_status(run, status);
    expect_text(status ? run.err : run.out, text);
    return run;
}

typedef struct {
    const sit_solved_part *truth;
    sit_position position;
    sit_score score;
} forgery;

static sit_score forged_score(void *context, const sit_position *position) {
    const forgery *forged = context;
    return sit_position_equal(position, &forged->position)
               ? forged->score
               : test_part_score(&forged->truth->side[position->to_move], position);
}

typedef struct {
    const char *fen; /* in a canonical part */
    sit_metric solved;
    unsigned files; /* the metrics that get the wrong score */
    sit_score score;
    const char *message;
} planting;

enum { NO_SIDE = -1 };

static void add_leaving(test_part_files *files, sit_metric solved, sit_solved_part *part,
                        int left) {
    if (left != NO_SIDE)
        part->leaves[left] = true;
    test_add_parts(files, solved, part, 1);
}

/* Each is put right again by a later entry. Neither stores the distances of the side `left`. */
static void expect_caught(scene at, int left, const planting *plantings, size_t count) {
    sit_part_run *settings = parts_run(at, 0);
    test_part_files *files = test_open_part_files(settings->options);
    for (const planting *own = plantings; own < plantings + count; own++) {
        sit_part part = test_part_of(own->fen);
        sit_solved_part truth =
            test_true_part(at.dir, settings->options.rules, &part, own->solved, own->files);
        forgery forged = {&truth, test_state("classic", own->fen).position, own->score};
        sit_solved_part wrong = test_score_part(&part, own->files, forged_score, &forged);
        add_leaving(files, own->solved, &wrong, left);
        expect_status(scene_run(at, "verify", "--quick", "KRvKP"), 0);
        expect_text(expect_verdict(scene_run(at, "verify", "KRvKP"), 1, own->message).out,
                    "KRvKP    FAILED");
        add_leaving(files, own->solved, &truth, left);
        test_free_part(&wrong);
        test_free_part(&truth);
    }
    test_close_part_files(files);
    expect_verdict(scene_run(at, "verify", "KRvKP"), 0, "in 2 of its 24 parts");
}

#define MATE_IN_ONE "7k/8/6K1/8/8/8/1p6/R7"
#define ROOK_HANGS "8/8/8/8/6K1/8/1p6/k1R5"

Test(parts, wrong_values_under_a_move_rule_are_caught) {
    const planting plantings[] = {
        {MATE_IN_ONE " w", SIT_DTM, 1U << SIT_DTM, sit_win_in(3),
         "KRvKP.dtm: " MATE_IN_ONE "[] w - - 0 1: stored win in 3 plies, expected win in 1 ply"},
        {MATE_IN_ONE " w", SIT_DTZ, 1U << SIT_DTZ, sit_win_in(2),
         "KRvKP.dtz: " MATE_IN_ONE "[] w - - 0 1: stored win in 2 plies, expected win in 1 ply"},
        {MATE_IN_ONE " w", SIT_DTZ, 1U << SIT_WDL, SIT_SCORE_CURSED,
         "KRvKP.wdl: " MATE_IN_ONE "[] w - - 0 1: stored cursed win, expected win"},
        {ROOK_HANGS " b", SIT_DTZ, 1U << SIT_WDL | 1U << SIT_DTZ, sit_loss_in(20),
         "KRvKP.wdl: " ROOK_HANGS "[] b - - 0 1: stored loss, expected draw"},
    };
    expect_caught(scene_with_parts("fairy", 3, START), NO_SIDE, plantings, 4);
}

Test(parts, wrong_values_without_one_are_caught) {
    const planting plantings[] = {
        {MATE_IN_ONE " w", SIT_DTM, 1U << SIT_WDL, SIT_SCORE_DRAW,
         "KRvKP.wdl: " MATE_IN_ONE "[] w - - 0 1: stored draw, expected win"},
        {ROOK_HANGS " b", SIT_DTM, 1U << SIT_WDL | 1U << SIT_DTM, sit_loss_in(20),
         "KRvKP.wdl: " ROOK_HANGS "[] b - - 0 1: stored loss, expected draw"},
    };
    expect_caught(scene_with_parts("classic", 2, START), NO_SIDE, plantings, 2);
}

/* Stores the distances of a position's part again, without those of one side. */
static void leave_side(scene at, const char *fen, sit_color left) {
    sit_part_run *settings = parts_run(at, 0);
    const sit_rules *rules = settings->options.rules;
    test_part_files *files = test_open_part_files(settings->options);
    sit_part part = test_part_of(fen);
    for (sit_metric metric = SIT_DTM; metric <= (rules->move_rule_plies ? SIT_DTZ : SIT_DTM);
         metric++) {
        sit_solved_part truth = test_true_part(at.dir, rules, &part, metric, 1U << metric);
        add_leaving(files, metric, &truth, left);
        test_free_part(&truth);
    }
    test_close_part_files(files);
}

/* The part that the pawn steps to leaves white, who is then to move. */
static scene scene_leaving(const char *rules, sit_color left) {
    scene at = scene_with_parts(rules, 3, START);
    leave_side(at, "7k/8/8/8/8/8/8/1p1RK3 w", SIT_WHITE);
    leave_side(at, START, left);
    return at;
}

Test(parts, a_wrong_distance_on_the_one_stored_side_is_caught) {
    const planting plantings[] = {
        {MATE_IN_ONE " w", SIT_DTM, 1U << SIT_DTM, sit_win_in(3),
         "KRvKP.dtm: " MATE_IN_ONE "[] w - - 0 1: stored win in 3 plies, expected win in 1 ply"},
        {MATE_IN_ONE " w", SIT_DTZ, 1U << SIT_DTZ, sit_win_in(2),
         "KRvKP.dtz: " MATE_IN_ONE "[] w - - 0 1: stored win in 2 plies, expected win in 1 ply"},
        {ROOK_HANGS " b", SIT_DTZ, 1U << SIT_WDL, SIT_SCORE_LOSS,
         "KRvKP.wdl: " ROOK_HANGS "[] b - - 0 1: stored loss, expected draw"},
    };
    expect_caught(scene_leaving("fairy", SIT_BLACK), SIT_BLACK, plantings, 3);
}

Test(parts, a_side_that_is_left_must_have_its_tallies_and_results) {
    const planting plantings[] = {
        {MATE_IN_ONE " w", SIT_DTM, 1U << SIT_DTM, sit_win_in(3), "wrong tallies of distances"},
        {MATE_IN_ONE " w", SIT_DTZ, 1U << SIT_DTZ, sit_win_in(2), "wrong tallies of distances"},
        {MATE_IN_ONE " w", SIT_DTZ, 1U << SIT_WDL, SIT_SCORE_CURSED,
         "KRvKP.wdl: " MATE_IN_ONE "[] w - - 0 1: stored cursed win, expected win"},
    };
    expect_caught(scene_leaving("fairy", SIT_WHITE), SIT_WHITE, plantings, 3);
}

/* Every limit binds, and a mate may need a pawn's step or a man given up. */
#define TIGHT_CLOCKS "base = federation\n[count]\nSF = 20\n[draws]\nmove_rule = 6\n"

static sit_status list_no_delays(void *context, int worker, sit_delay_request request,
                                 sit_chunk_delays *lists, sit_error *error) {
    (void)context, (void)worker, (void)request, (void)lists, (void)error;
    return SIT_MISSING;
}

Test(parts, a_count_beside_pawns_is_proved_at_every_clock) {
    const char *fen = "7k/P7/8/8/8/8/8/R3K3 w";
    scene at = scene_with_parts(TIGHT_CLOCKS, 3, fen);
    expect_verdict(scene_run(at, "verify", "KRPvK"), 0, "KRPvK    ok  wdl dtm dtz     dth");
    sit_part part = test_part_of(fen);
    sit_part_run *settings = parts_run(at, 0);
    test_part_files *files = test_open_part_files(settings->options);
    sit_solved_part truth =
        test_true_part(at.dir, settings->options.rules, &part, SIT_DTM, 1U << SIT_DTH);
    uint64_t bytes = 0;
    cr_assert_eq(sit_part_files_begin(files->files, part.material, NULL), SIT_OK);
    cr_assert_eq(
        sit_part_files_add_delays(files->files, &truth, 1, list_no_delays, NULL, &bytes, NULL),
        SIT_OK);
    cr_assert_eq(sit_part_files_end(files->files, NULL), SIT_OK);
    expect_text(expect_verdict(scene_run(at, "verify", "KRPvK"), 1, "KRPvK.dth: ").err,
                "stored no mate, expected");
    test_free_part(&truth);
    test_close_part_files(files);
}

Test(parts, the_two_meanings_of_dtm_are_both_proved) {
    scene at = scene_with_parts(TIGHT_CLOCKS, 3, "7k/P7/8/8/8/8/8/S3K3 w");
    expect_verdict(scene_run(at, "verify", "KSPvK"), 0, "KSPvK    ok  wdl dtm dtz dtr dth");
}

static sit_score always_a_draw(void *context, const sit_position *position) {
    (void)context;
    (void)position;
    return SIT_SCORE_DRAW;
}

Test(parts, a_part_stored_as_drawn_fails_a_sample_and_what_leads_to_it) {
    scene at = scene_with_parts("classic", 3, START);
    expect_verdict(scene_run(at, "verify", "--sample", "500", "KRvKF"), 0, "a sample of");
    sit_part part = test_part_of("7k/8/8/8/8/8/8/1f1RK3 w");
    sit_solved_part wrong =
        test_score_part(&part, 1U << SIT_WDL | 1U << SIT_DTM, always_a_draw, NULL);
    test_part_files *files = test_open_part_files(parts_run(at, 0)->options);
    test_add_parts(files, SIT_DTM, &wrong, 1);
    test_close_part_files(files);
    test_free_part(&wrong);
    expect_verdict(scene_run(at, "verify", "--sample", "500", "KRvKF"), 1, "stored draw, expected");
    expect_verdict(scene_run(at, "verify", "KRvKP"), 1, "do not follow from their moves");
}

Test(parts, a_one_sided_part_that_is_said_to_be_drawn_fails) {
    scene at = scene_with_parts("classic", 3, START);
    sit_part part = test_part_of(START);
    test_part_files *files = test_open_part_files(parts_run(at, 0)->options);
    sit_solved_part wrong =
        test_score_part(&part, 1U << SIT_WDL | 1U << SIT_DTM, always_a_draw, NULL);
    add_leaving(files, SIT_DTM, &wrong, SIT_WHITE);
    test_close_part_files(files);
    test_free_part(&wrong);
    expect_verdict(scene_run(at, "verify", "KRvKP"), 1, " w - - 0 1: stored draw, expected win");
}

Test(parts, of_six_and_seven_men_are_made_and_proved) {
    const char *fen = "k5P1/8/KP6/8/8/8/8/2F3pf w";
    scene at = scene_with_parts("fairy", 2, fen);
    run_result run = expect_verdict(scene_run(at, "verify", "KFPPvKFP", "KFPPvKP", "KPPvKP"), 0,
                                    "3 right in full");
    expect_text(run.out, "KFPPvKFP ok  wdl dtm dtz");
    expect_text(run.out, "in 3 of its 105280 parts");
    expect_text(run.out, "only some parts were checked: 3.");
}

Test(parts, like_pieces_agree_with_their_moves) {
    scene at = scene_new("base = unlimited\n[draws]\nmaterial = KSSvKF\n");
    sit_part_run_free(make_parts(at, 2, "7k/8/8/8/8/8/1p6/2SSK3 w"));
    expect_verdict(scene_run(at, "verify", "--sample", "2000", "KSSvKP"), 0, "1 right in a sample");
}

Test(parts, from_a_position_takes_in_what_can_follow_it) {
    scene at = scene_with_parts("cutechess", 2, "8/6P1/8/4k3/8/8/1p6/7K w");
    run_result all = expect_verdict(scene_run(at, "verify", "--quick"), 0, "KPvKP    3 of its");
    expect_text(all.out, "KFvKF    all its 2 parts");
    const char *later = "6P1/8/8/4k3/8/8/8/1p5K b";
    expect_verdict(scene_run(at, "verify", "--quick", "--from", later), 0, "KPvKP    1 of its");
    expect_verdict(scene_run(at, "verify", "--from", later), 0, "KPvKP    ok");
    expect_verdict(scene_run(at, "verify", "--from", "8/8/6P1/4k3/8/8/1p6/7K w"), 3,
                   "--from '8/8/6P1/4k3/8/8/1p6/7K w'");
    expect_verdict(scene_run(at, "verify", "--from", later, "KPvKP"), 2, "not both");
}

static void no_progress(void *context, double done) {
    (void)context;
    (void)done;
}

static void no_fault(void *context, const char *message) {
    (void)context;
    cr_assert_fail("%s", message);
}

Test(parts, the_proof_sees_every_legal_position_in_however_little_memory) {
    scene at = scene_new("fairy");
    sit_part_run *run = make_parts(at, 3, "7k/8/1p6/8/8/8/8/3RK3 w");
    leave_side(at, START, SIT_WHITE);
    enum { PARTS = 6 };
    sit_part_check parts[PARTS];
    uint64_t legal = 0;
    for (size_t i = 0; i < PARTS; i++) {
        const sit_part_job *job = &run->plan.jobs[run->plan.count - PARTS + i];
        parts[i] = (sit_part_check){job->part, job->missing};
        sit_part_index index = sit_part_index_of(&job->part);
        for (uint32_t item = 0; item < 2 * index.slices; item++) {
            sit_position men;
            uint64_t places[64] = {0};
            if (sit_slice_men(&index, item / 2, &men))
                sit_safe_places(&men, item % 2, places);
            for (int row = 0; row < 64; row++)
                legal += (uint64_t)sit_count(places[row]);
        }
    }
    sit_pool *pool = NULL;
    cr_assert_eq(sit_pool_new(1, NULL, &pool, NULL), SIT_OK);
    sit_verify_options options = {run->options.dir, run->options.rules, pool,
                                  .part_bytes = 1,  no_progress,        no_fault};
    sit_verify_report report;
    sit_error error;
    cr_assert_eq(sit_verify_parts(&options, parts, PARTS, &report, &error), SIT_OK, "%s",
                 error.message);
    cr_expect_eq(report.placements, legal);
    sit_pool_free(pool);
    sit_part_run_free(run);
}

Test(parts, are_never_taken_for_a_whole_ending) {
    scene at = scene_with_parts("classic", 3, START);
    run_result refused[] = {scene_run(at, "stats", "--json", "KRvKP"),
                            scene_run(at, "find", "longest", "KRvKP")};
    for (int i = 0; i < 2; i++)
        cr_expect_str_empty(expect_verdict(refused[i], 3, "sitb generate").out);
    /* An audit makes the tables that it lacks, and KRvKF has its one part. */
    run_result audit = expect_verdict(scene_run(at, "audit", "--json", "KRvKF"), 0, "KRvKF");
    cr_expect(!strstr(audit.err, " made"), "%s", audit.err);
    expect_verdict(scene_run(at, "verify", "KRvKP"), 0, "in 2 of its 24 parts");
    audit = expect_verdict(scene_run(at, "audit", "--json", "KRvKP"), 0, "KRvKP");
    expect_text(audit.err, "2 made");
}
