/* Each figure is given twice: over all positions, and under "quiet" over the quiet ones. So the
 * functions here take `quiet`, and with_quiet() joins their two answers. */
#include "gen/study/audit.h"

#include "gen/study/audit_examples.h"
#include "gen/study/mates.h"
#include "gen/study/summary.h"
#include "tables/file/paths.h"

#include <stdlib.h>

/* One ending under one rule set. */
typedef struct {
    sit_set *set;
    sit_material material;
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_census *census;
} ending;

static json_int_t share(sit_placements placements, bool quiet) {
    return (json_int_t)(quiet ? placements.quiet : placements.all);
}

/* These take their arguments over, and give NULL if memory ran short for any. */
static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_quiet(json_t *all, json_t *quiet) {
    return joined(all, json_pack("{so}", "quiet", quiet));
}

static json_t *appended(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *number_or_null(int number) {
    return number < 0 ? json_null() : json_integer(number);
}

static json_int_t positions(const sit_census_side *side, bool quiet) {
    json_int_t sum = 0;
    for (int result = 0; result < SIT_STORED_RESULTS; result++)
        sum += share(side->results[result], quiet);
    return sum;
}

/* A cursed result is a draw. */
static json_int_t draws(const sit_census_side *side, bool quiet) {
    return positions(side, quiet) - share(side->results[SIT_STORED_WIN], quiet) -
           share(side->results[SIT_STORED_LOSS], quiet);
}

static json_t *outcomes_json(const sit_census_side *side, bool quiet) {
    return json_pack("{sI sI sI}", "positions", positions(side, quiet), "wins",
                     share(side->results[SIT_STORED_WIN], quiet), "draws", draws(side, quiet));
}

static json_t *spoiled_json(const sit_census_side *side, bool quiet) {
    return joined(outcomes_json(side, quiet),
                  json_pack("{sI sI sI}", "forced_mates",
                            positions(side, quiet) - share(side->results[SIT_STORED_DRAW], quiet),
                            "spoiled_by_count", share(side->spoiled[SIT_SPOILED_BY_COUNT], quiet),
                            "spoiled_by_move_rule",
                            share(side->spoiled[SIT_SPOILED_BY_MOVE_RULE], quiet)));
}

static json_t *sides_json(const ending *it, json_t *(*figures)(const sit_census_side *, bool)) {
    const sit_census_side *side = it->census->side;
    return json_pack("{ss so so}", "material", it->name, "white",
                     with_quiet(figures(side, false), figures(side, true)), "black",
                     with_quiet(figures(side + 1, false), figures(side + 1, true)));
}

static json_t *with_examples(const ending *it, json_t *examples) {
    return joined(sides_json(it, spoiled_json), json_pack("{so}", "examples", examples));
}

/* -1 if there is none. */
static int longest_plies(const ending *it, sit_color winner, sit_color to_move, bool quiet) {
    int plies = SIT_MAX_PLIES - (SIT_MAX_PLIES + (winner == to_move)) % 2;
    while (plies >= 0 && !share(it->census->side[to_move].mates[plies], quiet))
        plies -= 2;
    return plies < 0 ? -1 : plies;
}

static int longest_of_either(const ending *it, sit_color winner, bool quiet) {
    int white = longest_plies(it, winner, SIT_WHITE, quiet);
    int black = longest_plies(it, winner, SIT_BLACK, quiet);
    return white > black ? white : black;
}

static int winner_moves(int plies) { return plies < 0 ? -1 : (plies + 1) / 2; }

static json_t *longest_json(const ending *it, sit_color winner, bool quiet) {
    int plies = longest_of_either(it, winner, quiet);
    return json_pack("{so so}", "longest_mate_moves", number_or_null(winner_moves(plies)),
                     "longest_mate_plies", number_or_null(plies));
}

/* The attacker's first move is free if he has the move, so the limit that a mate needs is half its
 * plies, rounded down, for either side. */
static int least_limit(const ending *it, bool quiet) {
    int plies = longest_of_either(it, SIT_WHITE, quiet);
    return plies < 0 ? -1 : plies / 2;
}

static json_int_t needing(const ending *it, int moves, bool quiet) {
    const sit_census_side *side = it->census->side;
    return share(side[SIT_BLACK].mates[2 * (size_t)moves], quiet) +
           (2 * moves < SIT_MAX_PLIES ? share(side[SIT_WHITE].mates[2 * moves + 1], quiet) : 0);
}

static json_int_t needing_more(const ending *it, int limit, bool quiet) {
    json_int_t sum = 0;
    for (int moves = least_limit(it, quiet); moves > limit; moves--)
        sum += needing(it, moves, quiet);
    return sum;
}

static json_t *limits_json(const ending *it, bool quiet) {
    json_t *histogram = json_array();
    json_t *spoiled = json_array();
    json_int_t left = needing_more(it, -1, quiet);
    for (int moves = 0, most = least_limit(it, false); moves <= most; moves++) {
        left -= needing(it, moves, quiet);
        histogram = appended(histogram, json_integer(needing(it, moves, quiet)));
        spoiled = appended(spoiled, json_integer(left));
    }
    return joined(longest_json(it, SIT_WHITE, quiet),
                  json_pack("{so so so}", "least_limit_moves",
                            number_or_null(least_limit(it, quiet)), "histogram", histogram,
                            "spoiled_by_limit", spoiled));
}

static json_t *under_limit_json(const ending *it, int limit, bool quiet) {
    json_int_t wins = 0;
    for (int plies = 1; plies <= 2 * limit + 1 && plies <= SIT_MAX_PLIES; plies += 2)
        wins += share(it->census->side[SIT_WHITE].mates[plies], quiet);
    return json_pack("{sI sI}", "spoiled_by_count", needing_more(it, limit, quiet),
                     "wins_with_move", wins);
}

/* Without pawns the mates are the same under every built-in rule set, and only the row differs. */
static json_t *builtin_counts_json(const ending *it) {
    if (sit_material_pawns(it->material))
        return json_null();
    json_t *counts = json_array();
    const sit_rules *rules = NULL;
    for (size_t i = 0; (rules = sit_rules_builtin_at(i)); i++) {
        const sit_count_row *row = sit_rules_count_row(rules, it->material);
        int limit = row ? row->limit_moves : SIT_MAX_PLIES;
        json_t *count = json_pack("{ss so}", "rules", rules->name, "limit_moves",
                                  number_or_null(row ? limit : -1));
        counts = appended(counts, joined(count, with_quiet(under_limit_json(it, limit, false),
                                                           under_limit_json(it, limit, true))));
    }
    return counts;
}

static sit_status add_longest(const ending *it, sit_color winner, sit_color to_move,
                              bool limit_free, json_t *examples, sit_error *error) {
    int plies = longest_plies(it, winner, to_move, true);
    sit_pick pick = plies < 0 ? 0 : it->census->side[to_move].mate_example[plies];
    return sit_audit_add_example(it->set, it->census,
                                 (sit_audit_example){"longest", pick, to_move, limit_free},
                                 examples, error);
}

/* For each side to move the longest quiet mate, and the shortest that is spoiled if it is another.
 */
static sit_status add_lone_king_examples(const ending *it, json_t *examples, sit_error *error) {
    sit_color first = winner_moves(longest_plies(it, SIT_WHITE, SIT_BLACK, true)) >
                      winner_moves(longest_plies(it, SIT_WHITE, SIT_WHITE, true));
    sit_status status = SIT_OK;
    for (unsigned i = 0; i < 2 && status == SIT_OK; i++) {
        sit_color to_move = first ^ i;
        const sit_census_side *side = &it->census->side[to_move];
        status = add_longest(it, SIT_WHITE, to_move, true, examples, error);
        int longest = longest_plies(it, SIT_WHITE, to_move, true);
        sit_pick nearest = side->nearest_spoiled[SIT_SPOILED_BY_COUNT];
        if (status == SIT_OK && sit_rules_count_row(&it->set->rules, it->material) &&
            sit_pick_is_quiet(nearest) && sit_pick_order(nearest) < longest)
            status = sit_audit_add_example(
                it->set, it->census,
                (sit_audit_example){"shortest-spoiled", nearest, to_move, true}, examples, error);
    }
    return status;
}

/* The men left after the longest mate of all, which need not be quiet. */
static sit_status find_longest_end(const ending *it, json_t **name, sit_error *error) {
    int plies = longest_of_either(it, SIT_WHITE, false);
    *name = json_null();
    if (plies < 0)
        return SIT_OK;
    bool attacker_moves = plies % 2;
    sit_prober prober;
    sit_prober_init(&prober, it->set, error);
    sit_mate_line line;
    sit_status status = sit_mate_line_find(
        &prober, &it->census->longest_mate[!attacker_moves][attacker_moves], true, &line);
    char text[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_OK)
        *name = json_string(sit_material_name(line.ends_in, text));
    free(line.moves);
    return status;
}

static sit_status add_lone_king(const ending *it, json_t *list, sit_error *error) {
    json_t *ends_in = NULL;
    sit_status status = find_longest_end(it, &ends_in, error);
    if (status != SIT_OK)
        return status;
    const sit_count_row *row = sit_rules_count_row(&it->set->rules, it->material);
    json_t *examples = json_array();
    json_t *entry = joined(
        with_examples(it, examples),
        json_pack("{sb so so so}", "promotion_changes_limit",
                  sit_rules_promotion_changes_limit(&it->set->rules, it->material), "limit_moves",
                  number_or_null(row ? row->limit_moves : -1), "longest_mate_ends_in", ends_in,
                  "builtin_counts", builtin_counts_json(it)));
    status = sit_audit_append(
        list, joined(entry, with_quiet(limits_json(it, false), limits_json(it, true))), error);
    return status == SIT_OK ? add_lone_king_examples(it, examples, error) : status;
}

/* An example for each limit, with the side to move that has the better one. */
static sit_status add_uncounted(const ending *it, json_t *list, sit_error *error) {
    static const char *const kinds[SIT_SPOILERS] = {"spoiled-by-count", "spoiled-by-move-rule"};
    json_t *examples = json_array();
    sit_status status = sit_audit_append(list, with_examples(it, examples), error);
    const sit_census_side *side = it->census->side;
    for (int by = 0; by < SIT_SPOILERS && status == SIT_OK; by++) {
        sit_color to_move = side[SIT_BLACK].spoiled[by].quiet || side[SIT_WHITE].spoiled[by].quiet
                                ? side[SIT_BLACK].spoiled[by].quiet > side->spoiled[by].quiet
                                : side[SIT_BLACK].spoiled[by].all > side->spoiled[by].all;
        status = sit_audit_add_example(
            it->set, it->census,
            (sit_audit_example){kinds[by], side[to_move].nearest_spoiled[by], to_move, false},
            examples, error);
    }
    return status;
}

static json_t *wins_json(const sit_census_side *side, bool with_move, bool quiet) {
    return json_pack(
        "{sI sI sI}", "positions", positions(side, quiet), "wins",
        share(side->results[with_move ? SIT_STORED_WIN : SIT_STORED_LOSS], quiet), "cursed_wins",
        share(side->results[with_move ? SIT_STORED_CURSED : SIT_STORED_BLESSED], quiet));
}

static json_t *winner_json(const ending *it, sit_color winner) {
    const sit_census_side *own = &it->census->side[winner];
    const sit_census_side *other = &it->census->side[sit_opponent(winner)];
    return joined(
        json_pack("{so so}", "with_move",
                  with_quiet(wins_json(own, true, false), wins_json(own, true, true)),
                  "without_move",
                  with_quiet(wins_json(other, false, false), wins_json(other, false, true))),
        with_quiet(longest_json(it, winner, false), longest_json(it, winner, true)));
}

/* `it` is under the rules without its draw. */
static sit_status add_drawn(const ending *it, json_t *list, sit_error *error) {
    json_t *examples = json_array();
    char folder[SIT_FOLDER_BYTES];
    sit_status status = sit_audit_append(
        list,
        json_pack("{ss ss so so so}", "material", it->name, "rules_folder",
                  sit_rules_folder(&it->set->rules, folder), "white", winner_json(it, SIT_WHITE),
                  "black", winner_json(it, SIT_BLACK), "examples", examples),
        error);
    for (sit_color winner = SIT_WHITE; winner <= SIT_BLACK && status == SIT_OK; winner++)
        status = add_longest(it, winner, winner, false, examples, error);
    return status;
}

sit_rules sit_rules_without_draw(const sit_rules *rules, sit_material material) {
    sit_rules derived = *rules;
    derived.file = NULL;
    derived.drawn_endings = 0;
    for (int i = 0; i < rules->drawn_endings; i++)
        if (!sit_material_equal(rules->drawn[i], material))
            derived.drawn[derived.drawn_endings++] = rules->drawn[i];
    char name[SIT_MATERIAL_NAME_BYTES];
    snprintf(derived.name, sizeof derived.name, "without-%s", sit_material_name(material, name));
    return derived;
}

/* Most endings lose nothing to a limit, and their headers say so. */
static sit_status read_header(const ending *it, bool *has_mates, bool *has_cursed,
                              sit_error *error) {
    sit_summary *table = NULL;
    sit_status status =
        sit_summary_find(it->set->path, &it->set->rules, it->material, SIT_WDL, &table, error);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        const sit_stats *stats = &table->side[side];
        *has_mates |= sit_stats_between(stats, SIT_SCORE_MATED, SIT_SCORE_TOP) >
                      sit_stats_between(stats, SIT_SCORE_DRAW, SIT_SCORE_DRAW);
        *has_cursed |= sit_stats_between(stats, SIT_SCORE_BLESSED, SIT_SCORE_CURSED) >
                       sit_stats_between(stats, SIT_SCORE_DRAW, SIT_SCORE_DRAW);
    }
    sit_summary_free(table);
    return status;
}

