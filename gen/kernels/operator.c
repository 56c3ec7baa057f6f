/* The positions from which a side has a quiet move into a set, in an ending without pawns.
 *
 * The set never holds a position with two men on one square, so a step onto an occupied square
 * finds nothing and needs no test; only sliders look at blockers. The work goes by lines of eight
 * rows, which are a cache line, and one rank of the word man. */
#include "gen/kernels/build.h"

#include <string.h>

enum { STRETCHES = 8 / LANES, MAX_SOURCES = 8 + 14 * SIT_MAX_AXES, AHEAD_WORDS = 3 * 64 };

#define EACH_STRETCH()                                                                             \
    for (int stretch = 0, lane = 0; stretch < STRETCHES; stretch++, lane += LANES)
#define AT(pointer) (*(const words *)(pointer))

/* The other slices that the mover's king and outer men lead to. */
typedef struct {
    int plain_count, slid_count, turned_count;
    const uint64_t *plain[MAX_SOURCES];
    const uint64_t *slid[MAX_SOURCES];
    sit_bitboard slid_over[MAX_SOURCES];
    const uint64_t *turned[8];
    int turned_by[8];
} sources;

#define SWAP_BITS(set, mask, shift)                                                                \
    ((set) ^                                                                                       \
     ((((set) ^ (set) >> (shift)) & (mask)) | (((set) ^ (set) >> (shift)) & (mask)) << (shift)))

/* Leaves in `set` the squares whose image under the symmetry was in it. */
#define TURN_BACK(set, symmetry)                                                                   \
    do {                                                                                           \
        if ((symmetry)&SIT_TRANSPOSE) {                                                            \
            (set) = SWAP_BITS(set, 0x00000000F0F0F0F0ULL, 28);                                     \
            (set) = SWAP_BITS(set, 0x0000CCCC0000CCCCULL, 14);                                     \
            (set) = SWAP_BITS(set, 0x00AA00AA00AA00AAULL, 7);                                      \
        }                                                                                          \
        if ((symmetry)&SIT_MIRROR_RANKS) {                                                         \
            (set) = (set) >> 32 | (set) << 32;                                                     \
            (set) = SWAP_BITS(set, 0x0000FFFF0000FFFFULL, 16);                                     \
            (set) = SWAP_BITS(set, 0x00FF00FF00FF00FFULL, 8);                                      \
        }                                                                                          \
        if ((symmetry)&SIT_MIRROR_FILES) {                                                         \
            (set) = SWAP_BITS(set, 0x0F0F0F0F0F0F0F0FULL, 4);                                      \
            (set) = SWAP_BITS(set, 0x3333333333333333ULL, 2);                                      \
            (set) = SWAP_BITS(set, 0x5555555555555555ULL, 1);                                      \
        }                                                                                          \
    } while (0)

/* Runs STEP(files, ranks) for each quiet step of a man that does not slide. */
#define FOR_STEPS(man, STEP)                                                                       \
    switch (2 * (man).piece + (man).color) {                                                       \
    case 2 * SIT_KNIGHT:                                                                           \
    case 2 * SIT_KNIGHT + 1:                                                                       \
        SIT_KNIGHT_STEPS(STEP) break;                                                              \
    case 2 * SIT_ELEPHANT:                                                                         \
        SIT_ELEPHANT_STEPS(STEP, 1) break;                                                         \
    case 2 * SIT_ELEPHANT + 1:                                                                     \
        SIT_ELEPHANT_STEPS(STEP, -1) break;                                                        \
    default:                                                                                       \
        SIT_GENERAL_STEPS(STEP) break;                                                             \
    }

/* The squares from which a slider reaches `set` in one direction, passing over `empty` only. */
#define SLIDE(name, OP, step, inside)                                                              \
    INLINE words name(words set, words empty) {                                                    \
        empty &= (inside);                                                                         \
        set |= empty & (set OP(step));                                                             \
        empty &= empty OP(step);                                                                   \
        set |= empty & (set OP(2 * (step)));                                                       \
        empty &= empty OP(2 * (step));                                                             \
        set |= empty & (set OP(4 * (step)));                                                       \
        return (set OP(step)) & (inside);                                                          \
    }
