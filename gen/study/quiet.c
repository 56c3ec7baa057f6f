/* A row at a time: every man but the bit man stands still, and each question about the position is
 * answered by the set of the bit man's squares for which it holds.
 *
 * Nobody is in check. So a capture is illegal only if, with the capturer lifted, some enemy other
 * than the victim attacks the capturer's king: at home, or on the victim's square if the king
 * itself takes. That square stays occupied either way. */
#include "gen/study/quiet.h"

#include "tables/index/slice_sets.h"

enum { KINGS = 2 };

/* The kings by colour, and then the axes. */
typedef struct {
    int bit_man;
    sit_man man[SIT_MAX_TABLE_MEN];
    int square[SIT_MAX_TABLE_MEN];
} row_men;

/* `occupied` is without the bit man, who may step between unless he is the one `lifted`. */
static inline uint64_t attacks(const row_men *row, int attacker, int target, sit_bitboard occupied,
                               int lifted) {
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
    if (between & occupied)
        return 0;
    return lifted == row->bit_man ? ~0ULL : ~between;
}

static uint64_t forbidden(const row_men *row, int capturer, int victim, sit_bitboard occupied) {
    int king = capturer < KINGS ? victim : (int)row->man[capturer].color;
    if (capturer != row->bit_man)
        occupied ^= sit_bit(row->square[capturer]);
    uint64_t attacked = 0;
    for (int enemy = 0; enemy <= row->bit_man; enemy++)
        if (enemy != victim && row->man[enemy].color == row->man[victim].color)
            attacked |= attacks(row, enemy, king, occupied, capturer);
    return attacked;
}

static uint64_t without_captures(const row_men *row, sit_bitboard occupied, uint64_t quiet) {
    for (int victim = KINGS; victim <= row->bit_man; victim++)
        for (int capturer = 0; capturer <= row->bit_man; capturer++) {
            if (row->man[capturer].color == row->man[victim].color)
                continue;
            uint64_t captures = attacks(row, capturer, victim, occupied, -1) & quiet;
            if (captures)
                quiet ^= captures & ~forbidden(row, capturer, victim, occupied);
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
