/* Scores are weighed a move at a time, for all the positions that have it. Lists of delays are
 * weighed a position at a time.
 *
 * A file lacks the lone king's lists, which the attacker's quiet moves lead to. Those are worked
 * out from the king's own moves, a page at a time. */
#include "gen/verify/part_moves.h"

#include "gen/verify/delay_lists.h"

#include <stdlib.h>

static sit_status no_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

sit_slice_walk *sit_slice_walk_blank(sit_part_values *values, int worker) {
    sit_slice_walk *at = malloc(sizeof *at);
    if (!at)
        return NULL;
    at->ways.values = values;
    at->ways.worker = worker;
    memset(at->room, 0, sizeof at->room);
    return at;
}

sit_status sit_slice_walk_new(sit_part_values *values, int worker, const sit_rules *rules,
                              const sit_part_check *part, sit_slice_walk **walk, sit_error *error) {
    sit_slice_walk *at = *walk = sit_slice_walk_blank(values, worker);
    if (!at)
        return no_memory(error);
    at->ways.error = error;
    sit_status status = sit_ways_open(&at->ways, rules, part);
    return status == SIT_OK && at->ways.delays_round >= 0
               ? sit_part_source_of(values, &part->part, SIT_WORKED_OUT, &at->lists_source, error)
               : status;
}

static sit_status keep_list(sit_slice_walk *at, unsigned place, sit_page_lists *lists) {
    sit_score dtm = at->own.scores[at->ways.delays_round]->at[place];
    if (!sit_has_plies(dtm))
        return SIT_OK;
    sit_status status = sit_weigh_delays(at, place);
    const sit_clock_delay *due = sit_delays_finish(&at->delays, dtm);
    sit_clock_delay plain[2];
    if (sit_delays_equal(due, sit_delays_of_dtm(dtm, at->delays.move_rule_plies, plain)))
        return status;
    lists->starts[(size_t)(at->own.slice % SIT_PAGE_SLICES) * SIT_SLICE_POSITIONS + place] =
        1 + (uint32_t)(lists->items.size / sizeof *due);
    sit_put_bytes(&lists->items, due, (sit_delays_count(due) + 1) * sizeof *due);
    return status;
}

static sit_status work_out_lists(const void *context, uint32_t first_slice, uint32_t slices,
                                 sit_page_lists *lists, sit_error *error) {
    sit_slice_walk *lone = malloc(sizeof *lone);
    if (!lone)
        return no_memory(error);
    *lone = *(const sit_slice_walk *)context;
    sit_status status = SIT_OK;
    for (uint32_t i = 0; i < slices && status == SIT_OK; i++) {
        sit_position men;
        if (!sit_slice_men(&lone->ways.own.index, first_slice + i, &men))
            continue;
        men.to_move = SIT_BLACK;
        status = sit_weigh_slice(lone, &men);
        for (unsigned place = 0; place < SIT_SLICE_POSITIONS && status == SIT_OK; place++)
            if (sit_has_place(&lone->list.legal, place))
                status = keep_list(lone, place, lists);
    }
    free(lone);
    return status;
}

static sit_status find_lists(const sit_slice_walk *at, bool as_stored, sit_way *way) {
    const sit_ways *ways = &at->ways;
    const sit_destination *to = way->to;
    sit_color side = to->turn & SIT_TURN_COLORS ? sit_opponent(way->men.to_move) : way->men.to_move;
    if (!to->delays)
        return SIT_OK;
    if (as_stored || side == SIT_WHITE || !sit_source_has_delays(to->delays))
        return sit_source_delays(ways->values, ways->worker, to->delays, side, way->slice,
                                 &way->lists, ways->error);
    return sit_source_lists(ways->values, at->lists_source, way->slice, work_out_lists, at,
                            &way->lists, ways->error);
}

static void add_places(sit_places *restrict all, const sit_places *restrict more) {
    for (int row = 0; row < 64; row++)
        all->row[row] |= more->row[row];
}