static sit_status add_census(ending *it, sit_pool *pool, sit_metric mates,
                             sit_status (*add)(const ending *, json_t *, sit_error *), json_t *list,
                             sit_error *error) {
    sit_status status = sit_census_take(it->set, pool, it->material, mates, &it->census, error);
    if (status != SIT_OK)
        return status;
    status = add(it, list, error);
    free(it->census);
    return status;
}

static sit_status add_ending(ending *it, sit_pool *pool, json_t *report, sit_error *error) {
    const sit_rules *rules = &it->set->rules;
    if (sit_rules_count_row(rules, it->material))
        return add_census(it, pool, SIT_DTM, add_lone_king, json_object_get(report, "counted"),
                          error);
    bool has_mates = false;
    bool has_cursed = false;
    sit_status status = read_header(it, &has_mates, &has_cursed, error);
    /* A pawn that can promote into a row has that row's limit to come. */
    bool no_limit =
        sit_material_is_lone_king(it->material) &&
        !(sit_material_pawns(it->material) && sit_rules_count_may_come(rules, it->material));
    if (status == SIT_OK && no_limit && has_mates)
        status = add_census(it, pool, sit_running_metric(rules, it->material), add_lone_king,
                            json_object_get(report, "no_limit"), error);
    if (status == SIT_OK && has_cursed)
        status = add_census(it, pool, SIT_WDL, add_uncounted, json_object_get(report, "uncounted"),
                            error);
    return status;
}

