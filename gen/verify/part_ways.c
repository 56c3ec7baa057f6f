#include "gen/verify/part_ways.h"

static sit_status find_sources(const sit_ways *ways, bool with_results, sit_destination *to) {
    const sit_part *part = &to->index.part;
    sit_status status = SIT_OK;
    for (int i = 0; i < ways->rounds && status == SIT_OK; i++)
        status = sit_part_source_of(ways->values, part,
                                    to->onward[i].looks_ahead ? SIT_WORKED_OUT
                                                              : (int)to->onward[i].metric,
                                    &to->source[i], ways->error);
    to->onward[SIT_RESULTS_COLUMN].metric = SIT_WDL;
    if (status == SIT_OK && with_results)
        status = sit_part_source_of(ways->values, part, SIT_WDL, &to->source[SIT_RESULTS_COLUMN],
                                    ways->error);
    return status == SIT_OK && ways->delays_round >= 0
               ? sit_part_source_of(ways->values, part, SIT_DTH, &to->delays, ways->error)
               : status;
}

sit_status sit_ways_open(sit_ways *ways, const sit_rules *rules, const sit_part_check *part) {
    ways->rounds = sit_rounds_of(rules, (sit_job){part->part.material, part->metrics}, ways->round);
    ways->delays_round = -1;
    ways->exit_count[SIT_WHITE] = ways->exit_count[SIT_BLACK] = 0;
    ways->own = (sit_destination){.index = sit_part_index_of(&part->part)};
    for (int i = 0; i < ways->rounds; i++) {
        ways->own.onward[i].metric = ways->round[i].metric;
        ways->delays_round = ways->round[i].checks_delays ? i : ways->delays_round;
    }
    return find_sources(ways, true, &ways->own);
}

static sit_status find_exit(sit_ways *ways, const sit_position *after, bool promotes,
                            const sit_destination **found) {
    sit_part part = sit_part_of(after);
    sit_color mover = sit_opponent(after->to_move);
    part.material.men[SIT_WHITE][SIT_KING] = part.material.men[SIT_BLACK][SIT_KING] = 1;
    sit_destination *to = ways->exits[mover];
    while (to < ways->exits[mover] + ways->exit_count[mover] &&
           !sit_part_equal(&to->reached, &part))
        to++;
    *found = to;
    if (to < ways->exits[mover] + ways->exit_count[mover])
        return SIT_OK;
    ways->exit_count[mover]++;
    const sit_round *round = ways->round;
    *to = (sit_destination){.reached = part,
                            .promotes = promotes,
                            .leaves_ending = !sit_material_equal(part.material, round->material)};
    for (int i = 0; i < ways->rounds; i++)
        to->onward[i].metric = round[i].read_metric;
    if (sit_material_men(part.material) == 2)
        return SIT_OK;
    for (int i = 0; i < ways->rounds && to->leaves_ending; i++)
        to->onward[i] = sit_onward_of(round->rules, round->material, round[i].read_metric,
                                      part.material, mover);
    to->turn = sit_part_canonical_turn(&part);
    part = sit_part_turned(&part, to->turn);
    to->index = sit_part_index_of(&part);
    return find_sources(ways, promotes && round->count_plies, to);
}

static sit_status find_scores(const sit_ways *ways, int columns, sit_way *way) {
    const sit_destination *to = way->to;
    sit_position turned = to->turn ? sit_position_turned(&way->men, to->turn) : way->men;
    way->slice = sit_slice_of(&to->index, &turned);
    sit_status status = SIT_OK;
    for (int i = 0; i < columns && status == SIT_OK; i++) {
        way->scores[i] = sit_part_values_draws(ways->values);
        if (to->source[i])
            status = sit_source_slice(ways->values, ways->worker, to->source[i], turned.to_move,
                                      way->slice, &way->scores[i], ways->error);
    }
    return status;
}

sit_status sit_way_within(const sit_ways *ways, const sit_position *men, sit_way *way) {
    *way = (sit_way){.to = &ways->own, .men = *men};
    return find_scores(ways, SIT_COLUMNS, way);
}

sit_status sit_way_of_move(sit_ways *ways, const sit_position *men, const sit_slice_move *move,
                           sit_way *way) {
    *way = (sit_way){.to = &ways->own, .men = sit_men_after(*men, move)};
    if (move->kind == SIT_KING_STEP ||
        (move->kind == SIT_OTHER_MOVE && !sit_is_zeroing(men, move->move)))
        return find_scores(ways, ways->rounds, way);
    sit_status status = find_exit(ways, &way->men, move->move.promotes, &way->to);
    return status == SIT_OK ? find_scores(ways, SIT_COLUMNS, way) : status;
}

/* Where a move is known to lead to a draw, there is no distance to ask for. */
static sit_status fill_place(const sit_ways *ways, const sit_way *way, int column, unsigned place) {
    const sit_destination *to = way->to;
    unsigned turned = sit_way_place(way, place);
    if (to != &ways->own && to->onward[0].metric == SIT_WDL &&
        sit_peek(way->scores[0] + turned) == SIT_SCORE_DRAW) {
        atomic_store_explicit(way->scores[column] + turned, SIT_SCORE_DRAW, memory_order_relaxed);
        return SIT_OK;
    }
    sit_position position = sit_with_kings(way->men, place);
    return sit_part_values_probe(ways->values, &position, to->onward[column],
                                 way->scores[column] + turned, ways->error);
}

sit_status sit_way_read(const sit_ways *ways, const sit_way *way, int column,
                        const sit_slice_move *move, sit_score room[SIT_SLICE_POSITIONS],
                        const sit_score **scores) {
    sit_color mover = sit_opponent(way->men.to_move);
    sit_shared_score *held = way->scores[column];
    /* Only what comes from the prober is ever written, so the rest can be read as plain scores. */
    *scores = (const sit_score *)held;
    if (held == sit_part_values_draws(ways->values))
        return SIT_OK;
    if (sit_source_stored(way->to->source[column]) && !way->to->turn &&
        move->kind != SIT_KING_CAPTURE) {
        *scores += (int)sit_place_after(move, mover, 0);
        return SIT_OK;
    }
    *scores = room;
    for (unsigned row = 0; row < 64; row++)
        for (sit_bitboard kings = move->legal.row[row]; kings;) {
            unsigned place = 64 * row + (unsigned)sit_pop(&kings);
            unsigned after = sit_place_after(move, mover, place);
            sit_shared_score *score = held + sit_way_place(way, after);
            sit_status status =
                sit_peek(score) == SIT_SCORE_NONE ? fill_place(ways, way, column, after) : SIT_OK;
            if (status != SIT_OK)
                return status;
            room[place] = sit_peek(score);
        }
    return SIT_OK;
}