/* By a rank's bits: the top in the lanes of those that are clear. */
#define LANE(bits, i) ((bits) >> (i)&1 ? 0 : SIT_SCORE_TOP)
#define RANK(n)                                                                                    \
    {LANE(n, 0), LANE(n, 1), LANE(n, 2), LANE(n, 3),                                               \
     LANE(n, 4), LANE(n, 5), LANE(n, 6), LANE(n, 7)},
#define RANKS_4(n) RANK(n) RANK((n) + 1) RANK((n) + 2) RANK((n) + 3)
#define RANKS_16(n) RANKS_4(n) RANKS_4((n) + 4) RANKS_4((n) + 8) RANKS_4((n) + 12)
#define RANKS_64(n) RANKS_16(n) RANKS_16((n) + 16) RANKS_16((n) + 32) RANKS_16((n) + 48)
static const _Alignas(16) sit_rank top_outside[256] = {RANKS_64(0) RANKS_64(64) RANKS_64(128)
                                                           RANKS_64(192)};

static inline sit_rank *fill_row(sit_slice_best *best, int kind, int row) {
    sit_rank *ranks = best->at + 8 * (size_t)row;
    if (!(best->rows >> row & 1))
        for (int i = 0; i < 8; i++)
            ranks[i] = sit_rank_of(kind == SIT_EXIT ? SIT_SCORE_NONE : SIT_SCORE_TOP);
    best->rows |= sit_bit(row);
    return ranks;
}

static void weigh_rows(sit_slice_best *best, int kind, sit_onward onward, sit_scores_after scores,
                       const sit_places *places) {
    for (sit_bitboard rows = scores.decided; rows;) {
        int row = sit_pop(&rows);
        sit_bitboard kings = places->row[row];
        if (!kings)
            continue;
        const sit_rank *after = (const sit_rank *)sit_row_after(scores, row);
        sit_rank *own = fill_row(best, kind, row);
        if (kind != SIT_EXIT) {
            SIT_UNROLL
            for (int i = 0; i < 8; i++, kings >>= 8)
                own[i] = sit_rank_min(own[i], sit_rank_max(after[i], top_outside[kings & 255]));
        }
        for (int i = 0; kings; i++, kings >>= 8)
            if (kings & 255)
                own[i] = sit_rank_max(own[i],
                                      sit_rank_worth(onward.metric, after[i], onward.limit_plies) &
                                          ~top_outside[kings & 255]);
    }
}

static void add_draws(sit_places *restrict draws, const sit_places *restrict legal,
                      sit_bitboard decided) {
    if (!decided)
        add_places(draws, legal);
    for (sit_bitboard rows = decided ? ~decided : 0; rows;) {
        int row = sit_pop(&rows);
        draws->row[row] |= legal->row[row];
    }
}

static sit_status see_winning_promotions(sit_slice_walk *at, const sit_slice_move *move,
                                         const sit_way *way) {
    sit_scores_after results;
    sit_status status = sit_way_read(&at->ways, way, SIT_RESULTS_COLUMN, move, at->room, &results);
    while (status == SIT_OK && results.decided) {
        int row = sit_pop(&results.decided);
        at->promotion_wins.row[row] |=
            move->legal.row[row] &
            sit_row_equal((const sit_rank *)sit_row_after(results, row), SIT_SCORE_LOSS);
    }
    return status;
}

static sit_status see_move(sit_slice_walk *at, const sit_slice_move *move, sit_way *way) {
    sit_ways *ways = &at->ways;
    sit_status status = sit_way_of_move(ways, &at->list.men, move, way);
    int kind = way->to == &ways->own    ? SIT_QUIET
               : way->to->leaves_ending ? SIT_EXIT
                                        : SIT_PAWN_STEP;
    if (status == SIT_OK)
        status = find_lists(at, kind != SIT_QUIET, way);
    for (int i = 0; i < ways->rounds && status == SIT_OK; i++) {
        sit_scores_after after;
        if ((status = sit_way_read(ways, way, i, move, at->room, &after)) != SIT_OK)
            return status;
        weigh_rows(&at->best[i][kind], kind, way->to->onward[i], after, &move->legal);
        add_draws(&at->best[i][kind].draws, &move->legal, after.decided);
    }
    add_places(&at->has[kind], &move->legal);
    return status == SIT_OK && kind == SIT_EXIT && way->to->source[SIT_RESULTS_COLUMN]
               ? see_winning_promotions(at, move, way)
               : status;
}

