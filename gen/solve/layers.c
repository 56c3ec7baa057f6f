#include "gen/solve/layers.h"

#include "gen/bulk/ring.h"
#include "gen/solve/delays.h"
#include "gen/solve/layer_start.h"
#include "gen/solve/sources.h"
#include "tables/index/slice_sets.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_SETS = 7 };

typedef struct {
    sit_pass *pass;
    const sit_geometry *geometry;
    const sit_layer_arrays *arrays;
    /* Sets of rows, for each slice. */
    uint64_t *waiting;       /* those that SIT_DEFENDER_NEXT holds */
    uint64_t *open[2];       /* by side */
    uint64_t *lowered[2][2]; /* by side, and whether the layer is odd */
    sit_delay_counts counts;
    /* By side: in this order the chunks that its king leads to have just been read. */
    uint16_t order[2][SIT_MAX_CHUNKS];
    int layer;
    atomic_bool any_lowered;
} layers;

static size_t all_slices(const sit_layout *layout) {
    return (size_t)layout->chunks * sit_chunk_slices(layout);
}

uint64_t sit_layers_summary_bytes(const sit_layout *layout) {
    return all_slices(layout) * ROW_SETS * sizeof(uint64_t) + sit_delay_counts_bytes(layout);
}

static sit_layer_work work_of(const layers *self, sit_color mover, uint32_t chunk) {
    return (sit_layer_work){
        .geometry = self->geometry,
        .chunk = chunk,
        .other =
            sit_layer_slice(self->arrays, mover == SIT_WHITE ? SIT_DEFENDER : SIT_ATTACKER, 0, 0),
        .changed = self->layer == 1 ? NULL : self->lowered[!mover][(self->layer - 1) % 2],
        .layer = self->layer};
}

static size_t slice_number(const sit_layer_work *work) {
    return (size_t)work->chunk * work->geometry->slices + work->slice;
}

/* The first layer opens the rows. False if the slice has nothing to look at. */
static bool enter_slice(const layers *self, sit_color mover, sit_layer_work *work) {
    const sit_layout *layout = &self->geometry->layout;
    work->open = &self->open[mover][slice_number(work)];
    if (self->layer == 1 &&
        sit_slice_at(layout, self->geometry->chunk[work->chunk].king, work->slice).possible)
        *work->open = sit_all_rows(layout);
    return *work->open;
}

static void take_in_waiting_rows(const layers *self, uint32_t chunk, uint32_t slice) {
    uint64_t *waiting = &self->waiting[(size_t)chunk * self->geometry->slices + slice];
    uint8_t *own = sit_layer_slice(self->arrays, SIT_DEFENDER, chunk, slice);
    const uint8_t *next = sit_layer_slice(self->arrays, SIT_DEFENDER_NEXT, chunk, slice);
    for (uint64_t rows = *waiting; rows;) {
        size_t at = 64 * (size_t)sit_pop(&rows);
        memcpy(own + at, next + at, 64);
    }
    *waiting = 0;
}

static sit_status defend_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker, (void)error;
    layers *self = context;
    uint32_t chunk = self->order[SIT_BLACK][item];
    const sit_layer_arrays *arrays = self->arrays;
    sit_layer_work work = work_of(self, SIT_BLACK, chunk);
    uint64_t any = 0;
    for (; work.slice < self->geometry->slices; work.slice++) {
        take_in_waiting_rows(self, chunk, work.slice);
        uint64_t rows = 0;
        if (enter_slice(self, SIT_BLACK, &work))
            rows = self->pass->kernels->defend(
                &work, sit_layer_slice(arrays, SIT_DEFENDER_FLOOR, chunk, work.slice),
                sit_layer_slice(arrays, SIT_DEFENDER, chunk, work.slice),
                sit_layer_slice(arrays, SIT_DEFENDER_NEXT, chunk, work.slice));
        size_t slice = slice_number(&work);
        any |= self->lowered[SIT_BLACK][self->layer % 2][slice] = self->waiting[slice] = rows;
    }
    if (any)
        self->any_lowered = true;
    sit_layer_arrays_put_away(arrays, chunk);
    sit_layer_arrays_put_away_after(arrays, SIT_ATTACKER, chunk, SIT_BLACK);
    return SIT_OK;
}

static sit_status end_task(const layers *self, int worker, sit_color side, uint32_t chunk,
                           sit_error *error) {
    sit_layer_arrays_put_away(self->arrays, chunk);
    sit_journals_settle(&self->pass->solved, self->pass->io[worker], side, SIT_WINS, chunk);
    return sit_spill_status(self->pass->io[worker], error);
}

