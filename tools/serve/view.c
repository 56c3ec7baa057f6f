/* The page's own route. tools/serve/page/types.js describes what it sends. */
#include "core/notation.h"
#include "tools/answer/json.h"
#include "tools/serve/routes.h"

/* The moves that the page holds, which may go on past the position shown. */
typedef struct {
    sit_move moves[GAME_TEXT_MOST_PLIES];
    int length;
    int shown_ply;
} move_line;

static const char *side_letter(sit_color color) { return color == SIT_WHITE ? "w" : "b"; }

/* No draw rule ends the line here, so that it outlasts a switch to stricter rules. */
static sit_status read_line(const serve_query *query, sit_state state, move_line *line,
                            json_t *steps, sit_error *error) {
    const char *text = query->game.moves ? query->game.moves : "";
    for (line->length = 0;; line->length++) {
        sit_move move;
        bool found = false;
        sit_status status = sit_move_parse_next(&state.position, &text, &move, &found, error);
        if (status != SIT_OK)
            return status;
        if (!found)
            break;
        if (line->length == GAME_TEXT_MOST_PLIES)
            return sit_fail(error, SIT_BAD_INPUT, "a list of moves has at most %d plies",
                            GAME_TEXT_MOST_PLIES);
        char uci[SIT_MOVE_TEXT_BYTES];
        char san[SIT_MOVE_TEXT_BYTES];
        json_array_append_new(steps, json_pack("{ss ss ss si}", "uci", sit_move_uci(move, uci),
                                               "san", sit_move_san(&state.position, move, san),
                                               "side", side_letter(state.position.to_move),
                                               "number", state.fullmove));
        sit_state_play(&state, &query->chosen->rules, move);
        line->moves[line->length] = move;
    }
    line->shown_ply = line->length;
    return query->ply
               ? cli_parse_number("ply", query->ply, 0, line->length, &line->shown_ply, error)
               : SIT_OK;
}

/* Plays up to the ply shown, or as far as these rules let the game go. */
static sit_status replay(const serve_query *query, const move_line *line, sit_game *game, int *ply,
                         sit_error *error) {
    const sit_rules *rules = &query->chosen->rules;
    sit_status status = serve_read_game(query, NULL, game, error);
    for (*ply = 0; status == SIT_OK && *ply < line->shown_ply &&
                   !sit_game_over(rules, &game->state.position, &game->state.clocks, NULL);
         ++*ply)
        status = sit_game_play(game, rules, line->moves[*ply], error);
    return status;
}

/* The same game under one rule set. Its damaged table must not hide the others' answers. */
static json_t *comparison_json(serve_query query, const served_rule_set *other,
                               const move_line *line) {
    query.chosen = other;
    sit_game game;
    int ply = 0;
    sit_error error;
    json_t *answer = NULL;
    if (replay(&query, line, &game, &ply, &error) == SIT_OK)
        serve_answer(other, &game, true, &answer, &error);
    sit_game_free(&game);
    return json_pack("{so so?}", "id", text_json(other->id), "answer", answer);
}

/* In the attacker's moves. Null where no count could run. */
static json_t *count_json(const sit_rules *rules, const sit_state *state) {
    const sit_position *position = &state->position;
    sit_material material = sit_position_material(position);
    bool running = state->clocks.count_limit_plies != 0;
    if (!rules->count_rows || !sit_rules_count_can_run(rules, material) ||
        sit_material_men(material) == 2)
        return json_null();
    sit_color attacker = sit_is_lone_king(position, SIT_WHITE) ? SIT_BLACK : SIT_WHITE;
    int attacker_to_move = position->to_move == attacker;
    int limit_plies =
        running ? state->clocks.count_limit_plies : sit_rules_count_limit_plies(rules, material);
    int plies_left = running ? limit_plies - state->clocks.count_plies
                             : sit_rules_longest_counted_win_plies(rules, material);
    int left = sit_attacker_moves(plies_left, attacker_to_move);
    int limit = limit_plies / 2;
    return json_pack("{ss sb si si si si}", "attacker", side_letter(attacker), "running", running,
                     "limit", limit, "used", left < limit ? limit - left : 0, "left", left,
                     "first_ply", attacker_to_move);
}

/* Mates that take longer than this are cursed at fresh clocks. Null where length decides nothing.
 */
static json_t *mate_limit_json(const sit_rules *rules, sit_material material) {
    int plies = sit_rules_longest_counted_win_plies(rules, material);
    if (!plies)
        return json_null();
    bool by_count = !rules->move_rule_plies || plies <= rules->move_rule_plies;
    return json_pack("{ss si}", "rule",
                     draw_rule_name(by_count ? SITB_BY_COUNT : SITB_BY_MOVE_RULE), "plies",
                     by_count ? plies : rules->move_rule_plies);
}

static json_t *ending_json(const serve_query *query, sit_material material) {
    int men = sit_material_men(material);
    if (men < 3 || men > SIT_MAX_TABLE_MEN)
        return json_null();
    char name[SIT_MATERIAL_NAME_BYTES];
    return json_pack("{ss ss so so}", "material",
                     sit_material_name(sit_material_canonical(material), name), "first_side",
                     side_letter(sit_material_is_canonical(material) ? SIT_WHITE : SIT_BLACK),
                     "mate_limit", mate_limit_json(&query->chosen->rules, material), "command",
                     serve_command_json(query, material));
}

static sit_status view_json(const serve_query *query, const move_line *line, json_t *steps,
                            json_t **body, sit_error *error) {
    sit_game game;
    int ply = 0;
    json_t *answer = NULL;
    sit_status status = replay(query, line, &game, &ply, error);
    if (status == SIT_OK)
        status = serve_answer(query->chosen, &game, false, &answer, error);
    if (status == SIT_OK) {
        const sit_position *position = &game.state.position;
        json_t *comparisons = json_array();
        for (size_t i = 0; i < query->served->count; i++)
            json_array_append_new(comparisons,
                                  comparison_json(*query, &query->served->sets[i], line));
        *body = json_pack(
            "{so so sO si sb sb so so so}", "rules", text_json(query->chosen->id), "answer", answer,
            "line", steps, "ply", ply, "check", sit_in_check(position), "repeated",
            sit_game_times(&game, position) >= SIT_DRAWING_TIMES, "count",
            count_json(&query->chosen->rules, &game.state), "ending",
            ending_json(query, sit_position_material(position)), "comparisons", comparisons);
    }
    sit_game_free(&game);
    return status;
}

sit_status serve_view(const serve_query *query, json_t **body, sit_error *error) {
    sit_game start;
    move_line line;
    json_t *steps = json_array();
    sit_status status = serve_read_game(query, NULL, &start, error);
    if (status == SIT_OK)
        status = read_line(query, start.state, &line, steps, error);
    if (status == SIT_OK)
        status = view_json(query, &line, steps, body, error);
    sit_game_free(&start);
    json_decref(steps);
    return status;
}
