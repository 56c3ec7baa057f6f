/* A position's value and best moves at fresh clocks. They are those of a root probe, at a fraction
 * of its cost, since no distance is worked out for a move that cannot be best. */
#ifndef SIT_GEN_STUDY_LABEL_H
#define SIT_GEN_STUDY_LABEL_H

#include "probe/answer.h"

typedef struct {
    sit_state state;
    sitb_answer answer;
    int legal_moves;   /* 0 if the game is over */
    int keeping_moves; /* those that keep a win or a draw; 0 in a lost position */
    /* For a win, the moves to mate, where no limit makes that longer than its DTM; else 0. */
    int mate_moves;
    sit_move_list best;
} sit_label;

/* Failures are as in gen/study/mates.h, but a missing distance is only unknown in the answer. */
sit_status sit_label_make(sit_prober *prober, const sit_position *position, sit_label *label);

#endif
