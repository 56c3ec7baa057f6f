/* Some of gen/verify/definition.h for eight positions at once. */
#ifndef SIT_GEN_VERIFY_PART_RANKS_H
#define SIT_GEN_VERIFY_PART_RANKS_H

#include "gen/verify/definition.h"
#include "tables/values/rank_vectors.h"

enum { SIT_SLICE_RANKS = 64 * 8 };

/* A bit for each lane of a row in which a test holds. */
static inline sit_bitboard sit_row_of(const sit_rank tests[8]) {
    return sit_rank_signs(tests[0], tests[1]) | sit_rank_signs(tests[2], tests[3]) << 16 |
           sit_rank_signs(tests[4], tests[5]) << 32 | sit_rank_signs(tests[6], tests[7]) << 48;
}

static inline sit_bitboard sit_row_equal(const sit_rank row[8], sit_score score) {
    sit_rank same[8];
    for (int i = 0; i < 8; i++)
        same[i] = row[i] == score;
    return sit_row_of(same);
}

static inline sit_rank sit_rank_has_plies(sit_rank scores) {
    return (scores > SIT_SCORE_CURSED) |
           ((scores < SIT_SCORE_BLESSED) & (scores != SIT_SCORE_NONE));
}

static inline sit_rank sit_rank_negated(sit_rank scores) {
    return (sit_rank)((uint16_t)(2 * SIT_SCORE_DRAW) - (sit_unsigned_rank)scores);
}

static inline sit_rank sit_rank_plies(sit_rank scores) {
    return sit_rank_min(SIT_SCORE_TOP - scores, scores - SIT_SCORE_MATED);
}

/* A win or a loss in so many plies. */
static inline sit_rank sit_rank_mates(sit_rank wins, sit_rank plies) {
    return sit_rank_choose(wins, SIT_SCORE_TOP - plies, SIT_SCORE_MATED + plies);
}

static inline sit_rank sit_rank_bare_result(sit_rank scores) {
    return sit_rank_choose(sit_rank_has_plies(scores),
                           sit_rank_mates(scores > SIT_SCORE_DRAW, sit_rank_of(1)), scores);
}

/* Every win becomes cursed, and every loss blessed. */
static inline sit_rank sit_rank_no_mate(sit_rank scores) {
    return sit_rank_min(sit_rank_max(scores, sit_rank_of(SIT_SCORE_BLESSED)),
                        sit_rank_of(SIT_SCORE_CURSED));
}

/* As sit_move_worth(), for scores that are not none. */
static inline sit_rank sit_rank_worth(sit_metric metric, sit_rank after, int limit_plies) {
    sit_rank worth = sit_rank_negated(sit_rank_max(after, sit_rank_of(SIT_SCORE_MATED)));
    if (metric == SIT_WDL)
        return worth;
    /* A test that holds is -1. */
    worth += (worth > SIT_SCORE_CURSED) - (worth < SIT_SCORE_BLESSED);
    if (!limit_plies || limit_plies > SIT_MAX_PLIES)
        return worth;
    return sit_rank_choose(sit_rank_plies(after) > (int16_t)limit_plies, sit_rank_no_mate(worth),
                           worth);
}

/* As sit_dtz_beside(). */
static inline sit_rank sit_rank_dtz_beside(sit_rank distances, sit_rank results) {
    sit_rank plies = sit_rank_choose(distances > SIT_SCORE_CURSED, sit_rank_plies(distances),
                                     sit_rank_of(SIT_MAX_PLIES));
    return sit_rank_choose(sit_rank_has_plies(results),
                           sit_rank_mates(results > SIT_SCORE_DRAW, plies), results);
}

/* As sit_mate_beside(). */
static inline sit_rank sit_rank_mate_beside(bool has_move_rule, sit_rank lengths,
                                            sit_rank results) {
    sit_rank wins = results > SIT_SCORE_DRAW;
    sit_rank moves = sit_rank_plies(lengths);
    sit_rank plies = moves + moves + wins;
    plies = sit_rank_choose((lengths > SIT_SCORE_CURSED) & (plies >= 0) & (plies <= SIT_MAX_PLIES),
                            plies, sit_rank_of(SIT_MAX_PLIES));
    sit_rank mates = sit_rank_choose(
        lengths == SIT_SCORE_CURSED,
        sit_rank_choose(wins, sit_rank_of(SIT_SCORE_CURSED), sit_rank_of(SIT_SCORE_BLESSED)),
        sit_rank_mates(wins, plies));
    sit_rank may_mate = results != SIT_SCORE_DRAW;
    if (!has_move_rule)
        may_mate = sit_rank_has_plies(results);
    return sit_rank_choose(may_mate, mates, results);
}

#endif
