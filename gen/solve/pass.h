/* One solve of an ending, from its dependencies' files to its own. The phases, in order:
 *
 *   sources.h  loads the endings that captures lead to,
 *   exits.h    writes what those moves are worth into the `exits` journals,
 *   solver.h   works backwards from the mates and the exits, into the `solved` journals,
 *   emit.h     turns those into files.
 *
 * Two kinds of pass build on the ending's own DTM, and take the place of the first three phases:
 * layers.h for DTH, and counted.h for some results. They save no checkpoint.
 *
 * Those phases know nothing of pawns. An ending that has any is solved by parts in place of the
 * first three (gen/parts/into_whole.h), and its values come as by_slot.h says.
 *
 * Every phase works a chunk at a time and writes only that chunk's data, so nothing depends on the
 * number of threads. Room for a chunk is what costs memory, so only the budget's leaders have it,
 * and take chunks. The other threads help them with sections, whose results are put together in
 * order. */
#ifndef SIT_GEN_SOLVE_PASS_H
#define SIT_GEN_SOLVE_PASS_H

#include "gen/bulk/exact.h"
#include "gen/solve/layer_arrays.h"
#include "gen/solve/options.h"
#include "gen/solve/tiles.h"
#include "gen/store/by_slice.h"
#include "gen/store/checkpoint.h"
#include "tables/codec/encoder.h"
#include "tables/file/table.h"

typedef enum { SIT_FINDING_EXITS, SIT_SOLVING, SIT_EMITTING } sit_pass_phase;

enum { SIT_SCRATCH_CHUNKS = 4 };

/* What one thread has counted. */
typedef struct {
    /* By side to move: placements for each score, times sit_layout_duplicates(). */
    uint64_t placements[2][SIT_SCORE_TOP + 1];
    uint64_t legal[2];
    /* By side to move and outcome: how many records of exits there are at each ply. */
    uint64_t exits[2][2][SIT_CURSED_PLY + 1];
} sit_counts;

/* How the pass spends its memory: see gen/solve/budget.h. */
typedef struct {
    uint64_t least_bytes;   /* with all on disk that can be */
    uint64_t peak_bytes;    /* within the budget, if the least is */
    uint64_t journal_bytes; /* that stay in memory; the rest is spilled */
    uint64_t parts_bytes;   /* for the journals and scores of a solve by parts */
    int leaders;            /* the threads that have room for a chunk: see sit_pool_lead() */
    /* Whether the endings that captures lead to stay loaded during the solve, or are loaded again.
     */
    bool keeps_sources;
    uint64_t sources_disk_bytes; /* 0 if they are in memory */
    uint64_t layers_disk_bytes;  /* likewise, for DTH */
    sit_store_shape bitmaps;     /* no chunks in a pass that does not sweep */
} sit_budget;

/* One thread's working memory. */
typedef struct {
    sit_region region;
    int worker;
    sit_encoder *encoder;
    sit_score *chunk[SIT_SCRATCH_CHUNKS]; /* only a leader's; a sweep has its band here */
    sit_chunk_delays delays;
    sit_counts counts;
    sit_spill_io io;
    sit_by_slice by_slice;
    sit_sorted_slice sorted;
} sit_scratch;

typedef struct {
    const sit_generate_options *options;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_page_store *pages;

    sit_material material;
    /* Any but DTZ. For WDL every exit is a mate in one, which under a move rule makes distances
     * DTZ. */
    sit_metric metric;
    unsigned files;      /* the metrics to write */
    bool recodes;        /* see gen/solve/recode.h */
    double first, share; /* where this pass lies in the ending's progress */

    sit_geometry *geometry;
    sit_budget budget;
    char nameless_path[SIT_WORK_PATH_BYTES]; /* for what the budget puts on disk */
    sit_scratch **scratch;                   /* by worker */
    sit_spill_io **io;                       /* of each scratch */
    sit_exact sources;
    sit_table *finished; /* the file that is recoded */
    /* An exit that wins is marked with the ply of that win.
     * Among the losses are all positions that no exit saves, marked with the ply before which they
     * cannot be lost: 0 if there is no exit at all. */
    sit_journals exits;
    sit_journals solved;
    /* NULL, or for an ending that is solved by parts, each slot's index in a chunk. So many slots
     * at the start make up whole rows, 64 at a time. */
    uint32_t *slot_indices;
    uint32_t slots_in_rows;
    sit_layer_arrays layers;
    int delay_block_bits; /* for white's side of DTH */
    sit_checkpoint *checkpoint;
    sit_pass_phase first_phase; /* the one that a checkpoint goes on from */
    sit_reader first_state;
} sit_pass;

static inline bool sit_pass_builds_on_dtm(const sit_rules *rules, sit_material material,
                                          sit_metric metric) {
    return metric == SIT_DTH || (metric == SIT_WDL && sit_rules_count_row(rules, material));
}

/* The fields above `geometry` are the caller's to fill, and the rest zeros. It loads the pass's
 * checkpoint if there is one. Close the pass even if this fails. */
sit_status sit_pass_open(sit_pass *pass, const sit_budget *budget, sit_error *error);
void sit_pass_close(sit_pass *pass);
/* What a leader's scratch has beyond its struct. */
size_t sit_leader_room_bytes(const sit_layout *layout);

/* Runs a task that takes a leader's room. */
static inline sit_status sit_pass_lead(const sit_pass *pass, uint32_t items, sit_task *task,
                                       void *context, sit_error *error) {
    return sit_pool_lead(pass->pool, pass->budget.leaders, items, task, context, error);
}

/* Into how many sections a leader cuts so many things: one if nobody helps. */
uint32_t sit_pass_sections(const sit_pass *pass, uint32_t things);

/* What the journals have written to work files, and the room that bitmaps or layers took there. */
uint64_t sit_pass_spilled_bytes(const sit_pass *pass);

/* Moves every thread's counts to the first's, and returns those. */
sit_counts *sit_pass_gather_counts(const sit_pass *pass);

/* What `phase` saved in the checkpoint that was loaded; no bytes if another phase saved it. */
sit_reader sit_pass_saved_state(const sit_pass *pass, sit_pass_phase phase);
/* Saves a checkpoint of the journals, the counts and these. See sit_checkpoint_save(). */
sit_status sit_pass_save(const sit_pass *pass, sit_pass_phase phase, const sit_buffer *state,
                         sit_chunk_store *const *stores, sit_error *error);
/* Frees the disk of the exits. That takes a new checkpoint, if there is one. */
sit_status sit_pass_end_solving(const sit_pass *pass, sit_error *error);

/* `done` is the share of this stage. */
void sit_pass_report(const sit_pass *pass, sit_stage stage, double done);

#endif
