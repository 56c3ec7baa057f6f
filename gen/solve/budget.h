/* How a pass spends its memory budget. The large figures are the ones that the steps allocate by,
 * and `sitb plan` reports them, so that its memory is a limit and not a guess. */
#ifndef SIT_GEN_SOLVE_BUDGET_H
#define SIT_GEN_SOLVE_BUDGET_H

#include "tables/index/layout.h"
#include "tables/values/score.h"

typedef struct {
    uint64_t least_bytes;   /* with every journal on disk */
    uint64_t journal_bytes; /* that stay in memory; the rest is spilled */
    /* Whether the endings that captures lead to stay loaded during the solve, or are loaded again.
     */
    bool keeps_sources;
    uint64_t layers_bytes;      /* of DTH, if they are in memory */
    uint64_t layers_disk_bytes; /* or if they are not */
} sit_budget;

/* The peak is `least_bytes` + `layers_bytes` + `journal_bytes`, which is within the budget
 * if the first is. A budget of 0 is none. */
sit_budget sit_pass_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                           int threads, uint64_t budget_bytes);

/* How many chunks, from `first` on, are worked on between two writes or checkpoints. The first
 * batch is the largest. */
uint32_t sit_batch_chunks(const sit_layout *layout, uint32_t first, int threads);

#endif
