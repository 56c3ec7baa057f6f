/* A row at a time: every man but the bit man stands still, and each question about the position is
 * answered by the set of the bit man's squares for which it holds.
 *
 * Nobody is in check, so a capture is illegal only if a king takes a defended man, or the capturer
 * is pinned. Pins need no test: the rook that pins can take the man that it pins, or else the rook
 * that pins it in turn, and so the position is not quiet anyway. */
#include "gen/study/quiet.h"

#include "tables/index/slice_sets.h"

enum { KINGS = 2 };

/* The kings by colour, and then the axes. */
typedef struct {
    int bit_man;
    sit_man man[SIT_MAX_TABLE_MEN];
    int square[SIT_MAX_TABLE_MEN];
} row_men;

/* `occupied` is without the bit man, who may step between. */
static inline uint64_t attacks(const row_men *row, int attacker, int target,
                               sit_bitboard occupied) {
    sit_man man = row->man[attacker];
    int from = row->square[attacker];
    int to = row->square[target];
    if (attacker == row->bit_man)
        return sit_attack_sources(man.color, man.piece, to, occupied);
    if (target == row->bit_man)
        return sit_attacks(man.color, man.piece, from, occupied);
    if (!(sit_open_attacks[man.color][man.piece][from] & sit_bit(to)))
        return 0;
    sit_bitboard between = sit_slides(man.piece) ? sit_between(from, to) : 0;
    return between & occupied ? 0 : ~between;
}

static uint64_t defended(const row_men *row, int victim, sit_bitboard occupied) {
    uint64_t found = 0;
    for (int guard = 0; guard <= row->bit_man; guard++)
        if (guard != victim && row->man[guard].color == row->man[victim].color)
            found |= attacks(row, guard, victim, occupied);
    return found;
}

static uint64_t without_captures(const row_men *row, sit_bitboard occupied, uint64_t quiet) {
    for (int victim = KINGS; victim <= row->bit_man; victim++)
        for (int capturer = 0; capturer <= row->bit_man; capturer++) {
            if (row->man[capturer].color == row->man[victim].color)
                continue;
            uint64_t captures = attacks(row, capturer, victim, occupied) & quiet;
            if (captures && capturer < KINGS)
                captures &= ~defended(row, victim, occupied);
            quiet ^= captures;
        }
    return quiet;
}

void sit_scan_keep_quiet(const sit_scan_chunk *chunk, uint64_t *set) {
    const sit_layout *layout = chunk->layout;
    row_men men = {.bit_man = KINGS + layout->axes - 1,
                   .man = {{SIT_WHITE, SIT_KING}, {SIT_BLACK, SIT_KING}},
                   .square = {chunk->king[SIT_WHITE], chunk->king[SIT_BLACK]}};
    for (int axis = 0; axis < layout->axes; axis++)
        men.man[KINGS + axis] = layout->man[axis];
    int rows = sit_slice_rows(layout);
    for (uint32_t slice = 0; slice < sit_chunk_slices(layout); slice++, set += rows) {
        sit_slice at = sit_slice_at(layout, chunk->king, slice);
        uint64_t safe[2][64];
        sit_slice_safe(layout, &at, SIT_WHITE, safe[SIT_WHITE]);
        sit_slice_safe(layout, &at, SIT_BLACK, safe[SIT_BLACK]);
        for (int axis = 0; axis < sit_outer_axes(layout); axis++)
            men.square[KINGS + axis] = at.square[axis];
        for (int row = 0; row < rows; row++) {
            set[row] &= safe[SIT_WHITE][row] & safe[SIT_BLACK][row];
            if (!set[row])
                continue;
            sit_bitboard occupied = at.occupied;
            if (layout->axes > 1) {
                men.square[men.bit_man - 1] = row;
                occupied |= sit_bit(row);
            }
            set[row] = without_captures(&men, occupied, set[row]);
        }
    }
}

const uint64_t *sit_scan_quiet(const sit_scan_chunk *chunk) {
    sit_scan_placements(chunk, SIT_WHITE, chunk->set[0]);
    sit_scan_keep_quiet(chunk, chunk->set[0]);
    return chunk->set[0];
}
