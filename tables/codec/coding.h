/* How one side to move of a file is cut into blocks and coded. docs/format.md gives the bytes. */
#ifndef SIT_TABLES_CODEC_CODING_H
#define SIT_TABLES_CODEC_CODING_H

#include "tables/codec/jury.h"
#include "tables/codec/model.h"
#include "tables/index/layout.h"
#include "tables/values/rank_vectors.h"
#include "tables/values/stats.h"

enum {
    SIT_MAX_BLOCK_ROWS = 4096,
    SIT_MAX_PREDICTED_ROWS = 1024,
    SIT_MAX_PALETTE_WORDS = 15000,
    SIT_MAX_PLANES = 15,
    SIT_PALETTE_CONTEXTS = 17,
    SIT_MAX_VOTED_SYMBOLS = 255,
    /* Bounds on a block as zstd gives it back, and as the file holds it. */
    SIT_MAX_PLAIN_BYTES = 200 * SIT_MAX_PREDICTED_ROWS,
    SIT_MAX_BLOCK_BYTES = 1 << 20,
    /* A block this short is a symbol for all its positions. */
    SIT_CONSTANT_BLOCK_BYTES = 2
};

/* For blocks of mate delays. */
enum {
    SIT_MAX_DELAY_BLOCK_BITS = 14,
    /* A block this small has room for the longest lists. */
    SIT_MIN_DELAY_BLOCK_BITS = 6,
    SIT_MAX_BLOCK_DELAYS = 24000
};

typedef enum {
    /* Version 1's palette, which is read and never written. */
    SIT_BY_OLD_PALETTE,
    /* Each score is guessed from one neighbour, and zstd codes the corrections. For distances that
     * must decode fast, or that have too many symbols for a vote. */
    SIT_BY_PREDICTION,
    /* Each row is one of a few distinct rows. For results, and for distances that are rare. */
    SIT_BY_PALETTE,
    /* Each score is guessed by a vote of its neighbours. For distances. */
    SIT_BY_VOTE,
    /* Each position has a list, and not one score: tables/codec/delays.h. Only for DTH. */
    SIT_BY_DELAYS
} sit_method;

/* Scores that are 2 to the power `stride_bits` apart. */
typedef struct {
    int first, stride_bits, count;
} sit_score_run;

/* Blocks hold symbols, which number the scores of these runs upwards from 0. */
enum { SIT_LOSS_RUN, SIT_DRAW_RUN, SIT_WIN_RUN, SIT_RUNS };

typedef struct {
    bool stored;
    sit_metric metric;
    /* Its scores are wins in as many plies as a mate takes moves, whoever mates. */
    bool lengths_alone;
    sit_method method;
    int block_bits; /* a block has 2 to this power of positions, and lies inside a chunk */
    /* For prediction, a bit for each of the last three axes, from the bit man's up: its neighbours
     * are the nearest squares of the same colour. */
    unsigned same_color_axes;
    bool searches_planes; /* for the writer of a palette: see tables/codec/plane_encoder.h */
    sit_jury jury;        /* for a vote */
    sit_model *model;     /* for a palette or a vote; its header owns it */
    sit_score_run runs[SIT_RUNS];
    int symbols;
    int planes; /* the bits of a symbol */
    /* Its blocks hold slices of a part (tables/index/part_index.h), and its layout has no men. */
    bool of_part;
    sit_layout layout;
} sit_coding;

/* A coding in the standard order of men, for a side with these statistics. */
sit_coding sit_coding_for(sit_material material, sit_metric metric, const sit_stats *stats);

/* The same for a file that leaves results. With `has_cursed`, that score stands for no mate. */
sit_coding sit_coding_for_lengths(sit_material material, sit_metric metric, const sit_stats *stats,
                                  bool has_cursed);

/* A coding of DTH. Its symbols are extra moves, which read as the scores of losses in that many. */
sit_coding sit_coding_for_delays(const sit_layout *layout, int block_bits);

/* A coding by palette for a side of a part, with these runs. */
sit_coding sit_coding_for_part(sit_metric metric, bool lengths_alone,
                               const sit_score_run runs[SIT_RUNS]);

/* Adds a score to a run, which has its stride. */
void sit_run_include(sit_score_run *run, int score);

/* Sets the method, with the largest blocks that it allows. */
void sit_coding_set_method(sit_coding *coding, sit_method method);

void sit_coding_put(const sit_coding *coding, sit_buffer *out);
/* If the reader has not failed, a model that is wanted and is not there means that memory is short.
 */
sit_coding sit_coding_get(sit_reader *in, sit_material material, sit_metric metric);

/* Those of its model, or 0 if it has none. */
int sit_coding_contexts(const sit_coding *coding);

static inline bool sit_has_palette(const sit_coding *coding) {
    return coding->method == SIT_BY_PALETTE || coding->method == SIT_BY_OLD_PALETTE;
}

static inline uint32_t sit_chunk_blocks(const sit_coding *coding) {
    return (uint32_t)(sit_chunk_positions(&coding->layout) >> coding->block_bits);
}

static inline size_t sit_block_rows(const sit_coding *coding) {
    return (size_t)1 << (coding->block_bits - 6);
}

/* For each row of a side's block, the positions that the file must answer for. */
void sit_block_stored(const sit_coding *coding, sit_color side, uint32_t block,
                      uint64_t stored[SIT_MAX_BLOCK_ROWS]);

/* `symbol` must be below the coding's count. */
static inline sit_score sit_symbol_score(const sit_coding *coding, int symbol) {
    int losses = coding->runs[SIT_LOSS_RUN].count;
    int draws = coding->runs[SIT_DRAW_RUN].count;
    int past_losses = symbol >= losses;
    int past_draws = symbol >= losses + draws;
    const sit_score_run *run = &coding->runs[past_losses + past_draws];
    symbol -= past_losses * losses + past_draws * draws;
    return (sit_score)(run->first + (symbol << run->stride_bits));
}

#endif
