/* Loads the endings that one round of the verifier needs. */
#ifndef SIT_GEN_VERIFY_LOADER_H
#define SIT_GEN_VERIFY_LOADER_H

#include "gen/verify/chunk.h"
#include "gen/verify/verify.h"

typedef struct {
    const sit_verify_options *options;
    const sit_round *round;
    sit_layout layout; /* the standard one of the round's ending */
    sit_values *loaded;
    struct sit_derivation *derivations;
    sit_chunk_buffers *buffers; /* by worker */
    double done;                /* progress so far */
    double side_share;          /* what loading a side of the next ending adds to it */
} sit_loader;

/* Close the loader even if this fails. */
sit_status sit_loader_open(sit_loader *loader, const sit_verify_options *options,
                           const sit_round *round, sit_error *error);
void sit_loader_close(sit_loader *loader);

/* One side of the round's ending, whole, with all that its captures lead to. `dtz` may be NULL.
 * A side that is unstored is left for its check to fill, unless the round checks delays. */
sit_status sit_loader_load(sit_loader *loader, sit_color side, const sit_table *dtz,
                           const sit_values **values, sit_error *error);

/* Gives a check with `own` set the ending that its promotions lead to, if it has any. */
sit_status sit_loader_add_promotions(sit_loader *loader, sit_side_check *check, sit_error *error);

#endif
