#include "tools/audit/report.h"

#include "gen/machine/machine.h"
#include "gen/study/audit.h"
#include "tables/file/paths.h"
#include "tools/answer/json.h"
#include "tools/audit/findings.h"
#include "tools/audit/missing_tables.h"
#include "tools/audit/proposals.h"
#include "tools/cli/progress.h"

static sit_status make_tables(const audit_request *request, sit_error *error) {
    sit_status status = audit_make_missing(request, request->rules, request->endings,
                                           request->count, AUDIT_WITH_DTM, error);
    for (size_t i = 0; i < request->count && status == SIT_OK; i++)
        if (sit_rules_drawn_by_material(request->rules, request->endings[i])) {
            sit_rules derived = sit_rules_without_draw(request->rules, request->endings[i]);
            status = audit_make_missing(request, &derived, &request->endings[i], 1, AUDIT_WITH_DTM,
                                        error);
        }
    if (status == SIT_OK && request->against)
        status = audit_make_missing(request, request->against, request->endings, request->count,
                                    1U << SIT_WDL, error);
    return status;
}

/* Takes both over, and gives NULL if memory ran short for either. */
static json_t *appended(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *names_json(const sit_material *endings, size_t count, const audit_request *but) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++) {
        bool left_out = false;
        for (size_t j = 0; but && j < but->count; j++)
            left_out |= sit_material_equal(but->endings[j], endings[i]);
        char name[SIT_MATERIAL_NAME_BYTES];
        if (!left_out)
            names = appended(names, json_string(sit_material_name(endings[i], name)));
    }
    return names;
}

static json_t *move_rule_json(const sit_rules *rules) {
    return rules->move_rule_plies ? json_integer(rules->move_rule_plies / 2) : json_null();
}

static json_t *rows_json(const sit_rules *rules) {
    json_t *rows = json_array();
    for (const sit_count_row *row = rules->count; row < rules->count + rules->count_rows; row++) {
        char force[SIT_MATERIAL_NAME_BYTES];
        size_t length = 0;
        for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
            for (int like = 0; like < row->force[piece]; like++)
                force[length++] = SIT_PIECE_LETTERS[piece];
        rows = appended(
            rows, json_pack("{ss% si}", "force", force, length, "limit_moves", row->limit_moves));
    }
    return rows;
}

static json_t *builtin_rules_json(void) {
    static const char *const stalemates[] = {"no", "claimed", "automatic"};
    json_t *list = json_array();
    const sit_rules *rules = NULL;
    for (size_t i = 0; (rules = sit_rules_builtin_at(i)); i++)
        list = appended(list,
                        json_pack("{ss so sb so so ss}", "rules", rules->name, "count",
                                  rows_json(rules), "with_pawns", rules->with_pawns,
                                  "move_rule_moves", move_rule_json(rules), "drawn_by_material",
                                  names_json(rules->drawn, (size_t)rules->drawn_endings, NULL),
                                  "promotion_stalemate", stalemates[rules->promotion_stalemate]));
    return list;
}

static json_t *folder_json(const sit_rules *rules) {
    char folder[SIT_FOLDER_BYTES];
    return text_json(sit_rules_folder(rules, folder));
}

static json_t *empty_report(const audit_request *request) {
    const sit_rules *rules = request->rules;
    const sit_rules *other = request->against;
    return json_pack("{so so sb sb so so so sn s[] s[] s[] so s[] s[] s[] so so}", "rules",
                     text_json(rules->name), "rules_folder", folder_json(rules), "has_count",
                     rules->count_rows > 0, "with_pawns", rules->with_pawns, "move_rule_moves",
                     move_rule_json(rules), "men",
                     request->men ? json_integer(request->men) : json_null(), "endings",
                     names_json(request->endings, request->count, NULL), "findings", "counted",
                     "no_limit", "drawn_by_material", "drawn_not_audited",
                     names_json(rules->drawn, (size_t)rules->drawn_endings, request), "uncounted",
                     "mostly_drawn", "proposals", "builtin_rules", builtin_rules_json(), "against",
                     other ? json_pack("{so so s[]}", "rules", text_json(other->name),
                                       "rules_folder", folder_json(other), "endings")
                           : json_null());
}

static sit_status add_ending(const audit_request *request, sit_pool *pool, sit_material material,
                             json_t *report, sit_error *error) {
    sit_status status =
        sit_audit_ending(request->path_list, request->rules, pool, material, report, error);
    if (status != SIT_OK || !request->against)
        return status;
    const sit_rules *const both[2] = {request->rules, request->against};
    return sit_audit_compare(request->path_list, both, pool, material,
                             json_object_get(json_object_get(report, "against"), "endings"), error);
}

sit_status audit_report_make(const audit_request *request, json_t **report, sit_error *error) {
    json_t *made = empty_report(request);
    sit_pool *pool = NULL;
    sit_status status =
        made ? make_tables(request, error) : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        status = sit_pool_new(request->threads ? request->threads : sit_default_threads(), NULL,
                              &pool, error);
    cli_progress progress = cli_progress_start();
    for (size_t i = 0; i < request->count && status == SIT_OK; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        cli_progress_update(&progress, (double)i / (double)request->count, "auditing %s",
                            sit_material_name(request->endings[i], name));
        status = add_ending(request, pool, request->endings[i], made, error);
    }
    cli_progress_clear(&progress);
    if (status == SIT_OK)
        status = audit_propose(request, pool, made, error);
    sit_pool_free(pool);
    if (status == SIT_OK && json_object_set_new(made, "findings", audit_findings(made)) != 0)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        *report = made;
    else
        json_decref(made);
    return status;
}
