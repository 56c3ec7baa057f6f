/* Only canonical parts are stored. Each gives a chunk its positions under every turn that keeps the
 * material, and gives each of those once for every order of the like men. */
#include "gen/parts/as_table/from_parts.h"

#include "gen/parts/as_table/by_kings.h"
#include "tables/index/slice_sets.h"

#include <stdlib.h>

/* What each value of a digit adds to an index in a chunk, for each order of its men. */
typedef struct {
    int orders;
    uint64_t offset[2][SIT_PAIR_VALUES];
} digit_offsets;

struct sit_from_parts {
    sit_grouped_parts ending;
    sit_by_kings *sorted;
    sit_layout layout;
    sit_part_index index; /* but for its part, that of any */
    int turns;
    digit_offsets digit[SIT_TURNS][SIT_MAX_PART_PIECES][2]; /* the last is the man's shade */
};

static sit_color color_turned(sit_color color, int turn) {
    return turn & SIT_TURN_COLORS ? sit_opponent(color) : color;
}

static void list_offsets(sit_from_parts *self, int turn, int number) {
    const sit_digit *digit = &self->index.digit[number];
    int shift[2] = {0, 0};
    int men = 0;
    for (int axis = 0; axis < self->layout.axes; axis++)
        if (sit_same_man(self->layout.man[axis],
                         (sit_man){color_turned(digit->color, turn), digit->piece}))
            shift[men++ % 2] = sit_axis_shift(&self->layout, axis);
    for (int first = 0; first < 64; first++) {
        digit_offsets *own =
            &self->digit[turn][number][sit_keeps_shade(digit->piece) && sit_shade(first)];
        uint64_t offset = (uint64_t)sit_square_turned(first, turn) << shift[0];
        own->orders = men;
        if (men == 1)
            own->offset[0][sit_digit_value(digit, sit_bit(first))] = offset;
        for (int second = 0; second < 64 && men == 2; second++)
            if (second != first)
                own->offset[first < second]
                           [sit_digit_value(digit, sit_bit(first) | sit_bit(second))] =
                    offset | (uint64_t)sit_square_turned(second, turn) << shift[1];
    }
}

sit_status sit_from_parts_open(const char *path_list, const sit_rules *rules, sit_material material,
                               sit_metric metric, sit_pool *pool, uint64_t memory_bytes,
                               sit_from_parts **parts, sit_error *error) {
    sit_from_parts *self = *parts = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        sit_grouped_parts_open(&self->ending, path_list, rules, material, metric, pool, error);
    if (status != SIT_OK)
        return status;
    sit_layout_init(&self->layout, material);
    self->index = sit_part_index_of(self->ending.own.parts);
    self->turns = sit_sides_are_alike(material) ? SIT_TURNS : SIT_TURN_COLORS;
    for (int i = 0; i < self->turns * self->index.digits; i++)
        list_offsets(self, i % self->turns, i / self->turns);
    status = sit_by_kings_open(&self->ending, pool, memory_bytes, &self->sorted, error);
    sit_grouped_parts_end_reading(&self->ending);
    return status;
}

void sit_from_parts_close(sit_from_parts *parts) {
    if (!parts)
        return;
    sit_by_kings_close(parts->sorted);
    sit_grouped_parts_close(&parts->ending);
    free(parts);
}

/* One part under one turn, on its way into a chunk of draws. */
typedef struct {
    const sit_from_parts *parts;
    int turn;
    const sit_part *part;
    const sit_score *scores; /* by slice */
} placing;

static void place_pieces(const placing *job, int number, const sit_score *from, sit_score *to) {
    const sit_part_index *index = &job->parts->index;
    if (number == index->digits) {
        *to = *from;
        return;
    }
    const sit_digit *digit = &index->digit[number];
    int shade = sit_keeps_shade(digit->piece) && job->part->shade[digit->color];
    const digit_offsets *own = &job->parts->digit[job->turn][number][shade];
    for (int order = 0; order < own->orders; order++)
        for (size_t value = 0; value < digit->values; value++)
            if (number + 1 < index->digits && number + 1 < SIT_MAX_PART_PIECES)
                place_pieces(job, number + 1, from + value * digit->stride,
                             to + own->offset[order][value]);
            else if (from[value] != SIT_SCORE_DRAW)
                to[own->offset[order][value]] = from[value];
}

/* `pawns` has those of the part that no axis before this one has taken. */
static void place_pawns(const placing *job, int axis, sit_bitboard pawns, sit_score *to) {
    const sit_layout *layout = &job->parts->layout;
    while (axis < layout->axes && layout->man[axis].piece != SIT_PAWN)
        axis++;
    if (axis == layout->axes) {
        place_pieces(job, 0, job->scores, to);
        return;
    }
    sit_color color = color_turned(layout->man[axis].color, job->turn);
    for (sit_bitboard own = pawns & job->part->pawns[color]; own;) {
        int square = sit_pop(&own);
        place_pawns(
            job, axis + 1, pawns ^ sit_bit(square),
            to + ((size_t)sit_square_turned(square, job->turn) << sit_axis_shift(layout, axis)));
    }
}

static void clear_illegal(const sit_from_parts *parts, sit_exact_chunk chunk, sit_score *scores) {
    const sit_layout *layout = &parts->layout;
    int rows = sit_slice_rows(layout);
    for (uint32_t number = 0; number < sit_chunk_slices(layout); number++) {
        sit_slice slice = sit_slice_at(layout, chunk.king, number);
        uint64_t legal[64] = {0};
        if (slice.possible)
            sit_slice_safe(layout, &slice, sit_opponent(chunk.side), legal);
        parts->ending.kernels->fill_outside(scores + (size_t)number * 64 * (size_t)rows, legal,
                                            rows, SIT_SCORE_NONE);
    }
}

sit_status sit_from_parts_read(const sit_from_parts *parts, int worker, sit_exact_chunk chunk,
                               sit_score *scores, sit_error *error) {
    const sit_grouped_parts *ending = &parts->ending;
    sit_fill_with_draws(scores, sit_chunk_positions(&parts->layout));
    for (int turn = 0; turn < parts->turns; turn++) {
        int place = 64 * sit_square_turned(chunk.king[color_turned(SIT_BLACK, turn)], turn) +
                    sit_square_turned(chunk.king[color_turned(SIT_WHITE, turn)], turn);
        sit_status status = sit_by_kings_read(parts->sorted, worker, color_turned(chunk.side, turn),
                                              (uint32_t)place, chunk.spare, error);
        if (status != SIT_OK)
            return status;
        for (size_t i = 0; i < ending->own.count; i++)
            place_pawns(&(placing){parts, turn, &ending->own.parts[i],
                                   chunk.spare + i * ending->part_slices},
                        0, ~0ULL, scores);
    }
    clear_illegal(parts, chunk, scores);
    return SIT_OK;
}
