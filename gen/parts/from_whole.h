/* The scores of parts, taken from a whole table. That has the kings outermost and a part has them
 * innermost, so all of the table is read, however few parts are wanted. */
#ifndef SIT_GEN_PARTS_FROM_WHOLE_H
#define SIT_GEN_PARTS_FROM_WHOLE_H

#include "gen/bulk/source.h"
#include "gen/machine/pool.h"
#include "gen/parts/scores.h"

/* The most groups that one reading serves, and the pages that it takes for each. */
enum {
    SIT_GROUPS_A_READING = 1024,
    SIT_READING_GROUP_BYTES =
        SIT_GROUP_POSITIONS * sizeof(sit_score) / SIT_PAGE_BYTES * sizeof(sit_page)
};

typedef struct {
    const char *path_list;
    const sit_rules *rules;
    sit_score_room *room;
    sit_pool *pool;
    uint32_t most_groups; /* in one reading */
} sit_whole_reader;

/* Fills scores that have just been opened. They are of the source's ending and side. */
sit_status sit_read_from_whole(const sit_whole_reader *reader, sit_source source,
                               sit_part_scores *const *scores, size_t count, sit_error *error);

/* The most memory that it takes beside the scores and the pages. */
uint64_t sit_from_whole_bytes(const sit_rules *rules, sit_material material, sit_metric metric,
                              int threads);

#endif
