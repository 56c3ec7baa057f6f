/* Which value decides depends on the state of the count:
 *
 *   it runs           the mate that the move rule allows must fit what is left of it;
 *   it starts next    the same, a ply earlier, unless the move can change the terms;
 *   it may come later the stored result holds if DTZ fits what is left of the move rule.
 *
 * A maybe is given only where the halfmove clock is unknown, or a file is listed as missing. In the
 * second case judge_by_files() fails with SIT_MISSING and leaves the maybe, for the moves to settle
 * if they can. */
#include "probe/judge.h"

#include "probe/counting.h"
#include "probe/scores.h"

#include <stdlib.h>

/* Whether a position is the one asked about, or is listed as what one of its moves leads to. */
typedef enum { ASKED, LISTED } judged_as;

static inline sit_status read_score(sit_subject *s, sit_metric metric) {
    if (s->scores[metric] != SIT_SCORE_NONE)
        return SIT_OK;
    return sit_probe_score(s->prober, s->slot, s->position, metric, &s->scores[metric]);
}

sit_status sit_subject_read(sit_subject *s, sit_metric metric) { return read_score(s, metric); }

sit_status sit_subject_read_dtz(sit_subject *s) {
    if (s->dtz_plies >= 0)
        return SIT_OK;
    return sit_probe_dtz(s->prober, s->slot, s->position, s->scores[SIT_WDL], &s->dtz_plies);
}

sit_status sit_subject_mate(const sit_subject *s, const sit_clocks *clocks, int halfmove,
                            int most_plies, int *plies) {
    sit_mate_question question = {s->slot, s->position,
                                  sit_score_plies(s->scores[sit_subject_dtm_metric(s, clocks)]),
                                  sit_move_rule_plies_left(s->rules, clocks, halfmove)};
    return sit_probe_mate_at_clock(s->prober, &question, most_plies, plies);
}

/* Without branches, since nothing predicts a probe's result. */
static inline sitb_result result_of_wdl(sit_score wdl) {
    int better = (wdl > SIT_SCORE_DRAW) + 2 * (wdl > SIT_SCORE_CURSED);
    int worse = (wdl < SIT_SCORE_DRAW) + 2 * (wdl < SIT_SCORE_BLESSED);
    return (sitb_result)(better - worse);
}

/* `result` is for the side that `score` favours. */
static inline sit_status conclude(sit_judgement *found, sit_score score, sitb_result result,
                                  sit_draw_rule limit) {
    found->result = score < SIT_SCORE_DRAW ? (sitb_result)-result : result;
    found->limit = limit;
    return SIT_OK;
}

static inline sit_status as_stored(sit_judgement *found, sit_score wdl) {
    found->result = result_of_wdl(wdl);
    found->limit = SIT_NO_DRAW_RULE;
    return SIT_OK;
}

static inline sit_status judge_by_files(sit_subject *s, const sit_clocks *clocks,
                                        sit_judgement *found);

static bool count_is_fresh(const sit_subject *s, const sit_clocks *clocks) {
    int fresh_limit = sit_fresh_count_limit_plies(s->position, s->slot->ending->count_limit_plies);
    return clocks->count_limit_plies == fresh_limit && clocks->count_plies == 0;
}

/* Whether a counted ending's clocks give every mate the result that fresh ones do. */
static bool as_good_as_fresh(const sit_subject *s, const sit_clocks *clocks) {
    return count_is_fresh(s, clocks) &&
           (clocks->halfmove == 0 ||
            sit_mate_fits(s->rules, clocks, s->slot->ending->longest_counted_win_plies));
}

/* What the result table alone settles where DTM should judge. */
SIT_RARE static sit_status judge_without_dtm(sit_subject *s, const sit_clocks *clocks,
                                             sit_judgement *found) {
    sit_status status = read_score(s, SIT_WDL);
    if (status != SIT_OK)
        return status;
    sit_score wdl = s->scores[SIT_WDL];
    sit_draw_rule passed = sit_limit_passed(s->rules, clocks);
    /* The count is named first, and only a stored win at a fresh count shows that it has no part.
     */
    bool count_may_bind = !sit_has_plies(wdl) || !count_is_fresh(s, clocks);
    if (wdl != SIT_SCORE_DRAW && passed != SIT_NO_DRAW_RULE)
        return conclude(found, wdl, SITB_CURSED_WIN,
                        passed == SIT_BY_MOVE_RULE && count_may_bind ? SIT_NO_DRAW_RULE : passed);
    return wdl == SIT_SCORE_DRAW || as_good_as_fresh(s, clocks) ? as_stored(found, wdl)
                                                                : SIT_MISSING;
}

/* For a mate that fits the count, and at the most that the halfmove clock can be not the move rule.
 */
