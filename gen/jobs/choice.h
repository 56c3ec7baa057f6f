/* Choosing, of all that some games need, what judges the most plies within a limit. */
#ifndef SIT_GEN_JOBS_CHOICE_H
#define SIT_GEN_JOBS_CHOICE_H

#include "gen/jobs/closure.h"

/* The limit for games, where none is given. */
enum { SIT_GAMES_SECONDS = 600 };

typedef struct {
    sit_cost most; /* either may be INFINITY */
    bool by_bytes; /* plies are weighed against bytes, and not against seconds */
    uint64_t memory_bytes;
    /* Forecasts are multiplied by these. */
    sit_cost tables_pace, parts_pace;
    /* No more nodes are built than this, which bounds the time and memory of choosing. */
    size_t most_nodes;
} sit_allowance;

/* With no limit on the cost, and the forecasts as they are. */
sit_allowance sit_allowance_of(uint64_t memory_bytes);

typedef enum { SIT_STAY_LEFT, SIT_STAY_THERE, SIT_STAY_CHOSEN } sit_stay_state;

typedef struct {
    const sit_demand *demand;
    sit_closure *closure;
    uint32_t *nodes;        /* for each stay */
    sit_stay_state *states; /* for each stay, after all choices so far */

    /* The last choice, with what was forecast for it at a pace of 1. */
    sit_goal *goals;
    size_t count;
    sit_cost tables, parts;
    double least_memory_bytes;
} sit_chooser;

/* Finds the stays that are there already. The demand must outlive the chooser, and the rest is as
 * for sit_closure_open(). Close it even if this fails. */
sit_status sit_chooser_open(sit_chooser *chooser, const sit_demand *demand,
                            const sit_generate_options *options, unsigned metrics,
                            sit_error *error);
void sit_chooser_close(sit_chooser *chooser);

/* Chooses the goals of one run, and takes earlier choices as made. There are none if nothing fits.
 */
sit_status sit_choose(sit_chooser *chooser, const sit_allowance *allowance, sit_error *error);

typedef struct {
    uint64_t games, plies;
} sit_coverage;

/* Of the stays in a state, and of one canonical ending unless that is NULL. */
sit_coverage sit_chooser_coverage(const sit_chooser *chooser, sit_stay_state state,
                                  const sit_material *ending);
/* The games with a stay that is not left. */
uint64_t sit_chooser_games_reached(const sit_chooser *chooser);

#endif
