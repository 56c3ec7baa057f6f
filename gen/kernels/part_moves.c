/* The quiet moves within a part.
 *
 * A piece's move leads to the same place of another slice, and a king's to another place of the
 * same one. No set holds a position with two men on one square, so only a slider's way needs a
 * test, and only for his own king: the other would be in check there, with the wrong side to move.
 *
 * The work goes by lines of eight rows, which are a cache line, and one rank of the black king. A
 * group's lines are listed first, so that one loop with no guesswork can ask memory for them ahead.
 * A line's rows are one byte of its slice's summary. */
#include "gen/kernels/build.h"
#include "gen/kernels/part_pieces.h"

#include <string.h>

enum { STRETCHES = 8 / LANES };

#define EACH_STRETCH()                                                                             \
    for (int stretch = 0, lane = 0; stretch < STRETCHES; stretch++, lane += LANES)
#define AT(pointer) (*(const words *)(pointer))

void KERNEL(list_neighbours)(const sit_part_visit *visit, const sit_neighbour_slices *neighbours) {
    int slots = neighbours->steps + neighbours->slides;
    uint32_t *step = neighbours->slices + (size_t)slots * visit->slice;
    uint32_t *slide = step + neighbours->steps;
    uint16_t *way = neighbours->ways + (size_t)neighbours->slides * visit->slice;
    for (int i = 0; i < slots; i++)
        step[i] = neighbours->empty_slice;
    for (int i = 0; i < neighbours->slides; i++)
        way[i] = 0;
    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;) {
        sit_piece kind = pieces[i].digit->piece;
        for (sit_bitboard targets =
                 sit_quiet_targets(visit->mover, kind, pieces[i].square, occupied) & ~occupied;
             targets;) {
            int target = sit_pop(&targets);
            *(sit_slides(kind) ? slide++ : step++) = slice_with(&pieces[i], target);
            if (sit_slides(kind))
                *way++ = (uint16_t)(64 * pieces[i].square + target);
        }
    }
}

/* The rows from which the mover's king reaches these. */
INLINE uint64_t rows_before_king(sit_color mover, uint64_t rows) {
    uint64_t beside = 0;
#define STEP(files, ranks) beside |= SIT_SHIFT(rows, files, ranks);
    SIT_KING_STEPS(STEP)
#undef STEP
    return mover == SIT_BLACK ? beside : rows;
}

/* Lists the lines to look at, by their number within the group, and returns how many there are. */
INLINE size_t list_lines(const sit_group_sweep *sweep, sit_color mover, uint16_t *restrict lines) {
    const sit_neighbour_slices to = *sweep->neighbours;
    const uint64_t *changed = sweep->changed;
    size_t slots = (size_t)to.steps + (size_t)to.slides;
    size_t count = 0;
    for (size_t own = 0, slice = sweep->first; own < sweep->count; own++, slice++) {
        uint64_t open_rows = sweep->open.rows[slice];
        uint64_t rows = sweep->rows[own];
        if (changed) {
            uint64_t reached = 0;
            for (size_t i = 0; i < slots; i++)
                reached |= changed[to.slices[slots * slice + i]];
            rows |= rows_before_king(mover, changed[slice]) | (reached & sweep->piece_rows[slice]);
        }
        if (!(rows &= open_rows) && !changed)
            continue;
        SIT_UNROLL
        for (size_t line = 0; line < 8; line++) {
            lines[count] = (uint16_t)(8 * own + line);
            count += (rows >> 8 * line & 0xFF) != 0;
        }
    }
    return count;
}

