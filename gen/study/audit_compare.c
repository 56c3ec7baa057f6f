#include "gen/study/audit.h"

#include "core/fen.h"
#include "core/text.h"
#include "gen/study/audit_examples.h"
#include "gen/study/differences.h"

static json_t *change_json(const sit_layout *layout, sit_color side, sit_stored_result here,
                           sit_stored_result there, sit_difference found) {
    sit_position position = sit_pick_position(layout, found.example, side);
    char fen[SIT_FEN_BYTES];
    return json_pack(
        "{ss ss ss sI sI ss sb}", "to_move", sit_color_name(side), "result",
        sit_stored_result_name(here), "other_result", sit_stored_result_name(there), "positions",
        (json_int_t)found.placements.all, "quiet_positions", (json_int_t)found.placements.quiet,
        "fen", sit_fen_write_position(&position, fen), "quiet", sit_pick_is_quiet(found.example));
}

sit_status sit_audit_compare(const char *path_list, const sit_rules *const rules[2], sit_pool *pool,
                             sit_material material, json_t *endings, sit_error *error) {
    sit_differences found;
    sit_status status = sit_differences_find(path_list, rules, pool, material, &found, error);
    sit_layout layout;
    sit_layout_init(&layout, material);
    json_t *changes = json_array();
    sit_placements differ = {0};
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        for (int pair = SIT_STORED_RESULTS * SIT_STORED_RESULTS; pair-- > 0 && status == SIT_OK;) {
            sit_stored_result here = (sit_stored_result)(pair / SIT_STORED_RESULTS);
            sit_stored_result there = (sit_stored_result)(pair % SIT_STORED_RESULTS);
            sit_difference change = found.of[side][here][there];
            differ.all += change.placements.all;
            differ.quiet += change.placements.quiet;
            if (change.placements.all)
                status = sit_audit_append(changes, change_json(&layout, side, here, there, change),
                                          error);
        }
    char name[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_OK && differ.all)
        status = sit_audit_append(endings,
                                  json_pack("{ss sI sI s{sI sI} sO}", "material",
                                            sit_material_name(material, name), "positions",
                                            (json_int_t)found.placements.all, "differ",
                                            (json_int_t)differ.all, "quiet", "positions",
                                            (json_int_t)found.placements.quiet, "differ",
                                            (json_int_t)differ.quiet, "changes", changes),
                                  error);
    json_decref(changes);
    return status;
}
