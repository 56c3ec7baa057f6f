/* The ways in which a table file comes to harm. */
#ifndef SIT_TESTS_ROBUST_HARM_H
#define SIT_TESTS_ROBUST_HARM_H

#include "tests/robust/anatomy.h"

typedef enum {
    FLIPPED_BIT,
    FLIPPED_BITS,
    CUT_SHORT,
    ZEROED_PAGE,
    FOREIGN_PAGE, /* from another table, as after a copy over it that broke off */
    SWAPPED_BLOCKS,
    SWAPPED_INDEX_ENTRIES,
    ADDED_BYTES,
    LOST_BYTES,
    EMPTIED,
    OTHER_TABLE, /* of another ending or metric */
    OTHER_RULES,
    NEWER_VERSION,
    HARMS
} harm;

typedef struct {
    const table_anatomy *file;
    const table_anatomy *other_table;
    const table_anatomy *other_rules;
} harm_target;

/* Replaces `out` with bytes that differ from the file's. */
void harm_apply(harm kind, harm_target target, uint64_t *seed, sit_buffer *out);

#endif
