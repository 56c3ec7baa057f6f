/* A report as the JSON of docs/probing.md. It is written straight as text, since building and
 * printing jansson's objects takes longer than all else in a server's answer. */
#ifndef SIT_TOOLS_ANSWER_JSON_LINE_H
#define SIT_TOOLS_ANSWER_JSON_LINE_H

#include "tools/answer/position_report.h"

#include <jansson.h>

/* Room for the position and every move, each with all its fields at their longest, and for the
 * names of the rule set and of the missing files. */
enum { ANSWER_LINE_BYTES = (SITB_MAX_MOVES + 4) * 768 };

/* Writes it with a terminator and no newline, and returns its length; 0 for lack of memory. */
size_t answer_json_line(const position_report *report, char line[ANSWER_LINE_BYTES]);

/* The same as an object, to put into others: a new reference, or NULL for lack of memory. */
json_t *answer_json(const position_report *report);

#endif
