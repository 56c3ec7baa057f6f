/* What the kernels for parts work on. tables/index/part_index.h has the numbering. */
#ifndef SIT_GEN_KERNELS_PART_KERNELS_H
#define SIT_GEN_KERNELS_PART_KERNELS_H

#include "gen/kernels/narrow.h"
#include "tables/index/part_index.h"
#include "tables/values/score.h"

#include <stdatomic.h>

/* The rows of a slice that have something other than draws. */
typedef struct {
    uint64_t rows;
    sit_score *scores; /* 64 for each of `rows`, one row after another */
} sit_slice_scores;

static inline const sit_score *sit_kept_row(const sit_slice_scores *slice, int row) {
    return slice->scores + 64 * (size_t)sit_count(slice->rows & (sit_bit(row) - 1));
}

/* The same as they lie, narrow or wide. */
typedef struct {
    uint64_t rows;
    const uint8_t *bytes;
    bool is_narrow;
    bool mirrored; /* they are those of the slice's left-right mirror image */
} sit_kept_rows;

/* The zeroing moves of one side from a slice. All zeros before `best` is none. */
typedef struct {
    uint64_t any[64];     /* the places with a legal one */
    uint64_t drawn[64];   /* those with one into a row of draws, which `best` does not show */
    uint64_t rows;        /* where `best` has been written */
    uint64_t narrow_rows; /* where `narrow_best` has, which is merged into that in the end */
    int limit_plies;      /* for the exit in hand, as in sit_score_of_exit() */
    _Alignas(64) sit_score best[SIT_SLICE_POSITIONS];
    uint8_t narrow_best[SIT_SLICE_POSITIONS];
} sit_slice_exits;

/* Where a slice's pieces stand, in the order of the index's digits. */
typedef struct {
    uint8_t square[SIT_MAX_PART_PIECES];
} sit_piece_squares;

/* A set of positions: 64 words for each slice, and for each at least its rows that are not empty.
 */
typedef struct {
    uint64_t *words, *rows;
} sit_bitmap;

/* Some rows of one slice. Parts lie one after another in the bitmaps, and `slice` counts from the
 * start of those. */
typedef struct {
    const sit_part_index *index;
    sit_color mover;
    uint32_t slice;
    sit_piece_squares pieces;
    uint64_t rows;
} sit_part_visit;

/* The slices that the quiet moves of one side's pieces lead to. Every slice has as many slots, so
 * that going through them takes no branch, and the spare ones have a slice that is always empty. */
typedef struct {
    int steps, slides; /* the slots of each kind, in that order */
    uint32_t empty_slice;
    uint32_t *slices;
    uint16_t *ways; /* for each slide, 64 times the square that it leaves, plus its target */
    const sit_bitboard *cross; /* by way, the squares between those */
} sit_neighbour_slices;

/* One group's share of a ply. */
typedef struct {
    sit_color mover;
    uint32_t first, count; /* its slices */
    const sit_neighbour_slices *neighbours;
    sit_bitmap open;     /* the mover's undecided positions */
    const uint64_t *set; /* the words of where its moves lead */
    /* By slice, at least the open rows in which a piece's move can matter. For the loser those have
     * a position that no king's move saves, and finding losses keeps them so. */
    uint64_t *piece_rows;
    /* NULL, or by slice the rows of the set that have just changed. Those that lead there are then
     * looked at too. */
    const uint64_t *changed;
    /* For each of its own slices: the rows to look at, and afterwards those where any is found. */
    uint64_t rows[64];
    /* 64 words for each of those, which get what is found in the lines that are looked at. */
    uint64_t *found;
} sit_group_sweep;

/* The arrays that the layers of gen/parts/layers.h share. */
typedef struct {
    int number; /* of the layer in hand */
    /* A byte for each position. Black's floor is what his captures and his DTM allow. */
    uint8_t *white, *white_dtm, *black, *black_next, *black_floor;
    /* Rows, for each slice: those that the layer before lowered, and those in `black_next`. */
    uint64_t *white_open, *black_open, *white_changed, *black_changed, *black_waiting;
} sit_part_layer;

/* What a later sweep is to look at. Any thread may add to it. */
typedef struct {
    _Atomic uint64_t *rows; /* by slice */
    atomic_bool *any;       /* for each 64 slices */
} sit_marks;

#endif