static sit_status attack_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    layers *self = context;
    uint32_t chunk = self->order[SIT_WHITE][item];
    sit_layer_work work = work_of(self, SIT_WHITE, chunk);
    sit_status status = SIT_OK;
    uint64_t any = 0;
    for (; work.slice < self->geometry->slices && status == SIT_OK; work.slice++) {
        uint8_t *own = sit_layer_slice(self->arrays, SIT_ATTACKER, chunk, work.slice);
        uint64_t delays[64];
        sit_found_delays found = {SIT_WHITE, chunk, work.slice, self->layer, 0, delays, own};
        uint64_t rows = enter_slice(self, SIT_WHITE, &work)
                            ? self->pass->kernels->attack(&work, own, &found.rows, delays)
                            : 0;
        any |= self->lowered[SIT_WHITE][self->layer % 2][slice_number(&work)] = rows;
        if (found.rows)
            status = sit_delays_keep(self->pass, &self->counts, &found, error);
    }
    if (any)
        self->any_lowered = true;
    sit_layer_arrays_put_away_after(self->arrays, SIT_DEFENDER, chunk, SIT_WHITE);
    return status == SIT_OK ? end_task(self, worker, SIT_WHITE, chunk, error) : status;
}

/* Of the lone king's layers the file has only the last. */
static sit_status finish_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const layers *self = context;
    int last_layer = self->pass->options->rules->move_rule_plies;
    int slice_rows = sit_slice_rows(&self->geometry->layout);
    sit_status status = SIT_OK;
    for (uint32_t slice = 0; slice < self->geometry->slices && status == SIT_OK; slice++) {
        take_in_waiting_rows(self, chunk, slice);
        const uint8_t *own = sit_layer_slice(self->arrays, SIT_DEFENDER, chunk, slice);
        uint64_t delays[64] = {0};
        uint64_t rows = self->pass->kernels->longer(own, slice_rows, last_layer / 2, delays);
        sit_found_delays found = {SIT_BLACK, chunk, slice, last_layer, rows, delays, own};
        if (rows)
            status = sit_delays_keep(self->pass, &self->counts, &found, error);
    }
    return status == SIT_OK ? end_task(self, worker, SIT_BLACK, chunk, error) : status;
}

static sit_status solve_layers(layers *self, sit_error *error) {
    const sit_pass *pass = self->pass;
    uint32_t chunks = self->geometry->layout.chunks;
    sit_status status = SIT_OK;
    self->any_lowered = true;
    for (self->layer = 1; self->layer <= pass->options->rules->move_rule_plies &&
                          atomic_exchange(&self->any_lowered, false) && status == SIT_OK;
         self->layer++) {
        sit_pass_report(pass, SIT_STAGE_SOLVING, self->layer / (self->layer + 20.0));
        status = sit_pool_run(pass->pool, chunks, defend_chunk, self, error);
        if (status == SIT_OK)
            status = sit_pool_run(pass->pool, chunks, attack_chunk, self, error);
    }
    return status;
}

static sit_status allocate(layers *self, bool on_disk, sit_error *error) {
    const sit_layout *layout = &self->geometry->layout;
    size_t slices = all_slices(layout);
    self->waiting = calloc(ROW_SETS * slices, sizeof(uint64_t));
    if (!self->waiting || !sit_delay_counts_open(&self->counts, layout))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    uint64_t *next = self->waiting;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        self->open[side] = next += slices;
        self->lowered[side][0] = next += slices;
        self->lowered[side][1] = next += slices;
    }
    return sit_layer_arrays_open(&self->pass->layers, self->geometry,
                                 on_disk ? self->pass->nameless_path : NULL, error);
}

sit_status sit_layers_solve(sit_pass *pass, bool on_disk, sit_error *error) {
    assert(sit_rules_can_restart_clock(pass->options->rules, pass->material));
    sit_order_men_for_delays(&pass->geometry->layout);
    layers self = {.pass = pass, .geometry = pass->geometry, .arrays = &pass->layers};
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        sit_neighbour_order(&self.geometry->layout, side, self.order[side]);
    sit_status status = allocate(&self, on_disk, error);
    if (status == SIT_OK)
        status = sit_sources_load(pass, error);
    if (status == SIT_OK)
        status = sit_sources_load_own(pass, error);
    if (status == SIT_OK)
        status = sit_layers_start(pass, error);
    if (status == SIT_OK)
        status = solve_layers(&self, error);
    if (status == SIT_OK)
        status = sit_pool_run(pass->pool, self.geometry->layout.chunks, finish_chunk, &self, error);
    if (status == SIT_OK)
        pass->delay_block_bits = sit_delay_counts_block_bits(&self.counts);
    free(self.counts.of_quarter);
    free(self.waiting);
    sit_layer_arrays_close(&pass->layers, SIT_DEFENDER);
    return status;
}
