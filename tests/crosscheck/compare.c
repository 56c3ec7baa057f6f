#include "tests/crosscheck/compare.h"

#include "core/fen.h"
#include "probe/api.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"
#include "tests/support/tsv.h"
#include "tools/cli/rule_file.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

void generate_tables(const char *dir, const char *rules, const char *endings) {
    run_result run = run_sitb("generate", "--dir", dir, "--rules", rules, endings);
    cr_assert_eq(run.status, 0, "%s", run.err);
}

static const char *name_of(sit_material material) {
    return sit_material_name(material, test_keep(malloc(SIT_MATERIAL_NAME_BYTES)));
}

const char *const *ending_names(int men) {
    size_t first = sit_material_list(men - 1, NULL, 0);
    size_t count = sit_material_list(men, NULL, 0);
    sit_material *endings = test_keep(calloc(count, sizeof *endings));
    const char **names = test_keep(calloc(count + 1, sizeof *names));
    sit_material_list(men, endings, count);
    for (size_t i = first; i < count; i++)
        names[i - first] = name_of(endings[i]);
    return names;
}

static sitb_set *open_set(const char *dir, const sit_rules *rules) {
    sitb_count_row rows[SIT_MAX_COUNT_ROWS];
    sitb_rules own = {.name = rules->name,
                      .count = rows,
                      .count_rows = (size_t)rules->count_rows,
                      .drawn_material = "",
                      .move_rule_moves = rules->move_rule_plies / 2,
                      .promotion_stalemate = rules->promotion_stalemate,
                      .switches = SITB_WITH_PAWNS * rules->with_pawns |
                                  SITB_EXACT_FORCES * rules->exact_forces |
                                  SITB_STOPS_MOVE_RULE * rules->stops_move_rule |
                                  sit_api_may_attack_switch(rules->may_attack)};
    if (rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE)
        own.switches |= SITB_AUTOMATIC_PROMOTION_STALEMATE;
    for (int i = 0; i < rules->count_rows; i++) {
        const uint8_t *force = rules->count[i].force;
        rows[i] = (sitb_count_row){force[SIT_ROOK],
                                   force[SIT_KNIGHT],
                                   force[SIT_ELEPHANT],
                                   force[SIT_GENERAL],
                                   .limit_moves = rules->count[i].limit_moves,
                                   .pawns = force[SIT_PAWN]};
    }
    for (int i = 0; i < rules->drawn_endings; i++)
        own.drawn_material = test_format("%s %s", own.drawn_material, name_of(rules->drawn[i]));
    sitb_set *set = NULL;
    sitb_error error = {0};
    cr_assert_eq(sitb_open(&(sitb_options){.path = dir, .rules = &own}, &set, &error), SITB_OK,
                 "%s", error.message);
    return set;
}

typedef struct {
    const char *rules_name;
    sit_rules rules;
    sitb_set *set;
    plain_solver *solver;
    uint64_t seed;
    plain_tally tally;
} comparison;

static sitb_answer answer_of(plain_value value) {
    static const sitb_result results[PLAIN_RESULTS] = {SITB_WIN, SITB_CURSED_WIN, SITB_DRAW,
                                                       SITB_BLESSED_LOSS, SITB_LOSS};
    return (sitb_answer){.result = results[value.result],
                         .dtm_plies = value.dtm,
                         .dtz_plies = value.dtz,
                         .dtm_at_clocks_plies = value.dtm_at_clocks};
}

/* What the values that an unknown halfmove clock may have agree on. */
static sitb_answer answer_at_any_halfmove(const comparison *run, const sit_position *position,
                                          plain_clocks clocks) {
    clocks.halfmove = 0;
    sitb_answer all = answer_of(plain_value_at(run->solver, position, clocks));
    while (++clocks.halfmove <= clocks.count_plies + 1 &&
           clocks.halfmove < run->rules.move_rule_plies) {
        sitb_answer one = answer_of(plain_value_at(run->solver, position, clocks));
        if (one.result != all.result)
            all.result = one.result > 0 ? SITB_MAYBE_WIN : SITB_MAYBE_LOSS;
        if (one.dtm_at_clocks_plies != all.dtm_at_clocks_plies)
            all.dtm_at_clocks_plies = SITB_UNKNOWN_DISTANCE;
    }
    return all;
}

