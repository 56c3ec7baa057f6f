#include "gen/solve/pass.h"

#include <stdlib.h>

/* A scratch is its struct and then its chunks. */
#define HEAD_BYTES ((sizeof(sit_scratch) + 63) & ~(size_t)63)
#define COUNT_WORDS (sizeof(sit_counts) / sizeof(uint64_t))

/* The most that gen/solve/band.h takes: for each chunk its words between two margins, and a
 * summary, and for the tile's own the states of their strips too. */
static size_t band_bytes(const sit_layout *layout) {
    size_t slices = sit_chunk_slices(layout);
    size_t chunk_words = sit_chunk_stride_words(64 * slices) + 16 + 2 * (slices + 7);
    return sizeof(uint64_t) * (SIT_BAND_CHUNKS + SIT_TILE_CHUNKS) * chunk_words;
}

size_t sit_leader_room_bytes(const sit_layout *layout) {
    size_t chunks = SIT_SCRATCH_CHUNKS * sit_chunk_positions(layout) * sizeof(sit_score);
    return chunks > band_bytes(layout) ? chunks : band_bytes(layout);
}

uint32_t sit_pass_sections(const sit_pass *pass, uint32_t things) {
    /* Sections differ in their work, and with several each the threads end nearly together. */
    enum { SECTIONS_FOR_A_THREAD = 4 };
    int threads = sit_pool_threads(pass->pool);
    int leaders = pass->budget.leaders;
    uint32_t wanted = leaders < threads ? (uint32_t)(SECTIONS_FOR_A_THREAD * threads / leaders) : 1;
    return wanted < things ? wanted : things;
}

