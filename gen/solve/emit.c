/* Chunks are coded in batches, by any leader, and written in order: white's, then black's.
 *
 * Invariants:
 * - Between batches every chunk before `first_chunk` of `side` is with the writers, and none is
 *   ready. Only then is a checkpoint saved.
 * - Within a batch the first `written` chunks are with the writers. A chunk's buffers belong to the
 *   leader that codes it until it is ready, and then to whichever thread has set `writing`.
 * - A file's header depends on the solved journals alone, so a run that resumes finds the same. */
#include "gen/solve/emit.h"

#include "gen/solve/budget.h"
#include "gen/solve/delays.h"
#include "gen/solve/results.h"
#include "gen/solve/sides.h"
#include "gen/solve/tuning.h"
#include "tables/file/paths.h"
#include "tables/file/writer.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    sit_header header;
    sit_writer *writer;
    sit_buffer *coded; /* for each chunk of a batch, and each section of its blocks */
} output;

typedef struct {
    const sit_pass *pass;
    sit_color side;
    uint32_t first_chunk;
    uint32_t largest_batch, sections;
    output file[SIT_METRICS];
    atomic_bool *ready;  /* for each chunk of a batch, whether it waits to be written */
    atomic_bool writing; /* whoever sets it owns the writers and `written` */
    uint32_t written;    /* of the batch's chunks */
} emitter;

#define EACH_FILE(metric, pass)                                                                    \
    for (sit_metric metric = 0; (metric) < SIT_METRICS; (metric)++)                                \
        if ((pass)->files >> (metric)&1)

static double share_done(const emitter *self, uint32_t chunk) {
    return (self->side + (double)chunk / self->pass->geometry->layout.chunks) / 2;
}

static sit_buffer *coded_of(const emitter *self, sit_metric metric, uint32_t item) {
    return self->file[metric].coded + (size_t)item * self->sections;
}

/* Writes the chunks that are ready, in order, unless another thread is at it. A failure leaves
 * `writing` set, so that nothing is written after the gap. */
static sit_status write_ready(emitter *self, sit_error *error) {
    if (atomic_exchange(&self->writing, true))
        return SIT_OK;
    for (; self->written < self->largest_batch && self->ready[self->written]; self->written++) {
        self->ready[self->written] = false;
        EACH_FILE (metric, self->pass) {
            const output *file = &self->file[metric];
            const sit_buffer *coded = coded_of(self, metric, self->written);
            sit_status status = SIT_OK;
            for (uint32_t i = 0; i < self->sections && status == SIT_OK; i++)
                status = coded[i].size ? sit_writer_add(file->writer, &coded[i], error) : SIT_OK;
            if (status != SIT_OK)
                return status;
        }
    }
    self->writing = false;
    return SIT_OK;
}

typedef struct {
    const emitter *self;
    uint32_t item;
    const sit_score *bounds[SIT_METRICS];
} coding_job;

static sit_status code_section(void *context, int worker, uint32_t section, sit_error *error) {
    const coding_job *job = context;
    const emitter *self = job->self;
    EACH_FILE (metric, self->pass) {
        const sit_coding *coding = &self->file[metric].header.coding[self->side];
        sit_buffer *coded = coded_of(self, metric, job->item) + section;
        coded->size = 0;
        if (!coding->stored)
            continue;
        uint32_t blocks = sit_chunk_blocks(coding);
        sit_encode_blocks(self->pass->scratch[worker]->encoder, coding, self->side,
                          self->first_chunk + job->item, job->bounds[metric],
                          sit_section_start(blocks, section, self->sections),
                          sit_section_start(blocks, section + 1, self->sections), coded);
        if (coded->failed)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    return SIT_OK;
}

static sit_status code_scores(emitter *self, sit_scratch *scratch, uint32_t item,
                              sit_error *error) {
    const sit_pass *pass = self->pass;
    uint32_t chunk = self->first_chunk + item;
    uint32_t soon = chunk + 2 * (uint32_t)pass->budget.leaders;
    if (soon < pass->geometry->layout.chunks)
        sit_expect_bounds(pass, scratch, self->side, soon);
    const sit_man *orders[SIT_METRICS] = {NULL};
    coding_job job = {.self = self, .item = item};
    EACH_FILE (metric, pass)
        if (self->file[metric].header.coding[self->side].stored)
            orders[metric] = self->file[metric].header.coding[self->side].layout.man;
    sit_status status =
        sit_chunk_bounds(pass, scratch, self->side, chunk, orders, job.bounds, error);
    if (status == SIT_OK)
        status =
            sit_pool_share(pass->pool, scratch->worker, self->sections, code_section, &job, error);
    return status == SIT_OK ? sit_spill_status(&scratch->io, error) : status;
}

static sit_status code_delays(emitter *self, sit_scratch *scratch, uint32_t item,
                              sit_error *error) {
    const output *file = &self->file[SIT_DTH];
    sit_buffer *coded = coded_of(self, SIT_DTH, item);
    coded->size = 0;
    sit_status status = sit_delays_code(self->pass, scratch, &file->header.coding[self->side],
                                        self->side, self->first_chunk + item, coded, error);
    return coded->failed ? sit_fail(error, SIT_NO_MEMORY, "out of memory") : status;
}

static sit_status code_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    emitter *self = context;
    const sit_pass *pass = self->pass;
    sit_scratch *scratch = pass->scratch[worker];
    uint32_t chunk = self->first_chunk + item;
    assert(item < self->largest_batch && !self->ready[item]);
    if (worker == 0)
        sit_pass_report(pass, SIT_STAGE_COMPRESSING, share_done(self, chunk));
    sit_status status = pass->metric == SIT_DTH ? code_delays(self, scratch, item, error)
                                                : code_scores(self, scratch, item, error);
    self->ready[item] = status == SIT_OK;
    return status == SIT_OK ? write_ready(self, error) : status;
}

