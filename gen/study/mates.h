/* Single positions at fresh clocks: their mates, and what the limits make of them.
 *
 * Whatever lacks a table fails with SIT_MISSING, and the prober's error names the file. */
#ifndef SIT_GEN_STUDY_MATES_H
#define SIT_GEN_STUDY_MATES_H

#include "probe/answer.h"

/* The position at fresh clocks and move 1. */
sit_state sit_fresh_state(const sit_rules *rules, const sit_position *position);

/* 1 for a win, -1 for a loss, and 0 for the rest. */
static inline int sit_outcome(sitb_result result) {
    return (result == SITB_WIN) - (result == SITB_LOSS);
}

/* What a move leaves the side that plays it. */
sit_status sit_result_of_move(sit_prober *prober, const sit_state *state, sit_move move,
                              sitb_result *result);

/* Greater than any distance. */
enum { SIT_NEVER_IN_TIME = SIT_MAX_CLOCK };

/* For a position where mate can be forced: by how many plies it misses the count, whatever the move
 * rule says. 0 or less if it does not, and SIT_NEVER_IN_TIME if the count is yet to come, for which
 * see gen/study/margins.h. */
sit_status sit_count_excess_plies(sit_prober *prober, const sit_position *position, int *excess);

/* The moves behind a position's DTM. They go on to mate whatever the clocks say. */
typedef struct {
    sit_move *moves; /* release with free(); NULL if the position has no DTM */
    int plies;
    sit_material ends_in;
    /* How many plies of this line the count and the move rule allow, which may be more than it has.
     * SIT_NO_LIMIT or more if neither applies. */
    int plies_allowed;
} sit_mate_line;

/* With `limit_free`, the DTM is that of a running count, and so ignores one that is yet to come. */
sit_status sit_mate_line_find(sit_prober *prober, const sit_position *position, bool limit_free,
                              sit_mate_line *line);

#endif
