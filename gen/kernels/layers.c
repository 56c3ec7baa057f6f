/* One slice of one layer of mate distances: see gen/solve/layers.h. */
#include "gen/kernels/build.h"
#include "gen/kernels/byte_rows.h"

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

typedef struct {
    const uint8_t *slice;
    uint64_t changed; /* its rows */
} source;

INLINE source source_at(const sit_layer_work *work, size_t slice) {
    return (source){work->other + slice * sit_layer_slice_bytes(work->geometry),
                    work->changed ? work->changed[slice] : ~0ULL};
}

/* The slices that the mover's king leads to. */
typedef struct {
    int plain_count, turned_count;
    source plain[8], turned[8];
    int turned_by[8];
    uint64_t turned_rows; /* of the work's own, the open ones with a changed image */
} king_sources;

INLINE void find_king_sources(const sit_layer_work *work, sit_color mover, king_sources *from) {
    const sit_geometry *geometry = work->geometry;
    const sit_geometry_chunk *chunk = &geometry->chunk[work->chunk];
    from->plain_count = from->turned_count = 0;
    from->turned_rows = 0;
    for (int i = 0; i < chunk->king_moves[mover]; i++) {
        sit_placing after = chunk->after[mover][i];
        uint32_t slice = sit_geometry_slice_image(geometry, after.symmetry, work->slice);
        source found = source_at(work, (size_t)after.chunk * geometry->slices + slice);
        if (!after.symmetry) {
            from->plain[from->plain_count++] = found;
            continue;
        }
        from->turned_by[from->turned_count] = after.symmetry;
        from->turned[from->turned_count++] = found;
        for (uint64_t rows = found.changed ? *work->open & ~from->turned_rows : 0; rows;) {
            int at = sit_pop(&rows);
            from->turned_rows |= (found.changed >> geometry->row_image[after.symmetry][at] & 1)
                                 << at;
        }
    }
}

INLINE row pick_among_turned(const sit_geometry *geometry, const king_sources *from, size_t at,
                             row best, bool greatest) {
    for (int i = 0; i < from->turned_count;) {
        int symmetry = from->turned_by[i];
        size_t image = geometry->row_image[symmetry][at];
        row group = row_at(from->turned[i++].slice + 64 * image);
        for (; i < from->turned_count && from->turned_by[i] == symmetry; i++)
            group = pick(group, row_at(from->turned[i].slice + 64 * image), greatest);
        best = pick(best, turned_back(group, symmetry), greatest);
    }
    return best;
}

/* Each way of moving lowers `best` where it leads to a changed row, and returns the rows that it
 * may have lowered. Here nothing may stand on `crossed`. */
INLINE uint64_t move_to(source to, uint64_t open, sit_bitboard crossed, row best[64]) {
    row blocked = barred(crossed);
    uint64_t reached = open & to.changed & ~crossed;
    for (uint64_t rows = reached; rows;) {
        size_t at = (size_t)sit_pop(&rows);
        best[at] = least(best[at], most(row_at(to.slice + 64 * at), blocked));
    }
    return reached;
}

INLINE uint64_t move_king(const sit_layer_work *work, row best[64]) {
    king_sources from;
    find_king_sources(work, SIT_WHITE, &from);
    uint64_t reached = from.turned_rows;
    for (int i = 0; i < from.plain_count; i++)
        reached |= move_to(from.plain[i], *work->open, 0, best);
    for (uint64_t rows = from.turned_rows; rows;) {
        size_t at = (size_t)sit_pop(&rows);
        best[at] = pick_among_turned(work->geometry, &from, at, best[at], false);
    }
    return reached;
}

