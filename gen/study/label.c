/* The legal moves are narrowed, first by their results and then by their mates, and only those that
 * are left are ranked. */
#include "gen/study/label.h"

#include "gen/study/mates.h"
#include "probe/mates.h"
#include "probe/root.h"

static sit_status keep_best_results(sit_prober *prober, sit_label *label, sitb_result *best) {
    sit_move_list *list = &label->best;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        sitb_result result = SITB_UNKNOWN;
        sit_status status = sit_result_of_move(prober, &label->state, list->moves[i], &result);
        if (status != SIT_OK)
            return status;
        label->keeping_moves += sit_outcome(result) == sit_outcome(label->answer.result);
        if (result > *best) {
            *best = result;
            kept = 0;
        }
        if (result == *best)
            list->moves[kept++] = list->moves[i];
    }
    list->count = kept;
    return SIT_OK;
}

/* Where the mate fits the move rule, moves are ranked by DTM before all else. Gives in `*found`
 * whether any keeps up with the position's own, and then drops the rest. */
static sit_status keep_best_mates(sit_prober *prober, sit_label *label, bool *found) {
    int plies = label->answer.dtm_plies - 1;
    bool wins = label->answer.result == SITB_WIN;
    sit_score due = wins ? sit_loss_in(plies) : sit_win_in(plies);
    sit_move_list *list = &label->best;
    sit_move_list kept;
    kept.count = 0;
    for (int i = 0; i < list->count; i++) {
        sit_state after = label->state;
        sit_state_play(&after, &prober->set->rules, list->moves[i]);
        sit_subject next = sit_subject_of(prober, &after.position);
        sit_score score = SIT_SCORE_NONE;
        sit_status status = sit_probe_mate_below(
            prober, next.slot, &after.position, sit_subject_dtm_metric(&next, &after.clocks),
            wins ? SIT_SCORE_LOSS : SIT_SCORE_WIN, (sit_score)(due + 1), &score);
        if (status != SIT_OK)
            return status == SIT_MISSING ? SIT_OK : status;
        if (score <= due)
            kept.moves[kept.count++] = list->moves[i];
    }
    if ((*found = kept.count > 0))
        *list = kept;
    return SIT_OK;
}

sit_status sit_label_make(sit_prober *prober, const sit_position *position, sit_label *label) {
    const sit_rules *rules = &prober->set->rules;
    const sitb_answer *answer = &label->answer;
    label->state = sit_fresh_state(rules, position);
    label->legal_moves = label->keeping_moves = label->mate_moves = label->best.count = 0;
    sit_status status = sit_probe_answer(prober, position, &label->state.clocks, &label->answer);
    if (status == SIT_OK && answer->result == SITB_UNKNOWN)
        return sit_prober_fail_missing(prober, prober->error);
    if (status != SIT_OK || answer->game_over)
        return status;
    label->legal_moves = sit_legal_moves(position, &label->best);

    sitb_result best = SITB_LOSS;
    if (answer->result != SITB_LOSS)
        status = keep_best_results(prober, label, &best);
    bool mates_at_dtm = false;
    if (status == SIT_OK && sit_outcome(answer->result) && answer->dtm_plies > 0 &&
        sit_mate_fits(rules, &label->state.clocks, answer->dtm_plies))
        status = keep_best_mates(prober, label, &mates_at_dtm);
    if (mates_at_dtm && answer->result == SITB_WIN)
        label->mate_moves = (answer->dtm_plies + 1) / 2;
    /* Only DTZ could part equal mates, and nothing parts draws. */
    bool all_tie = best == SITB_DRAW || (mates_at_dtm && !rules->move_rule_plies);
    if (status != SIT_OK || all_tie || label->best.count == 1)
        return status;
    return sit_keep_first_moves(prober, &label->state, answer, &label->best);
}
