/* A position's true values at fresh clocks, restored from what the files store
 * (tables/file/table.h). Positions have passed sit_position_check(), and `slot` is their
 * sit_endings_find(). */
#ifndef SIT_PROBE_SCORES_H
#define SIT_PROBE_SCORES_H

#include "probe/mates.h"
#include "probe/results.h"

/* `metric` is SIT_WDL, SIT_DTM or SIT_DTR. */
static inline sit_status sit_probe_score(sit_prober *prober, const sit_ending_slot *slot,
                                         const sit_position *position, sit_metric metric,
                                         sit_score *score) {
    return metric == SIT_WDL ? sit_probe_wdl(prober, slot, position, score)
                             : sit_probe_mate(prober, slot, position, metric, score);
}

/* For a position that has a DTZ: `wdl` is its WDL score, a win or a loss. */
sit_status sit_probe_dtz(sit_prober *prober, const sit_ending_slot *slot,
                         const sit_position *position, sit_score wdl, int *plies);

/* What the ending's DTH file stores for a shortfall. */
sit_status sit_probe_extra_moves(sit_prober *prober, const sit_ending_slot *slot,
                                 const sit_position *position, int shortfall_plies, int *moves);

#endif
