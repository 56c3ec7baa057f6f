#include "tools/serve/clocks.h"

#include "core/fen.h"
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
    return json_pack("{ss sb sb si si si}", "attacker", serve_side_letter(attacker_of(position)),
                     "running", running, "fresh", !used && limit == own_limit, "limit", limit,
                     "used", used, "left", left);
}

json_t *move_rule_json(const sit_rules *rules, const sit_state *state, const sitb_answer *answer) {
    int plies = sit_move_rule_plies_left(rules, &state->clocks, 0);
    if (plies == SIT_NO_LIMIT)
        return json_null();
    return json_pack("{si sb}", "plies", plies, "mate_fits",
                     sit_mate_fits(rules, &state->clocks, answer->dtm_plies));
}

json_t *mate_limit_json(const sit_rules *rules, const sit_state *state, const sitb_answer *answer) {
    const sit_clocks *clocks = &state->clocks;
    sit_material material = sit_position_material(&state->position);
    int plies = counted_plies_left(rules, state);
    if (!clocks->count_limit_plies &&
        (!plies || sit_rules_promotion_changes_limit(rules, material)))
        return json_null();
    /* A mate may outlast the move rule by restarting it, so that is the limit only where it has
     * decided, or where no restart can help. */
    int by_move_rule = SIT_NO_LIMIT;
    if (answer->drawn_by == SITB_BY_MOVE_RULE)
        by_move_rule = sit_move_rule_plies_left(rules, clocks, sit_clocks_least_halfmove(clocks));
    else if (answer->drawn_by != SITB_BY_COUNT && !clocks->count_limit_plies &&
             sit_rules_result_follows_from_mate(rules, material))
        by_move_rule = sit_rules_longest_fitting_mate_plies(rules, material);
    sitb_draw_rule rule = by_move_rule < plies ? SITB_BY_MOVE_RULE : SITB_BY_COUNT;
    return json_pack("{ss si}", "rule", draw_rule_name(rule), "moves",
                     sit_attacker_moves(rule == SITB_BY_COUNT ? plies : by_move_rule,
                                        attacker_is_to_move(&state->position)));
}

sit_status serve_count(const serve_query *query, json_t **body, sit_error *error) {
    if (!query->limit || !query->used)
        return sit_fail(error, SIT_BAD_INPUT, "give a count as limit=...&used=...");
    int limit = 0;
    int used = 0;
    sit_game game = {0};
    sit_status status =
        cli_parse_number("the limit", query->limit, 1, SIT_MAX_LIMIT_MOVES, &limit, error);
    if (status == SIT_OK)
        status = cli_parse_number("the moves used", query->used, 0, limit, &used, error);
    if (status == SIT_OK)
        status = serve_read_game(query, NULL, &game, error);
    if (status != SIT_OK)
        return status;
    sit_state state = game.state;
    sit_game_free(&game);
    /* The lone king has the count's first ply. */
    state.clocks = sit_clocks_counting(2 * limit, 2 * used + attacker_is_to_move(&state.position));
    status = sit_clocks_check(&state.clocks, &query->chosen->rules, &state.position, error);
    char fen[SIT_FEN_BYTES];
    if (status == SIT_OK)
        *body = json_pack("{ss}", "fen", sit_fen_write(&state, fen));
    return status;
}
