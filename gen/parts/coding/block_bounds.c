#include "gen/parts/coding/block_bounds.h"

#include "tables/codec/bounds.h"

#include <string.h>

/* As the file holds a win or a loss. */
static void include_mate(sit_score_run runs[SIT_RUNS], sit_part_content content, sit_score score) {
    int plies = sit_score_plies(score);
    if (content.metric == SIT_WDL)
        score = sit_is_win(score) ? SIT_SCORE_WIN : SIT_SCORE_LOSS;
    else if (content.leaves_results)
        score = sit_win_in(content.metric == SIT_DTZ ? plies : (plies + 1) / 2);
    sit_run_include(&runs[sit_is_win(score) ? SIT_WIN_RUN : SIT_LOSS_RUN], score);
}

sit_coding sit_coding_for_census(const sit_part_census *census, sit_part_content content) {
    const uint64_t *placements = census->placements;
    int stride_bits = sit_part_stride_bits(content.metric, content.leaves_results);
    sit_score_run runs[SIT_RUNS] = {{0, stride_bits, 0}, {0, 0, 0}, {0, stride_bits, 0}};
    for (int end = 0; end < 2; end++) {
        if (placements[SIT_LOST])
            include_mate(runs, content, census->losses[end]);
        if (placements[SIT_WON])
            include_mate(runs, content, census->wins[end]);
    }
    sit_score_run *draws = &runs[SIT_DRAW_RUN];
    if (!content.leaves_results && census->rows) {
        sit_run_include(draws, SIT_SCORE_DRAW - (placements[SIT_BLESSED_LOST] != 0));
        sit_run_include(draws, SIT_SCORE_DRAW + (placements[SIT_CURSED_WON] != 0));
    } else if (content.lengths == SIT_MOVES_OF_ALL_MATES &&
               placements[SIT_BLESSED_LOST] + placements[SIT_CURSED_WON]) {
        sit_run_include(draws, SIT_SCORE_CURSED);
    }
    return sit_coding_for_part(content.metric, content.leaves_results, runs);
}

bool sit_part_block_is_wanted(const sit_part_scores *scores, int block_bits, uint32_t block) {
    int slice_bits = block_bits - SIT_MIN_PART_BLOCK_BITS;
    uint64_t rows = 0;
    for (uint32_t slice = block << slice_bits; slice < (block + 1) << slice_bits; slice++)
        rows |= scores->slice[slice].rows;
    return rows != 0;
}

static void to_bounds(const sit_kernels *kernels, sit_part_content content, sit_score *scores,
                      size_t count) {
    if (content.leaves_results && content.metric == SIT_DTM)
        kernels->to_lengths(scores, count, content.lengths);
    else if (content.leaves_results || content.metric == SIT_WDL)
        kernels->to_bounds(scores, NULL, count, content.metric, SIT_MAX_PLIES, scores);
}

/* The positions that the file must answer for, but that draws may be free. */
static void find_stored(const sit_part_scores *scores, sit_part_content content, uint32_t slice,
                        uint64_t stored[64]) {
    uint64_t rows = content.leaves_results ? scores->slice[slice].rows : ~0ULL;
    sit_position men;
    if (!rows || !sit_slice_men(&scores->index, slice, &men)) {
        memset(stored, 0, 64 * sizeof *stored);
        return;
    }
    sit_safe_places(&men, sit_opponent(scores->side), stored);
    for (int row = 0; row < 64 && ~rows; row++)
        stored[row] &= -(rows >> row & 1);
}

const sit_sparse_rows *sit_part_block_bounds(const sit_part_scores *scores,
                                             sit_part_content content, const sit_coding *coding,
                                             uint32_t block, sit_score *bounds,
                                             sit_sparse_rows *sparse) {
    const sit_kernels *kernels = scores->room->kernels;
    bool is_sparse = coding->method == SIT_BY_PALETTE;
    uint32_t slices = 1U << (coding->block_bits - SIT_MIN_PART_BLOCK_BITS);
    for (size_t i = 0; i < slices; i++) {
        uint32_t slice = block * slices + (uint32_t)i;
        _Alignas(64) sit_score room[SIT_SLICE_POSITIONS];
        sit_slice_scores own = sit_part_scores_rows(scores, slice, is_sparse ? bounds : room);
        uint64_t *stored = sparse->stored + 64 * i;
        size_t count = is_sparse ? 64 * (size_t)sit_count(own.rows) : SIT_SLICE_POSITIONS;
        sparse->kept[i] = own.rows;
        find_stored(scores, content, slice, stored);
        if (!is_sparse)
            kernels->spread_rows(own.rows, own.scores, stored, bounds);
        to_bounds(kernels, content, bounds, count);
        if (!is_sparse)
            kernels->fill_outside(bounds, stored, 64, SIT_BOUND_ANY);
        bounds += count;
    }
    return is_sparse ? sparse : NULL;
}
