#include "gen/solve/budget.h"

#include "gen/solve/solver.h"
#include "gen/solve/sources.h"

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

sit_budget sit_pass_budget(sit_material material, sit_metric metric, int threads,
                           uint64_t budget_bytes) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    uint64_t chunk = sit_chunk_positions(&layout);
    uint64_t slices = (uint64_t)layout.chunks * sit_chunk_slices(&layout);
    uint64_t bitmaps = sit_solver_bytes(&layout, metric);
    uint64_t sources = sit_sources_bytes(material);
    /* A thread also has its stack, the codecs' state, and journal pages beyond the budget: a
     * chunk's exits twice over, or one ply of a tile. */
    uint64_t scratch =
        (uint64_t)threads *
        (sit_scratch_bytes(&layout) + sit_exact_worker_bytes(&layout) + 10 * MIB + 10 * chunk);
    uint64_t coded = chunk * sit_batch_chunks(&layout, 0, threads);
    /* The program, huge pages that are only partly used, and the lists of blocks and spills. */
    uint64_t rest = 24 * MIB + slices * 16;

    sit_budget budget = {.keeps_sources = layout.axes < 4};
    uint64_t solving = bitmaps + (budget.keeps_sources ? sources : 0);
    budget.least_bytes = scratch + rest + (solving > sources + coded ? solving : sources + coded);
    /* Enough for all but the most intricate endings, which spill a little. */
    uint64_t useful = 4 * side_positions(material) + 32 * MIB;
    budget_bytes = budget_bytes ? budget_bytes : UINT64_MAX;
    uint64_t spare = budget_bytes > budget.least_bytes ? budget_bytes - budget.least_bytes : 0;
    budget.journal_bytes = spare < useful ? spare : useful;
    return budget;
}
