#include "probe/answer.h"

#include "probe/scores.h"

_Static_assert((int)SITB_BY_COUNT == (int)SIT_BY_COUNT &&
                   (int)SITB_BY_MOVE_RULE == (int)SIT_BY_MOVE_RULE &&
                   (int)SITB_BY_MATERIAL == (int)SIT_BY_MATERIAL &&
                   (int)SITB_BY_PROMOTION_STALEMATE == (int)SIT_BY_PROMOTION_STALEMATE &&
                   (int)SITB_BY_STALEMATE == (int)SIT_BY_STALEMATE,
               "draw rules are converted by a cast");

/* A position, and each of its values once it has been read. */
typedef struct {
    sit_prober *prober;
    const sit_rules *rules;
    const sit_ending_slot *slot;
    const sit_position *position;
    sit_score scores[SIT_DTM + 1]; /* WDL and DTM, or SIT_SCORE_NONE */
    int dtz_plies;                 /* or SITB_UNKNOWN_DISTANCE */
} subject;

typedef struct {
    sitb_result result;
    sit_draw_rule limit; /* the one that makes it cursed, where the clocks showed that */
} judgement;

static inline subject subject_of(sit_prober *prober, const sit_position *position) {
    return (subject){.prober = prober,
                     .rules = &prober->set->rules,
                     .slot = sit_endings_find(&prober->set->endings, position),
                     .position = position,
                     .dtz_plies = SITB_UNKNOWN_DISTANCE};
}

static inline sit_status read_score(subject *s, sit_metric metric) {
    if (s->scores[metric] != SIT_SCORE_NONE)
        return SIT_OK;
    return sit_probe_score(s->prober, s->slot, s->position, metric, &s->scores[metric]);
}

static sit_status read_dtz(subject *s) {
    if (s->dtz_plies >= 0)
        return SIT_OK;
    return sit_probe_dtz(s->prober, s->slot, s->position, s->scores[SIT_WDL], &s->dtz_plies);
}

static bool is_decisive(sit_score score) { return sit_is_win(score) || sit_is_loss(score); }

/* Without branches, since nothing predicts a probe's result. */
static inline sitb_result result_of_wdl(sit_score wdl) {
    int better = (wdl > SIT_SCORE_DRAW) + 2 * (wdl > SIT_SCORE_CURSED);
    int worse = (wdl < SIT_SCORE_DRAW) + 2 * (wdl < SIT_SCORE_BLESSED);
    return (sitb_result)(better - worse);
}

static judgement judgement_of(sit_score score, sit_verdict verdict) {
    static const sitb_result wins[] = {
        [SIT_TOO_LATE] = SITB_CURSED_WIN,
        [SIT_MAYBE_IN_TIME] = SITB_MAYBE_WIN,
        [SIT_IN_TIME] = SITB_WIN,
    };
    sitb_result win = wins[verdict.timing];
    return (judgement){score > SIT_SCORE_DRAW ? win : sit_result_negated(win),
                       verdict.timing == SIT_TOO_LATE ? verdict.limit : SIT_NO_DRAW_RULE};
}

/* Whether the attacker's men, less some one of them, form an ending that has wins. */
static sit_status lesser_force_wins(const subject *s, bool *wins) {
    sit_material lesser[SIT_MAX_SUCCESSORS];
    int count = sit_material_successors(s->slot->ending->material, lesser);
    sit_status outcome = SIT_OK;
    *wins = false;
    for (int i = 0; i < count && !*wins; i++) {
        sit_ending *ending = sit_endings_find_material(&s->prober->set->endings, lesser[i])->ending;
        sit_status status = sit_prober_need(s->prober, ending, SIT_DTM);
        if (status == SIT_OK)
            *wins = sit_table_has_wins(atomic_load(&ending->files[SIT_DTM].table));
        else if (status == SIT_MISSING)
            outcome = status;
        else
            return status;
    }
    return *wins ? SIT_OK : outcome;
}

/* Whether a counted ending's clocks give every mate the verdict that fresh ones do. */
static bool as_good_as_fresh(const subject *s, const sit_clocks *clocks) {
    const sit_ending *ending = s->slot->ending;
    sit_clocks fresh = {0};
    sit_clocks_settle(&fresh, s->rules, s->position);
    int move_rule = s->rules->move_rule_plies;
    return clocks->count_limit_plies == fresh.count_limit_plies && clocks->count_plies == 0 &&
           (!move_rule || clocks->halfmove == 0 ||
            clocks->halfmove + ending->longest_counted_win_plies <= move_rule);
}

