/* Reading the audit's report, and putting its parts into words. */
#ifndef SIT_TOOLS_AUDIT_WORDS_H
#define SIT_TOOLS_AUDIT_WORDS_H

#include <jansson.h>
#include <stdbool.h>

/* Returned by value, so that `.text` can be an argument of printf(). */
typedef struct {
    char text[512];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
phrase phrase_capital(phrase words);
/* "25,130" */
phrase phrase_number(json_int_t number);
/* "1 move", "16 moves" */
phrase phrase_counted(json_int_t number, const char *noun);
/* "48.3%", "0.24%", "under 0.01%", "0%" */
phrase phrase_percent(json_int_t part, json_int_t whole);
/* One side's men in an ending's name: "elephant and general", "two rooks", "a lone king". */
phrase phrase_force(const char *material, bool black);
/* "rook against knight" */
phrase phrase_ending(const char *material);
/* A sentence or two on one of an ending's "examples", or on one of its "changes". */
phrase phrase_example(const json_t *example);
phrase phrase_change(const json_t *report, const json_t *change);
/* A move of an example's line, after its number if it needs one. */
phrase phrase_move(const json_t *example, size_t ply);

/* A field, by keys with '.' between. What is null or absent reads as 0 or "". */
const json_t *field(const json_t *object, const char *path);
json_int_t field_number(const json_t *object, const char *path);
const char *field_text(const json_t *object, const char *path);
/* The sum of an ending's field for white and for black to move. */
json_int_t field_of_both(const json_t *ending, const char *key);

#define EACH_ITEM(item, array)                                                                     \
    for (size_t item##_number = 0; ((item) = json_array_get(array, item##_number)); item##_number++)

#endif
