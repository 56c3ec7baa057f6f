/* What promoting, or a promotion stalemate in its place, is worth across a chunk. */
#ifndef SIT_GEN_BULK_PROMOTIONS_H
#define SIT_GEN_BULK_PROMOTIONS_H

#include "gen/kernels/kernels.h"

typedef struct {
    const sit_rules *rules;
    const sit_kernels *kernels;
    const sit_layout *layout;
    const int *king;
    sit_color side; /* it must be able to promote */
    /* Gives what it is worth to reach each position of `after`, which has the new man on a pawn's
     * axis. The scores may be written over. */
    sit_status (*read)(void *context, const sit_layout *after, sit_score **worth, sit_error *error);
    void *context;
} sit_promoting_chunk;

/* Sets `best` to the worth of each position's best promotion or draw, or none. */
sit_status sit_weigh_promotions(const sit_promoting_chunk *chunk, sit_score *best,
                                sit_error *error);

#endif
