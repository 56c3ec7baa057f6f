/* Solving a list of parts, in batches of equal depth. What becomes of their scores is the caller's
 * affair: gen/parts/make.h files them, and gen/parts/into_whole.h makes a whole table of them. */
#ifndef SIT_GEN_PARTS_SOLVER_H
#define SIT_GEN_PARTS_SOLVER_H

#include "gen/parts/sources.h"

/* One solve of one part. */
typedef struct {
    const sit_part_job *job;
    sit_metric solved;
    unsigned metrics; /* the files of parts that are to get it */
    /* If it is not at first, it becomes so where a later task builds on it. The caller may take
     * that back from one whose part has been filed meanwhile. */
    bool is_wanted;
} sit_part_task;

/* What the pointers point to must outlive the solver. */
typedef struct {
    const sit_part_plan *plan;
    sit_part_files *files; /* NULL if the plan's endings are all whole, and nothing is filed */
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_page_store *pages;
    uint64_t spare_bytes; /* for journals and scores */
    sit_part_task *tasks; /* each after those that it builds on */
    size_t count;
    /* Called on the calling thread, with the share of all the tasks' work that is done. */
    void (*on_stage)(void *context, sit_stage stage, double done);
    void *context;
    struct sit_exact *lender; /* as in sit_whole_reader */
} sit_solver_options;

typedef struct {
    sit_solver_options options;
    size_t next_task;
    double total_cost, done_cost;

    /* The batch in hand. */
    size_t count;
    sit_batch batch;
    sit_solved_part solved[SIT_BATCH_GROUPS];
    sit_batch_part parts[SIT_BATCH_GROUPS];
    sit_scored_exit exits[SIT_BATCH_GROUPS][2][SIT_MAX_PART_EXITS];

    sit_part_sources *sources;
    sit_score_room room;
    uint64_t journal_bytes, kept_bytes;
} sit_part_solver;

/* Close it even if this fails. */
sit_status sit_part_solver_open(const sit_solver_options *options, sit_part_solver **solver,
                                sit_error *error);
void sit_part_solver_close(sit_part_solver *solver);

/* Solves the next batch of the tasks before `end`, which may have no parts. It lasts until the next
 * call. Work files take the name of an ending whose lock the caller holds. */
sit_status sit_part_solver_next(sit_part_solver *solver, size_t end, sit_material locked,
                                sit_error *error);

/* After a failure: whether a work file has not given back what it was given. */
bool sit_part_solver_damaged(const sit_part_solver *solver);

/* The memory that solving so many parts of one kind takes before any score is held. */
uint64_t sit_solver_bytes(const sit_part_index *index, uint64_t parts, sit_metric solved,
                          int threads);
/* The most of the spare memory that the journals take. */
static inline uint64_t sit_journals_share(uint64_t spare_bytes) { return spare_bytes / 3; }
/* The most that is kept of the scores that later parts will need, if they can be had again. */
uint64_t sit_most_kept_bytes(const sit_generate_options *options, uint32_t groups);

/* A task's share of the work: its slices, and more for DTH. */
double sit_solve_cost(const sit_part *part, sit_metric solved);

#endif
