/* One half-ply of retrograde analysis over every chunk, and the bitmaps that it works on. */
#ifndef SIT_GEN_SOLVE_SWEEP_H
#define SIT_GEN_SOLVE_SWEEP_H

#include "gen/solve/pass.h"

/* A set of positions with a summary, so that its empty parts cost nothing. */
typedef struct {
    uint64_t *words; /* 64 for each slice; NULL where only the summary is kept */
    uint64_t *rows;  /* for each slice, its rows that are not empty */
    bool *chunks;    /* for each chunk, whether it has any; NULL where that is not kept */
} sit_bitmap;

enum { SIT_ANY_ADVANCE = -1 };

typedef struct {
    sit_pass *pass;
    sit_color winner;
    /* By outcome: the winner's legal positions that are not yet won, and the loser's that are not
     * yet lost and that no exit saves any longer. */
    sit_bitmap open[2];
    sit_bitmap won;           /* the summary of the latest wins */
    sit_bitmap lost[2];       /* the latest losses, for even and odd plies */
    sit_cursor *next_exit[2]; /* by outcome and chunk */
    sit_tiles tiles[2];       /* by the side to move */

    /* Set for each sweep. */
    sit_outcome outcome;
    int ply; /* of the exits to apply, and to mark the results with */
    bool applies_exits;
    const sit_bitmap *cause; /* what the other side's last sweep found, or NULL for nothing */
    bool everywhere;         /* look at every open position, whatever the cause */
    sit_bitmap *found;       /* `won`, or one of `lost` */
    int advance;             /* look only where the pawns have advanced this many steps in all */
} sit_sweep;

/* Wins are the open positions with an exit at this ply or a move into `cause`. Losses are the open
 * positions with no move into the winner's open ones; at ply 0, less the stalemates. */
sit_status sit_sweep_run(sit_sweep *sweep, bool *found_any, sit_error *error);

/* Opens the winner's legal positions, and none of the loser's. */
sit_status sit_sweep_reset(sit_sweep *sweep, sit_error *error);

/* Puts every loss so far into `lost[0]`. */
sit_status sit_sweep_recall_losses(sit_sweep *sweep, sit_error *error);

/* Goes back to the first exit. */
void sit_sweep_rewind_exits(const sit_sweep *sweep);

#endif
