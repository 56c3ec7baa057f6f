/* What a user wants answered, as the files that it takes. */
#ifndef SIT_GEN_JOBS_GOAL_H
#define SIT_GEN_JOBS_GOAL_H

#include "core/clocks.h"
#include "core/part.h"

/* A part or an ending, with all that can follow it. */
typedef struct {
    sit_part part; /* only its material, which is canonical, if the goal is whole */
    bool whole;
    bool needs_dth; /* its count may outlast the move rule, and the ending gets none unasked */
} sit_goal;

sit_goal sit_goal_of(const sit_rules *rules, const sit_state *state);

/* The metrics that a goal adds to its whole run. A table can have DTH by itself, but a run's parts
 * all have the same metrics. */
unsigned sit_goal_metrics(const sit_goal *goal);

static inline sit_goal sit_whole_goal(sit_material material) {
    return (sit_goal){.part.material = material, .whole = true};
}

/* Fails with SIT_BAD_INPUT, and says how far off it is, if no part holds so many men. `in_hand`
 * more are still to be dropped, and are counted in `material`. */
sit_status sit_check_reach(sit_material material, int in_hand, sit_error *error);

/* The parts that can follow one, to within a factor of ten or so. It takes no time. */
double sit_rough_followers(const sit_part *part);

/* A game's stay in one goal. Stays are in the order of play, so each follows from the one before in
 * its game. A lone position or ending is a game of one ply. */
typedef struct {
    sit_goal goal;
    uint32_t plies; /* the moves that are made from it */
    bool ends_game;
} sit_stay;

/* All zeros is empty. */
typedef struct {
    sit_stay *stays; /* release with free() */
    size_t count, capacity;
    uint64_t games, plies; /* with those that are out of reach, and have no stay */
} sit_demand;

/* Adds a ply to the game in hand. */
sit_status sit_demand_add(sit_demand *demand, sit_goal goal, sit_error *error);
void sit_demand_end_game(sit_demand *demand);
/* sit_goal_metrics() of all its stays. */
unsigned sit_demand_metrics(const sit_demand *demand);

#endif
