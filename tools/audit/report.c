/* The counts come from the files' headers. Only the examples and a comparison decode anything.
 *
 * A cursed result has two possible causes. DTM respects the count and ignores the move rule, so it
 * tells what the count spoils; the rest of the cursed results are the move rule's. */
#include "tools/audit/report.h"

#include "core/text.h"
#include "gen/verify/definition.h"
#include "tables/file/table.h"
#include "tools/answer/json.h"
#include "tools/audit/against.h"
#include "tools/audit/examples.h"
#include "tools/cli/generation.h"
#include "tools/cli/progress.h"

#include <stdlib.h>
#include <string.h>

enum { WITH_DTM = 1U << SIT_WDL | 1U << SIT_DTM };

/* One ending under one rule set. */
typedef struct {
    sit_set *set;
    sit_pool *pool;
    sit_material material;
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_table *tables[2];
    const sit_stats *results[2], *dtm[2]; /* by side to move */
} ending;

/* Close it even if this fails. */
static sit_status open_ending(ending *it, const audit_request *request, const sit_rules *rules,
                              sit_error *error) {
    sit_material_name(it->material, it->name);
    sit_status status = sit_set_open(request->path_list, rules, 0, &it->set, error);
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTM && status == SIT_OK; metric++)
        status = sit_table_find(request->path_list, rules, it->material, metric,
                                &it->tables[metric], error);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        it->results[side] = sit_table_stats(it->tables[SIT_WDL], side);
        it->dtm[side] = sit_table_stats(it->tables[SIT_DTM], side);
    }
    return status;
}

static void close_ending(ending *it) {
    sit_table_close(it->tables[SIT_WDL]);
    sit_table_close(it->tables[SIT_DTM]);
    sit_set_close(it->set);
}

static json_int_t between(const sit_stats *stats, int least, int most) {
    return (json_int_t)sit_stats_between(stats, least, most);
}

static json_int_t having(const sit_stats *stats, int score) { return between(stats, score, score); }
static json_int_t all_of(const sit_stats *stats) { return between(stats, 0, SIT_SCORE_TOP); }

static json_int_t cursed(const sit_stats *stats) {
    return having(stats, SIT_SCORE_CURSED) + having(stats, SIT_SCORE_BLESSED);
}

static json_t *number_or_null(int number) {
    return number < 0 ? json_null() : json_integer(number);
}

static json_int_t spoiled_by_count(const ending *it, sit_color side) {
    int plies = sit_rules_longest_counted_win_plies(&it->set->rules, it->material);
    return plies ? between(it->dtm[side], sit_loss_in(plies + 1), sit_win_in(plies + 1)) -
                       having(it->dtm[side], SIT_SCORE_DRAW)
                 : cursed(it->dtm[side]);
}

static json_t *spoiled_json(const ending *it, sit_color side) {
    const sit_stats *results = it->results[side];
    json_int_t by_count = spoiled_by_count(it, side);
    return json_pack("{sI sI sI sI}", "positions", all_of(results), "forced_mates",
                     all_of(results) - having(results, SIT_SCORE_DRAW), "spoiled_by_count",
                     by_count, "spoiled_by_move_rule", cursed(results) - by_count);
}

/* Entry n counts the mates that need a limit of n moves. The attacker's first move is free if he
 * has the move, so that is half the plies, rounded down, for either side. */
static json_t *histogram_json(const ending *it, int most_moves) {
    json_t *histogram = json_array();
    for (int moves = 0; moves <= most_moves; moves++)
        json_array_append_new(histogram,
                              json_integer(having(it->dtm[SIT_WHITE], sit_win_in(2 * moves + 1)) +
                                           having(it->dtm[SIT_BLACK], sit_loss_in(2 * moves))));
    return histogram;
}

static const sit_position *longest_mate(const ending *it, sit_color winner, sit_color to_move) {
    const sit_stats *stats = it->dtm[to_move];
    return winner == to_move ? &stats->longest_win : &stats->longest_loss;
}

/* -1 if there is none. */
static int longest_plies(const ending *it, sit_color winner, sit_color to_move) {
    const sit_stats *stats = it->dtm[to_move];
    int longest = -1;
    for (size_t i = 0; i < stats->count; i++) {
        sit_score score = stats->tally[i].score;
        if (winner == to_move ? sit_is_win(score) : sit_is_loss(score))
            longest = sit_greater(longest, sit_score_plies(score));
    }
    return longest;
}

static int winner_moves(int plies) { return plies < 0 ? -1 : (plies + 1) / 2; }

/* The longest mate, and the shortest that comes too late, if that is another. */
static sit_status add_counted_examples(const ending *it, sit_color side, json_t *examples,
                                       sit_error *error) {
    int longest = longest_plies(it, SIT_WHITE, side);
    if (longest < 0)
        return SIT_OK;
    sit_status status =
        audit_add_example(it->set, "longest", longest_mate(it, SIT_WHITE, side), examples, error);
    int allowed = sit_rules_longest_counted_win_plies(&it->set->rules, it->material);
    for (int plies = allowed + 1; plies < longest && status == SIT_OK; plies++) {
        sit_score score = (sit_score)(side == SIT_WHITE ? sit_win_in(plies) : sit_loss_in(plies));
        if (!having(it->dtm[side], score))
            continue;
        sit_position position;
        status = audit_find_position(it->set, it->pool, it->material, SIT_DTM, side, score,
                                     &position, error);
        return status == SIT_OK
                   ? audit_add_example(it->set, "shortest-spoiled", &position, examples, error)
                   : status;
    }
    return status;
}

