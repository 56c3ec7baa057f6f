/* Within a slice only the kings' squares vary. So a move from one square to another leads to the
 * same slice from every position that has it, and that slice is looked up once.
 *
 * A file lacks the lone king's lists of delays, which the attacker's quiet moves lead to. Those are
 * worked out from the king's own moves, a page at a time. */
#include "gen/verify/part_moves.h"

#include "gen/verify/delay_lists.h"

#include <stdlib.h>

sit_status sit_slice_walk_open(sit_slice_walk *at, const sit_rules *rules,
                               const sit_part_check *part) {
    const sit_part *own = &part->part;
    at->index = sit_part_index_of(own);
    at->rounds = sit_rounds_of(rules, (sit_job){own->material, part->metrics}, at->round);
    at->delays_round = -1;
    sit_status status =
        sit_part_source_of(at->values, own, SIT_WDL, &at->results_source, at->error);
    for (int i = 0; i < at->rounds && status == SIT_OK; i++) {
        status =
            sit_part_source_of(at->values, own, at->round[i].metric, &at->source[i], at->error);
        at->delays_round = at->round[i].checks_delays ? i : at->delays_round;
    }
    if (status != SIT_OK || at->delays_round < 0)
        return status;
    status = sit_part_source_of(at->values, own, SIT_DTH, &at->delays_source, at->error);
    return status == SIT_OK
               ? sit_part_source_of(at->values, own, SIT_WORKED_OUT, &at->lists_source, at->error)
               : status;
}

static sit_status keep_list(void *context, sit_slice_walk *at, const sit_position *position,
                            unsigned place) {
    sit_page_lists *lists = context;
    sit_score dtm = sit_peek(at->own.scores[at->delays_round] + place);
    if (!sit_has_plies(dtm))
        return SIT_OK;
    const sit_clock_delay *due = sit_delays_finish(&at->delays, dtm);
    size_t index =
        (size_t)(sit_slice_of(&at->index, position) % SIT_PAGE_SLICES) * SIT_SLICE_POSITIONS +
        place;
    sit_clock_delay plain[2];
    if (sit_delays_equal(due, sit_delays_of_dtm(dtm, at->delays.move_rule_plies, plain)))
        return SIT_OK;
    lists->starts[index] = 1 + (uint32_t)(lists->items.size / sizeof *due);
    sit_put_bytes(&lists->items, due, (sit_delays_count(due) + 1) * sizeof *due);
    return SIT_OK;
}

static sit_status work_out_lists(const void *context, uint32_t first_slice, uint32_t slices,
                                 sit_page_lists *lists, sit_error *error) {
    sit_slice_walk *lone = malloc(sizeof *lone);
    if (!lone)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    memcpy(lone, context, offsetof(sit_slice_walk, men));
    sit_status status = SIT_OK;
    for (uint32_t i = 0; i < slices && status == SIT_OK; i++)
        status = sit_walk_slice(lone, first_slice + i, SIT_BLACK, keep_list, lists);
    free(lone);
    return status;
}

static sit_status find_scores(const sit_slice_walk *at, const sit_part *part, int kind,
                              sit_color side, uint32_t slice, sit_shared_score **scores) {
    sit_part_source *source = NULL;
    sit_status status = sit_part_source_of(at->values, part, kind, &source, at->error);
    return status == SIT_OK
               ? sit_source_slice(at->values, at->worker, source, side, slice, scores, at->error)
               : status;
}

