/* Where an ending's results differ between two rule sets. */
#ifndef SIT_GEN_STUDY_DIFFERENCES_H
#define SIT_GEN_STUDY_DIFFERENCES_H

#include "gen/study/scan.h"

typedef struct {
    sit_placements placements;
    sit_pick example;
} sit_difference;

typedef struct {
    sit_placements placements; /* of the whole ending, with either side to move */
    /* By side to move, the result under the first rule set, and that under the second. */
    sit_difference of[2][SIT_STORED_RESULTS][SIT_STORED_RESULTS];
} sit_differences;

sit_status sit_differences_find(const char *path_list, const sit_rules *const rules[2],
                                sit_pool *pool, sit_material material, sit_differences *found,
                                sit_error *error);

#endif