INLINE uint64_t move_outer_men(const sit_layer_work *work, const sit_slice *at, row best[64]) {
    const sit_layout *layout = &work->geometry->layout;
    uint64_t reached = 0;
    for (int axis = 0; axis < sit_outer_axes(layout); axis++) {
        sit_man man = layout->man[axis];
        int square = at->square[axis];
        int shift = sit_axis_shift(layout, axis) - 12;
        size_t others =
            (size_t)work->chunk * work->geometry->slices + (work->slice & ~(63U << shift));
        sit_bitboard targets = sit_quiet_targets(man.color, man.piece, square, at->occupied);
        for (targets &= ~at->occupied; targets;) {
            int target = sit_pop(&targets);
            reached |= move_to(source_at(work, others + ((size_t)target << shift)), *work->open,
                               sit_slides(man.piece) ? sit_between(square, target) : 0, best);
        }
    }
    return reached;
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

/* The steps of a man that does not slide are those from a square in the middle. */
enum { MIDDLE = 27 };

/* The squares from which that step ends in `targets`. */
INLINE sit_bitboard stepping_into(sit_bitboard targets, int target) {
    return SIT_SHIFT(targets, MIDDLE % 8 - target % 8, MIDDLE / 8 - target / 8);
}

INLINE uint64_t step_word_man(source own, sit_man man, uint64_t open, row best[64]) {
    uint64_t reached = 0;
    for (sit_bitboard steps = sit_quiet_targets(man.color, man.piece, MIDDLE, 0); steps;) {
        int target = sit_pop(&steps);
        uint64_t rows = open & stepping_into(own.changed, target);
        for (reached |= rows; rows;) {
            ptrdiff_t at = sit_pop(&rows);
            best[at] = least(best[at], row_at(own.slice + 64 * (at + target - MIDDLE)));
        }
    }
    return reached;
}

/* Each step reads a little way past its row. */
INLINE uint64_t step_bit_man(source own, sit_man man, uint64_t open, row best[64]) {
    for (sit_bitboard steps = sit_quiet_targets(man.color, man.piece, MIDDLE, 0); steps;) {
        int target = sit_pop(&steps);
        row off_board = barred(~stepping_into(~0ULL, target));
        for (uint64_t rows = open & own.changed; rows;) {
            ptrdiff_t at = sit_pop(&rows);
            row after = row_at(own.slice + 64 * at + target - MIDDLE);
            best[at] = least(best[at], most(after, off_board));
        }
    }
    return open & own.changed;
}

INLINE uint64_t move_inner_men(const sit_layer_work *work, sit_bitboard occupied, row best[64]) {
    const sit_layout *layout = &work->geometry->layout;
    source own = source_at(work, (size_t)work->chunk * work->geometry->slices + work->slice);
    uint64_t open = *work->open;
    uint64_t reached = 0;
    sit_man bit_man = layout->man[layout->axes - 1];
    if (sit_slides(bit_man.piece) && (reached = open & own.changed))
        slide_bit_man(own.slice, occupied, best);
    else if (!sit_slides(bit_man.piece))
        reached = step_bit_man(own, bit_man, open, best);
    if (layout->axes == 1 || !own.changed)
        return reached;
    sit_man word_man = layout->man[layout->axes - 2];
    if (sit_slides(word_man.piece)) {
        slide_word_man(own.slice, occupied, best);
        return open;
    }
    return reached | step_word_man(own, word_man, open, best);
}

uint64_t KERNEL(attack)(const sit_layer_work *work, uint8_t *own, uint64_t *delay_rows,
                        uint64_t delays[64]) {
    const sit_geometry *geometry = work->geometry;
    sit_slice at = sit_slice_at(&geometry->layout, geometry->chunk[work->chunk].king, work->slice);
    _Alignas(64) row best[64];
    for (size_t i = 0; i < 64; i++)
        best[i] = row_of(SIT_NO_MATE);
    uint64_t reached = move_king(work, best);
    reached |= move_outer_men(work, &at, best);
    reached |= move_inner_men(work, at.occupied, best);

    /* A mate of p plies is there by layer p, so a later layer can only bring one of more plies than
     * this layer has. One that is a move longer than those that fit is therefore final too. */
    int fitting = (work->layer + 1) / 2;
    int final = fitting + 1 < SIT_NEVER_MATE ? fitting + 1 : SIT_NEVER_MATE;
    uint64_t lowered_rows = 0;
    uint64_t with_delays = 0;
    uint64_t closed = 0;
    for (uint64_t rows = work->layer == 1 ? *work->open : reached; rows;) {
        size_t i = (size_t)sit_pop(&rows);
        row before = row_at(own + 64 * i);
        row after = least(best[i], row_of(SIT_NO_MATE - 1));
        EACH_STRETCH ()
            after.stretch[stretch] += 1;
        after = least(after, before);
        memcpy(own + 64 * i, &after, sizeof after);
        sit_bitboard lowered = differing(after, before);
        delays[i] = lowered & above(after, fitting);
        sit_bitboard unsettled = above(after, final) & differing(after, row_of(SIT_NEVER_MATE));
        lowered_rows |= (uint64_t)(lowered != 0) << i;
        with_delays |= (uint64_t)(delays[i] != 0) << i;
        closed |= (uint64_t)(unsettled == 0) << i;
    }
    *work->open &= ~closed;
    *delay_rows = with_delays;
    return lowered_rows;
}

uint64_t KERNEL(defend)(const sit_layer_work *work, const uint8_t *least_possible,
                        const uint8_t *own, uint8_t *next) {
    king_sources from;
    find_king_sources(work, SIT_BLACK, &from);
    uint64_t reached = from.turned_rows;
    for (int i = 0; i < from.plain_count; i++)
        reached |= from.plain[i].changed;
    uint64_t lowered_rows = 0;
    uint64_t closed = 0;
    for (uint64_t rows = reached & *work->open; rows;) {
        size_t i = (size_t)sit_pop(&rows);
        row after = row_of(0);
        for (int move = 0; move < from.plain_count; move++)
            after = most(after, row_at(from.plain[move].slice + 64 * i));
        after = pick_among_turned(work->geometry, &from, i, after, true);
        row before = row_at(own + 64 * i);
        row floor = row_at(least_possible + 64 * i);
        after = most(after, floor);
        after = least(after, before);
        closed |= (uint64_t)(differing(after, floor) == 0) << i;
        if (!differing(after, before))
            continue;
        lowered_rows |= sit_bit((int)i);
        memcpy(next + 64 * i, &after, sizeof after);
    }
    *work->open &= ~closed;
    return lowered_rows;
}

uint64_t KERNEL(longer)(const uint8_t *own, int rows, int moves, uint64_t set[64]) {
    uint64_t found = 0;
    for (int i = 0; i < rows; i++) {
        row distances = row_at(own + 64 * (size_t)i);
        set[i] = above(distances, moves) & differing(distances, row_of(SIT_NO_MATE));
        found |= (uint64_t)(set[i] != 0) << i;
    }
    return found;
}

/* A row's first few are written whether it has so many or not, which spares most rows a branch. */
size_t KERNEL(list)(const uint64_t set[64], uint64_t rows, uint16_t *restrict places) {
    size_t count = 0;
    while (rows) {
        int first = 64 * sit_first(rows);
        uint64_t left = set[sit_pop(&rows)];
        uint16_t *next = places + count;
        count += (size_t)sit_count(left);
        do {
#pragma GCC unroll 8
            for (int i = 0; i < SIT_LIST_SLACK; i++, left &= left - 1)
                *next++ = (uint16_t)(first + sit_first(left | 1ULL << 63));
        } while (left);
    }
    return count;
}
