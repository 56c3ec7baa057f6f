/* The scores that some tasks build on: those after their exits, and for some the part's own. They
 * come from the parts just solved, from files of parts, or from whole tables, and are kept for as
 * long as they are wanted and fit. A side that its file leaves out is restored from other sources.
 *
 * Invariants:
 * - Scores are held in the colours that the exit leaves, so the same part may be there twice.
 * - Whatever is not held can be had again, unless all are kept: a part is in its file or in a whole
 *   table before it is offered.
 * - Tasks are numbered in the order in which they are done, by the one thread that makes these
 *   calls. */
#ifndef SIT_GEN_PARTS_SOURCES_H
#define SIT_GEN_PARTS_SOURCES_H

#include "gen/parts/from_whole.h"
#include "gen/parts/needs.h"
#include "gen/parts/plan.h"

/* The most groups that one reading of a whole table serves, if they may be let go. */
enum { SIT_GROUPS_A_READING = 1024 };

typedef struct sit_part_sources sit_part_sources;

/* What the pointers point to must outlive the sources. */
typedef struct {
    const sit_part_plan *plan; /* it says which endings are whole */
    sit_part_files *files;     /* may be NULL if all are */
    sit_whole_reader whole;
    bool keeps_all; /* nothing is let go before its last use */
} sit_source_options;

/* NULL if memory is short. */
sit_part_sources *sit_part_sources_new(const sit_source_options *options);
void sit_part_sources_close(sit_part_sources *sources);

/* Before anything else, each task says what it will need, from the last task to the first. */
sit_status sit_part_sources_expect(sit_part_sources *sources, const sit_need *need, size_t task,
                                   sit_error *error);

/* Puts the scores in the need's place. They are filled by the next load, and last until the next
 * trim. */
sit_status sit_part_sources_ask(sit_part_sources *sources, const sit_need *need, sit_error *error);
sit_status sit_part_sources_load(sit_part_sources *sources, sit_error *error);

/* Whether a task needs what solving a part for the metric gives, with this side to move. */
bool sit_part_sources_want(const sit_part_sources *sources, sit_metric solved, const sit_part *part,
                           sit_color side);
/* If so, takes over those scores, once they have been filed, and leaves zeros. */
void sit_part_sources_offer(sit_part_sources *sources, sit_metric solved, sit_part_scores *scores);

/* Keeps what the tasks from `next_task` up to `spared_until` need, and at most `most_bytes` of what
 * later ones do. */
void sit_part_sources_trim(sit_part_sources *sources, size_t next_task, size_t spared_until,
                           uint64_t most_bytes);

#endif
