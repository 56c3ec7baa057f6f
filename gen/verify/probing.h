/* Scores of the kind that gen/verify/definition.h describes, from the prober. */
#ifndef SIT_GEN_VERIFY_PROBING_H
#define SIT_GEN_VERIFY_PROBING_H

#include "gen/verify/definition.h"
#include "probe/prober.h"

sit_status sit_probe_round_score(sit_prober *prober, const sit_position *position,
                                 sit_metric metric, sit_score *score);
/* For a position after a capture or a promotion. The limit is left to the caller. */
sit_status sit_probe_onward(sit_prober *prober, const sit_position *position, sit_onward onward,
                            sit_score *score);

/* The list of a position with this DTM while a count runs; with `only_fresh`, one that agrees with
 * it at a halfmove clock of 0. */
sit_status sit_probe_delays(sit_prober *prober, const sit_position *position, sit_score dtm,
                            bool only_fresh, sit_clock_delay list[SIT_DELAY_LIST_ROOM]);

#endif
