/* Most positions have a quiet move and no count to allow for, and those that hold what is due are
 * passed eight at a time. Every other is judged alone, by gen/verify/definition.h.
 *
 * Restored scores are what is due, so only the results are held against them. A wrong score on the
 * stored side cannot hide behind them: a distance that follows from its moves on both sides falls
 * with each ply, and so is the true one. */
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
    sit_score result = at->own.scores[SIT_RESULTS_COLUMN]->at[place];
    sit_status status = SIT_OK;
    for (int i = 0; i < at->ways.rounds && status == SIT_OK; i++) {
        const sit_round *round = &at->ways.round[i];
        sit_best_moves moves = sit_best_moves_at(at, i, place);
        sit_score score = at->own.scores[i]->at[place];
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

static const sit_rank *row_in(const sit_slice_walk *at, int column, int row) {
    return (const sit_rank *)at->own.scores[column]->at + 8 * (size_t)row;
}

/* The positions of a decided row that hold what is due if they have a quiet move, and if their
 * result is that of their score. */
static sit_bitboard pass_row(const sit_slice_walk *at, int number, int row) {
    bool gives_results = at->ways.round[number].gives_results;
    const sit_rank *scores = row_in(at, number, row);
    const sit_rank *results = row_in(at, SIT_RESULTS_COLUMN, row);
    sit_rank due[8];
    sit_rank right[8];
    sit_row_due(at, number, row, due);
    for (int i = 0; i < 8; i++) {
        right[i] = scores[i] == due[i];
        if (gives_results)
            right[i] &= results[i] == sit_rank_bare_result(due[i]);
    }
    return sit_row_of(right);
}

static void count_results(sit_slices_check *check, const sit_slice_walk *at, int row) {
    static const sit_score decided[SIT_DECIDED_RESULTS] = {[SIT_LOST] = SIT_SCORE_LOSS,
                                                           [SIT_BLESSED_LOST] = SIT_SCORE_BLESSED,
                                                           [SIT_CURSED_WON] = SIT_SCORE_CURSED,
                                                           [SIT_WON] = SIT_SCORE_WIN};
    for (int i = 0; i < SIT_DECIDED_RESULTS; i++)
        check->decided[at->list.men.to_move][i] +=
            (uint64_t)sit_sum_bits(sit_row_equal(row_in(at, SIT_RESULTS_COLUMN, row), decided[i]) &
                                   at->list.legal.row[row]);
}

/* Returns the row's wins and losses. */
static sit_bitboard count_distances(sit_slices_check *check, const sit_slice_walk *at, int number,
                                    int row) {
    const sit_round *round = &at->ways.round[number];
    const sit_rank *ranks = row_in(at, number, row);
    sit_rank has_plies[8];
    for (int i = 0; i < 8; i++)
        has_plies[i] = sit_rank_has_plies(ranks[i]);
    sit_bitboard mates = sit_row_of(has_plies) & at->list.legal.row[row];
    if (round->metric == SIT_WDL)
        return mates;
    if (round->gives_results)
        check->with_distance += (uint64_t)sit_sum_bits(mates);
    uint64_t sum = 0;
    for (sit_bitboard left = mates; left;)
        sum += sit_score_print(((const sit_score *)ranks)[sit_pop(&left)]);
    check->distances[round->metric][at->list.men.to_move] += sum;
    return mates;
}

/* Counts a row's positions, and returns those that need no more. */
static sit_bitboard sift_row(sit_slices_check *check, const sit_slice_walk *at, int row) {
    sit_bitboard passed = at->has[SIT_QUIET].row[row];
    check->positions += (uint64_t)sit_sum_bits(at->list.legal.row[row]);
    if (!(at->decided >> row & 1) || !at->list.legal.row[row])
        return passed;
    count_results(check, at, row);
    for (int i = 0; i < at->ways.rounds; i++) {
        const sit_round *round = &at->ways.round[i];
        sit_bitboard mates = count_distances(check, at, i, row);
        passed &= pass_row(at, i, row);
        if (round->checks_delays || (round->gives_results && round->count_plies))
            passed &= ~mates;
    }
    return passed;
}

/* Whether the side's scores all come from their moves, and its results need nothing else. */
static bool is_all_restored(const sit_ways *ways, sit_color side) {
    bool restored = ways->delays_round < 0 && !ways->round->count_plies;
    for (int i = 0; i < ways->rounds; i++)
        restored &= sit_source_is_restored(ways->own.source[i], side);
    return restored;
}

/* A round that does not give the results must still agree with them on who is winning. */
static sit_bitboard agree_with_results(const sit_slice_walk *at, int number, int row) {
    bool gives_results = at->ways.round[number].gives_results;
    const sit_rank *scores = row_in(at, number, row);
    const sit_rank *results = row_in(at, SIT_RESULTS_COLUMN, row);
    sit_rank right[8];
    for (int i = 0; i < 8; i++)
        right[i] = gives_results ? results[i] == sit_rank_bare_result(scores[i])
                                 : sit_rank_no_mate(results[i]) == sit_rank_no_mate(scores[i]);
    return sit_row_of(right);
}

static void check_restored_row(sit_slices_check *check, const sit_slice_walk *at, int row) {
    sit_bitboard unfaulted = at->list.legal.row[row];
    count_results(check, at, row);
    for (int i = 0; i < at->ways.rounds; i++) {
        count_distances(check, at, i, row);
        sit_bitboard wrong = unfaulted & ~agree_with_results(at, i, row);
        for (unfaulted ^= wrong; wrong;) {
            unsigned place = (unsigned)(64 * row + sit_pop(&wrong));
            sit_position position = sit_with_kings(at->list.men, place);
            note_fault(check, sit_fault_of(&position, SIT_WDL,
                                           at->own.scores[SIT_RESULTS_COLUMN]->at[place],
                                           sit_bare_result(at->own.scores[i]->at[place])));
        }
    }
}

/* It leaves `*checked` clear if the slice is only said to be drawn, since nothing has then been
 * worked out from its moves. */
static sit_status check_restored(sit_slices_check *check, sit_slice_walk *at,
                                 const sit_position *men, bool *checked) {
    at->list.men = sit_position_under(at->ways.round->rules, *men);
    sit_status status = sit_way_within(&at->ways, &at->list.men, &at->own);
    if (status != SIT_OK || !at->own.scores[SIT_RESULTS_COLUMN]->decided)
        return status;
    *checked = true;
    sit_find_safe_places(men, sit_opponent(men->to_move), &at->list.legal);
    for (int row = 0; row < 64; row++)
        check->positions += (uint64_t)sit_sum_bits(at->list.legal.row[row]);
    for (sit_bitboard rows = sit_way_decided(&at->own); rows;)
        check_restored_row(check, at, sit_pop(&rows));
    return SIT_OK;
}

static sit_status check_slice(sit_slices_check *check, sit_slice_walk *at,
                              const sit_position *men) {
    sit_status status = sit_weigh_slice(at, men);
    for (int row = 0; row < 64 && status == SIT_OK; row++)
        for (sit_bitboard rest = at->list.legal.row[row] & ~sift_row(check, at, row);
             rest && status == SIT_OK;)
            status = check_position(check, at, (unsigned)(64 * row + sit_pop(&rest)));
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
        bool checked = false;
        if (is_all_restored(&at->ways, men.to_move))
            status = check_restored(check, at, &men, &checked);
        if (status == SIT_OK && !checked)
            status = check_slice(check, at, &men);
    }
    free(at);
    return status;
}
