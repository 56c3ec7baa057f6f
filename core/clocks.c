#include "core/clocks.h"

#include <assert.h>

static bool has_lone_king(const sit_position *position) {
    return sit_is_lone_king(position, SIT_WHITE) || sit_is_lone_king(position, SIT_BLACK);
}

static bool in_range(int clock) { return clock >= 0 && clock <= SIT_MAX_CLOCK; }

static int ticked(int clock) { return clock < SIT_MAX_CLOCK ? clock + 1 : clock; }

sit_status sit_clocks_check(const sit_clocks *clocks, const sit_rules *rules,
                            const sit_position *position, sit_error *error) {
    if (!in_range(clocks->halfmove) || !in_range(clocks->count_limit_plies) ||
        !in_range(clocks->count_plies))
        return sit_fail(error, SIT_BAD_INPUT, "clocks and limits run from 0 to %d", SIT_MAX_CLOCK);
    if (!clocks->count_limit_plies)
        return SIT_OK;
    if (!has_lone_king(position))
        return sit_fail(error, SIT_BAD_INPUT, "a count cannot run without a lone king");
    if (position->by_piece[SIT_PAWN] && rules && rules->count_rows && !rules->with_pawns)
        return sit_fail(error, SIT_BAD_INPUT,
                        "under the rules %s a count cannot run with a pawn on the board; under "
                        "federation and cutechess it can",
                        rules->name);
    return SIT_OK;
}

static void start_count_if_due(sit_clocks *clocks, const sit_rules *rules,
                               const sit_position *position) {
    if (clocks->count_limit_plies)
        return;
    clocks->count_plies = 0;
    /* A count that would stop the move rule comes too late once that has ended the game. */
    if (sit_is_lone_king(position, position->to_move) &&
        !(rules->stops_move_rule && sit_limit_passed(rules, clocks)))
        clocks->count_limit_plies =
            sit_rules_count_limit_plies(rules, sit_position_material(position));
}

/* The game goes on, so the move rule has not run out. */
static void bound_unknown_halfmove(sit_clocks *clocks, const sit_rules *rules) {
    int most = sit_move_rule_plies_left(rules, clocks, 0) - 1;
    if (clocks->halfmove_unknown && clocks->least_halfmove <= most && clocks->halfmove > most)
        clocks->halfmove = most;
}

void sit_clocks_settle_count(sit_clocks *clocks, const sit_rules *rules,
                             const sit_position *position) {
    if (!rules->count_rows)
        clocks->count_limit_plies = 0;
    start_count_if_due(clocks, rules, position);
    if (clocks->halfmove_unknown)
        bound_unknown_halfmove(clocks, rules);
}

void sit_clocks_advance(sit_clocks *clocks, const sit_rules *rules, const sit_position *after,
                        bool zeroing) {
    if (zeroing) {
        sit_clocks_set_halfmove(clocks, 0);
    } else {
        bound_unknown_halfmove(clocks, rules);
        clocks->halfmove = ticked(clocks->halfmove);
        clocks->least_halfmove = clocks->halfmove_unknown ? ticked(clocks->least_halfmove) : 0;
    }
    if (clocks->count_limit_plies)
        clocks->count_plies = ticked(clocks->count_plies);
    start_count_if_due(clocks, rules, after);
}

void sit_state_play(sit_state *state, const sit_rules *rules, sit_move move) {
    bool zeroing = sit_is_zeroing(&state->position, move);
    if (state->position.to_move == SIT_BLACK)
        state->fullmove = ticked(state->fullmove);
    sit_play(&state->position, move);
    sit_clocks_advance(&state->clocks, rules, &state->position, zeroing);
}

sit_draw_rule sit_limit_passed(const sit_rules *rules, const sit_clocks *clocks) {
    if (clocks->count_limit_plies && clocks->count_plies > clocks->count_limit_plies)
        return SIT_BY_COUNT;
    if (!sit_move_rule_plies_left(rules, clocks, sit_clocks_least_halfmove(clocks)))
        return SIT_BY_MOVE_RULE;
    return SIT_NO_DRAW_RULE;
}

bool sit_game_over(const sit_rules *rules, const sit_position *position, const sit_clocks *clocks,
                   sit_game_end *end) {
    assert(position->may_attack == rules->may_attack);
    sit_game_end found = {0};
    if (!sit_has_legal_move(position)) {
        found.checkmate = sit_in_check(position);
        found.stalemate = !found.checkmate;
        found.drawn_by = found.stalemate ? SIT_BY_STALEMATE : SIT_NO_DRAW_RULE;
    } else if (rules->drawn_endings &&
               sit_rules_drawn_by_material(rules, sit_position_material(position))) {
        found.drawn_by = SIT_BY_MATERIAL;
    } else if (sit_is_promotion_stalemate(rules, position)) {
        found.drawn_by = SIT_BY_PROMOTION_STALEMATE;
    } else {
        found.drawn_by = sit_limit_passed(rules, clocks);
    }
    if (end)
        *end = found;
    return found.checkmate || found.drawn_by != SIT_NO_DRAW_RULE;
}

static bool can_only_promote_its_pawn(const sit_rules *rules, const sit_position *position) {
    assert(position->may_attack == rules->may_attack);
    return sit_men(position, position->to_move, SIT_PAWN) && sit_can_only_promote(position) &&
           sit_rules_promotion_stalemate(rules, sit_position_material(position), position->to_move);
}

bool sit_may_claim_draw(const sit_rules *rules, const sit_position *position) {
    return rules->promotion_stalemate == SIT_CLAIMED_PROMOTION_STALEMATE &&
           can_only_promote_its_pawn(rules, position) && !sit_in_check(position);
}

bool sit_is_promotion_stalemate(const sit_rules *rules, const sit_position *position) {
    return rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE &&
           can_only_promote_its_pawn(rules, position);
}
