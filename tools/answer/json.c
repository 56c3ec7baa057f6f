#include "tools/answer/json.h"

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
    json_t *string = json_string(text);
    if (string)
        return string;
    char utf8[2 * sizeof(sit_error)];
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at && length + 2 <= sizeof utf8;
         at++) {
        if (*at >= 0x80)
            utf8[length++] = (char)(0xC0 | *at >> 6);
        utf8[length++] = (char)(*at < 0x80 ? *at : *at & 0xBF);
    }
    return json_stringn(utf8, length);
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
