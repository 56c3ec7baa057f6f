#include "gen/verify/definition.h"

#include "core/fen.h"
#include "tables/file/paths.h"

#include <stdio.h>

static bool has(unsigned metrics, sit_metric metric) { return metrics >> metric & 1; }

int sit_rounds_of(const sit_rules *rules, sit_job job, sit_round rounds[SIT_MOST_ROUNDS]) {
    sit_clocks started = {.count_limit_plies = sit_rules_count_limit_plies(rules, job.material)};
    const sit_round shared = {.rules = rules,
                              .material = job.material,
                              .drawn = sit_rules_drawn_by_material(rules, job.material),
                              .count_plies =
                                  started.count_limit_plies ? sit_count_plies_left(&started) : 0,
                              .move_rule_plies = sit_rules_counting_move_rule_plies(rules)};
    bool results_from_dtm = has(job.metrics, SIT_DTM) && !sit_rules_has_dtz(rules, job.material);
    bool has_delays =
        rules->count_rows && shared.move_rule_plies && sit_rules_count_can_run(rules, job.material);
    bool lacks_delays =
        sit_rules_can_restart_clock(rules, job.material) && !has(job.metrics, SIT_DTH);
    sit_round *round = rounds;
    if (!results_from_dtm) {
        *round = shared;
        round->metric = has(job.metrics, SIT_DTZ) ? SIT_DTZ : SIT_WDL;
        round->read_metric = SIT_WDL;
        round++->gives_results = true;
    }
    for (sit_metric metric = SIT_DTM; metric <= SIT_DTR; metric++) {
        if (!has(job.metrics, metric) || metric == SIT_DTZ)
            continue;
        bool running = has_delays && metric == sit_running_metric(rules, job.material);
        *round = shared;
        round->metric = round->read_metric = metric;
        round->checks_delays = running && !lacks_delays;
        round->lacks_delays = running && lacks_delays;
        round++->gives_results = results_from_dtm && metric == SIT_DTM;
    }
    return (int)(round - rounds);
}

sit_onward sit_onward_of(const sit_rules *rules, sit_material from, sit_metric metric,
                         sit_material to, sit_color mover) {
    if (metric == SIT_WDL)
        return (sit_onward){.metric = SIT_WDL};
    /* Where a count runs, or is sure to, DTM ignores every limit. */
    if (metric == SIT_DTR || sit_rules_count_row(rules, from))
        return (sit_onward){.metric = sit_running_metric(rules, to)};
    bool looks_ahead =
        sit_material_side_men(to, mover) == 1 && sit_rules_promotion_changes_limit(rules, to);
    return (sit_onward){SIT_DTM, looks_ahead ? 0 : sit_rules_longest_counted_win_plies(rules, to),
                        looks_ahead};
}

sit_status sit_score_before_count(const sit_rules *rules, const sit_position *position,
                                  sit_score stored, sit_dtm_reader *read, void *context,
                                  sit_score *score) {
    *score = stored;
    if (!sit_is_win(stored))
        return SIT_OK;
    *score = SIT_SCORE_CURSED;
    sit_move_list list;
    for (int i = sit_legal_moves(position, &list); i-- > 0;) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        sit_score dtm = SIT_SCORE_NONE;
        sit_status status = read(context, &after, &dtm);
        if (status != SIT_OK)
            return status;
        int limit_plies = sit_rules_longest_counted_win_plies(rules, sit_position_material(&after));
        *score = sit_greater(*score, sit_score_of_exit(SIT_DTM, dtm, limit_plies));
    }
    return SIT_OK;
}

sit_fault sit_fault_of(const sit_position *position, sit_metric metric, sit_score stored,
                       sit_score due) {
    if (metric == SIT_DTZ && sit_bare_result(stored) != sit_bare_result(due))
        return (sit_fault){*position, SIT_WDL, sit_bare_result(stored), sit_bare_result(due), 0};
    return (sit_fault){*position, metric, stored, due, 0};
}

sit_fault sit_fault_of_length(const sit_round *round, const sit_position *position,
                              sit_score stored, sit_score due) {
    bool by_results =
        !round->rules->move_rule_plies && sit_bare_result(stored) != sit_bare_result(due);
    return by_results
               ? sit_fault_of(position, SIT_WDL, sit_bare_result(stored), sit_bare_result(due))
               : sit_fault_of(position, round->metric, stored, due);
}

static sit_score score_at(const sit_clock_delay *list, int plies_left, bool wins) {
    int plies = sit_delays_plies(list, plies_left);
    if (plies == SIT_MATELESS)
        return SIT_SCORE_DRAW;
    return (sit_score)(wins ? sit_win_in(plies) : sit_loss_in(plies));
}

sit_fault sit_fault_of_delays(const sit_round *round, const sit_position *position, sit_score dtm,
                              const sit_clock_delay *stored, const sit_clock_delay *due) {
    int left = round->move_rule_plies;
    while (left && sit_delays_plies(stored, left) == sit_delays_plies(due, left))
        left--;
    return (sit_fault){*position, SIT_DTH, score_at(stored, left, sit_is_win(dtm)),
                       score_at(due, left, sit_is_win(dtm)), round->move_rule_plies - left};
}

const char *sit_score_text(sit_metric metric, sit_score score, char text[SIT_SCORE_TEXT_BYTES]) {
    if (score == SIT_SCORE_NONE)
        return "no value";
    if (score == SIT_SCORE_DRAW)
        return metric == SIT_DTH ? "no mate" : "draw";
    if (!sit_has_plies(score))
        return score == SIT_SCORE_CURSED ? "cursed win" : "blessed loss";
    const char *result = sit_is_win(score) ? "win" : "loss";
    if (metric == SIT_WDL)
        return result;
    int plies = sit_score_plies(score);
    snprintf(text, SIT_SCORE_TEXT_BYTES, "%s in %d %s", result, plies,
             plies == 1 ? "ply" : "plies");
    return text;
}

sit_status sit_fault_describe(const sit_round *round, const sit_fault *fault, sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    char fen[SIT_FEN_BYTES];
    char stored[SIT_SCORE_TEXT_BYTES];
    char due[SIT_SCORE_TEXT_BYTES];
    char clock[40] = "";
    sit_material_name(round->material, name);
    sit_fen_write_position(&fault->position, fen);
    if (fault->due == SIT_SCORE_NONE)
        return sit_fail(error, SIT_MISSING,
                        "%s.wdl: %s: the move rule may bind here, so the result cannot be proved "
                        "without %s.dth",
                        name, fen, name);
    if (fault->metric == SIT_DTH)
        snprintf(clock, sizeof clock, " at halfmove clock %d", fault->halfmove);
    return sit_fail(error, SIT_CORRUPT, "%s.%s: %s%s: stored %s, expected %s", name,
                    sit_metric_name(fault->metric), fen, clock,
                    sit_score_text(fault->metric, fault->stored, stored),
                    sit_score_text(fault->metric, fault->due, due));
}
