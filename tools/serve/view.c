/* The page's own route. tools/serve/page/types.js describes what it sends. */
#include "core/notation.h"
#include "tools/answer/json.h"
#include "tools/serve/clocks.h"
#include "tools/serve/routes.h"

/* The moves that the page holds, which may go on past the position shown. */
typedef struct {
    sit_move moves[GAME_TEXT_MOST_PLIES];
    int length;
    int shown_ply;
    bool stopped; /* at a move that cannot be played, for this cause */
    sit_error cause;
} move_line;

/* No draw rule ends the line here, so that it outlasts a switch to stricter rules. */
static sit_status read_line(const serve_query *query, sit_state state, move_line *line,
                            json_t *steps, sit_error *error) {
    const char *text = query->game.moves ? query->game.moves : "";
    for (line->length = 0;; line->length++) {
        sit_move move;
        bool found = false;
        line->stopped =
            sit_move_parse_next(&state.position, &text, &move, &found, &line->cause) != SIT_OK;
        if (line->stopped || !found)
            break;
        if (line->length == GAME_TEXT_MOST_PLIES)
            return sit_fail(error, SIT_BAD_INPUT, "a list of moves has at most %d plies",
                            GAME_TEXT_MOST_PLIES);
        char uci[SIT_MOVE_TEXT_BYTES];
        char san[SIT_MOVE_TEXT_BYTES];
        json_array_append_new(steps, json_pack("{ss ss ss si}", "uci", sit_move_uci(move, uci),
                                               "san", sit_move_san(&state.position, move, san),
                                               "side", serve_side_letter(state.position.to_move),
                                               "number", state.fullmove));
        sit_state_play(&state, &query->chosen->rules, move);
        line->moves[line->length] = move;
    }
    line->shown_ply = line->length;
    int most = line->stopped ? GAME_TEXT_MOST_PLIES : line->length;
    sit_status status =
        query->ply ? cli_parse_number("ply", query->ply, 0, most, &line->shown_ply, error) : SIT_OK;
    if (line->shown_ply > line->length)
        line->shown_ply = line->length;
    return status;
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

static json_t *comparisons_json(const serve_query *query, const move_line *line) {
    json_t *comparisons = json_array();
    for (size_t i = 0; i < query->served->count; i++) {
        const served_rule_set *other = &query->served->sets[i];
        if (other->resident || other == query->chosen)
            json_array_append_new(comparisons, comparison_json(*query, other, line));
    }
    return comparisons;
}

static json_t *ending_json(const serve_query *query, const sit_state *state,
                           const sitb_answer *answer) {
    const sit_rules *rules = &query->chosen->rules;
    sit_material material = sit_position_material(&state->position);
    int men = sit_material_men(material);
    if (men < 3 || men > SIT_MAX_TABLE_MEN)
        return json_null();
    char name[SIT_MATERIAL_NAME_BYTES];
    return json_pack("{ss ss sb so so}", "material",
                     sit_material_name(sit_material_canonical(material), name), "first_side",
                     serve_side_letter(sit_material_is_canonical(material) ? SIT_WHITE : SIT_BLACK),
                     "drawn_by_rule", sit_rules_drawn_by_material(rules, material), "mate_limit",
                     mate_limit_json(rules, state, answer), "command",
                     serve_command_json(query, material));
}

static json_t *position_json(const serve_query *query, const sit_game *game,
                             const position_report *report) {
    const sit_rules *rules = &query->chosen->rules;
    const sit_state *state = &game->state;
    const sitb_answer *answer = &report->root.answer;
    return json_pack("{so sb sb so ss so so}", "answer", answer_json(report), "check",
                     sit_in_check(&state->position), "repeated",
                     sit_game_times(game, &state->position) >= SIT_DRAWING_TIMES, "count",
                     count_json(rules, state), "count_start", count_start_name(rules, state),
                     "move_rule", move_rule_json(rules, state, answer), "ending",
                     ending_json(query, state, answer));
}

static sit_status view_json(const serve_query *query, const move_line *line, json_t *steps,
                            json_t **body, sit_error *error) {
    sit_game game;
    int ply = 0;
    position_report report;
    sit_status status = replay(query, line, &game, &ply, error);
    if (status == SIT_OK)
        status = position_report_make(query->chosen->set, &game, false, &report, error);
    if (status == SIT_OK) {
        json_t *view =
            json_pack("{so sO si so? so}", "rules", text_json(query->chosen->id), "line", steps,
                      "ply", ply, "stopped", line->stopped ? text_json(line->cause.message) : NULL,
                      "comparisons", comparisons_json(query, line));
        if (json_object_update_new(view, position_json(query, &game, &report)) == 0)
            *body = json_incref(view);
        json_decref(view);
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
