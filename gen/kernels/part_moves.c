/* The quiet moves within a part.
 *
 * A piece's move leads to the same place of another slice, and a king's to another place of the
 * same one. No set holds a position with two men on one square, so only a slider's way needs a
 * test. The work goes by lines of eight rows, which are a cache line, and one rank of the black
 * king. */
#include "gen/kernels/build.h"
#include "gen/kernels/part_pieces.h"

enum { STRETCHES = 8 / LANES };

#define EACH_STRETCH()                                                                             \
    for (int stretch = 0, lane = 0; stretch < STRETCHES; stretch++, lane += LANES)
#define AT(pointer) (*(const words *)(pointer))

INLINE void find_neighbours(const sit_part_visit *visit, sit_neighbour_slices *to) {
    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    int plain = 0;
    int slid = SIT_MAX_PIECE_MOVES;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;) {
        const piece_at *piece = &pieces[i];
        sit_piece kind = piece->digit->piece;
        for (sit_bitboard targets =
                 sit_quiet_targets(visit->mover, kind, piece->square, occupied) & ~occupied;
             targets;) {
            int target = sit_pop(&targets);
            size_t slice = slice_with(piece, target);
            int place = sit_slides(kind) ? slid - 1 : plain;
            to->slice[place] = visit->set.words + 64 * slice;
            bool any = (to->rows[place] = visit->set.rows[slice] & visit->rows) != 0;
            if (sit_slides(kind)) {
                to->over[place] = sit_between(piece->square, target);
                slid -= any;
            } else {
                plain += any;
            }
        }
    }
    to->plain_count = plain;
    to->first_slid = slid;
}

/* An empty line is read from one that is in the cache, which is cheaper than a branch. */
INLINE const uint64_t *line_of(const sit_neighbour_slices *to, int i, int row) {
    static const _Alignas(64) uint64_t nothing[8];
    uintptr_t has_any = -(uintptr_t)((to->rows[i] >> row & 0xFF) != 0);
    return (const uint64_t *)(((uintptr_t)(to->slice[i] + row) & has_any) |
                              ((uintptr_t)nothing & ~has_any));
}

void KERNEL(prepare_visit)(sit_part_visit *visit) {
    sit_neighbour_slices *to = &visit->neighbours;
    size_t first = 64 * (size_t)visit->slice;
    visit->rows = whole_lines(visit->rows);
    uint64_t own_rows = visit->set.rows[visit->slice];
    if (visit->mover == SIT_BLACK)
        own_rows &= visit->rows << 8 | visit->rows | visit->rows >> 8;
    else
        own_rows &= visit->rows;
    for (uint64_t lines = visit->rows & SIT_FILE_A; lines;)
        __builtin_prefetch(visit->open.words + first + sit_pop(&lines), 1);
    for (uint64_t lines = whole_lines(own_rows) & SIT_FILE_A; lines;)
        __builtin_prefetch(visit->set.words + first + sit_pop(&lines));
    uint64_t lines = whole_lines(visit->rows & visit->piece_rows[visit->slice]) & SIT_FILE_A;
    to->plain_count = -1;
    if (lines)
        find_neighbours(visit, to);
    while (lines) {
        int row = sit_pop(&lines);
        for (int i = 0; i < to->plain_count; i++)
            __builtin_prefetch(line_of(to, i, row));
        for (int i = to->first_slid; i < SIT_MAX_PIECE_MOVES; i++)
            __builtin_prefetch(line_of(to, i, row));
    }
}

INLINE void add_pieces(words reach[STRETCHES], const sit_neighbour_slices *to, int row) {
    static const uint64_t file[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int i = 0; i < to->plain_count; i++)
        EACH_STRETCH ()
            reach[stretch] |= AT(line_of(to, i, row) + lane);
    for (int i = to->first_slid; i < SIT_MAX_PIECE_MOVES; i++)
        EACH_STRETCH ()
            reach[stretch] |= AT(line_of(to, i, row) + lane) & ~to->over[i] &
                              (words)((AT(file + lane) & to->over[i] >> row) == 0);
}

/* `lines` has every row of the slice's lines that are not empty. */
INLINE void add_king(words reach[STRETCHES], sit_color mover, const uint64_t *slice, uint64_t lines,
                     int row) {
    static const uint64_t on_board[10] = {0,     ~0ULL, ~0ULL, ~0ULL, ~0ULL,
                                          ~0ULL, ~0ULL, ~0ULL, ~0ULL, 0};
#define ALONG_ROW(files, ranks)                                                                    \
    EACH_STRETCH ()                                                                                \
        reach[stretch] |= SIT_SHIFT(AT(slice + row + lane), -(files), -(ranks));
#define ACROSS_ROWS(files, ranks)                                                                  \
    if (SIT_SHIFT(lines, 0, -(ranks)) >> row & 1)                                                  \
        EACH_STRETCH ()                                                                            \
            reach[stretch] |= AT(slice + (row + 8 * (ranks) + (files) + lane)) &                   \
                              AT(on_board + 1 + (files) + lane);
    if (mover == SIT_BLACK) {
        SIT_KING_STEPS(ACROSS_ROWS)
    } else if (lines >> row & 1) {
        SIT_KING_STEPS(ALONG_ROW)
    }
#undef ALONG_ROW
#undef ACROSS_ROWS
}

