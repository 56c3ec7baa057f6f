/* The solved endings that a pass's captures lead to. They are 64 times smaller than its own, and
 * gen/bulk/exact.h holds them whole, in memory if there is room. */
#ifndef SIT_GEN_SOLVE_SOURCES_H
#define SIT_GEN_SOLVE_SOURCES_H

#include "gen/bulk/footprint.h"
#include "gen/solve/pass.h"

/* Loads whichever are not loaded yet. */
sit_status sit_sources_load(sit_pass *pass, sit_error *error);
/* The most that they hold. */
sit_footprint sit_sources_footprint(const sit_rules *rules, sit_material material,
                                    sit_metric metric, int threads);

/* Every capture that `side` can make in a chunk of the pass. The views last until the worker's next
 * read of any source. */
void sit_sources_captures(const sit_pass *pass, const sit_scratch *scratch, const int king[2],
                          sit_color side, sit_captures *captures);

/* For a pass that builds on the ending's own DTM. Reading uses the scratch's last chunk. */
sit_status sit_sources_load_own(sit_pass *pass, sit_error *error);
sit_status sit_sources_own(const sit_pass *pass, const sit_scratch *scratch, uint32_t chunk,
                           sit_color side, sit_score *scores, sit_error *error);

#endif
