/* How a pass spends its memory budget. The large figures are the ones that the phases allocate by,
 * and `sitb plan` reports them, so that its memory is a limit and not a guess. */
#ifndef SIT_GEN_SOLVE_BUDGET_H
#define SIT_GEN_SOLVE_BUDGET_H

#include "gen/solve/pass.h"

/* A budget of 0 is none. */
sit_budget sit_pass_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                           int threads, uint64_t budget_bytes);

/* For a pass whose values come by slot, from a solver that takes so much beside its pages. */
sit_budget sit_budget_by_slot(sit_origin origin, uint64_t solver_bytes, int threads,
                              uint64_t budget_bytes);

/* For a pass that recodes the file of `metric`, which may be DTZ. */
sit_budget sit_recoding_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                               int threads, uint64_t budget_bytes);

/* How many chunks, from `first` on, are worked on between two writes or checkpoints. The first
 * batch is the largest. */
uint32_t sit_batch_chunks(const sit_layout *layout, uint32_t first, int leaders);

#endif
