/* How a pass spends its memory budget. The large figures are the ones that the steps allocate by,
 * and `sitb plan` reports them, so that its memory is a limit and not a guess. */
#ifndef SIT_GEN_SOLVE_BUDGET_H
#define SIT_GEN_SOLVE_BUDGET_H

#include "gen/store/chunk_store.h"
#include "tables/index/layout.h"
#include "tables/values/score.h"

typedef struct {
    uint64_t least_bytes;   /* with all on disk that can be */
    uint64_t peak_bytes;    /* within the budget, if the least is */
    uint64_t journal_bytes; /* that stay in memory; the rest is spilled */
    /* Whether the endings that captures lead to stay loaded during the solve, or are loaded again.
     */
    bool keeps_sources;
    uint64_t sources_disk_bytes; /* 0 if they are in memory */
    uint64_t layers_disk_bytes;  /* likewise, for DTH */
    sit_store_shape bitmaps;     /* no chunks in a pass that builds on DTM */
} sit_budget;

/* A budget of 0 is none. */
sit_budget sit_pass_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                           int threads, uint64_t budget_bytes);

/* How many chunks, from `first` on, are worked on between two writes or checkpoints. The first
 * batch is the largest. */
uint32_t sit_batch_chunks(const sit_layout *layout, uint32_t first, int threads);

#endif
