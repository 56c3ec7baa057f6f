/* A short search for material and mate, to choose a move where the tables do not and no engine is
 * there to ask. It reads no table, and is bounded by positions, so it always gives the same move.
 */
#ifndef SIT_TOOLS_UCI_LOOKAHEAD_H
#define SIT_TOOLS_UCI_LOOKAHEAD_H

#include "core/setup.h"
#include "probe/sitb.h"

/* A move to choose from, and the bounds that are known of its result for the side that plays it. */
typedef struct {
    sit_setup_move move;
    sitb_result least, most;
} uci_candidate;

typedef struct {
    sit_setup setup;
    int count;
    uci_candidate moves[SIT_MAX_MOVES];
    int64_t budget_ms; /* it takes a fraction of this, and some 50 ms at most */
} uci_candidates;

/* There must be a candidate. */
sit_setup_move uci_look_ahead(const sit_rules *rules, const uci_candidates *candidates);

#endif
