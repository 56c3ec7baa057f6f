/* One sweep of the retrograde analysis: it finds one outcome for one ply, a group at a time. */
#ifndef SIT_GEN_PARTS_SWEEP_H
#define SIT_GEN_PARTS_SWEEP_H

#include "gen/parts/batch.h"
#include "gen/parts/files.h"

typedef struct {
    sit_batch *batch;
    sit_solved_part *solved;
    sit_color winner;
    int ply;
    bool cursed;
    sit_outcome outcome; /* of the sweep in hand */
    bool leaves_marks;   /* that sweep, for the next */
    bool lacks_marks[SIT_MARK_SETS];
} sit_retro;

static inline int sit_marked_ply(const sit_retro *self) {
    return self->cursed ? SIT_CURSED_PLY : self->ply;
}

static inline sit_color sit_mover_of(const sit_retro *self, sit_outcome outcome) {
    return outcome == SIT_WINS ? self->winner : sit_opponent(self->winner);
}

static inline int sit_marks_of(sit_outcome outcome, int ply) {
    return outcome == SIT_WINS ? ply % 2 : SIT_LOSS_MARKS;
}

/* A task of the pool, whose context is a sit_retro. It has an item for each group. */
sit_status sit_sweep_group(void *context, int worker, uint32_t item, sit_error *error);

#endif
