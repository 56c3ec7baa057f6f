/* What the tables say of one position at its live clocks. The position has passed
 * sit_position_check(), and the clocks sit_clocks_check() and sit_clocks_settle(). */
#ifndef SIT_PROBE_ANSWER_H
#define SIT_PROBE_ANSWER_H

#include "core/clocks.h"
#include "probe/prober.h"
#include "probe/sitb.h"

/* Reads no more than the result needs, and fails with SIT_MISSING if that is not at hand. */
sit_status sit_probe_result(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_result *result);

/* Never fails with SIT_MISSING: what needs a missing file is unknown in the answer. */
sit_status sit_probe_answer(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_answer *answer);

static inline sitb_result sit_result_negated(sitb_result result) {
    return result == SITB_UNKNOWN ? result : (sitb_result)-result;
}

/* The result at the live clocks or, where that is unknown, at fresh ones: who is playing to win. */
static inline sitb_result sit_answer_outlook(const sitb_answer *answer) {
    return answer->result == SITB_UNKNOWN ? answer->fresh_result : answer->result;
}

#endif
