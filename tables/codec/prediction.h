/* The guess that the encoder and the decoder both make of a rank of symbols.
 *
 * A position has up to four earlier neighbours, each with one man a step away: the word man along
 * its rank or its file, the bit man along its file, and the last outer man. The guess is the symbol
 * of the neighbour whose step changed least at the other neighbours. */
#ifndef SIT_TABLES_CODEC_PREDICTION_H
#define SIT_TABLES_CODEC_PREDICTION_H

#include "tables/codec/coding.h"

#include <string.h>

enum {
    /* The ranks before a block that a guess may read. They hold symbol 0. */
    SIT_LEAD_RANKS = 96,
    /* A correction is a byte, or this and two more. */
    SIT_LONG_CORRECTION = 255
};

typedef struct {
    sit_rank ranks[SIT_LEAD_RANKS + 8 * SIT_MAX_PREDICTED_ROWS];
} sit_symbol_block;

/* How many ranks back each neighbour is. */
typedef struct {
    ptrdiff_t back[4];
} sit_neighbours;

enum { SIT_WORD_FILE_STEP, SIT_WORD_RANK_STEP, SIT_BIT_STEP, SIT_OUTER_STEP };

static inline sit_neighbours sit_neighbours_of(const sit_coding *coding) {
    unsigned wide = coding->same_color_axes;
    return (sit_neighbours){
        {wide & 2 ? 16 : 8, wide & 2 ? 72 : 64, wide & 1 ? 2 : 1, wide & 4 ? 1024 : 512}};
}

/* The outer man is a neighbour only where that is inside the block. */
static inline bool sit_has_outer_neighbour(sit_neighbours steps, size_t row) {
    return 8 * (ptrdiff_t)row >= steps.back[SIT_OUTER_STEP];
}

#ifdef SIT_HAS_VECTORS
/* `count` is 3 or 4, and a constant. The sums wrap round, which only makes for a poorer guess. */
static SIT_ALWAYS_INLINE sit_rank sit_predict(const sit_rank *at, sit_neighbours steps, int count) {
    sit_rank guess = {0};
    sit_rank least = {0};
    SIT_UNROLL
    for (int step = 0; step < count; step++) {
        sit_unsigned_rank change = {0};
        SIT_UNROLL
        for (int other = 0; other < count; other++) {
            if (other == step)
                continue;
            const sit_rank *beside = at - steps.back[other];
            sit_unsigned_rank gap =
                (sit_unsigned_rank)*beside - (sit_unsigned_rank)beside[-steps.back[step]];
            change += gap * gap;
        }
        sit_rank neighbour = at[-steps.back[step]];
        guess = step ? sit_rank_choose((sit_rank)change < least, neighbour, guess) : neighbour;
        least = step ? sit_rank_min((sit_rank)change, least) : (sit_rank)change;
    }
    return guess;
}
#endif

/* A row with nothing stored repeats its first neighbour. */
static inline void sit_fill_void_row(sit_rank *row, sit_neighbours steps) {
    memcpy(row, row - steps.back[SIT_WORD_FILE_STEP], 8 * sizeof *row);
}

#endif
