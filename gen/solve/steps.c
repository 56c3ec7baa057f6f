#include "gen/solve/steps.h"

#include "gen/solve/sources.h"
#include "tables/codec/steps.h"
#include "tables/index/slice_sets.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A record holds a part, or less, so that it fits a page. */
enum { PART_BITS = 10, PART_ROWS = (1 << PART_BITS) / 64, SLICE_PARTS = 64 / PART_ROWS };

static size_t parts_of(const sit_layout *layout) {
    return (size_t)layout->chunks * sit_chunk_slices(layout) * SLICE_PARTS;
}

uint64_t sit_step_counts_bytes(const sit_layout *layout) {
    return parts_of(layout) * sizeof(uint16_t);
}

bool sit_step_counts_open(sit_step_counts *counts, const sit_layout *layout) {
    counts->parts = parts_of(layout);
    counts->of_part = calloc(counts->parts, sizeof *counts->of_part);
    return counts->of_part != NULL;
}

static bool blocks_hold_steps(const sit_step_counts *counts, int block_bits) {
    size_t steps = 0;
    for (size_t part = 0; part < counts->parts && steps <= SIT_MAX_BLOCK_STEPS; part++)
        steps = counts->of_part[part] + (part % (1U << (block_bits - PART_BITS)) ? steps : 0);
    return steps <= SIT_MAX_BLOCK_STEPS;
}

int sit_step_counts_block_bits(const sit_step_counts *counts) {
    for (int bits = SIT_MAX_STEP_BLOCK_BITS; bits >= PART_BITS; bits--)
        if (blocks_hold_steps(counts, bits))
            return bits;
    return SIT_MIN_STEP_BLOCK_BITS;
}

static bool keep_part(const sit_pass *pass, const sit_step_counts *counts,
                      const sit_found_steps *found, int part, int *longest_moves) {
    /* The mates of this many moves or fewer fit the layer. */
    int fitting = (found->layer + (found->side == SIT_WHITE)) / 2;
    uint64_t sets[PART_ROWS];
    uint8_t moves[PART_ROWS * 64 + sizeof(uint64_t)];
    uint64_t kept_rows = 0;
    size_t set_count = 0;
    size_t count = 0;
    for (uint64_t rows = found->rows & ((1ULL << PART_ROWS) - 1) << PART_ROWS * part; rows;) {
        int row = sit_pop(&rows);
        uint64_t set = 0;
        for (uint64_t left = found->set[row]; left;) {
            int square = sit_pop(&left);
            moves[count] = found->moves[64 * row + square];
            set |= (uint64_t)(moves[count] > fitting) << square;
            count += moves[count] > fitting;
        }
        sets[set_count] = set;
        set_count += set != 0;
        kept_rows |= (uint64_t)(set != 0) << row;
    }
    if (!count)
        return true;
    memset(moves + count, 0, sizeof(uint64_t));
    size_t move_words = (count + 7) / 8;
    sit_record *record =
        sit_journal_add(&pass->solved.of[found->side][SIT_WINS][found->chunk], pass->pages,
                        found->slice, found->layer, kept_rows, (int)(set_count + move_words));
    if (!record)
        return false;
    memcpy(record->set, sets, set_count * sizeof *sets);
    memcpy(record->set + set_count, moves, move_words * sizeof *sets);

    uint8_t longest = (uint8_t)*longest_moves;
    for (size_t i = 0; i < count; i++)
        longest = moves[i] > longest ? moves[i] : longest;
    *longest_moves = longest;
    size_t slice = (size_t)found->chunk * pass->frame->slices + found->slice;
    uint16_t *total = &counts->of_part[slice * SLICE_PARTS + (size_t)part];
    if (found->side == SIT_WHITE && *total <= SIT_MAX_BLOCK_STEPS)
        *total += (uint16_t)count;
    return true;
}

bool sit_steps_keep(const sit_pass *pass, const sit_step_counts *counts,
                    const sit_found_steps *found, int *longest_moves) {
    const sit_layout *layout = &pass->frame->layout;
    sit_slice at = sit_slice_at(layout, pass->frame->chunk[found->chunk].king, found->slice);
    sit_slice_keep_sorted(layout, &at, found->set);
    for (int part = 0; part < SLICE_PARTS; part++)
        if (!keep_part(pass, counts, found, part, longest_moves))
            return false;
    return true;
}

uint64_t sit_steps_worker_bytes(const sit_layout *layout) {
    enum { STEPS_A_POSITION = 12 };
    return sit_chunk_positions(layout) *
           (sizeof(uint32_t) + STEPS_A_POSITION * sizeof(sit_mate_step));
}

/* With no `dtm`, counts each position's steps into `first`. With it, fills each list from its end.
 */
static inline void read_journal(const sit_pass *pass, sit_spill_io *io, sit_color side,
                                uint32_t chunk, const sit_score *dtm, sit_chunk_steps *lists) {
    sit_cursor cursor = sit_journals_start(&pass->solved, side, SIT_WINS, chunk);
    for (const sit_record *record; (record = sit_cursor_next(&cursor, io));) {
        const uint64_t *set = record->set;
        const uint8_t *moves = (const uint8_t *)(set + sit_count(record->rows));
        for (uint64_t rows = record->rows; rows; set++) {
            size_t row = (size_t)record->slice * 64 + (size_t)sit_pop(&rows);
            for (uint64_t left = *set; left;) {
                size_t index = 64 * row + (size_t)sit_pop(&left);
                if (!dtm) {
                    lists->first[index]++;
                    continue;
                }
                int plies = sit_score_plies(dtm[index]);
                assert(plies > record->ply && 2 * *moves >= plies);
                lists->steps[--lists->first[index]] = (sit_mate_step){
                    (uint16_t)(plies - record->ply), (uint16_t)(*moves++ - (plies + 1) / 2)};
            }
        }
    }
}

static sit_status gather_lists(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                               uint32_t chunk, sit_chunk_steps *lists, sit_error *error) {
    size_t positions = sit_chunk_positions(&pass->frame->layout);
    if (!sit_chunk_steps_reserve(lists, positions, 0))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    memset(lists->first, 0, (positions + 1) * sizeof *lists->first);
    read_journal(pass, &scratch->io, side, chunk, NULL, lists);
    size_t total = 0;
    for (size_t i = 0; i <= positions; i++)
        lists->first[i] = (uint32_t)(total += lists->first[i]);
    sit_status status = sit_spill_status(&scratch->io, error);
    if (status != SIT_OK || !total)
        return status;
    if (!sit_chunk_steps_reserve(lists, positions, total))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if ((status = sit_sources_own(pass, scratch, chunk, side, scratch->chunk[0], error)) != SIT_OK)
        return status;
    read_journal(pass, &scratch->io, side, chunk, scratch->chunk[0], lists);
    return sit_spill_status(&scratch->io, error);
}

sit_status sit_steps_code(const sit_pass *pass, sit_scratch *scratch, const sit_coding *coding,
                          sit_color side, uint32_t chunk, sit_buffer *out, sit_error *error) {
    sit_status status =
        pass->recodes ? sit_table_read_steps(pass->finished, side, chunk,
                                             sit_exact_decoder(&pass->sources, scratch->worker),
                                             &scratch->steps, error)
                      : gather_lists(pass, scratch, side, chunk, &scratch->steps, error);
    if (status == SIT_OK)
        sit_encode_steps(scratch->encoder, coding, &scratch->steps, out);
    return status;
}
