/* What a position's values must be, given those after its moves.
 *
 * An ending is checked in rounds, each on one kind of score:
 *   DTM, DTR  as the file has it.
 *   DTZ       the result, with DTZ as the distance of a win or a loss.
 *   WDL       the result alone, where the file with its distances was not made.
 * One round answers for the results: that of DTZ or WDL, or else that of DTM. The round that has
 * the distances of a running count also checks them at each halfmove clock (gen/verify/delays.h).
 */
#ifndef SIT_GEN_VERIFY_DEFINITION_H
#define SIT_GEN_VERIFY_DEFINITION_H

#include "core/clocks.h"
#include "gen/verify/delays.h"

enum { SIT_MOST_ROUNDS = 3 };

typedef struct {
    const sit_rules *rules;
    sit_material material;
    sit_metric metric;
    sit_metric read_metric; /* the file that its scores start from: WDL for a round of DTZ */
    bool drawn;             /* by material */
    bool gives_results;
    /* Only in a counted ending: the plies that a count allows when it starts. */
    int count_plies;
    /* The plies that the move rule allows during a count, from a halfmove clock of 0. */
    int move_rule_plies;
    bool checks_delays;
    bool lacks_delays; /* they are needed, but the job has no such file */
} sit_round;

/* Returns how many rounds the job's files need. */
int sit_rounds_of(const sit_rules *rules, sit_job job, sit_round rounds[SIT_MOST_ROUNDS]);

/* Where the scores of one file go on after a capture or a promotion. */
typedef struct {
    sit_metric metric;
    int limit_plies; /* the last argument of sit_score_of_exit() */
    /* The attacker has a move before the count starts, and may change its limit by promoting. So
     * the score there is not the file's, but the best of those moves'. */
    bool looks_ahead;
} sit_onward;

/* `to` is the material after a move by `mover`. */
sit_onward sit_onward_of(const sit_rules *rules, sit_material from, sit_metric metric,
                         sit_material to, sit_color mover);

/* Reads the DTM file's score of a position. */
typedef sit_status sit_dtm_reader(void *context, const sit_position *position, sit_score *score);
/* The score of a position that a move `looks_ahead` from; `stored` is its own DTM. */
sit_status sit_score_before_count(const sit_rules *rules, const sit_position *position,
                                  sit_score stored, sit_dtm_reader *read, void *context,
                                  sit_score *score);

enum { SIT_NO_SUCH_MOVE = SIT_SCORE_TOP + 1 };

/* The best of each kind of move. */
typedef struct {
    bool any;
    int least_after_quiet; /* the opponent's score, or SIT_NO_SUCH_MOVE */
    int least_after_pawn_step;
    sit_score capture; /* the worth to the mover, or none */
    sit_score promotion;
    bool promotion_wins; /* at fresh clocks; only for the results of a counted ending */
} sit_best_moves;

static inline sit_best_moves sit_no_moves_seen(const sit_move_list *list) {
    return (sit_best_moves){.any = list->count > 0,
                            .least_after_quiet = SIT_NO_SUCH_MOVE,
                            .least_after_pawn_step = SIT_NO_SUCH_MOVE};
}

static inline sit_score sit_greater(int a, int b) { return (sit_score)(a > b ? a : b); }
static inline int sit_lesser(int a, int b) { return a < b ? a : b; }

static inline sit_score sit_bare_result(sit_score score) {
    if (!sit_has_plies(score))
        return score;
    return sit_is_win(score) ? SIT_SCORE_WIN : SIT_SCORE_LOSS;
}

/* What a stored length in moves means beside a result. Under a move rule a cursed result may have a
 * mate. A length that cannot be must fail the check, whatever is due. */
static inline sit_score sit_mate_beside(const sit_rules *rules, sit_score length,
                                        sit_score result) {
    if (result == SIT_SCORE_DRAW || (!sit_has_plies(result) && !rules->move_rule_plies))
        return result;
    bool wins = result > SIT_SCORE_DRAW;
    if (length == SIT_SCORE_CURSED)
        return wins ? SIT_SCORE_CURSED : SIT_SCORE_BLESSED;
    int plies = 2 * sit_score_plies(length) - wins;
    if (!sit_is_win(length) || plies < 0 || plies > SIT_MAX_PLIES)
        plies = SIT_MAX_PLIES;
    return (sit_score)(wins ? sit_win_in(plies) : sit_loss_in(plies));
}

/* The same for a stored DTZ. */
static inline sit_score sit_dtz_beside(sit_score distance, sit_score result) {
    if (!sit_has_plies(result))
        return result;
    int plies = sit_is_win(distance) ? sit_score_plies(distance) : SIT_MAX_PLIES;
    return (sit_score)(sit_is_win(result) ? sit_win_in(plies) : sit_loss_in(plies));
}

/* sit_score_of_exit() for the scores of any of a round's files. */
static inline sit_score sit_move_worth(sit_metric metric, sit_score after, int limit_plies) {
    return sit_score_of_exit(metric == SIT_WDL ? SIT_WDL : SIT_DTM, after, limit_plies);
}

