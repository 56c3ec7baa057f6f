#include "tables/codec/coding.h"

#include "tables/index/slice_sets.h"
#include "tables/values/mate_delays.h"

static void count_symbols(sit_coding *coding) {
    for (int i = 0; i < SIT_RUNS; i++)
        coding->symbols += coding->runs[i].count;
    while (coding->symbols > 1 << coding->planes)
        coding->planes++;
}

static int most_block_bits(const sit_coding *coding) {
    size_t rows = coding->method == SIT_BY_PREDICTION ? SIT_MAX_PREDICTED_ROWS : SIT_MAX_BLOCK_ROWS;
    while (sit_has_palette(coding) && rows * (size_t)coding->planes > SIT_MAX_PALETTE_WORDS)
        rows /= 2;
    int bits = 6 + sit_first(rows);
    return bits < 6 * coding->layout.axes ? bits : 6 * coding->layout.axes;
}

void sit_coding_set_method(sit_coding *coding, sit_method method) {
    coding->method = method;
    coding->block_bits = most_block_bits(coding);
}

void sit_run_include(sit_score_run *run, int score) {
    int last = run->count ? run->first + ((run->count - 1) << run->stride_bits) : score;
    if (!run->count || score < run->first)
        run->first = score;
    run->count = (((score > last ? score : last) - run->first) >> run->stride_bits) + 1;
}

sit_coding sit_coding_for(sit_material material, sit_metric metric, const sit_stats *stats) {
    sit_coding coding = {.stored = true, .metric = metric};
    sit_layout_init(&coding.layout, material);
    /* A mate is an odd number of plies away for the winner, and an even number for the loser. */
    coding.runs[SIT_LOSS_RUN].stride_bits = coding.runs[SIT_WIN_RUN].stride_bits =
        metric == SIT_DTM || metric == SIT_DTR;
    for (size_t i = 0; i < stats->count; i++) {
        sit_score score = stats->tally[i].score;
        if (sit_is_win(score))
            sit_run_include(&coding.runs[SIT_WIN_RUN], score);
        else if (sit_is_loss(score) && metric == SIT_DTZ)
            sit_run_include(&coding.runs[SIT_WIN_RUN], sit_score_negated(score));
        else if (metric != SIT_DTZ)
            sit_run_include(&coding.runs[sit_is_loss(score) ? SIT_LOSS_RUN : SIT_DRAW_RUN], score);
    }
    if (!coding.runs[SIT_LOSS_RUN].count && !coding.runs[SIT_DRAW_RUN].count &&
        !coding.runs[SIT_WIN_RUN].count)
        sit_run_include(&coding.runs[SIT_WIN_RUN], SIT_SCORE_WIN);
    count_symbols(&coding);
    sit_coding_set_method(&coding, SIT_BY_PALETTE);
    return coding;
}

sit_coding sit_coding_for_part(sit_metric metric, bool lengths_alone,
                               const sit_score_run runs[SIT_RUNS]) {
    sit_coding coding = {.stored = true, .metric = metric, .lengths_alone = lengths_alone};
    coding.of_part = true;
    coding.layout.axes = 3;
    memcpy(coding.runs, runs, sizeof coding.runs);
    count_symbols(&coding);
    sit_coding_set_method(&coding, SIT_BY_PALETTE);
    return coding;
}

sit_coding sit_coding_for_delays(const sit_layout *layout, int block_bits) {
    sit_coding coding = {.stored = true, .metric = SIT_DTH, .method = SIT_BY_DELAYS};
    coding.layout = *layout;
    coding.block_bits = block_bits < 6 * layout->axes ? block_bits : 6 * layout->axes;
    coding.runs[SIT_LOSS_RUN].first = sit_loss_in(0);
    coding.runs[SIT_LOSS_RUN].count = SIT_TOO_LATE + 1;
    count_symbols(&coding);
    return coding;
}

int sit_coding_contexts(const sit_coding *coding) {
    if (!coding->stored || coding->symbols == 1)
        return 0;
    if (coding->method == SIT_BY_VOTE)
        return sit_vote_contexts(&coding->jury);
    return coding->method == SIT_BY_PALETTE ? SIT_PALETTE_CONTEXTS : 0;
}

void sit_coding_put(const sit_coding *coding, sit_buffer *out) {
    sit_put_number(out, coding->stored);
    if (!coding->stored)
        return;
    for (int axis = 0; axis < coding->layout.axes; axis++)
        sit_put_number(out, 2U * coding->layout.man[axis].piece + coding->layout.man[axis].color);
    if (coding->method == SIT_BY_DELAYS) {
        sit_put_number(out, (uint64_t)coding->block_bits);
        return;
    }
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_put_number(out, (uint64_t)coding->runs[i].first);
        sit_put_number(out, (uint64_t)coding->runs[i].stride_bits);
        sit_put_number(out, (uint64_t)coding->runs[i].count);
    }
    sit_put_number(out, coding->method);
    sit_put_number(out, (uint64_t)coding->block_bits);
    if (coding->method <= SIT_BY_PREDICTION)
        sit_put_number(out, coding->same_color_axes);
    if (coding->method == SIT_BY_VOTE)
        sit_jury_put(&coding->jury, out);
    if (sit_coding_contexts(coding))
        sit_model_put(coding->model, out);
}

