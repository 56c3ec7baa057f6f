#include "tests/probe/sets.h"

#include <string.h>

static bool same_men(const sitb_position *a, const sitb_position *b) {
    return memcmp(a, b, offsetof(sitb_position, halfmove_clock)) == 0;
}

static sitb_root root_with_twice(sitb_set *set, const sitb_position *position,
                                 const sitb_position *twice) {
    const sitb_position history[] = {*twice, *twice};
    sitb_root root;
    ASSERT_OK(sitb_probe_root(set, position, history, COUNT_OF(history), &root, &error));
    return root;
}

static sitb_position down_the_line(sitb_set *set, sitb_position position, size_t plies) {
    sitb_move line[8];
    size_t length = 0;
    ASSERT_OK(sitb_probe_line(set, &position, NULL, 0, line, plies, &length, &error));
    cr_assert_eq(length, plies);
    for (size_t i = 0; i < plies; i++)
        position = position_after(set, position, line[i]);
    return position;
}

Test(repetition, the_winner_avoids_one_of_its_own_and_one_by_the_reply) {
    sitb_set *set = open_full_set("fairy", 0);
    sitb_position start = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
    for (size_t plies = 1; plies <= 2; plies++) {
        sitb_position twice = down_the_line(set, start, plies);
        sitb_position usual = down_the_line(set, start, 1);
        sitb_root root = root_with_twice(set, &start, &twice);
        cr_assert_eq(root.moves[0].result, SITB_WIN);
        cr_assert(!root.moves[0].repeats);
        for (int i = 0; i < root.move_count; i++) {
            sitb_position after = position_after(set, start, root.moves[i].move);
            if (same_men(&after, &usual))
                cr_assert(root.moves[i].repeats && root.moves[i].result == SITB_WIN);
        }
    }
    sitb_close(set);
}

Test(repetition, one_earlier_visit_changes_nothing) {
    sitb_set *set = open_full_set("fairy", 0);
    sitb_position start = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
    sitb_position once = down_the_line(set, start, 1);
    sitb_root root;
    ASSERT_OK(sitb_probe_root(set, &start, &once, 1, &root, &error));
    sitb_position after = position_after(set, start, root.moves[0].move);
    cr_assert(same_men(&after, &once));
    sitb_close(set);
}

Test(repetition, the_loser_takes_one) {
    sitb_set *set = open_full_set("fairy", 0);
    sitb_position start = position_of(set, "8/8/8/4k3/8/8/1K6/R7 b");
    sitb_root plain;
    ASSERT_OK(sitb_probe_root(set, &start, NULL, 0, &plain, &error));
    sitb_move worst = plain.moves[plain.move_count - 1].move;
    sitb_position twice = position_after(set, start, worst);
    sitb_root root = root_with_twice(set, &start, &twice);
    cr_assert_eq(root.moves[0].move.to, worst.to);
    cr_assert(root.moves[0].repeats && root.moves[0].result == SITB_LOSS);
    cr_assert(root.moves[0].after.game_over && root.moves[0].after.drawn_by == SITB_BY_REPETITION);
    sitb_close(set);
}

Test(repetition, the_third_ends_the_game_with_no_table) {
    for (uint64_t switches = 0; switches <= SITB_REPETITION; switches += SITB_REPETITION) {
        const sitb_rules rules = {"own", .switches = switches};
        sitb_set *set = NULL;
        ASSERT_OK(sitb_open(&(sitb_options){.path = "", .rules = &rules}, &set, &error));
        sitb_position start = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
        const sitb_position history[] = {start, start};
        sitb_root root = {0};
        cr_expect_eq(sitb_probe_root(set, &start, history, 2, &root, NULL),
                     switches ? SITB_OK : SITB_MISSING);
        cr_expect(!switches || (root.answer.game_over && root.answer.result == SITB_DRAW &&
                                root.answer.drawn_by == SITB_BY_REPETITION && !root.move_count));
        sitb_close(set);
    }
}

Test(repetition, where_none_draws_the_history_changes_neither_moves_nor_line) {
    sitb_set *set = open_full_set("classic", 0);
    sitb_position start = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
    sitb_position next = down_the_line(set, start, 1);
    const sitb_position history[] = {start, next, start, next};
    sitb_root plain;
    sitb_root root;
    ASSERT_OK(sitb_probe_root(set, &start, NULL, 0, &plain, &error));
    ASSERT_OK(sitb_probe_root(set, &start, history, 4, &root, &error));
    cr_assert_eq(root.move_count, plain.move_count);
    for (int i = 0; i < root.move_count; i++)
        cr_expect(!root.moves[i].repeats && root.moves[i].move.to == plain.moves[i].move.to);
    sitb_move line[64];
    size_t length = 0;
    ASSERT_OK(sitb_probe_line(set, &start, history, 4, line, COUNT_OF(line), &length, &error));
    cr_expect_eq(length, (size_t)plain.answer.dtm_plies);
    sitb_close(set);
}

/* By full search: whether the winner mates in time without ever meeting `barred`. */
static bool wins_avoiding(sitb_set *set, const sitb_position *position,
                          const sitb_position *barred) {
    sitb_result result = result_of(set, position);
    if (same_men(position, barred) || (result != SITB_WIN && result != SITB_LOSS))
        return false;
    bool winner = result == SITB_WIN;
    sitb_move moves[SITB_MAX_MOVES];
    size_t count = 0;
    ASSERT_OK(sitb_legal_moves(position, moves, &count, &error));
    for (size_t i = 0; i < count; i++) {
        sitb_position after = position_after(set, *position, moves[i]);
        if (wins_avoiding(set, &after, barred) == winner)
            return winner;
    }
    return !winner;
}

Test(repetition, the_winner_sees_one_that_the_count_would_force_later) {
    sitb_set *set = open_full_set("fairy", 0);
    uint64_t seed = 6;
    int traps = 0;
    for (int i = 0; i < 20000; i++) {
        sitb_position start = random_position_of(set, "KRvK", &seed);
        sitb_answer answer = answer_of(set, &start);
        if (answer.result != SITB_WIN || answer.dtm_plies < 7 || answer.dtm_plies > 11)
            continue;
        start.count_limit_plies = 32;
        start.count_plies = 32 - answer.dtm_plies;
        sitb_position twice = down_the_line(set, start, 3 + (size_t)i % 3);
        if (!wins_avoiding(set, &start, &twice))
            continue;
        sitb_position usual = down_the_line(set, start, 1);
        traps += !wins_avoiding(set, &usual, &twice);
        sitb_root root = root_with_twice(set, &start, &twice);
        sitb_position after = position_after(set, start, root.moves[0].move);
        cr_assert(wins_avoiding(set, &after, &twice), "%s", fen_of(&start));
    }
    cr_assert_gt(traps, 20);
    sitb_close(set);
}
