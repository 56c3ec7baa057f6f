/* A pass has two kinds of moment: while it solves, when it holds the bitmaps or the solver for
 * parts, and while it reads or writes, when it holds its sources and the chunks that wait to be
 * written. The peak is the greater.
 *
 * Invariants:
 * - `least_bytes` is the peak with the fewest leaders, and everything on disk that can be. It does
 *   not depend on the budget.
 * - Up to a quarter of what the budget has beyond that goes to more leaders. The rest goes, in this
 *   order, to the sources, the bitmaps, the layers and the journals. A solve by parts has up to
 * half of the journals' share. Sources and layers fit whole or not at all.
 * - `peak_bytes` is within the budget whenever `least_bytes` is. */
#include "gen/solve/budget.h"

#include "gen/bulk/fresh.h"
#include "gen/solve/bitmaps.h"
#include "gen/solve/delays.h"
#include "gen/solve/layers.h"
#include "gen/solve/sources.h"

#define MIB ((uint64_t)1 << 20)

/* In bytes for each position of a chunk, with one side to move. */
enum {
    /* Coded and waiting to be written. */
    CODED_SCORE_BYTES = 1,
    CODED_DELAY_BYTES = 12,
    /* In the journals of all but the most intricate endings, which spill a little. */
    JOURNAL_SCORE_BYTES = 4,
    JOURNAL_DELAY_BYTES = 18,
    /* In the scores and journals of a solve by parts. */
    PARTS_BYTES = 4,
    /* In a leader's journal pages beyond the budget: a chunk's exits twice over, or one ply of a
     * tile. */
    LEADER_JOURNAL_BYTES = 10
};

/* For each slice of the ending, in the lists of its blocks and spills. */
enum { LIST_BYTES = 16, DELAY_LIST_BYTES = 32 };

#define THREAD_BYTES (10 * MIB)  /* its stack, and the codecs' state */
#define PROGRAM_BYTES (24 * MIB) /* with the huge pages that are only partly used */
#define PROBER_BYTES (4 * MIB)   /* beside its cache */
#define PAGE_SLAB_BYTES (32 * MIB)

/* A layout has an axis for each man but the kings. */
enum { FIVE_MEN_AXES = 3, SIX_MEN_AXES = 4 };

