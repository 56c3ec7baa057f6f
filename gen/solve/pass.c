#include "gen/solve/pass.h"

#include <stdlib.h>

static sit_status new_scratch(const sit_pass *pass, sit_scratch **scratch, sit_error *error) {
    const sit_layout *layout = &pass->frame->layout;
    size_t head_bytes = (sizeof(sit_scratch) + 63) & ~(size_t)63;
    size_t positions = sit_chunk_positions(layout);
    size_t scores = SIT_SCRATCH_CHUNKS * positions + SIT_MAX_CAPTURES * positions / 64;
    size_t score_bytes = (scores * sizeof(sit_score) + 63) & ~(size_t)63;
    size_t row_bytes = sizeof(uint64_t) * SIT_TILE_CHUNKS * sit_chunk_slices(layout);
    sit_region region;
    sit_status status = sit_region_new(&region, head_bytes + score_bytes + row_bytes, error);
    if (status != SIT_OK)
        return status;
    sit_scratch *made = *scratch = region.data;
    made->region = region;
    made->io.kernels = pass->kernels;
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

static sit_status open_journals(const sit_pass *pass, sit_journals *journals, sit_error *error) {
    size_t chunks = pass->frame->layout.chunks;
    journals->spill = malloc(sizeof *journals->spill);
    if (journals->spill)
        sit_spill_init(journals->spill);
    sit_journal *all = journals->of[0][0] = calloc(4 * chunks, sizeof *all);
    if (!all || !journals->spill)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < 4; i++)
        journals->of[i / 2][i % 2] = all + i * chunks;
    return SIT_OK;
}

sit_status sit_pass_open(sit_pass *pass, sit_error *error) {
    int threads = sit_pool_threads(pass->pool);
    pass->frame = sit_frame_new(pass->material);
    pass->scratch = calloc((size_t)threads, sizeof(sit_scratch *));
    if (!pass->frame || !pass->scratch)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = open_journals(pass, &pass->exits, error);
    if (status == SIT_OK)
        status = open_journals(pass, &pass->solved, error);
    for (int worker = 0; worker < threads && status == SIT_OK; worker++)
        status = new_scratch(pass, &pass->scratch[worker], error);
    return status;
}

static void close_journals(const sit_pass *pass, const sit_journals *journals) {
    sit_journal *all = journals->of[0][0];
    for (uint32_t i = 0; all && i < 4 * pass->frame->layout.chunks; i++)
        sit_journal_clear(&all[i], pass->pages);
    free(all);
    if (journals->spill)
        sit_spill_close(journals->spill);
    free(journals->spill);
}

sit_counts *sit_pass_gather_counts(const sit_pass *pass) {
    sit_counts *all = &pass->scratch[0]->counts;
    for (int worker = 1; worker < sit_pool_threads(pass->pool); worker++) {
        uint64_t *own = (uint64_t *)&pass->scratch[worker]->counts;
        for (size_t i = 0; i < sizeof *all / sizeof *own; i++) {
            ((uint64_t *)all)[i] += own[i];
            own[i] = 0;
        }
    }
    return all;
}

void sit_journals_spill(const sit_pass *pass, const sit_journals *journals, sit_journal *journal,
                        sit_spill_io *io) {
    sit_journal_spill(journal, pass->pages, journals->spill, io, journals == &pass->exits);
}

void sit_pass_settle(const sit_pass *pass, sit_scratch *scratch, const sit_journals *journals,
                     sit_color side, sit_outcome outcome, uint32_t chunk) {
    sit_journal *journal = &journals->of[side][outcome][chunk];
    if (sit_page_store_wants(pass->pages, journal->pages))
        sit_journals_spill(pass, journals, journal, &scratch->io);
}

void sit_pass_close(sit_pass *pass) {
    close_journals(pass, &pass->exits);
    close_journals(pass, &pass->solved);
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
