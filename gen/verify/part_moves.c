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

sit_status sit_slice_walk_new(sit_part_values *values, int worker, const sit_rules *rules,
                              const sit_part_check *part, sit_slice_walk **walk, sit_error *error) {
    sit_slice_walk *at = *walk = malloc(sizeof *at);
    if (!at)
        return no_memory(error);
    at->ways.values = values;
    at->ways.worker = worker;
    at->ways.error = error;
    memset(at->own_room, 0, sizeof at->own_room);
    memset(at->room, 0, sizeof at->room);
    sit_status status = sit_ways_open(&at->ways, rules, part);
    return status == SIT_OK && at->ways.delays_round >= 0
               ? sit_part_source_of(values, &part->part, SIT_WORKED_OUT, &at->lists_source, error)
               : status;
}

static sit_status keep_list(sit_slice_walk *at, unsigned place, sit_page_lists *lists) {
    sit_score dtm = at->scores[at->ways.delays_round][place];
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

static void lower(sit_rank *least, const sit_score *scores, const sit_places *places) {
    const sit_rank *after = (const sit_rank *)scores;
    for (int row = 0; row < 64; row++) {
        sit_bitboard kings = places->row[row];
        if (!kings)
            continue;
        SIT_UNROLL
        for (int i = 8 * row; i < 8 * row + 8; i++, kings >>= 8)
            least[i] = sit_rank_min(least[i], sit_rank_max(after[i], top_outside[kings & 255]));
    }
}

static void raise_worth(sit_rank *worth, const sit_score *scores, sit_onward onward,
                        const sit_places *places) {
    const sit_rank *after = (const sit_rank *)scores;
    for (int row = 0; row < 64; row++) {
        sit_bitboard kings = places->row[row];
        for (int i = 8 * row; kings; i++, kings >>= 8)
            worth[i] =
                sit_rank_max(worth[i], sit_rank_worth(onward.metric, after[i], onward.limit_plies) &
                                           ~top_outside[kings & 255]);
    }
}

static sit_status see_winning_promotions(sit_slice_walk *at, const sit_slice_move *move,
                                         const sit_way *way) {
    const sit_score *results = NULL;
    sit_status status = sit_way_read(&at->ways, way, SIT_RESULTS_COLUMN, move, at->room, &results);
    const sit_rank *after = (const sit_rank *)results;
    for (int i = 0; i < SIT_SLICE_RANKS && status == SIT_OK; i += 2)
        at->promotion_wins.row[i / 8] |=
            sit_rank_signs(after[i] == SIT_SCORE_LOSS, after[i + 1] == SIT_SCORE_LOSS)
                << i % 8 * 8 &
            move->legal.row[i / 8];
    return status;
}

/* The places of quiet moves that lead only to draws are added to `drawn`, by round. */
static sit_status see_move(sit_slice_walk *at, const sit_slice_move *move, sit_way *way,
                           sit_places drawn[SIT_MOST_ROUNDS]) {
    sit_ways *ways = &at->ways;
    sit_status status = sit_way_of_move(ways, &at->list.men, move, way);
    bool quiet = way->to == &ways->own;
    if (status == SIT_OK)
        status = find_lists(at, !quiet, way);
    for (int i = 0; i < ways->rounds && status == SIT_OK; i++) {
        const sit_score *after = NULL;
        sit_slice_best *best = &at->best[i];
        if (quiet && way->scores[i] == sit_part_values_draws(ways->values))
            add_places(&drawn[i], &move->legal);
        else if ((status = sit_way_read(ways, way, i, move, at->room, &after)) != SIT_OK)
            return status;
        else if (way->to->leaves_ending)
            raise_worth(best->exit_worth, after, way->to->onward[i], &move->legal);
        else
            lower(quiet ? best->least_after_quiet : best->least_after_pawn_step, after,
                  &move->legal);
    }
    add_places(way->to->leaves_ending ? &at->any
               : quiet                ? &at->quiet
                                      : &at->pawn_step,
               &move->legal);
    return status == SIT_OK && !quiet && way->to->source[SIT_RESULTS_COLUMN]
               ? see_winning_promotions(at, move, way)
               : status;
}

static sit_status read_own(sit_slice_walk *at) {
    /* A king's step of no length leaves each position as it is. */
    sit_slice_move stay = {.kind = SIT_KING_STEP, .legal = at->list.legal};
    sit_status status = sit_way_within(&at->ways, &at->list.men, &at->own);
    for (int i = 0; i < SIT_COLUMNS && status == SIT_OK; i++)
        status = sit_way_read(&at->ways, &at->own, i, &stay, at->own_room[i], &at->scores[i]);
    return status == SIT_OK ? find_lists(at, true, &at->own) : status;
}

sit_status sit_weigh_slice(sit_slice_walk *at, const sit_position *men) {
    at->list.men = sit_position_under(at->ways.round->rules, *men);
    sit_list_slice_moves(&at->list);
    at->quiet = at->pawn_step = at->any = at->promotion_wins = (sit_places){0};
    for (sit_slice_best *best = at->best; best < at->best + at->ways.rounds; best++)
        for (int i = 0; i < SIT_SLICE_RANKS; i++) {
            best->least_after_quiet[i] = best->least_after_pawn_step[i] =
                sit_rank_of(SIT_SCORE_TOP);
            best->exit_worth[i] = sit_rank_of(SIT_SCORE_NONE);
        }
    sit_places drawn[SIT_MOST_ROUNDS] = {0};
    sit_status status = read_own(at);
    for (int i = 0; i < at->list.count && status == SIT_OK; i++)
        status = see_move(at, &at->list.moves[i], &at->way[i], drawn);
    for (int i = 0; i < at->ways.rounds; i++)
        lower(at->best[i].least_after_quiet,
              (const sit_score *)sit_part_values_draws(at->ways.values), &drawn[i]);
    add_places(&at->any, &at->quiet);
    add_places(&at->any, &at->pawn_step);
    return status;
}

sit_best_moves sit_best_moves_at(const sit_slice_walk *at, int round, unsigned place) {
    const sit_slice_best *best = &at->best[round];
    return (sit_best_moves){.any = sit_has_place(&at->any, place),
                            .least_after_quiet = sit_has_place(&at->quiet, place)
                                                     ? best->least_after_quiet[place / 8][place % 8]
                                                     : SIT_NO_SUCH_MOVE,
                            .least_after_pawn_step =
                                sit_has_place(&at->pawn_step, place)
                                    ? best->least_after_pawn_step[place / 8][place % 8]
                                    : SIT_NO_SUCH_MOVE,
                            .capture = best->exit_worth[place / 8][place % 8],
                            .promotion_wins = sit_has_place(&at->promotion_wins, place)};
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
    return list_at(&at->ways, &at->own, place, at->scores[at->ways.delays_round][place], list,
                   &same);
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
        sit_score dtm = sit_peek(way->scores[ways->delays_round] + sit_way_place(way, after));
        if (!sit_has_plies(dtm))
            continue;
        sit_clock_delay room[SIT_DELAY_LIST_ROOM];
        const sit_clock_delay *list = NULL;
        sit_status status = list_at(ways, way, after, dtm, room, &list);
        if (status != SIT_OK)
            return status;
        if (way->to == &ways->own)
            sit_delays_add_quiet(&at->delays, list);
        else
            sit_delays_add_zeroing(&at->delays, list, way->to->promotes);
    }
    return SIT_OK;
}