/* `set` is at the line's place in the first slice. */
INLINE void add_pieces(words reach[STRETCHES], sit_color mover, const sit_neighbour_slices *to,
                       const uint64_t *set, size_t slice, int row) {
    static const uint64_t file[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint32_t *slot = to->slices + ((size_t)to->steps + (size_t)to->slides) * slice;
    for (int i = 0; i < to->steps; i++, slot++)
        EACH_STRETCH ()
            reach[stretch] |= AT(set + 64 * (size_t)*slot + lane);
    const uint16_t *way = to->ways + (size_t)to->slides * slice;
    for (int i = 0; i < to->slides; i++, slot++) {
        words over = (words){0} + to->cross[way[i]];
        EACH_STRETCH ()
            reach[stretch] |=
                AT(set + 64 * (size_t)*slot + lane) &
                (mover == SIT_WHITE ? ~over : (words)((AT(file + lane) << row & over) == 0));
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

INLINE void expect_line(const sit_group_sweep *sweep, size_t line) {
    size_t word = 64 * (size_t)sweep->first + 8 * line;
    __builtin_prefetch(sweep->open.words + word, 1);
    __builtin_prefetch(sweep->set + word);
}

INLINE uint64_t apply(sit_group_sweep *given, sit_color mover, bool wins) {
    enum { AHEAD_LINES = 12, GROUP_LINES = 64 * 8 };
    uint16_t lines[GROUP_LINES + 1];
    size_t count = list_lines(given, mover, lines);
    /* Copies, which the stores cannot be changing. */
    const sit_neighbour_slices to = *given->neighbours;
    const sit_group_sweep sweep = {
        .first = given->first, .open = given->open, .set = given->set, .found = given->found};
    uint8_t *found_rows = memset(given->rows, 0, sizeof given->rows);
    uint8_t *open_rows = (uint8_t *)(given->open.rows + sweep.first);
    uint8_t *piece_rows = (uint8_t *)(given->piece_rows + sweep.first);
    uint64_t found_slices = 0;
    for (size_t i = 0; i < AHEAD_LINES && i < count; i++)
        expect_line(&sweep, lines[i]);
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD_LINES < count)
            expect_line(&sweep, lines[i + AHEAD_LINES]);
        size_t line = lines[i];
        size_t slice = sweep.first + line / 8;
        int row = (int)(line % 8 * 8);
        uint64_t *own = sweep.open.words + 64 * slice + row;
        words reach[STRETCHES];
        add_king(reach, mover, sweep.set + 64 * slice, row);
        /* The king's moves are the cheapest, and most often save the loser. */
        unsigned cornered = 0;
        EACH_STRETCH ()
            cornered |= nonzero_lanes(AT(own + lane) & ~reach[stretch]) << lane;
        if (wins || !to.slides || cornered)
            add_pieces(reach, mover, &to, sweep.set + row, slice, row);
        unsigned found = 0;
        unsigned open = 0;
        EACH_STRETCH () {
            words before = AT(own + lane);
            words decided = before & (wins ? reach[stretch] : ~reach[stretch]);
            *(words *)(sweep.found + 8 * line + lane) = decided;
            *(words *)(own + lane) = before ^ decided;
            found |= nonzero_lanes(decided) << lane;
            open |= nonzero_lanes(before ^ decided) << lane;
        }
        found_rows[line] = (uint8_t)found;
        open_rows[line] = (uint8_t)open;
        if (!wins)
            piece_rows[line] = (uint8_t)(cornered & open);
        found_slices |= (uint64_t)(found != 0) << line / 8;
    }
    return found_slices;
}

uint64_t KERNEL(find_part_wins)(sit_group_sweep *sweep) {
    return sweep->mover == SIT_WHITE ? apply(sweep, SIT_WHITE, true)
                                     : apply(sweep, SIT_BLACK, true);
}

uint64_t KERNEL(find_part_losses)(sit_group_sweep *sweep) {
    return sweep->mover == SIT_WHITE ? apply(sweep, SIT_WHITE, false)
                                     : apply(sweep, SIT_BLACK, false);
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

void KERNEL(mark_before)(const sit_part_visit *visit, const uint64_t *open_rows,
                         const uint64_t *piece_rows, sit_marks marks) {
    uint64_t rows = visit->rows;
    mark(marks, open_rows, visit->slice, rows_before_king(visit->mover, rows));

    piece_at pieces[SIT_MAX_PART_PIECES];
    sit_bitboard occupied = 0;
    for (int i = list_pieces(visit, pieces, &occupied); i-- > 0;)
        for (sit_bitboard from =
                 ~occupied & sit_attack_sources(visit->mover, pieces[i].digit->piece,
                                                pieces[i].square, occupied);
             from;)
            mark(marks, piece_rows, slice_with(&pieces[i], sit_pop(&from)), rows);
}
