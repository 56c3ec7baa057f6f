/* One solve of an ending, from its dependencies' files to its own. The steps, in order:
 *
 *   sources.h  loads the endings that captures and promotions lead to,
 *   exits.h    writes what those moves are worth into the `exits` journals,
 *   solver.h   works backwards from the mates and the exits, into the `solved` journals,
 *   emit.h     turns those into files.
 *
 * Every step works a chunk at a time and writes only that chunk's data, so nothing depends on the
 * number of threads. */
#ifndef SIT_GEN_SOLVE_PASS_H
#define SIT_GEN_SOLVE_PASS_H

#include "gen/jobs/generate.h"
#include "gen/kernels/kernels.h"
#include "gen/machine/pool.h"
#include "gen/machine/region.h"
#include "gen/solve/tiles.h"
#include "gen/store/journal.h"
#include "tables/codec/encoder.h"
#include "tables/file/table.h"

/* What a journal holds of a side's positions. */
typedef enum { SIT_WINS, SIT_LOSSES } sit_outcome;

static inline sit_score sit_outcome_score(sit_outcome outcome, int ply) {
    return (sit_score)(outcome == SIT_WINS ? sit_win_in(ply) : sit_loss_in(ply));
}

enum { SIT_MAX_CAPTURES = SIT_MAX_AXES * (8 + SIT_MAX_AXES), SIT_SCRATCH_CHUNKS = 4 };

/* What one thread has counted. */
typedef struct {
    /* By side to move: placements for each score, times sit_layout_duplicates(). */
    uint64_t placements[2][SIT_SCORE_TOP + 1];
    uint64_t legal[2];
    /* By side to move and outcome: how many records of exits there are at each ply. */
    uint64_t exits[2][2][SIT_CURSED_PLY + 1];
} sit_counts;

/* One thread's working memory. */
typedef struct {
    sit_region region;
    sit_decoder *decoder;
    sit_encoder *encoder;
    sit_score *chunk[SIT_SCRATCH_CHUNKS];
    sit_score *views; /* room for the views of a chunk's captures */
    uint64_t *rows;   /* a word for each slice of a tile */
    sit_counts counts;
    sit_spill_io io;
    sit_sorted_slice sorted;
} sit_scratch;

typedef struct {
    sit_journal *of[2][2]; /* by side to move, outcome and chunk */
    sit_spill *spill;
} sit_journals;

typedef struct sit_source sit_source;
typedef struct sit_checkpoint sit_checkpoint;

typedef struct {
    const sit_generate_options *options;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_page_store *pages;

    sit_material material;
    /* DTM, or WDL: every exit is then a mate in one, which under a move rule makes distances DTZ.
     */
    sit_metric metric;
    unsigned files;      /* the metrics to write */
    double first, share; /* where this pass lies in the ending's progress */

    sit_frame *frame;
    sit_scratch **scratch; /* by worker */
    sit_source *sources;
    /* An exit that wins is marked with the ply of that win.
     * Among the losses are all positions that no exit saves, marked with the ply before which they
     * cannot be lost: 0 if there is no exit at all. */
    sit_journals exits;
    sit_journals solved;
    sit_checkpoint *checkpoint;
} sit_pass;

/* The fields above `frame` are the caller's to fill. Close the pass even if this fails. */
sit_status sit_pass_open(sit_pass *pass, sit_error *error);
void sit_pass_close(sit_pass *pass);

/* Moves every thread's counts to the first's, and returns those. */
sit_counts *sit_pass_gather_counts(const sit_pass *pass);

/* Moves one of these journals to disk. A failure is left in `io`. */
void sit_journals_spill(const sit_pass *pass, const sit_journals *journals, sit_journal *journal,
                        sit_spill_io *io);

/* Ends a task that has added to one of these journals, by keeping it within the memory budget. */
void sit_pass_settle(const sit_pass *pass, sit_scratch *scratch, const sit_journals *journals,
                     sit_color side, sit_outcome outcome, uint32_t chunk);

static inline sit_cursor sit_journals_start(const sit_journals *journals, sit_color side,
                                            sit_outcome outcome, uint32_t chunk) {
    return sit_journal_start(&journals->of[side][outcome][chunk], journals->spill);
}

/* `done` is the share of this stage. */
void sit_pass_report(const sit_pass *pass, sit_stage stage, double done);

#endif
