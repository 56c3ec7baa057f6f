/* A move that keeps the material changes one axis of the index, or, for a king, the chunk and
 * perhaps the symmetry. So the score after it is found without playing it. */
#include "gen/verify/chunk.h"

#include "tables/index/rearrange.h"

#include <string.h>

typedef struct {
    const sit_side_check *check;
    sit_chunk_buffers *buffers;
    sit_chunk_faults *faults;
    sit_row_cursor cursor;
    sit_score *own;               /* this chunk */
    const sit_score *promoted;    /* this chunk of `check->promoted` */
    const sit_score *other;       /* the whole ending, with the other side to move */
    size_t first;                 /* this chunk's first index */
    sit_delay_lists read_delays;  /* see sit_chunk_buffers; with no `starts` if there is no file */
    sit_delay_lists *kept_delays; /* where the lone king's go, as the file lacks them; or NULL */
    sit_delay_merge *delays;      /* NULL unless the round checks them */
    uint64_t weight;
    bool results_leave_captures;
    ptrdiff_t stride[SIT_MAX_AXES];
    uint8_t image[SIT_SYMMETRIES][64];
    /* By the king's target: the row that this one turns into, and how the last man's square does.
     */
    size_t king_row[64];
    const uint8_t *king_image[64];
} walk;

static void follow_king(walk *at) {
    const sit_values *other = at->check->other;
    const sit_layout *layout = &other->layout;
    sit_color mover = at->check->own->side;
    int king[2] = {at->cursor.king[SIT_WHITE], at->cursor.king[SIT_BLACK]};
    for (sit_bitboard targets = sit_open_attacks[mover][SIT_KING][king[mover]]; targets;) {
        king[mover] = sit_pop(&targets);
        sit_placing placing = other->placing[king[SIT_WHITE]][king[SIT_BLACK]];
        const uint8_t *image = at->image[placing.symmetry];
        size_t row = placing.chunk;
        for (int axis = 0; axis < layout->axes - 1; axis++)
            row = row << 6 | image[at->cursor.square[axis]];
        at->king_row[king[mover]] = 64 * row;
        at->king_image[king[mover]] = image;
    }
}

static void see_promotion(const walk *at, ptrdiff_t index, sit_move move, sit_best_moves *moves) {
    const sit_side_check *check = at->check;
    const sit_chunk_buffers *buffers = at->buffers;
    int axis = check->promoted_axis;
    int first_pawn = at->cursor.square[axis];
    /* If another pawn promotes, the first takes over its axis. */
    index += (first_pawn - move.from) * at->stride[at->cursor.axis_at[move.from]];
    index += (move.to - first_pawn) * at->stride[axis];
    moves->promotion =
        sit_greater(moves->promotion, sit_move_worth(check->own->metric, at->promoted[index],
                                                     check->promoted_limit_plies));
    if (check->promoted_results)
        moves->promotion_wins |= buffers->promoted_results[index] == SIT_SCORE_LOSS;
    if (!at->delays)
        return;
    sit_clock_delay room[2];
    sit_delays_add_zeroing(at->delays,
                           sit_delay_list_at(&at->read_delays, (size_t)index, at->promoted[index],
                                             at->delays->move_rule_plies, room),
                           true);
}

static void see_delays(const walk *at, size_t after, bool zeroing) {
    sit_clock_delay room[2];
    const sit_clock_delay *list =
        sit_values_delays(at->check->other, after, at->delays->move_rule_plies, room);
    if (zeroing)
        sit_delays_add_zeroing(at->delays, list, false);
    else
        sit_delays_add_quiet(at->delays, list);
}

static sit_best_moves weigh_moves(const walk *at, ptrdiff_t index) {
    const sit_row_cursor *cursor = &at->cursor;
    const sit_position *position = &cursor->position;
    int king = cursor->king[position->to_move];
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_best_moves moves = sit_no_moves_seen(&list);
    for (int i = 0; i < list.count; i++) {
        sit_move move = list.moves[i];
        if (sit_is_capture(position, move)) {
            moves.capture = sit_greater(
                moves.capture, sit_capture_worth(at->check->own, cursor, move, at->delays));
        } else if (move.promotes) {
            see_promotion(at, index, move, &moves);
        } else {
            size_t after =
                move.from == king
                    ? at->king_row[move.to] + at->king_image[move.to][index & 63]
                    : at->first + (size_t)(index + (move.to - move.from) *
                                                       at->stride[cursor->axis_at[move.from]]);
            bool zeroing = sit_is_zeroing(position, move);
            if (zeroing)
                moves.least_after_pawn_step =
                    sit_lesser(moves.least_after_pawn_step, at->other[after]);
            else
                moves.least_after_quiet = sit_lesser(moves.least_after_quiet, at->other[after]);
            if (at->delays && sit_has_plies(at->other[after]))
                see_delays(at, after, zeroing);
        }
    }
    return moves;
}

