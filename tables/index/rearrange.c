#include "tables/index/rearrange.h"

#include "tables/values/rank_vectors.h"

#include <string.h>

/* Three rounds of interleaving turn eight vectors of eight on their side. */
static inline void transpose_eight(sit_rank v[8]) {
    for (int round = 0; round < 3; round++) {
        sit_rank mixed[8];
        for (size_t i = 0; i < 4; i++) {
            mixed[2 * i] = __builtin_shufflevector(v[i], v[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            mixed[2 * i + 1] = __builtin_shufflevector(v[i], v[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        for (size_t i = 0; i < 8; i++)
            v[i] = mixed[i];
    }
}

/* The rows of `from` are a power of
 * two apart and would evict one another, so each is read just once, into a tile. */
static void transpose(const sit_score *from, const size_t from_at[64], sit_score *to,
                      const size_t to_at[64]) {
    sit_rank tile[64][8];
    for (size_t j = 0; j < 8; j++)
        for (size_t i = 0; i < 64; i += 8) {
            sit_rank v[8];
            for (size_t k = 0; k < 8; k++)
                v[k] = *(const sit_rank *)(from + from_at[8 * j + k] + i);
            transpose_eight(v);
            for (size_t k = 0; k < 8; k++)
                tile[i + k][j] = v[k];
        }
    for (size_t i = 0; i < 64; i++)
        memcpy(to + to_at[i], tile[i], sizeof tile[i]);
}

static inline void copy_row(const sit_score *from, int symmetry, sit_score *to) {
    if (!symmetry) {
        memcpy(to, from, 64 * sizeof *to);
        return;
    }
    size_t rank_flip = symmetry & SIT_MIRROR_RANKS ? 7 : 0;
    sit_rank v[8];
    for (size_t rank = 0; rank < 8; rank++)
        v[rank] = *(const sit_rank *)(from + 8 * rank);
    if (symmetry & SIT_TRANSPOSE)
        transpose_eight(v);
    for (size_t rank = 0; rank < 8; rank++) {
        sit_rank line = v[rank];
        if (symmetry & SIT_MIRROR_FILES)
            line = __builtin_shufflevector(line, line, 7, 6, 5, 4, 3, 2, 1, 0);
        *(sit_rank *)(to + 8 * (rank ^ rank_flip)) = line;
    }
}

void sit_rearrange_row(const sit_score *from, int symmetry, sit_score *to) {
    copy_row(from, symmetry, to);
}

/* The copy goes piece by piece: 64 rows at a time, unless a chunk is a single one. */
typedef struct {
    const sit_layout *layout;
    bool transposes; /* the last man changes */
    int across;      /* the axis of `to` that picks a piece's row */
    int from_shift[SIT_MAX_AXES];
    size_t image[64];
    size_t from_at[64], to_at[64]; /* where a piece's rows lie */
} route;

typedef struct {
    size_t from, to;
} piece;

void sit_match_axes(const sit_layout *layout, const sit_man *men, int sources[SIT_MAX_AXES]) {
    unsigned taken = 0;
    for (int axis = 0; axis < layout->axes; axis++) {
        int source = 0;
        while (taken >> source & 1 || !sit_same_man(layout->man[source], men[axis]))
            source++;
        taken |= 1U << source;
        sources[axis] = source;
    }
}

static void plan_route(route *way, const sit_man *men, int symmetry) {
    const sit_layout *layout = way->layout;
    int last = layout->axes - 1;
    int sources[SIT_MAX_AXES] = {0};
    sit_match_axes(layout, men, sources);
    for (int axis = 0; axis <= last; axis++) {
        way->from_shift[axis] = sit_axis_shift(layout, sources[axis]);
        if (sources[axis] == last)
            way->across = axis;
    }
    way->transposes = way->across != last;
    way->across -= !way->transposes;
    for (int square = 0; square < 64; square++) {
        size_t image = way->image[square] = (size_t)sit_transform(symmetry, square);
        way->from_at[square] = image << way->from_shift[way->transposes ? last : way->across];
        way->to_at[way->transposes ? image : (size_t)square] =
            (size_t)square << sit_axis_shift(layout, way->across);
    }
}

static inline piece piece_at(const route *way, size_t number) {
    size_t below = ((size_t)1 << sit_axis_shift(way->layout, way->across)) - 1;
    size_t to = (64 * number & ~below) << 6 | (64 * number & below);
    size_t from = 0;
    for (int axis = 0; axis < way->layout->axes - 1; axis++)
        if (axis != way->across)
            from |= way->image[to >> sit_axis_shift(way->layout, axis) & 63]
                    << way->from_shift[axis];
    return (piece){from, to};
}

/* They go to an outer cache, as in the nearest they would evict one another. */
static inline void ask_for_rows(const sit_score *first, const size_t at[64]) {
    for (int i = 0; i < 64; i++) {
        __builtin_prefetch(first + at[i], 0, 1);
        __builtin_prefetch(first + at[i] + 32, 0, 1);
    }
}

void sit_rearrange_pieces(sit_transposer *transposer, const sit_layout *layout,
                          const sit_score *from, const sit_man *men, int symmetry, uint32_t first,
                          uint32_t end, sit_score *to) {
    if (layout->axes == 1) {
        copy_row(from, symmetry, to);
        return;
    }
    route way = {.layout = layout};
    plan_route(&way, men, symmetry);
    piece next = piece_at(&way, first);
    for (size_t number = first; number < end; number++) {
        piece now = next;
        if (number + 1 < end)
            next = piece_at(&way, number + 1);
        /* A smaller chunk is in the processor's cache already. */
        if (number + 1 < end && layout->axes > 3) {
            ask_for_rows(from + next.from, way.from_at);
            ask_for_rows(to + next.to, way.to_at);
        }
        if (way.transposes)
            transposer(from + now.from, way.from_at, to + now.to, way.to_at);
        for (int row = 0; row < 64 && !way.transposes; row++)
            copy_row(from + now.from + way.from_at[row], symmetry, to + now.to + way.to_at[row]);
    }
}

void sit_rearrange_by(sit_transposer *transposer, const sit_layout *layout, const sit_score *from,
                      const sit_man *men, int symmetry, sit_score *to) {
    sit_rearrange_pieces(transposer, layout, from, men, symmetry, 0, sit_chunk_slices(layout), to);
}

void sit_rearrange(const sit_layout *layout, const sit_score *from, const sit_man *men,
                   int symmetry, sit_score *to) {
    sit_rearrange_by(transpose, layout, from, men, symmetry, to);
}

/* Gives each position and its twin, with the squares of two axes traded, the greater score. */
static void share(const sit_layout *layout, sit_score *scores, int low_axis, int high_axis) {
    int outer = sit_axis_shift(layout, low_axis);
    int inner = sit_axis_shift(layout, high_axis);
    size_t covered = (size_t)63 << outer | (size_t)63 << inner | 63;
    size_t rows_at[64];
    size_t tile_at[64];
    for (size_t i = 0; i < 64; i++) {
        rows_at[i] = i << outer;
        tile_at[i] = i * 64;
    }
    for (size_t index = 0; index < sit_chunk_positions(layout);
         index = ((index | covered) + 1) & ~covered) {
        sit_score tile[64 * 64];
        if (inner == 0)
            transpose(scores + index, rows_at, tile, tile_at);
        for (size_t i = 0; i < 64; i++)
            for (size_t j = 0; j < (inner ? 64 : 1); j++) {
                sit_score *row = scores + index + (i << outer) + (j << inner);
                const sit_score *twin =
                    inner ? scores + index + (j << outer) + (i << inner) : tile + i * 64;
                for (size_t k = 0; k < 64; k++)
                    row[k] = (sit_score)(row[k] > twin[k] ? row[k] : twin[k]);
            }
    }
}

void sit_unfold_like_men(const sit_layout *layout, sit_score *scores) {
    /* Once the earlier like men stand in every order, trading with each of them adds this one. */
    for (int high = 1; high < layout->axes; high++)
        for (int low = 0; low < high; low++)
            if (sit_same_man(layout->man[low], layout->man[high]))
                share(layout, scores, low, high);
}