static sit_status new_scratch(const sit_pass *pass, int worker, sit_error *error) {
    const sit_layout *layout = &pass->geometry->layout;
    sit_region region;
    bool leads = worker < pass->budget.leaders;
    sit_status status =
        sit_region_new(&region, HEAD_BYTES + (leads ? sit_leader_room_bytes(layout) : 0), error);
    if (status != SIT_OK)
        return status;
    sit_scratch *made = pass->scratch[worker] = region.data;
    pass->io[worker] = &made->io;
    made->region = region;
    made->worker = worker;
    made->io.kernels = pass->kernels;
    made->io.team.pool = pass->pool;
    made->io.team.io = pass->io;
    made->io.team.worker = worker;
    sit_score *next = (sit_score *)((char *)made + HEAD_BYTES);
    for (int i = 0; leads && i < SIT_SCRATCH_CHUNKS; i++, next += sit_chunk_positions(layout))
        made->chunk[i] = next;
    made->encoder = sit_encoder_new(pass->kernels->encoder_build);
    return made->encoder ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status open_checkpoint(sit_pass *pass, sit_error *error) {
    const sit_generate_options *options = pass->options;
    sit_checkpoint_options saving = {.work = {options->dir, options->rules, pass->material},
                                     .metric = pass->metric,
                                     .settings = options->form + SIT_FORMS * pass->recodes,
                                     .interval_milliseconds = options->checkpoint_milliseconds,
                                     .exits = &pass->exits,
                                     .solved = &pass->solved,
                                     .pool = pass->pool,
                                     .io = pass->io};
    sit_status status = sit_checkpoint_open(&saving, &pass->checkpoint, error);
    if (status != SIT_OK || !sit_checkpoint_exists(pass->checkpoint))
        return status;
    sit_reader in = sit_checkpoint_state(pass->checkpoint);
    pass->first_phase = (sit_pass_phase)sit_get_number(&in, SIT_EMITTING);
    pass->first_state = sit_get_span(&in);
    uint64_t *counts = (uint64_t *)&pass->scratch[0]->counts;
    for (size_t i = 0; i < COUNT_WORDS; i++)
        counts[i] = sit_get_number(&in, UINT64_MAX);
    return SIT_OK;
}

sit_status sit_pass_open(sit_pass *pass, const sit_budget *budget, sit_error *error) {
    int threads = sit_pool_threads(pass->pool);
    const sit_generate_options *options = pass->options;
    pass->budget = *budget;
    pass->geometry = sit_geometry_new(
        pass->material, !sit_pass_builds_on_dtm(options->rules, pass->material, pass->metric));
    pass->scratch = calloc((size_t)threads, sizeof(sit_scratch *));
    pass->io = calloc((size_t)threads, sizeof(sit_spill_io *));
    if (!pass->geometry || !pass->scratch || !pass->io ||
        !sit_journals_open(&pass->exits, pass->geometry->layout.chunks, pass->pages, true) ||
        !sit_journals_open(&pass->solved, pass->geometry->layout.chunks, pass->pages, false))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    /* Exits shrink the most. Results are worth the time only if bitmaps want the disk too. */
    pass->exits.spill->uses_zstd = true;
    pass->solved.spill->uses_zstd = sit_store_disk_bytes(budget->bitmaps) != 0;
    sit_page_store_share(pass->pages, budget->journal_bytes,
                         pass->exits.count + pass->solved.count);
    pass->sources =
        (sit_exact){.path_list = sit_read_dirs(pass->options),
                    .rules = pass->options->rules,
                    .kernels = pass->kernels,
                    .pool = pass->pool,
                    .helpers = threads - budget->leaders,
                    .material = pass->material,
                    .metric = pass->metric,
                    .work_path = budget->sources_disk_bytes ? pass->nameless_path : NULL,
                    .io = pass->io};
    sit_status status = sit_work_path(&(sit_work){options->dir, options->rules, pass->material},
                                      pass->metric, SIT_NAMELESS_FILE, pass->nameless_path, error);
    if (status == SIT_OK)
        status = sit_exact_open(&pass->sources, error);
    for (int worker = 0; worker < threads && status == SIT_OK; worker++)
        status = new_scratch(pass, worker, error);
    return status == SIT_OK ? open_checkpoint(pass, error) : status;
}

void sit_pass_close(sit_pass *pass) {
    sit_checkpoint_close(pass->checkpoint);
    sit_exact_close(&pass->sources);
    sit_table_close(pass->finished);
    sit_layer_arrays_close(&pass->layers, SIT_ATTACKER);
    sit_journals_close(&pass->exits);
    sit_journals_close(&pass->solved);
    for (int i = 0; pass->scratch && i < sit_pool_threads(pass->pool) && pass->scratch[i]; i++) {
        sit_region region = pass->scratch[i]->region;
        sit_chunk_delays_free(&pass->scratch[i]->delays);
        sit_region_free(&pass->scratch[i]->by_slice.room);
        sit_spill_io_release(&pass->scratch[i]->io);
        sit_encoder_free(pass->scratch[i]->encoder);
        sit_region_free(&region);
    }
    free(pass->slot_indices);
    free(pass->io);
    free(pass->scratch);
    free(pass->geometry);
}

uint64_t sit_pass_spilled_bytes(const sit_pass *pass) {
    return pass->exits.spill->bytes + pass->solved.spill->bytes +
           sit_store_disk_bytes(pass->budget.bitmaps) + pass->budget.layers_disk_bytes;
}

sit_counts *sit_pass_gather_counts(const sit_pass *pass) {
    sit_counts *all = &pass->scratch[0]->counts;
    for (int worker = 1; worker < sit_pool_threads(pass->pool); worker++) {
        uint64_t *own = (uint64_t *)&pass->scratch[worker]->counts;
        for (size_t i = 0; i < COUNT_WORDS; i++) {
            ((uint64_t *)all)[i] += own[i];
            own[i] = 0;
        }
    }
    return all;
}

sit_reader sit_pass_saved_state(const sit_pass *pass, sit_pass_phase phase) {
    return phase == pass->first_phase ? pass->first_state : (sit_reader){0};
}

sit_status sit_pass_save(const sit_pass *pass, sit_pass_phase phase, const sit_buffer *state,
                         sit_chunk_store *const *stores, sit_error *error) {
    sit_buffer out = {.failed = state->failed};
    sit_put_number(&out, phase);
    sit_put_span(&out, state->data, state->size);
    const uint64_t *counts = (const uint64_t *)sit_pass_gather_counts(pass);
    for (size_t i = 0; i < COUNT_WORDS; i++)
        sit_put_number(&out, counts[i]);
    sit_status status = sit_checkpoint_save(pass->checkpoint, &out, stores, error);
    free(out.data);
    return status;
}

sit_status sit_pass_end_solving(const sit_pass *pass, sit_error *error) {
    sit_status status = sit_checkpoint_exists(pass->checkpoint)
                            ? sit_pass_save(pass, SIT_EMITTING, &(sit_buffer){0}, NULL, error)
                            : SIT_OK;
    if (status != SIT_OK)
        return status;
    sit_spill_discard(pass->exits.spill, pass->io[0]);
    return sit_spill_status(pass->io[0], error);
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
