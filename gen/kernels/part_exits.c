/* The best zeroing move from each place of a part's slice.
 *
 * Until they are settled, the exits hold the opponent's score after the move with its bits turned
 * over, or a narrow one negated. So the greatest is the best, and none is 0. */
#include "gen/kernels/build.h"
#include "gen/kernels/byte_rows.h"
#include "gen/kernels/score_lanes.h"

/* A mate that comes too late for the count that the exit starts is cursed. */
INLINE scores within_limit(scores after, int limit_plies) {
    scores nearest = lesser(greater(after, all(SIT_SCORE_BLESSED)), all(SIT_SCORE_CURSED));
    return choose((after > sit_loss_in(limit_plies)) & (after < sit_win_in(limit_plies)), nearest,
                  after);
}

/* The rows that are kept, as the mover sees them. */
INLINE uint64_t rows_of(sit_kept_rows after) {
    return after.mirrored ? sit_mirrored_squares(after.rows) : after.rows;
}

INLINE const uint8_t *kept_row(sit_kept_rows after, int at) {
    uint64_t before = sit_bit(after.mirrored ? at ^ 7 : at) - 1;
    return after.bytes + sit_row_bytes(after.is_narrow) * (size_t)sit_count(after.rows & before);
}

INLINE void raise_wide_row(sit_slice_exits *exits, int at, uint64_t where, const sit_score *after) {
    sit_score *best = exits->best + 64 * at;
    scores written = all(-(int)(exits->rows >> at & 1));
    int limit_plies = exits->limit_plies;
    exits->rows |= sit_bit(at);
    EACH_LANES (i, 64) {
        scores score = limit_plies ? within_limit(AT(after + i), limit_plies) : AT(after + i);
        AT(best + i) = greater_where(where, i, AT(best + i) & written, score ^ SIT_SCORE_TOP);
    }
}

/* Only the lengths of mates have a limit, and those go by twos. */
INLINE bytes narrow_within_limit(bytes after, int limit_plies) {
    if (limit_plies / 2 >= SIT_NARROW_STEPS)
        return after;
    uint8_t last_loss = (uint8_t)(1 + limit_plies / 2);
    uint8_t last_win = (uint8_t)(UINT8_MAX - (limit_plies - 1) / 2);
    bytes nearest = lesser_bytes(greater_bytes(after, (bytes){0} + SIT_NARROW_BLESSED),
                                 (bytes){0} + SIT_NARROW_CURSED);
    return after ^ ((after ^ nearest) & (bytes)((after > last_loss) & (after < last_win)));
}

INLINE void raise_narrow_row(sit_slice_exits *exits, int at, uint64_t where, row after,
                             bool mirrored) {
    bytes *best = (bytes *)(exits->narrow_best + 64 * at);
    uint8_t written = (uint8_t) - (exits->narrow_rows >> at & 1);
    int limit_plies = exits->limit_plies;
    row legal = barred(where);
    exits->narrow_rows |= sit_bit(at);
    EACH_STRETCH () {
        bytes score = mirrored ? mirrored_bytes(after.stretch[stretch]) : after.stretch[stretch];
        score = limit_plies ? narrow_within_limit(score, limit_plies) : score;
        best[stretch] = greater_bytes(best[stretch] & written, -score & legal.stretch[stretch]);
    }
}

/* The places of `where` in one row lead to the same places of a kept row. */
INLINE void raise_row(sit_slice_exits *exits, int at, uint64_t where, sit_kept_rows after, int to) {
    const uint8_t *kept = kept_row(after, to);
    if (after.is_narrow) {
        raise_narrow_row(exits, at, where, row_at(kept), after.mirrored);
        return;
    }
    sit_score turned[64];
    if (after.mirrored)
        sit_rearrange_row((const sit_score *)kept, SIT_MIRROR_FILES, turned);
    raise_wide_row(exits, at, where, after.mirrored ? turned : (const sit_score *)kept);
}

/* Here they all lead to one place of that row. */
INLINE void raise_row_to(sit_slice_exits *exits, int at, uint64_t where, sit_kept_rows after,
                         int square) {
    const uint8_t *kept = kept_row(after, at);
    square ^= after.mirrored ? 7 : 0;
    if (after.is_narrow ? kept[square] == SIT_NARROW_DRAW
                        : ((const sit_score *)kept)[square] == SIT_SCORE_DRAW) {
        exits->drawn[at] |= where;
    } else if (after.is_narrow) {
        raise_narrow_row(exits, at, where, row_of(kept[square]), false);
    } else {
        sit_score spread[64];
        EACH_LANES (i, 64)
            AT(spread + i) = all(((const sit_score *)kept)[square]);
        raise_wide_row(exits, at, where, spread);
    }
}

