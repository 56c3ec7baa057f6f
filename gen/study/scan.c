#include "gen/study/scan.h"

#include "tables/index/slice_sets.h"

#include <stdlib.h>
#include <string.h>

/* Where each result's scores begin. */
static const int least_score[SIT_STORED_RESULTS + 1] = {SIT_SCORE_MATED,      SIT_SCORE_BLESSED,
                                                        SIT_SCORE_DRAW,       SIT_SCORE_CURSED,
                                                        SIT_SCORE_CURSED + 1, SIT_SCORE_TOP + 1};

const char *sit_stored_result_name(sit_stored_result result) {
    static const char *const names[] = {"loss", "blessed-loss", "draw", "cursed-win", "win"};
    return names[result];
}

sit_stored_result sit_stored_result_of(sit_score score) {
    sit_stored_result result = SIT_STORED_LOSS;
    while (score >= least_score[result + 1])
        result++;
    return result;
}

sit_status sit_scan_open(sit_scan *scan, sit_material material, sit_pool *pool, sit_error *error) {
    sit_layout_init(&scan->layout, material);
    scan->rows = sit_chunk_positions(&scan->layout) / 64;
    scan->pool = pool;
    scan->sets =
        calloc((size_t)sit_pool_threads(pool) * SIT_SCAN_SETS * scan->rows, sizeof *scan->sets);
    return scan->sets ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

void sit_scan_close(sit_scan *scan) { free(scan->sets); }

sit_scan_chunk sit_scan_chunk_at(const sit_scan *scan, int worker, uint32_t number) {
    sit_scan_chunk chunk = {
        .layout = &scan->layout, .rows = scan->rows, .worker = worker, .number = number};
    sit_chunk_kings(chunk.layout, number, chunk.king);
    chunk.weight = (uint64_t)sit_chunk_weight(chunk.layout, chunk.king);
    for (size_t i = 0; i < SIT_SCAN_SETS; i++)
        chunk.set[i] = scan->sets + ((size_t)worker * SIT_SCAN_SETS + i) * scan->rows;
    return chunk;
}

sit_position sit_scan_position(const sit_layout *layout, uint64_t place, sit_color to_move) {
    int king[2];
    sit_chunk_kings(layout, (uint32_t)(place / sit_chunk_positions(layout)), king);
    return sit_position_at(layout, king, (size_t)(place % sit_chunk_positions(layout)), to_move);
}

void sit_scan_placements(const sit_scan_chunk *chunk, sit_color side, uint64_t *set) {
    size_t rows = (size_t)sit_slice_rows(chunk->layout);
    for (uint32_t slice = 0; slice < sit_chunk_slices(chunk->layout); slice++) {
        sit_slice at = sit_slice_at(chunk->layout, chunk->king, slice);
        uint64_t stored[64];
        sit_slice_stored(chunk->layout, &at, side, stored);
        memcpy(set + slice * rows, stored, rows * sizeof *set);
    }
}

/* The compiler makes vectors of the first loop, and each product gathers eight flags. */
uint64_t sit_row_between(const sit_score *row, int least, int most) {
    uint8_t inside[64];
    for (int i = 0; i < 64; i++)
        inside[i] = (uint16_t)(row[i] - least) <= (uint16_t)(most - least);
    uint64_t found = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t flags;
        memcpy(&flags, inside + i, sizeof flags);
        found |= flags * 0x0102040810204080ULL >> 56 << i;
    }
    return found;
}

uint64_t sit_row_having(const sit_score *row, unsigned results) {
    uint64_t found = 0;
    while (results) {
        int first = sit_first(results);
        int past = first + sit_first(~(results >> first));
        found |= sit_row_between(row, least_score[first], least_score[past] - 1);
        results &= ~0U << past;
    }
    return found;
}

void sit_scan_keep_results(const sit_scan_chunk *chunk, const sit_score *scores, unsigned results,
                           uint64_t *set) {
    for (size_t row = 0; row < chunk->rows; row++)
        if (set[row])
            set[row] &= sit_row_having(scores + 64 * row, results);
}

void sit_scan_keep_distances(const sit_scan_chunk *chunk, const sit_score *scores, int least_plies,
                             int most_plies, uint64_t *set) {
    for (size_t row = 0; row < chunk->rows; row++) {
        const sit_score *at = scores + 64 * row;
        if (set[row])
            set[row] &= sit_row_between(at, sit_loss_in(least_plies), sit_loss_in(most_plies)) |
                        sit_row_between(at, sit_win_in(most_plies), sit_win_in(least_plies));
    }
}

bool sit_scan_is_empty(const sit_scan_chunk *chunk, const uint64_t *set) {
    for (size_t row = 0; row < chunk->rows; row++)
        if (set[row])
            return false;
    return true;
}
