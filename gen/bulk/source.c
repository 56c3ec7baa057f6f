#include "gen/bulk/source.h"

/* Whether the origin's mates ignore every limit. */
static bool is_counting(sit_origin origin) {
    return origin.metric >= SIT_DTR ||
           (origin.metric == SIT_DTM && sit_rules_count_row(origin.rules, origin.material));
}

static bool may_start_count(sit_origin origin, sit_material material) {
    return origin.metric == SIT_DTM && !is_counting(origin) &&
           !sit_material_equal(material, origin.material);
}

sit_source sit_source_of(sit_origin origin, sit_material material, sit_color side) {
    sit_source source = {sit_material_canonical(material),
                         sit_material_is_canonical(material) ? side : sit_opponent(side),
                         origin.metric, SIT_AS_FILED};
    bool own = sit_material_equal(source.material, origin.material);
    if (is_counting(origin))
        source.metric = sit_running_metric(origin.rules, source.material);
    else if (origin.metric == SIT_DTZ && !own)
        source.metric = SIT_WDL;
    if (origin.metric == SIT_DTH && !own)
        source.treatment = SIT_AT_CLOCK;
    else if (may_start_count(origin, source.material) && source.side == SIT_WHITE &&
             sit_rules_promotion_changes_limit(origin.rules, source.material))
        source.treatment = SIT_BEFORE_COUNT;
    return source;
}

int sit_source_limit_plies(sit_origin origin, sit_source source) {
    return may_start_count(origin, source.material) && source.treatment == SIT_AS_FILED
               ? sit_rules_longest_counted_win_plies(origin.rules, source.material)
               : 0;
}

bool sit_source_equal(sit_source a, sit_source b) {
    return a.side == b.side && a.metric == b.metric && a.treatment == b.treatment &&
           sit_material_equal(a.material, b.material);
}

int sit_capture_sources(sit_origin origin, sit_color side, sit_source sources[SIT_PIECE_KINDS]) {
    sit_color other = sit_opponent(side);
    int count = 0;
    for (sit_piece victim = SIT_ROOK; victim < SIT_PIECE_KINDS; victim++) {
        sit_material after = origin.material;
        if (after.men[other][victim]-- > 0 && sit_material_men(after) > 2)
            sources[count++] = sit_source_of(origin, after, other);
    }
    return count;
}

bool sit_promotion_source(sit_origin origin, sit_color side, sit_source *source) {
    if (!sit_material_can_promote(origin.material, side))
        return false;
    *source =
        sit_source_of(origin, sit_material_promoted(origin.material, side), sit_opponent(side));
    return true;
}

bool sit_always_stored(sit_material material, sit_color side) {
    sit_color other = sit_opponent(side);
    /* A lone king has at most eight moves to search. */
    if (sit_material_is_lone_king(material))
        return sit_material_side_men(material, other) == 1;
    /* Then no promotion leads to a missing side that can promote in its turn. */
    if (sit_material_can_promote(material, side) && material.men[other][SIT_PROMOTED])
        return true;
    return sit_sides_are_alike(material);
}
