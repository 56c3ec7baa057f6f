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

/* Whatever stops it, the parts finished so far are kept. */
sit_status sit_make_parts(const sit_part_maker *maker, sit_error *error);

/* The memory that making such parts for a metric takes before any score is held, and what reading
 * the plan's whole tables adds to that. */
uint64_t sit_making_bytes(const sit_part_index *index, sit_metric solved, int threads);
uint64_t sit_plan_reading_bytes(const sit_part_plan *plan, int threads);

/* A job's share of the work: its slices, once for each solve, and more for DTH. */
double sit_part_job_cost(const sit_part_plan *plan, const sit_part_job *job);

#endif
