#include "gen/solve/layers.h"

#include "gen/solve/promotions.h"
#include "gen/solve/sources.h"
#include "gen/solve/steps.h"
#include "tables/index/slice_sets.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The first two are by side to move. The floor is what the lone king's captures and DTM allow. */
enum { ATTACKER, DEFENDER, DEFENDER_NEXT, DEFENDER_FLOOR, ARRAYS };

typedef struct {
    sit_pass *pass;
    const sit_frame *frame;
    sit_region arrays;
    bool on_disk;
    size_t chunk_bytes, array_bytes;
    bool *lowered[2][2];    /* by side, whether the layer is odd, and slice */
    uint64_t *waiting_rows; /* by slice: the rows that DEFENDER_NEXT holds */
    sit_step_counts counts;
    int advance;
    int layer;
    atomic_bool any_lowered;
} layers;

static uint64_t side_positions(const sit_layout *layout) {
    return layout->chunks * (uint64_t)sit_chunk_positions(layout);
}

uint64_t sit_layers_bytes(const sit_layout *layout) { return ARRAYS * side_positions(layout); }

uint64_t sit_layers_worker_bytes(const sit_layout *layout) {
    /* The system maps a little more than is touched. */
    return (ARRAYS + 8) * ((uint64_t)sit_chunk_positions(layout) + (128 << 10));
}

static size_t all_slices(const sit_layout *layout) {
    return (size_t)layout->chunks * sit_chunk_slices(layout);
}

uint64_t sit_layers_summary_bytes(const sit_layout *layout) {
    return all_slices(layout) * (sizeof(uint64_t) + 4 * sizeof(bool)) +
           sit_step_counts_bytes(layout);
}

static uint8_t *chunk_of(const layers *self, int array, uint32_t chunk) {
    return (uint8_t *)self->arrays.data + array * self->array_bytes + chunk * self->chunk_bytes;
}

/* Ends a task on a chunk that has read the chunks which the king of `mover` leads to. */
static void put_away(const layers *self, uint32_t chunk, sit_color mover) {
    const sit_frame_chunk *own = &self->frame->chunk[chunk];
    for (int array = 0; array < ARRAYS && self->on_disk; array++)
        sit_region_put_away(&self->arrays, chunk_of(self, array, chunk), self->chunk_bytes);
    for (int i = 0; i < own->king_moves[mover] && self->on_disk; i++)
        sit_region_put_away(&self->arrays, chunk_of(self, !mover, own->after[mover][i].chunk),
                            self->chunk_bytes);
}

static inline uint8_t moves_of(sit_score score, uint8_t if_none) {
    int moves = (sit_score_plies(score) + 1) / 2;
    return score == SIT_SCORE_NONE ? if_none : (uint8_t)(moves < SIT_NO_MATE ? moves : SIT_NO_MATE);
}

static sit_status fail_too_long(sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "a lone king's mate is longer than the format's %d moves",
                    SIT_NO_MATE - 2);
}

static sit_status read_own_dtm(const layers *self, sit_scratch *scratch, uint32_t chunk,
                               sit_color side, sit_error *error) {
    sit_status status = sit_sources_own(self->pass, scratch, chunk, side, scratch->chunk[1], error);
    bool too_long = false;
    for (size_t i = 0; i < self->chunk_bytes; i++) {
        sit_score score = scratch->chunk[1][i];
        too_long |= (int)moves_of(score, 0) >= SIT_NO_MATE - 1 && score != SIT_SCORE_DRAW;
    }
    return status == SIT_OK && too_long ? fail_too_long(error) : status;
}

