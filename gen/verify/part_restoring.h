/* Works out the side to move that a part leaves, by gen/verify/definition.h. */
#ifndef SIT_GEN_VERIFY_PART_RESTORING_H
#define SIT_GEN_VERIFY_PART_RESTORING_H

#include "gen/verify/part_values.h"

/* The caller fills `options` before it is opened, and `values` before it restores a slice. */
typedef struct {
    const sit_verify_options *options;
    sit_part_values *values;
    struct sit_kept_walks *kept; /* by worker */
} sit_restoring;

/* False if memory is short. */
bool sit_restoring_open(sit_restoring *restoring);
void sit_restoring_close(sit_restoring *restoring);
/* Call it with each trim of the values, which may let go of the sources that it remembers. */
void sit_restoring_forget(sit_restoring *restoring);

/* Its context is a sit_restoring. */
sit_slice_restorer sit_restore_slice;

#endif
