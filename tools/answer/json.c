#include "tools/answer/json.h"

#include "tools/text/decoder.h"

#include <stdio.h>
#include <stdlib.h>

void json_put(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void json_append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

json_t *text_json(const char *text) {
    char *decoded = text_of_string(text);
    json_t *string = json_string_nocheck(decoded);
    free(decoded);
    return string;
}

json_t *error_json(const char *message) {
    json_t *object = json_object();
    json_put(&object, "error", text_json(message));
    return object;
}

sit_status json_print_line(json_t *value, sit_error *error) {
    char *text = json_dumps(value, 0);
    json_decref(value);
    if (!text)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the answer");
    puts(text);
    free(text);
    return SIT_OK;
}
