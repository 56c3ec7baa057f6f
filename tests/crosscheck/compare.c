#include "tests/crosscheck/compare.h"

#include "core/fen.h"
#include "probe/sitb.h"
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
                      .promotion_stalemate = rules->promotion_stalemate};
    for (int i = 0; i < rules->count_rows; i++) {
        const uint8_t *force = rules->count[i].force;
        rows[i] = (sitb_count_row){force[SIT_ROOK], force[SIT_KNIGHT], force[SIT_ELEPHANT],
                                   force[SIT_GENERAL], .limit_moves = rules->count[i].limit_moves};
    }
    for (int i = 0; i < rules->drawn_endings; i++)
        own.drawn_material = test_format("%s %s", own.drawn_material, name_of(rules->drawn[i]));
    sitb_set *set = NULL;
    sitb_error error = {0};
    cr_assert_eq(sitb_open(&(sitb_options){.path = dir, .rules = &own}, &set, &error), SITB_OK,
                 "%s", error.message);
    return set;
}

static void compare_position(sitb_set *set, const sit_position *position, plain_value expected) {
    static const sitb_result results[PLAIN_RESULTS] = {SITB_WIN, SITB_CURSED_WIN, SITB_DRAW,
                                                       SITB_BLESSED_LOSS, SITB_LOSS};
    const sit_bitboard *men = position->by_piece;
    const sitb_position asked = {.white = position->by_color[SIT_WHITE],
                                 .black = position->by_color[SIT_BLACK],
                                 .kings = men[SIT_KING],
                                 .rooks = men[SIT_ROOK],
                                 .knights = men[SIT_KNIGHT],
                                 .elephants = men[SIT_ELEPHANT],
                                 .generals = men[SIT_GENERAL],
                                 .pawns = men[SIT_PAWN],
                                 .side_to_move = (int32_t)position->to_move};
    sitb_result result = SITB_UNKNOWN;
    sitb_answer answer = {0};
    sitb_error error;
    char fen[SIT_FEN_BYTES];
    if (sitb_probe_result(set, &asked, &result, &error) != SITB_OK ||
        sitb_probe_distances(set, &asked, &answer, &error) != SITB_OK)
        cr_assert_fail("%s: %s", sit_fen_write_position(position, fen), error.message);
    if (result != results[expected.result] || answer.result != result ||
        answer.fresh_result != result || answer.dtm_plies != expected.dtm ||
        answer.dtz_plies != expected.dtz)
        cr_assert_fail("%s: expected %s, DTM %d, DTZ %d; got %s (%s, fresh %s), DTM %d, DTZ %d",
                       sit_fen_write_position(position, fen),
                       sitb_result_name(results[expected.result]), expected.dtm, expected.dtz,
                       sitb_result_name(result), sitb_result_name(answer.result),
                       sitb_result_name(answer.fresh_result), answer.dtm_plies, answer.dtz_plies);
}

static void compare_table(sitb_set *set, const plain_table *table, int images_each) {
    sit_position position;
    plain_value expected;
    unsigned asked = 0;
    for (uint32_t cursor = 0; plain_next(table, &cursor, &position, &expected);) {
        for (int i = 0; i < images_each; i++, asked++) {
            sit_position image = asked & 1 ? sit_position_mirrored(&position) : position;
            if (asked & 2)
                image = sit_position_color_swapped(&image);
            compare_position(set, &image, expected);
        }
    }
    cr_assert_gt(asked, 100000);
}

void expect_plain_values(const char *dir, const char *rules, const char *const *names) {
    sit_rules loaded;
    cr_assert_eq(rule_set_load(rules, &loaded, NULL), SIT_OK);
    sitb_set *set = open_set(dir, &loaded);
    plain_solver *solver = plain_solver_new(&loaded);
    for (; *names; names++) {
        sit_material material = test_material(*names);
        compare_table(set, plain_solve(solver, material), sit_material_men(material) == 3 ? 4 : 1);
    }
    plain_solver_free(solver);
    sitb_close(set);
}

void expect_known_stats(const char *dir, const char *rules, const char *name) {
    static const char *const fields[] = {"win",  "cursed_win", "draw",   "blessed_loss",
                                         "loss", "max_dtm",    "max_dtz"};
    run_result run = run_sitb("stats", "--json", "--dir", dir, "--rules", rules, name);
    cr_assert_eq(run.status, 0, "%s", run.err);
    json_t *stats = json_loads(run.out, 0, NULL);
    cr_assert_not_null(stats, "%s", run.out);
    cr_expect_str_eq(json_string_value(json_object_get(stats, "material")), name);
    cr_expect_str_eq(json_string_value(json_object_get(stats, "rules")), rules);
    tsv data = tsv_read("stats.tsv");
    int rows_found = 0;
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        if (strcmp(cell[0], rules) != 0 || strcmp(cell[1], name) != 0)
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
