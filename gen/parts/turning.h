/* The scores of a part, from those of the one with the colours swapped. */
#ifndef SIT_GEN_PARTS_TURNING_H
#define SIT_GEN_PARTS_TURNING_H

#include "gen/machine/pool.h"
#include "gen/parts/scores.h"

typedef struct {
    const sit_part_scores *from;
    const sit_part_scores *to; /* just opened */
} sit_turning;

sit_status sit_turn_scores(sit_pool *pool, const sit_turning *turnings, size_t count,
                           sit_error *error);

#endif
