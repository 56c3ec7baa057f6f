/* What a file says of its ending as a whole, for one side to move. It counts every legal placement
 * once, with no symmetry divided out and like men not told apart. */
#ifndef SIT_TABLES_VALUES_STATS_H
#define SIT_TABLES_VALUES_STATS_H

#include "core/position.h"
#include "tables/values/score.h"

typedef struct {
    sit_score score;
    uint64_t placements;
} sit_tally;

typedef struct {
    /* By rising score, none empty. Here DTZ has its sign, and results without one are listed too.
     */
    size_t count;
    sit_tally *tally;
    /* For distances, a longest win and a longest loss. An empty board where there is none. */
    sit_position longest_win;
    sit_position longest_loss;
} sit_stats;

/* The placements whose score is from `least` to `most`. */
static inline uint64_t sit_stats_between(const sit_stats *stats, int least, int most) {
    uint64_t placements = 0;
    for (size_t i = 0; i < stats->count; i++)
        if (stats->tally[i].score >= least && stats->tally[i].score <= most)
            placements += stats->tally[i].placements;
    return placements;
}

/* The greatest distance of a win or a loss, or -1. */
static inline int sit_stats_longest_plies(const sit_stats *stats) {
    int longest = -1;
    for (size_t i = 0; i < stats->count; i++) {
        sit_score score = stats->tally[i].score;
        if ((sit_is_win(score) || sit_is_loss(score)) && sit_score_plies(score) > longest)
            longest = sit_score_plies(score);
    }
    return longest;
}

#endif
