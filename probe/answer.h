/* What the tables say of one position at its live clocks. The position has passed
 * sit_position_check(), and the clocks sit_clocks_check() and sit_clocks_settle(). */
#ifndef SIT_PROBE_ANSWER_H
#define SIT_PROBE_ANSWER_H

#include "probe/judge.h"

/* Never fails with SIT_MISSING: what needs a missing file is unknown in the answer. */
sit_status sit_probe_answer(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_answer *answer);

/* The same for a position that a move leads to, and the plies of a mate that is sure to beat the
 * move rule from these clocks, whatever an unknown one is; else SIT_NO_LIMIT. */
sit_status sit_probe_after_move(sit_prober *prober, const sit_position *position,
                                const sit_clocks *clocks, sitb_answer *answer, int *mate_plies);

/* The result at the live clocks or, where that is unknown, at fresh ones: who is playing to win. */
static inline sitb_result sit_answer_outlook(const sitb_answer *answer) {
    return answer->result == SITB_UNKNOWN ? answer->fresh_result : answer->result;
}

#endif
