/* Loads the endings that one round of the verifier needs. */
#ifndef SIT_GEN_VERIFY_ENDINGS_H
#define SIT_GEN_VERIFY_ENDINGS_H

#include "gen/verify/chunk.h"
#include "gen/verify/verify.h"

typedef struct {
    const sit_verify_options *options;
    sit_metric metric;
    sit_values *loaded;
    sit_desk *desks;   /* by worker */
    double done, step; /* progress so far, and what loading a side of the next ending adds to it */
} sit_shelf;

/* `layout` is the largest that will be read. Close the shelf even if this fails. */
sit_status sit_shelf_open(sit_shelf *shelf, const sit_verify_options *options, sit_metric metric,
                          const sit_layout *layout, sit_error *error);
void sit_shelf_close(sit_shelf *shelf);

/* One side of an ending, whole, with all that its captures lead to. `dtz` may be NULL. */
sit_status sit_shelf_load(sit_shelf *shelf, const sit_layout *layout, sit_color side,
                          const sit_table *dtz, const sit_values **values, sit_error *error);

/* Gives a check with `own` set the ending that its promotions lead to, if it has any. */
sit_status sit_shelf_add_promotions(sit_shelf *shelf, sit_side_check *check, sit_error *error);

#endif