static sit_status write_batch(emitter *self, sit_error *error) {
    const sit_pass *pass = self->pass;
    const sit_layout *layout = &pass->geometry->layout;
    uint32_t count = sit_batch_chunks(layout, self->first_chunk, pass->budget.leaders);
    self->written = 0;
    sit_status status = sit_pass_lead(pass, count, code_chunk, self, error);
    self->first_chunk += count;
    sit_pass_report(pass, SIT_STAGE_WRITING, share_done(self, self->first_chunk));
    if (status == SIT_OK)
        status = write_ready(self, error);
    assert(status != SIT_OK || (self->written == count && !self->writing));
    if (self->first_chunk == layout->chunks) {
        self->side++;
        self->first_chunk = 0;
    }
    return status;
}

static sit_status save(const emitter *self, sit_error *error) {
    sit_buffer state = {0};
    sit_buffer blocks = {0};
    sit_put_number(&state, self->pass->files);
    sit_put_number(&state, self->side);
    sit_put_number(&state, self->first_chunk);
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        blocks.size = 0;
        if (self->file[metric].writer)
            status = sit_writer_save(self->file[metric].writer, &blocks, error);
        sit_put_span(&state, blocks.data, blocks.size);
    }
    state.failed |= blocks.failed;
    if (status == SIT_OK)
        status = sit_pass_save(self->pass, SIT_EMITTING, &state, NULL, error);
    free(blocks.data);
    free(state.data);
    return status;
}

/* Goes on after what a checkpoint saved, unless any file has lost part of that. */
static void resume(emitter *self) {
    const sit_pass *pass = self->pass;
    sit_reader state = sit_pass_saved_state(pass, SIT_EMITTING);
    bool sound = (pass->files & ~sit_get_number(&state, SIT_ALL_METRICS)) == 0;
    sit_color side = (sit_color)sit_get_number(&state, 2);
    uint32_t chunk = (uint32_t)sit_get_number(&state, pass->geometry->layout.chunks - 1);
    for (sit_metric metric = 0; metric < SIT_METRICS && sound; metric++) {
        sit_reader blocks = sit_get_span(&state);
        sound = !self->file[metric].writer || sit_writer_resume(self->file[metric].writer, blocks);
    }
    if (sound) {
        self->side = side;
        self->first_chunk = chunk;
        return;
    }
    EACH_FILE (metric, pass)
        sit_writer_rewind(self->file[metric].writer);
}

/* Gives the header its statistics and its codings. */
static sit_status describe(const sit_pass *pass, sit_header *header, sit_error *error) {
    if (header->metric == SIT_DTH) {
        header->coding[SIT_WHITE] =
            sit_coding_for_delays(&pass->geometry->layout, pass->delay_block_bits);
        header->coding[SIT_BLACK] =
            sit_coding_for_delays(&pass->geometry->layout, SIT_MAX_DELAY_BLOCK_BITS);
        return SIT_OK;
    }
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = sit_summarize(pass, header->metric, side, &header->stats[side], error);
    return status == SIT_OK ? sit_tune(pass, header, error) : status;
}

static sit_status open_file(emitter *self, sit_metric metric, sit_error *error) {
    const sit_pass *pass = self->pass;
    sit_header *header = &self->file[metric].header;
    *header = (sit_header){.material = pass->material,
                           .metric = metric,
                           .rules = *pass->options->rules,
                           .leaves_captures = sit_leaves_captures(pass),
                           .leaves_results = sit_leaves_results(
                               pass->options->rules, pass->material, metric, pass->options->form),
                           .form = pass->options->form};
    self->file[metric].coded =
        calloc((size_t)self->largest_batch * self->sections, sizeof(sit_buffer));
    sit_status status =
        self->file[metric].coded ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        status = describe(pass, header, error);
    char path[SIT_PATH_BYTES];
    if (status == SIT_OK)
        status = sit_table_path(pass->options->dir, pass->options->rules, pass->material, metric,
                                path, error);
    return status == SIT_OK ? sit_writer_open(path, header, &self->file[metric].writer, error)
                            : status;
}

sit_status sit_emit(const sit_pass *pass, sit_error *error) {
    sit_pass_report(pass, SIT_STAGE_COMPRESSING, 0);
    emitter *self = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    self->pass = pass;
    self->largest_batch = sit_batch_chunks(&pass->geometry->layout, 0, pass->budget.leaders);
    self->sections = sit_pass_sections(pass, pass->geometry->slices);
    self->ready = calloc(self->largest_batch, sizeof *self->ready);
    sit_status status = self->ready ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    EACH_FILE (metric, pass)
        if (status == SIT_OK)
            status = open_file(self, metric, error);
    if (status == SIT_OK)
        resume(self);
    while (status == SIT_OK && self->side <= SIT_BLACK) {
        status = write_batch(self, error);
        if (status == SIT_OK &&
            (pass->slot_indices ||
             !sit_pass_builds_on_dtm(pass->options->rules, pass->material, pass->metric)) &&
            sit_checkpoint_due(pass->checkpoint))
            status = save(self, error);
    }

    EACH_FILE (metric, pass) {
        output *file = &self->file[metric];
        if (status == SIT_OK)
            status = sit_writer_publish(file->writer, error);
        sit_writer_close(file->writer);
        sit_header_release(&file->header);
        for (uint32_t i = 0; file->coded && i < self->largest_batch * self->sections; i++)
            free(file->coded[i].data);
        free(file->coded);
    }
    free(self->ready);
    free(self);
    return status;
}