/* What the result table alone settles where DTM should judge. */
static sit_status judge_without_dtm(subject *s, const sit_clocks *clocks, judgement *found) {
    sit_status status = read_score(s, SIT_WDL);
    if (status != SIT_OK)
        return status;
    sit_score wdl = s->scores[SIT_WDL];
    sit_draw_rule passed = sit_limit_passed(s->rules, clocks);
    if (wdl != SIT_SCORE_DRAW && passed != SIT_NO_DRAW_RULE)
        *found = judgement_of(wdl, (sit_verdict){.timing = SIT_TOO_LATE, .limit = passed});
    else if (wdl == SIT_SCORE_DRAW || as_good_as_fresh(s, clocks))
        *found = (judgement){.result = result_of_wdl(wdl)};
    else
        return SIT_MISSING;
    return SIT_OK;
}

static sit_status judge_by_dtm(subject *s, const sit_clocks *clocks, judgement *found) {
    sit_status status = read_score(s, SIT_DTM);
    if (status != SIT_OK)
        return status == SIT_MISSING ? judge_without_dtm(s, clocks, found) : status;
    sit_score dtm = s->scores[SIT_DTM];
    if (!is_decisive(dtm)) {
        *found = (judgement){.result = SITB_DRAW};
        return SIT_OK;
    }
    int plies = sit_score_plies(dtm);
    sit_verdict verdict = sit_judge_by_dtm(s->rules, s->position, clocks, plies, true);
    if (verdict.rests_on_capture) {
        bool wins = false;
        if ((status = lesser_force_wins(s, &wins)) != SIT_OK)
            return status;
        verdict = sit_judge_by_dtm(s->rules, s->position, clocks, plies, wins);
    }
    *found = judgement_of(dtm, verdict);
    return SIT_OK;
}

/* For a win or loss at fresh clocks, with the move rule running. */
static sit_status judge_by_dtz(subject *s, const sit_clocks *clocks, judgement *found) {
    sit_score wdl = s->scores[SIT_WDL];
    sit_status status = read_dtz(s);
    if (status == SIT_OK)
        *found = judgement_of(wdl, sit_judge_by_dtz(s->rules, clocks, s->dtz_plies));
    if (status != SIT_MISSING)
        return status;

    /* DTZ is at least 1 here and at most DTM, which may be enough. */
    sit_verdict verdict = sit_judge_by_dtz(s->rules, clocks, 1);
    if (verdict.timing != SIT_TOO_LATE) {
        if ((status = read_score(s, SIT_DTM)) != SIT_OK)
            return status;
        verdict = sit_judge_by_dtz(s->rules, clocks, sit_score_plies(s->scores[SIT_DTM]));
        if (verdict.timing != SIT_IN_TIME)
            return SIT_MISSING;
    }
    *found = judgement_of(wdl, verdict);
    return SIT_OK;
}

static inline sit_status judge(subject *s, const sit_clocks *clocks, judgement *found) {
    const sit_ending *ending = s->slot->ending;
    if (clocks->count_limit_plies || (ending && ending->count_limit_plies))
        return judge_by_dtm(s, clocks, found);
    sit_status status = read_score(s, SIT_WDL);
    if (status != SIT_OK)
        return status;
    if (clocks->halfmove && s->rules->move_rule_plies && is_decisive(s->scores[SIT_WDL]))
        return judge_by_dtz(s, clocks, found);
    *found = (judgement){.result = result_of_wdl(s->scores[SIT_WDL])};
    return SIT_OK;
}

sit_status sit_probe_result(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_result *result) {
    subject s = subject_of(prober, position);
    judgement found = {0};
    sit_status status = judge(&s, clocks, &found);
    if (status == SIT_OK)
        *result = found.result;
    return status;
}

static sit_status unless_missing(sit_status status) {
    return status == SIT_MISSING ? SIT_OK : status;
}

static bool is_cursed(sitb_result result) {
    return result == SITB_CURSED_WIN || result == SITB_BLESSED_LOSS;
}

