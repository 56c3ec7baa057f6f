/* The halfmove clock and the count: how they run, how a game ends, and what they make of a mate
 * that can be forced. docs/rules.md gives the rules. */
#ifndef SIT_CORE_CLOCKS_H
#define SIT_CORE_CLOCKS_H

#include "core/moves.h"
#include "core/rules.h"

/* The largest clock, limit or move number that is accepted. Clocks stop there. */
#define SIT_MAX_CLOCK 1000000

/* All zeros are fresh clocks. */
typedef struct {
    int halfmove; /* plies since the last zeroing move; if unknown, the most that it can be */
    bool halfmove_unknown;
    int least_halfmove;    /* if unknown, the least that it can be */
    int count_limit_plies; /* 0 when no count is running */
    int count_plies;
} sit_clocks;

/* A running count with nothing said of the halfmove clock, as in a FEN. */
static inline sit_clocks sit_clocks_counting(int limit_plies, int plies) {
    return (sit_clocks){.halfmove = plies < SIT_MAX_CLOCK ? plies + 1 : plies,
                        .halfmove_unknown = true,
                        .count_limit_plies = limit_plies,
                        .count_plies = plies};
}

static inline void sit_clocks_set_halfmove(sit_clocks *clocks, int halfmove) {
    clocks->halfmove = halfmove;
    clocks->halfmove_unknown = false;
    clocks->least_halfmove = 0;
}

static inline int sit_clocks_least_halfmove(const sit_clocks *clocks) {
    return clocks->halfmove_unknown ? clocks->least_halfmove : clocks->halfmove;
}

/* Fails with SIT_BAD_INPUT for a number out of range, or a count running without a lone king or
 * with a pawn that the rules wait for. `rules` may be NULL, for clocks that some rule set allows.
 */
sit_status sit_clocks_check(const sit_clocks *clocks, const sit_rules *rules,
                            const sit_position *position, sit_error *error);

/* The part of the next that most probes do not need. */
void sit_clocks_settle_count(sit_clocks *clocks, const sit_rules *rules,
                             const sit_position *position);

/* Brings clocks from outside under the rules: drops the count if the rules have none, starts
 * one if it is due, and keeps an unknown halfmove clock below the move rule. The functions below
 * need clocks that have been through this. */
static inline void sit_clocks_settle(sit_clocks *clocks, const sit_rules *rules,
                                     const sit_position *position) {
    if (clocks->count_limit_plies || clocks->halfmove_unknown ||
        sit_is_lone_king(position, position->to_move))
        sit_clocks_settle_count(clocks, rules, position);
    else
        clocks->count_plies = 0;
}

/* The limit of fresh clocks once they are settled, given the ending's. */
static inline int sit_fresh_count_limit_plies(const sit_position *position,
                                              int ending_limit_plies) {
    return sit_is_lone_king(position, position->to_move) ? ending_limit_plies : 0;
}

/* Moves the clocks on by the ply that led to `after`, starting the count if it is due. */
void sit_clocks_advance(sit_clocks *clocks, const sit_rules *rules, const sit_position *after,
                        bool zeroing);

/* The moves that the attacker has in the plies left of a count. */
static inline int sit_attacker_moves(int plies_left, bool attacker_to_move) {
    return plies_left > 0 ? (plies_left + attacker_to_move) / 2 : 0;
}

/* All that a FEN says. */
typedef struct {
    sit_position position;
    sit_clocks clocks;
    int fullmove;
} sit_state;

/* Plays a legal move, whether or not a rule has ended the game. */
void sit_state_play(sit_state *state, const sit_rules *rules, sit_move move);

typedef enum {
    SIT_NO_DRAW_RULE,
    SIT_BY_COUNT,
    SIT_BY_MOVE_RULE,
    SIT_BY_MATERIAL,
    SIT_BY_PROMOTION_STALEMATE,
    SIT_BY_STALEMATE,
    SIT_BY_REPETITION /* only where the moves are known: see sit_game_ended() */
} sit_draw_rule;

/* The game is over if either of `checkmate` and `drawn_by` is set. */
typedef struct {
    bool checkmate;
    bool stalemate;
    /* The first that applies of stalemate, material, an automatic promotion stalemate, the count
     * and the move rule. */
    sit_draw_rule drawn_by;
} sit_game_end;

/* Returns whether the game is over. `end` may be NULL. */
bool sit_game_over(const sit_rules *rules, const sit_position *position, const sit_clocks *clocks,
                   sit_game_end *end);
/* The count if it is past its limit, else the move rule if it is known to have run out, else none.
 * A checkmate on the board overrides both. */
sit_draw_rule sit_limit_passed(const sit_rules *rules, const sit_clocks *clocks);
/* Whether the side to move may claim a promotion stalemate. */
bool sit_may_claim_draw(const sit_rules *rules, const sit_position *position);
/* Whether an automatic promotion stalemate has ended the game. */
bool sit_is_promotion_stalemate(const sit_rules *rules, const sit_position *position);

/* More plies than any limit leaves. */
#define SIT_NO_LIMIT (4 * SIT_MAX_CLOCK)

/* The longest mate that a running count still allows. A checkmate on the board always stands. */
static inline int sit_count_plies_left(const sit_clocks *clocks) {
    int left = clocks->count_limit_plies + 1 - clocks->count_plies;
    return left > 0 ? left : 0;
}

/* The plies in which a mate or a zeroing move must come, from this value of the halfmove clock;
 * SIT_NO_LIMIT if no move rule applies at these clocks. */
static inline int sit_move_rule_plies_left(const sit_rules *rules, const sit_clocks *clocks,
                                           int halfmove) {
    int limit = clocks->count_limit_plies ? sit_rules_counting_move_rule_plies(rules)
                                          : rules->move_rule_plies;
    if (!limit)
        return SIT_NO_LIMIT;
    return limit > halfmove ? limit - halfmove : 0;
}

/* Whether a mate or a zeroing move this far off comes before the move rule, whatever the halfmove
 * clock may be, even if nothing restarts it. */
static inline bool sit_mate_fits(const sit_rules *rules, const sit_clocks *clocks, int plies) {
    return plies <= sit_move_rule_plies_left(rules, clocks, clocks->halfmove);
}

/* For a counted ending with the attacker to move: clocks that run as if its count had started. */
static inline sit_clocks sit_clocks_counting_from_next_ply(const sit_clocks *clocks,
                                                           int limit_plies) {
    sit_clocks early = *clocks;
    early.count_limit_plies = limit_plies;
    early.count_plies = -1;
    return early;
}

#endif
