#include "gen/verify/part_slices.h"

#include "gen/verify/part_moves.h"

static void note_fault(sit_slices_check *check, sit_fault fault) {
    if (fault.due == SIT_SCORE_NONE ? !check->unproved++ && !check->faults : !check->faults++)
        check->first_fault = fault;
}

static void count_result(sit_slices_check *check, sit_color side, sit_score result) {
    check->positions++;
    int lost = result == SIT_SCORE_BLESSED ? SIT_BLESSED_LOST : SIT_LOST;
    int won = result == SIT_SCORE_CURSED ? SIT_CURSED_WON : SIT_WON;
    check->decided[side][result < SIT_SCORE_DRAW ? lost : won] += result != SIT_SCORE_DRAW;
}

SIT_RARE static sit_status check_delays(sit_slices_check *check, sit_slice_walk *at,
                                        const sit_position *position, unsigned place,
                                        sit_score dtm) {
    const sit_round *round = &at->round[at->delays_round];
    int all_plies = round->move_rule_plies;
    const sit_clock_delay *due = sit_delays_finish(&at->delays, dtm);
    sit_clock_delay stored[SIT_DELAY_LIST_ROOM];
    sit_status status = sit_walk_stored_delays(at, position, place, stored);
    if (status == SIT_OK && (position->to_move == SIT_WHITE ? !sit_delays_equal(stored, due)
                                                            : sit_delays_plies(stored, all_plies) !=
                                                                  sit_delays_plies(due, all_plies)))
        note_fault(check, sit_fault_of_delays(round, position, dtm, stored, due));
    return status;
}

static sit_status check_position(void *context, sit_slice_walk *at, const sit_position *position,
                                 unsigned place) {
    sit_slices_check *check = context;
    sit_score result = sit_peek(at->own.results + place);
    count_result(check, position->to_move, result);
    sit_status status = SIT_OK;
    for (int i = 0; i < at->rounds && status == SIT_OK; i++) {
        const sit_round *round = &at->round[i];
        const sit_best_moves *moves = &at->best[i];
        sit_score score = sit_peek(at->own.scores[i] + place);
        sit_score due = sit_score_due(round, position, moves);
        if (!sit_score_stands(round, moves, score, due)) {
            bool by_result =
                round->gives_results && !round->count_plies && result != sit_bare_result(due);
            note_fault(check, by_result
                                  ? sit_fault_of(position, SIT_WDL, result, sit_bare_result(due))
                                  : (sit_fault){*position, round->metric, score, due, 0});
            break;
        }
        check->distances[round->metric][position->to_move] += sit_score_print(score);
        if (round->checks_delays && sit_has_plies(score))
            status = check_delays(check, at, position, place, score);
        if (!round->gives_results)
            continue;
        check->without_distance += round->metric == SIT_WDL || !sit_has_plies(score);
        due = sit_result_due(round, score, moves, &at->delays);
        if (result != due)
            note_fault(check, sit_fault_of(position, SIT_WDL, result, due));
    }
    return status;
}

sit_status sit_check_slices(sit_part_values *values, int worker, const sit_rules *rules,
                            sit_slices_check *check, sit_error *error) {
    sit_slice_walk at = {.values = values, .worker = worker, .error = error};
    sit_status status = sit_slice_walk_open(&at, rules, check->part);
    for (uint32_t i = 0; i < 2 * check->count && status == SIT_OK; i++)
        status = sit_walk_slice(&at, check->first + i / 2, i % 2, check_position, check);
    return status;
}
