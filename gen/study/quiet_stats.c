#include "gen/study/quiet_stats.h"

#include "core/fen.h"
#include "gen/study/census.h"

#include <stdlib.h>

/* Pairs of plies and placements, the nearest first. Raises `*longest` to the last. */
static json_t *mates_json(const sit_census_side *side, bool wins, int *longest) {
    json_t *pairs = json_array();
    for (int plies = wins; plies <= SIT_MAX_PLIES; plies += 2)
        if (side->mates[plies].quiet) {
            json_array_append_new(pairs,
                                  json_pack("[iI]", plies, (json_int_t)side->mates[plies].quiet));
            *longest = plies;
        }
    return pairs;
}

static json_t *example_json(const sit_census *census, sit_color side, int plies) {
    if (plies < 0)
        return json_null();
    sit_position position =
        sit_pick_position(&census->layout, census->side[side].mate_example[plies], side);
    char fen[SIT_FEN_BYTES];
    return json_string(sit_fen_write_position(&position, fen));
}

static json_t *distances_json(const sit_census *census, sit_color side, int *longest) {
    int win = -1;
    int loss = -1;
    json_t *wins = mates_json(&census->side[side], true, &win);
    json_t *losses = mates_json(&census->side[side], false, &loss);
    *longest = win > loss ? win : loss;
    return json_pack("{so so so so}", "wins", wins, "losses", losses, "longest_win",
                     example_json(census, side, win), "longest_loss",
                     example_json(census, side, loss));
}

static json_t *quiet_json(sit_placements placements, bool known) {
    return known ? json_integer((json_int_t)placements.quiet) : json_null();
}

static json_t *side_json(const sit_census *census, sit_color color, bool has_dtm) {
    const sit_census_side *side = &census->side[color];
    const sit_placements *results = side->results;
    int longest = -1;
    json_t *dtm = has_dtm ? distances_json(census, color, &longest) : json_null();
    bool parted =
        has_dtm || !(results[SIT_STORED_CURSED].quiet + results[SIT_STORED_BLESSED].quiet);
    return json_pack(
        "{so so so so so so sn so so so sn sn}", "win", quiet_json(results[SIT_STORED_WIN], true),
        "cursed_win", quiet_json(results[SIT_STORED_CURSED], true), "draw",
        quiet_json(results[SIT_STORED_DRAW], true), "blessed_loss",
        quiet_json(results[SIT_STORED_BLESSED], true), "loss",
        quiet_json(results[SIT_STORED_LOSS], true), "max_dtm",
        longest < 0 ? json_null() : json_integer(longest), "max_dtz", "spoiled_by_count",
        quiet_json(side->spoiled[SIT_SPOILED_BY_COUNT], parted), "spoiled_by_move_rule",
        quiet_json(side->spoiled[SIT_SPOILED_BY_MOVE_RULE], parted), "dtm", dtm, "dtz", "dtr");
}

sit_status sit_stats_keep_quiet(sit_set *set, sit_pool *pool, sit_material material, json_t *stats,
                                sit_error *error) {
    bool has_dtm = json_is_object(json_object_get(json_object_get(stats, "white"), "dtm"));
    sit_census *census = NULL;
    sit_status status = has_dtm ? sit_census_take(set, pool, material, SIT_DTM, &census, error)
                                : sit_census_take_results(set, pool, material, &census, error);
    if (status == SIT_OK &&
        json_object_update_new(
            stats, json_pack("{so so sb}", "white", side_json(census, SIT_WHITE, has_dtm), "black",
                             side_json(census, SIT_BLACK, has_dtm), "quiet", true)) != 0)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(census);
    return status;
}
