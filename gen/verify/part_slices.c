/* Most positions have a quiet move and no count to allow for, and those that hold what is due are
 * passed eight at a time. Every other is judged alone, by gen/verify/definition.h. */
#include "gen/verify/part_slices.h"

#include "gen/verify/part_moves.h"

#include <stdlib.h>

static void note_fault(sit_slices_check *check, sit_fault fault) {
    if (fault.due == SIT_SCORE_NONE ? !check->unproved++ && !check->faults : !check->faults++)
        check->first_fault = fault;
}

static sit_status check_delays(sit_slices_check *check, sit_slice_walk *at,
                               const sit_position *position, unsigned place, sit_score dtm) {
    const sit_round *round = &at->ways.round[at->ways.delays_round];
    int all_plies = round->move_rule_plies;
    sit_status status = sit_weigh_delays(at, place);
    const sit_clock_delay *due = sit_delays_finish(&at->delays, dtm);
    sit_clock_delay stored[SIT_DELAY_LIST_ROOM];
    if (status == SIT_OK)
        status = sit_walk_stored_delays(at, place, stored);
    if (status == SIT_OK && (position->to_move == SIT_WHITE ? !sit_delays_equal(stored, due)
                                                            : sit_delays_plies(stored, all_plies) !=
                                                                  sit_delays_plies(due, all_plies)))
        note_fault(check, sit_fault_of_delays(round, position, dtm, stored, due));
    return status;
}

static sit_status check_position(sit_slices_check *check, sit_slice_walk *at, unsigned place) {
    sit_position position = sit_with_kings(at->list.men, place);
    sit_score result = at->scores[SIT_RESULTS_COLUMN][place];
    sit_status status = SIT_OK;
    for (int i = 0; i < at->ways.rounds && status == SIT_OK; i++) {
        const sit_round *round = &at->ways.round[i];
        sit_best_moves moves = sit_best_moves_at(at, i, place);
        sit_score score = at->scores[i][place];
        sit_score due = sit_score_due(round, &position, &moves);
        if (!sit_score_stands(round, &moves, score, due)) {
            bool by_result =
                round->gives_results && !round->count_plies && result != sit_bare_result(due);
            note_fault(check, by_result
                                  ? sit_fault_of(&position, SIT_WDL, result, sit_bare_result(due))
                                  : (sit_fault){position, round->metric, score, due, 0});
            break;
        }
        if (round->checks_delays && sit_has_plies(score))
            status = check_delays(check, at, &position, place, score);
        if (!round->gives_results)
            continue;
        due = sit_result_due(round, score, &moves, &at->delays);
        if (result != due)
            note_fault(check, sit_fault_of(&position, SIT_WDL, result, due));
    }
    return status;
}

/* A bit for each lane of a row in which a test holds. */
static inline sit_bitboard row_of(const sit_rank tests[8]) {
    return sit_rank_signs(tests[0], tests[1]) | sit_rank_signs(tests[2], tests[3]) << 16 |
           sit_rank_signs(tests[4], tests[5]) << 32 | sit_rank_signs(tests[6], tests[7]) << 48;
}

/* Those of a row's positions with a quiet move that the round has no more to ask of. */
static sit_bitboard pass_row(const sit_slice_walk *at, int number, int row, sit_bitboard mates) {
    const sit_round round = at->ways.round[number];
    const sit_slice_best *best = &at->best[number];
    const sit_rank *scores = (const sit_rank *)at->scores[number];
    const sit_rank *results = (const sit_rank *)at->scores[SIT_RESULTS_COLUMN];
    int plies_left =
        round.metric == SIT_DTZ ? sit_move_rule_plies_left(round.rules, &(sit_clocks){0}, 1) : 0;
    sit_bitboard steps = at->pawn_step.row[row];
    sit_rank right[8];
    for (int i = 8 * row; i < 8 * row + 8; i++, steps >>= 8) {
        sit_rank due =
            sit_rank_max(best->exit_worth[i],
                         sit_rank_worth(round.metric, best->least_after_quiet[i], plies_left));
        if (steps)
            due = sit_rank_max(
                due, sit_rank_worth(round.read_metric, best->least_after_pawn_step[i], 0) &
                         sit_rank_lanes(steps));
        if (round.drawn)
            due = sit_rank_of(SIT_SCORE_DRAW);
        right[i % 8] = scores[i] == due;
        if (round.gives_results)
            right[i % 8] &= results[i] == sit_rank_bare_result(due);
    }
    bool mates_need_more = round.checks_delays || (round.gives_results && round.count_plies);
    return row_of(right) & (mates_need_more ? ~mates : ~0ULL);
}

