/* A position's DTM or DTR, restored from what the files store (tables/file/table.h). Positions have
 * passed sit_position_check(), and `slot` is their sit_endings_find(). */
#ifndef SIT_PROBE_MATES_H
#define SIT_PROBE_MATES_H

#include "probe/prober.h"

sit_status sit_probe_mate(sit_prober *prober, const sit_ending_slot *slot,
                          const sit_position *position, sit_metric metric, sit_score *score);
/* The same if the score is below `enough`; else any from `enough` up to it, which costs less.
 * `result` is the position's WDL score, a win or a loss. */
sit_status sit_probe_mate_below(sit_prober *prober, const sit_ending_slot *slot,
                                const sit_position *position, sit_metric metric, sit_score result,
                                sit_score enough, sit_score *score);

/* For an attacker with a mate, whose promotion may change the limit of a count that has not
 * started: the mate that the count allows after the best first move, or a cursed win. */
sit_status sit_probe_mate_before_count(sit_prober *prober, const sit_position *position,
                                       sit_score *score);

#endif
