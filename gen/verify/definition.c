#include "gen/verify/definition.h"

#include "core/fen.h"
#include "tables/file/paths.h"

#include <stdio.h>

int sit_terms_of(const sit_rules *rules, sit_job job, sit_terms terms[2]) {
    sit_terms shared = {.rules = rules,
                        .material = job.material,
                        .drawn = sit_rules_drawn_by_material(rules, job.material),
                        .longest_true_plies = SIT_MAX_PLIES};
    int by_count = sit_rules_longest_counted_win_plies(rules, job.material);
    if (by_count)
        shared.longest_true_plies =
            rules->move_rule_plies ? sit_lesser(by_count, rules->move_rule_plies) : by_count;
    bool has_dtm = job.metrics >> SIT_DTM & 1;
    bool results_from_dtm = has_dtm && !sit_rules_has_dtz(rules, job.material);
    int rounds = 0;
    if (!results_from_dtm) {
        terms[rounds] = shared;
        terms[rounds].metric = job.metrics >> SIT_DTZ & 1 ? SIT_DTZ : SIT_WDL;
        terms[rounds].exit_metric = SIT_WDL;
        terms[rounds++].gives_results = true;
    }
    if (has_dtm) {
        terms[rounds] = shared;
        terms[rounds].metric = terms[rounds].exit_metric = SIT_DTM;
        terms[rounds++].gives_results = results_from_dtm;
    }
    return rounds;
}

int sit_exit_limit_plies(const sit_rules *rules, sit_material from, sit_material to) {
    /* Inside a counted ending DTM ignores every limit. */
    return sit_rules_count_limit_plies(rules, from)
               ? 0
               : sit_rules_longest_counted_win_plies(rules, to);
}

sit_fault sit_fault_of(const sit_position *position, sit_metric metric, sit_score stored,
                       sit_score due) {
    if (metric == SIT_DTZ && sit_bare_result(stored) != sit_bare_result(due))
        return (sit_fault){*position, SIT_WDL, sit_bare_result(stored), sit_bare_result(due)};
    return (sit_fault){*position, metric, stored, due};
}

const char *sit_score_text(sit_metric metric, sit_score score, char text[SIT_SCORE_TEXT_BYTES]) {
    if (score == SIT_SCORE_NONE)
        return "no value";
    if (score == SIT_SCORE_DRAW)
        return "draw";
    if (!sit_has_distance(score))
        return score == SIT_SCORE_CURSED ? "cursed win" : "blessed loss";
    const char *result = sit_is_win(score) ? "win" : "loss";
    if (metric == SIT_WDL)
        return result;
    int plies = sit_score_plies(score);
    snprintf(text, SIT_SCORE_TEXT_BYTES, "%s in %d %s", result, plies,
             plies == 1 ? "ply" : "plies");
    return text;
}

sit_status sit_fault_describe(const sit_terms *terms, const sit_fault *fault, sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    char fen[SIT_FEN_BYTES];
    char stored[SIT_SCORE_TEXT_BYTES];
    char due[SIT_SCORE_TEXT_BYTES];
    return sit_fail(error, SIT_CORRUPT, "%s.%s: %s: stored %s, expected %s",
                    sit_material_name(terms->material, name), sit_metric_name(fault->metric),
                    sit_fen_write_position(&fault->position, fen),
                    sit_score_text(fault->metric, fault->stored, stored),
                    sit_score_text(fault->metric, fault->due, due));
}
