#include "tables/codec/part_coding.h"

static int style_contexts(const sit_style *style) {
    if (style->method == SIT_BY_VOTE)
        return sit_vote_contexts(&style->jury);
    return style->method == SIT_BY_PALETTE ? SIT_PALETTE_CONTEXTS : 0;
}

static void put_style(const sit_style *style, sit_buffer *out) {
    sit_put_number(out, style->method);
    if (style->method == SIT_BY_VOTE)
        sit_jury_put(&style->jury, out);
    if (style_contexts(style))
        sit_model_put(style->model, out);
}

static sit_status get_style(sit_reader *in, sit_style *style) {
    style->method = (sit_method)sit_get_number(in, SIT_BY_VOTE);
    in->failed |= style->method == SIT_BY_OLD_PALETTE;
    if (style->method == SIT_BY_VOTE)
        style->jury = sit_jury_get(in);
    int contexts = style_contexts(style);
    style->model = contexts ? sit_model_get(in, contexts) : NULL;
    if (in->failed)
        return SIT_CORRUPT;
    return contexts && !style->model ? SIT_NO_MEMORY : SIT_OK;
}

void sit_styles_put(const sit_styles *styles, sit_buffer *out) {
    for (int i = 0; i < styles->count; i++)
        put_style(&styles->style[i], out);
}

sit_status sit_styles_get(sit_reader in, sit_styles *styles) {
    *styles = (sit_styles){0};
    sit_status status = SIT_OK;
    while (status == SIT_OK && in.at < in.end)
        status = styles->count < SIT_MAX_STYLES ? get_style(&in, &styles->style[styles->count++])
                                                : SIT_CORRUPT;
    return status;
}

void sit_styles_release(sit_styles *styles) {
    while (styles->count)
        sit_model_free(styles->style[--styles->count].model);
}

sit_coding sit_coding_for_part_delays(int block_bits) {
    sit_layout layout = {.axes = 3};
    sit_coding coding = sit_coding_for_delays(&layout, block_bits);
    coding.of_part = true;
    return coding;
}

void sit_coding_set_style(sit_coding *coding, const sit_style *style) {
    sit_coding_set_method(coding, style->method);
    coding->jury = style->jury;
    coding->model = style->model;
    if (coding->block_bits > SIT_MAX_PART_BLOCK_BITS)
        coding->block_bits = SIT_MAX_PART_BLOCK_BITS;
}

/* A run is written as how far it lies from one end of its scores: the nearest mates, or blessed. */
static int run_span(const sit_score_run *run) { return (run->count - 1) << run->stride_bits; }

static int run_offset(int which, const sit_score_run *run) {
    if (which == SIT_WIN_RUN)
        return sit_score_plies((sit_score)(run->first + run_span(run)));
    return run->first - (which == SIT_LOSS_RUN ? SIT_SCORE_MATED : SIT_SCORE_BLESSED);
}

static sit_score_run get_part_run(sit_reader *in, int which, sit_metric metric, int stride_bits) {
    bool draws = which == SIT_DRAW_RUN;
    int most = draws ? SIT_SCORE_CURSED - SIT_SCORE_BLESSED : metric == SIT_WDL ? 1 : SIT_MAX_PLIES;
    sit_score_run run = {0, draws ? 0 : stride_bits, (int)sit_get_number(in, (uint64_t)most + 1)};
    if (!run.count)
        return run;
    int offset = (int)sit_get_number(in, (uint64_t)most);
    in->failed |= offset + run_span(&run) > most || (metric == SIT_WDL && !draws && !offset);
    if (which == SIT_WIN_RUN)
        run.first = SIT_SCORE_TOP - offset - run_span(&run);
    else
        run.first = offset + (draws ? SIT_SCORE_BLESSED : SIT_SCORE_MATED);
    return run;
}

void sit_part_coding_put(const sit_part_coding *own, sit_buffer *out) {
    const sit_coding *coding = &own->coding;
    sit_put_number(out, coding->symbols ? (uint64_t)coding->block_bits : 0);
    if (!coding->symbols || coding->method == SIT_BY_DELAYS)
        return;
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_put_number(out, (uint64_t)coding->runs[i].count);
        if (coding->runs[i].count)
            sit_put_number(out, (uint64_t)run_offset(i, &coding->runs[i]));
    }
    sit_put_number(out, (uint64_t)own->style);
    sit_style style = {coding->method, coding->jury, coding->model};
    if (!own->style)
        put_style(&style, out);
}

sit_status sit_part_coding_get(sit_reader *in, sit_metric metric, bool lengths_alone,
                               const sit_styles *styles, sit_part_coding *own) {
    *own = (sit_part_coding){0};
    int block_bits = (int)sit_get_number(in, SIT_MAX_PART_BLOCK_BITS);
    if (!block_bits)
        return in->failed ? SIT_CORRUPT : SIT_OK;
    if (metric == SIT_DTH) {
        own->coding = sit_coding_for_part_delays(block_bits);
        bool fits =
            block_bits >= SIT_MIN_DELAY_BLOCK_BITS && block_bits <= SIT_MAX_DELAY_BLOCK_BITS;
        return fits ? SIT_OK : SIT_CORRUPT;
    }
    sit_score_run runs[SIT_RUNS];
    for (int i = 0; i < SIT_RUNS; i++)
        runs[i] = get_part_run(in, i, metric, sit_part_stride_bits(metric, lengths_alone));
    own->style = (int)sit_get_number(in, (uint64_t)styles->count);
    if (in->failed)
        return SIT_CORRUPT;
    sit_style style = {0};
    sit_status status = own->style ? SIT_OK : get_style(in, &style);
    sit_coding *coding = &own->coding;
    *coding = sit_coding_for_part(metric, lengths_alone, runs);
    sit_coding_set_style(coding, own->style ? &styles->style[own->style - 1] : &style);
    bool sound = coding->symbols > 0 && block_bits >= SIT_MIN_PART_BLOCK_BITS &&
                 block_bits <= coding->block_bits && !(lengths_alone && runs[SIT_LOSS_RUN].count) &&
                 (coding->method != SIT_BY_VOTE || coding->symbols <= SIT_MAX_VOTED_SYMBOLS);
    coding->block_bits = block_bits;
    if (coding->symbols == 1 && !own->style)
        sit_model_free(coding->model);
    if (coding->symbols == 1)
        coding->model = NULL;
    return status == SIT_OK && !sound ? SIT_CORRUPT : status;
}

void sit_part_coding_release(sit_part_coding *own) {
    if (!own->style)
        sit_model_free(own->coding.model);
    own->coding.model = NULL;
}
