/* What a file leaves to its reader: a side to move, and who mates. */
#ifndef SIT_GEN_SOLVE_SIDES_H
#define SIT_GEN_SOLVE_SIDES_H

#include "tables/file/header.h"

/* Whether such a file holds lengths alone. */
bool sit_leaves_results(const sit_rules *rules, sit_material material, sit_metric metric,
                        sit_form form);

/* Whether the file keeps whichever side a trial finds smaller. */
bool sit_sides_are_on_trial(const sit_header *header);

/* For any other file. It goes by the header's form and statistics. */
bool sit_side_is_stored(const sit_header *header, sit_color side);

#endif
