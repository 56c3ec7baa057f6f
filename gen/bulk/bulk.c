#include "gen/bulk/bulk.h"

#include "gen/solve/sources.h"

#include <stdlib.h>

struct sit_bulk {
    sit_generate_options options;
    sit_pass pass;
};

sit_status sit_bulk_open(const char *path_list, const sit_rules *rules, sit_material material,
                         sit_metric metric, sit_pool *pool, sit_bulk **bulk, sit_error *error) {
    sit_bulk *made = *bulk = calloc(1, sizeof *made);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->options = (sit_generate_options){.dir = path_list, .rules = rules};
    made->pass =
        (sit_pass){.options = &made->options, .pool = pool, .material = material, .metric = metric};
    sit_status status = sit_kernels_choose(NULL, &made->pass.kernels, error);
    if (status == SIT_OK)
        status = sit_pass_open(&made->pass, error);
    return status == SIT_OK ? sit_sources_load_own(&made->pass, error) : status;
}

void sit_bulk_close(sit_bulk *bulk) {
    if (!bulk)
        return;
    sit_sources_free(&bulk->pass);
    sit_pass_close(&bulk->pass);
    free(bulk);
}

sit_status sit_bulk_read(const sit_bulk *bulk, int worker, sit_color side, uint32_t chunk,
                         const sit_score **scores, sit_error *error) {
    sit_scratch *scratch = bulk->pass.scratch[worker];
    *scores = scratch->chunk[0];
    return sit_sources_own(&bulk->pass, scratch, side, chunk, scratch->chunk[0], error);
}
