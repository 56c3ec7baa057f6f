#include "tools/serve/routes.h"

#include "core/notation.h"
#include "gen/study/ending_stats.h"
#include "probe/inventory.h"
#include "probe/repetition.h"
#include "tools/answer/answer_json.h"
#include "tools/answer/json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The list of tables shows every ending of this many men, and of more once there is such a file. */
enum { LEAST_LISTED_MEN = 5 };

sit_status serve_read_game(const serve_query *query, const char *moves, sit_game *game,
                           sit_error *error) {
    *game = (sit_game){0};
    if (!query->game.fen)
        return sit_fail(error, SIT_BAD_INPUT, "give a position as fen=...");
    game_text text = query->game;
    text.moves = moves;
    return game_text_read(&text, &query->chosen->rules, game, error);
}

sit_status serve_brief_answer(const served_rule_set *chosen, const sit_game *game, json_t **answer,
                              sit_error *error) {
    position_report report;
    sit_status status = position_report_make(chosen->set, game, true, &report, error);
    if (status == SIT_OK)
        *answer = answer_json(&report);
    return status;
}

/* Takes over `command`, which may be NULL. */
static json_t *command_json(char *command) {
    json_t *text = command ? text_json(command) : json_null();
    free(command);
    return text;
}

json_t *serve_answer_json(const serve_query *query, const position_report *report, json_t **view) {
    table_advice advice =
        served_rules_advice(query->served, query->chosen, &report->prober, &report->state);
    json_t *answer = answer_json(report);
    advice_put(&answer, &advice);
    char cost[ADVICE_WORDS_BYTES];
    if (view) {
        json_put(view, "cost", json_string(advice_cost_words(&advice.estimate, cost)));
        json_put(view, "command", command_json(advice.command));
    } else {
        free(advice.command);
    }
    return answer;
}

sit_status serve_probe(const serve_query *query, json_t **body, sit_error *error) {
    sit_game game;
    sit_status status = serve_read_game(query, query->game.moves, &game, error);
    position_report report;
    if (status == SIT_OK)
        status = position_report_make(query->chosen->set, &game, false, &report, error);
    sit_game_free(&game);
    *body = status == SIT_OK ? serve_answer_json(query, &report, NULL) : NULL;
    return status;
}

/* Adds the state's distances and category to `object`. */
static sit_status add_values(const served_rule_set *chosen, const sit_game *game, json_t *object,
                             sit_error *error) {
    static const char *const keys[] = {"dtz", "precise_dtz", "dtm", "dtm_at_clocks", "category"};
    json_t *answer = NULL;
    sit_status status = serve_brief_answer(chosen, game, &answer, error);
    for (size_t i = 0; i < sizeof keys / sizeof *keys && status == SIT_OK; i++)
        if (json_object_set(object, keys[i], json_object_get(answer, keys[i])) != 0)
            status = sit_fail(error, SIT_NO_MEMORY, "no memory for the line");
    json_decref(answer);
    return status;
}

static sit_status line_json(const served_rule_set *chosen, sit_game *game, const sitb_move *moves,
                            size_t length, json_t **body, sit_error *error) {
    const sit_position *position = &game->state.position;
    json_t *line = json_object();
    json_t *mainline = json_array();
    sit_status status = add_values(chosen, game, line, error);
    for (size_t i = 0; i < length && status == SIT_OK; i++) {
        sit_move move = sit_move_of(moves[i]);
        char uci[SIT_MOVE_TEXT_BYTES];
        char san[SIT_MOVE_TEXT_BYTES];
        json_t *entry = json_pack("{ss ss}", "uci", sit_move_uci(move, uci), "san",
                                  sit_move_san(position, move, san));
        status = json_array_append_new(mainline, entry) == 0
                     ? sit_game_play(game, &chosen->rules, move, error)
                     : sit_fail(error, SIT_NO_MEMORY, "no memory for the line");
        if (status == SIT_OK)
            status = add_values(chosen, game, entry, error);
    }
    const char *mover = serve_side_letter(sit_opponent(position->to_move));
    json_t *rest = json_pack("{so ss?}", "mainline", mainline, "winner",
                             sit_is_checkmate(position) ? mover : NULL);
    if (json_object_update_new(line, rest) == 0 && status == SIT_OK)
        *body = json_incref(line);
    json_decref(line);
    return status;
}

sit_status serve_mainline(const serve_query *query, json_t **body, sit_error *error) {
    sit_game game;
    sit_status status = serve_read_game(query, query->game.moves, &game, error);
    if (status != SIT_OK)
        return status;
    sit_game played = {0};
    sit_prober prober;
    sit_prober_init(&prober, query->chosen->set, error);
    sitb_result result = SITB_DRAW;
    sitb_move moves[GAME_TEXT_MOST_PLIES];
    size_t length = 0;
    status = sit_probe_game_result(&prober, &game, &result);
    if (status == SIT_OK)
        status = sit_game_copy(&played, &game, error);
    if (status == SIT_OK && result != SITB_DRAW)
        status = sit_probe_line(&prober, &played, moves, GAME_TEXT_MOST_PLIES, &length);
    sit_game_free(&played);
    if (status == SIT_MISSING) {
        table_advice advice =
            served_rules_advice(query->served, query->chosen, &prober, &game.state);
        *body = json_object();
        advice_put(body, &advice);
        json_put(body, "command", command_json(advice.command));
        status = sit_prober_fail_missing(&prober, error);
    } else if (status == SIT_OK) {
        status = line_json(query->chosen, &game, moves, length, body, error);
    }
    sit_game_free(&game);
    return status;
}

