/* A report as the JSON of docs/probing.md. */
#ifndef SIT_TOOLS_ANSWER_ANSWER_JSON_H
#define SIT_TOOLS_ANSWER_ANSWER_JSON_H

#include "tools/answer/position_report.h"

#include <jansson.h>

/* A new reference, or NULL for lack of memory. */
json_t *answer_json(const position_report *report);

#endif
