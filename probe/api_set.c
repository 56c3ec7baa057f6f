/* The public calls that open and close a set. */
#include "core/text.h"
#include "probe/api.h"
#include "probe/set.h"

#include <stdio.h>
#include <string.h>

static bool all_zero(const void *field, size_t bytes) {
    const unsigned char *at = (const unsigned char *)field;
    return at[0] == 0 && memcmp(at, at + 1, bytes - 1) == 0;
}

static sit_status fail_reserved(sit_error *error) {
    return sit_fail(error, SIT_BAD_INPUT, SIT_RESERVED_MESSAGE);
}

/* Keeps a number that is out of range so, for sit_rules_check() to refuse, as it is narrowed. */
static int narrowed_moves(int32_t moves) {
    return moves < 0 || moves > SIT_MAX_LIMIT_MOVES ? SIT_MAX_LIMIT_MOVES + 1 : moves;
}

static sit_status read_count(const sitb_rules *given, sit_rules *rules, sit_error *error) {
    if (given->count_rows > (given->count ? SIT_MAX_COUNT_ROWS : 0))
        return sit_fail(error, SIT_BAD_INPUT, "`count` must hold `count_rows` rows, at most %d",
                        SIT_MAX_COUNT_ROWS);
    for (size_t i = 0; i < given->count_rows; i++) {
        const sitb_count_row *row = &given->count[i];
        if (!all_zero(row->reserved, sizeof row->reserved))
            return fail_reserved(error);
        sit_count_row *kept = &rules->count[rules->count_rows++];
        kept->force[SIT_ROOK] = row->rooks;
        kept->force[SIT_KNIGHT] = row->knights;
        kept->force[SIT_ELEPHANT] = row->elephants;
        kept->force[SIT_GENERAL] = row->generals;
        kept->force[SIT_PAWN] = (uint8_t)(row->pawns < UINT8_MAX ? row->pawns : UINT8_MAX);
        kept->limit_moves = (uint16_t)narrowed_moves(row->limit_moves);
    }
    return SIT_OK;
}

static sit_status read_drawn_material(const char *text, sit_rules *rules, sit_error *error) {
    while (text && *(text = sit_skip_blanks(text))) {
        if (rules->drawn_endings == SIT_MAX_DRAWN_ENDINGS)
            return sit_fail(error, SIT_BAD_INPUT, "at most %d endings can be drawn by material",
                            SIT_MAX_DRAWN_ENDINGS);
        size_t length = 0;
        while (text[length] && !sit_blank_bytes(text + length))
            length++;
        char name[SIT_EXCERPT_BYTES];
        sit_status status = sit_material_parse(sit_excerpt(text, length, name),
                                               &rules->drawn[rules->drawn_endings++], error);
        if (status != SIT_OK)
            return status;
        text += length;
    }
    return SIT_OK;
}

static sit_status read_own_rules(const sitb_rules *given, sit_rules *rules, sit_error *error) {
    if (!all_zero(given->reserved, sizeof given->reserved) ||
        given->switches >= (uint64_t)2 * SITB_MAY_ATTACK)
        return fail_reserved(error);
    memset(rules, 0, sizeof *rules);
    rules->move_rule_plies = 2 * narrowed_moves(given->move_rule_moves);
    rules->with_pawns = (given->switches & SITB_WITH_PAWNS) != 0;
    rules->exact_forces = (given->switches & SITB_EXACT_FORCES) != 0;
    rules->stops_move_rule = (given->switches & SITB_STOPS_MOVE_RULE) != 0;
    rules->may_attack = sit_api_may_attack(given->switches);
    rules->repetition = (given->switches & SITB_REPETITION) != 0;
    if (given->switches & SITB_AUTOMATIC_PROMOTION_STALEMATE)
        rules->promotion_stalemate = SIT_AUTOMATIC_PROMOTION_STALEMATE;
    else if (!all_zero(&given->promotion_stalemate, sizeof given->promotion_stalemate))
        rules->promotion_stalemate = SIT_CLAIMED_PROMOTION_STALEMATE;
    if (!given->name ||
        snprintf(rules->name, sizeof rules->name, "%s", given->name) >= (int)sizeof rules->name)
        return sit_fail(error, SIT_BAD_INPUT, "a rule set needs a name of up to %d bytes",
                        SIT_RULES_NAME_BYTES - 1);
    sit_status status = read_count(given, rules, error);
    if (status == SIT_OK)
        status = read_drawn_material(given->drawn_material, rules, error);
    return status == SIT_OK ? sit_rules_check(rules, error) : status;
}

static sit_status read_rules(const sitb_options *options, sit_rules *rules, sit_error *error) {
    if (options->rules && options->rules_name)
        return sit_fail(error, SIT_BAD_INPUT, "give `rules` or `rules_name`, not both");
    if (options->rules)
        return read_own_rules(options->rules, rules, error);
    const char *name = options->rules_name ? options->rules_name : "classic";
    const sit_rules *builtin = sit_rules_builtin(name);
    if (!builtin) {
        sit_status status = sit_survey_rules(options->path, name, rules, error);
        return status == SIT_MISSING ? error->status = SIT_BAD_INPUT : status;
    }
    *rules = *builtin;
    return SIT_OK;
}

sitb_status sitb_open(const sitb_options *options, sitb_set **set, sitb_error *error) {
    if (!options || !options->path || !set)
        return sit_api_fail_null(error);
    sit_rules rules;
    sit_error cause;
    sit_status status = all_zero(options->reserved, sizeof options->reserved) &&
                                options->flags <= SITB_REMEMBER_MISSES
                            ? read_rules(options, &rules, &cause)
                            : fail_reserved(&cause);
    if (status == SIT_OK)
        status = sit_set_open(options->path, &rules, options->cache_bytes, set, &cause);
    if (status != SIT_OK)
        return sit_api_report(&cause, SITB_BAD_ARGUMENT, error);
    (*set)->remember_misses = (options->flags & SITB_REMEMBER_MISSES) != 0;
    return SITB_OK;
}

void sitb_close(sitb_set *set) { sit_set_close(set); }

const char *sitb_rules_name(const sitb_set *set) { return set ? set->rules.name : ""; }
