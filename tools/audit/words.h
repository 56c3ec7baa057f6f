/* Reading the audit's report, and putting its parts into words. */
#ifndef SIT_TOOLS_AUDIT_WORDS_H
#define SIT_TOOLS_AUDIT_WORDS_H

#include <jansson.h>
#include <stdbool.h>

#define AUDIT_QUIET_MEANS                                                                          \
    "A position is quiet if nobody is in check and neither side could capture. Figures for quiet " \
    "positions come first, since the rest include men that simply hang."

/* Returned by value, so that `.text` can be an argument of printf(). */
typedef struct {
    char text[640];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
phrase phrase_capital(phrase words);
/* "25,130" */
phrase phrase_number(json_int_t number);
/* "1 move", "16 moves" */
phrase phrase_counted(json_int_t number, const char *noun);
/* "48.3%", "0.24%", "under 0.01%", "0%" */
phrase phrase_percent(json_int_t part, json_int_t whole);
/* An object's number, as a share of its "positions". */
phrase phrase_share(const json_t *object, const char *key);
/* A number that an object has both itself and under "quiet": "20,156 quiet positions (25,130 in
 * all)", and "16 moves from a quiet position (57 from any)". */
phrase phrase_quiet_and_all(json_int_t quiet, json_int_t all);
phrase phrase_positions(const json_t *object, const char *key);
phrase phrase_moves(const json_t *object, const char *key);
/* "0.39% of its quiet wins (0.40% of all its wins)", for a key such as "spoiled_by_count". */
phrase phrase_share_spoiled(const json_t *ending, const char *key);
/* Why a count spoils more wins than its limit would; empty if it does not. */
phrase phrase_promotion_into_row(const json_t *ending);
/* "every ending of up to four men", or "3 endings". */
phrase phrase_scope(const json_t *report);
/* What comes before an item of a list other than its first: ", " or " and ". */
const char *list_joint(size_t number, const json_t *list);

/* The ways in which the "builtin_rules" differ: each has a title, and a phrase for one rule set. */
enum { RULE_ASPECTS = 5 };
const char *rule_aspect_title(int aspect);
phrase phrase_rule_aspect(const json_t *rules, int aspect);

/* One side's men in an ending's name: "elephant and general", "two rooks", "a lone king". */
phrase phrase_force(const char *material, bool black);
/* "rook against knight" */
phrase phrase_ending(const char *material);
/* A sentence or two on one of an ending's "examples", or on one of its "changes". */
phrase phrase_example(const json_t *example);
phrase phrase_change(const json_t *report, const json_t *change);
/* The command that probes a position of the report. `folder` is a "rules_folder". */
phrase phrase_probe(const char *folder, const char *fen);
/* A move of an example's line, after its number if it needs one. */
phrase phrase_move(const json_t *example, size_t ply);

/* A field, by keys with '.' between. What is null or absent reads as 0 or "". */
const json_t *field(const json_t *object, const char *path);
json_int_t field_number(const json_t *object, const char *path);
const char *field_text(const json_t *object, const char *path);
/* The same number for the quiet positions. */
json_int_t field_quiet(const json_t *object, const char *key);
/* The sum of an ending's field for white and for black to move. */
json_int_t field_of_both(const json_t *ending, const char *key);
/* Whether some ending has "builtin_counts". */
bool has_builtin_counts(const json_t *report);

#define EACH_ITEM(item, array)                                                                     \
    for (size_t item##_number = 0; ((item) = json_array_get(array, item##_number)); item##_number++)

#endif