static sit_status add_dtm(subject *s, sitb_answer *answer) {
    const sit_ending *ending = s->slot->ending;
    sitb_result outlook = sit_answer_outlook(answer);
    answer->dtm_plies = outlook == SITB_UNKNOWN ? SITB_UNKNOWN_DISTANCE : SITB_NO_DISTANCE;
    if (outlook == SITB_UNKNOWN || outlook == SITB_DRAW)
        return SIT_OK;
    /* With no move rule, only a count to come curses a position, and DTM respects that. */
    if (is_cursed(outlook) && !s->rules->move_rule_plies && !ending->lone_king)
        return SIT_OK;
    sit_status status = read_score(s, SIT_DTM);
    if (status != SIT_OK)
        answer->dtm_plies = SITB_UNKNOWN_DISTANCE;
    else if (is_decisive(s->scores[SIT_DTM]))
        answer->dtm_plies = sit_score_plies(s->scores[SIT_DTM]);
    return unless_missing(status);
}

static sit_status add_dtz(subject *s, sitb_answer *answer) {
    const sit_ending *ending = s->slot->ending;
    bool has_dtz =
        ending ? ending->has_dtz : sit_rules_has_dtz(s->rules, sit_position_material(s->position));
    sitb_result fresh = answer->fresh_result;
    answer->dtz_plies = SITB_NO_DISTANCE;
    if (!has_dtz || fresh == SITB_DRAW || is_cursed(fresh))
        return SIT_OK;
    sit_status status = fresh == SITB_UNKNOWN ? SIT_MISSING : read_score(s, SIT_WDL);
    if (status == SIT_OK)
        status = read_dtz(s);
    answer->dtz_plies = s->dtz_plies;
    return unless_missing(status);
}

/* The limit behind a result that the result table itself calls cursed. */
static sit_draw_rule limit_of_stored_curse(const sit_rules *rules, int dtm_plies) {
    if (!rules->move_rule_plies || dtm_plies == SITB_NO_DISTANCE)
        return SIT_BY_COUNT;
    return dtm_plies >= 0 || !rules->count_rows ? SIT_BY_MOVE_RULE : SIT_NO_DRAW_RULE;
}

/* For a drawn position where a draw may be claimed. */
static sit_status every_move_is_worse(const subject *s, const sit_clocks *clocks, bool *worse) {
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

static sit_status add_game_end(const subject *s, const sit_clocks *clocks, sit_draw_rule limit,
                               sitb_answer *answer) {
    sit_game_end end;
    answer->game_over = sit_game_over(s->rules, s->position, clocks, &end);
    answer->checkmate = end.checkmate;
    answer->stalemate = end.stalemate;
    sit_status status = SIT_OK;
    if (!answer->game_over && answer->result == SITB_DRAW &&
        sit_may_claim_draw(s->rules, s->position))
        status = every_move_is_worse(s, clocks, &answer->claim_draw);

    if (limit == SIT_NO_DRAW_RULE && is_cursed(answer->result))
        limit = limit_of_stored_curse(s->rules, answer->dtm_plies);
    if (limit == SIT_NO_DRAW_RULE)
        limit = answer->claim_draw ? SIT_BY_PROMOTION_STALEMATE : end.drawn_by;
    answer->drawn_by = (sitb_draw_rule)limit;
    return status;
}

sit_status sit_probe_answer(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_answer *answer) {
    subject s = subject_of(prober, position);
    sit_clocks fresh_clocks = {0};
    sit_clocks_settle(&fresh_clocks, s.rules, position);
    judgement live = {.result = SITB_UNKNOWN};
    judgement fresh = live;
    sit_status status = unless_missing(judge(&s, clocks, &live));
    if (status == SIT_OK)
        status = unless_missing(judge(&s, &fresh_clocks, &fresh));

    sitb_answer found = {.result = live.result,
                         .fresh_result = fresh.result,
                         .dtm_at_clocks_plies = SITB_UNKNOWN_DISTANCE};
    if (status == SIT_OK)
        status = add_dtm(&s, &found);
    if (status == SIT_OK)
        status = add_dtz(&s, &found);
    if (status == SIT_OK)
        status = add_game_end(&s, clocks, live.limit, &found);
    if (status == SIT_OK)
        *answer = found;
    return status;
}