/* White's men are never fewer, so it leads if its strongest outmatch Black's one by one. */
static bool white_leads(sit_material material) {
    int spare = 0;
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS && spare >= 0; piece++)
        spare += material.men[SIT_WHITE][piece] - material.men[SIT_BLACK][piece];
    return spare >= 0 && !sit_material_equal(material, sit_material_swapped(material));
}

static sit_status add_if_mostly_drawn(ending *it, sit_pool *pool, json_t *list, sit_error *error) {
    sit_status status = sit_census_take_results(it->set, pool, it->material, &it->census, error);
    if (status != SIT_OK)
        return status;
    const sit_census_side *white = &it->census->side[SIT_WHITE];
    if (2 * draws(white, true) > positions(white, true))
        status = sit_audit_append(list, sides_json(it, outcomes_json), error);
    free(it->census);
    return status;
}

sit_status sit_audit_ending(const char *path_list, const sit_rules *rules, sit_pool *pool,
                            sit_material material, json_t *report, sit_error *error) {
    bool drawn = sit_rules_drawn_by_material(rules, material);
    sit_rules played = drawn ? sit_rules_without_draw(rules, material) : *rules;
    ending it = {.material = material};
    sit_material_name(material, it.name);
    sit_status status = sit_set_open(path_list, &played, 0, &it.set, error);
    if (status == SIT_OK)
        status = drawn ? add_census(&it, pool, SIT_DTM, add_drawn,
                                    json_object_get(report, "drawn_by_material"), error)
                       : add_ending(&it, pool, report, error);
    if (status == SIT_OK && !drawn && white_leads(material))
        status = add_if_mostly_drawn(&it, pool, json_object_get(report, "mostly_drawn"), error);
    sit_set_close(it.set);
    return status;
}

static sit_status add_spoiled(const ending *it, json_t *list, sit_error *error) {
    return sit_audit_append(list, sides_json(it, spoiled_json), error);
}

sit_status sit_audit_spoiled(const char *path_list, const sit_rules *rules, sit_pool *pool,
                             sit_material material, json_t *endings, sit_error *error) {
    ending it = {.material = material};
    sit_material_name(material, it.name);
    sit_status status = sit_set_open(path_list, rules, 0, &it.set, error);
    if (status == SIT_OK)
        status = add_census(&it, pool, SIT_WDL, add_spoiled, endings, error);
    sit_set_close(it.set);
    return status;
}
