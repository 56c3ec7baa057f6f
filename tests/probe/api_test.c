/* Opening sets, checking arguments, and the calls that need no tables. */
#include "tests/probe/sets.h"

#include <string.h>

/* Programs built against one release must run with the next. */
Test(api, structs_keep_their_sizes) {
    cr_assert_eq(sizeof(sitb_error), 1056);
    cr_assert_eq(sizeof(sitb_count_row), 16);
    cr_assert_eq(sizeof(sitb_position), 96);
    cr_assert_eq(sizeof(sitb_move), 4);
    cr_assert_eq(sizeof(sitb_answer), 40);
    cr_assert_eq(sizeof(sitb_root_move), 72);
    cr_assert_eq(sizeof(sitb_root), 80 + SITB_MAX_MOVES * 72);
    cr_assert_eq(sizeof(sitb_options), 4 * sizeof(void *) + 64);
    cr_assert_eq(sizeof(sitb_rules), 4 * sizeof(void *) + 72);
}

Test(api, two_sets_stand_side_by_side_and_close_in_any_order) {
    for (int first_closed = 0; first_closed < 2; first_closed++) {
        sitb_set *sets[] = {open_full_set("classic", 0), open_full_set("unlimited", 0)};
        const sitb_result results[] = {SITB_DRAW, SITB_WIN};
        sitb_position position = position_of(sets[0], "7k/8/8/n7/8/8/8/R3K3 w");
        for (int i = 0; i < 2; i++)
            cr_assert_eq(result_of(sets[i], &position), results[i]);
        sitb_close(sets[first_closed]);
        cr_assert_eq(result_of(sets[!first_closed], &position), results[!first_closed]);
        sitb_close(sets[!first_closed]);
    }
}

static const sitb_count_row classic_count[] = {{.rooks = 1, .limit_moves = 16},
                                               {.elephants = 1, .generals = 1, .limit_moves = 44},
                                               {.knights = 1, .generals = 1, .limit_moves = 64}};

Test(api, a_rules_struct_finds_only_the_tables_of_the_same_rules) {
    sitb_rules rules = {.name = "classic",
                        .count = classic_count,
                        .count_rows = COUNT_OF(classic_count),
                        .drawn_material = " KRvKFS  knvkr"};
    const sitb_status statuses[] = {SITB_OK, SITB_MISSING};
    for (int changed = 0; changed < 2; changed++) {
        rules.move_rule_moves = 50 * changed;
        sitb_set *set = NULL;
        ASSERT_OK(
            sitb_open(&(sitb_options){.path = test_tables_dir(), .rules = &rules}, &set, &error));
        sitb_position position = position_of(set, "7k/8/8/6K1/8/8/8/R7 w");
        sitb_result result;
        cr_assert_eq(sitb_probe_result(set, &position, &result, NULL), statuses[changed]);
        sitb_close(set);
    }
}

Test(api, bad_options_are_refused_with_the_cause) {
    const sitb_count_row endless = {.rooks = 1, .limit_moves = 65536 + 16};
    const struct {
        sitb_options options;
        const char *cause;
    } rows[] = {
        {{.rules_name = "fairy"}, "NULL"},
        {{.path = "", .rules_name = "makruk"}, "makruk"},
        {{.path = "", .reserved = {[6] = 1}}, "reserved"},
        {{.path = "", .flags = 2}, "reserved"},
        {{.path = "", .rules_name = "fairy", .rules = &(sitb_rules){.name = "a"}}, "not both"},
        {{.path = "", .rules = &(sitb_rules){0}}, "name"},
        {{.path = "", .rules = &(sitb_rules){.name = "../a"}}, "'/'"},
        {{.path = "", .rules = &(sitb_rules){.name = "a", .count_rows = 1}}, "rows"},
        {{.path = "", .rules = &(sitb_rules){.name = "a", .count = &endless, .count_rows = 1}},
         "limit"},
        {{.path = "", .rules = &(sitb_rules){.name = "a", .move_rule_moves = -1}}, "move rule"},
        {{.path = "", .rules = &(sitb_rules){.name = "a", .drawn_material = "KXvK"}}, "KXvK"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sitb_set *set = NULL;
        sitb_error error;
        cr_assert_eq(sitb_open(&rows[i].options, &set, &error), SITB_BAD_ARGUMENT, "row %zu", i);
        cr_assert(strstr(error.message, rows[i].cause), "%s", error.message);
        cr_assert_null(set);
    }
}

Test(api, positions_that_break_the_rules_are_refused) {
    sitb_set *set = open_full_set("fairy", 0);
    const sitb_position legal = position_of(set, "7k/8/8/n7/8/8/8/R3K3 w");
    sitb_position bad[] = {legal, legal, legal, legal, legal, legal, {0}};
    bad[0].side_to_move = 2;
    bad[1].knights |= legal.rooks;
    bad[2].white |= legal.black;
    bad[3].halfmove_clock = SITB_HALFMOVE_UNKNOWN;
    bad[4].count_limit_plies = 32;
    bad[5].pawns = legal.rooks;
    bad[5].rooks = 0;
    sitb_result result;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_eq(sitb_probe_result(set, &bad[i], &result, NULL), SITB_ILLEGAL_POSITION);
    bad[0] = legal;
    bad[1] = legal;
    bad[0].reserved[1] = 1;
    bad[1].may_attack = 1;
    cr_assert_eq(sitb_probe_result(set, &bad[0], &result, NULL), SITB_BAD_ARGUMENT);
    cr_assert_eq(sitb_probe_result(set, &bad[1], &result, NULL), SITB_BAD_ARGUMENT);
    cr_assert_eq(sitb_probe_result(NULL, &legal, &result, NULL), SITB_BAD_ARGUMENT);
    cr_assert_eq(sitb_probe_result(set, NULL, &result, NULL), SITB_BAD_ARGUMENT);
    cr_assert_eq(sitb_probe_result(set, &legal, NULL, NULL), SITB_BAD_ARGUMENT);
    sitb_close(set);
}

Test(api, a_game_can_be_followed_in_text) {
    sitb_set *set = open_full_set("classic", 0);
    sitb_position position = position_of(set, "4k3/3r4/2K5/8/3R4/8/8/8[] w - - 7 1");
    sitb_move move;
    char text[SITB_MOVE_BYTES];
    cr_assert_eq(sitb_parse_move(&position, "Rd8", &move, NULL), SITB_ILLEGAL_MOVE);
    ASSERT_OK(sitb_parse_move(&position, "Rxd7", &move, &error));
    ASSERT_OK(sitb_write_uci(&position, move, text, &error));
    cr_assert_str_eq(text, "d4d7");
    ASSERT_OK(sitb_write_san(&position, move, text, &error));
    cr_assert_str_eq(text, "Rxd7");
    ASSERT_OK(sitb_play(set, &position, move, &error));
    cr_assert_str_eq(fen_of(&position), "4k3/3R4/2K5/8/8/8/8/8[] b - 32 0 1");
    cr_assert_eq(position.halfmove_clock, 0);
    cr_assert_eq(sitb_play(set, &position, move, NULL), SITB_ILLEGAL_MOVE);

    position = position_of(set, "R6k/8/6K1/8/8/8/8/8[] b - 32 32 1");
    bool in_check = false;
    ASSERT_OK(sitb_in_check(&position, &in_check, &error));
    cr_assert(in_check);
    cr_assert_eq(position.halfmove_clock, SITB_HALFMOVE_UNKNOWN);
    sitb_close(set);
}
