#include "probe/answer.h"

_Static_assert((int)SITB_BY_COUNT == (int)SIT_BY_COUNT &&
                   (int)SITB_BY_MOVE_RULE == (int)SIT_BY_MOVE_RULE &&
                   (int)SITB_BY_MATERIAL == (int)SIT_BY_MATERIAL &&
                   (int)SITB_BY_PROMOTION_STALEMATE == (int)SIT_BY_PROMOTION_STALEMATE &&
                   (int)SITB_BY_STALEMATE == (int)SIT_BY_STALEMATE,
               "draw rules are converted by a cast");

static sit_status unless_missing(sit_status status) {
    return status == SIT_MISSING ? SIT_OK : status;
}

static bool is_cursed(sitb_result result) {
    return result == SITB_CURSED_WIN || result == SITB_BLESSED_LOSS;
}

static sit_status add_dtm(sit_subject *s, const sit_clocks *clocks, sitb_answer *answer) {
    sitb_result outlook = sit_answer_outlook(answer);
    answer->dtm_plies = outlook == SITB_UNKNOWN ? SITB_UNKNOWN_DISTANCE : SITB_NO_DISTANCE;
    if (outlook == SITB_UNKNOWN || outlook == SITB_DRAW)
        return SIT_OK;
    /* With no move rule, only a count to come curses a position, and DTM respects that. */
    if (is_cursed(outlook) && !s->rules->move_rule_plies && !s->slot->ending->count_can_run)
        return SIT_OK;
    sit_metric metric = sit_subject_dtm_metric(s, clocks);
    sit_status status = sit_subject_read(s, metric);
    if (status != SIT_OK)
        answer->dtm_plies = SITB_UNKNOWN_DISTANCE;
    else if (sit_has_plies(s->scores[metric]))
        answer->dtm_plies = sit_score_plies(s->scores[metric]);
    return unless_missing(status);
}

static sit_status add_dtm_at_clocks(const sit_subject *s, const sit_clocks *clocks,
                                    sitb_answer *answer, int *sure_plies) {
    int dtm = answer->dtm_plies;
    *sure_plies = dtm >= 0 && sit_mate_fits(s->rules, clocks, dtm) ? dtm : SIT_NO_LIMIT;
    answer->dtm_at_clocks_plies = clocks->count_limit_plies ? dtm : SITB_NO_DISTANCE;
    if (answer->dtm_at_clocks_plies < 0 || *sure_plies == dtm)
        return SIT_OK;
    int most = SIT_NO_LIMIT;
    sit_status status = sit_subject_mate(s, clocks, clocks->halfmove, SIT_NO_LIMIT, &most);
    int least = *sure_plies = status == SIT_OK ? most : SIT_NO_LIMIT;
    if (status == SIT_OK && clocks->halfmove_unknown)
        status = sit_subject_mate(s, clocks, clocks->least_halfmove, SIT_NO_LIMIT, &least);
    if (status != SIT_OK || least != most)
        answer->dtm_at_clocks_plies = SITB_UNKNOWN_DISTANCE;
    else
        answer->dtm_at_clocks_plies = most == SIT_NO_LIMIT ? SITB_NO_DISTANCE : most;
    return unless_missing(status);
}

static sit_status add_dtz(sit_subject *s, sitb_answer *answer) {
    const sit_ending *ending = s->slot->ending;
    bool has_dtz =
        ending ? ending->has_dtz : sit_rules_has_dtz(s->rules, sit_position_material(s->position));
    sitb_result fresh = answer->fresh_result;
    answer->dtz_plies = SITB_NO_DISTANCE;
    if (!has_dtz || fresh == SITB_DRAW || is_cursed(fresh))
        return SIT_OK;
    bool decisive = fresh == SITB_WIN || fresh == SITB_LOSS;
    sit_status status = decisive ? sit_subject_read(s, SIT_WDL) : SIT_MISSING;
    if (status == SIT_OK)
        status = sit_subject_read_dtz(s);
    answer->dtz_plies = s->dtz_plies;
    return unless_missing(status);
}

/* The limit behind a result that the result table itself calls cursed. */
static sit_draw_rule limit_of_stored_curse(const sit_rules *rules, int dtm_plies) {
    if (!rules->move_rule_plies || dtm_plies == SITB_NO_DISTANCE)
        return SIT_BY_COUNT;
    return dtm_plies >= 0 || !rules->count_rows ? SIT_BY_MOVE_RULE : SIT_NO_DRAW_RULE;
}

/* The limit behind a cursed result where the files did not show it. */
static sit_draw_rule limit_of_curse(const sit_subject *s, const sitb_answer *answer) {
    if (!s->slot->ending->count_limit_plies || answer->dtm_plies < 0)
        return limit_of_stored_curse(s->rules, answer->dtm_plies);
    /* A counted ending's DTM takes no notice of the count, so having one shows nothing. */
    if (is_cursed(answer->fresh_result))
        return SIT_BY_COUNT;
    return answer->fresh_result == SITB_WIN ? SIT_BY_MOVE_RULE : SIT_NO_DRAW_RULE;
}

