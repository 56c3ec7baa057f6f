/* Positions that show what the audit's numbers mean, as the JSON of docs/audit.md. */
#ifndef SIT_GEN_STUDY_AUDIT_EXAMPLES_H
#define SIT_GEN_STUDY_AUDIT_EXAMPLES_H

#include "gen/study/census.h"

#include <jansson.h>

/* Appends `value` to `array`, and takes it over. NULL for either means that memory ran short. */
sit_status sit_audit_append(json_t *array, json_t *value, sit_error *error);

typedef struct {
    const char *kind;
    sit_pick pick; /* none adds nothing */
    sit_color to_move;
    bool limit_free; /* see sit_mate_line_find() */
} sit_audit_example;

/* If the position has a DTM it comes with its line, which goes on to mate whatever the clocks say.
 */
sit_status sit_audit_add_example(sit_set *set, const sit_census *census, sit_audit_example example,
                                 json_t *examples, sit_error *error);

#endif