static void note_fault(const walk *at, sit_fault fault) {
    if (fault.due == SIT_SCORE_NONE ? !at->faults->unproved++ && !at->faults->faults
                                    : !at->faults->faults++)
        at->faults->first_fault = fault;
}

static void check_delays(const walk *at, size_t index, sit_score dtm) {
    const sit_round *round = at->check->round;
    int all_plies = round->move_rule_plies;
    const sit_clock_delay *due = sit_delays_finish(at->delays, dtm);
    at->buffers->delay_hashes[index] = sit_delay_list_hash(due);
    sit_clock_delay room[2];
    const sit_clock_delay *stored;
    if (at->kept_delays) {
        if (!sit_delays_equal(due, sit_delays_of_dtm(dtm, all_plies, room)))
            sit_delay_lists_put(at->kept_delays, index, due, &at->buffers->delay_scratch);
        stored = sit_delay_list_at(&at->read_delays, index, dtm, all_plies, room);
        if (sit_delays_plies(stored, all_plies) == sit_delays_plies(due, all_plies))
            return;
    } else {
        stored = sit_values_delays(at->check->own, at->first + index, all_plies, room);
    }
    if (!sit_delays_equal(stored, due))
        note_fault(at, sit_fault_of_delays(round, &at->cursor.position, dtm, stored, due));
}

static void check_position(const walk *at, size_t index) {
    const sit_side_check *check = at->check;
    const sit_round *round = check->round;
    const sit_position *position = &at->cursor.position;
    if (at->delays)
        sit_delays_start(at->delays, !sit_is_lone_king(position, position->to_move),
                         round->move_rule_plies);
    sit_best_moves moves = weigh_moves(at, (ptrdiff_t)index);
    sit_score due = sit_score_due(round, position, &moves);
    sit_score score = at->own[index];
    if (check->fills_scores || (check->fills_distances && score == sit_bare_result(due)))
        score = due;
    at->buffers->scores[index] = score;
    if (!sit_score_stands(round, &moves, score, due)) {
        note_fault(at, check->own->results ? sit_fault_of_length(round, position, score, due)
                                           : sit_fault_of(position, round->metric, score, due));
        return;
    }
    if (at->delays)
        check_delays(at, index, score);
    sit_score result = sit_bare_result(score);
    if (check->results) {
        result = sit_result_due(round, score, &moves, at->delays);
        sit_score stored = at->buffers->stored_results[index];
        if (at->results_leave_captures)
            stored = sit_greater(stored, sit_bare_result(moves.capture));
        if (stored != result)
            note_fault(at, sit_fault_of(position, SIT_WDL, stored, result));
    }
    at->buffers->results[index] = result;
    at->buffers->by_score[score] += at->weight;
    at->buffers->by_result[result] += at->weight;
}

static void derive_position(const walk *at, size_t index) {
    sit_best_moves moves = weigh_moves(at, (ptrdiff_t)index);
    at->own[index] = sit_score_due(at->check->round, &at->cursor.position, &moves);
}

static inline void walk_rows(walk *at, const int king[2], void (*visit)(const walk *, size_t)) {
    const sit_values *own = at->check->own;
    for (size_t row = 0; row < sit_chunk_positions(&own->layout); row += 64) {
        sit_bitboard squares = sit_cursor_start_row(&at->cursor, own, king, row);
        if (squares)
            follow_king(at);
        while (squares) {
            int square = sit_pop(&squares);
            /* Loading gave a score to the legal positions, and to them alone. */
            if (at->own[row + (size_t)square] == SIT_SCORE_NONE)
                continue;
            sit_cursor_toggle(&at->cursor, &own->layout, square);
            visit(at, row + (size_t)square);
            sit_cursor_toggle(&at->cursor, &own->layout, square);
        }
    }
}

