/* Wherever the bounds allow it, a position takes the guess for its symbol, and costs nothing. */
#include "tables/codec/prediction_encoder.h"

/* A bound of "at least" is taken as exact. */
static inline sit_rank at_most(const sit_coding *coding, sit_rank bounds) {
    return sit_rank_choose(sit_stretch_at_least(coding, bounds),
                           sit_stretch_nearest(coding, bounds), bounds);
}

static int find_constant(const sit_block_bounds *block) {
    sit_rank least = sit_rank_of(0);
    sit_rank most = sit_rank_of(SIT_SCORE_TOP);
    const sit_rank *bounds = (const sit_rank *)block->bounds;
    for (size_t row = 0; row < sit_block_rows(block->coding); row++, bounds += 8) {
        for (uint64_t stored = block->stored[row], rank = 0; stored; stored >>= 8, rank++) {
            sit_rank bound = at_most(block->coding, bounds[rank]) | ~sit_rank_lanes(stored);
            least = sit_rank_max(least, bound);
            most = sit_rank_min(most, bound & SIT_SCORE_TOP);
        }
        if (sit_rank_signs(most < least, sit_rank_of(0)))
            return -1;
    }
    for (int lane = 1; lane < 8; lane++) {
        least = sit_rank_max(least, sit_rank_of(least[lane]));
        most = sit_rank_min(most, sit_rank_of(most[lane]));
    }
    return least[0] <= most[0] ? sit_stretch_symbols(block->coding->runs, most)[0] : -1;
}

/* Settles a row's symbols, and gives each correction a code: 0, -1, 1, -2 become 0, 1, 2, 3. */
static SIT_ALWAYS_INLINE void settle_row(sit_rank *row, sit_neighbours steps, int count,
                                         const sit_coding *coding, const sit_rank *bounds,
                                         uint64_t stored, sit_rank codes[8]) {
    for (int rank = 0; rank < 8; rank++, stored >>= 8) {
        sit_rank bound = coding->lengths_alone ? at_most(coding, bounds[rank]) : bounds[rank];
        sit_rank most = sit_stretch_symbols(coding->runs, bound & SIT_SCORE_TOP);
        sit_rank guess = sit_predict(row + rank, steps, count);
        sit_rank correction = most - guess;
        correction &= sit_rank_lanes(stored) & ((bound >= 0) | (correction < 0));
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

int sit_transform_by_prediction(const sit_block_bounds *block, sit_prediction_work *work) {
    int constant = find_constant(block);
    if (constant >= 0)
        return constant;
    const sit_coding coding =
        *block->coding; /* a copy, which the stores below cannot be changing */
    size_t rows = sit_block_rows(&coding);
    work->set_bytes = 0;
    for (size_t row = 0; row < rows; row++)
        work->set_bytes += block->stored[row] ? sizeof(uint64_t) : 0;
    uint8_t *wrong_sets = work->plain;
    uint8_t *corrections = work->plain + work->set_bytes;
    sit_neighbours steps = sit_neighbours_of(&coding);
    sit_rank *at = work->symbols.ranks + SIT_LEAD_RANKS;
    const sit_rank *bounds = (const sit_rank *)block->bounds;
    for (size_t row = 0; row < rows; row++, at += 8, bounds += 8) {
        if (!block->stored[row]) {
            sit_fill_void_row(at, steps);
            continue;
        }
        sit_rank codes[8];
        if (sit_has_outer_neighbour(steps, row))
            settle_row(at, steps, 4, &coding, bounds, block->stored[row], codes);
        else
            settle_row(at, steps, 3, &coding, bounds, block->stored[row], codes);
        sit_rank right[8];
        for (int rank = 0; rank < 8; rank++)
            right[rank] = codes[rank] == 0;
        uint64_t wrong = ~sit_row_signs(right);
        memcpy(wrong_sets, &wrong, sizeof wrong);
        wrong_sets += sizeof wrong;
        corrections = put_corrections(corrections, wrong, codes);
    }
    work->all_bytes = (size_t)(corrections - work->plain);
    return -1;
}
