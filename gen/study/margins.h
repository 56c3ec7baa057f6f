/* By how little a count that is yet to come spoils a win. No table holds that, so it is solved from
 * the spoiled positions that can follow, which are few. */
#ifndef SIT_GEN_STUDY_MARGINS_H
#define SIT_GEN_STUDY_MARGINS_H

#include "probe/prober.h"

/* Once it has met so many positions it solves no more. */
enum { SIT_MAX_MARGIN_POSITIONS = 1 << 20 };

/* What has been solved so far, under one rule set. */
typedef struct sit_margins sit_margins;

/* Takes NULL too. */
void sit_margins_free(sit_margins *margins);

/* For a position whose sit_count_excess_plies() is SIT_NEVER_IN_TIME: how many moves every row of
 * the count lacks for the mate, whatever the move rule says; 0 if too many positions follow.
 * `*margins` starts as NULL. Failures are as in gen/study/mates.h. */
sit_status sit_margin_moves(sit_margins **margins, sit_prober *prober, const sit_position *position,
                            int *moves);

#endif
