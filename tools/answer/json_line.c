/* Each function writes at `at`, and returns the end of what it wrote. */
#include "tools/answer/json_line.h"

#include "core/fen.h"
#include "core/notation.h"
#include "core/text.h"
#include "tools/answer/json.h"

#include <assert.h>
#include <string.h>

#define KEY(name) ", \"" name "\": "

static inline char *put(char *at, const char *text) { return mempcpy(at, text, strlen(text)); }

static inline char *put_boolean(char *at, const char *key, bool value) {
    return value ? put(put(at, key), "true") : put(put(at, key), "false");
}

static inline char *put_null(char *at, const char *key) { return put(put(at, key), "null"); }

static inline char *put_number(char *at, const char *key, int number) {
    return sit_write_number(put(at, key), number);
}

/* For text that needs no escapes. */
static inline char *put_string(char *at, const char *key, const char *text) {
    return text ? put(put(put(put(at, key), "\""), text), "\"") : put_null(at, key);
}

static inline char *put_distance(char *at, const char *key, const sitb_answer *answer, int plies) {
    if (plies < 0)
        return put_null(at, key);
    return put_number(at, key, sit_answer_outlook(answer) < SITB_DRAW ? -plies : plies);
}

static char *put_count(char *at, const sit_clocks *clocks) {
    if (!clocks->count_limit_plies)
        return put_null(at, KEY("count"));
    at = put_number(at, KEY("count") "{\"limit\": ", clocks->count_limit_plies);
    return put(put_number(at, KEY("ply"), clocks->count_plies), "}");
}

static char *put_answer(char *at, const sitb_answer *answer, const sit_state *state) {
    const sit_clocks *clocks = &state->clocks;
    at = put_string(at, KEY("category"), sitb_result_name(answer->result));
    at = put_distance(at, KEY("dtm"), answer, answer->dtm_plies);
    at = put_distance(at, KEY("dtm_at_clocks"), answer, answer->dtm_at_clocks_plies);
    at = put_distance(at, KEY("dtz"), answer, answer->dtz_plies);
    at = put_boolean(at, KEY("checkmate"), answer->checkmate);
    at = put_boolean(at, KEY("stalemate"), answer->stalemate);
    at = put_boolean(at, KEY("game_over"), answer->game_over);
    at = put_boolean(at, KEY("claim_draw"), answer->claim_draw);
    at = put_string(at, KEY("drawn_by"), draw_rule_name(answer->drawn_by));
    at = put_count(at, clocks);
    at = clocks->halfmove_unknown ? put_null(at, KEY("halfmove"))
                                  : put_number(at, KEY("halfmove"), clocks->halfmove);
    /* Clients of the Lichess API require these. Our DTZ is never rounded, and only mate wins. */
    bool bare_kings = sit_count(sit_occupied(&state->position)) == 2;
    at = put_distance(at, KEY("precise_dtz"), answer, answer->dtz_plies);
    at = put_boolean(at, KEY("variant_win"), false);
    at = put_boolean(at, KEY("variant_loss"), false);
    return put_boolean(at, KEY("insufficient_material"),
                       bare_kings || (answer->game_over && answer->drawn_by == SITB_BY_MATERIAL));
}

static char *put_move(char *at, const position_report *report, const sitb_root_move *entry) {
    sit_move move = sit_move_of(entry->move);
    sit_state after = report->state;
    sit_state_play(&after, &report->prober.set->rules, move);
    char text[SIT_FEN_BYTES];
    at = put_string(at, "{\"uci\": ", sit_move_uci(move, text));
    at = put_string(at, KEY("san"), sit_move_san(&report->state.position, move, text));
    at = put_boolean(at, KEY("zeroing"), entry->zeroing);
    at = put_answer(at, &entry->after, &after);
    at = put_string(at, KEY("fen"), sit_fen_write(&after, text));
    return put(entry->repeats ? put_boolean(at, KEY("repeats"), true) : at, "}");
}

static char *put_missing(char *at, const sit_prober *prober) {
    at = put(at, KEY("missing") "[");
    for (const sit_missing_file *file = prober->missing;
         file < prober->missing + prober->missing_count; file++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        if (file->ending)
            at += sprintf(at, "%s\"%s.%s\"", at[-1] == '[' ? "" : ", ",
                          sit_material_name(file->ending->material, name),
                          sit_metric_name(file->metric));
    }
    return put(at, "]");
}

size_t answer_json_line(const position_report *report, char line[ANSWER_LINE_BYTES]) {
    char fen[SIT_FEN_BYTES];
    char *at =
        put(put_string(line, "{\"fen\": ", sit_fen_write(&report->state, fen)), KEY("rules"));
    /* A byte of the name takes at most six. */
    json_t *rules = text_json(report->prober.set->rules.name);
    size_t length = json_dumpb(rules, at, 6 * SIT_RULES_NAME_BYTES + 2, JSON_ENCODE_ANY);
    json_decref(rules);
    if (!length)
        return 0;
    at = put_answer(at + length, &report->root.answer, &report->state);
    if (report->prober.missing_count)
        at = put_missing(at, &report->prober);
    if (!report->brief) {
        at = put(at, KEY("moves") "[");
        for (int i = 0; i < report->root.move_count; i++)
            at = put_move(i ? put(at, ", ") : at, report, &report->root.moves[i]);
        at = put(at, "]");
    }
    at = stpcpy(at, "}");
    assert(at < line + ANSWER_LINE_BYTES);
    return (size_t)(at - line);
}

json_t *answer_json(const position_report *report) {
    char line[ANSWER_LINE_BYTES];
    return json_loadb(line, answer_json_line(report, line), 0, NULL);
}