SIT_RARE static sit_status judge_delayed_mate(sit_subject *s, const sit_clocks *clocks,
                                              sit_score dtm, sit_judgement *found) {
    int most = sit_count_plies_left(clocks);
    int plies = SIT_NO_LIMIT;
    sit_status status = sit_subject_mate(s, clocks, clocks->halfmove, most, &plies);
    if (status == SIT_OK && plies <= most)
        return conclude(found, dtm, SITB_WIN, SIT_NO_DRAW_RULE);
    if (status == SIT_OK && clocks->halfmove_unknown)
        status = sit_subject_mate(s, clocks, clocks->least_halfmove, most, &plies);
    if (status == SIT_OK && plies > most)
        return conclude(found, dtm, SITB_CURSED_WIN, SIT_BY_MOVE_RULE);
    conclude(found, dtm, SITB_MAYBE_WIN, SIT_NO_DRAW_RULE);
    return status;
}

static inline sit_status judge_running(sit_subject *s, const sit_clocks *clocks, sit_score dtm,
                                       sit_judgement *found) {
    if (sit_score_plies(dtm) > sit_count_plies_left(clocks))
        return conclude(found, dtm, SITB_CURSED_WIN, SIT_BY_COUNT);
    if (sit_mate_fits(s->rules, clocks, sit_score_plies(dtm)))
        return conclude(found, dtm, SITB_WIN, SIT_NO_DRAW_RULE);
    return judge_delayed_mate(s, clocks, dtm, found);
}

/* Whether the moves show, within `plies`, that a mate against a lone king does come in time, or
 * with `in_time` false that it does not. It goes on only from positions that lack a file. */
static sit_status moves_show(const sit_subject *s, const sit_clocks *clocks, int plies,
                             bool in_time, bool *shown) {
    *shown = false;
    if (!plies || (in_time && !sit_mate_fits(s->rules, clocks, 1)) ||
        sit_game_over(s->rules, s->position, clocks, NULL))
        return SIT_OK;
    /* The side that wants it needs one such move, and the other side must have no other. */
    bool one_is_enough = sit_is_lone_king(s->position, s->position->to_move) != in_time;
    sit_move_list list;
    sit_legal_moves(s->position, &list);
    *shown = !one_is_enough;
    for (int i = 0; i < list.count && *shown != one_is_enough; i++) {
        sit_state after = {*s->position, *clocks, 1};
        sit_state_play(&after, s->rules, list.moves[i]);
        sit_subject next = sit_subject_of(s->prober, &after.position);
        sit_judgement theirs = {SITB_UNKNOWN, SIT_NO_DRAW_RULE};
        sit_status status = judge_by_files(&next, &after.clocks, &theirs);
        if (status == SIT_OK)
            *shown =
                in_time ? abs(theirs.result) == SITB_WIN : abs(theirs.result) <= SITB_CURSED_WIN;
        else if (status == SIT_MISSING)
            status = moves_show(&next, &after.clocks, plies - 1, in_time, shown);
        if (status != SIT_OK)
            return status;
    }
    return SIT_OK;
}

/* Looks at one move of the attacker and the lone king's replies, which finds a man given up or a
 * pawn pushed. The position asked about always looks a ply further than those listed after its
 * moves, so it is no maybe where they settle it. */
SIT_RARE static sit_status settle_maybe(const sit_subject *s, const sit_clocks *clocks,
                                        judged_as role, sit_judgement *found) {
    bool defends = found->result < SITB_DRAW;
    int plies = !defends ? 2 : role == ASKED ? 3 : 1;
    bool shown = false;
    sit_status status = moves_show(s, clocks, plies, true, &shown);
    if (status == SIT_OK && shown) {
        found->result = defends ? SITB_LOSS : SITB_WIN;
    } else if (status == SIT_OK &&
               (status = moves_show(s, clocks, plies, false, &shown)) == SIT_OK && shown) {
        found->result = defends ? SITB_BLESSED_LOSS : SITB_CURSED_WIN;
        found->limit = SIT_BY_MOVE_RULE;
    }
    return status;
}

/* What is only absent from the cache must not pass for a maybe. */
static bool can_settle(const sit_subject *s, sit_status status, const sit_judgement *found) {
    return status == SIT_MISSING && found->result != SITB_UNKNOWN && !s->prober->cached_only;
}

