/* What promoting, or a promotion stalemate in its place, is worth across a chunk. */
#ifndef SIT_GEN_SOLVE_PROMOTIONS_H
#define SIT_GEN_SOLVE_PROMOTIONS_H

#include "gen/solve/pass.h"

/* Sets `best` to the worth of each position's best promotion or draw, or none. `side` must be able
 * to promote. Uses the worker's views and the scratch's last two chunks, which `last` speaks of. */
sit_status sit_best_promotions(const sit_pass *pass, sit_scratch *scratch, const int king[2],
                               sit_color side, sit_last_made *last, sit_score *best,
                               sit_error *error);

/* Promoting the only pawn may leave an ending with more symmetries, whose chunks each serve several
 * of the pass's. So work with promotions goes by the chunks of this layout. */
sit_layout sit_promoting_layout(const sit_pass *pass);
/* Lists the pass's chunks that one of that layout serves, and counts them. */
int sit_chunks_served(const sit_pass *pass, const sit_layout *promoting, uint32_t chunk,
                      uint32_t served[SIT_SYMMETRIES]);

#endif
