/* One slice of one layer of mate distances: see gen/solve/layers.h. A distance is a byte, so a row
 * is a cache line, and a move is the least or greatest of two rows. */
#include "gen/kernels/build.h"

#include <string.h>

enum { PARTS = 8 / LANES, WIDTH = 8 * LANES, MAX_SOURCES = 8 + 14 * SIT_MAX_AXES };

#define EACH_PART() for (int part = 0; part < PARTS; part++)

typedef struct {
    bytes part[PARTS];
} __attribute__((may_alias)) row;

INLINE row row_at(const uint8_t *at) {
    row loaded;
    EACH_PART ()
        loaded.part[part] = ((const bytes *)at)[part];
    return loaded;
}

INLINE row row_of(uint8_t value) {
    row filled;
    EACH_PART ()
        filled.part[part] = (bytes){0} + value;
    return filled;
}

/* No mate on these squares, and 0 on the others. */
INLINE row barred(sit_bitboard squares) {
    row lanes;
    EACH_PART ()
        lanes.part[part] = byte_lanes_of(squares >> WIDTH * part);
    return lanes;
}

INLINE row pick(row a, row b, bool greatest) {
    EACH_PART ()
        a.part[part] = greatest ? greater_bytes(a.part[part], b.part[part])
                                : lesser_bytes(a.part[part], b.part[part]);
    return a;
}

INLINE row least(row a, row b) { return pick(a, b, false); }
INLINE row most(row a, row b) { return pick(a, b, true); }

INLINE sit_bitboard differing(row a, row b) {
    sit_bitboard squares = 0;
    EACH_PART ()
        squares |= byte_bits_of((bytes)(a.part[part] != b.part[part])) << WIDTH * part;
    return squares;
}

/* Eight words of eight bytes, as a matrix. */
INLINE void transpose_bytes(uint64_t word[8]) {
    static const uint64_t kept[] = {0x00FF00FF00FF00FFULL, 0x0000FFFF0000FFFFULL, 0xFFFFFFFFULL};
#pragma GCC unroll 3
    for (int level = 0; level < 3; level++)
#pragma GCC unroll 8
        for (int low = 0; low < 8; low++) {
            int apart = 1 << level;
            if (low & apart)
                continue;
            uint64_t traded = (word[low] >> 8 * apart ^ word[low + apart]) & kept[level];
            word[low] ^= traded << 8 * apart;
            word[low + apart] ^= traded;
        }
}

/* Gives each square the distance of its image under the symmetry. */
INLINE row turned_back(row image, int symmetry) {
    uint64_t word[8];
    uint64_t turned[8];
    memcpy(word, &image, sizeof word);
    if (symmetry & SIT_TRANSPOSE)
        transpose_bytes(word);
    for (int rank = 0; rank < 8; rank++) {
        uint64_t along = word[symmetry & SIT_MIRROR_RANKS ? 7 - rank : rank];
        turned[rank] = symmetry & SIT_MIRROR_FILES ? __builtin_bswap64(along) : along;
    }
    return row_at((const uint8_t *)turned);
}

/* Trades the word man's axis for the bit man's. */
static void transpose_slice(const void *from, void *to) {
    for (size_t line = 0; line < 8; line++)
        for (size_t rank = 0; rank < 8; rank++) {
            uint64_t word[8];
            for (size_t i = 0; i < 8; i++)
                memcpy(&word[i], (const uint8_t *)from + 64 * (8 * line + i) + 8 * rank, 8);
            transpose_bytes(word);
            for (size_t i = 0; i < 8; i++)
                memcpy((uint8_t *)to + 64 * (8 * rank + i) + 8 * line, &word[i], 8);
        }
}

/* The other slices that the mover's king and outer men lead to. */
typedef struct {
    int plain_count, slid_count, turned_count;
    bool any_changed;
    const uint8_t *plain[MAX_SOURCES];
    const uint8_t *slid[MAX_SOURCES];
    sit_bitboard slid_over[MAX_SOURCES];
    const uint8_t *turned[8];
    int turned_by[8];
} sources;

/* NULL if only changed slices are wanted, and this is not one. */
INLINE const uint8_t *source_at(const sit_layer_step *step, size_t slice, bool all, sources *from) {
    bool changed = step->first || step->changed[slice];
    from->any_changed |= changed;
    return changed || all ? step->other + slice * sit_layer_slice_bytes(step->frame) : NULL;
}

