#include "tools/answer/answer_json.h"

#include "core/fen.h"
#include "core/notation.h"
#include "tools/answer/json.h"

/* For our own ASCII, or NULL. */
static json_t *name_json(const char *name) {
    return name ? json_string_nocheck(name) : json_null();
}

static json_t *distance_json(const sitb_answer *answer, int plies) {
    if (plies < 0)
        return json_null();
    return json_integer(sit_answer_outlook(answer) < SITB_DRAW ? -plies : plies);
}

static json_t *count_json(const sit_clocks *clocks) {
    if (!clocks->count_limit_plies)
        return json_null();
    return json_pack("{si si}", "limit", clocks->count_limit_plies, "ply", clocks->count_plies);
}

static void put_answer(json_t **object, const sitb_answer *answer, const sit_state *state) {
    const sit_clocks *clocks = &state->clocks;
    json_put(object, "category", name_json(sitb_result_name(answer->result)));
    json_put(object, "dtm", distance_json(answer, answer->dtm_plies));
    json_put(object, "dtm_at_clocks", distance_json(answer, answer->dtm_at_clocks_plies));
    json_put(object, "dtz", distance_json(answer, answer->dtz_plies));
    json_put(object, "checkmate", json_boolean(answer->checkmate));
    json_put(object, "stalemate", json_boolean(answer->stalemate));
    json_put(object, "game_over", json_boolean(answer->game_over));
    json_put(object, "claim_draw", json_boolean(answer->claim_draw));
    json_put(object, "drawn_by", name_json(draw_rule_name(answer->drawn_by)));
    json_put(object, "count", count_json(clocks));
    json_put(object, "halfmove",
             clocks->halfmove_unknown ? json_null() : json_integer(clocks->halfmove));
    /* Clients of the Lichess API require these. Our DTZ is never rounded, and only mate wins. */
    json_put(object, "precise_dtz", distance_json(answer, answer->dtz_plies));
    json_put(object, "variant_win", json_false());
    json_put(object, "variant_loss", json_false());
    json_put(object, "insufficient_material",
             json_boolean(has_insufficient_material(answer, &state->position)));
}

static json_t *move_json(const position_report *report, const sitb_root_move *entry) {
    sit_move move = sit_move_of(entry->move);
    sit_state after = report->state;
    sit_state_play(&after, &report->prober.set->rules, move);
    char text[SIT_FEN_BYTES];
    json_t *object = json_object();
    json_put(&object, "uci", name_json(sit_move_uci(move, text)));
    json_put(&object, "san", name_json(sit_move_san(&report->state.position, move, text)));
    json_put(&object, "zeroing", json_boolean(entry->zeroing));
    put_answer(&object, &entry->after, &after);
    json_put(&object, "fen", name_json(sit_fen_write(&after, text)));
    if (entry->repeats)
        json_put(&object, "repeats", json_true());
    return object;
}

static json_t *moves_json(const position_report *report) {
    json_t *moves = json_array();
    for (int i = 0; i < report->root.move_count; i++)
        json_append(&moves, move_json(report, &report->root.moves[i]));
    return moves;
}

static json_t *missing_json(const sit_prober *prober) {
    json_t *files = json_array();
    for (int i = 0; i < prober->missing_count; i++) {
        const sit_missing_file *file = &prober->missing[i];
        char name[SIT_MATERIAL_NAME_BYTES];
        if (file->ending)
            json_append(&files,
                        json_sprintf("%s.%s", sit_material_name(file->ending->material, name),
                                     sit_metric_name(file->metric)));
    }
    return files;
}

json_t *answer_json(const position_report *report) {
    char fen[SIT_FEN_BYTES];
    json_t *object = json_object();
    json_put(&object, "fen", name_json(sit_fen_write(&report->state, fen)));
    json_put(&object, "rules", text_json(report->prober.set->rules.name));
    put_answer(&object, &report->root.answer, &report->state);
    if (report->prober.missing_count)
        json_put(&object, "missing", missing_json(&report->prober));
    if (!report->brief)
        json_put(&object, "moves", moves_json(report));
    return object;
}
