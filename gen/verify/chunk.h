/* Checks the positions of one chunk against their moves. */
#ifndef SIT_GEN_VERIFY_CHUNK_H
#define SIT_GEN_VERIFY_CHUNK_H

#include "gen/verify/values.h"

/* One side to move in one round. */
typedef struct {
    const sit_terms *terms;
    const sit_values *own;
    const sit_values *other;
    const sit_table *results; /* the WDL file, if it is to be held against DTM */
    /* `own` has only results, as DTZ is not stored for this side. The check adds the distances. */
    bool fills_distances;

    /* NULL if the side cannot promote. The new man is on the axis of the side's first pawn. */
    const sit_values *promoted;
    int promoted_axis;
    int promoted_limit_plies;
} sit_side_check;

typedef struct {
    uint64_t faults;
    sit_fault first_fault;
} sit_chunk_faults;

/* Leaves the chunk's scores and results on the desk, and adds to its placements. Wrong values go to
 * `faults`, and are not a failure. */
sit_status sit_check_chunk(const sit_side_check *check, sit_desk *desk, uint32_t chunk,
                           sit_chunk_faults *faults, sit_error *error);

#endif
