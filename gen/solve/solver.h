/* Retrograde analysis on bitmaps. */
#ifndef SIT_GEN_SOLVE_SOLVER_H
#define SIT_GEN_SOLVE_SOLVER_H

#include "gen/solve/pass.h"

/* Uses up the pass's `exits` journals, fills the `solved` ones, and counts their placements. A
 * legal position in none of them is drawn, or is won by a capture that the files leave out. */
sit_status sit_solve(sit_pass *pass, sit_error *error);

#endif