static sit_status follow_exit(const sit_slice_walk *at, const sit_position *after, bool promotes,
                              sit_way *found) {
    const sit_round *round = at->round;
    sit_part part = sit_part_of(after);
    found->leaves_ending = !sit_material_equal(part.material, round->material);
    for (int i = 0; i < at->rounds; i++) {
        found->scores[i] = sit_part_values_draws(at->values);
        found->onward[i].metric = round[i].read_metric;
    }
    if (sit_material_men(part.material) == 2)
        return SIT_OK;
    for (int i = 0; i < at->rounds && found->leaves_ending; i++)
        found->onward[i] = sit_onward_of(round->rules, round->material, round[i].read_metric,
                                         part.material, sit_opponent(after->to_move));
    found->turn = sit_part_canonical_turn(&part);
    sit_position turned = sit_position_turned(after, found->turn);
    part = sit_part_of(&turned);
    sit_part_index index = sit_part_index_of(&part);
    uint32_t slice = sit_slice_of(&index, &turned);
    sit_status status = SIT_OK;
    for (int i = 0; i < at->rounds && status == SIT_OK; i++)
        status = find_scores(
            at, &part, found->onward[i].looks_ahead ? SIT_WORKED_OUT : (int)found->onward[i].metric,
            turned.to_move, slice, &found->scores[i]);
    if (status == SIT_OK && promotes && round->count_plies)
        status = find_scores(at, &part, SIT_WDL, turned.to_move, slice, &found->results);
    sit_part_source *delays = NULL;
    if (status == SIT_OK && at->delays_round >= 0)
        status = sit_part_source_of(at->values, &part, SIT_DTH, &delays, at->error);
    return delays ? sit_source_delays(at->values, at->worker, delays, turned.to_move, slice,
                                      &found->lists, at->error)
                  : status;
}

static sit_status find_own(const sit_slice_walk *at, sit_color side, uint32_t slice, bool as_stored,
                           sit_way *found) {
    *found = (sit_way){0};
    sit_status status = SIT_OK;
    for (int i = 0; i < at->rounds && status == SIT_OK; i++) {
        found->onward[i].metric = at->round[i].metric;
        status = sit_source_slice(at->values, at->worker, at->source[i], side, slice,
                                  &found->scores[i], at->error);
    }
    if (status != SIT_OK || at->delays_round < 0)
        return status;
    if (as_stored || side == SIT_WHITE || !sit_source_has_delays(at->delays_source))
        return sit_source_delays(at->values, at->worker, at->delays_source, side, slice,
                                 &found->lists, at->error);
    return sit_source_lists(at->values, at->lists_source, slice, work_out_lists, at, &found->lists,
                            at->error);
}

static sit_status add_quiet_way(sit_slice_walk *at, sit_color side, uint32_t slice) {
    sit_way *found = &at->ways[at->way_count++];
    sit_status status = find_own(at, side, slice, false, found);
    for (int i = 0; i < at->rounds && at->delays_round < 0; i++)
        at->quiet[at->way_count][i] = found->scores[i];
    return status;
}

SIT_RARE static sit_status add_way(sit_slice_walk *at, const sit_position *position, sit_move move,
                                   uint8_t *number) {
    sit_position after = *position;
    sit_play(&after, move);
    *number = (uint8_t)(at->way_count + 1);
    if (!sit_is_zeroing(position, move))
        return add_quiet_way(at, after.to_move, sit_slice_of(&at->index, &after));
    sit_way *found = &at->ways[at->way_count++];
    *found = (sit_way){.zeroing = true};
    return follow_exit(at, &after, move.promotes, found);
}

static inline unsigned place_turned(unsigned place, int turn) {
    unsigned black = (unsigned)sit_square_turned((int)place / 64, turn);
    unsigned white = (unsigned)sit_square_turned((int)place % 64, turn);
    return turn & SIT_TURN_COLORS ? 64 * white + black : 64 * black + white;
}

/* Has the prober fill in what a way lacks at a place. */
SIT_RARE static sit_status fill_place(const sit_slice_walk *at, const sit_way *way,
                                      sit_position position, const sit_move *move, unsigned place) {
    if (move)
        sit_play(&position, *move);
    sit_status status = SIT_OK;
    for (int i = 0; i < at->rounds && status == SIT_OK; i++)
        if (sit_peek(way->scores[i] + place) == SIT_SCORE_NONE)
            status = sit_part_values_probe(at->values, &position, way->onward[i],
                                           way->scores[i] + place, at->error);
    if (status == SIT_OK && way->results && sit_peek(way->results + place) == SIT_SCORE_NONE)
        status = sit_part_values_probe(at->values, &position, (sit_onward){.metric = SIT_WDL},
                                       way->results + place, at->error);
    return status;
}

static inline bool lacks_any(const sit_way *way, unsigned place, int rounds) {
    bool lacks = way->results && sit_peek(way->results + place) == SIT_SCORE_NONE;
    for (int i = 0; i < rounds; i++)
        lacks |= sit_peek(way->scores[i] + place) == SIT_SCORE_NONE;
    return lacks;
}

