/* Retrograde analysis on bitmaps. */
#ifndef SIT_GEN_SOLVE_SOLVER_H
#define SIT_GEN_SOLVE_SOLVER_H

#include "gen/solve/pass.h"

/* Uses up the pass's `exits` journals, fills the `solved` ones, and counts their placements. A
 * legal position in none of them is drawn. */
sit_status sit_solve(sit_pass *pass, sit_error *error);

/* What it allocates for bitmaps. */
size_t sit_solver_bytes(const sit_layout *layout, sit_metric metric);

#endif
