#include "gen/parts/coding/coder.h"

#include <stdlib.h>

sit_status sit_part_coder_open(sit_part_coder *coder, const sit_kernels *kernels, sit_pool *pool,
                               sit_error *error) {
    size_t threads = (size_t)sit_pool_threads(pool);
    *coder = (sit_part_coder){kernels, pool, calloc(threads, sizeof *coder->scratch)};
    bool enough = coder->scratch != NULL;
    for (size_t i = 0; i < threads && enough; i++) {
        sit_part_scratch *own = &coder->scratch[i];
        own->encoder = sit_encoder_new(kernels->encoder_build);
        own->decoder = sit_decoder_new();
        own->scores = aligned_alloc(64, 2 * (size_t)SIT_GROUP_POSITIONS * sizeof *own->scores);
        enough = own->encoder && own->decoder && own->scores;
    }
    return enough ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

void sit_part_coder_close(sit_part_coder *coder) {
    for (int i = 0; coder->scratch && i < sit_pool_threads(coder->pool); i++) {
        sit_encoder_free(coder->scratch[i].encoder);
        sit_decoder_free(coder->scratch[i].decoder);
        free(coder->scratch[i].bytes.data);
        free(coder->scratch[i].scores);
        sit_chunk_delays_free(&coder->scratch[i].delays);
    }
    free(coder->scratch);
}

sit_side_span *sit_list_spans(const sit_part_scores *const *sides, size_t count, uint32_t *spans) {
    size_t most = 1;
    for (size_t i = 0; i < count; i++)
        most += 1 + sides[i]->index.slices / SIT_SPAN_SLICES;
    sit_side_span *list = malloc(most * sizeof *list);
    *spans = 0;
    for (uint32_t i = 0; list && i < count; i++)
        for (uint32_t first = 0, slices = sides[i]->index.slices; first < slices;
             first += SIT_SPAN_SLICES)
            list[(*spans)++] = (sit_side_span){
                i, first, slices - first < SIT_SPAN_SLICES ? slices : first + SIT_SPAN_SLICES};
    return list;
}
