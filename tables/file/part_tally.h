/* What a part's head says of its distances, for statistics. docs/format.md gives the bytes. */
#ifndef SIT_TABLES_FILE_PART_TALLY_H
#define SIT_TABLES_FILE_PART_TALLY_H

#include "tables/file/stored_part.h"

/* The wins or the losses of one side to move. */
typedef struct {
    int count;             /* of distances; with 0 the rest means nothing */
    sit_score first, last; /* the shortest and the longest */
    int step;              /* from one score to the next */
    sit_reader placements; /* a number for each distance */
    sit_position longest;  /* a legal position of the part, which is said to have `last` */
} sit_part_tally;

/* By side to move, and then the losses before the wins. They point into the head, and are empty
 * where the metric has none. */
sit_status sit_get_part_tallies(const sit_stored_part *part, sit_part_tally tallies[2][2],
                                sit_error *error);

#endif
