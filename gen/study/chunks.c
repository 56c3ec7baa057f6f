#include "gen/study/chunks.h"

#include "gen/machine/region.h"
#include "gen/parts/as_table/from_parts.h"
#include "tables/file/table.h"

#include <stdlib.h>

struct sit_chunks {
    sit_bulk *whole;
    /* If that is NULL. */
    sit_from_parts *parts;
    sit_layout layout;
    sit_region room; /* two chunks for each worker: the scores, and a spare */
};

sit_status sit_chunks_open(const char *path_list, const sit_rules *rules, sit_material material,
                           sit_metric metric, sit_pool *pool, sit_chunks **chunks,
                           sit_error *error) {
    enum { PARTS_MEMORY_BYTES = 256 << 20 };
    sit_chunks *self = *chunks = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_table *whole = NULL;
    sit_status status =
        sit_table_find(path_list, rules, sit_material_canonical(material), metric, &whole, error);
    sit_table_close(whole);
    if (status == SIT_OK)
        return sit_bulk_open(path_list, rules, material, metric, pool, &self->whole, error);
    if (status != SIT_MISSING)
        return status;
    sit_layout_init(&self->layout, material);
    size_t scores = 2 * (size_t)sit_pool_threads(pool) * sit_chunk_positions(&self->layout);
    status = sit_region_new(&self->room, scores * sizeof(sit_score), error);
    return status == SIT_OK ? sit_from_parts_open(path_list, rules, material, metric, pool,
                                                  PARTS_MEMORY_BYTES, &self->parts, error)
                            : status;
}

void sit_chunks_close(sit_chunks *chunks) {
    if (!chunks)
        return;
    sit_bulk_close(chunks->whole);
    sit_from_parts_close(chunks->parts);
    sit_region_free(&chunks->room);
    free(chunks);
}

uint32_t sit_chunks_number(const sit_chunks *chunks, uint32_t item) {
    return chunks->whole ? sit_bulk_chunk(chunks->whole, item) : item;
}

sit_status sit_chunks_read(const sit_chunks *chunks, int worker, sit_color side, uint32_t chunk,
                           const sit_score **scores, sit_error *error) {
    if (chunks->whole)
        return sit_bulk_read(chunks->whole, worker, side, chunk, scores, error);
    size_t positions = sit_chunk_positions(&chunks->layout);
    sit_score *own = (sit_score *)chunks->room.data + 2 * (size_t)worker * positions;
    int king[2];
    sit_chunk_kings(&chunks->layout, chunk, king);
    *scores = own;
    return sit_from_parts_read(chunks->parts, worker,
                               (sit_exact_chunk){&chunks->layout, king, side, own + positions}, own,
                               error);
}
