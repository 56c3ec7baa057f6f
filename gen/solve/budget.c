#include "gen/solve/budget.h"

#include "gen/bulk/fresh.h"
#include "gen/solve/bitmaps.h"
#include "gen/solve/delays.h"
#include "gen/solve/layers.h"
#include "gen/solve/sources.h"

#define MIB ((uint64_t)1 << 20)

uint32_t sit_batch_chunks(const sit_layout *layout, uint32_t first, int threads) {
    /* Larger chunks take more memory while they wait to be written. */
    uint32_t batch = (uint32_t)threads * (layout->axes < 4 ? 64 : layout->axes == 4 ? 8 : 2);
    return batch < layout->chunks - first ? batch : layout->chunks - first;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* What a pass holds from its start to its end, whatever the budget. */
static uint64_t fixed_bytes(const sit_rules *rules, const sit_layout *layout, sit_metric metric,
                            int threads) {
    uint64_t slices = (uint64_t)layout->chunks * sit_chunk_slices(layout);
    /* A thread also has its stack, the codecs' state, and journal pages beyond the budget: a
     * chunk's exits twice over, or one ply of a tile. */
    uint64_t thread = sit_scratch_bytes(layout) + sit_exact_worker_bytes(layout) + 10 * MIB +
                      10 * sit_chunk_positions(layout);
    /* The program, huge pages that are only partly used, and the lists of blocks and spills. */
    uint64_t rest = 24 * MIB + slices * 16;
    if (metric == SIT_DTH) {
        thread += sit_layer_arrays_worker_bytes(layout) + 2 * sit_delays_worker_bytes(layout);
        rest += sit_layers_summary_bytes(layout) + slices * 32;
    } else if (rules->exact_forces || sit_pass_builds_on_dtm(rules, layout->material, metric)) {
        rest += sit_fresh_cache_bytes(layout->material) + 4 * MIB;
    }
    return (uint64_t)threads * thread + rest;
}

/* The winner's open positions are read at every ply and the journals about once, so bitmaps come
 * first. But journals with no memory at all would go to disk in crumbs. */
static sit_store_shape share_with_journals(const sit_layout *layout, uint64_t room) {
    sit_store_shape open = sit_bitmaps_shape(layout, room);
    uint64_t all_on_disk = sit_store_disk_bytes(sit_bitmaps_shape(layout, 0));
    return open.resident_chunks == open.chunks
               ? open
               : sit_bitmaps_shape(layout, room - least(room / 8, all_on_disk / 32));
}

static sit_budget spend(const sit_rules *rules, sit_material material, sit_metric metric,
                        bool recodes, int threads, uint64_t budget_bytes) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    bool layered = metric == SIT_DTH;
    bool sweeps = !recodes && !sit_pass_builds_on_dtm(rules, material, metric);
    uint64_t fixed = fixed_bytes(rules, &layout, metric, threads);
    /* The solve has its bitmaps, and the other steps the chunks that wait to be written. */
    uint64_t solving = sweeps ? sit_bitmaps_bytes(&layout, sit_bitmaps_shape(&layout, 0)) : 0;
    uint64_t otherwise =
        sit_chunk_positions(&layout) * sit_batch_chunks(&layout, 0, threads) * (layered ? 12 : 1);
    sit_footprint sources =
        recodes ? sit_footprint_of((sit_origin){rules, material, metric}, true, threads)
                : sit_sources_footprint(rules, material, metric, threads);
    bool keeps_sources = layout.axes < 4;
    /* Those of four men are too small to be worth a file. */
    uint64_t movable = layout.axes < 3 ? 0 : sources.held_bytes;
    uint64_t kept = sources.working_bytes + sources.held_bytes - movable;
    otherwise += kept;
    kept *= keeps_sources;
    sit_budget budget = {.least_bytes = fixed + most(solving + kept, otherwise),
                         .keeps_sources = keeps_sources};
    uint64_t room = most(budget_bytes ? budget_bytes : UINT64_MAX, budget.least_bytes) - fixed;

    if (most(solving + kept + keeps_sources * movable, otherwise + movable) <= room) {
        otherwise += movable;
        kept += keeps_sources * movable;
    } else {
        budget.sources_disk_bytes = movable;
    }
    if (sweeps)
        budget.bitmaps = share_with_journals(&layout, room - kept);
    solving = kept + (sweeps ? sit_bitmaps_bytes(&layout, budget.bitmaps) : 0);
    uint64_t held = most(solving, otherwise);
    if (recodes) {
        budget.peak_bytes = fixed + held;
        return budget;
    }
    if (layered && sit_layer_arrays_bytes(&layout) <= room - held)
        held += sit_layer_arrays_bytes(&layout);
    else if (layered)
        budget.layers_disk_bytes = sit_layer_arrays_bytes(&layout);
    /* Enough for all but the most intricate endings, which spill a little. */
    uint64_t useful = sit_chunk_positions(&layout) * layout.chunks * (layered ? 18 : 4) + 32 * MIB;
    budget.journal_bytes = least(room - held, useful);
    budget.peak_bytes = fixed + held + budget.journal_bytes;
    return budget;
}

sit_budget sit_pass_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                           int threads, uint64_t budget_bytes) {
    return spend(rules, material, metric, false, threads, budget_bytes);
}

sit_budget sit_recoding_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                               int threads, uint64_t budget_bytes) {
    return spend(rules, material, metric, true, threads, budget_bytes);
}