/* A move that is legal at the places of `legal`, and leads to a draw but in the `kept` rows.
 * Returns those of them where it is legal somewhere. */
INLINE uint64_t add_draws(sit_slice_exits *exits, const uint64_t legal[64], uint64_t kept) {
    static const uint64_t file[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t rows = 0;
    for (int at = 0; at < 64; at += LANES) {
        words where = *(const words *)(legal + at);
        *(words *)(exits->any + at) |= where;
        *(words *)(exits->drawn + at) |= where & (words)((*(const words *)file & kept >> at) == 0);
        rows |= (uint64_t)nonzero_lanes(where) << at;
    }
    return rows & kept;
}

void KERNEL(add_exit)(sit_slice_exits *exits, const uint64_t legal[64], sit_kept_rows after) {
    for (uint64_t rows = add_draws(exits, legal, rows_of(after)); rows;) {
        int at = sit_pop(&rows);
        raise_row(exits, at, legal[at], after, at);
    }
}

INLINE void add_white_king(sit_slice_exits *exits, int square, const uint64_t legal[64],
                           const uint64_t safe[64], sit_kept_rows after) {
    uint64_t where[64];
    for (int at = 0; at < 64; at++)
        where[at] =
            legal[at] & sit_open_attacks[SIT_WHITE][SIT_KING][square] & -(safe[at] >> square & 1);
    for (uint64_t rows = add_draws(exits, where, rows_of(after)); rows;) {
        int at = sit_pop(&rows);
        raise_row_to(exits, at, where[at], after, square);
    }
}

INLINE void add_black_king(sit_slice_exits *exits, int square, const uint64_t legal[64],
                           const uint64_t safe[64], sit_kept_rows after) {
    for (sit_bitboard rows = sit_open_attacks[SIT_BLACK][SIT_KING][square]; rows;) {
        int at = sit_pop(&rows);
        uint64_t where = legal[at] & safe[square];
        exits->any[at] |= where;
        if (where && rows_of(after) >> square & 1)
            raise_row(exits, at, where, after, square);
        else
            exits->drawn[at] |= where;
    }
}

void KERNEL(add_king_exit)(sit_slice_exits *exits, sit_color mover, int square,
                           const uint64_t legal[64], const uint64_t safe[64], sit_kept_rows after) {
    if (mover == SIT_WHITE)
        add_white_king(exits, square, legal, safe, after);
    else
        add_black_king(exits, square, legal, safe, after);
}

/* What a row's best is worth to the mover. */
INLINE scores worth_of(scores turned, sit_metric metric) {
    scores wins = turned >= SIT_SCORE_CURSED;
    scores loses = turned < SIT_SCORE_BLESSED - 1;
    /* True is -1. Turning the bits over has already put a win a ply further off. */
    scores worth = turned + 1 + wins - loses;
    if (metric == SIT_WDL)
        worth = choose(wins, all(SIT_SCORE_WIN), choose(loses, all(SIT_SCORE_LOSS), worth));
    return worth & (turned != SIT_SCORE_NONE);
}

/* The same from a narrow one. Negating has already put a win a ply further off. */
INLINE scores narrow_worth_of(scores negated, sit_metric metric) {
    scores loses = negated < SIT_NARROW_BLESSED;
    scores wins = negated > SIT_NARROW_CURSED;
    scores as_draw = negated + all(SIT_SCORE_DRAW - SIT_NARROW_DRAW);
    if (metric == SIT_WDL)
        return choose(loses, (negated != 0) & SIT_SCORE_LOSS,
                      greater(as_draw, wins & SIT_SCORE_WIN));
    scores twice = negated + negated;
    return choose(loses, (twice + 1) & (negated != 0),
                  greater(as_draw, wins & (twice + (SIT_SCORE_WIN - 2 * UINT8_MAX))));
}

INLINE void settle(sit_slice_exits *exits, sit_metric metric) {
    for (uint64_t rows = exits->rows | exits->narrow_rows; rows;) {
        size_t at = (size_t)sit_pop(&rows);
        EACH_LANES (i, 64) {
            scores worth = {0};
            if (exits->narrow_rows >> at & 1)
                worth = narrow_worth_of(scores_at(exits->narrow_best + 64 * at + i), metric);
            if (exits->rows >> at & 1)
                worth = greater(worth, worth_of(AT(exits->best + 64 * at + i), metric));
            AT(exits->best + 64 * at + i) =
                greater_where(exits->drawn[at], i, worth, all(SIT_SCORE_DRAW));
        }
    }
    exits->rows |= exits->narrow_rows;
}

void KERNEL(settle_exits)(sit_slice_exits *exits, sit_metric metric) {
    if (metric == SIT_WDL)
        settle(exits, SIT_WDL);
    else
        settle(exits, SIT_DTM);
}