/* The attacker starts with its best promotion, which the first layer takes in. */
static sit_status start_attacker(const layers *self, sit_scratch *scratch, uint32_t chunk,
                                 sit_error *error) {
    sit_score *promotions = scratch->chunk[0];
    sit_status status = SIT_OK;
    if (sit_material_can_promote(self->pass->material, SIT_WHITE))
        status = sit_best_promotions(self->pass, scratch, self->frame->chunk[chunk].king, SIT_WHITE,
                                     &(sit_last_made){0}, promotions, error);
    else
        memset(promotions, 0, self->chunk_bytes * sizeof *promotions);
    if (status == SIT_OK)
        status = read_own_dtm(self, scratch, chunk, SIT_WHITE, error);
    uint8_t *restrict own = chunk_of(self, ATTACKER, chunk);
    const sit_score *restrict dtm = scratch->chunk[1];
    for (size_t i = 0, end = self->chunk_bytes; i < end; i++) {
        uint8_t promoted = moves_of(promotions[i], SIT_NO_MATE);
        own[i] = dtm[i] == SIT_SCORE_NONE ? 0 : promoted;
    }
    return status;
}

/* In layer 0 only a checkmate on the board counts. */
static sit_status start_defender(const layers *self, sit_scratch *scratch, uint32_t chunk,
                                 sit_error *error) {
    const sit_layout *layout = &self->frame->layout;
    const int *king = self->frame->chunk[chunk].king;
    sit_status status = read_own_dtm(self, scratch, chunk, SIT_BLACK, error);
    sit_captures captures;
    sit_sources_captures(self->pass, scratch, king, SIT_BLACK, &captures);
    size_t positions = sit_layer_slice_bytes(self->frame);
    for (uint32_t slice = 0; slice < self->frame->slices; slice++) {
        sit_slice at = sit_slice_at(layout, king, slice);
        _Alignas(64) sit_score best[64 * 64];
        self->pass->kernels->best_capture(layout, &at, slice, captures.list,
                                          at.possible ? captures.count : 0, 0, best);
        const sit_score *restrict dtm = scratch->chunk[1] + slice * positions;
        uint8_t *restrict floor = chunk_of(self, DEFENDER_FLOOR, chunk) + slice * positions;
        uint8_t *restrict own = chunk_of(self, DEFENDER, chunk) + slice * positions;
        for (size_t i = 0; i < positions; i++) {
            uint8_t fastest = moves_of(dtm[i], SIT_NO_MATE);
            uint8_t captured = moves_of(best[i], 0);
            floor[i] = fastest > captured ? fastest : captured;
            own[i] = fastest ? SIT_NO_MATE : 0;
        }
    }
    return status;
}

static sit_status start_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const layers *self = context;
    sit_scratch *scratch = self->pass->scratch[worker];
    if (worker == 0)
        sit_pass_report(self->pass, SIT_STAGE_DEPENDENCIES,
                        (double)chunk / self->frame->layout.chunks);
    sit_status status = start_attacker(self, scratch, chunk, error);
    if (status == SIT_OK)
        status = start_defender(self, scratch, chunk, error);
    put_away(self, chunk, SIT_WHITE);
    return status == SIT_OK ? sit_spill_status(&scratch->io, error) : status;
}

static sit_layer_step step_of(const layers *self, sit_color mover, uint32_t chunk,
                              const uint64_t *allowed) {
    return (sit_layer_step){.frame = self->frame,
                            .chunk = chunk,
                            .other = chunk_of(self, !mover, 0),
                            .changed = self->lowered[!mover][(self->layer - 1) % 2],
                            .first = self->layer == 1,
                            .allowed = allowed};
}

/* Sets the step's rows. False if the slice has none with the pawns' advance. */
static bool enter_slice(const layers *self, sit_layer_step *step, uint64_t allowed[8]) {
    const sit_layout *layout = &self->frame->layout;
    step->rows = sit_slice_at_advance(layout, self->advance, step->slice, allowed);
    if (layout->axes == 1)
        step->rows &= 1;
    return step->rows &&
           sit_slice_at(layout, self->frame->chunk[step->chunk].king, step->slice).possible;
}

