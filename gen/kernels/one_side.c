/* The scores that a file leaves out: signs, and the side to move that it lacks. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"
#include "tables/codec/bounds.h"

enum { STRETCHES = 64 / SCORE_LANES, MAX_SOURCES = 8 + 14 * SIT_MAX_AXES };

#define EACH_STRETCH() _Pragma("GCC unroll 8") for (int stretch = 0; stretch < STRETCHES; stretch++)

typedef struct {
    scores stretch[STRETCHES];
} row;

INLINE scores nearest_draw(scores score) {
    return lesser(greater(score, all(SIT_SCORE_BLESSED)), all(SIT_SCORE_CURSED));
}

void KERNEL(to_lengths)(sit_score *bounds, size_t count, sit_lengths lengths) {
    EACH_LANES (i, count) {
        scores score = AT(bounds + i) & SIT_SCORE_TOP;
        scores loose = AT(bounds + i) < 0;
        scores wins = score > SIT_SCORE_CURSED;
        scores loses = (score < SIT_SCORE_BLESSED) & (score != SIT_SCORE_NONE);
        scores moves = choose(wins, SIT_SCORE_TOP - score, score) - wins; /* true is -1 */
        moves = (moves & SIT_SCORE_TOP) >> 1;
        scores bound = all(SIT_BOUND_ANY);
        if (lengths == SIT_MOVES_OF_ALL_MATES)
            bound = choose((score == SIT_SCORE_CURSED) | ((score == SIT_SCORE_BLESSED) & ~loose),
                           all(SIT_SCORE_CURSED), bound);
        bound = choose(wins | loses, (SIT_SCORE_TOP - moves) | (wins & loose & SIT_BOUND_AT_MOST),
                       bound);
        AT(bounds + i) =
            choose(loses & loose, (SIT_SCORE_MATED + moves) | SIT_BOUND_AT_MOST, bound);
    }
}

/* Whatever a file holds, the score is one that exists. */
INLINE scores with_sign(scores stored, scores result, sit_lengths lengths) {
    scores wins = result > SIT_SCORE_DRAW;
    scores plies = SIT_SCORE_TOP - stored;
    if (lengths != SIT_PLIES_OF_WINS)
        plies = 2 * lesser(plies, all(SIT_MAX_PLIES / 2)) + wins;
    plies = greater(lesser(plies, all(SIT_MAX_PLIES)), -wins);
    scores plain = nearest_draw(result);
    scores mates = lengths == SIT_MOVES_OF_ALL_MATES ? result != SIT_SCORE_DRAW : result != plain;
    return choose(mates & (stored > SIT_SCORE_CURSED),
                  choose(wins, SIT_SCORE_TOP - plies, SIT_SCORE_MATED + plies), plain);
}

void KERNEL(restore)(sit_score *stored, const sit_score *results, const sit_score *captures,
                     size_t count, sit_lengths lengths) {
    EACH_LANES (i, count) {
        scores score = AT(stored + i);
        if (results)
            score = with_sign(score, greater(AT(results + i), AT(captures + i)), lengths);
        AT(stored + i) = greater(score, AT(captures + i)) & (AT(stored + i) != SIT_SCORE_NONE);
    }
}

void KERNEL(sign_rows)(uint64_t rows, const sit_score *stored, sit_lengths lengths,
                       sit_score *kept) {
    for (; rows; kept += 64) {
        const sit_score *own = stored + 64 * (size_t)sit_pop(&rows);
        EACH_LANES (i, 64)
            AT(kept + i) =
                with_sign(AT(own + i), AT(kept + i), lengths) & (AT(kept + i) != SIT_SCORE_NONE);
    }
}

INLINE void raise_to(row *best, const sit_score *other) {
    EACH_STRETCH ()
        best->stretch[stretch] = greater(best->stretch[stretch], AT(other + stretch * SCORE_LANES));
}

INLINE void raise_where(row *best, const sit_score *other, sit_bitboard squares) {
    EACH_STRETCH ()
        best->stretch[stretch] =
            greater(best->stretch[stretch],
                    AT(other + stretch * SCORE_LANES) & lanes_of(squares, stretch * SCORE_LANES));
}

/* The slices that the king and the outer men lead to. A move onto another man, or into check,
 * finds no score there. */
typedef struct {
    int plain_count, slid_count, pawn_count;
    const sit_score *plain[MAX_SOURCES];
    const sit_score *slid[MAX_SOURCES];
    sit_bitboard slid_over[MAX_SOURCES];
    const sit_score *pawn[SIT_MAX_AXES];
} sources;

