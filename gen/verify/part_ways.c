#include "gen/verify/part_ways.h"

static sit_status find_sources(const sit_ways *ways, bool with_results, sit_destination *to) {
    const sit_part *part = &to->index.part;
    sit_status status = SIT_OK;
    for (int i = 0; i < ways->rounds && status == SIT_OK; i++)
        status = sit_part_source_of(ways->values, part,
                                    to->onward[i].looks_ahead ? SIT_WORKED_OUT
                                                              : (int)to->onward[i].metric,
                                    &to->source[i], ways->error);
    if (status == SIT_OK && with_results)
        status = sit_part_source_of(ways->values, part, SIT_WDL, &to->source[SIT_RESULTS_COLUMN],
                                    ways->error);
    return status == SIT_OK && ways->delays_round >= 0
               ? sit_part_source_of(ways->values, part, SIT_DTH, &to->delays, ways->error)
               : status;
}

static void start_ways(sit_ways *ways, const sit_rules *rules, const sit_part_check *part) {
    ways->rounds = sit_rounds_of(rules, (sit_job){part->part.material, part->metrics}, ways->round);
    ways->delays_round = -1;
    ways->exit_count[SIT_WHITE] = ways->exit_count[SIT_BLACK] = 0;
    ways->own = (sit_destination){.index = sit_part_index_of(&part->part)};
}

sit_status sit_ways_open(sit_ways *ways, const sit_rules *rules, const sit_part_check *part) {
    start_ways(ways, rules, part);
    for (int i = 0; i < ways->rounds; i++) {
        ways->own.onward[i].metric = ways->round[i].metric;
        ways->delays_round = ways->round[i].checks_delays ? i : ways->delays_round;
    }
    return find_sources(ways, true, &ways->own);
}

