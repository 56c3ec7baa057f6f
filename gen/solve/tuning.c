#include "gen/solve/tuning.h"

#include "gen/solve/results.h"
#include "gen/solve/sides.h"
#include "tables/index/rearrange.h"

#include <stdlib.h>

enum {
    /* Every order of six men's four axes, by both methods. More men get the first of their orders.
     */
    MAX_TRIALS = 48,
    /* A probe that misses the cache decodes a block, in time that follows its size; a much smaller
     * one would be mostly its entropy tables. */
    BLOCK_GOAL_BYTES = 1200
};

typedef struct {
    const sit_pass *pass;
    sit_color side;
    uint32_t samples;
    int count;
    sit_coding coding[MAX_TRIALS];
    atomic_uint_fast64_t bytes[MAX_TRIALS];
} trials;

static sit_status try_on_chunk(void *context, int worker, uint32_t sample, sit_error *error) {
    trials *all = context;
    const sit_layout *layout = &all->pass->frame->layout;
    sit_scratch *scratch = all->pass->scratch[worker];
    uint32_t chunk = (2 * sample + 1) * layout->chunks / (2 * all->samples);
    const sit_man *orders[SIT_METRICS] = {NULL};
    const sit_score *bounds[SIT_METRICS];
    orders[all->coding[0].metric] = layout->man;
    sit_status status =
        sit_chunk_bounds(all->pass, scratch, all->side, chunk, orders, bounds, error);
    if (status != SIT_OK)
        return status;
    sit_buffer coded = {0};
    const atomic_bool *stop = all->pass->options->stop;
    for (int i = 0; i < all->count && !(stop && *stop); i++) {
        coded.size = 0;
        sit_rearrange_by(all->pass->kernels->transpose, layout, scratch->chunk[0],
                         all->coding[i].layout.man, 0, scratch->chunk[1]);
        sit_encode_chunk(scratch->encoder, &all->coding[i], all->side, chunk, scratch->chunk[1],
                         &coded);
        all->bytes[i] += coded.size;
    }
    free(coded.data);
    return coded.failed ? sit_fail(error, SIT_NO_MEMORY, "out of memory")
                        : sit_spill_status(&scratch->io, error);
}

/* Runs the trials, and replaces `*best` and `*best_bytes` with any that does better. */
static sit_status run(trials *all, sit_coding *best, uint64_t *best_bytes, sit_error *error) {
    sit_status status =
        all->count ? sit_pool_run(all->pass->pool, all->samples, try_on_chunk, all, error) : SIT_OK;
    for (int i = 0; i < all->count; i++) {
        if (all->bytes[i] < *best_bytes) {
            *best_bytes = all->bytes[i];
            *best = all->coding[i];
        }
        all->bytes[i] = 0;
    }
    all->count = 0;
    return status;
}

static void add_orders(trials *all, sit_coding coding, sit_method method) {
    sit_coding_set_method(&coding, method);
    int room = MAX_TRIALS / 2;
    do
        all->coding[all->count++] = coding;
    while (--room > 0 && sit_layout_next_order(&coding.layout));
}

static sit_status tune_side(trials *all, const sit_header *header, sit_coding *best,
                            uint64_t *best_bytes, sit_error *error) {
    const sit_stats *stats = &header->stats[all->side];
    *best = header->leaves_results ? sit_coding_for_lengths(header->material, header->metric, stats,
                                                            header->rules.move_rule_plies != 0)
                                   : sit_coding_for(header->material, header->metric, stats);
    best->stored = sit_side_is_stored(header, all->side);
    *best_bytes = best->symbols > 1 ? UINT64_MAX : 0;
    if (best->symbols == 1 || !best->stored)
        return SIT_OK;
    /* Among many distances few rows repeat, and looking for them is slow. */
    uint64_t placements = sit_stats_between(stats, SIT_SCORE_MATED, SIT_SCORE_TOP);
    uint64_t decisive = placements - sit_stats_between(stats, SIT_SCORE_BLESSED, SIT_SCORE_CURSED);
    if (header->metric == SIT_WDL || decisive < placements / 2)
        add_orders(all, *best, SIT_BY_PALETTE);
    if (header->metric != SIT_WDL && decisive > placements / 1000)
        add_orders(all, *best, SIT_BY_PREDICTION);
    sit_status status = run(all, best, best_bytes, error);

    for (int up = 0; up < 3 && up < best->layout.axes && status == SIT_OK; up++) {
        sit_piece piece = best->layout.man[best->layout.axes - 1 - up].piece;
        if (best->method != SIT_BY_PREDICTION || sit_slides(piece) || piece == SIT_PAWN)
            continue;
        all->coding[0] = *best;
        all->coding[all->count++].same_color_axes |= 1U << up;
        status = run(all, best, best_bytes, error);
    }

    uint64_t block_bytes = *best_bytes / all->samples / sit_chunk_blocks(best);
    int least_bits = best->method == SIT_BY_PREDICTION && best->same_color_axes & 4 ? 14 : 12;
    for (; header->form != SIT_FORM_SMALLEST && block_bytes / 2 >= BLOCK_GOAL_BYTES &&
           best->block_bits > least_bits;
         block_bytes /= 2)
        best->block_bits--;
    return status;
}

sit_status sit_tune(const sit_pass *pass, sit_header *header, sit_error *error) {
    /* A larger chunk is a better sample, and has more orders to try. */
    int axes = pass->frame->layout.axes;
    trials all = {.pass = pass, .samples = axes < 3 ? 40 : axes == 3 ? 10 : 4};
    if (header->form == SIT_FORM_SMALLEST)
        all.samples *= 3;
    uint64_t bytes[2] = {0};
    sit_status status = SIT_OK;
    for (all.side = SIT_WHITE; all.side <= SIT_BLACK && status == SIT_OK; all.side++)
        status = tune_side(&all, header, &header->coding[all.side], &bytes[all.side], error);
    /* DTZ is asked for at the root, which can afford a one-ply search. The others are read inside
     * searches and by generation. */
    if (header->metric == SIT_DTZ)
        header->coding[bytes[SIT_WHITE] > bytes[SIT_BLACK] ? SIT_WHITE : SIT_BLACK].stored = false;
    return status;
}
