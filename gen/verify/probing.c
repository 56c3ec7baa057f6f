#include "gen/verify/probing.h"

#include "probe/counting.h"
#include "probe/scores.h"

sit_status sit_probe_round_score(sit_prober *prober, const sit_position *position,
                                 sit_metric metric, sit_score *score) {
    const sit_ending_slot *slot = sit_endings_find(&prober->set->endings, position);
    sit_status status =
        sit_probe_score(prober, slot, position, metric == SIT_DTZ ? SIT_WDL : metric, score);
    if (status != SIT_OK || metric != SIT_DTZ || !sit_has_plies(*score))
        return status;
    int plies = 0;
    status = sit_probe_dtz(prober, slot, position, *score, &plies);
    *score = (sit_score)(sit_is_win(*score) ? sit_win_in(plies) : sit_loss_in(plies));
    return status;
}

static sit_status probe_dtm(void *prober, const sit_position *position, sit_score *score) {
    return sit_probe_round_score(prober, position, SIT_DTM, score);
}

sit_status sit_probe_onward(sit_prober *prober, const sit_position *position, sit_onward onward,
                            sit_score *score) {
    sit_status status = sit_probe_round_score(prober, position, onward.metric, score);
    if (status != SIT_OK || !onward.looks_ahead)
        return status;
    return sit_score_before_count(&prober->set->rules, position, *score, probe_dtm, prober, score);
}

/* A position's list, as far as it has been found. */
typedef struct {
    sit_prober *prober;
    sit_mate_question question;
    sit_clock_delay *list;
    int count;
} delay_search;

static sit_status probe_plies(delay_search *search, sit_clock_delay *delay) {
    int plies = SIT_NO_LIMIT;
    search->question.plies_left = delay->needs;
    sit_status status =
        sit_probe_mate_at_clock(search->prober, &search->question, SIT_NO_LIMIT, &plies);
    delay->plies = (uint16_t)sit_lesser(plies, SIT_MATELESS);
    return status;
}

/* Finds the delays that need more than `low.needs` plies and at most `high.needs`, by halving. The
 * format lets no distance rise between two clocks that have the same. */
static sit_status find_delays(delay_search *search, sit_clock_delay low, sit_clock_delay high) {
    if (low.plies == high.plies || search->count == SIT_DELAY_LIST_ROOM - 1)
        return SIT_OK;
    if (low.needs + 1 == high.needs) {
        search->list[search->count++] = high;
        return SIT_OK;
    }
    sit_clock_delay middle = {.needs = (uint16_t)((low.needs + high.needs) / 2)};
    sit_status status = probe_plies(search, &middle);
    if (status == SIT_OK)
        status = find_delays(search, low, middle);
    return status == SIT_OK ? find_delays(search, middle, high) : status;
}

sit_status sit_probe_delays(sit_prober *prober, const sit_position *position, sit_score dtm,
                            bool only_fresh, sit_clock_delay list[SIT_DELAY_LIST_ROOM]) {
    int move_rule_plies = sit_rules_counting_move_rule_plies(&prober->set->rules);
    sit_delays_of_dtm(dtm, move_rule_plies, list);
    if (!sit_has_plies(dtm) || dtm == SIT_SCORE_MATED)
        return SIT_OK;
    delay_search search = {.prober = prober,
                           .question = {sit_endings_find(&prober->set->endings, position), position,
                                        sit_score_plies(dtm), 0},
                           .list = list};
    sit_clock_delay fresh = {.needs = (uint16_t)move_rule_plies};
    sit_status status = probe_plies(&search, &fresh);
    sit_clock_delay none = {(uint16_t)(only_fresh ? move_rule_plies - 1 : 0), SIT_MATELESS};
    if (status == SIT_OK)
        status = find_delays(&search, none, fresh);
    list[search.count] = SIT_LAST_DELAY;
    return status;
}