static walk walk_of(const sit_side_check *check, sit_chunk_buffers *buffers, const int king[2],
                    sit_score *own, const sit_score *promoted) {
    const sit_layout *layout = &check->own->layout;
    walk at = {.check = check,
               .buffers = buffers,
               .own = own,
               .promoted = promoted,
               .other = check->other->whole.data,
               .first = check->other->placing[king[0]][king[1]].chunk * sit_chunk_positions(layout),
               .weight = (uint64_t)sit_chunk_weight(layout, king)};
    for (int axis = 0; axis < layout->axes; axis++)
        at.stride[axis] = (ptrdiff_t)1 << sit_axis_shift(layout, axis);
    for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++)
        for (int square = 0; square < 64; square++)
            at.image[symmetry][square] = (uint8_t)sit_transform(symmetry, square);
    return at;
}

static sit_status read_promoted(const sit_side_check *check, sit_chunk_buffers *buffers,
                                const int king[2], sit_score *scores, sit_error *error) {
    if (check->of_promoted)
        return sit_derive_chunk(check->of_promoted, buffers, king, scores, error);
    return check->promoted ? sit_values_read(check->promoted, buffers, king, scores, error)
                           : SIT_OK;
}

sit_status sit_derive_chunk(const sit_side_check *check, sit_chunk_buffers *buffers,
                            const int king[2], sit_score *scores, sit_error *error) {
    /* A side that has promoted cannot again, so no more than two promotions follow each other. */
    sit_score *promoted = scores == buffers->promoted ? buffers->promoted_twice : buffers->promoted;
    sit_status status = read_promoted(check, buffers, king, promoted, error);
    if (status == SIT_OK)
        status = sit_values_read(check->own, buffers, king, scores, error);
    if (status != SIT_OK)
        return status;
    walk at = walk_of(check, buffers, king, scores, promoted);
    walk_rows(&at, king, derive_position);
    sit_unfold_like_men(&check->own->layout, scores);
    return SIT_OK;
}

static sit_status start_delays(walk *at, uint32_t chunk, const int king[2], sit_error *error) {
    const sit_values *own = at->check->own;
    sit_chunk_buffers *buffers = at->buffers;
    memset(buffers->delay_hashes, 0, sit_chunk_positions(&own->layout) * sizeof(uint64_t));
    bool lone_king = own->side == SIT_BLACK;
    const sit_values *read = lone_king ? own : at->check->promoted;
    if (!read || !read->dth)
        return SIT_OK;
    sit_status status = sit_values_read_delays(
        read, buffers, king, lone_king ? at->own : buffers->promoted, &buffers->read_delays, error);
    at->read_delays = buffers->read_delays;
    if (lone_king) {
        at->kept_delays = &own->delays[chunk];
        sit_delay_lists_clear(at->kept_delays, &own->layout, &buffers->delay_scratch);
    }
    return status;
}

sit_status sit_check_chunk(const sit_side_check *check, sit_chunk_buffers *buffers, uint32_t chunk,
                           sit_chunk_faults *faults, sit_error *error) {
    const sit_layout *layout = &check->own->layout;
    size_t positions = sit_chunk_positions(layout);
    int king[2];
    sit_chunk_kings(layout, chunk, king);
    sit_status status = read_promoted(check, buffers, king, buffers->promoted, error);
    if (status == SIT_OK && check->promoted_results)
        status = sit_values_read(check->promoted_results, buffers, king, buffers->promoted_results,
                                 error);
    if (status == SIT_OK && check->results)
        status = sit_values_read_stored(check->own, check->results, buffers, king,
                                        buffers->stored_results, error);
    if (status != SIT_OK)
        return status;

    sit_score *own = (sit_score *)check->own->whole.data + chunk * positions;
    sit_delay_merge delays;
    walk at = walk_of(check, buffers, king, own, buffers->promoted);
    at.faults = faults;
    at.delays = check->round->checks_delays ? &delays : NULL;
    at.results_leave_captures = check->results && sit_table_leaves_captures(check->results);
    memset(buffers->scores, 0, positions * sizeof *own);
    memset(buffers->results, 0, positions * sizeof *own);
    if (at.delays && (status = start_delays(&at, chunk, king, error)) != SIT_OK)
        return status;
    walk_rows(&at, king, check_position);
    sit_unfold_like_men(layout, buffers->scores);
    sit_unfold_like_men(layout, buffers->results);
    if (check->fills_distances || check->fills_scores)
        memcpy(own, buffers->scores, positions * sizeof *own);
    return at.kept_delays ? sit_delay_lists_finish(at.kept_delays, layout, error) : SIT_OK;
}
