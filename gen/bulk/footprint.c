#include "gen/bulk/footprint.h"

#include "gen/bulk/loaded_table.h"

/* More than an ending of eight men leads to. */
enum { MOST_SEEN = 2048 };

typedef struct {
    const sit_rules *rules;
    int threads;
    sit_footprint total;
    int count;
    sit_source seen[MOST_SEEN];
    bool held[MOST_SEEN];
} walk;

static void visit(walk *all, sit_source source, bool held);

static void visit_captures(walk *all, sit_origin origin, sit_color side) {
    sit_source sources[SIT_PIECE_KINDS];
    for (int i = sit_capture_sources(origin, side, sources); i-- > 0;)
        visit(all, sources[i], true);
}

static void visit_exits(walk *all, sit_origin origin, sit_color side) {
    sit_source promoted;
    visit_captures(all, origin, side);
    if (sit_promotion_source(origin, side, &promoted))
        visit(all, promoted, false);
}

static void visit_needs(walk *all, sit_source source, const sit_layout *layout) {
    sit_origin origin = {all->rules, source.material, source.metric};
    if (source.treatment != SIT_AS_FILED) {
        source.treatment = SIT_AS_FILED;
        visit(all, source, false);
        return;
    }
    sit_color stored = source.side;
    if (source.metric == SIT_DTZ ||
        (source.metric != SIT_WDL && !sit_always_stored(source.material, source.side))) {
        all->total.working_bytes +=
            sit_ring_bytes(layout, all->threads) +
            (uint64_t)all->threads * sit_chunk_positions(layout) * sizeof(sit_score);
        visit_exits(all, origin, source.side);
        stored = sit_opponent(source.side);
    }
    if (!sit_rules_count_can_run(all->rules, source.material))
        visit_captures(all, origin, stored);
}

static void visit(walk *all, sit_source source, bool held) {
    int at = 0;
    while (at < all->count && !sit_source_equal(all->seen[at], source))
        at++;
    sit_layout layout;
    sit_layout_init(&layout, source.material);
    if (at == all->count && at < MOST_SEEN) {
        all->seen[all->count++] = source;
        visit_needs(all, source, &layout);
    }
    if (held && at < MOST_SEEN && !all->held[at]) {
        all->held[at] = true;
        all->total.held_bytes += sit_store_memory_bytes(sit_held_shape(&layout, false));
    }
}

sit_footprint sit_footprint_of(sit_origin origin, bool own, int threads) {
    walk all = {.rules = origin.rules, .threads = threads};
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        visit_captures(&all, origin, side);
        if (own)
            visit(&all, sit_source_of(origin, origin.material, side), false);
    }
    return all.total;
}

sit_footprint sit_footprint_of_source(const sit_rules *rules, sit_source source, int threads) {
    walk all = {.rules = rules, .threads = threads};
    visit(&all, source, false);
    return all.total;
}

sit_footprint sit_footprint_of_exits(sit_origin origin, int threads) {
    walk all = {.rules = origin.rules, .threads = threads};
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        visit_exits(&all, origin, side);
    return all.total;
}
