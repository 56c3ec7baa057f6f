/* The geometry of one ending as the solver sees it, worked out once. A bitmap of the ending has 64
 * words for each slice, even where a slice has one row, and its slices in chunk order. */
#ifndef SIT_GEN_KERNELS_GEOMETRY_H
#define SIT_GEN_KERNELS_GEOMETRY_H

#include "tables/index/layout.h"

enum { SIT_MAX_CHUNKS = 1806, SIT_MAX_TWINS = 120 };

typedef struct {
    int king[2];
    int weight; /* how many indices of all the kings' placements one of its kept ones stands for */
    /* By colour: where the king's moves lead, sorted by symmetry. */
    int king_moves[2];
    sit_placing after[2][8];
} sit_geometry_chunk;

typedef struct {
    sit_layout layout;
    uint32_t slices; /* in a chunk */
    uint8_t square_image[SIT_SYMMETRIES][64];
    uint8_t row_image[SIT_SYMMETRIES][64];
    sit_bitboard word_man[64]; /* by row: its square, or nothing if there is no word man */
    /* By square, and the file of another on its rank: the squares between; all if they are one. */
    sit_bitboard along_rank[64][8];
    /* By slice: the rows where the like men that are folded stand on rising squares, which are all
     * from one on. Each has `twins` other rows in its chunk, with those men in their other orders.
     */
    const uint64_t *kept_rows;
    int twins;
    uint8_t twin_shift[SIT_MAX_TWINS][SIT_MAX_AXES]; /* where an axis goes in a row's number */
    sit_geometry_chunk chunk[];
} sit_geometry;

/* If it `folds`, the like men on all axes but the last are folded, and the order of the men may be
 * another than the standard. Release it with free(). NULL if memory is short. */
sit_geometry *sit_geometry_new(sit_material material, bool folds);

/* How many indices a geometry that folds takes for one. */
int sit_geometry_folding(sit_material material);

/* Where one of their twins lies for the rows of a slice. */
typedef struct {
    size_t first;
    int shift;
} sit_twin;

static inline sit_twin sit_geometry_twin(const sit_geometry *geometry, int twin, uint32_t slice) {
    int axis = geometry->layout.axes - 2;
    sit_twin found = {0, geometry->twin_shift[twin][axis]};
    for (; axis-- > 0; slice >>= 6)
        found.first |= (size_t)(slice & 63) << geometry->twin_shift[twin][axis];
    return found;
}

/* Its number in the chunk. */
static inline size_t sit_twin_row(sit_twin twin, int row) {
    return twin.first | (size_t)row << twin.shift;
}

/* A slice's number in its chunk after a symmetry. */
static inline uint32_t sit_geometry_slice_image(const sit_geometry *geometry, int symmetry,
                                                uint32_t slice) {
    uint32_t image = 0;
    for (int shift = 0; geometry->slices >> shift > 1; shift += 6)
        image |= (uint32_t)geometry->square_image[symmetry][slice >> shift & 63] << shift;
    return image;
}

#endif