static void take_in_waiting_rows(const layers *self, uint32_t chunk, uint32_t slice) {
    uint64_t *rows = &self->waiting_rows[(size_t)chunk * self->frame->slices + slice];
    size_t first = slice * sit_layer_slice_bytes(self->frame);
    while (*rows) {
        size_t at = first + 64 * (size_t)sit_pop(rows);
        memcpy(chunk_of(self, DEFENDER, chunk) + at, chunk_of(self, DEFENDER_NEXT, chunk) + at, 64);
    }
}

static sit_status defend_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    (void)worker, (void)error;
    layers *self = context;
    uint64_t allowed[8];
    sit_layer_step step = step_of(self, SIT_BLACK, chunk, allowed);
    bool any = false;
    for (; step.slice < self->frame->slices; step.slice++) {
        take_in_waiting_rows(self, chunk, step.slice);
        if (!enter_slice(self, &step, allowed))
            continue;
        size_t slice = (size_t)chunk * self->frame->slices + step.slice;
        size_t first = step.slice * sit_layer_slice_bytes(self->frame);
        uint64_t rows = self->pass->kernels->defend(
            &step, chunk_of(self, DEFENDER_FLOOR, chunk) + first,
            chunk_of(self, DEFENDER, chunk) + first, chunk_of(self, DEFENDER_NEXT, chunk) + first);
        self->waiting_rows[slice] = rows;
        any |= self->lowered[SIT_BLACK][self->layer % 2][slice] = rows != 0;
    }
    if (any)
        self->any_lowered = true;
    put_away(self, chunk, SIT_BLACK);
    return SIT_OK;
}

static sit_status keep_steps(const layers *self, sit_found_steps found, sit_error *error) {
    int longest = 0;
    if (!sit_steps_keep(self->pass, &self->counts, &found, &longest))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return longest < SIT_NO_MATE - 1 ? SIT_OK : fail_too_long(error);
}

static sit_status end_task(const layers *self, int worker, sit_color side, uint32_t chunk,
                           sit_error *error) {
    put_away(self, chunk, side);
    sit_journals_settle(&self->pass->solved, self->pass->io[worker], side, SIT_WINS, chunk);
    return sit_spill_status(self->pass->io[worker], error);
}

static sit_status attack_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    layers *self = context;
    uint64_t allowed[8];
    sit_layer_step step = step_of(self, SIT_WHITE, chunk, allowed);
    sit_status status = SIT_OK;
    bool any = false;
    for (; step.slice < self->frame->slices && status == SIT_OK; step.slice++) {
        if (!enter_slice(self, &step, allowed))
            continue;
        size_t slice = (size_t)chunk * self->frame->slices + step.slice;
        uint8_t *own =
            chunk_of(self, ATTACKER, chunk) + step.slice * sit_layer_slice_bytes(self->frame);
        uint64_t lowered[64] = {0};
        uint64_t rows = self->pass->kernels->attack(&step, own, lowered);
        any |= self->lowered[SIT_WHITE][self->layer % 2][slice] = rows != 0;
        if (rows)
            status = keep_steps(
                self,
                (sit_found_steps){SIT_WHITE, chunk, step.slice, self->layer, rows, lowered, own},
                error);
    }
    if (any)
        self->any_lowered = true;
    return status == SIT_OK ? end_task(self, worker, SIT_WHITE, chunk, error) : status;
}

/* Of the lone king's layers the file has only the last. */
static sit_status finish_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const layers *self = context;
    int last_layer = self->pass->options->rules->move_rule_plies;
    size_t positions = sit_layer_slice_bytes(self->frame);
    sit_status status = SIT_OK;
    for (uint32_t slice = 0; slice < self->frame->slices && status == SIT_OK; slice++) {
        take_in_waiting_rows(self, chunk, slice);
        const uint8_t *own = chunk_of(self, DEFENDER, chunk) + slice * positions;
        uint8_t longest = 0; /* one more, so that no mate comes round to 0 */
        for (size_t i = 0; i < positions; i++)
            longest = (uint8_t)(own[i] + 1) > longest ? (uint8_t)(own[i] + 1) : longest;
        if (2 * (longest - 1) <= last_layer)
            continue;
        uint64_t mates[64] = {0};
        for (size_t i = 0; i < positions; i++)
            mates[i / 64] |= (uint64_t)(own[i] != SIT_NO_MATE) << i % 64;
        status = keep_steps(
            self, (sit_found_steps){SIT_BLACK, chunk, slice, last_layer, ~0ULL, mates, own}, error);
    }
    return status == SIT_OK ? end_task(self, worker, SIT_BLACK, chunk, error) : status;
}

