/* Reads sides of stored parts into scores. */
#ifndef SIT_GEN_PARTS_CODING_DECODE_H
#define SIT_GEN_PARTS_CODING_DECODE_H

#include "gen/parts/coding/coder.h"
#include "tables/file/part_file.h"

typedef struct {
    const sit_part_file *file;
    const sit_styles *styles;
    const sit_part_entry *entry; /* it leaves neither the side nor captures */
} sit_filed_part;

enum { SIT_MAX_FILES_OF_A_SIDE = 3 };

typedef struct {
    const sit_part_scores *scores; /* just opened */
    /* In the order in which they build on one another: an entry that leaves results comes after
     * those, and DTH after the DTM of a running count. */
    sit_filed_part from[SIT_MAX_FILES_OF_A_SIDE];
    int count;
} sit_side_to_read;

sit_status sit_decode_parts(const sit_part_coder *coder, const sit_side_to_read *sides,
                            size_t count, sit_error *error);

#endif