static inline sit_score sit_best_zeroing(const sit_round *round, const sit_best_moves *moves) {
    sit_score best = sit_greater(moves->capture, moves->promotion);
    if (moves->least_after_pawn_step == SIT_NO_SUCH_MOVE)
        return best;
    sit_score after = (sit_score)moves->least_after_pawn_step;
    if (round->metric == SIT_DTZ)
        after = sit_bare_result(after);
    return sit_greater(best, sit_move_worth(round->read_metric, after, 0));
}

static inline sit_score sit_score_due(const sit_round *round, const sit_position *position,
                                      const sit_best_moves *moves) {
    if (!moves->any && sit_in_check(position))
        return round->metric == SIT_WDL ? SIT_SCORE_LOSS : SIT_SCORE_MATED;
    if (!moves->any || round->drawn)
        return SIT_SCORE_DRAW;
    sit_score best = sit_best_zeroing(round, moves);
    if (moves->least_after_quiet == SIT_NO_SUCH_MOVE) {
        if (sit_is_promotion_stalemate(round->rules, position))
            return SIT_SCORE_DRAW;
        return sit_may_claim_draw(round->rules, position) ? sit_greater(best, SIT_SCORE_DRAW)
                                                          : best;
    }
    int plies_left =
        round->metric == SIT_DTZ ? sit_move_rule_plies_left(round->rules, &(sit_clocks){0}, 1) : 0;
    return sit_greater(
        best, sit_move_worth(round->metric, (sit_score)moves->least_after_quiet, plies_left));
}

/* Without DTZ there is no telling whether a quiet move runs into the move rule. */
static inline bool sit_score_stands(const sit_round *round, const sit_best_moves *moves,
                                    sit_score stored, sit_score due) {
    if (stored == due)
        return true;
    if (round->metric != SIT_WDL || !round->rules->move_rule_plies ||
        moves->least_after_quiet == SIT_NO_SUCH_MOVE)
        return false;
    return (stored == SIT_SCORE_BLESSED && due == SIT_SCORE_LOSS) ||
           (stored == SIT_SCORE_CURSED && due == SIT_SCORE_WIN &&
            sit_best_zeroing(round, moves) != SIT_SCORE_WIN);
}

/* The result at fresh clocks of a position whose score is right; none if only the delays that the
 * round lacks could tell. In a counted ending the lone king's turn starts the count, so a loss must
 * fit in it, and a win needs a move to such a loss. A promotion leads to a count of its own.
 * `delays` has seen every move, if the round checks delays. */
static inline sit_score sit_result_due(const sit_round *round, sit_score score,
                                       const sit_best_moves *moves, const sit_delay_merge *delays) {
    if (!round->count_plies || !sit_has_plies(score) || !moves->any || moves->promotion_wins)
        return sit_bare_result(score);
    bool attacker = sit_is_win(score);
    int plies = sit_score_plies(score);
    if (round->checks_delays) {
        plies = delays->fresh_plies;
    } else if (attacker) {
        int least = sit_lesser(moves->least_after_quiet, moves->least_after_pawn_step);
        plies = least < SIT_SCORE_BLESSED ? sit_score_plies((sit_score)least) + 1 : SIT_MATELESS;
    }
    if (plies > round->count_plies + attacker)
        return attacker ? SIT_SCORE_CURSED : SIT_SCORE_BLESSED;
    return round->lacks_delays && plies > round->move_rule_plies ? SIT_SCORE_NONE
                                                                 : sit_bare_result(score);
}

/* A value that does not follow from the position's moves. */
typedef struct {
    sit_position position;
    sit_metric metric;
    sit_score stored;
    sit_score due; /* none if it cannot be told */
    int halfmove;  /* only for DTH, where a draw stands for no mate */
} sit_fault;

/* Under DTZ, a wrong result is the fault of the WDL file. */
sit_fault sit_fault_of(const sit_position *position, sit_metric metric, sit_score stored,
                       sit_score due);
/* For a DTM file that leaves the results: what those decide is the fault of the WDL file. */
sit_fault sit_fault_of_length(const sit_round *round, const sit_position *position,
                              sit_score stored, sit_score due);
/* For two lists that differ, of a position with this DTM. */
sit_fault sit_fault_of_delays(const sit_round *round, const sit_position *position, sit_score dtm,
                              const sit_clock_delay *stored, const sit_clock_delay *due);
/* Describes it, and returns SIT_CORRUPT; or SIT_MISSING if what is due cannot be told. */
sit_status sit_fault_describe(const sit_round *round, const sit_fault *fault, sit_error *error);

/* Writes "cursed win" or "loss in 12 plies", and returns `text`. */
enum { SIT_SCORE_TEXT_BYTES = 32 };
const char *sit_score_text(sit_metric metric, sit_score score, char text[SIT_SCORE_TEXT_BYTES]);

#endif
