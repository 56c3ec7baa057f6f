#include "gen/emit.h"

#include "gen/bounds.h"
#include "gen/summary.h"
#include "gen/tuning.h"
#include "tables/paths.h"
#include "tables/rearrange.h"
#include "tables/writer.h"

#include <stdlib.h>

/* Chunks are coded side by side in batches, and written in order between them. */
enum { BATCH_CHUNKS = 256 };

typedef struct {
    sit_header header;
    sit_writer *writer;
    sit_buffer coded[BATCH_CHUNKS];
} output;

typedef struct {
    const sit_pass *pass;
    sit_color side;
    uint32_t first_chunk;
    output file[SIT_METRICS];
} emitter;

#define EACH_FILE(metric, pass)                                                                    \
    for (sit_metric metric = 0; (metric) < SIT_METRICS; (metric)++)                                \
        if ((pass)->files >> (metric)&1)

static double share_done(const emitter *self, uint32_t chunk) {
    return (self->side + (double)chunk / self->pass->frame->layout.chunks) / 2;
}

static sit_status code_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    emitter *self = context;
    const sit_pass *pass = self->pass;
    sit_scratch *scratch = pass->scratch[worker];
    uint32_t chunk = self->first_chunk + item;
    if (worker == 0)
        sit_pass_report(pass, SIT_STAGE_COMPRESSING, share_done(self, chunk));
    sit_score *bounds[SIT_METRICS] = {NULL};
    EACH_FILE (metric, pass)
        if (self->file[metric].header.coding[self->side].stored)
            bounds[metric] = scratch->chunk[metric != SIT_WDL];
    sit_chunk_bounds(pass, scratch, self->side, chunk, bounds);

    sit_score *ordered = scratch->chunk[SIT_SCRATCH_CHUNKS - 1];
    EACH_FILE (metric, pass) {
        const sit_coding *coding = &self->file[metric].header.coding[self->side];
        sit_buffer *coded = &self->file[metric].coded[item];
        coded->size = 0;
        if (!coding->stored)
            continue;
        sit_rearrange(&pass->frame->layout, bounds[metric], coding->layout.man, 0, ordered);
        sit_encode_chunk(scratch->encoder, coding, self->side, chunk, ordered, coded);
        if (coded->failed)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    return SIT_OK;
}

static sit_status write_side(emitter *self, sit_error *error) {
    const sit_pass *pass = self->pass;
    uint32_t chunks = pass->frame->layout.chunks;
    sit_status status = SIT_OK;
    for (uint32_t first = 0; first < chunks && status == SIT_OK; first += BATCH_CHUNKS) {
        uint32_t count = chunks - first < BATCH_CHUNKS ? chunks - first : BATCH_CHUNKS;
        self->first_chunk = first;
        status = sit_pool_run(pass->pool, count, code_chunk, self, error);
        sit_pass_report(pass, SIT_STAGE_WRITING, share_done(self, first + count));
        EACH_FILE (metric, pass)
            for (uint32_t i = 0; i < count && status == SIT_OK; i++)
                if (self->file[metric].coded[i].size)
                    status = sit_writer_add(self->file[metric].writer, &self->file[metric].coded[i],
                                            error);
    }
    return status;
}

static sit_status open_file(emitter *self, sit_metric metric, sit_error *error) {
    const sit_pass *pass = self->pass;
    sit_header *header = &self->file[metric].header;
    *header = (sit_header){.material = pass->material,
                           .metric = metric,
                           .rules = *pass->options->rules,
                           .leaves_captures = sit_leaves_captures(pass)};
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = sit_summarize(pass, metric, side, &header->stats[side], error);
    if (status == SIT_OK)
        status = sit_tune(pass, header, error);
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
    sit_status status = SIT_OK;
    EACH_FILE (metric, pass)
        if (status == SIT_OK)
            status = open_file(self, metric, error);
    for (self->side = SIT_WHITE; self->side <= SIT_BLACK && status == SIT_OK; self->side++)
        status = write_side(self, error);

    EACH_FILE (metric, pass) {
        output *file = &self->file[metric];
        if (status == SIT_OK)
            status = sit_writer_publish(file->writer, error);
        sit_writer_close(file->writer);
        sit_header_release(&file->header);
        for (int i = 0; i < BATCH_CHUNKS; i++)
            free(file->coded[i].data);
    }
    free(self);
    return status;
}