INLINE void find_king_sources(const sit_layer_step *step, sit_color mover, bool all,
                              sources *from) {
    const sit_frame *frame = step->frame;
    const sit_frame_chunk *chunk = &frame->chunk[step->chunk];
    from->plain_count = from->slid_count = from->turned_count = 0;
    from->any_changed = false;
    for (int i = 0; i < chunk->king_moves[mover]; i++) {
        sit_placing after = chunk->after[mover][i];
        uint32_t slice = sit_frame_slice_image(frame, after.symmetry, step->slice);
        const uint8_t *source =
            source_at(step, (size_t)after.chunk * frame->slices + slice, all, from);
        if (source && after.symmetry) {
            from->turned_by[from->turned_count] = after.symmetry;
            from->turned[from->turned_count++] = source;
        } else if (source) {
            from->plain[from->plain_count++] = source;
        }
    }
}

/* A pawn's step restarts the clock, so it counts once, in the first layer. */
INLINE bool moves_now(const sit_layer_step *step, sit_man man) {
    return step->first || man.piece != SIT_PAWN;
}

INLINE void find_outer_sources(const sit_layer_step *step, const sit_slice *at, sources *from) {
    const sit_layout *layout = &step->frame->layout;
    for (int axis = 0; axis < sit_outer_axes(layout); axis++) {
        sit_man man = layout->man[axis];
        int square = at->square[axis];
        int shift = sit_axis_shift(layout, axis) - 12;
        size_t others = (size_t)step->chunk * step->frame->slices + (step->slice & ~(63U << shift));
        sit_bitboard targets = sit_quiet_targets(man.color, man.piece, square, at->occupied);
        for (targets &= moves_now(step, man) ? ~at->occupied : 0; targets;) {
            int target = sit_pop(&targets);
            const uint8_t *source =
                source_at(step, others + ((size_t)target << shift), false, from);
            if (source && sit_slides(man.piece)) {
                from->slid_over[from->slid_count] = sit_between(square, target);
                from->slid[from->slid_count++] = source;
            } else if (source) {
                from->plain[from->plain_count++] = source;
            }
        }
    }
}

INLINE row pick_among(const sit_frame *frame, const sources *from, size_t at, row best,
                      bool greatest) {
    for (int i = 0; i < from->plain_count; i++)
        best = pick(best, row_at(from->plain[i] + 64 * at), greatest);
    for (int i = 0; i < from->turned_count;) {
        int symmetry = from->turned_by[i];
        size_t image = frame->row_image[symmetry][at];
        row group = row_at(from->turned[i++] + 64 * image);
        for (; i < from->turned_count && from->turned_by[i] == symmetry; i++)
            group = pick(group, row_at(from->turned[i] + 64 * image), greatest);
        best = pick(best, turned_back(group, symmetry), greatest);
    }
    return best;
}

/* Along each rank and file, both ways: a square passes on what lies beyond it, unless a king, an
 * outer man or the bit man stands there. */
static void slide_word_man(const uint8_t *slice, sit_bitboard occupied, row best[64]) {
    for (int way = 0; way < 4; way++)
        for (int line = 0; line < 8; line++) {
            row beyond = row_of(SIT_NO_MATE);
            for (int i = 0; i < 8; i++) {
                int along = way & 1 ? 7 - i : i;
                size_t square = (size_t)(way & 2 ? 8 * along + line : 8 * line + along);
                best[square] = least(best[square], beyond);
                sit_bitboard blocked = sit_bit((int)square) | -(occupied >> square & 1);
                beyond = least(most(beyond, barred(blocked)), row_at(slice + 64 * square));
            }
        }
}

static void slide_bit_man(const uint8_t *slice, sit_bitboard occupied, row best[64]) {
    _Alignas(64) row traded[64];
    _Alignas(64) row reached[64];
    transpose_slice(slice, traded);
    memset(reached, SIT_NO_MATE, sizeof reached);
    slide_word_man((const uint8_t *)traded, occupied, reached);
    transpose_slice(reached, traded);
    for (int at = 0; at < 64; at++)
        best[at] = least(best[at], traded[at]);
}

INLINE void step_word_man(const uint8_t *slice, sit_man man, uint64_t rows, row best[64]) {
    while (rows) {
        int at = sit_pop(&rows);
        row found = best[at];
        for (sit_bitboard targets = sit_quiet_targets(man.color, man.piece, at, 0); targets;)
            found = least(found, row_at(slice + 64 * (size_t)sit_pop(&targets)));
        best[at] = found;
    }
}

