/* The chunks of an ending that has all its parts and no whole table. */
#ifndef SIT_GEN_PARTS_AS_TABLE_FROM_PARTS_H
#define SIT_GEN_PARTS_AS_TABLE_FROM_PARTS_H

#include "gen/bulk/exact.h"

typedef struct sit_from_parts sit_from_parts;

/* Reads every part once, and keeps the scores as gen/parts/as_table/by_kings.h says. Fails as
 * sit_all_parts_open(). Close it even then. */
sit_status sit_from_parts_open(const char *path_list, const sit_rules *rules, sit_material material,
                               sit_metric metric, sit_pool *pool, uint64_t memory_bytes,
                               sit_from_parts **parts, sit_error *error);
void sit_from_parts_close(sit_from_parts *parts);

/* As sit_exact_read(), but only in the layout of sit_layout_init(). */
sit_status sit_from_parts_read(const sit_from_parts *parts, int worker, sit_exact_chunk chunk,
                               sit_score *scores, sit_error *error);

#endif
