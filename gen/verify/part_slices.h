/* Checks some slices of a part, one position at a time. */
#ifndef SIT_GEN_VERIFY_PART_SLICES_H
#define SIT_GEN_VERIFY_PART_SLICES_H

#include "gen/verify/part_values.h"

typedef struct {
    const sit_part_check *part;
    uint32_t first, count;

    /* What the check finds. They start as zeros. */
    uint64_t positions, without_distance;
    uint64_t decided[2][SIT_DECIDED_RESULTS]; /* by side to move, as tables/file/stored_part.h */
    uint64_t faults, unproved;
    sit_fault first_fault; /* or if there is none, the first that is unproved */
} sit_slices_check;

sit_status sit_check_slices(sit_part_values *values, int worker, const sit_rules *rules,
                            sit_slices_check *check, sit_error *error);

#endif
