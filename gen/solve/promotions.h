/* What promoting, or a promotion stalemate in its place, is worth across a chunk. */
#ifndef SIT_GEN_SOLVE_PROMOTIONS_H
#define SIT_GEN_SOLVE_PROMOTIONS_H

#include "gen/solve/pass.h"

/* Sets `best` to the worth of each position's best promotion or draw, or none. `side` must be able
 * to promote. Uses the worker's views and the scratch's last two chunks, which `last` speaks of. */
sit_status sit_best_promotions(const sit_pass *pass, sit_scratch *scratch, const int king[2],
                               sit_color side, sit_last_made *last, sit_score *best,
                               sit_error *error);

#endif