INLINE void find_sources(const sit_ply *ply, size_t first, sources *from) {
    const sit_layout *layout = ply->layout;
    from->plain_count = from->slid_count = from->pawn_count = 0;
    for (int i = 1; i < ply->chunks; i++)
        from->plain[from->plain_count++] = ply->worth[i] + first;
    for (int axis = 0; axis < sit_outer_axes(layout); axis++) {
        sit_man man = layout->man[axis];
        if (man.color != ply->mover)
            continue;
        int square = ply->at.square[axis];
        ptrdiff_t stride = (ptrdiff_t)1 << sit_axis_shift(layout, axis);
        sit_bitboard targets = sit_quiet_targets(man.color, man.piece, square, ply->at.occupied);
        for (targets &= ~ply->at.occupied; targets;) {
            int target = sit_pop(&targets);
            const sit_score *slice = ply->worth[0] + first + (target - square) * stride;
            if (sit_slides(man.piece)) {
                from->slid_over[from->slid_count] = sit_between(square, target);
                from->slid[from->slid_count++] = slice;
            } else if (man.piece == SIT_PAWN) {
                from->pawn[from->pawn_count++] = slice;
            } else {
                from->plain[from->plain_count++] = slice;
            }
        }
    }
}

INLINE void move_word_man(const sit_score *slice, sit_man man, int square, sit_bitboard occupied,
                          row *best) {
    for (sit_bitboard targets = sit_quiet_targets(man.color, man.piece, square, occupied);
         targets;) {
        int target = sit_pop(&targets);
        if (sit_slides(man.piece))
            raise_where(best, slice + 64 * (size_t)target, ~sit_between(square, target));
        else
            raise_to(best, slice + 64 * (size_t)target);
    }
}

/* Only where the side that stands still has a lone king, which no file of ours is made for. */
static row move_bit_man(const sit_score *own, sit_man man, sit_bitboard squares,
                        sit_bitboard occupied) {
    sit_score best[64] = {0};
    while (squares) {
        int square = sit_pop(&squares);
        for (sit_bitboard targets = sit_quiet_targets(man.color, man.piece, square, occupied);
             targets;) {
            sit_score worth = own[sit_pop(&targets)];
            best[square] = (sit_score)(worth > best[square] ? worth : best[square]);
        }
    }
    row found = {0};
    raise_to(&found, best);
    return found;
}

INLINE scores bare_result(scores score) {
    scores result = choose(score > SIT_SCORE_CURSED, all(SIT_SCORE_WIN), score);
    return choose(score < SIT_SCORE_BLESSED, lesser(score, all(SIT_SCORE_LOSS)), result);
}

INLINE scores conclude(const sit_ply *ply, scores best, scores stepped, scores unchecked) {
    int limit = ply->move_rule_plies;
    best = greater(best, limit ? bare_result(stepped) : stepped);
    if (limit)
        best = choose((best > sit_loss_in(limit)) & (best < sit_win_in(limit)), nearest_draw(best),
                      best);
    return choose(best == SIT_SCORE_NONE,
                  choose(unchecked, all(SIT_SCORE_DRAW), all(SIT_SCORE_MATED)),
                  ply->drawn ? all(SIT_SCORE_DRAW) : best);
}

void KERNEL(search_ply)(const sit_ply *ply, const sit_score *exits, sit_score *found) {
    const sit_layout *layout = ply->layout;
    int rows = sit_slice_rows(layout);
    size_t first = (size_t)ply->slice * 64 * (size_t)rows;
    const sit_score *slice = ply->worth[0] + first;
    sit_man bit_man = layout->man[layout->axes - 1];
    sit_man word_man = layout->man[rows > 1 ? layout->axes - 2 : 0];
    sources from;
    find_sources(ply, first, &from);
    for (int r = 0; r < rows; r++) {
        size_t at = 64 * (size_t)r;
        row best = {0};
        row stepped = {0}; /* by a pawn */
        if (!ply->legal[r]) {
            EACH_STRETCH ()
                AT(found + at + stretch * SCORE_LANES) = all(SIT_SCORE_NONE);
            continue;
        }
        if (bit_man.color == ply->mover) {
            row moved = move_bit_man(slice + at, bit_man, ply->legal[r],
                                     ply->at.occupied | (rows > 1 ? sit_bit(r) : 0));
            if (bit_man.piece == SIT_PAWN)
                stepped = moved;
            else
                best = moved;
        }
        raise_to(&best, exits + at);
        for (int i = 0; i < from.plain_count; i++)
            raise_to(&best, from.plain[i] + at);
        for (int i = 0; i < from.pawn_count; i++)
            raise_to(&stepped, from.pawn[i] + at);
        for (int i = 0; i < from.slid_count; i++)
            if (!(from.slid_over[i] >> r & 1))
                raise_where(&best, from.slid[i] + at, ~from.slid_over[i]);
        if (rows > 1 && word_man.color == ply->mover && word_man.piece == SIT_PAWN)
            move_word_man(slice, word_man, r, ply->at.occupied, &stepped);
        else if (rows > 1 && word_man.color == ply->mover)
            move_word_man(slice, word_man, r, ply->at.occupied, &best);
        EACH_STRETCH () {
            int lane = stretch * SCORE_LANES;
            AT(found + at + lane) = conclude(ply, best.stretch[stretch], stepped.stretch[stretch],
                                             lanes_of(ply->unchecked[r], lane)) &
                                    lanes_of(ply->legal[r], lane);
        }
    }
}
