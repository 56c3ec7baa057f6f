/* Moves a batch's values into the journals of a whole table's chunks, as gen/solve/by_slot.h has
 * them.
 *
 * A whole table has only the kings' placements that its symmetries leave. So each placement of a
 * part goes to a chunk as it is or mirrored, and where the sides are alike, once more with the
 * colours swapped. The pass has a run of slots for each of those turns. */
#ifndef SIT_GEN_PARTS_BY_CHUNK_H
#define SIT_GEN_PARTS_BY_CHUNK_H

#include "gen/parts/solver.h"
#include "gen/solve/pass.h"

typedef struct {
    const sit_pass *pass;
    uint32_t slots; /* of one turn */
    int turns;
    pthread_mutex_t *locks; /* of the journals */
    sit_region *rooms;      /* by worker */
} sit_by_chunk;

/* The fields above `locks` are the caller's to fill, and the rest zeros. Close it even if this
 * fails. */
sit_status sit_by_chunk_open(sit_by_chunk *self, sit_error *error);
void sit_by_chunk_close(sit_by_chunk *self);
uint64_t sit_by_chunk_worker_bytes(sit_metric solved);

/* The batch's parts have the slots from `first_slot` on. */
sit_status sit_by_chunk_add(const sit_by_chunk *self, const sit_part_solver *solver,
                            uint32_t first_slot, sit_error *error);

#endif
