/* Pricing goals and choosing among them. Nothing here is solved. */
#include "gen/jobs/choice.h"
#include "core/fen.h"
#include "gen/jobs/estimate.h"
#include "gen/jobs/goal_run.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>

#define SIX_MEN "8/5k2/8/4KN2/4F3/p7/8/f7 b"
#define BLOCKED "7P/7P/8/p1k5/P7/2K5/8/7p w"
#define ROOKS "8/3k4/8/1Pr5/p3KR2/P7/8/8 b"

static sit_generate_options options_for(const char *rules, const char *path_list) {
    return (sit_generate_options){.dir = test_temp_dir(),
                                  .path_list = path_list,
                                  .rules = sit_rules_builtin(rules),
                                  .memory_bytes = 1ULL << 40};
}

static sit_goal goal_of(const sit_rules *rules, const char *fen) {
    sit_state state;
    sit_error error;
    cr_assert_eq(sit_fen_parse(fen, rules, &state, &error), SIT_OK, "%s", error.message);
    return sit_goal_of(rules, &state);
}

static void expect_near(double found, double wanted, const char *what) {
    cr_expect_leq(fabs(found - wanted), 0.02 * wanted, "%s: %g, not %g", what, found, wanted);
}

Test(choice, a_walk_prices_a_goal_as_its_plan_does) {
    const char *const fens[] = {SIX_MEN, BLOCKED, ROOKS, "8/8/8/8/8/2k5/8/R3KRN1 w - 200 3 50",
                                "8/8/8/8/8/2k5/8/RF2KSN1 w - 200 3 50"};
    const char *const rules[] = {"classic", "fairy", "federation", "cutechess"};
    for (int i = 0; i < 20; i++) {
        sit_goal_run run = {
            .tables = {.options = options_for(rules[i / 5], NULL), .only_plans = true}};
        const sit_generate_options *options = &run.tables.options;
        sit_goal goal = goal_of(options->rules, fens[i % 5]);
        sit_error error;
        cr_assert_eq(sit_goal_run_prepare(&run, &goal, 1, SIT_DEFAULT_METRICS, &error), SIT_OK);
        sit_closure *closure = NULL;
        uint32_t node = 0;
        cr_assert_eq(sit_closure_open(options, SIT_DEFAULT_METRICS | sit_goal_metrics(&goal),
                                      &closure, &error),
                     SIT_OK);
        cr_assert_eq(sit_closure_node(closure, &goal, &node, &error), SIT_OK);
        const sit_bill *bill = sit_closure_begin(closure);
        for (sit_closure_enter(closure, node); !sit_closure_is_complete(closure);)
            cr_assert_eq(sit_closure_expand(closure, &error), SIT_OK);
        const char *what = test_format("%s %s", rules[i / 5], fens[i % 5]);
        expect_near(bill->tables.seconds + bill->parts.seconds, run.seconds, what);
        expect_near(bill->tables.bytes + bill->parts.bytes, (double)run.file_bytes, what);
        expect_near(sit_least_memory_bytes(bill->memory), (double)run.least_memory_bytes, what);
        sit_closure_close(closure);
        sit_goal_run_free(&run);
    }
}

/* One part of KRNvKRN would take 100 GB. */
Test(choice, no_position_of_six_men_needs_more_memory_than_a_workstation_has) {
    const char *const fens[] = {"4k3/8/8/8/8/8/RN6/4K1rn w", "4k3/r7/p7/8/8/7P/1R6/4K3 w",
                                "4k1n1/8/8/8/8/7P/1RS5/4K3 b", "4k1f1/8/8/8/8/7P/1RS5/4K3 b",
                                SIX_MEN};
    for (int i = 0; i < 5; i++) {
        sit_goal_run run = {.tables = {.options = options_for("fairy", NULL), .only_plans = true}};
        run.tables.options.threads = 2;
        sit_goal goal = goal_of(run.tables.options.rules, fens[i]);
        cr_assert_eq(sit_goal_run_prepare(&run, &goal, 1, SIT_DEFAULT_METRICS, NULL), SIT_OK);
        cr_expect_lt(run.least_memory_bytes, 12ULL << 30, "%s", fens[i]);
        cr_expect_eq(goal.whole, i < 4, "%s", fens[i]);
        sit_goal_run_free(&run);
    }
}

static void add_plies(sit_demand *demand, const char *fen, int plies) {
    while (plies-- > 0)
        cr_assert_eq(sit_demand_add(demand, goal_of(sit_rules_builtin("fairy"), fen), NULL),
                     SIT_OK);
}

