#include "gen/verify/values.h"

#include "core/fen.h"
#include "tables/index/rearrange.h"

#include <string.h>

sit_bitboard sit_cursor_start_row(sit_row_cursor *cursor, const sit_values *values,
                                  const int king[2], size_t index) {
    const sit_layout *layout = &values->layout;
    cursor->position =
        (sit_position){.to_move = values->side, .may_attack = values->rules->may_attack};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        cursor->king[color] = king[color];
        sit_put(&cursor->position, color, SIT_KING, king[color]);
    }
    for (int axis = 0;; axis++) {
        sit_man man = layout->man[axis];
        sit_bitboard open =
            sit_allowed_squares(man.color, man.piece) & ~sit_occupied(&cursor->position);
        if (axis > 0 && sit_same_man(man, layout->man[axis - 1]))
            open &= ~0ULL << cursor->square[axis - 1];
        if (axis == layout->axes - 1)
            return open;
        int square = (int)(index >> sit_axis_shift(layout, axis) & 63);
        if (!(open & sit_bit(square)))
            return 0;
        sit_put(&cursor->position, man.color, man.piece, square);
        cursor->square[axis] = square;
        cursor->axis_at[square] = (uint8_t)axis;
    }
}

static sit_status read_route(void *context, const sit_position *position, sit_score *score) {
    const sit_route *route = context;
    bool promoted =
        !sit_material_equal(sit_position_material(position), route->moved->layout.material);
    *score = sit_values_at(promoted ? route->promoted : route->moved, position);
    return SIT_OK;
}

SIT_RARE static sit_score look_ahead(sit_route route, sit_position position, sit_move capture,
                                     sit_score stored) {
    sit_score score = stored;
    sit_play(&position, capture);
    sit_score_before_count(route.after->rules, &position, stored, read_route, &route, &score);
    return score;
}

sit_score sit_capture_worth(const sit_values *values, const sit_row_cursor *cursor, sit_move move,
                            sit_delay_merge *delays) {
    int victim = cursor->axis_at[move.to];
    const sit_route *route = &values->capture[victim];
    if (!route->after)
        return SIT_SCORE_DRAW;
    int white = cursor->king[SIT_WHITE] == move.from ? move.to : cursor->king[SIT_WHITE];
    int black = cursor->king[SIT_BLACK] == move.from ? move.to : cursor->king[SIT_BLACK];
    sit_placing placing = route->after->placing[white][black];
    size_t index = placing.chunk * sit_chunk_positions(&route->after->layout);
    for (int axis = 0; axis < values->layout.axes; axis++) {
        int square = cursor->square[axis] == move.from ? move.to : cursor->square[axis];
        if (axis != victim)
            index |= (size_t)sit_transform(placing.symmetry, square) << route->shift[axis];
    }
    sit_clock_delay room[2];
    if (delays)
        sit_delays_add_zeroing(
            delays, sit_values_delays(route->after, index, delays->move_rule_plies, room), false);
    sit_score after = ((const sit_score *)route->after->whole.data)[index];
    if (route->onward.looks_ahead)
        after = look_ahead(*route, cursor->position, move, after);
    return sit_move_worth(values->metric, after, route->onward.limit_plies);
}

sit_score sit_values_at(const sit_values *values, const sit_position *position) {
    sit_placing placing =
        values->placing[sit_king_square(position, SIT_WHITE)][sit_king_square(position, SIT_BLACK)];
    sit_position rest = *position;
    size_t index = placing.chunk;
    for (int axis = 0; axis < values->layout.axes; axis++) {
        sit_man man = values->layout.man[axis];
        int square = sit_first(sit_men(&rest, man.color, man.piece));
        sit_remove(&rest, sit_bit(square));
        index = index << 6 | (size_t)sit_transform(placing.symmetry, square);
    }
    return ((const sit_score *)values->whole.data)[index];
}

