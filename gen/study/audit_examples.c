#include "gen/study/audit_examples.h"

#include "core/fen.h"
#include "core/notation.h"
#include "core/text.h"
#include "gen/study/mates.h"

#include <stdlib.h>

sit_status sit_audit_append(json_t *array, json_t *value, sit_error *error) {
    return json_array_append_new(array, value) == 0
               ? SIT_OK
               : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static json_t *line_json(sit_position position, const sit_mate_line *line) {
    json_t *moves = line->moves ? json_array() : json_null();
    for (int ply = 0; line->moves && ply < line->plies; ply++) {
        char san[SIT_MOVE_TEXT_BYTES];
        sit_move_san(&position, line->moves[ply], san);
        sit_play(&position, line->moves[ply]);
        if (json_array_append_new(moves, json_string(san)) != 0) {
            json_decref(moves);
            return NULL;
        }
    }
    return moves;
}

static json_t *example_json(const sit_rules *rules, sit_audit_example example,
                            const sit_position *position, sitb_result result,
                            const sit_mate_line *line) {
    sit_color winner = result > SITB_DRAW ? example.to_move : sit_opponent(example.to_move);
    bool counted = sit_rules_count_row(rules, sit_position_material(position)) != NULL;
    char fen[SIT_FEN_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    return json_pack("{ss ss sb ss ss ss so so ss? so}", "kind", example.kind, "fen",
                     sit_fen_write_position(position, fen), "quiet",
                     sit_pick_is_quiet(example.pick), "to_move", sit_color_name(example.to_move),
                     "winner", sit_color_name(winner), "result", sitb_result_name(result), "dtm",
                     line->moves ? json_integer(line->plies) : json_null(), "line",
                     line_json(*position, line), "ends_in",
                     line->moves ? sit_material_name(line->ends_in, name) : NULL, "plies_allowed",
                     counted ? json_integer(line->plies_allowed) : json_null());
}

sit_status sit_audit_add_example(sit_set *set, const sit_census *census, sit_audit_example example,
                                 json_t *examples, sit_error *error) {
    if (!example.pick)
        return SIT_OK;
    sit_position position = sit_position_under(
        &set->rules, sit_pick_position(&census->layout, example.pick, example.to_move));
    sit_state state = sit_fresh_state(&set->rules, &position);
    sit_prober prober;
    sit_prober_init(&prober, set, error);
    sitb_result result = SITB_UNKNOWN;
    sit_status status = sit_probe_result(&prober, &position, &state.clocks, &result);
    if (status != SIT_OK)
        return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
    sit_mate_line line;
    status = sit_mate_line_find(&prober, &position, example.limit_free, &line);
    if (status == SIT_OK)
        status = sit_audit_append(
            examples, example_json(&set->rules, example, &position, result, &line), error);
    free(line.moves);
    return status;
}
