#include "gen/study/value_hash.h"

#include "gen/study/chunks.h"
#include "tables/index/layout.h"

#include <stdlib.h>
#include <xxhash.h>

typedef struct {
    sit_chunks *bulk;
    sit_layout layout;
    uint64_t *of_chunk; /* by side to move, then chunk */
} hashing;

static sit_status hash_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    hashing *job = context;
    uint32_t chunk = sit_chunks_number(job->bulk, item / 2);
    const sit_score *scores = NULL;
    sit_status status = sit_chunks_read(job->bulk, worker, item % 2, chunk, &scores, error);
    if (status == SIT_OK)
        job->of_chunk[item % 2 * job->layout.chunks + chunk] =
            XXH3_64bits(scores, sit_chunk_positions(&job->layout) * sizeof *scores);
    return status;
}

sit_status sit_value_hash(const char *path_list, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_pool *pool, uint64_t *hash, sit_error *error) {
    hashing job = {0};
    sit_layout_init(&job.layout, material);
    uint32_t items = 2 * job.layout.chunks;
    job.of_chunk = calloc(items, sizeof *job.of_chunk);
    if (!job.of_chunk)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_chunks_open(path_list, rules, material, metric, pool, &job.bulk, error);
    if (status == SIT_OK)
        status = sit_pool_run_in_step(pool, items, hash_chunk, &job, error);
    if (status == SIT_OK)
        *hash = XXH3_64bits(job.of_chunk, items * sizeof *job.of_chunk);
    sit_chunks_close(job.bulk);
    free(job.of_chunk);
    return status;
}
