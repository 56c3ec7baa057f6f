/* Finds table files on a path list. Each directory is tried in turn: first the rule set's folder in
 * it, then the directory itself, where only a file's header tells whose it is.
 *
 * Format version 1 took a counted ending's result from its DTM alone, and so missed the wins that
 * restart the halfmove clock on the way. Where a rule set has such wins, the version 1 results and
 * DTZ of that ending, and of all that lead to it, are outdated, and count as missing. */
#include "tables/file/header.h"
#include "tables/file/paths.h"
#include "tables/file/table.h"

/* ---- Outdated files ---- */

/* No more than there are forces without pawns. */
enum { MOST_DOUBTFUL = 3 * 3 * 3 * 2 };

/* The counted endings that `material` leads to, or is, in which the move rule might bind. */
static int find_doubtful(const sit_rules *rules, sit_material material, sit_metric metric,
                         sit_material doubtful[MOST_DOUBTFUL]) {
    /* Under fairy it could only under the limit of 64, where the longest mate is 82 plies. */
    if (metric == SIT_DTM || !rules->move_rule_plies || !sit_rules_pack_short(rules) ||
        sit_rules_equal(rules, sit_rules_builtin("fairy")))
        return 0;
    int count = 0;
    for (sit_material lone = sit_bare_kings(); sit_material_next_force(&lone);)
        if (sit_material_leads_to(material, lone) && sit_rules_count_row(rules, lone) &&
            !sit_rules_result_follows_from_mate(rules, lone))
            doubtful[count++] = lone;
    return count;
}

/* Whether an ending has a mate of more than `above` plies and at most `most`, or may have. */
static sit_status may_have_mate(const char *path_list, const sit_rules *rules,
                                sit_material material, int above, int most, bool *found,
                                sit_error *error) {
    sit_table *table = NULL;
    sit_error cause;
    sit_status status = sit_table_find(path_list, rules, material, SIT_DTM, &table, &cause);
    if (status != SIT_OK && status != SIT_MISSING) {
        if (error)
            *error = cause;
        return status;
    }
    *found = !table ||
             sit_stats_between(sit_table_stats(table, SIT_WHITE), sit_win_in(most),
                               sit_win_in(above + 1)) ||
             sit_stats_between(sit_table_stats(table, SIT_BLACK), sit_loss_in(above + 1),
                               sit_loss_in(most));
    sit_table_close(table);
    return SIT_OK;
}

/* A win was missed only if a mate fits the count and not the move rule, and the attacker can give
 * up a man and still mate. */
static sit_status may_have_missed_wins(const char *path_list, const sit_rules *rules,
                                       sit_material counted, bool *missed, sit_error *error) {
    bool too_long = false;
    sit_status status = may_have_mate(
        path_list, rules, counted, sit_rules_longest_fitting_mate_plies(rules, counted),
        sit_rules_longest_counted_win_plies(rules, counted), &too_long, error);
    sit_material lesser[SIT_MAX_SUCCESSORS];
    int count = too_long ? sit_material_successors(counted, lesser) : 0;
    for (int i = 0; i < count && status == SIT_OK && !*missed; i++)
        status = may_have_mate(path_list, rules, lesser[i], 0, SIT_MAX_PLIES, missed, error);
    return status;
}

/* Goes by the headers of the counted endings' DTM files on the path list. One that is missing
 * cannot clear the table. */
static sit_status check_outdated(const char *path_list, const sit_rules *rules,
                                 const sit_table *table, bool *outdated, sit_error *error) {
    const sit_header *header = sit_table_header(table);
    sit_material doubtful[MOST_DOUBTFUL];
    int count =
        header->version == 1 ? find_doubtful(rules, header->material, header->metric, doubtful) : 0;
    sit_status status = SIT_OK;
    *outdated = false;
    for (int i = 0; i < count && status == SIT_OK && !*outdated; i++)
        status = may_have_missed_wins(path_list, rules, doubtful[i], outdated, error);
    return status;
}

/* ---- The search ---- */

static sit_status open_current(const char *path_list, const char *path, const sit_rules *rules,
                               sit_material material, sit_metric metric, sit_table **table,
                               sit_error *error) {
    sit_table *opened = NULL;
    bool outdated = false;
    sit_status status = sit_table_open(path, rules, material, metric, &opened, error);
    if (status == SIT_OK)
        status = check_outdated(path_list, rules, opened, &outdated, error);
    if (status == SIT_OK && outdated)
        status = sit_fail(error, SIT_MISSING, "%s must be made again", path);
    if (status == SIT_OK)
        *table = opened;
    else
        sit_table_close(opened);
    return status;
}

sit_status sit_table_open_in(const char *dir, const sit_rules *rules, sit_material material,
                             sit_metric metric, sit_table **table, sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = sit_table_path(dir, rules, material, metric, path, error);
    return status == SIT_OK ? open_current(dir, path, rules, material, metric, table, error)
                            : status;
}

sit_status sit_table_find(const char *path_list, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error) {
    sit_path_walk walk;
    sit_path_walk_start(&walk, path_list, material, metric);
    sit_status status = SIT_OK;
    while ((status = sit_path_walk_on(&walk, rules, error)) == SIT_OK) {
        status = open_current(path_list, walk.path, rules, material, metric, table, error);
        if (sit_path_walk_verdict(&walk, status) != SIT_MISSING)
            return status;
    }
    if (status != SIT_MISSING)
        return status;
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(error, SIT_MISSING, "there is no table %s.%s for the rules %s",
                    sit_material_name(material, name), sit_metric_name(metric), rules->name);
}
