#include "gen/study/ending_stats.h"

#include "core/fen.h"
#include "gen/study/summary.h"

/* Pairs of plies and placements, the nearest first. */
static json_t *histogram_json(const sit_stats *stats, bool wins) {
    json_t *pairs = json_array();
    for (size_t i = 0; i < stats->count; i++) {
        sit_tally tally = stats->tally[wins ? stats->count - 1 - i : i];
        if (wins ? sit_is_win(tally.score) : sit_is_loss(tally.score))
            json_array_append_new(pairs, json_pack("[iI]", sit_score_plies(tally.score),
                                                   (json_int_t)tally.placements));
    }
    return pairs;
}

static json_t *fen_json(const sit_position *position) {
    char fen[SIT_FEN_BYTES];
    return position->by_color[SIT_WHITE] ? json_string(sit_fen_write_position(position, fen))
                                         : json_null();
}

static json_t *distances_json(const sit_summary *table, sit_color side) {
    if (!table)
        return json_null();
    const sit_stats *stats = &table->side[side];
    return json_pack("{so so so so}", "wins", histogram_json(stats, true), "losses",
                     histogram_json(stats, false), "longest_win", fen_json(&stats->longest_win),
                     "longest_loss", fen_json(&stats->longest_loss));
}

static json_t *longest_json(const sit_summary *table, sit_color side) {
    int plies = table ? sit_stats_longest_plies(&table->side[side]) : -1;
    return plies < 0 ? json_null() : json_integer(plies);
}

static json_int_t placements(const sit_stats *results, int score) {
    return (json_int_t)sit_stats_between(results, score, score);
}

/* How many of the cursed results the count alone would spoil; -1 if the headers do not tell. */
static json_int_t spoiled_by_count(sit_summary *const tables[SIT_METRICS], const sit_rules *rules,
                                   sit_material material, sit_color side, json_int_t cursed) {
    int counted_plies = sit_rules_longest_counted_win_plies(rules, material);
    if (!cursed || !(counted_plies || sit_rules_count_may_come(rules, material)))
        return 0;
    if (!rules->move_rule_plies)
        return cursed;
    if (!tables[SIT_DTM] ||
        (side == SIT_WHITE && sit_rules_promotion_changes_limit(rules, material)))
        return -1;
    int plies = counted_plies ? counted_plies : SIT_MAX_PLIES;
    const sit_stats *dtm = &tables[SIT_DTM]->side[side];
    const sit_stats *results = &tables[SIT_WDL]->side[side];
    uint64_t allowed = sit_stats_between(dtm, SIT_SCORE_MATED, sit_loss_in(plies)) +
                       sit_stats_between(dtm, sit_win_in(plies), SIT_SCORE_TOP);
    return placements(results, SIT_SCORE_WIN) + placements(results, SIT_SCORE_LOSS) + cursed -
           (json_int_t)allowed;
}

static json_t *side_json(sit_summary *const tables[SIT_METRICS], const sit_rules *rules,
                         sit_material material, sit_color side) {
    const sit_stats *results = &tables[SIT_WDL]->side[side];
    json_int_t cursed =
        placements(results, SIT_SCORE_CURSED) + placements(results, SIT_SCORE_BLESSED);
    json_int_t by_count = spoiled_by_count(tables, rules, material, side, cursed);
    return json_pack(
        "{sI sI sI sI sI so so so so so so so}", "win", placements(results, SIT_SCORE_WIN),
        "cursed_win", placements(results, SIT_SCORE_CURSED), "draw",
        placements(results, SIT_SCORE_DRAW), "blessed_loss", placements(results, SIT_SCORE_BLESSED),
        "loss", placements(results, SIT_SCORE_LOSS), "max_dtm", longest_json(tables[SIT_DTM], side),
        "max_dtz", longest_json(tables[SIT_DTZ], side), "spoiled_by_count",
        by_count < 0 ? json_null() : json_integer(by_count), "spoiled_by_move_rule",
        by_count < 0 ? json_null() : json_integer(cursed - by_count), "dtm",
        distances_json(tables[SIT_DTM], side), "dtz", distances_json(tables[SIT_DTZ], side), "dtr",
        distances_json(tables[SIT_DTR], side));
}

static json_t *whole_json(sit_summary *const tables[SIT_METRICS], const sit_rules *rules,
                          sit_material material, unsigned metrics) {
    json_t *bytes = json_object();
    json_t *missing = json_array();
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (tables[metric])
            json_object_set_new(bytes, sit_metric_name(metric),
                                json_integer((json_int_t)tables[metric]->bytes));
        else if (metrics >> metric & 1)
            json_array_append_new(missing, json_string(sit_metric_name(metric)));
    char name[SIT_MATERIAL_NAME_BYTES];
    int limit_plies = sit_rules_count_limit_plies(rules, material);
    return json_pack(
        "{ss ss so so so sb sb sb so so}", "material", sit_material_name(material, name), "rules",
        rules->name, "white", side_json(tables, rules, material, SIT_WHITE), "black",
        side_json(tables, rules, material, SIT_BLACK), "count_limit",
        limit_plies ? json_integer(limit_plies) : json_null(), "count_may_come",
        !limit_plies && sit_rules_count_may_come(rules, material), "promotion_changes_limit",
        sit_rules_promotion_changes_limit(rules, material), "drawn_by_material",
        sit_rules_drawn_by_material(rules, material), "bytes", bytes, "missing", missing);
}

sit_status ending_stats_json(const char *path_list, const sit_rules *rules, sit_material material,
                             json_t **json, sit_error *error) {
    unsigned metrics = sit_metrics_of(rules, material, SIT_ALL_METRICS);
    sit_summary *tables[SIT_METRICS] = {NULL};
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        if (metrics >> metric & 1)
            status = sit_summary_find(path_list, rules, material, metric, &tables[metric], error);
        if (status == SIT_MISSING && metric != SIT_WDL)
            status = SIT_OK;
    }
    if (status == SIT_OK &&
        !(*json = whole_json(tables, rules, material,
                             sit_metrics_of(rules, material, SIT_DEFAULT_METRICS))))
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        sit_summary_free(tables[metric]);
    return status;
}
