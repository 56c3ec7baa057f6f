#include "tables/file/outdated.h"

#include "tables/file/header.h"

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

bool sit_version_1_is_doubtful(const sit_rules *rules, sit_material material) {
    sit_material doubtful[MOST_DOUBTFUL];
    return find_doubtful(rules, material, SIT_WDL, doubtful) > 0;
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

sit_status sit_table_is_outdated(const char *path_list, const sit_rules *rules,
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
