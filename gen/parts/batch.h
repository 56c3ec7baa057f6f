/* Solving some parts of one ending side by side. None leads to another, and together they are large
 * enough to keep every thread busy, whatever their own size.
 *
 *   exits.h    writes what the zeroing moves are worth into the `exits` journals,
 *   retro.h    works backwards from the mates and the exits, into the `solved` journals,
 *   results.h  turns those into scores.
 *
 * Two kinds of solve build on the parts' own DTM, and take the place of those three: layers.h for
 * DTH, and counted.h for the results of a counted ending.
 *
 * Each works a group of slices at a time and writes only that group's data, marks apart, so nothing
 * depends on the number of threads. Every part starts a new group. */
#ifndef SIT_GEN_PARTS_BATCH_H
#define SIT_GEN_PARTS_BATCH_H

#include "gen/machine/pool.h"
#include "gen/parts/scores.h"
#include "gen/store/by_ply.h"
#include "gen/store/by_slice.h"

/* An exit, and the scores after it; NULL where only the kings are left. */
typedef struct {
    sit_part_exit move;
    const sit_part_scores *after;
    bool mirrored;   /* they are those of the mirror image */
    int limit_plies; /* as in sit_score_of_exit() */
} sit_scored_exit;

typedef struct {
    sit_part_index index;
    uint32_t first_group;
    int exit_count[2]; /* by side to move */
    sit_scored_exit *exits[2];
    /* By side to move, for what builds on them: the part's DTM while a count runs, and the fastest
     * mates that the move rule allows from a halfmove clock of 0. */
    const sit_part_scores *own_dtm[2], *own_fastest[2];
    bool may_leave_side; /* see gen/parts/sides.h */
    /* That side's positions that an exit wins, counted until they are enough to leave it. */
    _Atomic uint64_t won_by_exits;
} sit_batch_part;

/* One thread's working memory. */
typedef struct {
    sit_slice_exits exits;
    sit_region region;
    sit_by_slice by_slice;
    sit_by_ply by_ply;
    uint64_t exit_records[2][2][SIT_CURSED_PLY + 1]; /* by side to move, outcome and ply */
    sit_spill_io io;
    sit_sorted_slice sorted;
    _Alignas(64) uint64_t won[SIT_GROUP_SLICES][64]; /* what a sweep has found in a group */
} sit_batch_worker;

/* What the retrograde analysis keeps for a group, on a cache line of its own. */
typedef struct {
    /* By the latest sweep, until they are added up. The last is an index within the group. */
    _Alignas(64) uint32_t found_slices;
    uint32_t found_positions, first_found;
    uint64_t unjournaled; /* the slices with wins that no journal has yet */
} sit_swept_group;

/* What a sweep of each outcome looks at. Wins have marks for even and odd plies. */
enum { SIT_LOSS_MARKS = 2, SIT_MARK_SETS };

typedef struct {
    /* The caller's to fill, and the rest zeros. What they point to must outlive the batch. */
    const sit_rules *rules;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_page_store *pages;

    sit_batch_worker **workers;
    sit_region room; /* for all that has a size in groups */

    /* From sit_batch_start() on. */
    sit_material material;
    sit_metric metric; /* any but DTZ, which comes from solving for WDL */
    sit_batch_part *parts;
    size_t count;
    uint32_t groups, slices;        /* the slices without those that only fill a group */
    const sit_batch_part **part_of; /* by group */
    sit_piece_squares *pieces;      /* by slice */
    /* By side to move: the positions that are not yet lost, and that no exit saves any longer. */
    sit_bitmap unsaved[2];
    uint64_t *cornered;                 /* the loser's `piece_rows`, as in sit_group_sweep */
    sit_neighbour_slices neighbours[2]; /* by side to move */
    sit_bitboard *cross;
    sit_bitmap not_won; /* the winner's legal positions that are not yet won */
    sit_bitmap lost[2]; /* what the latest even and odd plies found */
    uint64_t *won_rows; /* by slice, the rows of the latest wins */
    sit_swept_group *swept;
    sit_marks marks[SIT_MARK_SETS];
    sit_cursor *next_exit[2]; /* by outcome and group */
    sit_part_layer layer;     /* for DTH, in place of the bitmaps */
    /* An exit that wins is marked with the ply of that win, and a position whose exits all lose
     * with the ply before which it cannot be lost. */
    sit_journals exits, solved;
} sit_batch;

/* Close it even if this fails. */
sit_status sit_batch_open(sit_batch *batch, sit_error *error);
void sit_batch_close(sit_batch *batch);

/* The memory that so many groups of an ending take beside their journals and scores, and that a
 * thread takes. */
uint64_t sit_batch_bytes(sit_material material, sit_metric metric, uint32_t groups);
uint64_t sit_batch_worker_bytes(void);

/* Takes the next parts, with their index and exits, in place of the last. Journals of over
 * `journal_bytes` go to nameless files at `work_path`. */
sit_status sit_batch_start(sit_batch *batch, sit_metric metric, sit_batch_part *parts, size_t count,
                           uint64_t journal_bytes, const char *work_path, sit_error *error);

/* A group's slices, as its part numbers them. */
typedef struct {
    const sit_batch_part *part;
    uint32_t first, count;
} sit_group;

static inline sit_group sit_batch_group(const sit_batch *batch, uint32_t group) {
    const sit_batch_part *part = batch->part_of[group];
    uint32_t own = group - part->first_group;
    return (sit_group){part, own * SIT_GROUP_SLICES, sit_group_slices(&part->index, own)};
}

#endif
