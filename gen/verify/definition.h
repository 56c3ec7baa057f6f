/* What a position's score must be, given its moves' scores.
 *
 * An ending is checked in one or two rounds, each on one kind of score:
 *   DTM  as its file has it. Without a move rule, and in a counted ending, the result follows.
 *   DTZ  the result, with DTZ as the distance of a win or a loss.
 *   WDL  the result alone, where the file with its distances was not made. */
#ifndef SIT_GEN_VERIFY_DEFINITION_H
#define SIT_GEN_VERIFY_DEFINITION_H

#include "core/clocks.h"
#include "gen/jobs/plan.h"

typedef struct {
    const sit_rules *rules;
    sit_material material;
    sit_metric metric;
    sit_metric exit_metric; /* what is read after a capture or a promotion */
    bool drawn;             /* by material */
    bool gives_results;     /* this round answers for the WDL file */
    int longest_true_plies; /* a longer distance is a cursed result */
} sit_terms;

/* Returns how many rounds the job's files need. */
int sit_terms_of(const sit_rules *rules, sit_job job, sit_terms terms[2]);

/* The last argument of sit_score_of_exit() for a move from one ending into another. */
int sit_exit_limit_plies(const sit_rules *rules, sit_material from, sit_material to);

enum { SIT_NO_SUCH_MOVE = SIT_SCORE_TOP + 1 };

/* The best of each kind of move. */
typedef struct {
    bool any;
    int least_after_quiet; /* the opponent's score, or SIT_NO_SUCH_MOVE */
    int least_after_pawn_step;
    sit_score capture; /* the worth to the mover, or none */
    sit_score promotion;
} sit_choices;

static inline sit_choices sit_no_choices(const sit_move_list *list) {
    return (sit_choices){list->count > 0, SIT_NO_SUCH_MOVE, SIT_NO_SUCH_MOVE, SIT_SCORE_NONE,
                         SIT_SCORE_NONE};
}

static inline sit_score sit_greater(int a, int b) { return (sit_score)(a > b ? a : b); }
static inline int sit_lesser(int a, int b) { return a < b ? a : b; }

static inline bool sit_has_distance(sit_score score) {
    return sit_is_win(score) || sit_is_loss(score);
}

static inline sit_score sit_result_within(sit_score score, int longest_plies) {
    if (!sit_has_distance(score))
        return score;
    bool in_time = sit_score_plies(score) <= longest_plies;
    if (sit_is_win(score))
        return in_time ? SIT_SCORE_WIN : SIT_SCORE_CURSED;
    return in_time ? SIT_SCORE_LOSS : SIT_SCORE_BLESSED;
}

static inline sit_score sit_bare_result(sit_score score) {
    return sit_result_within(score, SIT_MAX_PLIES);
}

static inline sit_score sit_best_zeroing(const sit_terms *terms, const sit_choices *choices) {
    sit_score best = sit_greater(choices->capture, choices->promotion);
    if (choices->least_after_pawn_step == SIT_NO_SUCH_MOVE)
        return best;
    sit_score after = (sit_score)choices->least_after_pawn_step;
    if (terms->metric == SIT_DTZ)
        after = sit_bare_result(after);
    return sit_greater(best, sit_score_of_exit(terms->exit_metric, after, 0));
}

static inline sit_score sit_score_due(const sit_terms *terms, const sit_position *position,
                                      const sit_choices *choices) {
    if (!choices->any && sit_in_check(position))
        return terms->metric == SIT_WDL ? SIT_SCORE_LOSS : SIT_SCORE_MATED;
    if (!choices->any || terms->drawn)
        return SIT_SCORE_DRAW;
    sit_score best = sit_best_zeroing(terms, choices);
    if (choices->least_after_quiet == SIT_NO_SUCH_MOVE)
        return sit_may_claim_draw(terms->rules, position) ? sit_greater(best, SIT_SCORE_DRAW)
                                                          : best;
    int plies_left = terms->metric == SIT_DTZ ? terms->rules->move_rule_plies - 1 : 0;
    return sit_greater(best, sit_score_of_exit(terms->metric == SIT_WDL ? SIT_WDL : SIT_DTM,
                                               (sit_score)choices->least_after_quiet, plies_left));
}

/* Without DTZ there is no telling whether a quiet move runs into the move rule. */
static inline bool sit_score_stands(const sit_terms *terms, const sit_choices *choices,
                                    sit_score stored, sit_score due) {
    if (stored == due)
        return true;
    if (terms->metric != SIT_WDL || !terms->rules->move_rule_plies ||
        choices->least_after_quiet == SIT_NO_SUCH_MOVE)
        return false;
    return (stored == SIT_SCORE_BLESSED && due == SIT_SCORE_LOSS) ||
           (stored == SIT_SCORE_CURSED && due == SIT_SCORE_WIN &&
            sit_best_zeroing(terms, choices) != SIT_SCORE_WIN);
}

typedef struct {
    sit_position position;
    sit_metric metric;
    sit_score stored;
    sit_score due;
} sit_fault;

/* Under DTZ, a wrong result is the fault of the WDL file. */
sit_fault sit_fault_of(const sit_position *position, sit_metric metric, sit_score stored,
                       sit_score due);
/* Describes it, and returns SIT_CORRUPT. */
sit_status sit_fault_describe(const sit_terms *terms, const sit_fault *fault, sit_error *error);

/* Writes "cursed win" or "loss in 12 plies", and returns `text`. */
enum { SIT_SCORE_TEXT_BYTES = 32 };
const char *sit_score_text(sit_metric metric, sit_score score, char text[SIT_SCORE_TEXT_BYTES]);

#endif
