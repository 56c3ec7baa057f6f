/* An ending's parts, sorted in one pass by where the kings stand.
 *
 * A part has the kings innermost, and a chunk has them fixed. So the run of all slices
 * (gen/parts/as_table/part_groups.h) is taken a stretch at a time, and each place of the kings gets
 * that stretch's scores as one compressed piece. Pieces of draws alone take no room. */
#ifndef SIT_GEN_PARTS_AS_TABLE_BY_KINGS_H
#define SIT_GEN_PARTS_AS_TABLE_BY_KINGS_H

#include "gen/machine/pool.h"
#include "gen/parts/as_table/part_groups.h"

typedef struct sit_by_kings sit_by_kings;

/* What exceeds `memory_bytes` goes to a nameless file at the ending's `work_path`. Close it even if
 * this fails. */
sit_status sit_by_kings_open(const sit_grouped_parts *ending, sit_pool *pool, uint64_t memory_bytes,
                             sit_by_kings **sorted, sit_error *error);
void sit_by_kings_close(sit_by_kings *sorted);

/* A score for every slice of the run, at a place where the kings do not touch. */
sit_status sit_by_kings_read(const sit_by_kings *sorted, int worker, sit_color side, uint32_t place,
                             sit_score *scores, sit_error *error);

#endif