/* Fills the rows that are decided in any way: `own_rows`, and those that a move decides. */
static void weigh_draws(sit_slice_walk *at, sit_bitboard own_rows) {
    at->decided = own_rows;
    int count = at->ways.rounds * SIT_MOVE_KINDS;
    for (int i = 0; i < count; i++)
        at->decided |= at->best[i / SIT_MOVE_KINDS][i % SIT_MOVE_KINDS].rows;
    sit_scores_after draws = {sit_part_values_draws(at->ways.values)->at, at->decided, 0};
    for (int i = 0; i < count; i++) {
        int kind = i % SIT_MOVE_KINDS;
        sit_slice_best *best = &at->best[i / SIT_MOVE_KINDS][kind];
        weigh_rows(best, kind, (sit_onward){.metric = SIT_WDL}, draws, &best->draws);
        for (sit_bitboard rows = at->decided & ~best->rows; rows;)
            fill_row(best, kind, sit_pop(&rows));
    }
}

static sit_status see_moves(sit_slice_walk *at, const sit_position *men, sit_bitboard own_rows) {
    at->list.men = sit_position_under(at->ways.round->rules, *men);
    sit_list_slice_moves(&at->list);
    memset(at->has, 0, sizeof at->has);
    at->promotion_wins = (sit_places){0};
    for (int i = 0; i < at->ways.rounds; i++)
        for (sit_slice_best *best = at->best[i]; best < at->best[i] + SIT_MOVE_KINDS; best++) {
            best->rows = 0;
            best->draws = (sit_places){0};
        }
    sit_status status = SIT_OK;
    for (int i = 0; i < at->list.count && status == SIT_OK; i++)
        status = see_move(at, &at->list.moves[i], &at->way[i]);
    if (status == SIT_OK)
        weigh_draws(at, own_rows);
    return status;
}

sit_status sit_weigh_slice(sit_slice_walk *at, const sit_position *men) {
    sit_position ruled = sit_position_under(at->ways.round->rules, *men);
    sit_status status = sit_way_within(&at->ways, &ruled, &at->own);
    if (status == SIT_OK)
        status = find_lists(at, true, &at->own);
    return status == SIT_OK ? see_moves(at, men, sit_way_decided(&at->own)) : status;
}

sit_status sit_weigh_moves_alone(sit_slice_walk *at, const sit_position *men) {
    return see_moves(at, men, 0);
}

void sit_row_due(const sit_slice_walk *at, int number, int row, sit_rank due[8]) {
    const sit_round round = at->ways.round[number];
    const sit_slice_best *best = at->best[number];
    int plies_left =
        round.metric == SIT_DTZ ? sit_move_rule_plies_left(round.rules, &(sit_clocks){0}, 1) : 0;
    sit_bitboard steps = at->has[SIT_PAWN_STEP].row[row];
    for (int i = 0, rank = 8 * row; i < 8; i++, rank++, steps >>= 8) {
        sit_rank most =
            sit_rank_max(best[SIT_EXIT].at[rank],
                         sit_rank_worth(round.metric, best[SIT_QUIET].at[rank], plies_left));
        if (steps)
            most = sit_rank_max(most,
                                sit_rank_worth(round.read_metric, best[SIT_PAWN_STEP].at[rank], 0) &
                                    sit_rank_lanes(steps));
        due[i] = round.drawn ? sit_rank_of(SIT_SCORE_DRAW) : most;
    }
}

