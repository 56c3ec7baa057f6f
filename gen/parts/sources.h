/* The scores that a plan's tasks build on: those after their exits, and for some the part's own.
 * They come from the parts just solved, from files of parts, or from whole tables, and are kept for
 * as long as they are wanted and fit.
 *
 * Invariants:
 * - Scores are held in the colours that the exit leaves, so the same part may be there twice.
 * - Whatever is not held can be had again: a part is in its file before it is offered.
 * - Only the thread that runs the plan makes these calls. */
#ifndef SIT_GEN_PARTS_SOURCES_H
#define SIT_GEN_PARTS_SOURCES_H

#include "gen/parts/batch.h"
#include "gen/parts/from_whole.h"
#include "gen/parts/plan.h"

typedef struct sit_part_sources sit_part_sources;

/* One solve of one part. */
typedef struct {
    sit_part_job *job;
    sit_metric solved;
} sit_part_task;

/* What the pointers point to must outlive the sources. */
typedef struct {
    const sit_part_plan *plan;
    const sit_part_task *tasks; /* in the order in which they are done */
    size_t task_count;
    sit_part_files *files;
    sit_whole_reader whole;
} sit_source_options;

/* Close them even if this fails. */
sit_status sit_part_sources_open(const sit_source_options *options, sit_part_sources **sources,
                                 sit_error *error);
void sit_part_sources_close(sit_part_sources *sources);

/* Gives these parts, which have their index and room for their exits, all that solving them for the
 * metric needs. It lasts until the next trim. */
sit_status sit_part_sources_load(sit_part_sources *sources, sit_metric solved,
                                 sit_batch_part *parts, size_t count, sit_error *error);

/* If a task needs them, takes over the scores of a part that has been filed, and leaves zeros. */
void sit_part_sources_offer(sit_part_sources *sources, sit_metric solved, sit_part_scores *scores);

/* Keeps what the tasks from `next_task` up to `spared_until` need, and at most `most_bytes` of what
 * later ones do. */
void sit_part_sources_trim(sit_part_sources *sources, size_t next_task, size_t spared_until,
                           uint64_t most_bytes);

#endif
