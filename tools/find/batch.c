#include "tools/find/batch.h"

#include "tools/find/found_json.h"

#include <stdlib.h>

/* A thread takes a run of neighbours, which need the same blocks. */
enum { BATCH_POSITIONS = 8192, RUN_POSITIONS = 256 };

struct find_batch {
    found_writer *writer;
    uint32_t count;
    sit_position positions[BATCH_POSITIONS];
    sit_label labels[BATCH_POSITIONS];
};

find_batch *find_batch_new(found_writer *writer) {
    find_batch *batch = calloc(1, sizeof *batch);
    if (batch)
        batch->writer = writer;
    return batch;
}

static sit_status label_run(void *context, int worker, uint32_t run, sit_error *error) {
    (void)worker;
    find_batch *batch = context;
    sit_status status = SIT_OK;
    for (uint32_t i = run * RUN_POSITIONS;
         i < (run + 1) * RUN_POSITIONS && i < batch->count && status == SIT_OK; i++) {
        sit_prober prober;
        sit_prober_init(&prober, batch->writer->search->set, error);
        status = sit_label_make(&prober, &batch->positions[i], &batch->labels[i]);
        /* A null would say that there is no mate. */
        if (status == SIT_OK && batch->writer->form == FOUND_JSON &&
            batch->labels[i].answer.dtm_plies == SITB_UNKNOWN_DISTANCE)
            status = sit_prober_fail_missing(&prober, error);
    }
    return status;
}

sit_status find_batch_flush(find_batch *batch, sit_error *error) {
    found_writer *writer = batch->writer;
    uint32_t runs = (batch->count + RUN_POSITIONS - 1) / RUN_POSITIONS;
    sit_status status = sit_pool_run(writer->search->pool, runs, label_run, batch, error);
    cli_progress_clear(writer->rule_margins.progress);
    for (uint32_t i = 0; i < batch->count && status == SIT_OK && !ferror(writer->out); i++)
        if (writer->form == FOUND_JSON)
            found_write_json(writer->out, &batch->labels[i]);
        else
            status = found_write(writer, &batch->labels[i], error);
    batch->count = 0;
    return status;
}

sit_status find_batch_add(find_batch *batch, const sit_position *position, sit_error *error) {
    batch->positions[batch->count++] = *position;
    return batch->count == BATCH_POSITIONS ? find_batch_flush(batch, error) : SIT_OK;
}
