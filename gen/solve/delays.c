#include "gen/solve/delays.h"

#include "gen/solve/by_slot.h"
#include "gen/solve/sources.h"
#include "tables/codec/delays.h"
#include "tables/index/slice_sets.h"

#include <stdlib.h>
#include <string.h>

enum { QUARTER_ROWS = (1 << SIT_QUARTER_BITS) / 64, SLICE_QUARTERS = 64 / QUARTER_ROWS };

void sit_order_men_for_delays(sit_layout *layout) {
    int front = sit_material_pawns(layout->material);
    for (int axis = front; axis < layout->axes; axis++) {
        sit_man man = layout->man[axis];
        if (!sit_slides(man.piece))
            continue;
        memmove(layout->man + front + 1, layout->man + front, (size_t)(axis - front) * sizeof man);
        layout->man[front++] = man;
    }
}

static size_t quarters_of(const sit_layout *layout) {
    return (size_t)layout->chunks * sit_chunk_slices(layout) * SLICE_QUARTERS;
}

uint64_t sit_delay_counts_bytes(const sit_layout *layout) {
    return quarters_of(layout) * sizeof(uint16_t);
}

bool sit_delay_counts_open(sit_delay_counts *counts, const sit_layout *layout) {
    counts->quarters = quarters_of(layout);
    counts->of_quarter = calloc(counts->quarters, sizeof *counts->of_quarter);
    return counts->of_quarter != NULL;
}

static bool blocks_hold_delays(const sit_delay_counts *counts, int block_bits) {
    size_t delays = 0;
    for (size_t quarter = 0; quarter < counts->quarters && delays <= SIT_MAX_BLOCK_DELAYS;
         quarter++)
        delays = counts->of_quarter[quarter] +
                 (quarter % (1U << (block_bits - SIT_QUARTER_BITS)) ? delays : 0);
    return delays <= SIT_MAX_BLOCK_DELAYS;
}

int sit_delay_counts_block_bits(const sit_delay_counts *counts) {
    for (int bits = SIT_MAX_DELAY_BLOCK_BITS; bits >= SIT_QUARTER_BITS; bits--)
        if (blocks_hold_delays(counts, bits))
            return bits;
    return SIT_MIN_DELAY_BLOCK_BITS;
}

sit_status sit_delays_keep(const sit_pass *pass, const sit_delay_counts *counts,
                           const sit_found_delays *found, sit_error *error) {
    const sit_layout *layout = &pass->geometry->layout;
    sit_slice at = sit_slice_at(layout, pass->geometry->chunk[found->chunk].king, found->slice);
    sit_slice_keep_sorted(layout, &at, found->set);
    uint16_t *totals =
        counts->of_quarter +
        ((size_t)found->chunk * pass->geometry->slices + found->slice) * SLICE_QUARTERS;
    uint16_t places[64 * 64 + SIT_LIST_SLACK];
    size_t count = 0;
    for (int quarter = 0; quarter < SLICE_QUARTERS; quarter++) {
        uint64_t rows = found->rows & ((1ULL << QUARTER_ROWS) - 1) << QUARTER_ROWS * quarter;
        size_t listed = pass->kernels->list(found->set, rows, places + count);
        if (found->side == SIT_WHITE && totals[quarter] <= SIT_MAX_BLOCK_DELAYS)
            totals[quarter] += (uint16_t)listed;
        count += listed;
    }
    return sit_record_delays(&pass->solved, found, places, count, error);
}

uint64_t sit_delays_worker_bytes(const sit_layout *layout) {
    enum { DELAYS_A_POSITION = 12 };
    return sit_chunk_positions(layout) *
           (sizeof(uint32_t) + DELAYS_A_POSITION * sizeof(sit_mate_delay));
}

/* The chunk's DTM in moves, wherever it has delays. A mate that fits the last layer is DTM, so the
 * attacker's file need seldom be read again. */
static sit_status find_dtm(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                           uint32_t chunk, const uint8_t **dtm, sit_error *error) {
    size_t positions = sit_chunk_positions(&pass->geometry->layout);
    *dtm = sit_layer_slice(&pass->layers, SIT_ATTACKER, chunk, 0);
    if (side == SIT_WHITE &&
        !sit_layer_has_longer(*dtm, positions, (pass->options->rules->move_rule_plies + 1) / 2))
        return SIT_OK;
    sit_status status = sit_sources_own(pass, scratch, chunk, side, scratch->chunk[0], error);
    sit_layer_moves(scratch->chunk[0], positions, (uint8_t *)scratch->chunk[1]);
    *dtm = (const uint8_t *)scratch->chunk[1];
    return status;
}

