/* The quiet moves within a part.
 *
 * A piece's move leads to the same place of another slice, and a king's to another place of the
 * same one. No set holds a position with two men on one square, so only a slider's way needs a
 * test. The work goes by lines of eight rows, which are a cache line, and one rank of the black
 * king. */
#include "gen/kernels/build.h"
#include "gen/kernels/part_pieces.h"

enum { STRETCHES = 8 / LANES, MOST_MOVES = 14 * SIT_MAX_PART_PIECES, AHEAD_WORDS = 2 * 64 };

#define EACH_STRETCH()                                                                             \
    for (int stretch = 0, lane = 0; stretch < STRETCHES; stretch++, lane += LANES)
#define AT(pointer) (*(const words *)(pointer))

/* The slices that the pieces' moves lead to. Those over empty squares come from the end. */
typedef struct {
    int plain_count, first_slid;
    const uint64_t *slice[MOST_MOVES];
    sit_bitboard over[MOST_MOVES];
} neighbours;

INLINE void find_neighbours(const sit_part_visit *visit, uint64_t rows, neighbours *to) {
    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    int plain = 0;
    int slid = MOST_MOVES;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;) {
        const piece_at *piece = &pieces[i];
        sit_piece kind = piece->digit->piece;
        for (sit_bitboard targets =
                 sit_quiet_targets(visit->mover, kind, piece->square, occupied) & ~occupied;
             targets;) {
            int target = sit_pop(&targets);
            size_t slice = slice_with(piece, target);
            bool any = (visit->set.rows[slice] & rows) != 0;
            int place = sit_slides(kind) ? slid - 1 : plain;
            to->slice[place] = visit->set.words + 64 * slice;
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

INLINE void add_pieces(words reach[STRETCHES], const neighbours *to, int row) {
    static const uint64_t file[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int i = 0; i < to->plain_count; i++) {
        __builtin_prefetch(to->slice[i] + row + AHEAD_WORDS);
        EACH_STRETCH ()
            reach[stretch] |= AT(to->slice[i] + row + lane);
    }
    for (int i = to->first_slid; i < MOST_MOVES; i++)
        EACH_STRETCH ()
            reach[stretch] |= AT(to->slice[i] + row + lane) & ~to->over[i] &
                              (words)((AT(file + lane) & to->over[i] >> row) == 0);
}

INLINE void add_king(words reach[STRETCHES], sit_color mover, const uint64_t *slice, int row) {
    static const uint64_t on_board[10] = {0,     ~0ULL, ~0ULL, ~0ULL, ~0ULL,
                                          ~0ULL, ~0ULL, ~0ULL, ~0ULL, 0};
#define ALONG_ROW(files, ranks)                                                                    \
    EACH_STRETCH ()                                                                                \
        reach[stretch] |= SIT_SHIFT(AT(slice + row + lane), -(files), -(ranks));
#define ACROSS_ROWS(files, ranks)                                                                  \
    if ((unsigned)(row + 8 * (ranks)) < 64)                                                        \
        EACH_STRETCH ()                                                                            \
            reach[stretch] |= AT(slice + (row + 8 * (ranks) + (files) + lane)) &                   \
                              AT(on_board + 1 + (files) + lane);
    if (mover == SIT_WHITE) {
        SIT_KING_STEPS(ALONG_ROW)
    } else {
        SIT_KING_STEPS(ACROSS_ROWS)
    }
#undef ALONG_ROW
#undef ACROSS_ROWS
}

INLINE uint64_t apply(const sit_part_visit *visit, bool wanted, uint64_t *restrict found) {
    uint64_t looked_at = whole_lines(visit->rows);
    uint64_t *own = visit->open.words + 64 * (size_t)visit->slice;
    const uint64_t *set = visit->set.words + 64 * (size_t)visit->slice;
    bool king_moves = visit->set.rows[visit->slice] != 0;
    neighbours to;
    to.plain_count = to.first_slid = -1; /* until they are needed */
    uint64_t found_rows = 0;
    uint64_t open_rows = 0;
    uint64_t piece_rows = 0;
    _Alignas(64) uint64_t fresh[64] = {0};
    for (uint64_t lines = looked_at & SIT_FILE_A; lines;) {
        int row = sit_pop(&lines);
        words open[STRETCHES];
        words reach[STRETCHES] = {{0}};
        EACH_STRETCH ()
            open[stretch] = AT(own + row + lane);
        /* The same line of the next slices is likely to be wanted too. */
        __builtin_prefetch(own + row + AHEAD_WORDS, 1);
        __builtin_prefetch(set + row + AHEAD_WORDS);
        if (king_moves)
            add_king(reach, visit->mover, set, row);
        /* The king's moves are the cheapest, and most often save the loser. */
        uint64_t cornered = 0;
        EACH_STRETCH ()
            cornered |= (uint64_t)nonzero_lanes(open[stretch] & ~reach[stretch]) << (row + lane);
        piece_rows |= cornered;
        if (wanted || cornered) {
            if (to.plain_count < 0)
                find_neighbours(visit, looked_at, &to);
            add_pieces(reach, &to, row);
        }
        EACH_STRETCH () {
            words decided = open[stretch] & (wanted ? reach[stretch] : ~reach[stretch]);
            *(words *)(fresh + row + lane) = decided;
            *(words *)(own + row + lane) = open[stretch] ^ decided;
            found_rows |= (uint64_t)nonzero_lanes(decided) << (row + lane);
            open_rows |= (uint64_t)nonzero_lanes(open[stretch] ^ decided) << (row + lane);
        }
    }
    visit->open.rows[visit->slice] = (visit->open.rows[visit->slice] & ~looked_at) | open_rows;
    if (!wanted)
        visit->piece_rows[visit->slice] =
            (visit->piece_rows[visit->slice] & ~looked_at) | (piece_rows & open_rows);
    for (int row = 0; row < 64 && found_rows; row += LANES)
        *(words *)(found + row) = AT(fresh + row);
    return found_rows;
}

uint64_t KERNEL(find_part_wins)(const sit_part_visit *visit, uint64_t *found) {
    return apply(visit, true, found);
}

uint64_t KERNEL(find_part_losses)(const sit_part_visit *visit, uint64_t *found) {
    return apply(visit, false, found);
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
