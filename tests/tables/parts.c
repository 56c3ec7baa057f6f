/* Parts come back from their files as they went in. */
#include "tests/support/parts.h"
#include "tables/file/table.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>

enum { WDL = 1 << SIT_WDL, DTM = 1 << SIT_DTM, DTZ = 1 << SIT_DTZ };

static test_part_files *open_new(const char *rules) {
    return test_open_part_files(
        (sit_generate_options){.dir = test_temp_dir(), .rules = sit_rules_builtin(rules)});
}

static void true_round_trip(const char *rules, const char *fen) {
    test_part_files *opened = open_new(rules);
    sit_part part = test_part_of(fen);
    bool has_dtz = opened->options.rules->move_rule_plies;
    for (sit_metric metric = has_dtz ? SIT_DTZ : SIT_DTM; metric > SIT_WDL; metric--) {
        unsigned metrics = 1U << metric | (has_dtz && metric == SIT_DTM ? 0 : WDL);
        sit_solved_part solved =
            test_true_part(test_tables_dir(), opened->options.rules, &part, metric, metrics);
        test_add_parts(opened, metric, &solved, 1);
        test_expect_part(opened, metric, &solved);
        if (metrics & WDL)
            test_expect_part(opened, SIT_WDL, &solved);
        test_free_part(&solved);
    }
    cr_expect_eq(test_found_metrics(opened, &part), WDL | DTM | (has_dtz ? DTZ : 0));
    test_close_part_files(opened);
}

Test(parts, true_scores_come_back) {
    true_round_trip("classic", "4k3/8/8/1p6/8/8/8/R3K3 w");
    true_round_trip("fairy", "4k3/8/8/1p6/8/8/8/R3K3 w");
    true_round_trip("fairy", "4k3/8/8/1p6/8/8/8/S3K3 w");
    true_round_trip("classic", "4k3/8/8/1p6/8/8/8/F3K3 w");
}

/* Scores that have some order to them. One placement of the pieces in `rarity` has any. */
typedef struct {
    unsigned rarity, longest_moves;
    bool has_cursed;
} pattern;

static sit_score patterned_score(void *context, const sit_position *position) {
    const pattern *shape = context;
    uint64_t pieces = sit_occupied(position) ^ position->by_piece[SIT_KING];
    unsigned hash = (unsigned)(pieces * 0x9E3779B97F4A7C15ULL >> 40);
    unsigned white = (unsigned)sit_king_square(position, SIT_WHITE);
    unsigned black = (unsigned)sit_king_square(position, SIT_BLACK);
    if (hash % shape->rarity || (black + hash) % 5 == 0)
        return SIT_SCORE_DRAW;
    unsigned kind = (white / 8 + black / 16 + position->to_move) % 8;
    int moves = (int)((hash + 3 * white + black / 4) % shape->longest_moves);
    if (kind < 2 && shape->has_cursed)
        return kind ? SIT_SCORE_CURSED : SIT_SCORE_BLESSED;
    return (sit_score)(kind < 5 ? sit_win_in(2 * moves + 1) : sit_loss_in(2 * moves));
}

static sit_solved_part patterned(const char *fen, pattern shape, unsigned metrics) {
    sit_part part = test_part_of(fen);
    return test_score_part(&part, metrics, patterned_score, &shape);
}

static const char *const sizes[] = {"4k3/8/pp6/8/8/PPP5/8/4K3 w", "4k3/8/pp6/8/8/PPP5/8/F3K3 w",
                                    "f3k3/8/pp6/8/8/PPP5/8/F3K3 w"};

Test(parts, every_method_gives_its_scores_back) {
    const pattern shapes[] = {{1, 30, true}, {1, 400, false}, {40, 9, true}, {1, 1, false}};
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++)
        for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
            sit_solved_part solved = patterned(sizes[size], shapes[i], 0);
            for (int way = 0; way < 4; way++) {
                test_part_files *opened = open_new(i % 2 ? "classic" : "fairy");
                sit_metric metric = way % 2 ? SIT_DTZ : SIT_DTM;
                /* With no results beside them, distances keep their signs. */
                solved.metrics = 1U << metric | (way < 2 ? WDL : 0);
                test_add_parts(opened, metric, &solved, 1);
                test_expect_part(opened, metric, &solved);
                test_close_part_files(opened);
            }
            test_free_part(&solved);
        }
}

static char *bytes_made(sit_generate_options options, const sit_solved_part *solved, size_t *size) {
    options.dir = test_temp_dir();
    options.rules = sit_rules_builtin("classic");
    test_part_files *opened = test_open_part_files(options);
    test_add_parts(opened, SIT_DTM, solved, 1);
    test_close_part_files(opened);
    return test_read_file(test_format("%s/classic/KNFPvKP.dtm", options.dir), size);
}

Test(parts, bytes_do_not_depend_on_threads_or_instructions) {
    sit_solved_part solved =
        patterned("4k3/8/p7/8/8/P7/8/NF2K3 w", (pattern){2, 30, true}, WDL | DTM);
    size_t size[2];
    char *first = bytes_made((sit_generate_options){.isa = "portable"}, &solved, &size[0]);
    char *second = bytes_made((sit_generate_options){.threads = 3}, &solved, &size[1]);
    cr_assert(size[0] == size[1] && memcmp(first, second, size[0]) == 0);
    test_free_part(&solved);
}

Test(parts, a_drawn_part_costs_a_few_bytes) {
    test_part_files *opened = open_new("classic");
    sit_material material = test_part_of("4k3/8/p7/8/8/P7/8/NF2K3 w").material;
    enum { COUNT = 1000 };
    static sit_part list[COUNT];
    static sit_solved_part solved[COUNT];
    cr_assert_geq(sit_part_list(material, list, COUNT), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        solved[i].metrics = WDL;
        for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
            cr_assert_eq(sit_part_scores_open(&solved[i].side[side], test_score_room(), &list[i],
                                              side, SIT_WDL, NULL),
                         SIT_OK);
    }
    cr_expect_leq(test_add_parts(opened, SIT_WDL, solved, COUNT - 1), 5 * COUNT);
    test_part_files *again = test_open_part_files(opened->options);
    for (size_t i = 0; i < COUNT; i++)
        cr_expect_eq(test_found_metrics(again, &list[i]), i < COUNT - 1 ? WDL : 0);
    test_expect_part(again, SIT_WDL, &solved[0]);
    for (size_t i = 0; i < COUNT; i++)
        test_free_part(&solved[i]);
    test_close_part_files(again);
    test_close_part_files(opened);
}
