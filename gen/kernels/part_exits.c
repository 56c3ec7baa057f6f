/* The best zeroing move from each place of a part's slice.
 *
 * Until they are settled, the exits hold the opponent's score after the move with its bits turned
 * over. So the greatest is the best, and none is 0. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

/* A mate that comes too late for the count that the exit starts is cursed. */
INLINE scores within_limit(scores after, int limit_plies) {
    scores nearest = lesser(greater(after, all(SIT_SCORE_BLESSED)), all(SIT_SCORE_CURSED));
    return choose((after > sit_loss_in(limit_plies)) & (after < sit_win_in(limit_plies)), nearest,
                  after);
}

/* `after` has a row of scores, or one for the whole row if it is not `spread`. */
INLINE void raise_row(sit_slice_exits *exits, int row, uint64_t where, const sit_score *after,
                      bool spread) {
    sit_score *best = exits->best + 64 * row;
    scores written = all(-(int)(exits->rows >> row & 1));
    int limit_plies = exits->limit_plies;
    exits->rows |= sit_bit(row);
    EACH_LANES (i, 64) {
        scores score = spread ? AT(after + i) : all(*after);
        if (limit_plies)
            score = within_limit(score, limit_plies);
        AT(best + i) = greater_where(where, i, AT(best + i) & written, score ^ SIT_SCORE_TOP);
    }
}

/* A move that is legal at the places of `legal`, and leads to a draw but in the `kept` rows.
 * Returns those of them where it is legal somewhere. */
INLINE uint64_t add_draws(sit_slice_exits *exits, const uint64_t legal[64], uint64_t kept) {
    static const uint64_t file[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t rows = 0;
    for (int row = 0; row < 64; row += LANES) {
        words where = *(const words *)(legal + row);
        *(words *)(exits->any + row) |= where;
        *(words *)(exits->drawn + row) |=
            where & (words)((*(const words *)file & kept >> row) == 0);
        rows |= (uint64_t)nonzero_lanes(where) << row;
    }
    return rows & kept;
}

void KERNEL(add_exit)(sit_slice_exits *exits, const uint64_t legal[64], sit_slice_scores after) {
    for (uint64_t rows = add_draws(exits, legal, after.rows); rows;) {
        int row = sit_pop(&rows);
        raise_row(exits, row, legal[row], sit_kept_row(&after, row), true);
    }
}

INLINE void add_white_king(sit_slice_exits *exits, int square, const uint64_t legal[64],
                           const uint64_t safe[64], sit_slice_scores after) {
    uint64_t where[64];
    for (int row = 0; row < 64; row++)
        where[row] =
            legal[row] & sit_open_attacks[SIT_WHITE][SIT_KING][square] & -(safe[row] >> square & 1);
    for (uint64_t rows = add_draws(exits, where, after.rows); rows;) {
        int row = sit_pop(&rows);
        const sit_score *score = sit_kept_row(&after, row) + square;
        if (*score == SIT_SCORE_DRAW)
            exits->drawn[row] |= where[row];
        else
            raise_row(exits, row, where[row], score, false);
    }
}

INLINE void add_black_king(sit_slice_exits *exits, int square, const uint64_t legal[64],
                           const uint64_t safe[64], sit_slice_scores after) {
    for (sit_bitboard rows = sit_open_attacks[SIT_BLACK][SIT_KING][square]; rows;) {
        int row = sit_pop(&rows);
        uint64_t where = legal[row] & safe[square];
        exits->any[row] |= where;
        if (where && after.rows >> square & 1)
            raise_row(exits, row, where, sit_kept_row(&after, square), true);
        else
            exits->drawn[row] |= where;
    }
}

void KERNEL(add_king_exit)(sit_slice_exits *exits, sit_color mover, int square,
                           const uint64_t legal[64], const uint64_t safe[64],
                           sit_slice_scores after) {
    if (mover == SIT_WHITE)
        add_white_king(exits, square, legal, safe, after);
    else
        add_black_king(exits, square, legal, safe, after);
}

void KERNEL(settle_exits)(sit_slice_exits *exits, sit_metric metric) {
    for (uint64_t rows = exits->rows; rows;) {
        size_t row = (size_t)sit_pop(&rows);
        EACH_LANES (i, 64) {
            scores turned = AT(exits->best + 64 * row + i);
            scores wins = turned >= SIT_SCORE_CURSED;
            scores loses = turned < SIT_SCORE_BLESSED - 1;
            /* True is -1. Turning the bits over has already put a win a ply further off. */
            scores worth = turned + 1 + wins - loses;
            if (metric == SIT_WDL)
                worth = choose(wins, all(SIT_SCORE_WIN), choose(loses, all(SIT_SCORE_LOSS), worth));
            AT(exits->best + 64 * row + i) = greater_where(
                exits->drawn[row], i, worth & (turned != SIT_SCORE_NONE), all(SIT_SCORE_DRAW));
        }
    }
}