SLIDE(slide_north, <<, 8, ~0ULL)
SLIDE(slide_south, >>, 8, ~0ULL)
SLIDE(slide_east, <<, 1, ~SIT_FILE_A)
SLIDE(slide_west, >>, 1, ~(SIT_FILE_A << 7))

INLINE void add_bit_man(words reach[STRETCHES], sit_man man, const uint64_t *line,
                        const sit_bitboard *word_man, sit_bitboard occupied) {
    if (sit_slides(man.piece)) {
        EACH_STRETCH () {
            words set = AT(line + lane);
            words empty = ~(AT(word_man + lane) | occupied);
            reach[stretch] |= slide_north(set, empty) | slide_south(set, empty) |
                              slide_east(set, empty) | slide_west(set, empty);
        }
        return;
    }
#define STEP(files, ranks)                                                                         \
    EACH_STRETCH ()                                                                                \
        reach[stretch] |= SIT_SHIFT(AT(line + lane), -(files), -(ranks));
    FOR_STEPS(man, STEP)
#undef STEP
}

INLINE void add_sliding_word_man(words reach[STRETCHES], const sit_geometry *geometry,
                                 const uint64_t *slice, int first_row, sit_bitboard occupied) {
    EACH_STRETCH () {
        /* Along the file, from each edge inwards: a square passes on what lies beyond it, unless an
         * outer man or the bit man stands there. */
        for (int way = -8; way <= 8; way += 16) {
            words beyond = {0};
            for (int row = way > 0 ? 0 : 56; row != first_row; row += way) {
                words square = AT(geometry->word_man + row + lane);
                beyond &= ~square & (words)((square & occupied) == 0);
                beyond |= AT(slice + row + lane);
            }
            reach[stretch] |= beyond;
        }
        for (int row = first_row; row < first_row + 8; row++) {
            words between = AT(geometry->along_rank[row] + lane);
            reach[stretch] |= slice[row] & ~between & (words)((between & occupied) == 0);
        }
    }
}

INLINE void add_stepping_word_man(words reach[STRETCHES], sit_man man, const uint64_t *slice,
                                  int first_row) {
    static const uint64_t on_board[12] = {0,     0,     ~0ULL, ~0ULL, ~0ULL, ~0ULL,
                                          ~0ULL, ~0ULL, ~0ULL, ~0ULL, 0,     0};
#define STEP(files, ranks)                                                                         \
    if ((unsigned)(first_row + 8 * (ranks)) < 64)                                                  \
        EACH_STRETCH ()                                                                            \
            reach[stretch] |= AT(slice + (first_row + 8 * (ranks) + (files) + lane)) &             \
                              AT(on_board + 2 + (files) + lane);
    FOR_STEPS(man, STEP)
#undef STEP
}

/* The analyzer cannot follow the counts of sources, which grow by comparisons and not branches. */
// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult)
INLINE void add_turned(words reach[STRETCHES], const sit_geometry *geometry, const sources *from,
                       int first_row) {
    for (int i = 0; i < from->turned_count;) {
        int symmetry = from->turned_by[i];
        const uint8_t *image = geometry->row_image[symmetry] + first_row;
        words set[STRETCHES] = {{0}};
        for (; i < from->turned_count && from->turned_by[i] == symmetry; i++)
            EACH_STRETCH () {
                words gathered = {0};
                for (int k = 0; k < LANES; k++)
                    gathered[k] = from->turned[i][image[lane + k]];
                set[stretch] |= gathered;
            }
        EACH_STRETCH () {
            TURN_BACK(set[stretch], symmetry);
            reach[stretch] |= set[stretch];
        }
    }
}

