#include "gen/parts/exits.h"

#include "gen/parts/sides.h"

#include <string.h>

sit_piece_squares sit_piece_squares_of(const sit_part_index *index, const sit_position *men) {
    sit_piece_squares pieces = {{0}};
    int count = 0;
    for (const sit_digit *digit = index->digit; digit < index->digit + index->digits; digit++)
        for (sit_bitboard own = sit_men(men, digit->color, digit->piece); own;)
            pieces.square[count++] = (uint8_t)sit_pop(&own);
    return pieces;
}

static void list_no_neighbours(const sit_neighbour_slices *neighbours, size_t slice) {
    size_t slots = (size_t)neighbours->steps + (size_t)neighbours->slides;
    for (size_t i = 0; i < slots; i++)
        neighbours->slices[slots * slice + i] = neighbours->empty_slice;
}

/* Exits often show from the start that a side will be left out, and none of its wins is then
 * journaled. */
static void count_wins(const sit_kernels *kernels, const sit_sorted_slice *sorted, sit_color side,
                       sit_batch_part *part) {
    if (!part->may_leave_side || side != sit_side_to_leave(&part->index.part) ||
        sit_is_worth_leaving(&part->index, part->won_by_exits))
        return;
    uint64_t won = 0;
    uint64_t unused[64];
    for (int slot = 0; slot < sorted->count; slot++)
        if (sit_is_win(sorted->score[slot]))
            won += kernels->pack(sorted->set[slot], sorted->rows[slot], unused);
    part->won_by_exits += won;
}

static sit_status find_in_group(void *context, int number, uint32_t item, sit_error *error) {
    const sit_batch *batch = context;
    sit_batch_worker *worker = batch->workers[number];
    const sit_slice_exits *found = &worker->exits;
    sit_color side = item / batch->groups;
    uint32_t at = item % batch->groups;
    sit_group group = sit_batch_group(batch, at);
    const sit_weighing how = sit_weighing_of_exits(batch, group.part);
    bool kept = true;
    for (uint32_t i = 0; i < SIT_GROUP_SLICES && kept; i++) {
        size_t slice = (size_t)at * SIT_GROUP_SLICES + i;
        sit_position men;
        bool possible = i < group.count && sit_slice_men(&group.part->index, group.first + i, &men);
        batch->unsaved[side].rows[slice] = possible ? ~0ULL : 0;
        if (!possible) {
            if (i < group.count)
                list_no_neighbours(&batch->neighbours[side], slice);
            continue;
        }
        men.to_move = side;
        const sit_part_visit visit = {&group.part->index, side, (uint32_t)slice,
                                      .pieces = sit_piece_squares_of(&group.part->index, &men)};
        batch->kernels->list_neighbours(&visit, &batch->neighbours[side]);
        if (side == SIT_WHITE)
            batch->pieces[slice] = visit.pieces;
        uint64_t legal[64];
        sit_weigh_slice_moves(&how, &men, &worker->exits, legal);
        uint64_t *restrict unsaved = batch->unsaved[side].words + 64 * slice;
        for (int row = 0; row < 64; row++)
            unsaved[row] = legal[row] & ~found->any[row];
        if (!found->rows)
            continue;
        batch->kernels->sort(found->best, found->any, found->rows, &worker->sorted);
        count_wins(batch->kernels, &worker->sorted, side, &batch->parts[group.part - batch->parts]);
        kept = sit_by_ply_add(&worker->by_ply, batch->kernels, &worker->sorted, i);
    }
    if (!kept ||
        !sit_by_ply_write(&worker->by_ply, &batch->exits, side, at, worker->exit_records[side]))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        sit_journals_settle(&batch->exits, &worker->io, side, outcome, at);
    return sit_spill_status(&worker->io, error);
}

sit_status sit_batch_find_exits(sit_batch *batch, sit_error *error) {
    for (int i = 0; i < sit_pool_threads(batch->pool); i++)
        memset(batch->workers[i]->exit_records, 0, sizeof batch->workers[i]->exit_records);
    return sit_pool_run(batch->pool, 2 * batch->groups, find_in_group, batch, error);
}
