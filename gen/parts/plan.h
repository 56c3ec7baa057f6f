/* Which parts to make, and in what order. */
#ifndef SIT_GEN_PARTS_PLAN_H
#define SIT_GEN_PARTS_PLAN_H

#include "gen/parts/files.h"

enum {
    /* Endings of up to so many men are cheap, and are made whole. */
    SIT_WHOLE_MEN = 5,
    /* Small parts are solved together, up to so many groups: few enough for the processor's last
     * cache to hold most of the bitmaps, and enough that the threads seldom wait for one another.
     */
    SIT_BATCH_GROUPS = 128,
    SIT_MAX_PLANNED_PARTS = 1000000
};

typedef struct {
    sit_part part; /* canonical */
    uint64_t
        family; /* parts lead only to those of the same ending and family, or to other endings */
    int depth;  /* sit_part_depth() */
    unsigned missing; /* the metrics that no file has for it */
    unsigned damaged; /* those among them that a file has, but damaged */
} sit_part_job;

typedef struct {
    /* The caller's to fill, and the rest zeros. */
    const sit_generate_options *options;
    unsigned wanted; /* metrics */
    int whole_men;

    /* Every part that can follow, finished or not, each after all that it leads to. An ending's
     * parts lie together, and so do a family's, by rising depth. */
    sit_part_job *jobs;
    size_t count;
    /* The canonical endings that those lead to and that are read from whole tables: the small ones,
     * those in which a promotion can change the count's limit with all that they lead to, and any
     * whose whole tables are there. */
    sit_material *whole;
    size_t whole_count;
} sit_part_plan;

/* Plans for all that can follow these parts. Fails with SIT_BAD_INPUT, and says by how much, if
 * that is past a limit of core/part.h or the one above. Free the plan even then. */
sit_status sit_part_plan_make(sit_part_plan *plan, sit_part_files *files, const sit_part *starts,
                              size_t count, sit_error *error);
void sit_part_plan_free(sit_part_plan *plan);

/* Into the order of a plan's jobs. */
void sit_sort_part_jobs(sit_part_job *jobs, size_t count);

/* Reading a whole table decodes all of it, however few parts are wanted. So for some endings a run
 * solves those parts again, as *stand-ins*, and files none of them. This says for which, of those
 * with at most `whole_men`. */
typedef bool sit_stand_in_test(const sit_generate_options *options, sit_material material);

/* Lists the stand-ins that the plan's missing parts lead to, in the order of its jobs and with
 * nothing missing. Free them even if this fails. */
sit_status sit_plan_stand_ins(const sit_part_plan *plan, sit_stand_in_test *test,
                              sit_part_job **jobs, size_t *count, sit_error *error);

/* Whether a plan with these options would read a canonical ending from its whole tables. */
bool sit_part_plan_takes_whole(const sit_part_plan *plan, sit_material material);
/* Whether an ending that the plan leads to, with either side first, is among its whole ones. */
bool sit_part_plan_is_whole(const sit_part_plan *plan, sit_material material);

/* The metrics that a part of this ending gets. */
unsigned sit_part_plan_metrics(const sit_part_plan *plan, sit_material material);
/* Those of them that come from solving for `solved`, if it has them. DTZ comes with the results. */
unsigned sit_part_plan_gives(const sit_part_plan *plan, sit_material material, sit_metric solved);

/* The end of the jobs that have the same ending as the one at `first`. */
size_t sit_part_plan_ending_end(const sit_part_plan *plan, size_t first);

#endif
