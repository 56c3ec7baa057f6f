#include "tools/serve/clocks.h"

#include "tools/answer/position_report.h"
#include "tools/serve/routes.h"

/* Where a king is alone. */
static sit_color attacker_of(const sit_position *position) {
    return sit_is_lone_king(position, SIT_WHITE) ? SIT_BLACK : SIT_WHITE;
}

static bool attacker_is_to_move(const sit_position *position) {
    return position->to_move == attacker_of(position);
}

/* The longest mate that the count allows, whether it runs or is about to. */
static int counted_plies_left(const sit_rules *rules, const sit_state *state) {
    return state->clocks.count_limit_plies ? sit_count_plies_left(&state->clocks)
                                           : sit_rules_longest_counted_win_plies(
                                                 rules, sit_position_material(&state->position));
}

json_t *count_json(const sit_rules *rules, const sit_state *state) {
    const sit_position *position = &state->position;
    sit_material material = sit_position_material(position);
    if (!rules->count_rows || !sit_rules_count_can_run(rules, material) ||
        sit_material_men(material) == 2)
        return json_null();
    bool running = state->clocks.count_limit_plies != 0;
    int own_limit = sit_rules_count_limit_plies(rules, material) / 2;
    int limit = running ? state->clocks.count_limit_plies / 2 : own_limit;
    int left = sit_attacker_moves(counted_plies_left(rules, state), attacker_is_to_move(position));
    int used = left < limit ? limit - left : 0;
    return json_pack("{ss sb si si si si}", "attacker", serve_side_letter(attacker_of(position)),
                     "running", running, "own_limit", own_limit, "limit", limit, "used", used,
                     "left", left);
}

json_t *move_rule_json(const sit_rules *rules, const sit_state *state, const sitb_answer *answer) {
    int plies = sit_move_rule_plies_left(rules, &state->clocks, 0);
    if (plies == SIT_NO_LIMIT)
        return json_null();
    return json_pack("{si sb}", "plies", plies, "mate_fits",
                     sit_mate_fits(rules, &state->clocks, answer->dtm_plies));
}

static json_t *limit_json(sitb_draw_rule rule, int plies, const sit_state *state, bool restarts,
                          bool sure) {
    bool winner_to_move = !sit_material_is_lone_king(sit_position_material(&state->position)) ||
                          attacker_is_to_move(&state->position);
    return json_pack("{ss si sb sb}", "rule", draw_rule_name(rule), "moves",
                     sit_attacker_moves(plies, winner_to_move), "restarts", restarts, "sure", sure);
}

json_t *mate_limit_json(const sit_rules *rules, const sit_state *state, const sitb_answer *answer) {
    sit_material material = sit_position_material(&state->position);
    int by_count = counted_plies_left(rules, state);
    sit_clocks clocks = state->clocks;
    bool running = clocks.count_limit_plies != 0;
    bool counted = running || by_count;
    if (counted && !running)
        clocks = sit_clocks_counting_from_next_ply(&clocks, by_count);

    /* A mate may outlast the move rule by restarting it. So beside a count, that is the limit only
     * where it has decided, or may, or where no restart can help. */
    bool decided = answer->drawn_by == SITB_BY_MOVE_RULE;
    bool maybe = answer->result == SITB_MAYBE_WIN || answer->result == SITB_MAYBE_LOSS;
    bool restarts = !counted || sit_rules_can_restart_clock(rules, material);
    int by_move_rule = sit_move_rule_plies_left(
        rules, &clocks, decided ? sit_clocks_least_halfmove(&clocks) : clocks.halfmove);
    bool alone = !counted ||
                 (by_move_rule < by_count &&
                  (!restarts || (!running && sit_rules_result_follows_from_mate(rules, material))));
    if (by_move_rule != SIT_NO_LIMIT && answer->drawn_by != SITB_BY_COUNT &&
        (decided || maybe || alone))
        return limit_json(SITB_BY_MOVE_RULE, by_move_rule, state,
                          !counted || state->position.by_piece[SIT_PAWN],
                          decided || !clocks.halfmove_unknown);
    if (!counted || (!running && sit_rules_promotion_changes_limit(rules, material)))
        return json_null();
    return limit_json(SITB_BY_COUNT, by_count, state, false, true);
}