static double seconds_for(const char *fen) {
    const sit_rules *rules = sit_rules_builtin("fairy");
    sit_goal goal = goal_of(rules, fen);
    sit_estimator *estimator = sit_estimator_new(SIT_PATIENT_NODES);
    sit_estimate estimate = sit_estimate_goals(estimator, test_tables_dir(), rules, &goal, 1);
    sit_estimator_free(estimator);
    cr_assert_eq(estimate.kind, SIT_ESTIMATE_FULL);
    return estimate.cost.seconds;
}

/* A letter for each step: left, there or chosen. */
static const char *choose(const sit_demand *demand, double seconds, uint64_t memory_bytes) {
    sit_generate_options options = options_for("fairy", test_tables_dir());
    sit_chooser chooser;
    sit_error error;
    sit_allowance allowance = sit_allowance_of(memory_bytes);
    allowance.most.seconds = seconds;
    cr_assert_eq(sit_chooser_open(&chooser, demand, &options, SIT_DEFAULT_METRICS, &error), SIT_OK);
    cr_assert_eq(sit_choose(&chooser, &allowance, &error), SIT_OK);
    cr_expect_leq(chooser.tables.seconds + chooser.parts.seconds, seconds);
    char *letters = test_keep(calloc(demand->count + 1, 1));
    for (size_t i = 0; i < demand->count; i++)
        letters[i] = "ltc"[chooser.states[i]];
    sit_chooser_close(&chooser);
    return letters;
}

Test(choice, takes_what_judges_most_for_its_cost) {
    double one = 1.01 * fmax(seconds_for(SIX_MEN), seconds_for(BLOCKED));
    for (int first_is_long = 0; first_is_long < 2; first_is_long++) {
        sit_demand demand = {0};
        add_plies(&demand, SIX_MEN, first_is_long ? 100 : 1);
        add_plies(&demand, "8/5k2/8/4KN2/4F3/8/8/8 w", 5);
        sit_demand_end_game(&demand);
        add_plies(&demand, BLOCKED, first_is_long ? 1 : 100);
        sit_demand_end_game(&demand);
        cr_expect_str_eq(choose(&demand, one, UINT64_MAX), first_is_long ? "ctl" : "ltc");
        cr_expect_str_eq(choose(&demand, 2 * one, UINT64_MAX), "ctc");
        cr_expect_str_eq(choose(&demand, 1e-3, UINT64_MAX), "ltl");
        cr_expect_str_eq(choose(&demand, 2 * one, 1 << 20), "ltl");
        free(demand.stays);
    }
}

Test(choice, what_follows_a_chosen_position_is_free) {
    sit_demand demand = {0};
    add_plies(&demand, SIX_MEN, 10);
    sit_demand_end_game(&demand);
    /* The same men, mirrored, with the pawn a step on. */
    add_plies(&demand, "8/2k5/8/2NK4/3F4/8/7p/7f w", 1);
    sit_demand_end_game(&demand);
    cr_expect_str_eq(choose(&demand, 1.001 * seconds_for(SIX_MEN), UINT64_MAX), "cc");
    free(demand.stays);
}

Test(choice, dth_is_needed_only_where_the_count_can_outlast_the_move_rule) {
    const struct {
        const char *rules, *clocks;
        bool needed;
    } rows[] = {{"fairy", "w - 200 3 50", true},
                {"fairy", "w - 32 3 50", false},
                {"fairy", "w - 32 3 50 hmvc 90;", true},
                {"fairy", "w - - 90 50", true},
                {"fairy", "w - - 0 50", false},
                {"cutechess", "w - 200 3 50", false}, /* has it unasked */
                {"classic", "w - 200 3 50", false}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        cr_expect_eq(goal_of(sit_rules_builtin(rows[i].rules),
                             test_format("8/8/8/8/8/2k5/8/R3KRN1 %s", rows[i].clocks))
                         .needs_dth,
                     rows[i].needed, "row %zu", i);
}

Test(choice, an_estimate_stops_when_its_credit_does) {
    const sit_rules *rules = sit_rules_builtin("fairy");
    sit_goal goal = goal_of(rules, "8/8/3k1p1p/FK3PpP/6P1/8/8/8 w");
    sit_estimator *estimator = sit_estimator_new(SIT_BRIEF_NODES);
    sit_estimate brief = sit_estimate_goals(estimator, test_tables_dir(), rules, &goal, 1);
    sit_estimator_free(estimator);
    cr_expect_eq(brief.kind, SIT_ESTIMATE_AT_LEAST);
    cr_expect_gt(brief.cost.seconds, 0);
    cr_expect_lt(brief.cost.seconds, seconds_for("8/8/3k1p1p/FK3PpP/6P1/8/8/8 w"));
}
