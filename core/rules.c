#include "core/rules.h"

#include "core/text.h"

#include <string.h>

/* Men by kind, in the order of SIT_PIECE_LETTERS: C++ has no designators for arrays. */
/* clang-format off */
#define FORCE_N  {0, 0, 1, 0, 0, 0}
#define FORCE_NF {0, 0, 1, 0, 1, 0}
#define FORCE_P  {0, 0, 0, 0, 0, 1}
#define FORCE_R  {0, 1, 0, 0, 0, 0}
#define FORCE_S  {0, 0, 0, 1, 0, 0}
#define FORCE_SF {0, 0, 0, 1, 1, 0}
#define SIDE_K   {1, 0, 0, 0, 0, 0}
#define SIDE_KF  {1, 0, 0, 0, 1, 0}
#define SIDE_KN  {1, 0, 1, 0, 0, 0}
#define SIDE_KR  {1, 1, 0, 0, 0, 0}
#define SIDE_KSF {1, 0, 0, 1, 1, 0}
/* clang-format on */

static const sit_rules builtin[] = {
    {
        .name = "classic",
        .count_rows = 3,
        .count = {{FORCE_R, 16}, {FORCE_SF, 44}, {FORCE_NF, 64}},
        .drawn_endings = 2,
        .drawn = {{{SIDE_KR, SIDE_KN}}, {{SIDE_KSF, SIDE_KR}}},
    },
    {
        .name = "fairy",
        .count_rows = 3,
        .count = {{FORCE_R, 16}, {FORCE_S, 44}, {FORCE_N, 64}},
        .repetition = true,
        .move_rule_plies = 100,
        .promotion_stalemate = SIT_CLAIMED_PROMOTION_STALEMATE,
    },
    {
        .name = "federation",
        .count_rows = 3,
        .count = {{FORCE_R, 16}, {FORCE_SF, 44}, {FORCE_NF, 64}},
        .with_pawns = true,
        .move_rule_plies = 100,
        .promotion_stalemate = SIT_CLAIMED_PROMOTION_STALEMATE,
    },
    {
        .name = "cutechess",
        .count_rows = 4,
        .count = {{FORCE_P, 64}, {FORCE_R, 16}, {FORCE_SF, 44}, {FORCE_NF, 64}},
        .with_pawns = true,
        .move_rule_plies = 100,
        .drawn_endings = 3,
        .drawn = {{{SIDE_KN, SIDE_K}}, {{SIDE_KF, SIDE_K}}, {{SIDE_KF, SIDE_KF}}},
        .promotion_stalemate = SIT_AUTOMATIC_PROMOTION_STALEMATE,
    },
    {.name = "unlimited"},
};

const sit_rules *sit_rules_builtin(const char *name) {
    for (size_t i = 0; i < sizeof builtin / sizeof *builtin; i++)
        for (size_t at = 0; sit_lower(name[at]) == builtin[i].name[at]; at++)
            if (!name[at])
                return &builtin[i];
    return NULL;
}

const sit_rules *sit_rules_builtin_at(size_t index) {
    return index < sizeof builtin / sizeof *builtin ? &builtin[index] : NULL;
}

const char *sit_may_attack_name(sit_may_attack rule) {
    static const char *const names[] = {"no", "after_step", "yes"};
    return names[rule];
}

static sit_status check_count_row(const sit_count_row *row, int number, sit_error *error) {
    int men = 0;
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++) {
        int most = piece == SIT_KING ? 0 : sit_most_men(piece);
        if (row->force[piece] > most)
            return sit_fail(error, SIT_BAD_INPUT, "count row %d may name at most %d of the %s",
                            number, most, sit_piece_name(piece));
        men += row->force[piece];
    }
    if (!men)
        return sit_fail(error, SIT_BAD_INPUT, "count row %d names no men", number);
    if (row->limit_moves < 1 || row->limit_moves > SIT_MAX_LIMIT_MOVES)
        return sit_fail(error, SIT_BAD_INPUT, "count row %d needs a limit of 1 to %d moves", number,
                        SIT_MAX_LIMIT_MOVES);
    return SIT_OK;
}