/* Raises `*best` to the best result of any move whose tables are at hand. */
static sit_status best_of_moves(const sit_subject *s, const sit_clocks *clocks, sitb_result *best) {
    sit_move_list list;
    sit_legal_moves(s->position, &list);
    sit_status outcome = SIT_OK;
    for (int i = 0; i < list.count && *best != SITB_WIN; i++) {
        sit_state after = {*s->position, *clocks, 1};
        sit_state_play(&after, s->rules, list.moves[i]);
        sit_subject next = sit_subject_of(s->prober, &after.position);
        sit_judgement theirs = {SITB_UNKNOWN, SIT_NO_DRAW_RULE};
        sit_status status = judge_by_files(&next, &after.clocks, &theirs);
        if (can_settle(&next, status, &theirs))
            status = settle_maybe(&next, &after.clocks, LISTED, &theirs);
        if (status == SIT_MISSING)
            outcome = status;
        else if (status != SIT_OK)
            return status;
        else if (sit_result_negated(theirs.result) > *best)
            *best = sit_result_negated(theirs.result);
    }
    return *best == SITB_WIN ? SIT_OK : outcome;
}

/* For an attacker whose move may change the limit, or run into the move rule before the count can
 * stop that. */
SIT_RARE static sit_status judge_first_move(sit_subject *s, const sit_clocks *clocks, sit_score dtm,
                                            sit_judgement *found) {
    sit_status status = read_score(s, SIT_WDL);
    if (status != SIT_OK && status != SIT_MISSING)
        return status;
    if (status == SIT_OK && s->scores[SIT_WDL] != SIT_SCORE_WIN)
        return conclude(found, dtm, SITB_CURSED_WIN, SIT_BY_COUNT);
    bool wins_fresh = status == SIT_OK;
    sitb_result best = wins_fresh && as_good_as_fresh(s, clocks) ? SITB_WIN : SITB_CURSED_WIN;
    if ((status = best_of_moves(s, clocks, &best)) != SIT_OK)
        return status;
    return conclude(found, dtm, best,
                    wins_fresh && best == SITB_CURSED_WIN ? SIT_BY_MOVE_RULE : SIT_NO_DRAW_RULE);
}

static inline sit_status judge_before_count(sit_subject *s, const sit_clocks *clocks, sit_score dtm,
                                            sit_judgement *found) {
    const sit_ending *ending = s->slot->ending;
    int plies = sit_score_plies(dtm);
    if (plies <= ending->longest_sure_win_plies && sit_mate_fits(s->rules, clocks, plies))
        return conclude(found, dtm, SITB_WIN, SIT_NO_DRAW_RULE);
    sit_clocks early = sit_clocks_counting_from_next_ply(clocks, ending->count_limit_plies);
    int left = sit_move_rule_plies_left(s->rules, clocks, clocks->halfmove);
    if (!left)
        return conclude(found, dtm, SITB_CURSED_WIN,
                        plies > sit_count_plies_left(&early) ? SIT_BY_COUNT : SIT_BY_MOVE_RULE);
    if (ending->promotion_changes_limit || (left == 1 && s->rules->stops_move_rule))
        return judge_first_move(s, clocks, dtm, found);
    return judge_running(s, &early, dtm, found);
}

/* For a maybe that lacks a file. A counted ending's stored result holds at fresh clocks, and a
 * curse at any that are no better. */
SIT_RARE static sit_status settle_by_result(sit_subject *s, const sit_clocks *clocks,
                                            sit_judgement *found) {
    const sit_ending *ending = s->slot->ending;
    bool no_better =
        count_is_fresh(s, clocks) || (!ending->promotion_changes_limit &&
                                      clocks->count_limit_plies <= ending->count_limit_plies);
    sit_status status =
        ending->count_limit_plies && no_better ? read_score(s, SIT_WDL) : SIT_MISSING;
    if (status != SIT_OK)
        return status;
    sit_score wdl = s->scores[SIT_WDL];
    if (!sit_has_plies(wdl))
        return conclude(found, wdl, SITB_CURSED_WIN, SIT_BY_MOVE_RULE);
    return as_good_as_fresh(s, clocks) ? as_stored(found, wdl) : SIT_MISSING;
}

static sit_status judge_by_dtm(sit_subject *s, const sit_clocks *clocks, sit_judgement *found) {
    sit_metric metric = sit_subject_dtm_metric(s, clocks);
    sit_status status = read_score(s, metric);
    if (status != SIT_OK)
        return status == SIT_MISSING ? judge_without_dtm(s, clocks, found) : status;
    sit_score dtm = s->scores[metric];
    if (!sit_has_plies(dtm))
        return as_stored(found, SIT_SCORE_DRAW);
    status = clocks->count_limit_plies ? judge_running(s, clocks, dtm, found)
                                       : judge_before_count(s, clocks, dtm, found);
    return can_settle(s, status, found) ? settle_by_result(s, clocks, found) : status;
}