static void count_results(sit_slices_check *check, const sit_slice_walk *at, int row) {
    static const sit_score decided[SIT_DECIDED_RESULTS] = {[SIT_LOST] = SIT_SCORE_LOSS,
                                                           [SIT_BLESSED_LOST] = SIT_SCORE_BLESSED,
                                                           [SIT_CURSED_WON] = SIT_SCORE_CURSED,
                                                           [SIT_WON] = SIT_SCORE_WIN};
    const sit_rank *results = (const sit_rank *)at->scores[SIT_RESULTS_COLUMN] + 8 * (size_t)row;
    sit_bitboard left = at->list.legal.row[row];
    check->positions += (uint64_t)sit_sum_bits(left);
    sit_rank same[8];
    for (int i = 0; i < 8; i++)
        same[i] = results[i] == SIT_SCORE_DRAW;
    left &= ~row_of(same);
    for (int result = 0; result < SIT_DECIDED_RESULTS && left; result++) {
        for (int i = 0; i < 8; i++)
            same[i] = results[i] == decided[result];
        check->decided[at->list.men.to_move][result] += (uint64_t)sit_sum_bits(row_of(same) & left);
    }
}

/* Returns the row's positions that have a distance. */
static sit_bitboard count_distances(sit_slices_check *check, const sit_slice_walk *at, int number,
                                    int row) {
    const sit_round *round = &at->ways.round[number];
    const sit_score *scores = at->scores[number] + 64 * (size_t)row;
    sit_bitboard legal = at->list.legal.row[row];
    sit_rank has_plies[8];
    for (int i = 0; i < 8; i++)
        has_plies[i] = sit_rank_has_plies(((const sit_rank *)scores)[i]);
    sit_bitboard mates = round->metric == SIT_WDL ? 0 : row_of(has_plies) & legal;
    if (round->gives_results)
        check->without_distance += (uint64_t)sit_sum_bits(legal & ~mates);
    uint64_t sum = 0;
    for (sit_bitboard left = mates; left;)
        sum += sit_score_print(scores[sit_pop(&left)]);
    check->distances[round->metric][at->list.men.to_move] += sum;
    return row_of(has_plies);
}

static sit_status check_slice(sit_slices_check *check, sit_slice_walk *at,
                              const sit_position *men) {
    sit_status status = sit_weigh_slice(at, men);
    for (int row = 0; row < 64 && status == SIT_OK; row++) {
        if (!at->list.legal.row[row])
            continue;
        count_results(check, at, row);
        sit_bitboard passed = at->quiet.row[row];
        for (int i = 0; i < at->ways.rounds; i++)
            passed &= pass_row(at, i, row, count_distances(check, at, i, row));
        for (sit_bitboard rest = at->list.legal.row[row] & ~passed; rest && status == SIT_OK;)
            status = check_position(check, at, (unsigned)(64 * row + sit_pop(&rest)));
    }
    return status;
}

sit_status sit_check_slices(sit_part_values *values, int worker, const sit_rules *rules,
                            sit_slices_check *check, sit_error *error) {
    sit_slice_walk *at = NULL;
    sit_status status = sit_slice_walk_new(values, worker, rules, check->part, &at, error);
    for (uint32_t i = 0; i < 2 * check->count && status == SIT_OK; i++) {
        sit_position men;
        if (!sit_slice_men(&at->ways.own.index, check->first + i / 2, &men))
            continue;
        men.to_move = i % 2;
        status = check_slice(check, at, &men);
    }
    free(at);
    return status;
}
