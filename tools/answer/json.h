/* A report as the JSON of docs/probing.md. */
#ifndef SIT_TOOLS_ANSWER_JSON_H
#define SIT_TOOLS_ANSWER_JSON_H

#include "tools/answer/position_report.h"

#include <jansson.h>

/* These return a new reference, or NULL for lack of memory. */
json_t *answer_json(const position_report *report);
/* A string of any bytes. What is not UTF-8 is taken as Latin-1, which is PGN's own encoding. */
json_t *text_json(const char *text);
/* {"error": message}, whatever bytes the message holds. */
json_t *error_json(const char *message);

#endif