sit_status sit_values_read_stored(const sit_values *values, const sit_table *table,
                                  sit_chunk_buffers *buffers, const int king[2], sit_score *scores,
                                  sit_error *error) {
    bool swapped = !sit_material_is_canonical(values->layout.material);
    if (!sit_table_stores(table, values->side) && sit_sides_are_alike(values->layout.material))
        swapped = true;
    sit_color side = values->side ^ swapped;
    if (!sit_table_stores(table, side))
        return sit_fail(error, SIT_CORRUPT, "%s: a side to move is not stored",
                        sit_table_path_of(table));
    sit_layout renamed = values->layout;
    for (int axis = 0; axis < renamed.axes; axis++)
        renamed.man[axis].color ^= swapped;
    const sit_layout *layout = sit_table_layout(table, side);
    int flip = swapped ? 56 : 0;
    sit_placing placing = sit_layout_place(layout, king[swapped] ^ flip, king[!swapped] ^ flip);
    sit_status status = sit_table_read_chunk(table, side, placing.chunk, sit_read_run,
                                             buffers->decoder, buffers->raw, error);
    if (status == SIT_OK)
        sit_rearrange(layout, buffers->raw, renamed.man,
                      placing.symmetry ^ (swapped ? SIT_MIRROR_RANKS : 0), scores);
    return status;
}

sit_status sit_values_read_delays(const sit_values *values, sit_chunk_buffers *buffers,
                                  const int king[2], const sit_score *scores,
                                  sit_delay_lists *delays, sit_error *error) {
    sit_delays_wanted wanted = {&values->layout, values->side, king, scores,
                                sit_rules_counting_move_rule_plies(values->rules)};
    return sit_delay_lists_read(delays, values->dth, wanted, buffers->decoder,
                                &buffers->delay_scratch, error);
}

static sit_score best_capture(const sit_values *values, const sit_row_cursor *cursor) {
    sit_move_list list;
    sit_score best = SIT_SCORE_NONE;
    for (int i = sit_legal_captures(&cursor->position, &list); i-- > 0;)
        best = sit_greater(best, sit_capture_worth(values, cursor, list.moves[i], NULL));
    return best;
}

static sit_status fail_valueless(const sit_table *table, const sit_row_cursor *cursor,
                                 sit_error *error) {
    char fen[SIT_FEN_BYTES];
    return sit_fail(error, SIT_CORRUPT, "%s: %s: stored no value for a legal position",
                    sit_table_path_of(table), sit_fen_write_position(&cursor->position, fen));
}

/* `second` is the row of the DTZ file or of the results, if the values have either. */
static sit_status restore_row(const sit_values *values, sit_row_cursor *cursor,
                              sit_bitboard squares, const sit_score *second, sit_score *row,
                              sit_error *error) {
    bool leaves_captures = sit_table_leaves_captures(values->table) && !values->unstored;
    const sit_score *distances = values->dtz ? second : NULL;
    sit_score stored[64];
    memcpy(stored, row, sizeof stored);
    memset(row, 0, sizeof stored);
    while (squares) {
        int square = sit_pop(&squares);
        sit_cursor_toggle(cursor, &values->layout, square);
        if (!sit_king_attacked(&cursor->position, sit_opponent(values->side))) {
            sit_score capture = SIT_SCORE_NONE;
            if (leaves_captures)
                capture = best_capture(values, cursor);
            sit_score score = (sit_score)(values->unstored ? SIT_SCORE_DRAW : stored[square]);
            if (values->results)
                score = sit_mate_beside(values->rules, score, sit_greater(second[square], capture));
            score = sit_greater(score, capture);
            if (score == SIT_SCORE_NONE)
                return fail_valueless(values->table, cursor, error);
            if (distances && capture != SIT_SCORE_WIN)
                score = sit_dtz_beside(distances[square], score);
            row[square] = score;
        }
        sit_cursor_toggle(cursor, &values->layout, square);
    }
    return SIT_OK;
}

sit_status sit_values_read(const sit_values *values, sit_chunk_buffers *buffers, const int king[2],
                           sit_score *scores, sit_error *error) {
    const sit_table *second = values->dtz ? values->dtz : values->results;
    sit_status status = values->unstored ? SIT_OK
                                         : sit_values_read_stored(values, values->table, buffers,
                                                                  king, scores, error);
    if (status == SIT_OK && second)
        status = sit_values_read_stored(values, second, buffers, king, buffers->second, error);
    sit_row_cursor cursor = {0};
    for (size_t row = 0; row < sit_chunk_positions(&values->layout) && status == SIT_OK; row += 64)
        status = restore_row(values, &cursor, sit_cursor_start_row(&cursor, values, king, row),
                             buffers->second + row, scores + row, error);
    if (!values->unstored)
        sit_unfold_like_men(&values->layout, scores);
    return status;
}
