/* Saves a pass now and then, so that a run that is killed can go on from there.
 *
 * A checkpoint moves every journal to its work file, and then writes a file of its own with the
 * journals' segments, the counts, the state of the step in hand, and the solver's bitmaps. Work
 * files only grow, so the last checkpoint stays good until the next takes its name. One that is
 * damaged, or from another build or other settings, is ignored. */
#ifndef SIT_GEN_STORE_CHECKPOINT_H
#define SIT_GEN_STORE_CHECKPOINT_H

#include "gen/solve/pass.h"

typedef enum { SIT_FINDING_EXITS, SIT_SOLVING, SIT_EMITTING } sit_pass_step;

/* Names the pass's work files, and loads its checkpoint if it has one. Close it even on failure. */
sit_status sit_checkpoint_open(sit_pass *pass, sit_error *error);
/* Removes the work files if any proved damaged. */
void sit_checkpoint_close(sit_pass *pass);

/* The step to go on from. */
sit_pass_step sit_checkpoint_step(const sit_pass *pass);
/* What that step saved; no bytes for any other. */
sit_reader sit_checkpoint_state(const sit_pass *pass, sit_pass_step step);
/* Fills a fresh region with the one that was saved. */
sit_status sit_checkpoint_restore(const sit_pass *pass, const sit_region *region, sit_error *error);

bool sit_checkpoint_due(const sit_pass *pass);
/* `region` may be NULL. This voids every cursor. */
sit_status sit_checkpoint_save(const sit_pass *pass, sit_pass_step step, const sit_buffer *state,
                               const sit_region *region, sit_error *error);

/* Frees the disk of what only the solver needed. That takes a new checkpoint, if there is one. */
sit_status sit_checkpoint_end_solving(const sit_pass *pass, sit_error *error);

#endif
