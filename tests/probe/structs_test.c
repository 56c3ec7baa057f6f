/* The structs that callers fill: what they mean, and that no content crashes a call. */
#include "tests/probe/sets.h"
#include "tests/support/scene.h"

static sitb_set *open_rules(const sitb_rules *rules) {
    sitb_set *set = NULL;
    ASSERT_OK(sitb_open(&(sitb_options){.path = "", .rules = rules}, &set, &error));
    return set;
}

/* The limit of the count that the lone black king's move finds running, or 0. */
static int count_limit_in(const sitb_rules *rules, const char *fen) {
    sitb_set *set = open_rules(rules);
    sitb_position position = position_of(set, fen);
    sitb_move move;
    ASSERT_OK(sitb_parse_move(&position, "Kg8", &move, &error));
    int plies = position_after(set, position, move).count_limit_plies;
    sitb_close(set);
    return plies;
}

Test(structs, switches_and_row_pawns_decide_which_count_starts) {
    const sitb_count_row rows[] = {{.rooks = 1, .pawns = 1, .limit_moves = 5},
                                   {.rooks = 1, .limit_moves = 7}};
    const char *const fens[] = {"7k/8/8/8/8/8/8/RK6 b", "7k/8/8/8/8/P7/8/RK6 b",
                                "7k/8/8/8/8/N7/8/RK6 b"};
    const struct {
        uint64_t switches;
        int plies[3];
    } cases[] = {{0, {14, 0, 14}},
                 {SITB_WITH_PAWNS, {14, 10, 14}},
                 {SITB_EXACT_FORCES, {14, 0, 0}},
                 {SITB_WITH_PAWNS | SITB_EXACT_FORCES, {14, 10, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(fens); k++) {
            sitb_rules rules = {"own", rows, COUNT_OF(rows), .switches = cases[i].switches};
            cr_expect_eq(count_limit_in(&rules, fens[k]), cases[i].plies[k], "%zu, %zu", i, k);
        }
}

Test(structs, each_switch_finds_the_tables_of_the_rule_file_that_says_the_same) {
    const sitb_count_row row = {.rooks = 1, .pawns = 1, .limit_moves = 9};
    const char *const lines[] = {"[count]\nwith_pawns = yes",
                                 "[count]\nexact_forces = yes",
                                 "[count]\nstops_move_rule = yes",
                                 "[draws]\npromotion_stalemate = automatic",
                                 "[promotion]\nmay_attack = after_step",
                                 "[promotion]\nmay_attack = yes"};
    const uint64_t switches[] = {SITB_WITH_PAWNS,
                                 SITB_EXACT_FORCES,
                                 SITB_STOPS_MOVE_RULE,
                                 SITB_AUTOMATIC_PROMOTION_STALEMATE,
                                 SITB_MAY_ATTACK_AFTER_STEP,
                                 SITB_MAY_ATTACK};
    for (size_t made = 0; made < COUNT_OF(lines); made++) {
        scene at = scene_new(test_format(
            "base = unlimited\n[count]\nRP = 9\n[draws]\nmove_rule = 50\n%s\n", lines[made]));
        scene_make(at, "KNvK");
        const char *folder = scene_file(at, "");
        for (size_t asked = 0; asked < COUNT_OF(switches); asked++) {
            sitb_rules rules = {"own", &row, 1, .move_rule_moves = 50, .switches = switches[asked]};
            sitb_set *set = NULL;
            ASSERT_OK(sitb_open(&(sitb_options){.path = folder, .rules = &rules}, &set, &error));
            cr_expect_eq(sitb_most_men(set), asked == made ? 3 : 0, "%zu, %zu", made, asked);
            sitb_close(set);
        }
    }
    sitb_set *set = NULL;
    sitb_rules unknown = {"own", .switches = 2 * SITB_MAY_ATTACK};
    cr_expect_eq(sitb_open(&(sitb_options){.path = "", .rules = &unknown}, &set, NULL),
                 SITB_BAD_ARGUMENT);
}

Test(structs, a_position_carries_may_attack_to_the_calls_without_a_set) {
    const uint32_t switches[] = {0, SITB_MAY_ATTACK_AFTER_STEP, SITB_MAY_ATTACK};
    /* The second allows the check by a step, and only the third the attack in place. */
    const char *const checks[] = {"e5d4=F+", "e5=F"};
    for (size_t rule = 0; rule < COUNT_OF(switches); rule++) {
        const sitb_rules rules = {"own", .switches = switches[rule]};
        sitb_set *set = NULL;
        ASSERT_OK(sitb_open(&(sitb_options){.path = "", .rules = &rules}, &set, &error));
        for (size_t i = 0; i < COUNT_OF(checks); i++) {
            sitb_position position = position_of(set, "8/8/8/4P3/5n2/2k5/8/7K w");
            sitb_move move = {36, i ? 36 : 27, true, 0};
            char san[SITB_MOVE_BYTES] = "";
            sitb_status expected = rule > i ? SITB_OK : SITB_ILLEGAL_MOVE;
            cr_expect_eq(sitb_parse_move(&position, checks[i], &move, NULL), expected);
            cr_expect_eq(sitb_write_san(&position, move, san, NULL), expected);
            cr_expect_str_eq(san, expected ? "" : checks[i]);
            position.may_attack = 0;
            cr_expect_eq(sitb_play(set, &position, move, NULL), expected);
            cr_expect_eq(position.may_attack, expected ? 0 : switches[rule]);
        }
        sitb_close(set);
    }
}

Test(structs, a_bad_history_entry_is_refused_unless_it_has_other_men) {
    sitb_set *set = open_full_set("fairy", 0);
    const sitb_position position = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
    sitb_position history[] = {position, position, {.white = 1, .side_to_move = 1 << 28}};
    history[0].side_to_move = 1 << 28;
    history[1].knights = history[1].kings;
    history[1].kings = 0;
    const sitb_status statuses[] = {SITB_ILLEGAL_POSITION, SITB_ILLEGAL_POSITION, SITB_OK};
    for (size_t i = 0; i < COUNT_OF(history); i++) {
        sitb_root root;
        sitb_move line[2];
        size_t length = 0;
        cr_expect_eq(sitb_probe_root(set, &position, &history[i], 1, &root, NULL), statuses[i]);
        cr_expect_eq(sitb_probe_line(set, &position, &history[i], 1, line, 2, &length, NULL),
                     statuses[i]);
    }
    sitb_close(set);
}

/* Sets one 32-bit part to a value at some edge, or flips one bit. */
static void spoil(void *fields, size_t bytes, uint64_t *seed) {
    const int32_t edges[] = {0, 1, 2, -1, -2, 255, 1000000, 1000001, 1 << 28, INT32_MAX, INT32_MIN};
    unsigned char *at = fields;
    if (test_random(seed, 2))
        memcpy(at + 4 * test_random(seed, bytes / 4), &edges[test_random(seed, COUNT_OF(edges))],
               4);
    else
        at[test_random(seed, bytes)] ^= 1U << test_random(seed, 8);
}

static void call_everything(sitb_set *set, sitb_position position, const sitb_position *earlier,
                            sitb_move move) {
    sitb_result result;
    sitb_root root;
    sitb_move moves[SITB_MAX_MOVES];
    size_t count = 0;
    bool in_check = false;
    char text[SITB_FEN_BYTES];
    sitb_probe_result(set, &position, &result, NULL);
    sitb_probe_root(set, &position, earlier, 1, &root, NULL);
    sitb_probe_line(set, &position, earlier, 1, moves, 2, &count, NULL);
    sitb_legal_moves(&position, moves, &count, NULL);
    sitb_in_check(&position, &in_check, NULL);
    sitb_write_uci(&position, move, text, NULL);
    sitb_write_san(&position, move, text, NULL);
    sitb_play(set, &position, move, NULL);
}

Test(structs, no_position_or_move_crashes_a_call_and_each_fen_written_can_be_read) {
    sitb_set *set = open_full_set("fairy", 0);
    const char *const endings[] = {"KRvK", "KPvK", "KRvKS"};
    uint64_t seed = 31;
    int accepted = 0;
    for (int i = 0; i < 3000; i++) {
        sitb_position pair[2];
        pair[0] = pair[1] = random_position_of(set, endings[i % 3], &seed);
        sitb_move moves[SITB_MAX_MOVES] = {0};
        size_t count = 0;
        ASSERT_OK(sitb_legal_moves(&pair[0], moves, &count, &error));
        for (int times = i % 4; times >= 0; times--)
            spoil(pair, sizeof pair, &seed);
        if (i % 2)
            spoil(moves, sizeof *moves, &seed);
        call_everything(set, pair[0], &pair[1], moves[0]);
        sitb_answer answer;
        if (sitb_probe_distances(set, &pair[0], &answer, NULL) == SITB_OK) {
            cr_assert_eq(position_of(set, fen_of(&pair[0])).white, pair[0].white);
            accepted++;
        }
    }
    cr_assert(accepted > 300 && accepted < 2700, "%d", accepted);
    sitb_position late = position_of(set, "7k/8/6K1/8/8/8/8/R7 w");
    late.fullmove = 1000001;
    cr_assert_eq(position_of(set, fen_of(&late)).fullmove, 1000000);
    sitb_close(set);
}

Test(structs, no_number_in_a_rule_set_crashes_a_call) {
    uint64_t seed = 32;
    int accepted = 0;
    for (int i = 0; i < 60; i++) {
        sitb_count_row row = {.rooks = 1, .limit_moves = 16};
        sitb_rules rules = {"own", &row, 1, .move_rule_moves = 50};
        if (i % 2)
            spoil(&row, sizeof row, &seed);
        else
            spoil(&rules.move_rule_moves, 16, &seed);
        sitb_set *set = NULL;
        if (sitb_open(&(sitb_options){.path = "", .rules = &rules}, &set, NULL) != SITB_OK)
            continue;
        sitb_position position = position_of(set, "7k/8/8/8/8/8/8/RK6 b");
        call_everything(set, position, &position, (sitb_move){.from = 63, .to = 62});
        sitb_close(set);
        accepted++;
    }
    cr_assert(accepted > 0 && accepted < 60, "%d", accepted);
}
