/* Positions that show what the audit's numbers mean. */
#ifndef SIT_TOOLS_AUDIT_EXAMPLES_H
#define SIT_TOOLS_AUDIT_EXAMPLES_H

#include "gen/machine/pool.h"
#include "probe/set.h"

#include <jansson.h>

/* Appends `value` to `array`, and takes it over. NULL for either means that memory ran short. */
sit_status audit_append(json_t *array, json_t *value, sit_error *error);

/* The first position, in a fixed order, with a score that the ending's statistics list. */
sit_status audit_find_position(const sit_set *set, sit_pool *pool, sit_material material,
                               sit_metric metric, sit_color side, sit_score score,
                               sit_position *position, sit_error *error);

/* Appends an example of this `kind`. If the position has a DTM it comes with its line, which goes
 * on to mate whatever the clocks say. */
sit_status audit_add_example(sit_set *set, const char *kind, const sit_position *position,
                             json_t *examples, sit_error *error);

#endif
