/* Solving an ending with pawns for its whole table. Its parts are solved as any others are, but
 * none is filed. They take the place of a pass's first phases (gen/solve/pass.h). */
#ifndef SIT_GEN_PARTS_INTO_WHOLE_H
#define SIT_GEN_PARTS_INTO_WHOLE_H

#include "gen/solve/pass.h"

/* Whether a pass that does not recode is solved in this way. */
bool sit_pass_goes_by_parts(const sit_rules *rules, sit_material material, sit_metric metric);

/* sit_pass_budget() for any pass that does not recode. */
sit_budget sit_whole_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                            int threads, uint64_t budget_bytes);

/* Leaves the pass ready for gen/solve/emit.h, but for its sources. */
sit_status sit_solve_into_whole(sit_pass *pass, sit_error *error);

#endif
