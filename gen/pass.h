/* One solve of an ending, from its dependencies' files to its own. The steps, in order:
 *
 *   sources.h  loads the endings that captures and promotions lead to,
 *   exits.h    writes what those moves are worth into the `exits` journals,
 *   solver.h   works backwards from the mates and the exits, into the `solved` journals,
 *   emit.h     turns those into files.
 *
 * Every step works a chunk at a time and writes only that chunk's data, so nothing depends on the
 * number of threads. */
#ifndef SIT_GEN_PASS_H
#define SIT_GEN_PASS_H

#include "gen/generate.h"
#include "gen/journal.h"
#include "gen/kernels.h"
#include "gen/pool.h"
#include "gen/region.h"
#include "tables/encoder.h"
#include "tables/table.h"

/* What a journal holds of a side's positions. */
typedef enum { SIT_WINS, SIT_LOSSES } sit_outcome;

static inline sit_score sit_outcome_score(sit_outcome outcome, int ply) {
    return (sit_score)(outcome == SIT_WINS ? sit_win_in(ply) : sit_loss_in(ply));
}

enum { SIT_MAX_CAPTURES = SIT_MAX_AXES * (8 + SIT_MAX_AXES), SIT_SCRATCH_CHUNKS = 4 };

/* One thread's working memory. */
typedef struct {
    sit_region region;
    sit_decoder *decoder;
    sit_encoder *encoder;
    sit_score *chunk[SIT_SCRATCH_CHUNKS];
    sit_score *views; /* room for the views of a chunk's captures */
    uint64_t *rows;   /* a word for each slice of a chunk */
    /* By side to move: placements for each score, times sit_layout_duplicates(). */
    uint64_t placements[2][SIT_SCORE_TOP + 1];
    uint64_t legal[2];
    /* By side to move and outcome: the plies at which this thread has written exits. */
    bool exit_at[2][2][SIT_CURSED_PLY + 1];
    sit_sorted_slice sorted;
} sit_scratch;

typedef struct sit_source sit_source;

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
    /* By side to move, outcome and chunk. An exit that wins is marked with the ply of that win.
     * Among the losses are all positions that no exit saves, marked with the ply before which they
     * cannot be lost: 0 if there is no exit at all. */
    sit_journal *exits[2][2];
    sit_journal *solved[2][2];
} sit_pass;

/* The fields above `frame` are the caller's to fill. Close the pass even if this fails. */
sit_status sit_pass_open(sit_pass *pass, sit_error *error);
void sit_pass_close(sit_pass *pass);

/* `done` is the share of this stage. */
void sit_pass_report(const sit_pass *pass, sit_stage stage, double done);

#endif
