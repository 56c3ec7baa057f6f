/* A position's result at fresh clocks, with the captures restored that its file leaves out.
 * Positions have passed sit_position_check(), and `slot` is their sit_endings_find(). */
#ifndef SIT_PROBE_RESULTS_H
#define SIT_PROBE_RESULTS_H

#include "probe/prober.h"

sit_status sit_probe_wdl(sit_prober *prober, const sit_ending_slot *slot,
                         const sit_position *position, sit_score *score);

sit_status sit_probe_winning_capture(sit_prober *prober, const sit_ending_slot *slot,
                                     const sit_position *position, bool *found);

#endif
