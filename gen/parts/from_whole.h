/* The scores of parts, taken from a whole table. That has the kings outermost and a part has them
 * innermost, so all of the table is read, however few parts are wanted. */
#ifndef SIT_GEN_PARTS_FROM_WHOLE_H
#define SIT_GEN_PARTS_FROM_WHOLE_H

#include "gen/bulk/source.h"
#include "gen/machine/pool.h"
#include "gen/machine/region.h"
#include "gen/parts/scores.h"

typedef struct {
    const char *path_list;
    const sit_rules *rules;
    sit_score_room *room; /* it lends its free memory to a reading, which goes to disk past that */
    sit_pool *pool;
    struct sit_exact *lender; /* may be NULL; see gen/bulk/exact.h */
    sit_region *idle;         /* may be NULL; it is freed to make room for reading over five men */
} sit_whole_reader;

/* Fills scores that have just been opened. They are of the source's ending and side, or else all of
 * them are of that with the colours swapped. */
sit_status sit_read_from_whole(const sit_whole_reader *reader, sit_source source,
                               sit_part_scores *const *scores, size_t count, sit_error *error);

/* About how many slices all of an ending's canonical parts have. */
uint64_t sit_most_slots(sit_material material);
/* The most memory that a reading takes beside the room, and what the scores then keep outside that.
 */
uint64_t sit_reading_bytes(const sit_rules *rules, sit_source source, int threads);
uint64_t sit_read_scores_bytes(sit_material material);

#endif