static sit_status solve_advance(layers *self, int last_advance, sit_error *error) {
    const sit_pass *pass = self->pass;
    uint32_t chunks = self->frame->layout.chunks;
    sit_status status = SIT_OK;
    self->any_lowered = true;
    for (self->layer = 1; self->layer <= pass->options->rules->move_rule_plies &&
                          atomic_exchange(&self->any_lowered, false) && status == SIT_OK;
         self->layer++) {
        sit_pass_report(pass, SIT_STAGE_SOLVING,
                        (last_advance - self->advance + self->layer / (self->layer + 20.0)) /
                            (last_advance + 1));
        status = sit_pool_run(pass->pool, chunks, defend_chunk, self, error);
        if (status == SIT_OK)
            status = sit_pool_run(pass->pool, chunks, attack_chunk, self, error);
    }
    return status;
}

/* A rook is cheapest to move on an outer axis, and a pawn's advance to pick out on one. */
static void order_men(sit_layout *layout) {
    int front = sit_material_pawns(layout->material);
    for (int axis = front; axis < layout->axes; axis++) {
        sit_man man = layout->man[axis];
        if (!sit_slides(man.piece))
            continue;
        memmove(layout->man + front + 1, layout->man + front, (size_t)(axis - front) * sizeof man);
        layout->man[front++] = man;
    }
}

static sit_status allocate(layers *self, sit_error *error) {
    const sit_layout *layout = &self->frame->layout;
    size_t slices = all_slices(layout);
    self->chunk_bytes = sit_chunk_positions(layout);
    self->array_bytes = side_positions(layout);
    self->waiting_rows = calloc(slices, sizeof(uint64_t) + 4 * sizeof(bool));
    if (!self->waiting_rows || !sit_step_counts_open(&self->counts, layout))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < 4; i++)
        self->lowered[i / 2][i % 2] = (bool *)(self->waiting_rows + slices) + i * slices;
    return self->on_disk ? sit_region_new_on_disk(&self->arrays, self->pass->nameless_path,
                                                  sit_layers_bytes(layout), error)
                         : sit_region_new(&self->arrays, sit_layers_bytes(layout), error);
}

sit_status sit_layers_solve(sit_pass *pass, bool on_disk, sit_error *error) {
    assert(sit_rules_can_restart_clock(pass->options->rules, pass->material));
    order_men(&pass->frame->layout);
    layers self = {.pass = pass, .frame = pass->frame, .on_disk = on_disk};
    uint32_t chunks = self.frame->layout.chunks;
    sit_status status = allocate(&self, error);
    if (status == SIT_OK)
        status = sit_sources_load(pass, error);
    if (status == SIT_OK)
        status = sit_sources_load_own(pass, error);
    if (status == SIT_OK)
        status = sit_pool_run(pass->pool, chunks, start_chunk, &self, error);
    int last_advance = sit_layout_last_advance(&self.frame->layout);
    for (self.advance = last_advance; self.advance >= 0 && status == SIT_OK; self.advance--)
        status = solve_advance(&self, last_advance, error);
    if (status == SIT_OK)
        status = sit_pool_run(pass->pool, chunks, finish_chunk, &self, error);
    if (status == SIT_OK)
        pass->step_block_bits = sit_step_counts_block_bits(&self.counts);
    free(self.counts.of_part);
    free(self.waiting_rows);
    sit_region_free(&self.arrays);
    return status;
}