/* The steps are those from a square in the middle. Each reads a little way past its row. */
INLINE void step_bit_man(const uint8_t *slice, sit_man man, uint64_t rows, row best[64]) {
    enum { MIDDLE = 27 };
    for (sit_bitboard steps = sit_quiet_targets(man.color, man.piece, MIDDLE, 0); steps;) {
        int target = sit_pop(&steps);
        int files = target % 8 - MIDDLE % 8;
        int ranks = target / 8 - MIDDLE / 8;
        row off_board = barred(~SIT_SHIFT(~0ULL, -files, -ranks));
        for (uint64_t left = rows; left;) {
            ptrdiff_t at = sit_pop(&left);
            best[at] = least(best[at], most(row_at(slice + 64 * at + target - MIDDLE), off_board));
        }
    }
}

INLINE void move_inner_men(const sit_layer_step *step, const uint8_t *slice, sit_bitboard occupied,
                           row best[64]) {
    const sit_layout *layout = &step->frame->layout;
    sit_man bit_man = layout->man[layout->axes - 1];
    if (sit_slides(bit_man.piece))
        slide_bit_man(slice, occupied, best);
    else if (moves_now(step, bit_man))
        step_bit_man(slice, bit_man, step->rows, best);
    if (layout->axes == 1)
        return;
    sit_man word_man = layout->man[layout->axes - 2];
    if (sit_slides(word_man.piece))
        slide_word_man(slice, occupied, best);
    else if (moves_now(step, word_man))
        step_word_man(slice, word_man, step->rows, best);
}

/* The attacker's row before the first layer: no mate, but 0 where it is illegal. */
INLINE row without_mates(row distances) {
    EACH_PART ()
        distances.part[part] = (bytes)(distances.part[part] != 0);
    return distances;
}

uint64_t KERNEL(attack)(const sit_layer_step *step, uint8_t *own, uint64_t lowered[64]) {
    const sit_frame *frame = step->frame;
    sit_slice at = sit_slice_at(&frame->layout, frame->chunk[step->chunk].king, step->slice);
    sources from;
    find_king_sources(step, SIT_WHITE, false, &from);
    find_outer_sources(step, &at, &from);
    const uint8_t *slice =
        source_at(step, (size_t)step->chunk * frame->slices + step->slice, false, &from);
    if (!from.any_changed)
        return 0;

    _Alignas(64) row best[64];
    for (size_t i = 0; i < 64; i++)
        best[i] = step->rows >> i & 1 ? pick_among(frame, &from, i, row_of(SIT_NO_MATE), false)
                                      : row_of(SIT_NO_MATE);
    for (int i = 0; i < from.slid_count; i++) {
        row blocked = barred(from.slid_over[i]);
        for (uint64_t rows = step->rows & ~from.slid_over[i]; rows;) {
            size_t r = (size_t)sit_pop(&rows);
            best[r] = least(best[r], most(row_at(from.slid[i] + 64 * r), blocked));
        }
    }
    if (slice)
        move_inner_men(step, slice, at.occupied, best);

    uint64_t lowered_rows = 0;
    for (uint64_t rows = step->rows; rows;) {
        size_t i = (size_t)sit_pop(&rows);
        row before = row_at(own + 64 * i);
        row after = least(most(best[i], barred(~step->allowed[i / 8])), row_of(SIT_NO_MATE - 1));
        EACH_PART ()
            after.part[part] += 1;
        after = least(after, before);
        lowered[i] =
            differing(after, step->first ? without_mates(before) : before) & step->allowed[i / 8];
        lowered_rows |= (uint64_t)(lowered[i] != 0) << i;
        memcpy(own + 64 * i, &after, sizeof after);
    }
    return lowered_rows;
}

uint64_t KERNEL(defend)(const sit_layer_step *step, const uint8_t *least_possible,
                        const uint8_t *own, uint8_t *next) {
    sources from;
    find_king_sources(step, SIT_BLACK, true, &from);
    if (!from.any_changed && !step->first)
        return 0;
    uint64_t lowered_rows = 0;
    for (uint64_t rows = step->rows; rows;) {
        size_t i = (size_t)sit_pop(&rows);
        row before = row_at(own + 64 * i);
        row floor = row_at(least_possible + 64 * i);
        if (!differing(before, floor))
            continue;
        row after = pick_among(step->frame, &from, i, row_of(0), true);
        after = most(step->first ? without_mates(after) : after, floor);
        after = least(most(after, barred(~step->allowed[i / 8])), before);
        if (!differing(after, before))
            continue;
        lowered_rows |= sit_bit((int)i);
        memcpy(next + 64 * i, &after, sizeof after);
    }
    return lowered_rows;
}
