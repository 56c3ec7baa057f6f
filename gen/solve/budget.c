#include "gen/solve/budget.h"

#include "gen/bulk/fresh.h"
#include "gen/solve/layers.h"
#include "gen/solve/solver.h"
#include "gen/solve/sources.h"
#include "gen/solve/steps.h"

#define MIB ((uint64_t)1 << 20)

uint32_t sit_batch_chunks(const sit_layout *layout, uint32_t first, int threads) {
    /* Larger chunks take more memory while they wait to be written. */
    uint32_t batch = (uint32_t)threads * (layout->axes < 4 ? 64 : 8);
    return batch < layout->chunks - first ? batch : layout->chunks - first;
}

static uint64_t side_positions(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    return layout.chunks * (uint64_t)sit_chunk_positions(&layout);
}

sit_budget sit_pass_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                           int threads, uint64_t budget_bytes) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    uint64_t chunk = sit_chunk_positions(&layout);
    uint64_t slices = (uint64_t)layout.chunks * sit_chunk_slices(&layout);
    bool layered = metric == SIT_DTH;
    uint64_t bitmaps =
        sit_pass_builds_on_dtm(rules, material, metric) ? 0 : sit_solver_bytes(&layout, metric);
    uint64_t sources = sit_sources_bytes(material);
    /* A thread also has its stack, the codecs' state, and journal pages beyond the budget: a
     * chunk's exits twice over, or one ply of a tile. */
    uint64_t scratch =
        (uint64_t)threads *
        (sit_scratch_bytes(&layout) + sit_exact_worker_bytes(&layout) + 10 * MIB + 10 * chunk);
    uint64_t coded = chunk * sit_batch_chunks(&layout, 0, threads);
    /* The program, huge pages that are only partly used, and the lists of blocks and spills. */
    uint64_t rest = 24 * MIB + slices * 16;

    if (layered) {
        scratch += (uint64_t)threads *
                   (sit_layers_worker_bytes(&layout) + 2 * sit_steps_worker_bytes(&layout));
        coded *= 12;
        rest += sit_layers_summary_bytes(&layout) + slices * 32;
    } else if (rules->exact_forces || sit_pass_builds_on_dtm(rules, material, metric)) {
        rest += SIT_FRESH_CACHE_BYTES + 4 * MIB;
    }

    sit_budget budget = {.keeps_sources = layout.axes < 4};
    uint64_t solving = bitmaps + (budget.keeps_sources ? sources : 0);
    budget.least_bytes = scratch + rest + (solving > sources + coded ? solving : sources + coded);
    /* Enough for all but the most intricate endings, which spill a little. */
    uint64_t useful = (layered ? 8 : 4) * side_positions(material) + 32 * MIB;
    budget_bytes = budget_bytes ? budget_bytes : UINT64_MAX;
    uint64_t spare = budget_bytes > budget.least_bytes ? budget_bytes - budget.least_bytes : 0;
    if (layered && spare >= sit_layers_bytes(&layout))
        spare -= budget.layers_bytes = sit_layers_bytes(&layout);
    else if (layered)
        budget.layers_disk_bytes = sit_layers_bytes(&layout);
    budget.journal_bytes = spare < useful ? spare : useful;
    return budget;
}
