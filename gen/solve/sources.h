/* The solved endings that a pass's captures and promotions lead to, seen from the pass's side.
 *
 * Those a capture away are 64 times smaller, and are held whole. Those a promotion away are as
 * large as the ending in hand, but a promotion leaves the kings in place, so a chunk needs just one
 * chunk of each, decoded as it goes. */
#ifndef SIT_GEN_SOLVE_SOURCES_H
#define SIT_GEN_SOLVE_SOURCES_H

#include "gen/solve/pass.h"

typedef struct {
    int count;
    sit_capture list[SIT_MAX_CAPTURES];
} sit_captures;

/* Loads whichever are not loaded yet. Free them even if this fails. */
sit_status sit_sources_load(sit_pass *pass, sit_error *error);
void sit_sources_free(sit_pass *pass);

/* Every capture that `side` can make in a chunk. The views are in the scratch, and last until the
 * next call of this function or the next. */
void sit_sources_captures(const sit_pass *pass, sit_scratch *scratch, const sit_layout *layout,
                          const int king[2], sit_color side, sit_captures *captures);

/* What it is worth to `side` to reach each position of a chunk by a promotion. `after` has the new
 * man on the pawn's axis. Uses the scratch's last chunk. */
sit_status sit_sources_promotion(const sit_pass *pass, sit_scratch *scratch,
                                 const sit_layout *after, const int king[2], sit_color side,
                                 sit_score *view, sit_error *error);

/* For gen/bulk/bulk.h: the pass's own ending, from its finished file, in place of the above.
 * Reading gives a chunk's exact scores in the pass's layout, and uses the scratch's last chunk. */
sit_status sit_sources_load_own(sit_pass *pass, sit_error *error);
sit_status sit_sources_own(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                           uint32_t chunk, sit_score *scores, sit_error *error);

#endif
