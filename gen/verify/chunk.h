/* Checks the positions of one chunk against their moves. */
#ifndef SIT_GEN_VERIFY_CHUNK_H
#define SIT_GEN_VERIFY_CHUNK_H

#include "gen/verify/values.h"

/* One side to move in one round. */
typedef struct sit_side_check {
    const sit_round *round;
    const sit_values *own;
    const sit_values *other;
    const sit_table *results; /* the WDL file, if it is to be held against DTM */
    /* `own` has only results, as DTZ is not stored for this side. The check adds the distances. */
    bool fills_distances;
    bool fills_scores; /* the same where `own` is unstored, and has nothing yet */

    /* NULL if the side cannot promote. The new man is on the axis of the side's first pawn. */
    const sit_values *promoted;
    const struct sit_side_check *of_promoted; /* if that is unstored: what its scores follow from */
    const sit_values *promoted_results;       /* only for the results of a counted ending */
    int promoted_axis;
    int promoted_limit_plies;
} sit_side_check;

typedef struct {
    uint64_t faults;
    uint64_t unproved; /* results that need the delays that the round lacks */
    sit_fault first_fault;
} sit_chunk_faults;

/* Leaves the chunk's scores, results and hashes of delays in the buffers, and adds to their
 * placements. Wrong values go to `faults`, and are not a failure. */
sit_status sit_check_chunk(const sit_side_check *check, sit_chunk_buffers *buffers, uint32_t chunk,
                           sit_chunk_faults *faults, sit_error *error);

/* Gives an unstored side's positions with these kings the scores that their moves do. */
sit_status sit_derive_chunk(const sit_side_check *check, sit_chunk_buffers *buffers,
                            const int king[2], sit_score *scores, sit_error *error);

#endif
