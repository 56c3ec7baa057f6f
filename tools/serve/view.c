/* The page's own route. tools/serve/page/types.js describes what it sends. */
#include "tools/answer/answer_json.h"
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

static json_t *position_json(const serve_query *query, const position_report *report) {
    const sit_rules *rules = &query->chosen->rules;
    const sit_state *state = &report->state;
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

/* All but the answer, which a position with men in hand does not have. */
static json_t *line_json(const serve_query *query, const move_line *line) {
    const served_rule_set *chosen = query->chosen;
    char fen[SIT_FEN_BYTES];
    return json_pack("{si so so so sb so so? so ss}", "ply", line->shown_ply, "rules",
                     text_json(chosen->id), "written", start_written_json(&line->start), "origin",
                     line_origin_json(chosen, line), "count_unused", line->start.count_unused,
                     "line", line_moves_json(chosen, line), "stopped",
                     line->stopped ? text_json(line->cause.message) : NULL, "review",
                     line_review_json(chosen, line), "fen", sit_fen_write(&line->shown.state, fen));
}

typedef struct {
    move_line line;
    bool answered;
    int ply;
    position_report report;
} shown_position;

static sit_status look_up(const serve_query *query, shown_position *shown, sit_error *error) {
    sit_status status = line_read(query, &shown->line, error);
    shown->answered = status == SIT_OK && sit_setup_is_over(&shown->line.shown);
    if (!shown->answered)
        return status;
    sit_game game;
    status = line_replay(query, &shown->line, &game, &shown->ply, error);
    if (status == SIT_OK)
        status = position_report_make(query->chosen->set, &game, false, &shown->report, error);
    sit_game_free(&game);
    return status;
}

sit_status serve_view(const serve_query *query, json_t **body, sit_error *error) {
    shown_position shown;
    sit_status status = look_up(query, &shown, error);
    if (status != SIT_OK)
        return status;
    *body = line_json(query, &shown.line);
    json_t *position = shown.answered ? position_json(query, &shown.report) : json_null();
    if (shown.answered) {
        json_put(&position, "judged_ply", json_integer(shown.ply));
        json_put(&position, "comparisons", comparisons_json(query, &shown.line));
    }
    json_put(body, "position", position);
    return SIT_OK;
}

sit_status serve_missing(const serve_query *query, json_t **body, sit_error *error) {
    shown_position shown;
    sit_status status = look_up(query, &shown, error);
    if (status != SIT_OK)
        return status;
    json_t *answer = shown.answered ? answer_json(&shown.report) : json_object();
    *body = answer ? json_pack("{sO*}", "missing", json_object_get(answer, "missing")) : NULL;
    json_decref(answer);
    return SIT_OK;
}
