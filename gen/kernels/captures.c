/* The best capture from each position of a slice.
 *
 * A capture by the bit man, or of him, is possible in nearly every row. Those are taken together,
 * a row at a time. The others touch a few rows each. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

#include <string.h>

enum { STRETCHES = 64 / SCORE_LANES, MOST_WIDE = SIT_MAX_AXES };

#define EACH_STRETCH() for (size_t stretch = 0; stretch < STRETCHES; stretch++)

/* A capture that has the bit man in it. */
typedef struct {
    const sit_score *view;
    size_t row_stride;
    sit_bitboard squares[64]; /* by row: his squares that allow it */
} wide_capture;

INLINE size_t without_axis(const sit_layout *layout, size_t index, int axis) {
    int shift = sit_axis_shift(layout, axis);
    return index >> (shift + 6) << shift | (index & (((size_t)1 << shift) - 1));
}

INLINE void raise_to_row(sit_score *row, uint64_t where, const sit_score *other) {
    EACH_STRETCH ()
        AT(row + stretch * SCORE_LANES) =
            greater_where(where, stretch * SCORE_LANES, AT(row + stretch * SCORE_LANES),
                          AT(other + stretch * SCORE_LANES));
}

/* What a man attacks from the square of each row. */
INLINE void attack_from_rows(sit_man man, sit_bitboard occupied, sit_bitboard squares[64]) {
    if (!sit_slides(man.piece)) {
        memcpy(squares, sit_open_attacks[man.color][man.piece], 64 * sizeof *squares);
        return;
    }
    for (int row = 0; row < 64; row++)
        squares[row] = SIT_FILE_A << (row & 7) ^ SIT_RANK_1 << (row & 56);
    while (occupied) {
        int blocker = sit_pop(&occupied);
        sit_bitboard above = ~1ULL << blocker;
        sit_bitboard below = sit_bit(blocker) - 1;
        for (int i = 0; i < 8; i++) {
            int on_rank = (blocker & 56) | i;
            int on_file = (blocker & 7) | 8 * i;
            squares[on_rank] &=
                ~(SIT_RANK_1 << (blocker & 56) & (on_rank < blocker ? above : below));
            squares[on_file] &=
                ~(SIT_FILE_A << (blocker & 7) & (on_file < blocker ? above : below));
        }
    }
}

/* What a man attacks from one square, with the word man on that of each row. */
INLINE void attack_past_rows(sit_man man, int from, sit_bitboard occupied,
                             sit_bitboard squares[64]) {
    sit_bitboard attacked = sit_attacks(man.color, man.piece, from, occupied);
    for (int row = 0; row < 64; row++)
        squares[row] = attacked;
    for (sit_bitboard rows = sit_slides(man.piece) ? attacked : 0; rows;) {
        int row = sit_pop(&rows);
        sit_bitboard line = (row ^ from) & 7 ? SIT_RANK_1 << (from & 56) : SIT_FILE_A << (from & 7);
        squares[row] = attacked & ~(line & (row > from ? ~1ULL << row : sit_bit(row) - 1));
    }
}

INLINE void widen(const sit_layout *layout, const sit_slice *at, size_t first,
                  const sit_capture *capture, wide_capture *wide) {
    int word_axis = layout->axes - 2;
    bool by_bit_man = capture->capturer > word_axis;
    int other = by_bit_man ? capture->victim : capture->capturer;
    sit_man man = layout->man[capture->capturer];
    /* Seen from the victim, the capturer's moves are those of the other colour. */
    man.color = by_bit_man ? sit_opponent(man.color) : man.color;
    wide->view = capture->view + without_axis(layout, first, capture->capturer);
    wide->row_stride = by_bit_man ? 1 : other == word_axis ? 0 : 64;
    if (other == word_axis)
        attack_from_rows(man, at->occupied, wide->squares);
    else
        attack_past_rows(man, at->square[other], at->occupied, wide->squares);
}