INLINE sit_bitboard find_sources(const sit_slice_work *work, sources *from) {
    const sit_geometry *geometry = work->geometry;
    const sit_geometry_chunk *chunk = &geometry->chunk[work->chunk];
    int plain = 0;
    int slid = 0;
    int turned = 0;
    for (int i = 0; i < chunk->king_moves[work->mover]; i++) {
        sit_chunk_set after = work->set->after[i];
        int symmetry = chunk->after[work->mover][i].symmetry;
        if (!after.rows)
            continue;
        if (symmetry) {
            size_t source = sit_geometry_slice_image(geometry, symmetry, work->slice);
            from->turned[turned] = after.words + 64 * source;
            from->turned_by[turned] = symmetry;
            turned += after.rows[source] != 0;
        } else {
            from->plain[plain] = after.words + 64 * (size_t)work->slice;
            plain += (after.rows[work->slice] & work->rows) != 0;
        }
    }

    sit_chunk_set own = work->set->own;
    int outer_axes = sit_outer_axes(&geometry->layout);
    sit_bitboard occupied = sit_bit(chunk->king[0]) | sit_bit(chunk->king[1]);
    for (int axis = 0; axis < outer_axes; axis++)
        occupied |= sit_bit(work->slice >> 6 * axis & 63);
    for (int axis = 0; axis < outer_axes && own.rows; axis++) {
        sit_man man = geometry->layout.man[axis];
        if (man.color != work->mover)
            continue;
        int shift = 6 * (outer_axes - 1 - axis);
        int square = (int)(work->slice >> shift & 63);
        size_t others = work->slice & ~(63U << shift);
        for (sit_bitboard targets = sit_quiet_targets(man.color, man.piece, square, occupied);
             targets;) {
            int target = sit_pop(&targets);
            size_t source = others + ((size_t)target << shift);
            bool any = (own.rows[source] & work->rows) != 0;
            if (sit_slides(man.piece)) {
                from->slid[slid] = own.words + 64 * source;
                from->slid_over[slid] = sit_between(square, target);
                slid += any;
            } else {
                from->plain[plain] = own.words + 64 * source;
                plain += any;
            }
        }
    }
    from->plain_count = plain;
    from->slid_count = slid;
    from->turned_count = turned;
    return occupied;
}

INLINE bool any_left(const words open[STRETCHES], const words reach[STRETCHES]) {
    words left = {0};
    EACH_STRETCH ()
        left |= open[stretch] & ~reach[stretch];
    return nonzero_lanes(left) != 0;
}

INLINE uint64_t apply(const sit_slice_work *given, bool wanted, uint64_t *restrict found,
                      uint64_t *still_open) {
    sit_slice_work work = *given;
    work.rows = whole_lines(work.rows);
    const sit_geometry *geometry = work.geometry;
    const sit_layout *layout = &geometry->layout;
    sources from;
    sit_bitboard occupied = find_sources(&work, &from);

    sit_chunk_set own = work.set->own;
    uint64_t own_rows = own.rows ? own.rows[work.slice] : 0;
    const uint64_t *slice = own_rows ? own.words + 64 * (size_t)work.slice : work.open;
    sit_man bit_man = layout->man[layout->axes - 1];
    sit_man word_man = layout->man[layout->axes > 1 ? layout->axes - 2 : 0];
    uint64_t bit_man_rows = bit_man.color == work.mover ? whole_lines(own_rows) : 0;
    bool word_man_moves = layout->axes > 1 && word_man.color == work.mover && own_rows;

    uint64_t found_rows = 0;
    uint64_t open_rows = 0;
    for (uint64_t lines = work.rows & SIT_FILE_A; lines;) {
        int row = sit_pop(&lines);
        words open[STRETCHES];
        words reach[STRETCHES] = {{0}};
        EACH_STRETCH ()
            open[stretch] = AT(work.open + row + lane);

        /* The same line of the next slices is likely to be wanted too. Losses are in the cache. */
        __builtin_prefetch(work.open + row + AHEAD_WORDS, 1);
        for (int i = 0; i < from.plain_count; i++) {
            if (!wanted)
                __builtin_prefetch(from.plain[i] + row + AHEAD_WORDS);
            EACH_STRETCH ()
                reach[stretch] |= AT(from.plain[i] + row + lane);
        }
        if (bit_man_rows >> row & 1)
            add_bit_man(reach, bit_man, slice + row, geometry->word_man + row, occupied);
        if (word_man_moves && !sit_slides(word_man.piece))
            add_stepping_word_man(reach, word_man, slice, row);
        /* The dearer moves matter only to positions that the cheap ones did not settle. */
        if (wanted || any_left(open, reach)) {
            if (word_man_moves && sit_slides(word_man.piece))
                add_sliding_word_man(reach, geometry, slice, row, occupied);
            for (int i = 0; i < from.slid_count; i++)
                EACH_STRETCH ()
                    reach[stretch] |=
                        AT(from.slid[i] + row + lane) & ~from.slid_over[i] &
                        (words)((AT(geometry->word_man + row + lane) & from.slid_over[i]) == 0);
            add_turned(reach, geometry, &from, row);
        }

        EACH_STRETCH () {
            words fresh = open[stretch] & (wanted ? reach[stretch] : ~reach[stretch]);
            words rest = open[stretch] ^ fresh;
            *(words *)(found + row + lane) = fresh;
            *(words *)(work.open + row + lane) = rest;
            found_rows |= (uint64_t)nonzero_lanes(fresh) << (row + lane);
            open_rows |= (uint64_t)nonzero_lanes(rest) << (row + lane);
        }
    }
    *still_open = (*still_open & ~work.rows) | open_rows;
    return found_rows;
}

// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

uint64_t KERNEL(find_wins)(const sit_slice_work *work, uint64_t found[64], uint64_t *still_open) {
    return apply(work, true, found, still_open);
}

uint64_t KERNEL(find_losses)(const sit_slice_work *work, uint64_t found[64], uint64_t *still_open) {
    return apply(work, false, found, still_open);
}

/* The squares from which a man could move into `set` on an empty board. */
INLINE sit_bitboard squares_reaching(sit_man man, sit_bitboard set) {
    if (sit_slides(man.piece)) {
        sit_bitboard files = set | set >> 32;
        files |= files >> 16;
        return whole_lines(set) | ((files | files >> 8) & SIT_RANK_1) * SIT_FILE_A;
    }
    sit_bitboard from = 0;
#define STEP(files, ranks) from |= SIT_SHIFT(set, -(files), -(ranks));
    FOR_STEPS(man, STEP)
#undef STEP
    return from;
}

void KERNEL(rows_reaching)(const sit_geometry *geometry, sit_color mover, uint32_t chunk,
                           const sit_surroundings *set, uint64_t *restrict rows) {
    const sit_layout *layout = &geometry->layout;
    uint32_t slices = geometry->slices;
    memset(rows, 0, slices * sizeof *rows);
    for (int i = 0; i < geometry->chunk[chunk].king_moves[mover]; i++) {
        sit_placing after = geometry->chunk[chunk].after[mover][i];
        const uint64_t *source = set->after[i].rows;
        if (!source)
            continue;
        if (!after.symmetry) {
            for (uint32_t slice = 0; slice < slices; slice++)
                rows[slice] |= source[slice];
            continue;
        }
        for (uint32_t slice = 0; slice < slices; slice++) {
            uint64_t image = source[sit_geometry_slice_image(geometry, after.symmetry, slice)];
            if (image && layout->axes > 1)
                TURN_BACK(image, after.symmetry);
            rows[slice] |= image;
        }
    }

    const uint64_t *own = set->own.rows;
    int outer_axes = sit_outer_axes(layout);
    for (int axis = 0; axis < layout->axes && own; axis++) {
        sit_man man = layout->man[axis];
        if (man.color != mover)
            continue;
        for (uint32_t slice = 0; slice < slices; slice++) {
            if (axis >= outer_axes) {
                rows[slice] |=
                    axis == layout->axes - 1 ? own[slice] : squares_reaching(man, own[slice]);
            } else if (own[slice]) {
                int shift = 6 * (outer_axes - 1 - axis);
                uint32_t others = slice & ~(63U << shift);
                for (sit_bitboard from = squares_reaching(man, sit_bit(slice >> shift & 63)); from;)
                    rows[others | (uint32_t)sit_pop(&from) << shift] |= own[slice];
            }
        }
    }
}

uint64_t KERNEL(pack)(const uint64_t set[64], uint64_t rows, uint64_t *restrict packed) {
    uint64_t bits = 0;
    while (rows) {
        *packed = set[sit_pop(&rows)];
        bits += (uint64_t)sit_count(*packed++);
    }
    return bits;
}

void KERNEL(unpack)(const uint64_t *restrict packed, uint64_t rows, bool adds, uint64_t set[64]) {
    uint64_t kept = adds ? ~0ULL : 0;
    for (int row = 0; row < 64; row += LANES)
        *(words *)(set + row) &= kept;
    while (rows)
        set[sit_pop(&rows)] |= *packed++;
}