static const char *answer_text(const sitb_answer *answer) {
    return test_format("%s (fresh %s), DTM %d, DTZ %d, DTM at the clocks %d",
                       sitb_result_name(answer->result), sitb_result_name(answer->fresh_result),
                       answer->dtm_plies, answer->dtz_plies, answer->dtm_at_clocks_plies);
}

static void compare_at(comparison *run, const sit_position *position, plain_clocks clocks,
                       sitb_result fresh_result) {
    sitb_answer expected = clocks.halfmove == SITB_HALFMOVE_UNKNOWN
                               ? answer_at_any_halfmove(run, position, clocks)
                               : answer_of(plain_value_at(run->solver, position, clocks));
    expected.fresh_result = fresh_result;
    const sit_bitboard *men = position->by_piece;
    const sitb_position asked = {.white = position->by_color[SIT_WHITE],
                                 .black = position->by_color[SIT_BLACK],
                                 .kings = men[SIT_KING],
                                 .rooks = men[SIT_ROOK],
                                 .knights = men[SIT_KNIGHT],
                                 .elephants = men[SIT_ELEPHANT],
                                 .generals = men[SIT_GENERAL],
                                 .pawns = men[SIT_PAWN],
                                 .side_to_move = (int32_t)position->to_move,
                                 .halfmove_clock = clocks.halfmove,
                                 .count_limit_plies = clocks.count_limit_plies,
                                 .count_plies = clocks.count_plies};
    sitb_result result = SITB_UNKNOWN;
    sitb_answer answer = {0};
    sitb_error error;
    char fen[SIT_FEN_BYTES];
    if (sitb_probe_result(run->set, &asked, &result, &error) != SITB_OK ||
        sitb_probe_distances(run->set, &asked, &answer, &error) != SITB_OK)
        cr_assert_fail("%s: %s", sit_fen_write_position(position, fen), error.message);
    if (result != expected.result || answer.result != result ||
        answer.fresh_result != fresh_result || answer.dtm_plies != expected.dtm_plies ||
        answer.dtz_plies != expected.dtz_plies ||
        answer.dtm_at_clocks_plies != expected.dtm_at_clocks_plies)
        cr_assert_fail("%s with halfmove %d and count %d of %d:\nexpected %s\ngot      %s; the "
                       "result alone %s\nunder %s",
                       sit_fen_write_position(position, fen), clocks.halfmove, clocks.count_plies,
                       clocks.count_limit_plies, answer_text(&expected), answer_text(&answer),
                       sitb_result_name(result), run->rules_name);
    run->tally.answers++;
    run->tally.spoiled += result != fresh_result;
    run->tally.open += result == SITB_MAYBE_WIN || result == SITB_MAYBE_LOSS;
    run->tally.detours += answer.dtm_at_clocks_plies > answer.dtm_plies;
}

/* Counts that leave just enough plies for the mate, one or two too few, and plenty. */
static void compare_counts(comparison *run, const sit_position *position, int halfmove,
                           sitb_result fresh_result) {
    plain_clocks clocks = {halfmove < 0 ? 0 : halfmove, 2, 0};
    plain_value value = plain_value_at(run->solver, position, clocks);
    int plies = value.dtm_at_clocks >= 0 ? value.dtm_at_clocks : value.dtm;
    const int plies_to_limit[] = {plies - 2, plies - 1, plies, plies + 40};
    for (int i = 0; i < 4; i++) {
        int least = plies_to_limit[i] > 0 ? plies_to_limit[i] : 1;
        int limit = least + (int)test_random(&run->seed, run->rules.move_rule_plies + 2);
        limit += limit % 2;
        compare_at(run, position, (plain_clocks){halfmove, limit, limit - plies_to_limit[i]},
                   fresh_result);
    }
}

