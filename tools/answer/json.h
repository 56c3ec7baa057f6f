/* Building and printing JSON with jansson. */
#ifndef SIT_TOOLS_ANSWER_JSON_H
#define SIT_TOOLS_ANSWER_JSON_H

#include "core/error.h"

#include <jansson.h>

/* These return a new reference, or NULL for lack of memory. */
/* A string of any bytes, such as a path, as text_of_string() reads them. */
json_t *text_json(const char *text);
/* {"error": message}, whatever bytes the message holds. */
json_t *error_json(const char *message);

/* These take over `value`, which may be NULL. Once anything fails, `*object` or `*array` is NULL
 * and stays so. */
void json_put(json_t **object, const char *key, json_t *value);
void json_append(json_t **array, json_t *value);
sit_status json_print_line(json_t *value, sit_error *error);

#endif
