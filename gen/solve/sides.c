#include "gen/solve/sides.h"

#include "gen/bulk/source.h"

static bool has_one_side(sit_metric metric, sit_form form) {
    return (metric == SIT_DTM || metric == SIT_DTR) && form != SIT_FORM_BOTH_SIDES;
}

/* Where a count can run, the results come from DTM, and a probe reads nothing else. */
bool sit_leaves_results(const sit_rules *rules, sit_material material, sit_metric metric,
                        sit_form form) {
    return has_one_side(metric, form) && !sit_rules_count_can_run(rules, material);
}

/* Only mates take room, and a loss about half as much again as a win: the longest defence varies
 * more from square to square than the quickest mate. */
static uint64_t likely_size(const sit_stats *stats) {
    return 2 * sit_stats_between(stats, SIT_SCORE_CURSED + 1, SIT_SCORE_TOP) +
           3 * sit_stats_between(stats, SIT_SCORE_MATED, SIT_SCORE_BLESSED - 1);
}

static sit_color stored_side(const sit_header *header) {
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        if (sit_always_stored(header->material, side))
            return side;
    return likely_size(&header->stats[SIT_BLACK]) < likely_size(&header->stats[SIT_WHITE])
               ? SIT_BLACK
               : SIT_WHITE;
}

/* An engine asks for DTZ at the root, which can afford a one-ply search from either side. */
bool sit_sides_are_on_trial(const sit_header *header) {
    return (header->metric == SIT_DTZ && header->form != SIT_FORM_BOTH_SIDES) ||
           (header->form == SIT_FORM_SMALLEST && has_one_side(header->metric, header->form) &&
            !sit_always_stored(header->material, SIT_WHITE) &&
            !sit_always_stored(header->material, SIT_BLACK));
}

bool sit_side_is_stored(const sit_header *header, sit_color side) {
    return !has_one_side(header->metric, header->form) || side == stored_side(header);
}