static int best_at(const sit_slice_walk *at, int round, int kind, unsigned place, int no_move) {
    if (!sit_has_place(&at->has[kind], place))
        return no_move;
    return at->decided >> place / 64 & 1 ? at->best[round][kind].at[place / 8][place % 8]
                                         : SIT_SCORE_DRAW;
}

sit_best_moves sit_best_moves_at(const sit_slice_walk *at, int round, unsigned place) {
    sit_best_moves best = {
        .least_after_quiet = best_at(at, round, SIT_QUIET, place, SIT_NO_SUCH_MOVE),
        .least_after_pawn_step = best_at(at, round, SIT_PAWN_STEP, place, SIT_NO_SUCH_MOVE),
        .capture = (sit_score)best_at(at, round, SIT_EXIT, place, SIT_SCORE_NONE),
        .promotion_wins = sit_has_place(&at->promotion_wins, place)};
    for (int kind = 0; kind < SIT_MOVE_KINDS; kind++)
        best.any |= sit_has_place(&at->has[kind], place);
    return best;
}

/* The list of the position that a way has at a place, which has a mate. It may be written in
 * `room`. After a zeroing move it need hold only at a halfmove clock of 0. */
static inline sit_status list_at(const sit_ways *ways, const sit_way *way, unsigned place,
                                 sit_score dtm, sit_clock_delay *room,
                                 const sit_clock_delay **list) {
    const sit_slice_lists *lists = &way->lists;
    int all_plies = ways->round->move_rule_plies;
    bool zeroing = way->to != &ways->own;
    unsigned turned = sit_way_place(way, place);
    if (lists->merged && lists->starts[turned]) {
        *list = lists->merged + lists->starts[turned] - 1;
        return SIT_OK;
    }
    *list = sit_delays_of_dtm(dtm, all_plies, room);
    if (zeroing && sit_score_plies(dtm) <= all_plies)
        return SIT_OK;
    if (lists->probed) {
        sit_position position = sit_with_kings(way->men, place);
        return sit_part_values_probe_delays(ways->values, &position, dtm, zeroing, room,
                                            ways->error);
    }
    if (lists->delays && lists->starts[turned] != lists->starts[turned + 1])
        sit_delays_of_stored(lists->delays + lists->starts[turned],
                             lists->delays + lists->starts[turned + 1], sit_score_plies(dtm),
                             all_plies, room);
    return SIT_OK;
}

sit_status sit_walk_stored_delays(const sit_slice_walk *at, unsigned place,
                                  sit_clock_delay list[SIT_DELAY_LIST_ROOM]) {
    const sit_clock_delay *same = NULL;
    return list_at(&at->ways, &at->own, place, at->own.scores[at->ways.delays_round]->at[place],
                   list, &same);
}

sit_status sit_weigh_delays(sit_slice_walk *at, unsigned place) {
    const sit_ways *ways = &at->ways;
    sit_color mover = at->list.men.to_move;
    sit_delays_start(&at->delays, mover == SIT_WHITE, ways->round->move_rule_plies);
    for (int i = 0; i < at->list.count; i++) {
        const sit_slice_move *move = &at->list.moves[i];
        const sit_way *way = &at->way[i];
        if (!sit_has_place(&move->legal, place))
            continue;
        unsigned after = sit_place_after(move, mover, place);
        sit_score dtm = SIT_SCORE_NONE;
        sit_clock_delay room[SIT_DELAY_LIST_ROOM];
        const sit_clock_delay *list = NULL;
        sit_status status = sit_way_score(ways, way, ways->delays_round, after, &dtm);
        if (status == SIT_OK && sit_has_plies(dtm))
            status = list_at(ways, way, after, dtm, room, &list);
        if (status != SIT_OK)
            return status;
        if (!list)
            continue;
        if (way->to == &ways->own)
            sit_delays_add_quiet(&at->delays, list);
        else
            sit_delays_add_zeroing(&at->delays, list, way->to->promotes);
    }
    return SIT_OK;
}
