/* One ending's figures, from a scan of its results and mates. */
#ifndef SIT_GEN_STUDY_CENSUS_H
#define SIT_GEN_STUDY_CENSUS_H

#include "gen/study/scan.h"

/* A cursed result is the count's if the count alone would spoil it, and else the move rule's. */
enum { SIT_SPOILED_BY_COUNT, SIT_SPOILED_BY_MOVE_RULE, SIT_SPOILERS };

/* For one side to move. */
typedef struct {
    sit_placements results[SIT_STORED_RESULTS];
    sit_placements spoiled[SIT_SPOILERS];
    sit_pick nearest_spoiled[SIT_SPOILERS]; /* by DTM, where they have one */
    /* By distance to mate: odd for wins and even for losses. */
    sit_placements mates[SIT_MAX_PLIES + 1];
    sit_pick mate_example[SIT_MAX_PLIES + 1]; /* quiet ones only */
} sit_census_side;

typedef struct {
    sit_layout layout;
    sit_census_side side[2];
    sit_position longest_mate[2][2]; /* quiet or not: by side to move, its loss and its win */
} sit_census;

/* `mates` is the file to take the distances from, SIT_DTM or SIT_DTR; with SIT_WDL there are none.
 * Release the census with free(). */
sit_status sit_census_take(sit_set *set, sit_pool *pool, sit_material material, sit_metric mates,
                           sit_census **census, sit_error *error);
/* The same with only `results` filled, for which no DTM is needed. */
sit_status sit_census_take_results(sit_set *set, sit_pool *pool, sit_material material,
                                   sit_census **census, sit_error *error);

#endif