INLINE void add_wide(const wide_capture *wide, int count, bool by_bit_man, bool afresh,
                     size_t first_row, size_t rows, sit_score *best) {
    for (size_t row = first_row; row < rows; row++) {
        scores found[STRETCHES];
        EACH_STRETCH ()
            found[stretch] = afresh ? (scores){0} : AT(best + 64 * row + stretch * SCORE_LANES);
        for (const wide_capture *each = wide; each < wide + count; each++) {
            const sit_score *view = each->view + row * (by_bit_man ? 1 : each->row_stride);
            EACH_STRETCH () {
                scores worth = (scores){0} + *view;
                if (!by_bit_man)
                    worth = AT(view + stretch * SCORE_LANES);
                found[stretch] =
                    greater_where(each->squares[row], stretch * SCORE_LANES, found[stretch], worth);
            }
        }
        EACH_STRETCH ()
            AT(best + 64 * row + stretch * SCORE_LANES) = found[stretch];
    }
}

INLINE void add_king_capture(const sit_layout *layout, const sit_slice *at, size_t first,
                             const sit_capture *capture, sit_score *best) {
    const sit_score *view = capture->view + without_axis(layout, first, capture->victim);
    if (capture->victim == layout->axes - 2)
        raise_to_row(best + 64 * (size_t)capture->king_target, ~0ULL, view);
    else if (at->square[capture->victim] == capture->king_target)
        KERNEL(raise)(best, view, 64 * 64);
}

INLINE void add_narrow(const sit_layout *layout, const sit_slice *at, size_t first,
                       const sit_capture *capture, uint64_t rows, sit_score *best) {
    int word_axis = layout->axes - 2;
    sit_man man = layout->man[capture->capturer];
    int from = at->square[capture->capturer];
    int to = at->square[capture->victim];
    if (capture->capturer == word_axis)
        rows &= sit_attack_sources(man.color, man.piece, to, at->occupied);
    else if (capture->victim == word_axis)
        rows &= sit_attacks(man.color, man.piece, from, at->occupied);
    else if (!(sit_attacks(man.color, man.piece, from, at->occupied) >> to & 1))
        return;
    else if (sit_slides(man.piece))
        rows &= ~sit_between(from, to);
    const sit_score *view = capture->view + without_axis(layout, first, capture->capturer);
    while (rows) {
        int row = sit_pop(&rows);
        from = capture->capturer == word_axis ? row : from;
        to = capture->victim == word_axis ? row : to;
        raise_to_row(best + 64 * (size_t)row,
                     sit_slides(man.piece) ? ~sit_between(from, to) : ~0ULL,
                     view + (capture->capturer == word_axis ? 0 : 64 * (size_t)row));
    }
}

void KERNEL(best_capture)(const sit_layout *layout, const sit_slice *at, uint32_t slice,
                          const sit_capture *captures, int count, int first_row, sit_score *best) {
    int bit_axis = layout->axes - 1;
    size_t rows = (size_t)sit_slice_rows(layout);
    size_t first = (size_t)slice * 64 * rows;
    wide_capture wide[MOST_WIDE];
    int wide_count = 0;
    bool by_bit_man = false;
    bool afresh = true;
    for (const sit_capture *capture = captures; capture < captures + count; capture++) {
        if (capture->capturer != bit_axis && capture->victim != bit_axis)
            continue;
        if (capture->capturer >= 0) {
            by_bit_man = capture->capturer == bit_axis;
            widen(layout, at, first, capture, &wide[wide_count++]);
            continue;
        }
        /* The king takes the bit man, each time on another square. */
        for (size_t i = 64 * (size_t)first_row; afresh && i < 64 * rows; i += 64)
            EACH_STRETCH ()
                AT(best + i + stretch * SCORE_LANES) = (scores){0};
        afresh = false;
        const sit_score *view = capture->view + first / 64;
        sit_score *column = best + capture->king_target;
#pragma GCC unroll 8
        for (size_t row = (size_t)first_row; row < rows; row++)
            column[64 * row] = view[row];
    }
    if (by_bit_man)
        add_wide(wide, wide_count, true, true, (size_t)first_row, rows, best);
    else if (afresh || wide_count)
        add_wide(wide, wide_count, false, afresh, (size_t)first_row, rows, best);
    for (const sit_capture *capture = captures; capture < captures + count; capture++) {
        if (capture->capturer == bit_axis || capture->victim == bit_axis)
            continue;
        if (capture->capturer < 0)
            add_king_capture(layout, at, first, capture, best);
        else
            add_narrow(layout, at, first, capture, ~at->occupied & ~0ULL << first_row, best);
    }
}