void sit_ways_open_one(sit_ways *ways, const sit_rules *rules, sit_part_source *source) {
    const sit_stored_part *stored = sit_source_stored(source);
    start_ways(ways, rules, &(sit_part_check){stored->index.part, 1U << stored->file->metric});
    /* A round of results may come before it. */
    ways->round[0] = ways->round[ways->rounds - 1];
    ways->rounds = 1;
    ways->own.onward[0].metric = stored->file->metric;
    ways->own.source[0] = source;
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

/* A move that is `sparse` is the only one to its slice, and leads to few of its positions. */
static sit_status find_scores(const sit_ways *ways, int columns, bool sparse, sit_way *way) {
    const sit_destination *to = way->to;
    sit_position turned = to->turn ? sit_position_turned(&way->men, to->turn) : way->men;
    way->slice = sit_slice_of(&to->index, &turned);
    sit_status status = SIT_OK;
    for (int i = 0; i < columns && status == SIT_OK; i++) {
        way->scores[i] = sit_part_values_draws(ways->values);
        if (to->source[i] && sparse && !sit_source_stored(to->source[i]))
            way->scores[i] = NULL;
        else if (to->source[i])
            status = sit_source_slice(ways->values, ways->worker, to->source[i], turned.to_move,
                                      way->slice, &way->scores[i], ways->error);
    }
    return status;
}

sit_status sit_way_within(const sit_ways *ways, const sit_position *men, sit_way *way) {
    *way = (sit_way){.to = &ways->own, .men = *men};
    return find_scores(ways, SIT_COLUMNS, false, way);
}

sit_status sit_way_of_move(sit_ways *ways, const sit_position *men, const sit_slice_move *move,
                           sit_way *way) {
    *way = (sit_way){.to = &ways->own, .men = sit_men_after(*men, move)};
    if (move->kind == SIT_KING_STEP ||
        (move->kind == SIT_OTHER_MOVE && !sit_is_zeroing(men, move->move)))
        return find_scores(ways, ways->rounds, false, way);
    sit_status status = find_exit(ways, &way->men, move->move.promotes, &way->to);
    bool sparse = move->kind == SIT_KING_CAPTURE && !sit_is_piece(sit_piece_at(men, move->move.to));
    return status == SIT_OK ? find_scores(ways, SIT_COLUMNS, sparse, way) : status;
}

sit_status sit_way_probe(const sit_ways *ways, const sit_way *way, int column, unsigned place,
                         sit_score *score) {
    sit_position position = sit_with_kings(way->men, place);
    return sit_source_probe(ways->values, way->to->source[column], &position, score, ways->error);
}

/* The score after it depends only on the other king's square. */
static sit_status read_king_capture(const sit_ways *ways, const sit_way *way, int column,
                                    const sit_slice_move *move, sit_score *room,
                                    sit_scores_after *scores) {
    sit_color mover = sit_opponent(way->men.to_move);
    sit_bitboard kings[2] = {0};
    for (int row = 0; row < 64; row++) {
        kings[SIT_WHITE] |= move->legal.row[row];
        kings[SIT_BLACK] |= (sit_bitboard)(move->legal.row[row] != 0) << row;
    }
    sit_score after[64] = {0};
    sit_bitboard decided = 0;
    for (sit_bitboard others = kings[sit_opponent(mover)]; others;) {
        int other = sit_pop(&others);
        sit_status status = sit_way_score(
            ways, way, column, sit_place_after(move, mover, 65 * (unsigned)other), &after[other]);
        if (status != SIT_OK)
            return status;
        decided |= (sit_bitboard)(after[other] != SIT_SCORE_DRAW) << other;
    }
    *scores =
        (sit_scores_after){room, mover == SIT_BLACK && decided ? kings[SIT_BLACK] : decided, 0};
    for (sit_bitboard rows = scores->decided; rows;) {
        size_t row = (size_t)sit_pop(&rows);
        if (mover == SIT_BLACK)
            memcpy(room + 64 * row, after, sizeof after);
        for (size_t i = 0; mover == SIT_WHITE && i < 64; i++)
            room[64 * row + i] = after[row];
    }
    return SIT_OK;
}

static sit_scores_after read_turned(const sit_way *way, const sit_slice_scores *held,
                                    sit_score *restrict room) {
    int turn = way->to->turn;
    sit_scores_after scores = {
        room, turn & SIT_TURN_COLORS ? ~0ULL : sit_squares_turned(held->decided, turn), 0};
    for (sit_bitboard rows = scores.decided; rows;) {
        unsigned first = 64 * (unsigned)sit_pop(&rows);
        for (unsigned rank = first; rank < first + 64; rank += 8) {
            const sit_score *from = held->at + sit_way_place(way, rank);
            sit_score *to = room + rank;
            if (turn == SIT_TURN_FILES)
                for (ptrdiff_t file = 0; file < 8; file++)
                    to[file] = from[-file];
            else
                for (ptrdiff_t file = 0; file < 8; file++)
                    to[file] = from[turn == SIT_TURN_COLORS ? 64 * file : -64 * file];
        }
    }
    return scores;
}

sit_status sit_way_read(const sit_ways *ways, const sit_way *way, int column,
                        const sit_slice_move *move, sit_score room[SIT_SLICE_POSITIONS],
                        sit_scores_after *scores) {
    const sit_slice_scores *held = way->scores[column];
    sit_color mover = sit_opponent(way->men.to_move);
    *scores = (sit_scores_after){.at = room};
    if (held && !held->decided)
        return SIT_OK;
    if (!held || move->kind == SIT_KING_CAPTURE)
        return read_king_capture(ways, way, column, move, room, scores);
    int shift = (int)sit_place_after(move, mover, 0);
    int rows = shift / 64;
    if (way->to->turn)
        *scores = read_turned(way, held, room);
    else
        *scores = (sit_scores_after){
            held->at, rows < 0 ? held->decided << -rows : held->decided >> rows, shift};
    return SIT_OK;
}