/* Lists are coded as soon as they fill whole blocks, while the processor's cache still has them. */
static sit_status code_journal(const sit_pass *pass, sit_scratch *scratch, const sit_coding *coding,
                               sit_color side, uint32_t chunk, sit_buffer *out, sit_error *error) {
    size_t positions = sit_layer_slice_bytes(pass->geometry);
    size_t block = (size_t)1 << coding->block_bits;
    size_t together = block > positions ? block : positions;
    uint32_t slices = pass->geometry->slices;
    sit_chunk_delays *lists = &scratch->delays;
    if (!sit_chunk_delays_reserve(lists, together, 0))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (!pass->solved.of[side][SIT_WINS][chunk].words) {
        memset(lists->first, 0, (block + 1) * sizeof *lists->first);
        for (uint32_t i = 0; i < sit_chunk_blocks(coding); i++)
            sit_encode_delays(scratch->encoder, coding, lists, 1, out);
        return SIT_OK;
    }
    const uint8_t *dtm = NULL;
    sit_status status = find_dtm(pass, scratch, side, chunk, &dtm, error);
    sit_by_slice *sorted = &scratch->by_slice;
    if (status == SIT_OK &&
        !sit_sort_by_slice(sorted, &pass->solved, &scratch->io, side, chunk, slices))
        status = sit_spill_status(&scratch->io, error);
    lists->first[0] = 0;
    for (size_t slice = 0; slice < slices && status == SIT_OK; slice++) {
        sit_slice_delays records = {sorted, slice, side, dtm + slice * positions};
        size_t start = slice * positions % together;
        if (!sit_gather_delays(records, start, positions, lists))
            status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
        else if (start + positions == together)
            sit_encode_delays(scratch->encoder, coding, lists, (uint32_t)(together / block), out);
    }
    sit_layer_arrays_put_away(&pass->layers, chunk);
    return status == SIT_OK ? sit_spill_status(&scratch->io, error) : status;
}

sit_status sit_delays_code(const sit_pass *pass, sit_scratch *scratch, const sit_coding *coding,
                           sit_color side, uint32_t chunk, sit_buffer *out, sit_error *error) {
    if (!pass->recodes && !pass->slot_indices)
        return code_journal(pass, scratch, coding, side, chunk, out, error);
    sit_status status =
        pass->recodes ? sit_table_read_delays(pass->finished, side, chunk,
                                              sit_exact_decoder(&pass->sources, scratch->worker),
                                              &scratch->delays, error)
                      : sit_delays_by_slot(pass, scratch, side, chunk, error);
    if (status == SIT_OK)
        sit_encode_delays(scratch->encoder, coding, &scratch->delays, sit_chunk_blocks(coding),
                          out);
    return status;
}

typedef struct {
    const sit_pass *pass;
    sit_delay_counts counts;
} sizing;

static sit_status count_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const sizing *job = context;
    sit_scratch *scratch = job->pass->scratch[worker];
    size_t quarters = job->counts.quarters / job->pass->geometry->layout.chunks;
    uint32_t *counts = memset(scratch->chunk[0], 0, quarters * sizeof *counts);
    sit_count_delays_by_slot(job->pass, scratch, SIT_WHITE, chunk, SIT_QUARTER_BITS, counts);
    for (size_t i = 0; i < quarters; i++)
        job->counts.of_quarter[chunk * quarters + i] =
            (uint16_t)(counts[i] < UINT16_MAX ? counts[i] : UINT16_MAX);
    return sit_spill_status(&scratch->io, error);
}

sit_status sit_size_blocks_by_slot(sit_pass *pass, sit_error *error) {
    sizing job = {.pass = pass};
    if (!sit_delay_counts_open(&job.counts, &pass->geometry->layout))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        sit_pass_lead(pass, pass->geometry->layout.chunks, count_chunk, &job, error);
    pass->delay_block_bits = sit_delay_counts_block_bits(&job.counts);
    free(job.counts.of_quarter);
    return status;
}