/* `*list` comes as `room`, and may be left there. After a zeroing move it need hold only at a
 * halfmove clock of 0. */
static sit_status list_at(const sit_slice_walk *at, const sit_way *way, sit_position position,
                          const sit_move *move, unsigned place, sit_clock_delay *room,
                          const sit_clock_delay **list) {
    const sit_slice_lists *lists = &way->lists;
    int all_plies = at->round->move_rule_plies;
    sit_score dtm = sit_peek(way->scores[at->delays_round] + place);
    *list = sit_delays_of_dtm(dtm, all_plies, room);
    if (!sit_has_plies(dtm) || (way->zeroing && sit_score_plies(dtm) <= all_plies))
        return SIT_OK;
    if (lists->probed) {
        if (move)
            sit_play(&position, *move);
        return sit_part_values_probe_delays(at->values, &position, dtm, way->zeroing, room,
                                            at->error);
    }
    if (lists->merged && lists->starts[place])
        *list = lists->merged + lists->starts[place] - 1;
    else if (lists->delays && lists->starts[place] != lists->starts[place + 1])
        sit_delays_of_stored(lists->delays + lists->starts[place],
                             lists->delays + lists->starts[place + 1], sit_score_plies(dtm),
                             all_plies, room);
    return SIT_OK;
}

sit_status sit_walk_stored_delays(const sit_slice_walk *at, const sit_position *position,
                                  unsigned place, sit_clock_delay list[SIT_DELAY_LIST_ROOM]) {
    const sit_clock_delay *same = NULL;
    return list_at(at, &at->own, *position, NULL, place, list, &same);
}

SIT_RARE static sit_status see_delays(sit_slice_walk *at, const sit_way *way,
                                      const sit_position *position, const sit_move *move,
                                      unsigned place) {
    sit_clock_delay room[SIT_DELAY_LIST_ROOM];
    const sit_clock_delay *list = NULL;
    sit_status status = list_at(at, way, *position, move, place, room, &list);
    if (status == SIT_OK && way->zeroing)
        sit_delays_add_zeroing(&at->delays, list, move->promotes);
    else if (status == SIT_OK)
        sit_delays_add_quiet(&at->delays, list);
    return status;
}

static inline void see_zeroing(sit_slice_walk *at, const sit_way *way, bool promotes,
                               unsigned place, int rounds) {
    for (int i = 0; i < rounds; i++) {
        sit_best_moves *best = &at->best[i];
        sit_score score = sit_peek(way->scores[i] + place);
        sit_score *own = promotes ? &best->promotion : &best->capture;
        if (way->leaves_ending)
            *own = sit_greater(
                *own, sit_move_worth(way->onward[i].metric, score, way->onward[i].limit_plies));
        else
            best->least_after_pawn_step = sit_lesser(best->least_after_pawn_step, score);
        best->promotion_wins |= way->results && sit_peek(way->results + place) == SIT_SCORE_LOSS;
    }
}

/* `after` is the place that the move leads to, before any turn. */
static inline sit_status see_move(sit_slice_walk *at, const sit_position *position,
                                  const sit_move *move, uint8_t *number, unsigned after,
                                  int rounds) {
    sit_status status = *number ? SIT_OK : add_way(at, position, *move, number);
    if (status != SIT_OK)
        return status;
    const sit_way *way = &at->ways[*number - 1];
    if (way->turn)
        after = place_turned(after, way->turn);
    if (lacks_any(way, after, rounds) &&
        (status = fill_place(at, way, *position, move, after)) != SIT_OK)
        return status;
    if (way->zeroing)
        see_zeroing(at, way, move->promotes, after, rounds);
    for (int i = 0; i < rounds && !way->zeroing; i++)
        at->best[i].least_after_quiet =
            sit_lesser(at->best[i].least_after_quiet, sit_peek(way->scores[i] + after));
    if (at->delays_round < 0 || !sit_has_plies(sit_peek(way->scores[at->delays_round] + after)))
        return SIT_OK;
    return see_delays(at, way, position, move, after);
}