INLINE uint64_t apply(sit_part_visit *visit, bool wanted, uint64_t *restrict found) {
    uint64_t *own = visit->open.words + 64 * (size_t)visit->slice;
    const uint64_t *set = visit->set.words + 64 * (size_t)visit->slice;
    uint64_t own_lines = whole_lines(visit->set.rows[visit->slice]);
    uint64_t found_rows = 0;
    uint64_t open_rows = 0;
    uint64_t piece_rows = 0;
    for (uint64_t lines = visit->rows & SIT_FILE_A; lines;) {
        int row = sit_pop(&lines);
        words open[STRETCHES];
        words reach[STRETCHES] = {{0}};
        EACH_STRETCH ()
            open[stretch] = AT(own + row + lane);
        add_king(reach, visit->mover, set, own_lines, row);
        /* The king's moves are the cheapest, and most often save the loser. */
        uint64_t cornered = 0;
        EACH_STRETCH ()
            cornered |= (uint64_t)nonzero_lanes(open[stretch] & ~reach[stretch]) << (row + lane);
        piece_rows |= cornered;
        if (wanted || cornered) {
            if (visit->neighbours.plain_count < 0)
                find_neighbours(visit, &visit->neighbours);
            add_pieces(reach, &visit->neighbours, row);
        }
        EACH_STRETCH () {
            words decided = open[stretch] & (wanted ? reach[stretch] : ~reach[stretch]);
            *(words *)(found + row + lane) = decided;
            *(words *)(own + row + lane) = open[stretch] ^ decided;
            found_rows |= (uint64_t)nonzero_lanes(decided) << (row + lane);
            open_rows |= (uint64_t)nonzero_lanes(open[stretch] ^ decided) << (row + lane);
        }
    }
    visit->open.rows[visit->slice] = (visit->open.rows[visit->slice] & ~visit->rows) | open_rows;
    if (!wanted)
        visit->piece_rows[visit->slice] =
            (visit->piece_rows[visit->slice] & ~visit->rows) | (piece_rows & open_rows);
    return found_rows;
}

uint64_t KERNEL(find_part_wins)(sit_part_visit *visit, uint64_t found[64]) {
    return apply(visit, true, found);
}

uint64_t KERNEL(find_part_losses)(sit_part_visit *visit, uint64_t found[64]) {
    return apply(visit, false, found);
}

void KERNEL(copy_lines)(const uint64_t from[64], uint64_t rows, uint64_t to[64]) {
    for (uint64_t lines = whole_lines(rows) & SIT_FILE_A; lines;) {
        int row = sit_pop(&lines);
        EACH_STRETCH ()
            *(words *)(to + row + lane) = AT(from + row + lane);
    }
}

INLINE void mark(sit_marks marks, const uint64_t *open_rows, uint32_t slice, uint64_t rows) {
    if (!(rows &= open_rows[slice]))
        return;
    uint64_t marked = atomic_load_explicit(&marks.rows[slice], memory_order_relaxed);
    if (!(rows & ~marked))
        return;
    /* The operator takes whole lines, and marking those spares most later marks their lock. */
    atomic_fetch_or_explicit(&marks.rows[slice], whole_lines(rows), memory_order_relaxed);
    if (!atomic_load_explicit(&marks.any[slice / 64], memory_order_relaxed))
        atomic_store_explicit(&marks.any[slice / 64], true, memory_order_relaxed);
}

void KERNEL(mark_before)(const sit_part_visit *visit, sit_marks marks) {
    uint64_t rows = visit->rows;
    uint64_t beside = 0;
#define STEP(files, ranks) beside |= SIT_SHIFT(rows, files, ranks);
    SIT_KING_STEPS(STEP)
#undef STEP
    mark(marks, visit->open.rows, visit->slice, visit->mover == SIT_BLACK ? beside : rows);

    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;)
        for (sit_bitboard from =
                 ~occupied & sit_attack_sources(visit->mover, pieces[i].digit->piece,
                                                pieces[i].square, occupied);
             from;)
            mark(marks, visit->piece_rows, slice_with(&pieces[i], sit_pop(&from)), rows);
}
