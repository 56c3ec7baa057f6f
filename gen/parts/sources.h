/* The scores that a plan's exits lead to, for one metric. They come from the parts just solved,
 * from files of parts, or from whole tables, and are kept for as long as they are wanted and fit.
 *
 * Invariants:
 * - Scores are held as the exit leaves the board, so the same part may be there in several turns.
 * - Whatever is not held can be had again: a part is in its file before it is offered.
 * - Only the thread that runs the plan makes these calls. */
#ifndef SIT_GEN_PARTS_SOURCES_H
#define SIT_GEN_PARTS_SOURCES_H

#include "gen/parts/batch.h"
#include "gen/parts/from_whole.h"
#include "gen/parts/plan.h"

typedef struct sit_part_sources sit_part_sources;

/* For the plan's jobs that lack something which solving for the reader's metric gives. Close them
 * even if this fails. */
sit_status sit_part_sources_open(const sit_part_plan *plan, sit_part_files *files,
                                 sit_whole_reader reader, sit_score_room *room,
                                 sit_part_sources **sources, sit_error *error);
void sit_part_sources_close(sit_part_sources *sources);

/* Gives the exits of these parts their scores, which last until the next trim. */
sit_status sit_part_sources_load(sit_part_sources *sources, const sit_batch_part *parts,
                                 size_t count, sit_error *error);

/* If a job needs them, takes over the scores of a part that has been filed, and leaves zeros. */
void sit_part_sources_offer(sit_part_sources *sources, sit_part_scores *scores);

/* Lets go of what no job from `next_job` on needs, and of more until `most_bytes` are left. */
void sit_part_sources_trim(sit_part_sources *sources, size_t next_job, uint64_t most_bytes);

#endif
