/* A move that keeps the material changes one axis of the index, or, for a king, the chunk and
 * perhaps the symmetry. So the score after it is found without playing it. */
#include "gen/verify/chunk.h"

#include "tables/index/rearrange.h"

#include <string.h>

typedef struct {
    const sit_side_check *check;
    sit_desk *desk;
    sit_chunk_faults *faults;
    sit_setup setup;
    const sit_score *own, *other; /* this chunk, with either side to move */
    uint64_t weight;
    ptrdiff_t stride[SIT_MAX_AXES];
    uint8_t image[SIT_SYMMETRIES][64];
    /* By the king's target: the row that this one turns into, and how the last man's square does.
     */
    const sit_score *king_row[64];
    const uint8_t *king_image[64];
} walk;

static void follow_king(walk *at) {
    const sit_values *other = at->check->other;
    const sit_layout *layout = &other->layout;
    sit_color mover = at->check->own->side;
    int king[2] = {at->setup.king[SIT_WHITE], at->setup.king[SIT_BLACK]};
    for (sit_bitboard targets = sit_open_attacks[mover][SIT_KING][king[mover]]; targets;) {
        king[mover] = sit_pop(&targets);
        sit_placing placing = other->placing[king[SIT_WHITE]][king[SIT_BLACK]];
        const uint8_t *image = at->image[placing.symmetry];
        size_t row = placing.chunk;
        for (int axis = 0; axis < layout->axes - 1; axis++)
            row = row << 6 | image[at->setup.square[axis]];
        at->king_row[king[mover]] = (const sit_score *)other->whole.data + 64 * row;
        at->king_image[king[mover]] = image;
    }
}

static sit_score after_promotion(const walk *at, ptrdiff_t index, sit_move move) {
    int axis = at->check->promoted_axis;
    int first_pawn = at->setup.square[axis];
    /* If another pawn promotes, the first takes over its axis. */
    index += (first_pawn - move.from) * at->stride[at->setup.axis_at[move.from]];
    return at->desk->promoted[index + (move.to - first_pawn) * at->stride[axis]];
}

static sit_choices weigh_moves(const walk *at, ptrdiff_t index) {
    const sit_side_check *check = at->check;
    const sit_setup *setup = &at->setup;
    const sit_position *position = &setup->position;
    int king = setup->king[position->to_move];
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_choices choices = sit_no_choices(&list);
    int least_after_promotion = SIT_NO_SUCH_MOVE;
    for (int i = 0; i < list.count; i++) {
        sit_move move = list.moves[i];
        if (sit_is_capture(position, move)) {
            choices.capture =
                sit_greater(choices.capture, sit_capture_worth(check->own, setup, move));
        } else if (move.from == king) {
            sit_score after = at->king_row[move.to][at->king_image[move.to][index & 63]];
            choices.least_after_quiet = sit_lesser(choices.least_after_quiet, after);
        } else if (move.promotes) {
            least_after_promotion =
                sit_lesser(least_after_promotion, after_promotion(at, index, move));
        } else {
            sit_score after =
                at->other[index + (move.to - move.from) * at->stride[setup->axis_at[move.from]]];
            if (sit_is_zeroing(position, move))
                choices.least_after_pawn_step = sit_lesser(choices.least_after_pawn_step, after);
            else
                choices.least_after_quiet = sit_lesser(choices.least_after_quiet, after);
        }
    }
    if (least_after_promotion != SIT_NO_SUCH_MOVE)
        choices.promotion =
            sit_score_of_exit(check->terms->exit_metric, (sit_score)least_after_promotion,
                              check->promoted_limit_plies);
    return choices;
}

static void note_fault(const walk *at, sit_metric metric, sit_score stored, sit_score due) {
    if (!at->faults->faults++)
        at->faults->first_fault = sit_fault_of(&at->setup.position, metric, stored, due);
}

static void check_position(const walk *at, size_t index, bool results_leave_captures) {
    const sit_side_check *check = at->check;
    const sit_terms *terms = check->terms;
    sit_choices choices = weigh_moves(at, (ptrdiff_t)index);
    sit_score due = sit_score_due(terms, &at->setup.position, &choices);
    sit_score score = at->own[index];
    if (check->fills_distances && score == sit_bare_result(due))
        score = due;
    sit_score result = sit_result_within(score, terms->longest_true_plies);
    if (!sit_score_stands(terms, &choices, score, due)) {
        note_fault(at, terms->metric, score, due);
    } else if (check->results) {
        sit_score stored = at->desk->stored_results[index];
        if (results_leave_captures)
            stored = sit_greater(stored, sit_bare_result(choices.capture));
        if (stored != result)
            note_fault(at, SIT_WDL, stored, result);
    }
    at->desk->scores[index] = score;
    at->desk->results[index] = result;
    at->desk->placements[score] += at->weight;
}

static void check_rows(walk *at, const int king[2]) {
    const sit_values *own = at->check->own;
    bool results_leave_captures =
        at->check->results && sit_table_leaves_captures(at->check->results);
    for (size_t row = 0; row < sit_chunk_positions(&own->layout); row += 64) {
        sit_bitboard squares = sit_setup_row(&at->setup, own, king, row);
        if (squares)
            follow_king(at);
        while (squares) {
            int square = sit_pop(&squares);
            /* Loading gave a score to the legal positions, and to them alone. */
            if (at->own[row + (size_t)square] == SIT_SCORE_NONE)
                continue;
            sit_setup_toggle(&at->setup, &own->layout, square);
            check_position(at, row + (size_t)square, results_leave_captures);
            sit_setup_toggle(&at->setup, &own->layout, square);
        }
    }
}

sit_status sit_check_chunk(const sit_side_check *check, sit_desk *desk, uint32_t chunk,
                           sit_chunk_faults *faults, sit_error *error) {
    const sit_layout *layout = &check->own->layout;
    size_t positions = sit_chunk_positions(layout);
    int king[2];
    sit_chunk_kings(layout, chunk, king);
    sit_status status = SIT_OK;
    if (check->promoted)
        status = sit_values_read(check->promoted, desk, king, desk->promoted, error);
    if (status == SIT_OK && check->results)
        status = sit_values_read_stored(check->own, check->results, desk, king,
                                        desk->stored_results, error);
    if (status != SIT_OK)
        return status;

    sit_score *own = (sit_score *)check->own->whole.data + chunk * positions;
    walk at = {.check = check,
               .desk = desk,
               .faults = faults,
               .own = own,
               .other = (const sit_score *)check->other->whole.data + chunk * positions,
               .weight = (uint64_t)sit_chunk_weight(layout, king)};
    for (int axis = 0; axis < layout->axes; axis++)
        at.stride[axis] = (ptrdiff_t)1 << sit_axis_shift(layout, axis);
    for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++)
        for (int square = 0; square < 64; square++)
            at.image[symmetry][square] = (uint8_t)sit_transform(symmetry, square);
    memset(desk->scores, 0, positions * sizeof *own);
    memset(desk->results, 0, positions * sizeof *own);
    check_rows(&at, king);
    sit_unfold_like_men(layout, desk->scores);
    sit_unfold_like_men(layout, desk->results);
    if (check->fills_distances)
        memcpy(own, desk->scores, positions * sizeof *own);
    return SIT_OK;
}