static sit_status add_counted(const ending *it, json_t *list, sit_error *error) {
    int white = longest_plies(it, SIT_WHITE, SIT_WHITE);
    int black = longest_plies(it, SIT_WHITE, SIT_BLACK);
    int longest = sit_greater(white, black);
    int least_limit = longest < 0 ? -1 : longest / 2;
    json_t *examples = json_array();
    sit_status status = audit_append(
        list,
        json_pack("{ss si so so so so so so so}", "material", it->name, "limit_moves",
                  sit_rules_count_limit_plies(&it->set->rules, it->material) / 2,
                  "longest_mate_moves", number_or_null(winner_moves(longest)), "longest_mate_plies",
                  number_or_null(longest), "least_limit_moves", number_or_null(least_limit),
                  "white", spoiled_json(it, SIT_WHITE), "black", spoiled_json(it, SIT_BLACK),
                  "histogram", histogram_json(it, least_limit), "examples", examples),
        error);
    sit_color first = winner_moves(black) > winner_moves(white) ? SIT_BLACK : SIT_WHITE;
    for (unsigned i = 0; i < 2 && status == SIT_OK; i++)
        status = add_counted_examples(it, first ^ i, examples, error);
    return status;
}

static sit_status add_uncounted(const ending *it, json_t *list, sit_error *error) {
    if (!cursed(it->results[SIT_WHITE]) && !cursed(it->results[SIT_BLACK]))
        return SIT_OK;
    json_t *examples = json_array();
    sit_status status = audit_append(list,
                                     json_pack("{ss so so so}", "material", it->name, "white",
                                               spoiled_json(it, SIT_WHITE), "black",
                                               spoiled_json(it, SIT_BLACK), "examples", examples),
                                     error);
    /* The commonest kind is the soonest found. */
    sit_metric metric =
        cursed(it->dtm[SIT_WHITE]) || cursed(it->dtm[SIT_BLACK]) ? SIT_DTM : SIT_WDL;
    const sit_stats *const *stats = metric == SIT_DTM ? it->dtm : it->results;
    sit_color side = cursed(stats[SIT_BLACK]) > cursed(stats[SIT_WHITE]) ? SIT_BLACK : SIT_WHITE;
    bool wins = having(stats[side], SIT_SCORE_CURSED) >= having(stats[side], SIT_SCORE_BLESSED);
    sit_position position;
    if (status == SIT_OK)
        status = audit_find_position(it->set, it->pool, it->material, metric, side,
                                     wins ? SIT_SCORE_CURSED : SIT_SCORE_BLESSED, &position, error);
    const char *kind = metric == SIT_DTM ? "spoiled-by-count" : "spoiled-by-move-rule";
    return status == SIT_OK ? audit_add_example(it->set, kind, &position, examples, error) : status;
}

static json_t *winner_json(const ending *it, sit_color winner) {
    sit_color loser = sit_opponent(winner);
    int longest = sit_greater(longest_plies(it, winner, winner), longest_plies(it, winner, loser));
    return json_pack(
        "{s{sI sI sI} s{sI sI sI} so so}", "with_move", "positions", all_of(it->results[winner]),
        "wins", having(it->results[winner], SIT_SCORE_WIN), "cursed_wins",
        having(it->results[winner], SIT_SCORE_CURSED), "without_move", "positions",
        all_of(it->results[loser]), "wins", having(it->results[loser], SIT_SCORE_LOSS),
        "cursed_wins", having(it->results[loser], SIT_SCORE_BLESSED), "longest_mate_moves",
        number_or_null(winner_moves(longest)), "longest_mate_plies", number_or_null(longest));
}

/* `it` is under the rules without its draw. */
static sit_status add_drawn(const ending *it, json_t *list, sit_error *error) {
    json_t *examples = json_array();
    sit_status status = audit_append(list,
                                     json_pack("{ss so so so}", "material", it->name, "white",
                                               winner_json(it, SIT_WHITE), "black",
                                               winner_json(it, SIT_BLACK), "examples", examples),
                                     error);
    for (sit_color winner = SIT_WHITE; winner <= SIT_BLACK && status == SIT_OK; winner++)
        if (longest_plies(it, winner, winner) >= 0)
            status = audit_add_example(it->set, "longest", longest_mate(it, winner, winner),
                                       examples, error);
    return status;
}

static sit_rules without_draw(const sit_rules *rules, sit_material material) {
    sit_rules derived = *rules;
    derived.drawn_endings = 0;
    for (int i = 0; i < rules->drawn_endings; i++)
        if (!sit_material_equal(rules->drawn[i], material))
            derived.drawn[derived.drawn_endings++] = rules->drawn[i];
    char name[SIT_MATERIAL_NAME_BYTES];
    snprintf(derived.name, sizeof derived.name, "without-%s", sit_material_name(material, name));
    return derived;
}

