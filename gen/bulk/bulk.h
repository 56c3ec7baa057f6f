/* A whole table's exact scores, a chunk at a time, at the speed at which the solver loads them. */
#ifndef SIT_GEN_BULK_BULK_H
#define SIT_GEN_BULK_BULK_H

#include "gen/bulk/source.h"
#include "gen/machine/pool.h"
#include "tables/values/score.h"

typedef struct sit_bulk sit_bulk;
struct sit_exact;

/* `material` is canonical, and `metric` is not DTH. What the pointers point to must outlive the
 * reader. Close it even if this fails. */
sit_status sit_bulk_open(const char *path_list, const sit_rules *rules, sit_material material,
                         sit_metric metric, sit_pool *pool, sit_bulk **bulk, sit_error *error);
/* The same for one side to move, with its scores as the source has them. `lender` is as in
 * gen/bulk/exact.h. */
sit_status sit_bulk_open_source(const char *path_list, const sit_rules *rules, sit_source source,
                                sit_pool *pool, struct sit_exact *lender, sit_bulk **bulk,
                                sit_error *error);
void sit_bulk_close(sit_bulk *bulk);

/* The chunk to read as the `item`th, for speed where the file lacks a side. The threads should then
 * run in step. Any order will do. */
uint32_t sit_bulk_chunk(const sit_bulk *bulk, uint32_t item);

/* The scores are in the layout of sit_layout_init(), with none for illegal positions. They last
 * until the next read by the same worker of the pool. */
sit_status sit_bulk_read(const sit_bulk *bulk, int worker, sit_color side, uint32_t chunk,
                         const sit_score **scores, sit_error *error);

#endif