sit_status serve_stats(const serve_query *query, json_t **body, sit_error *error) {
    if (!query->material)
        return sit_fail(error, SIT_BAD_INPUT, "give an ending as material=..., such as KSFvK");
    sit_material material;
    sit_status status = sit_material_parse(query->material, &material, error);
    if (status != SIT_OK)
        return status;
    int men = sit_material_men(material);
    if (men < 3 || men > SIT_MAX_TABLE_MEN)
        return sit_fail(error, SIT_BAD_INPUT, "a table has 3 to %d men, not %d", SIT_MAX_TABLE_MEN,
                        men);
    status = ending_stats_json(query->served->arguments->path_list, &query->chosen->rules, material,
                               body, error);
    if (status == SIT_MISSING)
        *body =
            json_pack("{so}", "command",
                      command_json(served_rules_command(query->served, query->chosen, material)));
    return status;
}

/* The size of each of the job's files, from the first directory that has it. */
static json_t *sizes_json(const sit_set *set, const sit_job *job) {
    json_t *sizes = json_object();
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        const char *dirs = set->path;
        for (char dir[SIT_PATH_BYTES]; job->metrics >> metric & 1 && sit_next_dir(&dirs, dir);) {
            char path[SIT_PATH_BYTES];
            struct stat file;
            if ((sit_table_path(dir, &set->rules, job->material, metric, path, NULL) == SIT_OK &&
                 stat(path, &file) == 0) ||
                (sit_flat_table_path(dir, job->material, metric, path, NULL) == SIT_OK &&
                 stat(path, &file) == 0)) {
                json_object_set_new(sizes, sit_metric_name(metric), json_integer(file.st_size));
                break;
            }
        }
    }
    return sizes;
}

static const sit_job *job_for(const sit_job *jobs, size_t count, sit_material material) {
    for (size_t i = 0; i < count; i++)
        if (sit_material_equal(jobs[i].material, material))
            return &jobs[i];
    return NULL;
}

static sit_status tables_json(const sit_set *set, const sit_job *present, size_t present_count,
                              json_t **body, sit_error *error) {
    int most_men = present_count ? sit_material_men(present[present_count - 1].material) : 0;
    if (most_men < LEAST_LISTED_MEN)
        most_men = LEAST_LISTED_MEN;
    size_t count = sit_material_list(most_men, NULL, 0);
    sit_material *endings = calloc(count, sizeof *endings);
    if (!endings)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the list of endings");
    sit_material_list(most_men, endings, count);
    json_t *tables = json_array();
    json_t *missing = json_array();
    for (size_t i = 0; i < count; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        sit_material_name(endings[i], name);
        const sit_job *job = job_for(present, present_count, endings[i]);
        if (job)
            json_array_append_new(tables, json_pack("{ss si so}", "material", name, "men",
                                                    sit_material_men(endings[i]), "bytes",
                                                    sizes_json(set, job)));
        else
            json_array_append_new(missing, json_string(name));
    }
    free(endings);
    *body = json_pack("{so so so}", "rules", text_json(set->rules.name), "tables", tables,
                      "missing", missing);
    return SIT_OK;
}

sit_status serve_tables(const serve_query *query, json_t **body, sit_error *error) {
    sit_job *present = NULL;
    size_t count = 0;
    sit_status status = sit_inventory_present(query->chosen->set, &present, &count, error);
    if (status == SIT_OK)
        status = tables_json(query->chosen->set, present, count, body, error);
    free(present);
    return status;
}

static json_t *rule_set_json(const served_rule_set *entry) {
    const sit_rules *rules = &entry->rules;
    json_t *count = json_array();
    for (int row = 0; row < rules->count_rows; row++) {
        char force[SIT_MATERIAL_NAME_BYTES];
        size_t length = 0;
        for (int piece = 0; piece < SIT_PIECE_KINDS; piece++)
            for (int n = 0; n < rules->count[row].force[piece]; n++)
                force[length++] = SIT_PIECE_LETTERS[piece];
        json_array_append_new(count, json_pack("{ss% si}", "force", force, length, "limit",
                                               2 * rules->count[row].limit_moves));
    }
    json_t *drawn = json_array();
    for (int i = 0; i < rules->drawn_endings; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        json_array_append_new(drawn, json_string(sit_material_name(rules->drawn[i], name)));
    }
    return json_pack("{so so so so? so sb sb sb sb sb sb ss}", "id", text_json(entry->id), "name",
                     text_json(rules->name), "count", count, "move_rule",
                     rules->move_rule_plies ? json_integer(rules->move_rule_plies) : NULL,
                     "drawn_material", drawn, "promotion_stalemate",
                     rules->promotion_stalemate != SIT_NO_PROMOTION_STALEMATE,
                     "automatic_promotion_stalemate",
                     rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE, "with_pawns",
                     rules->with_pawns, "exact_forces", rules->exact_forces, "stops_move_rule",
                     rules->stops_move_rule, "repetition", rules->repetition, "may_attack",
                     sit_may_attack_name(rules->may_attack));
}

sit_status serve_rule_sets(const serve_query *query, json_t **body, sit_error *error) {
    (void)error;
    json_t *sets = json_array();
    for (size_t i = 0; i < query->served->list.count; i++)
        json_array_append_new(sets, rule_set_json(&query->served->list.sets[i]));
    *body = json_pack("{so so}", "default", text_json(query->served->list.by_default->id),
                      "rule_sets", sets);
    return SIT_OK;
}
