#include "gen/solve/memory.h"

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

/* What captures by `side` need loaded, counting an ending once for each way to reach it. */
static uint64_t capture_source_bytes(sit_material material, sit_color side) {
    uint64_t bytes = 0;
    for (sit_piece victim = SIT_ROOK; victim < SIT_PIECE_KINDS; victim++) {
        sit_material after = material;
        if (after.men[!side][victim]-- > 0 && sit_material_men(after) > 2)
            bytes += side_positions(after) * sizeof(sit_score) +
                     capture_source_bytes(after, sit_opponent(side));
    }
    return bytes;
}

static uint64_t source_bytes(sit_material material) {
    uint64_t bytes = 0;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        bytes += capture_source_bytes(material, side);
        if (sit_material_can_promote(material, side))
            bytes +=
                capture_source_bytes(sit_material_promoted(material, side), sit_opponent(side));
    }
    return bytes;
}

sit_memory_plan sit_plan_memory(sit_material material, sit_metric metric, int threads,
                                uint64_t budget_bytes) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    uint64_t chunk = sit_chunk_positions(&layout);
    uint64_t slices = (uint64_t)layout.chunks * sit_chunk_slices(&layout);
    /* DTM finds losses at even plies only, and leaves one bitmap untouched. */
    uint64_t bitmaps = slices * sizeof(uint64_t) * (64 * (metric == SIT_DTM ? 3 : 4) + 5);
    uint64_t sources = source_bytes(material);
    /* A thread has its scratch chunks and views, zstd's state, and journal pages beyond the budget:
     * a chunk's exits twice over, or one ply of a tile. */
    uint64_t scratch = (uint64_t)threads * (14 * MIB + 20 * chunk);
    uint64_t coded = chunk * sit_batch_chunks(&layout, 0, threads);
    /* The program, huge pages that are only partly used, and the lists of blocks and spills. */
    uint64_t rest = 24 * MIB + slices * 16;

    sit_memory_plan plan = {.keeps_sources = layout.axes < 4};
    uint64_t solving = bitmaps + (plan.keeps_sources ? sources : 0);
    plan.least_bytes = scratch + rest + (solving > sources + coded ? solving : sources + coded);
    /* Enough for all but the most intricate endings, which spill a little. */
    uint64_t useful = 4 * side_positions(material) + 32 * MIB;
    budget_bytes = budget_bytes ? budget_bytes : UINT64_MAX;
    uint64_t spare = budget_bytes > plan.least_bytes ? budget_bytes - plan.least_bytes : 0;
    plan.journal_bytes = spare < useful ? spare : useful;
    return plan;
}
