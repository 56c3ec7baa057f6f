#include "gen/pass.h"

#include <stdlib.h>

static sit_status new_scratch(const sit_pass *pass, sit_scratch **scratch, sit_error *error) {
    const sit_layout *layout = &pass->frame->layout;
    size_t head_bytes = (sizeof(sit_scratch) + 63) & ~(size_t)63;
    size_t positions = sit_chunk_positions(layout);
    size_t scores = SIT_SCRATCH_CHUNKS * positions + SIT_MAX_CAPTURES * positions / 64;
    size_t score_bytes = (scores * sizeof(sit_score) + 63) & ~(size_t)63;
    sit_region region;
    sit_status status = sit_region_new(
        &region, head_bytes + score_bytes + sit_chunk_slices(layout) * sizeof(uint64_t), error);
    if (status != SIT_OK)
        return status;
    sit_scratch *made = *scratch = region.data;
    made->region = region;
    sit_score *next = (sit_score *)((char *)made + head_bytes);
    for (int i = 0; i < SIT_SCRATCH_CHUNKS; i++, next += positions)
        made->chunk[i] = next;
    made->views = next;
    made->rows = (uint64_t *)((char *)made + head_bytes + score_bytes);
    made->decoder = sit_decoder_new();
    made->encoder = sit_encoder_new(pass->options->smallest);
    return made->decoder && made->encoder ? SIT_OK
                                          : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

sit_status sit_pass_open(sit_pass *pass, sit_error *error) {
    int threads = sit_pool_threads(pass->pool);
    pass->frame = sit_frame_new(pass->material);
    pass->scratch = calloc((size_t)threads, sizeof(sit_scratch *));
    if (!pass->frame || !pass->scratch)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (int side = 0; side < 2; side++)
        for (int outcome = 0; outcome < 2; outcome++) {
            pass->exits[side][outcome] = calloc(pass->frame->layout.chunks, sizeof(sit_journal));
            pass->solved[side][outcome] = calloc(pass->frame->layout.chunks, sizeof(sit_journal));
            if (!pass->exits[side][outcome] || !pass->solved[side][outcome])
                return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        }
    sit_status status = SIT_OK;
    for (int worker = 0; worker < threads && status == SIT_OK; worker++)
        status = new_scratch(pass, &pass->scratch[worker], error);
    return status;
}

static void free_journals(const sit_pass *pass, sit_journal *journals) {
    for (uint32_t chunk = 0; journals && chunk < pass->frame->layout.chunks; chunk++)
        sit_journal_clear(&journals[chunk], pass->pages);
    free(journals);
}

void sit_pass_close(sit_pass *pass) {
    for (int side = 0; side < 2; side++)
        for (int outcome = 0; outcome < 2; outcome++) {
            free_journals(pass, pass->exits[side][outcome]);
            free_journals(pass, pass->solved[side][outcome]);
        }
    for (int i = 0; pass->scratch && i < sit_pool_threads(pass->pool) && pass->scratch[i]; i++) {
        sit_region region = pass->scratch[i]->region;
        sit_decoder_free(pass->scratch[i]->decoder);
        sit_encoder_free(pass->scratch[i]->encoder);
        sit_region_free(&region);
    }
    free(pass->scratch);
    free(pass->frame);
}

void sit_pass_report(const sit_pass *pass, sit_stage stage, double done) {
    /* Writing goes on among the compressing, and shares its span. */
    static const double span[SIT_STAGES][2] = {[SIT_STAGE_DEPENDENCIES] = {0, 0.2},
                                               [SIT_STAGE_SOLVING] = {0.2, 0.6},
                                               [SIT_STAGE_COMPRESSING] = {0.6, 1},
                                               [SIT_STAGE_WRITING] = {0.6, 1}};
    double of_pass = span[stage][0] + done * (span[stage][1] - span[stage][0]);
    if (pass->options->on_progress)
        pass->options->on_progress(pass->options->context, stage,
                                   pass->first + pass->share * of_pass);
}
