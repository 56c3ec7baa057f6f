/* A proposed limit is long enough for every mate of its endings. It can still fail a win in two
 * ways: the mate is longer than the move rule, or the attacker must promote into another row first.
 * Giving up a man may then save the win, which no mate's length tells. So an ending where either
 * can happen is solved under the proposal. */
#include "tools/audit/proposals.h"

#include "gen/study/audit.h"
#include "tables/file/paths.h"
#include "tools/answer/json.h"
#include "tools/audit/missing_tables.h"
#include "tools/audit/words.h"

#include <string.h>

typedef struct {
    const audit_request *request;
    sit_pool *pool;
    json_t *proposals;
} proposing;

static sit_material material_of(const json_t *ending) {
    sit_material material = {0};
    sit_material_parse(field_text(ending, "material"), &material, NULL);
    return material;
}

static json_int_t figure(const json_t *ending, const char *key, bool quiet) {
    return quiet ? field_quiet(ending, key) : field_number(ending, key);
}

/* Changes the rows that have the ending's limit, or adds one for an ending that has none. False if
 * no such rule set would count it. */
static bool change_limit(sit_rules *rules, const json_t *ending, json_int_t limit) {
    sit_material material = material_of(ending);
    json_int_t old = field_number(ending, "limit_moves");
    if (limit > SIT_MAX_LIMIT_MOVES || (!old && rules->count_rows == SIT_MAX_COUNT_ROWS))
        return false;
    if (!old) {
        sit_count_row *row = &rules->count[rules->count_rows++];
        *row = (sit_count_row){0};
        for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
            row->force[piece] = material.men[SIT_WHITE][piece];
    }
    for (int i = 0; i < rules->count_rows; i++)
        if (rules->count[i].limit_moves == old)
            rules->count[i].limit_moves = (uint16_t)limit;
    if (limit != old) {
        rules->file = NULL;
        snprintf(rules->name, sizeof rules->name, "limit-%d", (int)limit);
    }
    return sit_rules_count_row(rules, material) != NULL;
}

static bool may_lose_wins(const sit_rules *rules, const json_t *ending, json_int_t limit,
                          bool quiet) {
    int move_rule = sit_rules_counting_move_rule_plies(rules);
    if (move_rule && figure(ending, "longest_mate_plies", quiet) > move_rule)
        return true;
    /* A longer count spoils no win that the present one spares. */
    json_int_t old = field_number(ending, "limit_moves");
    bool is_spared = old && limit >= old && !field_of_both(ending, "spoiled_by_count");
    return !is_spared && field_of_both(ending, "forced_mates") &&
           sit_rules_promotion_changes_limit(rules, material_of(ending));
}

static json_t *sums_json(const json_t *solved, const char *prefix) {
    static const char *const keys[] = {"spoiled_by_count", "spoiled_by_move_rule"};
    json_t *sums = json_object();
    for (int i = 0; i < 2; i++) {
        json_int_t sum = 0;
        const json_t *ending = NULL;
        EACH_ITEM (ending, solved)
            sum += field_of_both(ending, phrase_of("%s%s", prefix, keys[i]).text);
        json_put(&sums, keys[i], json_integer(sum));
    }
    return sums;
}

/* `group` is endings that share a limit, or one that has none. */
static sit_status propose(const proposing *job, const json_t *group, json_int_t limit, bool quiet,
                          sit_error *error) {
    const json_t *first = json_array_get(group, 0);
    sit_rules rules = *job->request->rules;
    if (!limit || !change_limit(&rules, first, limit))
        return SIT_OK;
    json_t *names = json_array();
    json_t *solved = json_array();
    sit_status status = SIT_OK;
    const json_t *ending = NULL;
    EACH_ITEM (ending, group) {
        sit_material material = material_of(ending);
        json_append(&names, json_string(field_text(ending, "material")));
        if (status != SIT_OK || !may_lose_wins(&rules, ending, limit, quiet))
            continue;
        status = audit_make_missing(job->request, &rules, &material, 1, AUDIT_WITH_DTM, error);
        if (status == SIT_OK)
            status = sit_audit_spoiled(job->request->path_list, &rules, job->pool, material, solved,
                                       error);
    }
    char folder[SIT_FOLDER_BYTES];
    json_t *proposal = quiet ? json_object() : sums_json(solved, "");
    json_put(&proposal, "quiet", sums_json(solved, "quiet."));
    json_put(&proposal, "quiet_only", json_boolean(quiet));
    json_put(&proposal, "limit_moves", json_integer(limit));
    json_put(&proposal, "replaces_moves", json_deep_copy(field(first, "limit_moves")));
    json_put(&proposal, "rules_folder",
             json_array_size(solved) ? text_json(sit_rules_folder(&rules, folder)) : json_null());
    json_put(&proposal, "endings", names);
    json_put(&proposal, "solved", solved);
    if (json_array_append_new(job->proposals, proposal) != 0 && status == SIT_OK)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return status;
}

/* Takes `group` over. */
static sit_status propose_both(const proposing *job, json_t *group, sit_error *error) {
    json_int_t limits[2] = {0};
    const json_t *ending = NULL;
    EACH_ITEM (ending, group)
        for (int quiet = 0; quiet < 2; quiet++)
            if (figure(ending, "least_limit_moves", quiet) > limits[quiet])
                limits[quiet] = figure(ending, "least_limit_moves", quiet);
    sit_status status = group ? propose(job, group, limits[0], false, error)
                              : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK && limits[1] != limits[0])
        status = propose(job, group, limits[1], true, error);
    json_decref(group);
    return status;
}

sit_status audit_propose(const audit_request *request, sit_pool *pool, json_t *report,
                         sit_error *error) {
    const proposing job = {request, pool, json_object_get(report, "proposals")};
    const json_t *counted = field(report, "counted");
    sit_status status = SIT_OK;
    const json_t *ending = NULL;
    EACH_ITEM (ending, counted) {
        if (status != SIT_OK || audit_proposal_for(report, field_text(ending, "material"), false))
            continue;
        json_t *group = json_array();
        const json_t *other = NULL;
        EACH_ITEM (other, counted)
            if (field_number(other, "limit_moves") == field_number(ending, "limit_moves"))
                json_append(&group, json_deep_copy(other));
        status = propose_both(&job, group, error);
    }
    EACH_ITEM (ending, field(report, "no_limit"))
        if (status == SIT_OK)
            status = propose_both(&job, json_pack("[o]", json_deep_copy(ending)), error);
    return status;
}

const json_t *audit_proposal_for(const json_t *report, const char *material, bool quiet_only) {
    const json_t *proposal = NULL;
    const json_t *name = NULL;
    EACH_ITEM (proposal, field(report, "proposals"))
        EACH_ITEM (name, field(proposal, "endings"))
            if (json_is_true(field(proposal, "quiet_only")) == quiet_only &&
                strcmp(json_string_value(name), material) == 0)
                return proposal;
    return NULL;
}
