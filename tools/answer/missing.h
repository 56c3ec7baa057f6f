/* What to ask of `sitb generate`, so that it makes the files that a probe has missed. */
#ifndef SIT_TOOLS_ANSWER_MISSING_H
#define SIT_TOOLS_ANSWER_MISSING_H

#include "core/clocks.h"
#include "probe/prober.h"

enum { MISSING_WHAT_BYTES = 256 };

/* Start one as zeros. */
typedef struct {
    int count;                             /* 0 if `what` has a position */
    sit_material endings[SIT_MAX_MISSING]; /* each once, fewest men first */
    char what[MISSING_WHAT_BYTES];         /* the end of the command, as a shell reads it */
} missing_tables;

/* Lists a canonical ending. False if --from would be cheaper than naming it, or the list is full.
 */
bool missing_add_ending(missing_tables *missing, const sit_rules *rules, sit_material ending);

/* For a probe of `state`. False if it missed nothing that can be made. */
bool missing_of_probe(const sit_prober *prober, const sit_state *state, missing_tables *missing);

#endif