/* For a win or loss at fresh clocks, with the move rule running. */
static sit_status judge_by_dtz(sit_subject *s, const sit_clocks *clocks, sit_judgement *found) {
    sit_score wdl = s->scores[SIT_WDL];
    sit_status status = sit_subject_read_dtz(s);
    if (status == SIT_MISSING) {
        /* DTZ is at least 1 here and at most DTM, which may be enough. */
        if (sit_limit_passed(s->rules, clocks))
            return conclude(found, wdl, SITB_CURSED_WIN, SIT_BY_MOVE_RULE);
        if ((status = read_score(s, SIT_DTM)) != SIT_OK)
            return status;
        return sit_mate_fits(s->rules, clocks, sit_score_plies(s->scores[SIT_DTM]))
                   ? as_stored(found, wdl)
                   : SIT_MISSING;
    }
    if (status != SIT_OK)
        return status;
    if (sit_mate_fits(s->rules, clocks, s->dtz_plies))
        return as_stored(found, wdl);
    if (s->dtz_plies <=
        sit_move_rule_plies_left(s->rules, clocks, sit_clocks_least_halfmove(clocks)))
        return conclude(found, wdl, SITB_MAYBE_WIN, SIT_NO_DRAW_RULE);
    return conclude(found, wdl, SITB_CURSED_WIN, SIT_BY_MOVE_RULE);
}

static inline sit_status judge_by_files(sit_subject *s, const sit_clocks *clocks,
                                        sit_judgement *found) {
    const sit_ending *ending = s->slot->ending;
    if (clocks->count_limit_plies || (ending && ending->count_limit_plies))
        return judge_by_dtm(s, clocks, found);
    sit_status status = read_score(s, SIT_WDL);
    if (status != SIT_OK)
        return status;
    if (clocks->halfmove && s->rules->move_rule_plies && sit_has_plies(s->scores[SIT_WDL]))
        return judge_by_dtz(s, clocks, found);
    return as_stored(found, s->scores[SIT_WDL]);
}

/* A search asks about every position of a size that has any parts, and most of those have none. */
static bool is_among_parts(const sit_subject *s) {
    const sit_set *set = s->prober->set;
    int men = sit_count(sit_occupied(s->position));
    return (men > atomic_load(&set->most_men) && men <= atomic_load(&set->most_part_men)) ||
           (s->slot->ending && atomic_load(&s->slot->ending->parts[SIT_WDL].first));
}

/* Without the position's own files, a move that is known to win still settles it. */
SIT_RARE static sit_status judge_without_files(sit_subject *s, const sit_clocks *clocks,
                                               sit_judgement *found) {
    if (s->prober->in_search && is_among_parts(s))
        return SIT_MISSING;
    sitb_result best = SITB_LOSS;
    sit_status status = SIT_OK;
    if (!sit_game_over(s->rules, s->position, clocks, NULL))
        status = best_of_moves(s, clocks, &best);
    if (best == SITB_WIN)
        return as_stored(found, SIT_SCORE_WIN);
    return status == SIT_OK ? SIT_MISSING : status;
}

static inline sit_status judge(sit_subject *s, const sit_clocks *clocks, judged_as role,
                               sit_judgement *found) {
    sit_status status = judge_by_files(s, clocks, found);
    if (status != SIT_MISSING || s->prober->cached_only)
        return status;
    return can_settle(s, status, found) ? settle_maybe(s, clocks, role, found)
                                        : judge_without_files(s, clocks, found);
}

sit_status sit_judge(sit_subject *s, const sit_clocks *clocks, sit_judgement *found) {
    return judge(s, clocks, ASKED, found);
}

sit_status sit_judge_listed(sit_subject *s, const sit_clocks *clocks, sit_judgement *found) {
    return judge(s, clocks, LISTED, found);
}

/* A search meets a counted ending mostly just after the capture, and its results are a small part
 * of its distances. Without them those still answer. */
SIT_RARE static sit_status read_fresh_result(sit_subject *s, const sit_clocks *clocks) {
    int missing_count = s->prober->missing_count;
    sit_status status = as_good_as_fresh(s, clocks) ? sit_subject_read(s, SIT_WDL) : SIT_MISSING;
    s->prober->missing_count = missing_count;
    return status;
}

sit_status sit_probe_result(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_result *result) {
    sit_subject s = sit_subject_of(prober, position);
    sit_judgement found = {SITB_UNKNOWN, SIT_NO_DRAW_RULE};
    const sit_ending *ending = s.slot->ending;
    sit_status status = SIT_MISSING;
    if (ending && ending->count_limit_plies && !clocks->count_plies)
        status = read_fresh_result(&s, clocks);
    if (status == SIT_OK)
        as_stored(&found, s.scores[SIT_WDL]);
    else if (status == SIT_MISSING)
        status = judge(&s, clocks, ASKED, &found);
    if (status == SIT_OK)
        *result = found.result;
    return status;
}
