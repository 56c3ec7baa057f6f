/* Making the parts that a plan lacks. */
#ifndef SIT_GEN_PARTS_MAKE_H
#define SIT_GEN_PARTS_MAKE_H

#include "gen/parts/plan.h"

typedef struct {
    sit_material material;
    sit_stage stage;
    double done; /* the share of the plan's work */
    /* Once the ending is finished, what was made of it. */
    bool finished;
    size_t parts;
    uint64_t file_bytes;
} sit_part_report;

typedef struct {
    sit_part_plan *plan; /* its whole tables must be there */
    sit_part_files *files;
    const sit_kernels *kernels;
    sit_pool *pool;
    uint64_t memory_bytes;
    /* Called on the calling thread, for the endings that lack parts. */
    void (*on_report)(void *context, const sit_part_report *report);
    void *context;
    sit_stand_in_test *stands_in;
} sit_part_maker;

/* Whatever stops it, the parts finished so far are kept. It fails with SIT_NO_MEMORY if those that
 * are too small to go to disk have more decided positions than the memory can hold. */
sit_status sit_make_parts(const sit_part_maker *maker, sit_error *error);

/* The memory that solving such parts for a metric takes before any score is held. */
uint64_t sit_making_bytes(const sit_part_index *index, sit_metric solved, int threads);
/* The most of what is left beside that which the journals take. */
static inline uint64_t sit_journals_share(uint64_t left_bytes) { return left_bytes / 3; }
/* The most that is then kept of the scores that later parts will need. */
uint64_t sit_most_kept_bytes(const sit_generate_options *options, uint32_t groups);

/* A job's share of the work: its slices, once for each solve, and more for DTH. */
double sit_part_job_cost(const sit_part_plan *plan, const sit_part_job *job);

#endif
