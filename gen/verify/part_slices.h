/* Checks some slices of a part. */
#ifndef SIT_GEN_VERIFY_PART_SLICES_H
#define SIT_GEN_VERIFY_PART_SLICES_H

#include "gen/verify/part_values.h"

typedef struct {
    const sit_part_check *part;
    uint32_t first, count;

    /* What the check finds. They start as zeros. */
    uint64_t positions, with_distance;
    uint64_t decided[2][SIT_DECIDED_RESULTS]; /* by side to move, as tables/file/stored_part.h */
    uint64_t distances[SIT_METRICS][2];       /* the sum of sit_score_print(), by side to move */
    uint64_t faults, unproved;
    sit_fault first_fault; /* or if there is none, the first that is unproved */
} sit_slices_check;

/* Scrambles a win or a loss, so that a sum tells how many there are of each. */
static inline uint64_t sit_score_print(sit_score score) {
    const uint64_t odd = 0x9E3779B97F4A7C15ULL;
    uint64_t print = (uint64_t)score * odd;
    print = (print ^ print >> 32) * odd;
    return print ^ print >> 29;
}

sit_status sit_check_slices(sit_part_values *values, int worker, const sit_rules *rules,
                            sit_slices_check *check, sit_error *error);

#endif
