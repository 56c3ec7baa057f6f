/* The page's own route. tools/serve/page/types.js describes what it sends. */
#include "tools/answer/json.h"
#include "tools/answer/words.h"
#include "tools/serve/clocks.h"
#include "tools/serve/line.h"

/* The same game under one rule set. Its damaged table must not hide the others' answers. */
static json_t *comparison_json(serve_query query, const served_rule_set *other,
                               const move_line *line) {
    query.chosen = other;
    sit_game game;
    int ply = 0;
    sit_error error;
    json_t *answer = NULL;
    if (line_replay(&query, line, &game, &ply, &error) == SIT_OK)
        serve_brief_answer(other, &game, &answer, &error);
    sit_game_free(&game);
    return json_pack("{so so?}", "id", text_json(other->id), "answer", answer);
}

static json_t *comparisons_json(const serve_query *query, const move_line *line) {
    json_t *comparisons = json_array();
    for (size_t i = 0; i < query->served->list.count; i++) {
        const served_rule_set *other = &query->served->list.sets[i];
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
    return json_pack("{ss ss sb so}", "material",
                     sit_material_name(sit_material_canonical(material), name), "first_side",
                     serve_side_letter(sit_material_is_canonical(material) ? SIT_WHITE : SIT_BLACK),
                     "drawn_by_rule", sit_rules_drawn_by_material(rules, material), "mate_limit",
                     mate_limit_json(rules, state, answer));
}

static json_t *position_json(const serve_query *query, const sit_game *game,
                             const position_report *report) {
    const sit_rules *rules = &query->chosen->rules;
    const sit_state *state = &game->state;
    const sitb_answer *answer = &report->root.answer;
    char words[WORDS_BYTES];
    json_t *view = json_pack(
        "{sb so ss so so}", "check", sit_in_check(&state->position), "count",
        count_json(rules, state), "count_words", count_words(rules, state, words), "move_rule",
        move_rule_json(rules, state, answer), "ending", ending_json(query, state, answer));
    json_t *advised = serve_answer_json(query, report, &view);
    json_put(&view, "answer", advised);
    return view;
}

sit_status serve_view(const serve_query *query, json_t **body, sit_error *error) {
    move_line line;
    sit_game game = {0};
    int ply = 0;
    position_report report;
    sit_status status = line_read(query, &line, error);
    if (status == SIT_OK)
        status = line_replay(query, &line, &game, &ply, error);
    if (status == SIT_OK)
        status = position_report_make(query->chosen->set, &game, false, &report, error);
    if (status == SIT_OK) {
        json_t *view = json_pack("{so so si so? so}", "rules", text_json(query->chosen->id), "line",
                                 line_moves_json(query->chosen, &line), "ply", ply, "stopped",
                                 line.stopped ? text_json(line.cause.message) : NULL, "comparisons",
                                 comparisons_json(query, &line));
        if (json_object_update_new(view, position_json(query, &game, &report)) == 0)
            *body = json_incref(view);
        json_decref(view);
    }
    sit_game_free(&game);
    return status;
}
