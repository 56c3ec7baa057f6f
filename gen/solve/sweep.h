/* One half-ply of retrograde analysis over every chunk. */
#ifndef SIT_GEN_SOLVE_SWEEP_H
#define SIT_GEN_SOLVE_SWEEP_H

#include "gen/solve/bitmaps.h"
#include "gen/solve/pass.h"

typedef struct {
    sit_pass *pass;
    sit_color winner;
    sit_bitmaps bitmaps;
    sit_cursor *next_exit[2]; /* by outcome and chunk */
    sit_tiles tiles[2];       /* by the side to move */

    /* Set for each sweep. */
    sit_outcome outcome;
    int ply; /* of the exits to apply, and to mark the results with */
    bool applies_exits;
    bool has_cause;  /* the other side's last sweep found something */
    bool everywhere; /* look at every open position, whatever the cause */
    int parity;      /* of the latest losses, which wins come from and losses go to */

    atomic_bool found_any;
} sit_sweep;

/* Wins are the open positions with an exit at this ply or a move into the latest losses. Losses are
 * the open positions with no move into the winner's open ones; at ply 0, less the stalemates. */
sit_status sit_sweep_run(sit_sweep *sweep, bool *found_any, sit_error *error);

/* Opens the winner's legal positions, and none of the loser's. */
sit_status sit_sweep_reset(sit_sweep *sweep, sit_error *error);

/* Takes every loss so far for the latest, of an even ply. */
void sit_sweep_recall_losses(const sit_sweep *sweep);

/* Goes back to the first exit. */
void sit_sweep_rewind_exits(const sit_sweep *sweep);

#endif