sit_status sit_rules_check(const sit_rules *rules, sit_error *error) {
    if (!memchr(rules->name, '\0', sizeof rules->name) || strchr(rules->name, '/'))
        return sit_fail(error, SIT_BAD_INPUT, "a rule set's name has up to %d bytes and no '/'",
                        SIT_RULES_NAME_BYTES - 1);
    if (rules->count_rows < 0 || rules->count_rows > SIT_MAX_COUNT_ROWS)
        return sit_fail(error, SIT_BAD_INPUT, "a rule set has up to %d count rows",
                        SIT_MAX_COUNT_ROWS);
    if (rules->drawn_endings < 0 || rules->drawn_endings > SIT_MAX_DRAWN_ENDINGS)
        return sit_fail(error, SIT_BAD_INPUT, "a rule set has up to %d endings drawn by material",
                        SIT_MAX_DRAWN_ENDINGS);
    if (rules->move_rule_plies < 0 || rules->move_rule_plies > 2 * SIT_MAX_LIMIT_MOVES)
        return sit_fail(error, SIT_BAD_INPUT, "a move rule has up to %d moves",
                        SIT_MAX_LIMIT_MOVES);
    if ((unsigned)rules->promotion_stalemate > SIT_AUTOMATIC_PROMOTION_STALEMATE)
        return sit_fail(error, SIT_BAD_INPUT, "a promotion stalemate is claimed or automatic");
    if ((unsigned)rules->may_attack > SIT_ATTACK_ALWAYS)
        return sit_fail(error, SIT_BAD_INPUT, "may_attack is no, after_step or yes");
    for (int i = 0; i < rules->count_rows; i++)
        if (check_count_row(&rules->count[i], i + 1, error) != SIT_OK)
            return SIT_BAD_INPUT;
    for (int i = 0; i < rules->drawn_endings; i++) {
        if (sit_material_check(rules->drawn[i], error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (!sit_material_is_canonical(rules->drawn[i]))
            return sit_fail(error, SIT_BAD_INPUT, "drawn ending %d has its sides the wrong way",
                            i + 1);
    }
    return SIT_OK;
}

static const sit_count_row *first_row_for(const sit_rules *rules, const uint8_t *men) {
    for (const sit_count_row *row = rules->count; row < rules->count + rules->count_rows; row++) {
        bool matches = true;
        for (int piece = SIT_ROOK; piece < SIT_PIECE_KINDS && matches; piece++)
            matches = rules->exact_forces ? men[piece] == row->force[piece]
                                          : men[piece] >= row->force[piece];
        if (matches)
            return row;
    }
    return NULL;
}

/* An earlier row that takes a row's own men takes every greater force too. */
sit_row_use sit_rules_row_use(const sit_rules *rules, int row, int *hidden_by) {
    const uint8_t *force = rules->count[row].force;
    if (force[SIT_PAWN] && !rules->with_pawns)
        return SIT_ROW_HAS_PAWNS;
    *hidden_by = (int)(first_row_for(rules, force) - rules->count);
    return *hidden_by == row ? SIT_ROW_MATCHES : SIT_ROW_IS_HIDDEN;
}

static sit_color attacker_of(sit_material material) {
    return sit_material_side_men(material, SIT_WHITE) > 1 ? SIT_WHITE : SIT_BLACK;
}

bool sit_rules_count_can_run(const sit_rules *rules, sit_material material) {
    return sit_material_is_lone_king(material) &&
           ((rules->with_pawns && rules->count_rows) || !sit_material_pawns(material));
}

const sit_count_row *sit_rules_count_row(const sit_rules *rules, sit_material material) {
    if (!sit_rules_count_can_run(rules, material))
        return NULL;
    return first_row_for(rules, material.men[attacker_of(material)]);
}

int sit_rules_count_limit_plies(const sit_rules *rules, sit_material material) {
    const sit_count_row *row = sit_rules_count_row(rules, material);
    return row ? 2 * row->limit_moves : 0;
}

bool sit_rules_count_may_come(const sit_rules *rules, sit_material material) {
    for (int i = 0; i < rules->count_rows; i++) {
        sit_material counted = sit_bare_kings();
        memcpy(counted.men[SIT_WHITE] + SIT_ROOK, rules->count[i].force + SIT_ROOK,
               SIT_PIECE_KINDS - SIT_ROOK);
        if (sit_rules_count_can_run(rules, counted) && sit_material_leads_to(material, counted))
            return true;
    }
    return false;
}

/* A count starts with the halfmove clock at 0 or 1, so a limit below the move rule ends first. */
bool sit_rules_clocks_can_meet(const sit_rules *rules, sit_material material) {
    int move_rule = sit_rules_counting_move_rule_plies(rules);
    for (sit_material start = sit_bare_kings(); move_rule && sit_material_next_force(&start);)
        if (sit_material_leads_to(start, material) &&
            sit_rules_longest_counted_win_plies(rules, start) > move_rule)
            return true;
    return false;
}

bool sit_rules_can_restart_clock(const sit_rules *rules, sit_material material) {
    /* A single piece cannot be given up. */
    return rules->count_rows && sit_rules_counting_move_rule_plies(rules) &&
           sit_rules_count_can_run(rules, material) &&
           (sit_material_men(material) > 3 || sit_material_pawns(material)) &&
           !sit_rules_drawn_by_material(rules, material);
}

bool sit_rules_promotion_changes_limit(const sit_rules *rules, sit_material material) {
    int limit = sit_rules_count_limit_plies(rules, material);
    sit_color attacker = attacker_of(material);
    return limit && !sit_rules_drawn_by_material(rules, material) &&
           sit_material_can_promote(material, attacker) &&
           sit_rules_count_limit_plies(rules, sit_material_promoted(material, attacker)) != limit;
}

int sit_rules_longest_counted_win_plies(const sit_rules *rules, sit_material material) {
    int limit = sit_rules_count_limit_plies(rules, material);
    /* With the attacker to move, one ply passes before the count starts. */
    return limit ? limit + 1 : 0;
}

int sit_rules_longest_sure_win_plies(const sit_rules *rules, sit_material material) {
    int own = sit_rules_longest_counted_win_plies(rules, material);
    if (!sit_rules_promotion_changes_limit(rules, material))
        return own;
    int promoted = sit_rules_longest_counted_win_plies(
        rules, sit_material_promoted(material, attacker_of(material)));
    return promoted < own ? promoted : own;
}

int sit_rules_longest_fitting_mate_plies(const sit_rules *rules, sit_material material) {
    int by_count = sit_rules_longest_counted_win_plies(rules, material);
    int by_move_rule = sit_rules_counting_move_rule_plies(rules);
    return by_move_rule && by_move_rule < by_count ? by_move_rule : by_count;
}

bool sit_rules_result_follows_from_mate(const sit_rules *rules, sit_material material) {
    int by_count = sit_rules_longest_counted_win_plies(rules, material);
    return by_count && !sit_rules_promotion_changes_limit(rules, material) &&
           (!sit_rules_can_restart_clock(rules, material) ||
            sit_rules_longest_fitting_mate_plies(rules, material) == by_count);
}

bool sit_rules_drawn_by_material(const sit_rules *rules, sit_material material) {
    sit_material swapped = sit_material_swapped(material);
    for (int i = 0; i < rules->drawn_endings; i++)
        if (sit_material_equal(rules->drawn[i], material) ||
            sit_material_equal(rules->drawn[i], swapped))
            return true;
    return false;
}

sit_promotion_stalemate sit_rules_promotion_stalemate(const sit_rules *rules, sit_material material,
                                                      sit_color color) {
    bool has_the_men = material.men[color][SIT_PAWN] == 1 &&
                       sit_material_can_promote(material, color) &&
                       (rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE ||
                        sit_material_side_men(material, color) == 2);
    return has_the_men ? rules->promotion_stalemate : SIT_NO_PROMOTION_STALEMATE;
}

bool sit_rules_has_dtz(const sit_rules *rules, sit_material material) {
    return rules->move_rule_plies && !sit_rules_count_limit_plies(rules, material);
}
