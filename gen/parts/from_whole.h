/* The scores of parts, taken from a whole table. That has the kings outermost and a part has them
 * innermost, so all of the table is read, however few parts are wanted. */
#ifndef SIT_GEN_PARTS_FROM_WHOLE_H
#define SIT_GEN_PARTS_FROM_WHOLE_H

#include "gen/machine/pool.h"
#include "gen/parts/scores.h"

/* The groups that one reading serves. */
enum { SIT_GROUPS_A_READING = 512 };

typedef struct {
    const char *path_list;
    const sit_rules *rules;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_metric metric; /* WDL or DTM */
} sit_whole_reader;

/* The side to move in the table's own colours. */
static inline sit_color sit_side_in_table(sit_material material, sit_color side) {
    return sit_material_is_canonical(material) ? side : sit_opponent(side);
}

/* Fills scores that have just been opened. They are of one ending and one side of its table, with
 * either colours. They are to be entered from an ending without a count, so a mate that comes too
 * late for the count that starts there is cursed. */
sit_status sit_read_from_whole(const sit_whole_reader *reader, sit_part_scores *const *scores,
                               size_t count, sit_error *error);

/* The most memory that it takes beside the scores. */
uint64_t sit_from_whole_bytes(const sit_rules *rules, sit_material material, sit_metric metric,
                              int threads);

#endif