/* Where the move rule only puts a mate off, it is the count that the mate then comes too late for.
 */
static sit_draw_rule limit_of_delayed_mate(const sit_subject *s, int dtm_at_clocks_plies) {
    if (dtm_at_clocks_plies == SITB_UNKNOWN_DISTANCE && s->prober->missing_count)
        return SIT_NO_DRAW_RULE;
    return dtm_at_clocks_plies == SITB_NO_DISTANCE ? SIT_BY_MOVE_RULE : SIT_BY_COUNT;
}

/* For a drawn position where a draw may be claimed. */
static sit_status every_move_is_worse(const sit_subject *s, const sit_clocks *clocks, bool *worse) {
    sit_move_list list;
    sit_legal_moves(s->position, &list);
    for (int i = 0; i < list.count; i++) {
        sit_state after = {.position = *s->position, .clocks = *clocks};
        sit_state_play(&after, s->rules, list.moves[i]);
        sitb_result result = SITB_UNKNOWN;
        sit_status status = sit_probe_result(s->prober, &after.position, &after.clocks, &result);
        if (status != SIT_OK || result <= SITB_DRAW)
            return unless_missing(status);
    }
    *worse = true;
    return SIT_OK;
}

static sit_status add_game_end(const sit_subject *s, const sit_clocks *clocks, sit_draw_rule limit,
                               sitb_answer *answer) {
    sit_game_end end;
    answer->game_over = sit_game_over(s->rules, s->position, clocks, &end);
    answer->checkmate = end.checkmate;
    answer->stalemate = end.stalemate;
    sit_status status = SIT_OK;
    if (!answer->game_over && answer->result == SITB_DRAW &&
        sit_may_claim_draw(s->rules, s->position))
        status = every_move_is_worse(s, clocks, &answer->claim_draw);

    if (limit == SIT_BY_MOVE_RULE && answer->dtm_plies >= 0)
        limit = limit_of_delayed_mate(s, answer->dtm_at_clocks_plies);
    else if (limit == SIT_NO_DRAW_RULE && is_cursed(answer->result))
        limit = limit_of_curse(s, answer);
    /* That the move rule has ended the game does not show that the count had no part. */
    if (limit == SIT_NO_DRAW_RULE &&
        !(is_cursed(answer->result) && end.drawn_by == SIT_BY_MOVE_RULE))
        limit = answer->claim_draw ? SIT_BY_PROMOTION_STALEMATE : end.drawn_by;
    answer->drawn_by = (sitb_draw_rule)limit;
    return status;
}

/* Neither distance waits for the other, so a survey asks for both at once. */
SIT_RARE static void survey_distances(sit_subject *s, const sit_clocks *clocks) {
    if (!sit_has_plies(s->scores[SIT_WDL]))
        return;
    sit_subject_read(s, sit_subject_dtm_metric(s, clocks));
    if (s->slot->ending && s->slot->ending->has_dtz)
        sit_subject_read_dtz(s);
}

typedef sit_status judging(sit_subject *s, const sit_clocks *clocks, sit_judgement *found);

static sit_status make_answer(sit_prober *prober, const sit_position *position,
                              const sit_clocks *clocks, judging *judge_by, sitb_answer *answer,
                              int *mate_plies) {
    sit_subject s = sit_subject_of(prober, position);
    sit_clocks fresh_clocks = {0};
    sit_clocks_settle(&fresh_clocks, s.rules, position);
    sit_judgement live = {SITB_UNKNOWN, SIT_NO_DRAW_RULE};
    sit_judgement fresh = live;
    sit_status status = unless_missing(judge_by(&s, clocks, &live));
    if (status == SIT_OK)
        status = unless_missing(judge_by(&s, &fresh_clocks, &fresh));

    sitb_answer found = {.result = live.result, .fresh_result = fresh.result};
    if (status == SIT_OK)
        status = add_dtm(&s, clocks, &found);
    if (status == SIT_OK)
        status = add_dtm_at_clocks(&s, clocks, &found, mate_plies);
    if (status == SIT_OK)
        status = add_dtz(&s, &found);
    if (status == SIT_OK)
        status = add_game_end(&s, clocks, live.limit, &found);
    if (status == SIT_OK)
        *answer = found;
    else if (sit_survey_goes_on(prober, status))
        survey_distances(&s, clocks);
    return status;
}

sit_status sit_probe_answer(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_answer *answer) {
    int unused = 0;
    return make_answer(prober, position, clocks, sit_judge, answer, &unused);
}

sit_status sit_probe_after_move(sit_prober *prober, const sit_position *position,
                                const sit_clocks *clocks, sitb_answer *answer, int *mate_plies) {
    return make_answer(prober, position, clocks, sit_judge_listed, answer, mate_plies);
}