uint32_t sit_batch_chunks(const sit_layout *layout, uint32_t first, int leaders) {
    /* Larger chunks take more memory while they wait to be written. */
    uint32_t each = layout->axes < SIX_MEN_AXES ? 64 : layout->axes == SIX_MEN_AXES ? 8 : 2;
    uint32_t batch = (uint32_t)leaders * each;
    return batch < layout->chunks - first ? batch : layout->chunks - first;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* What each leader holds from a pass's start to its end. */
static uint64_t leader_bytes(const sit_layout *layout) {
    return sit_leader_room_bytes(layout) + sit_exact_leader_bytes(layout) +
           LEADER_JOURNAL_BYTES * sit_chunk_positions(layout);
}

/* Helpers share in no pass that builds on DTM or recodes. A sweep has a section for each chunk of a
 * tile at most, so a leader keeps no more threads busy than that. */
static int fewest_leaders(bool is_helped, int threads) {
    return is_helped ? (threads + SIT_TILE_CHUNKS - 1) / SIT_TILE_CHUNKS : threads;
}

/* Records by slot come to every chunk's journal in turn, so each must hold enough to be worth a
 * write. */
static uint64_t least_slot_journal_bytes(const sit_layout *layout) {
    uint64_t pages = layout->axes < FIVE_MEN_AXES ? 1 : layout->axes < SIX_MEN_AXES ? 4 : 32;
    return 2 * (uint64_t)layout->chunks * pages * sizeof(sit_page);
}

/* What else a pass holds for as long, whatever the budget. */
static uint64_t fixed_bytes(const sit_rules *rules, const sit_layout *layout, sit_metric metric,
                            bool by_slot, int threads) {
    uint64_t slices = (uint64_t)layout->chunks * sit_chunk_slices(layout);
    uint64_t thread = sizeof(sit_scratch) + sit_exact_worker_bytes(layout) + THREAD_BYTES;
    uint64_t shared = PROGRAM_BYTES + slices * LIST_BYTES;
    if (by_slot)
        shared += sit_chunk_positions(layout) * sizeof(uint32_t) + least_slot_journal_bytes(layout);
    if (metric == SIT_DTH) {
        thread += (by_slot ? 0 : sit_layer_arrays_worker_bytes(layout)) +
                  2 * sit_delays_worker_bytes(layout);
        shared += (by_slot ? sit_delay_counts_bytes(layout) : sit_layers_summary_bytes(layout)) +
                  slices * DELAY_LIST_BYTES;
    } else if (rules->exact_forces || sit_pass_builds_on_dtm(rules, layout->material, metric)) {
        shared += sit_fresh_cache_bytes(layout->material) + PROBER_BYTES;
    }
    return (uint64_t)threads * thread + shared;
}

/* The winner's open positions are read at every ply and the journals about once, so bitmaps come
 * first. But journals with no memory at all would go to disk in crumbs, so they get an eighth of
 * the room, up to a small share of the bitmaps' size. */
static sit_store_shape share_with_journals(const sit_layout *layout, uint64_t room) {
    enum { SHARE_OF_ROOM = 8, SHARE_OF_BITMAPS = 32 };
    sit_store_shape open = sit_bitmaps_shape(layout, room);
    if (open.resident_chunks == open.chunks)
        return open;
    uint64_t all_bitmaps = sit_store_disk_bytes(sit_bitmaps_shape(layout, 0));
    return sit_bitmaps_shape(layout,
                             room - least(room / SHARE_OF_ROOM, all_bitmaps / SHARE_OF_BITMAPS));
}

/* What a pass holds at its two kinds of moment, beside its fixed bytes and its journals. */
typedef struct {
    uint64_t solving; /* the bitmaps, or the solver for parts */
    uint64_t waiting; /* while it writes */
    uint64_t sources; /* then too, and all the time if it keeps them */
    bool keeps_sources;
} holding;

static uint64_t kept_bytes(holding held) { return held.keeps_sources ? held.sources : 0; }

static uint64_t peak_of(holding held) {
    return most(held.solving + kept_bytes(held), held.waiting + held.sources);
}

static uint64_t waiting_bytes(const sit_layout *layout, bool layered, int leaders) {
    return sit_chunk_positions(layout) * sit_batch_chunks(layout, 0, leaders) *
           (layered ? CODED_DELAY_BYTES : CODED_SCORE_BYTES);
}

/* A solve by parts of under six men leaves the pass all the small tables that it has loaded. */
static sit_footprint sources_of(sit_origin origin, bool recodes, bool by_slot, int threads) {
    if (by_slot && sit_material_men(origin.material) - 2 < SIX_MEN_AXES)
        return sit_footprint_of_exits(origin, threads);
    return recodes || by_slot
               ? sit_footprint_of(origin, recodes, threads)
               : sit_sources_footprint(origin.rules, origin.material, origin.metric, threads);
}

/* The solver for parts is gone before anything touches the room for chunks. */
static uint64_t beyond_chunk_room(uint64_t solver_bytes, const sit_layout *layout, bool layered,
                                  int leaders) {
    uint64_t each = leader_bytes(layout) + (layered ? 2 * sit_delays_worker_bytes(layout) : 0);
    return solver_bytes - least(solver_bytes, (uint64_t)leaders * each);
}

/* `solver_bytes` is 0 unless the values come by slot. */
static sit_budget spend(sit_origin origin, bool recodes, uint64_t solver_bytes, int threads,
                        uint64_t budget_bytes) {
    const sit_rules *rules = origin.rules;
    sit_material material = origin.material;
    sit_metric metric = origin.metric;
    bool by_slot = solver_bytes != 0;
    sit_layout layout;
    sit_layout_init(&layout, material);
    bool layered = metric == SIT_DTH;
    bool is_helped = !recodes && !sit_pass_builds_on_dtm(rules, material, metric);
    bool sweeps = is_helped && !by_slot;
    sit_footprint sources = sources_of(origin, recodes, by_slot, threads);
    /* The sources of four men are too small to be worth a file. */
    uint64_t movable_bytes = layout.axes < FIVE_MEN_AXES ? 0 : sources.held_bytes;
    int leaders = fewest_leaders(is_helped, threads);
    holding held = {.solving = sweeps ? sit_bitmaps_bytes(&layout, sit_bitmaps_shape(&layout, 0))
                                      : beyond_chunk_room(solver_bytes, &layout, layered, leaders),
                    .waiting = waiting_bytes(&layout, layered, leaders),
                    .sources = sources.working_bytes + sources.held_bytes - movable_bytes,
                    .keeps_sources = layout.axes < SIX_MEN_AXES};
    uint64_t fixed = fixed_bytes(rules, &layout, metric, by_slot, threads) +
                     (uint64_t)leaders * leader_bytes(&layout);
    sit_budget budget = {.least_bytes = fixed + peak_of(held), .keeps_sources = held.keeps_sources};
    uint64_t room = most(budget_bytes ? budget_bytes : UINT64_MAX, budget.least_bytes);

    enum { LEADERS_SHARE_OF_ROOM = 4 };
    uint64_t more = least((uint64_t)(threads - leaders),
                          (room - budget.least_bytes) / LEADERS_SHARE_OF_ROOM /
                              (leader_bytes(&layout) + waiting_bytes(&layout, layered, 1)));
    budget.leaders = leaders + (int)more;
    held.waiting = waiting_bytes(&layout, layered, budget.leaders);
    fixed += more * leader_bytes(&layout);
    room -= fixed;

    held.sources += movable_bytes;
    if (peak_of(held) > room) {
        held.sources -= movable_bytes;
        budget.sources_disk_bytes = movable_bytes;
    }
    if (sweeps) {
        budget.bitmaps = share_with_journals(&layout, room - kept_bytes(held));
        held.solving = sit_bitmaps_bytes(&layout, budget.bitmaps);
    }
    uint64_t spent = peak_of(held);
    uint64_t layers_bytes = layered && !recodes && !by_slot ? sit_layer_arrays_bytes(&layout) : 0;
    if (layers_bytes <= room - spent)
        spent += layers_bytes;
    else
        budget.layers_disk_bytes = layers_bytes;
    uint64_t useful = sit_chunk_positions(&layout) * layout.chunks *
                          (layered ? JOURNAL_DELAY_BYTES : JOURNAL_SCORE_BYTES) +
                      PAGE_SLAB_BYTES;
    budget.journal_bytes = recodes ? 0 : least(room - spent, useful);
    budget.peak_bytes = fixed + spent + budget.journal_bytes;
    if (by_slot) {
        budget.parts_bytes =
            least(budget.journal_bytes / 2,
                  sit_chunk_positions(&layout) * layout.chunks * PARTS_BYTES + PAGE_SLAB_BYTES);
        budget.journal_bytes += least_slot_journal_bytes(&layout) - budget.parts_bytes;
    }
    return budget;
}

sit_budget sit_pass_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                           int threads, uint64_t budget_bytes) {
    return spend((sit_origin){rules, material, metric}, false, 0, threads, budget_bytes);
}

sit_budget sit_budget_by_slot(sit_origin origin, uint64_t solver_bytes, int threads,
                              uint64_t budget_bytes) {
    return spend(origin, false, solver_bytes, threads, budget_bytes);
}

sit_budget sit_recoding_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                               int threads, uint64_t budget_bytes) {
    return spend((sit_origin){rules, material, metric}, true, 0, threads, budget_bytes);
}
