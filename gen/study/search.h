/* Finding an ending's positions of some kind, such as its zugzwangs. */
#ifndef SIT_GEN_STUDY_SEARCH_H
#define SIT_GEN_STUDY_SEARCH_H

#include "gen/study/query.h"

/* "only-move", and so on. */
const char *sit_search_kind_name(sit_search_kind kind);

/* `material` is canonical. `*placements` counts twins too, and is whole unless the search was cut
 * short or is for a sample. */
sit_status sit_search_run(const sit_search *search, sit_material material, uint64_t *placements,
                          sit_error *error);

#endif
