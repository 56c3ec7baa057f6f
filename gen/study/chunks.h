/* An ending's exact scores, a chunk at a time: from its whole table, or else from all its parts. */
#ifndef SIT_GEN_STUDY_CHUNKS_H
#define SIT_GEN_STUDY_CHUNKS_H

#include "gen/bulk/bulk.h"

typedef struct sit_chunks sit_chunks;

/* Each is as its like in gen/bulk/bulk.h. */
sit_status sit_chunks_open(const char *path_list, const sit_rules *rules, sit_material material,
                           sit_metric metric, sit_pool *pool, sit_chunks **chunks,
                           sit_error *error);
void sit_chunks_close(sit_chunks *chunks);
uint32_t sit_chunks_number(const sit_chunks *chunks, uint32_t item);
sit_status sit_chunks_read(const sit_chunks *chunks, int worker, sit_color side, uint32_t chunk,
                           const sit_score **scores, sit_error *error);

#endif