static sit_score_run get_run(sit_reader *in, int least, int most) {
    sit_score_run run = {.first = (int)sit_get_number(in, SIT_SCORE_TOP)};
    run.stride_bits = (int)sit_get_number(in, 1);
    run.count = (int)sit_get_number(in, SIT_MAX_PLIES + 1);
    in->failed |= run.count > 0 &&
                  (run.first < least || run.first + ((run.count - 1) << run.stride_bits) > most);
    return run;
}

static void get_score_coding(sit_reader *in, sit_coding *coding) {
    int nearest = coding->metric == SIT_WDL;
    int furthest = coding->metric == SIT_WDL ? 1 : SIT_MAX_PLIES;
    coding->runs[SIT_LOSS_RUN] = get_run(in, sit_loss_in(nearest), sit_loss_in(furthest));
    coding->runs[SIT_DRAW_RUN] = get_run(in, SIT_SCORE_BLESSED, SIT_SCORE_CURSED);
    coding->runs[SIT_WIN_RUN] = get_run(in, sit_win_in(furthest), sit_win_in(nearest));
    count_symbols(coding);
    coding->method = (sit_method)sit_get_number(in, SIT_BY_VOTE);
    coding->block_bits = (int)sit_get_number(in, (uint64_t)most_block_bits(coding));
    if (coding->method <= SIT_BY_PREDICTION)
        coding->same_color_axes = (unsigned)sit_get_number(in, 7);
    if (coding->method == SIT_BY_VOTE)
        coding->jury = sit_jury_get(in);
    if (sit_coding_contexts(coding))
        coding->model = sit_model_get(in, sit_coding_contexts(coding));
    in->failed |= coding->method == SIT_BY_VOTE &&
                  (coding->symbols > SIT_MAX_VOTED_SYMBOLS || coding->layout.axes < 2);
    in->failed |= coding->symbols == 0 || coding->block_bits < (coding->layout.axes > 1 ? 12 : 6) ||
                  (coding->metric == SIT_DTZ && coding->symbols != coding->runs[SIT_WIN_RUN].count);
}

sit_coding sit_coding_get(sit_reader *in, sit_material material, sit_metric metric) {
    sit_coding coding = {.stored = sit_get_number(in, 1), .metric = metric};
    sit_layout_init(&coding.layout, material);
    if (!coding.stored)
        return coding;
    for (int axis = 0; axis < coding.layout.axes; axis++) {
        uint64_t code = sit_get_number(in, 2 * SIT_PIECE_KINDS - 1);
        sit_man man = {(sit_color)(code % 2), (sit_piece)(code / 2)};
        in->failed |= man.piece == SIT_KING || material.men[man.color][man.piece]-- == 0;
        coding.layout.man[axis] = man;
    }
    if (metric == SIT_DTH) {
        int block_bits = (int)sit_get_number(in, SIT_MAX_DELAY_BLOCK_BITS);
        coding = sit_coding_for_delays(&coding.layout, block_bits);
        in->failed |= block_bits < SIT_MIN_DELAY_BLOCK_BITS || coding.block_bits != block_bits;
    } else {
        get_score_coding(in, &coding);
    }
    /* The blocks of both sides together are numbered in 32 bits. */
    in->failed |= coding.layout.chunks *
                      ((uint64_t)sit_chunk_positions(&coding.layout) >> coding.block_bits) >
                  INT32_MAX;
    return coding;
}

void sit_block_stored(const sit_coding *coding, sit_color side, uint32_t block,
                      uint64_t stored[SIT_MAX_BLOCK_ROWS]) {
    if (coding->of_part) {
        for (size_t row = 0; row < sit_block_rows(coding); row += 64)
            memcpy(stored + row, sit_apart_from, sizeof sit_apart_from);
        return;
    }
    int king[2];
    sit_chunk_kings(&coding->layout, block / sit_chunk_blocks(coding), king);
    uint32_t slices = (uint32_t)(sit_block_rows(coding) + 63) / 64;
    uint32_t first = block % sit_chunk_blocks(coding) * slices;
    for (uint32_t i = 0; i < slices; i++, stored += 64) {
        sit_slice at = sit_slice_at(&coding->layout, king, first + i);
        sit_slice_stored(&coding->layout, &at, side, stored);
    }
}

sit_coding sit_coding_for_lengths(sit_material material, sit_metric metric, const sit_stats *stats,
                                  bool has_cursed) {
    sit_coding coding = {.stored = true, .metric = metric, .lengths_alone = true};
    sit_layout_init(&coding.layout, material);
    for (size_t i = 0; i < stats->count; i++) {
        sit_score score = stats->tally[i].score;
        if (sit_has_plies(score))
            sit_run_include(&coding.runs[SIT_WIN_RUN],
                            sit_win_in((sit_score_plies(score) + 1) / 2));
        else if (has_cursed && score != SIT_SCORE_DRAW)
            sit_run_include(&coding.runs[SIT_DRAW_RUN], SIT_SCORE_CURSED);
    }
    if (!coding.runs[SIT_DRAW_RUN].count && !coding.runs[SIT_WIN_RUN].count)
        sit_run_include(&coding.runs[SIT_WIN_RUN], SIT_SCORE_WIN);
    count_symbols(&coding);
    sit_coding_set_method(&coding, SIT_BY_PALETTE);
    return coding;
}