static void compare_clocks(comparison *run, const plain_table *table, const sit_position *position,
                           sitb_result fresh_result) {
    for (int halfmove = SITB_HALFMOVE_UNKNOWN; halfmove <= run->rules.move_rule_plies + 1;
         halfmove++) {
        if (halfmove > 0)
            compare_at(run, position, (plain_clocks){.halfmove = halfmove}, fresh_result);
        if (plain_count_can_run(table))
            compare_counts(run, position, halfmove, fresh_result);
    }
}

static void compare_table(comparison *run, sit_material material, uint32_t one_in) {
    /* The other clocks take about as long as one in this many positions take at fresh clocks. */
    uint32_t clocks_one_in = 16 / one_in;
    if (sit_material_men(material) == 3)
        one_in = clocks_one_in = 1;
    const plain_table *table = plain_solve(run->solver, material);
    clocks_one_in *=
        (uint32_t)(run->rules.move_rule_plies + 3) * (plain_count_can_run(table) ? 5 : 1);
    uint64_t answers_before = run->tally.answers;
    sit_position position;
    for (uint32_t cursor = 0; plain_next(table, &cursor, &position);) {
        if (test_random(&run->seed, one_in))
            continue;
        if (test_random(&run->seed, 2))
            position = sit_position_mirrored(&position);
        if (test_random(&run->seed, 2))
            position = sit_position_color_swapped(&position);
        sitb_result fresh =
            answer_of(plain_value_at(run->solver, &position, (plain_clocks){0})).result;
        compare_at(run, &position, (plain_clocks){0}, fresh);
        if (!test_random(&run->seed, clocks_one_in * (fresh == SITB_DRAW ? 8 : 1)))
            compare_clocks(run, table, &position, fresh);
    }
    cr_assert_gt(run->tally.answers - answers_before, 100000);
}

plain_tally expect_plain_values(const char *dir, const char *rules, const char *const *names,
                                uint32_t one_in) {
    comparison run = {.rules_name = strchr(rules, '/') ? test_read_file(rules, NULL) : rules};
    cr_assert_eq(rule_set_load(rules, &run.rules, NULL), SIT_OK);
    run.set = open_set(dir, &run.rules);
    run.solver = plain_solver_new(&run.rules);
    for (; *names; names++)
        compare_table(&run, test_material(*names), one_in);
    plain_solver_free(run.solver);
    sitb_close(run.set);
    return run.tally;
}

void expect_known_stats(const char *dir, const char *rules, const char *name) {
    expect_stats_in("stats.tsv", rules, dir, rules, name);
}

void expect_stats_in(const char *file, const char *key, const char *dir, const char *rules,
                     const char *name) {
    static const char *const fields[] = {"win",  "cursed_win", "draw",   "blessed_loss",
                                         "loss", "max_dtm",    "max_dtz"};
    run_result run = run_sitb("stats", "--json", "--dir", dir, "--rules", rules, name);
    cr_assert_eq(run.status, 0, "%s", run.err);
    json_t *stats = json_loads(run.out, 0, NULL);
    cr_assert_not_null(stats, "%s", run.out);
    cr_expect_str_eq(json_string_value(json_object_get(stats, "material")), name);
    cr_expect_str_eq(json_string_value(json_object_get(stats, "rules")), key);
    tsv data = tsv_read(file);
    int rows_found = 0;
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        if (strcmp(cell[0], key) != 0 || strcmp(cell[1], name) != 0)
            continue;
        rows_found++;
        const json_t *side = json_object_get(stats, *cell[2] == 'w' ? "white" : "black");
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
            const json_t *field = json_object_get(side, fields[i]);
            long long value = json_is_null(field) ? -1 : json_integer_value(field);
            cr_expect(field && value == tsv_number(cell[3 + i]), "%s %s %s: %s is %lld, not %s",
                      rules, name, cell[2], fields[i], value, cell[3 + i]);
        }
    }
    cr_expect_eq(rows_found, 2, "%s %s", rules, name);
    json_decref(stats);
}
