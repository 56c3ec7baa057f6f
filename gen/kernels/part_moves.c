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

/* Lists the slices where the set has any of `rows`. Returns the rows of `changed` in all. */
INLINE uint64_t find_neighbours(const sit_part_visit *visit, uint64_t rows, const uint64_t *changed,
                                sit_neighbour_slices *restrict to) {
    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    const sit_bitmap set = visit->set;
    uint64_t reached = 0;
    int plain = 0;
    int slid = SIT_MAX_PIECE_MOVES;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;) {
        const piece_at piece = pieces[i];
        sit_piece kind = piece.digit->piece;
        sit_bitboard targets =
            sit_quiet_targets(visit->mover, kind, piece.square, occupied) & ~occupied;
        while (sit_slides(kind) && targets) {
            int target = sit_pop(&targets);
            size_t slice = slice_with(&piece, target);
            reached |= changed[slice];
            to->slice[slid - 1] = set.words + 64 * slice;
            to->over[slid - 1] = sit_between(piece.square, target);
            slid -= (set.rows[slice] & rows) != 0;
        }
        while (targets) {
            size_t slice = slice_with(&piece, sit_pop(&targets));
            reached |= changed[slice];
            to->slice[plain] = set.words + 64 * slice;
            plain += (set.rows[slice] & rows) != 0;
        }
    }
    to->plain_count = plain;
    to->first_slid = slid;
    return reached;
}

/* The rows from which the mover's king reaches these. */
INLINE uint64_t rows_before_king(sit_color mover, uint64_t rows) {
    uint64_t beside = 0;
#define STEP(files, ranks) beside |= SIT_SHIFT(rows, files, ranks);
    SIT_KING_STEPS(STEP)
#undef STEP
    return mover == SIT_BLACK ? beside : rows;
}

bool KERNEL(prepare_visit)(sit_part_visit *visit) {
    sit_neighbour_slices *to = &visit->neighbours;
    size_t slice = visit->slice;
    uint64_t piece_rows = visit->piece_rows[slice];
    uint64_t rows = visit->rows;
    to->plain_count = -1;
    to->first_slid = SIT_MAX_PIECE_MOVES;
    if (visit->changed) {
        uint64_t open_rows = visit->open.rows[slice];
        rows |= rows_before_king(visit->mover, visit->changed[slice]);
        if (piece_rows)
            rows |= piece_rows & find_neighbours(visit, whole_lines(open_rows), visit->changed, to);
        rows &= open_rows;
    }
    visit->rows = rows = whole_lines(rows);
    if (to->plain_count < 0 && rows & piece_rows)
        find_neighbours(visit, rows, visit->set.rows, to);
    for (uint64_t lines = rows & SIT_FILE_A; lines;) {
        size_t row = (size_t)sit_pop(&lines);
        __builtin_prefetch(visit->open.words + 64 * slice + row, 1);
        __builtin_prefetch(visit->set.words + 64 * slice + row);
        if (!(piece_rows >> row & 0xFF))
            continue;
        for (int i = 0; i < to->plain_count; i++)
            __builtin_prefetch(to->slice[i] + row);
        for (int i = to->first_slid; i < SIT_MAX_PIECE_MOVES; i++)
            __builtin_prefetch(to->slice[i] + row);
    }
    return rows;
}

INLINE void add_pieces(words reach[STRETCHES], const sit_neighbour_slices *to, int row) {
    static const uint64_t file[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int i = 0; i < to->plain_count; i++)
        EACH_STRETCH ()
            reach[stretch] |= AT(to->slice[i] + row + lane);
    for (int i = to->first_slid; i < SIT_MAX_PIECE_MOVES; i++) {
        words over = (words){0} + to->over[i];
        EACH_STRETCH ()
            reach[stretch] |= AT(to->slice[i] + row + lane) & ~over &
                              (words)((AT(file + lane) << row & over) == 0);
    }
}

/* The steps to a rank are the same on all three, so each file is gathered once. */
INLINE void add_king(words reach[STRETCHES], sit_color mover, const uint64_t *slice, int row) {
    static const uint64_t nothing[10];
    static const uint64_t on_board[10] = {0,     ~0ULL, ~0ULL, ~0ULL, ~0ULL,
                                          ~0ULL, ~0ULL, ~0ULL, ~0ULL, 0};
    const uint64_t *own = slice + row;
    if (mover == SIT_WHITE) {
        EACH_STRETCH () {
            words here = AT(own + lane);
            words aside = SIT_SHIFT(here, 1, 0) | SIT_SHIFT(here, -1, 0);
            reach[stretch] = aside | (aside | here) << 8 | (aside | here) >> 8;
        }
        return;
    }
    const uint64_t *below = row ? own - 8 : nothing + 1;
    const uint64_t *above = row < 56 ? own + 8 : nothing + 1;
    EACH_STRETCH () {
        reach[stretch] = AT(below + lane) | AT(above + lane);
        for (int at = lane - 1; at <= lane + 1; at += 2)
            reach[stretch] |=
                (AT(below + at) | AT(own + at) | AT(above + at)) & AT(on_board + 1 + at);
    }
}

INLINE uint64_t apply(sit_part_visit *visit, sit_color mover, bool wanted,
                      uint64_t *restrict found) {
    uint64_t *own = visit->open.words + 64 * (size_t)visit->slice;
    const uint64_t *set = visit->set.words + 64 * (size_t)visit->slice;
    bool king_can_reach = visit->set.rows[visit->slice];
    uint64_t found_rows = 0;
    uint64_t open_rows = 0;
    uint64_t piece_rows = 0;
    for (uint64_t lines = visit->rows & SIT_FILE_A; lines;) {
        int row = sit_pop(&lines);
        words open[STRETCHES];
        words reach[STRETCHES] = {{0}};
        EACH_STRETCH ()
            open[stretch] = AT(own + row + lane);
        if (king_can_reach)
            add_king(reach, mover, set, row);
        /* The king's moves are the cheapest, and most often save the loser. */
        uint64_t cornered = 0;
        EACH_STRETCH ()
            cornered |= (uint64_t)nonzero_lanes(open[stretch] & ~reach[stretch]) << (row + lane);
        piece_rows |= cornered;
        if (wanted || cornered) {
            if (!wanted && visit->neighbours.plain_count < 0)
                find_neighbours(visit, visit->rows, visit->set.rows, &visit->neighbours);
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
    return visit->mover == SIT_WHITE ? apply(visit, SIT_WHITE, true, found)
                                     : apply(visit, SIT_BLACK, true, found);
}

uint64_t KERNEL(find_part_losses)(sit_part_visit *visit, uint64_t found[64]) {
    return visit->mover == SIT_WHITE ? apply(visit, SIT_WHITE, false, found)
                                     : apply(visit, SIT_BLACK, false, found);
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
    mark(marks, visit->open.rows, visit->slice, rows_before_king(visit->mover, rows));

    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;)
        for (sit_bitboard from =
                 ~occupied & sit_attack_sources(visit->mover, pieces[i].digit->piece,
                                                pieces[i].square, occupied);
             from;)
            mark(marks, visit->piece_rows, slice_with(&pieces[i], sit_pop(&from)), rows);
}
