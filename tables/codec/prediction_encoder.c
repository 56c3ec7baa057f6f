/* Wherever the bounds allow it, a position takes the guess for its symbol, and costs nothing. */
#include "tables/codec/transform.h"

/* Settles a row's symbols, and gives each correction a code: 0, -1, 1, -2 become 0, 1, 2, 3. */
static SIT_ALWAYS_INLINE void settle_row(sit_rank *row, sit_neighbours steps, int count,
                                         const sit_score_run runs[SIT_RUNS], const sit_rank *bounds,
                                         uint64_t stored, sit_rank codes[8]) {
    for (int rank = 0; rank < 8; rank++, stored >>= 8) {
        sit_rank most = sit_rank_symbols(runs, bounds[rank] & SIT_SCORE_TOP);
        sit_rank guess = sit_predict(row + rank, steps, count);
        sit_rank correction = most - guess;
        correction &= sit_rank_lanes(stored) & ((bounds[rank] >= 0) | (correction < 0));
        row[rank] = guess + correction;
        codes[rank] = (sit_rank)((sit_unsigned_rank)correction << 1) ^ correction >> 15;
    }
}

static uint8_t *put_corrections(uint8_t *out, uint64_t wrong, const sit_rank codes[8]) {
    while (wrong) {
        unsigned code = ((const uint16_t *)codes)[sit_pop(&wrong)] - 1U;
        if (code >= SIT_LONG_CORRECTION) {
            *out++ = SIT_LONG_CORRECTION;
            *out++ = (uint8_t)code;
            code >>= 8;
        }
        *out++ = (uint8_t)code;
    }
    return out;
}

void sit_transform_by_prediction(sit_transform_job *job) {
    const sit_coding coding = *job->coding; /* a copy, which the stores below cannot be changing */
    size_t rows = sit_block_rows(&coding);
    job->first_bytes = 0;
    for (size_t row = 0; row < rows; row++)
        job->first_bytes += job->stored[row] ? sizeof(uint64_t) : 0;
    uint8_t *wrong_sets = job->plain;
    uint8_t *corrections = job->plain + job->first_bytes;
    sit_neighbours steps = sit_neighbours_of(&coding);
    sit_rank *at = job->symbols.ranks + SIT_LEAD_RANKS;
    const sit_rank *bounds = (const sit_rank *)job->bounds;
    for (size_t row = 0; row < rows; row++, at += 8, bounds += 8) {
        if (!job->stored[row]) {
            sit_fill_void_row(at, steps);
            continue;
        }
        sit_rank codes[8];
        if (sit_has_outer_neighbour(steps, row))
            settle_row(at, steps, 4, coding.runs, bounds, job->stored[row], codes);
        else
            settle_row(at, steps, 3, coding.runs, bounds, job->stored[row], codes);
        sit_rank right[8];
        for (int rank = 0; rank < 8; rank++)
            right[rank] = codes[rank] == 0;
        uint64_t wrong = ~sit_row_signs(right);
        memcpy(wrong_sets, &wrong, sizeof wrong);
        wrong_sets += sizeof wrong;
        corrections = put_corrections(corrections, wrong, codes);
    }
    job->all_bytes = (size_t)(corrections - job->plain);
}