/* Most moves need only their scores' least. A score that is none is the least of all, so it shows
 * in the end, and then the moves are gone through again with no such short cut. */
static inline sit_status weigh_moves(sit_slice_walk *at, const sit_position *position,
                                     unsigned place, int rounds) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    int least[SIT_MOST_ROUNDS];
    for (int i = 0; i < rounds; i++) {
        at->best[i] = sit_no_moves_seen(&list);
        least[i] = SIT_NO_SUCH_MOVE;
    }
    if (at->delays_round >= 0)
        sit_delays_start(&at->delays, position->to_move == SIT_WHITE, at->round->move_rule_plies);
    int king = sit_king_square(position, position->to_move);
    int king_stride = position->to_move == SIT_BLACK ? 64 : 1;
    for (bool short_cut = true, again = true; again; short_cut = false) {
        for (const sit_move *move = list.moves; move < list.moves + list.count; move++) {
            bool by_king = move->from == king;
            uint8_t *number = &at->way_after[by_king ? SIT_BY_KING : move->from][move->to];
            unsigned after = place + (unsigned)(by_king ? king_stride * (move->to - king) : 0);
            const sit_shared_score *const *quiet = at->quiet[short_cut ? *number : 0];
            sit_status status = SIT_OK;
            if (*quiet)
                for (int i = 0; i < rounds; i++)
                    least[i] = sit_lesser(least[i], sit_peek(quiet[i] + after));
            else if ((status = see_move(at, position, move, number, after, rounds)) != SIT_OK)
                return status;
        }
        again = false;
        for (int i = 0; i < rounds && short_cut; i++) {
            again |= least[i] == SIT_SCORE_NONE;
            if (least[i] != SIT_SCORE_NONE)
                at->best[i].least_after_quiet = sit_lesser(at->best[i].least_after_quiet, least[i]);
        }
    }
    return lacks_any(&at->own, place, rounds) ? fill_place(at, &at->own, *position, NULL, place)
                                              : SIT_OK;
}

/* The loops over the rounds unroll. */
SIT_FLATTEN static sit_status weigh(sit_slice_walk *at, const sit_position *position,
                                    unsigned place) {
    if (at->rounds == 1)
        return weigh_moves(at, position, place, 1);
    return at->rounds == 2 ? weigh_moves(at, position, place, 2)
                           : weigh_moves(at, position, place, SIT_MOST_ROUNDS);
}

static sit_status start_slice(sit_slice_walk *at, uint32_t slice, sit_color side) {
    at->men = sit_position_under(at->round->rules, at->men);
    at->men.to_move = side;
    memset(at->way_after, 0, sizeof at->way_after);
    for (sit_bitboard empty = ~sit_occupied(&at->men); empty;)
        at->way_after[SIT_BY_KING][sit_pop(&empty)] = 1;
    memset((void *)at->quiet, 0, sizeof at->quiet);
    at->way_count = 0;
    sit_status status = add_quiet_way(at, sit_opponent(side), slice);
    if (status == SIT_OK)
        status = find_own(at, side, slice, true, &at->own);
    return status == SIT_OK ? sit_source_slice(at->values, at->worker, at->results_source, side,
                                               slice, &at->own.results, at->error)
                            : status;
}

sit_status sit_walk_slice(sit_slice_walk *at, uint32_t slice, sit_color side,
                          sit_position_visitor *visit, void *context) {
    if (!sit_slice_men(&at->index, slice, &at->men))
        return SIT_OK;
    sit_status status = start_slice(at, slice, side);
    for (sit_bitboard rows = ~sit_occupied(&at->men); rows && status == SIT_OK;) {
        int black = sit_pop(&rows);
        sit_position row = at->men;
        sit_put(&row, SIT_BLACK, SIT_KING, black);
        for (sit_bitboard empty = ~sit_occupied(&row); empty && status == SIT_OK;) {
            int white = sit_pop(&empty);
            unsigned place = (unsigned)(64 * black + white);
            sit_position position = row;
            sit_put(&position, SIT_WHITE, SIT_KING, white);
            if (!sit_king_attacked(&position, sit_opponent(side)) &&
                (status = weigh(at, &position, place)) == SIT_OK)
                status = visit(context, at, &position, place);
        }
    }
    return status;
}
