#include "gen/study/ending_stats.h"

#include "core/fen.h"
#include "gen/jobs/plan.h"
#include "tables/file/paths.h"
#include "tables/file/table.h"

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

static json_t *distances_json(const sit_table *table, sit_color side) {
    if (!table)
        return json_null();
    const sit_stats *stats = sit_table_stats(table, side);
    return json_pack("{so so so so}", "wins", histogram_json(stats, true), "losses",
                     histogram_json(stats, false), "longest_win", fen_json(&stats->longest_win),
                     "longest_loss", fen_json(&stats->longest_loss));
}

static json_t *longest_json(const sit_table *table, sit_color side) {
    int plies = table ? sit_stats_longest_plies(sit_table_stats(table, side)) : -1;
    return plies < 0 ? json_null() : json_integer(plies);
}

static json_int_t placements(const sit_stats *results, int score) {
    return (json_int_t)sit_stats_between(results, score, score);
}

static json_t *side_json(sit_table *const tables[SIT_METRICS], sit_color side) {
    const sit_stats *results = sit_table_stats(tables[SIT_WDL], side);
    return json_pack(
        "{sI sI sI sI sI so so so so}", "win", placements(results, SIT_SCORE_WIN), "cursed_win",
        placements(results, SIT_SCORE_CURSED), "draw", placements(results, SIT_SCORE_DRAW),
        "blessed_loss", placements(results, SIT_SCORE_BLESSED), "loss",
        placements(results, SIT_SCORE_LOSS), "max_dtm", longest_json(tables[SIT_DTM], side),
        "max_dtz", longest_json(tables[SIT_DTZ], side), "dtm",
        distances_json(tables[SIT_DTM], side), "dtz", distances_json(tables[SIT_DTZ], side));
}

static json_t *whole_json(sit_table *const tables[SIT_METRICS], const sit_rules *rules,
                          sit_material material, unsigned metrics) {
    json_t *bytes = json_object();
    json_t *missing = json_array();
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (tables[metric])
            json_object_set_new(bytes, sit_metric_name(metric),
                                json_integer((json_int_t)sit_table_bytes(tables[metric])));
        else if (metrics >> metric & 1)
            json_array_append_new(missing, json_string(sit_metric_name(metric)));
    char name[SIT_MATERIAL_NAME_BYTES];
    int limit_plies = sit_rules_count_limit_plies(rules, material);
    return json_pack(
        "{ss ss so so so sb so so}", "material", sit_material_name(material, name), "rules",
        rules->name, "white", side_json(tables, SIT_WHITE), "black", side_json(tables, SIT_BLACK),
        "count_limit", limit_plies ? json_integer(limit_plies) : json_null(), "drawn_by_material",
        sit_rules_drawn_by_material(rules, material), "bytes", bytes, "missing", missing);
}

sit_status ending_stats_json(const char *path_list, const sit_rules *rules, sit_material material,
                             json_t **json, sit_error *error) {
    unsigned metrics = sit_metrics_of(rules, material, SIT_ALL_METRICS);
    sit_table *tables[SIT_METRICS] = {NULL};
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        if (metrics >> metric & 1)
            status = sit_table_find(path_list, rules, material, metric, &tables[metric], error);
        if (status == SIT_MISSING && metric != SIT_WDL)
            status = SIT_OK;
    }
    if (status == SIT_OK && !(*json = whole_json(tables, rules, material, metrics)))
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        sit_table_close(tables[metric]);
    return status;
}
