#include "gen/study/mates.h"

#include "core/fen.h"

#include <stdlib.h>

sit_state sit_fresh_state(const sit_rules *rules, const sit_position *position) {
    sit_state state = {.position = *position, .fullmove = 1};
    sit_clocks_settle(&state.clocks, rules, position);
    return state;
}

sit_status sit_result_of_move(sit_prober *prober, const sit_state *state, sit_move move,
                              sitb_result *result) {
    sit_state after = *state;
    sit_state_play(&after, &prober->set->rules, move);
    sitb_result theirs = SITB_UNKNOWN;
    sit_status status = sit_probe_result(prober, &after.position, &after.clocks, &theirs);
    if (status == SIT_MISSING || theirs == SITB_MAYBE_WIN || theirs == SITB_MAYBE_LOSS)
        return sit_prober_fail_missing(prober, prober->error);
    *result = sit_result_negated(theirs);
    return status;
}

/* SITB_NO_DISTANCE if there is none. An even number is a loss. */
static sit_status probe_dtm(sit_prober *prober, const sit_position *position, bool limit_free,
                            int *plies) {
    const sit_rules *rules = &prober->set->rules;
    sit_clocks clocks = {0};
    if (limit_free && sit_rules_count_can_run(rules, sit_position_material(position)))
        clocks.count_limit_plies = SIT_MAX_CLOCK;
    sit_clocks_settle(&clocks, rules, position);
    sitb_answer answer;
    sit_status status = sit_probe_answer(prober, position, &clocks, &answer);
    if (status != SIT_OK)
        return status;
    *plies = answer.dtm_plies;
    return *plies == SITB_UNKNOWN_DISTANCE ? sit_prober_fail_missing(prober, prober->error)
                                           : SIT_OK;
}

static bool is_loss(int plies) { return plies >= 0 && plies % 2 == 0; }

/* The row is settled only once the attacker has moved. */
static sit_status least_excess_after_a_move(sit_prober *prober, const sit_position *position,
                                            int *excess) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    *excess = SIT_NEVER_IN_TIME;
    sit_status status = SIT_OK;
    for (int i = 0; i < list.count && status == SIT_OK && *excess > 0; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        int plies = SITB_NO_DISTANCE;
        status = probe_dtm(prober, &after, false, &plies);
        int limit = sit_rules_count_limit_plies(&prober->set->rules, sit_position_material(&after));
        int over = limit ? plies - limit : 0;
        if (is_loss(plies) && over < *excess)
            *excess = over;
    }
    return status;
}

sit_status sit_count_excess_plies(sit_prober *prober, const sit_position *position, int *excess) {
    const sit_rules *rules = &prober->set->rules;
    sit_material material = sit_position_material(position);
    bool attacker_moves = !sit_is_lone_king(position, position->to_move);
    if (attacker_moves && sit_rules_promotion_changes_limit(rules, material))
        return least_excess_after_a_move(prober, position, excess);
    int plies = SITB_NO_DISTANCE;
    sit_status status = probe_dtm(prober, position, false, &plies);
    int limit = sit_rules_count_limit_plies(rules, material);
    if (plies < 0)
        *excess = SIT_NEVER_IN_TIME;
    else
        *excess = limit ? plies - limit - attacker_moves : 0;
    return status;
}

/* The winner's fastest move that the count to come allows, or the loser's slowest. `*plies` goes
 * from the distance before it to that after it. */
static sit_status choose_move(sit_prober *prober, const sit_position *position, bool limit_free,
                              sit_move *move, int *plies) {
    bool wins = !is_loss(*plies);
    int best = SITB_NO_DISTANCE;
    sit_move_list list;
    sit_legal_moves(position, &list);
    for (int i = 0; i < list.count && best != *plies - 1; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        int left = SITB_NO_DISTANCE;
        int excess = 0;
        sit_status status = probe_dtm(prober, &after, limit_free, &left);
        bool better = left >= 0 && left < *plies && is_loss(left) == wins &&
                      (best < 0 || (wins ? left < best : left > best));
        if (status == SIT_OK && better && wins && !limit_free)
            status = sit_count_excess_plies(prober, &after, &excess);
        if (status != SIT_OK)
            return status;
        if (better && excess <= 0) {
            best = left;
            *move = list.moves[i];
        }
    }
    *plies = best;
    char fen[SIT_FEN_BYTES];
    return best >= 0 ? SIT_OK
                     : sit_fail(prober->error, SIT_CORRUPT,
                                "no move keeps the value of %s; run sitb verify",
                                sit_fen_write_position(position, fen));
}

static int lesser(int a, int b) { return a < b ? a : b; }

/* Follows the clocks along the line, until they stop it. */
static int plies_allowed(const sit_rules *rules, const sit_position *position,
                         const sit_mate_line *line) {
    sit_state state = sit_fresh_state(rules, position);
    int allowed = SIT_NO_LIMIT;
    for (int ply = 0; ply == 0 || ply < line->plies; ply++) {
        const sit_clocks *clocks = &state.clocks;
        int left = sit_move_rule_plies_left(rules, clocks, clocks->halfmove);
        if (clocks->count_limit_plies)
            left = lesser(left, clocks->count_limit_plies - clocks->count_plies);
        allowed = ply + left;
        if (left <= 0 || ply == line->plies)
            break;
        sit_state_play(&state, rules, line->moves[ply]);
    }
    /* A mate in one comes before the count has started. */
    int by_row = sit_rules_longest_fitting_mate_plies(rules, sit_position_material(position));
    return line->plies == 1 && by_row ? by_row : allowed;
}

sit_status sit_mate_line_find(sit_prober *prober, const sit_position *position, bool limit_free,
                              sit_mate_line *line) {
    const sit_rules *rules = &prober->set->rules;
    *line = (sit_mate_line){0};
    int plies = SITB_NO_DISTANCE;
    sit_status status = probe_dtm(prober, position, limit_free, &plies);
    if (status != SIT_OK || plies < 0)
        return status;
    line->moves = calloc((size_t)plies + 1, sizeof *line->moves);
    if (!line->moves)
        return sit_fail(prober->error, SIT_NO_MEMORY, "out of memory");
    sit_position end = *position;
    while (plies > 0 && status == SIT_OK) {
        limit_free |= sit_rules_count_row(rules, sit_position_material(&end)) != NULL;
        status = choose_move(prober, &end, limit_free, &line->moves[line->plies], &plies);
        if (status == SIT_OK)
            sit_play(&end, line->moves[line->plies++]);
    }
    line->ends_in = sit_position_material(&end);
    line->plies_allowed = plies_allowed(rules, position, line);
    return status;
}
