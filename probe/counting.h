/* The mate that the move rule allows while a count runs: D(h) of docs/rules.md. */
#ifndef SIT_PROBE_COUNTING_H
#define SIT_PROBE_COUNTING_H

#include "probe/prober.h"

typedef struct {
    const sit_ending_slot *slot;
    const sit_position *position;
    int dtm_plies;  /* with the count running; the position must have one */
    int plies_left; /* on the move rule */
} sit_mate_question;

/* Gives the plies to mate, or SIT_NO_LIMIT if there is none. Once they are known to be above
 * `most_plies`, it may give any number that is. */
sit_status sit_probe_mate_at_clock(sit_prober *prober, const sit_mate_question *question,
                                   int most_plies, int *plies);

#endif
