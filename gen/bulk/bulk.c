#include "gen/bulk/bulk.h"

#include "gen/bulk/exact.h"
#include "gen/bulk/ring.h"
#include "gen/machine/region.h"

#include <stdlib.h>

struct sit_bulk {
    sit_exact exact;
    sit_layout layout;
    sit_region chunks; /* two for each worker: the scores, and a spare */
    uint16_t order[SIT_MAX_CHUNKS];
};

static sit_status start(sit_material material, sit_pool *pool, sit_bulk **bulk, sit_error *error) {
    sit_bulk *made = *bulk = calloc(1, sizeof *made);
    if (!made) {
        sit_fail(error, SIT_NO_MEMORY, "out of memory");
        return SIT_NO_MEMORY;
    }
    sit_layout_init(&made->layout, material);
    size_t scores = 2 * (size_t)sit_pool_threads(pool) * sit_chunk_positions(&made->layout);
    return sit_region_new(&made->chunks, scores * sizeof(sit_score), error);
}

/* `sides` has a bit for each, in place of the source's own. */
static sit_status open_sides(const char *path_list, const sit_rules *rules, sit_source source,
                             unsigned sides, sit_pool *pool, sit_exact *lender, sit_bulk **bulk,
                             sit_error *error) {
    sit_status status = start(source.material, pool, bulk, error);
    if (status != SIT_OK)
        return status;
    sit_bulk *made = *bulk;
    made->exact = (sit_exact){.path_list = path_list,
                              .rules = rules,
                              .pool = pool,
                              .material = source.material,
                              .metric = source.metric,
                              .treatment = source.treatment,
                              .lender = lender};
    status = sit_kernels_choose(NULL, &made->exact.kernels, error);
    if (status == SIT_OK)
        status = sit_exact_open(&made->exact, error);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        if (sides >> side & 1)
            status = sit_exact_load(&made->exact, source.material, side, error);
    if (status == SIT_OK && sit_count(sides) == 2 && source.metric != SIT_DTZ)
        status = sit_exact_pair_sides(&made->exact, error);
    sit_neighbour_order(&made->layout, sit_exact_moving_king(&made->exact), made->order);
    return status;
}

sit_status sit_bulk_open(const char *path_list, const sit_rules *rules, sit_material material,
                         sit_metric metric, sit_pool *pool, sit_bulk **bulk, sit_error *error) {
    return open_sides(path_list, rules, (sit_source){.material = material, .metric = metric},
                      1U << SIT_WHITE | 1U << SIT_BLACK, pool, NULL, bulk, error);
}

sit_status sit_bulk_open_source(const char *path_list, const sit_rules *rules, sit_source source,
                                sit_pool *pool, sit_exact *lender, sit_bulk **bulk,
                                sit_error *error) {
    return open_sides(path_list, rules, source, 1U << source.side, pool, lender, bulk, error);
}

uint32_t sit_bulk_chunk(const sit_bulk *bulk, uint32_t item) { return bulk->order[item]; }

void sit_bulk_close(sit_bulk *bulk) {
    if (!bulk)
        return;
    sit_exact_close(&bulk->exact);
    sit_region_free(&bulk->chunks);
    free(bulk);
}

sit_status sit_bulk_read(const sit_bulk *bulk, int worker, sit_color side, uint32_t chunk,
                         const sit_score **scores, sit_error *error) {
    size_t positions = sit_chunk_positions(&bulk->layout);
    sit_score *own = (sit_score *)bulk->chunks.data + 2 * (size_t)worker * positions;
    int king[2];
    sit_chunk_kings(&bulk->layout, chunk, king);
    *scores = own;
    sit_exact_chunk wanted = {&bulk->layout, king, side, own + positions};
    return sit_exact_read(&bulk->exact, worker, wanted, own, error);
}