/* Tables in any directory of the path will do, and those that the audit does not read may be
 * absent. What is made is made with every metric, as `sitb generate` would. */
static sit_status make_missing(const audit_request *request, const sit_rules *rules,
                               const sit_material *endings, size_t count, unsigned metrics,
                               sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make(rules, endings, count, metrics, &plan, error);
    if (status != SIT_OK)
        return status;
    sit_material *missing = calloc(plan.count + 1, sizeof *missing);
    size_t missing_count = 0;
    if (!missing)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; missing && i < plan.count && status == SIT_OK; i++) {
        for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
            sit_table *table = NULL;
            if (plan.jobs[i].metrics >> metric & 1)
                status = sit_table_find(request->path_list, rules, plan.jobs[i].material, metric,
                                        &table, error);
            sit_table_close(table);
        }
        if (status == SIT_MISSING) {
            missing[missing_count++] = plan.jobs[i].material;
            status = SIT_OK;
        }
    }
    sit_generate_options options = {
        .dir = request->dir, .rules = rules, .threads = request->threads};
    if (status == SIT_OK && missing_count)
        status = cli_generate(options, missing, missing_count, SIT_ALL_METRICS, error);
    free(missing);
    free(plan.jobs);
    return status;
}

static sit_status make_tables(const audit_request *request, sit_error *error) {
    sit_status status =
        make_missing(request, request->rules, request->endings, request->count, WITH_DTM, error);
    for (size_t i = 0; i < request->count && status == SIT_OK; i++)
        if (sit_rules_drawn_by_material(request->rules, request->endings[i])) {
            sit_rules derived = without_draw(request->rules, request->endings[i]);
            status = make_missing(request, &derived, &request->endings[i], 1, WITH_DTM, error);
        }
    if (status == SIT_OK && request->against)
        status = make_missing(request, request->against, request->endings, request->count,
                              1U << SIT_WDL, error);
    return status;
}

static sit_status add_ending(const audit_request *request, sit_pool *pool, sit_material material,
                             json_t *report, sit_error *error) {
    bool drawn = sit_rules_drawn_by_material(request->rules, material);
    sit_rules rules = drawn ? without_draw(request->rules, material) : *request->rules;
    ending it = {.pool = pool, .material = material};
    sit_status status = open_ending(&it, request, &rules, error);
    if (status == SIT_OK) {
        if (drawn)
            status = add_drawn(&it, json_object_get(report, "drawn_by_material"), error);
        else if (sit_rules_count_limit_plies(&rules, material))
            status = add_counted(&it, json_object_get(report, "counted"), error);
        else
            status = add_uncounted(&it, json_object_get(report, "uncounted"), error);
    }
    if (status == SIT_OK)
        status = audit_append(json_object_get(report, "endings"), json_string(it.name), error);
    close_ending(&it);
    if (status == SIT_OK && request->against)
        status =
            audit_compare(request, pool, material,
                          json_object_get(json_object_get(report, "against"), "endings"), error);
    return status;
}

static json_t *empty_report(const audit_request *request) {
    const sit_rules *rules = request->rules;
    json_t *unaudited = json_array();
    for (int i = 0; i < rules->drawn_endings; i++) {
        bool asked = false;
        for (size_t j = 0; j < request->count; j++)
            asked |= sit_material_equal(request->endings[j], rules->drawn[i]);
        char name[SIT_MATERIAL_NAME_BYTES];
        if (!asked)
            json_array_append_new(unaudited, json_string(sit_material_name(rules->drawn[i], name)));
    }
    return json_pack("{so sb so s[] sn s[] s[] so s[] so}", "rules", text_json(rules->name),
                     "has_count", rules->count_rows > 0, "move_rule_moves",
                     number_or_null(rules->move_rule_plies ? rules->move_rule_plies / 2 : -1),
                     "endings", "findings", "counted", "drawn_by_material", "drawn_not_audited",
                     unaudited, "uncounted", "against",
                     request->against ? json_pack("{so s[]}", "rules",
                                                  text_json(request->against->name), "endings")
                                      : json_null());
}

sit_status audit_report_make(const audit_request *request, json_t **report, sit_error *error) {
    json_t *made = empty_report(request);
    sit_pool *pool = NULL;
    sit_status status =
        made ? make_tables(request, error) : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        status = sit_pool_new(request->threads ? request->threads : cli_default_threads(), NULL,
                              &pool, error);
    cli_progress progress = cli_progress_start();
    for (size_t i = 0; i < request->count && status == SIT_OK; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        cli_progress_update(&progress, (double)i / (double)request->count, "auditing %s",
                            sit_material_name(request->endings[i], name));
        status = add_ending(request, pool, request->endings[i], made, error);
    }
    cli_progress_clear(&progress);
    sit_pool_free(pool);
    if (status == SIT_OK && json_object_set_new(made, "findings", audit_findings(made)) != 0)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        *report = made;
    else
        json_decref(made);
    return status;
}
