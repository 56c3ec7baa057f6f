#include "gen/parts/layers.h"

#include "gen/parts/exits.h"
#include "gen/parts/slice_moves.h"
#include "gen/store/delay_records.h"
#include "tables/codec/delays.h"

#include <string.h>

typedef struct {
    const sit_batch *batch;
    const sit_solved_part *solved;
    sit_part_layer layer;
    atomic_bool any_lowered;
} layering;

static size_t first_place(size_t slice) { return slice * SIT_SLICE_POSITIONS; }

/* False if a mate is too long for a byte. */
static bool to_moves(const sit_score *scores, uint8_t moves[SIT_SLICE_POSITIONS]) {
    sit_layer_moves(scores, SIT_SLICE_POSITIONS, moves);
    uint8_t too_long = 0;
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++)
        too_long |= (uint8_t)((moves[i] >= SIT_NEVER_MATE) &
                              (sit_plies_or_beyond(scores[i]) <= SIT_MAX_PLIES));
    return !too_long;
}

static void own_dtm(sit_group group, sit_color side, uint32_t own,
                    sit_score scores[SIT_SLICE_POSITIONS]) {
    sit_part_scores_get(group.part->own_dtm[side], group.first + own, scores);
}

/* Leaves `found->best` whole: none where there is no exit, and a draw outside its rows. */
static void find_exits(const sit_batch *batch, sit_group group, sit_position men, sit_color side,
                       sit_slice_exits *found, uint64_t legal[64]) {
    men.to_move = side;
    const sit_weighing how = sit_weighing_of_exits(batch, group.part);
    sit_weigh_slice_moves(&how, &men, found, legal);
    batch->kernels->draw_rows(~found->rows, found->any, found->best);
}

/* White starts with his best exit, which the first layer takes in. Black gets layer 0, in which
 * only a checkmate counts, and his next is layer 1. */
static bool start_slice(const layering *self, sit_slice_exits *found, sit_group group, uint32_t own,
                        const sit_position *men, uint32_t slice) {
    const sit_batch *batch = self->batch;
    const sit_part_layer *layer = &self->layer;
    uint8_t *white = layer->white + first_place(slice);
    uint8_t *white_dtm = layer->white_dtm + first_place(slice);
    uint8_t *black = layer->black + first_place(slice);
    uint8_t *floor = layer->black_floor + first_place(slice);
    _Alignas(64) sit_score dtm[SIT_SLICE_POSITIONS];
    _Alignas(64) uint8_t spare[SIT_SLICE_POSITIONS];
    uint64_t legal[64];

    own_dtm(group, SIT_BLACK, own, dtm);
    find_exits(batch, group, *men, SIT_BLACK, found, legal);
    if (!to_moves(dtm, floor) || !to_moves(found->best, spare))
        return false;
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++) {
        black[i] = dtm[i] == SIT_SCORE_MATED ? 0 : SIT_NO_MATE;
        floor[i] = (floor[i] > spare[i] ? floor[i] : spare[i]) | (dtm[i] ? 0 : SIT_NO_MATE);
    }

    own_dtm(group, SIT_WHITE, own, dtm);
    find_exits(batch, group, *men, SIT_WHITE, found, legal);
    if (!to_moves(dtm, white_dtm) || !to_moves(found->best, white))
        return false;
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++) {
        spare[i] = dtm[i] ? SIT_NO_MATE : 0;
        white[i] = (white[i] ? white[i] : SIT_NO_MATE) & spare[i];
    }
    layer->white_open[slice] = group.part->own_dtm[SIT_WHITE]->slice[group.first + own].rows;
    layer->black_open[slice] = layer->black_changed[slice] =
        group.part->own_dtm[SIT_BLACK]->slice[group.first + own].rows;
    layer->black_waiting[slice] = batch->kernels->defend_in_part(layer, slice, spare, ~0ULL);
    return true;
}

static sit_status start_group(void *context, int worker, uint32_t at, sit_error *error) {
    const layering *self = context;
    const sit_part_layer *layer = &self->layer;
    sit_group group = sit_batch_group(self->batch, at);
    for (uint32_t own = 0; own < SIT_GROUP_SLICES; own++) {
        uint32_t slice = at * SIT_GROUP_SLICES + own;
        layer->white_open[slice] = layer->black_open[slice] = layer->white_changed[slice] = 0;
        layer->black_changed[slice] = layer->black_waiting[slice] = 0;
        sit_position men;
        if (own >= group.count || !sit_slice_men(&group.part->index, group.first + own, &men))
            continue;
        self->batch->pieces[slice] = sit_piece_squares_of(&group.part->index, &men);
        if (!start_slice(self, &self->batch->workers[worker]->exits, group, own, &men, slice))
            return sit_layer_fail_too_long(error);
    }
    return SIT_OK;
}

static sit_status record(const sit_batch *batch, const sit_found_delays *found, sit_error *error) {
    uint16_t places[SIT_SLICE_POSITIONS + SIT_LIST_SLACK];
    size_t count = batch->kernels->list(found->set, found->rows, places);
    return sit_record_delays(&batch->solved, found, places, count, error);
}

static sit_status settle(const sit_batch *batch, int worker, sit_color side, uint32_t group,
                         sit_error *error) {
    sit_journals_settle(&batch->solved, &batch->workers[worker]->io, side, SIT_WINS, group);
    return sit_spill_status(&batch->workers[worker]->io, error);
}

static sit_status lower_group(void *context, int worker, uint32_t group, sit_error *error) {
    layering *self = context;
    const sit_batch *batch = self->batch;
    const sit_part_layer *layer = &self->layer;
    sit_part_visit visit = {.index = &batch->part_of[group]->index, .mover = SIT_WHITE};
    sit_status status = SIT_OK;
    uint64_t any = 0;
    for (uint32_t own = 0; own < SIT_GROUP_SLICES && status == SIT_OK; own++) {
        uint32_t slice = visit.slice = group * SIT_GROUP_SLICES + own;
        uint8_t *white = layer->white + first_place(slice);
        if (layer->white_changed[slice])
            layer->black_waiting[slice] =
                batch->kernels->defend_in_part(layer, slice, white, layer->white_changed[slice]);
        uint64_t delays[64];
        sit_found_delays found = {SIT_WHITE, group, own, layer->number, 0, delays, white};
        visit.pieces = batch->pieces[slice];
        visit.rows = layer->white_open[slice];
        layer->white_changed[slice] =
            visit.rows ? batch->kernels->attack_in_part(&visit, layer, &found.rows, delays) : 0;
        any |= layer->white_changed[slice] | layer->black_waiting[slice];
        if (found.rows)
            status = record(batch, &found, error);
    }
    if (any)
        self->any_lowered = true;
    return status == SIT_OK ? settle(batch, worker, SIT_WHITE, group, error) : status;
}

static sit_status take_in_waiting(void *context, int worker, uint32_t group, sit_error *error) {
    (void)worker, (void)error;
    const sit_part_layer *layer = &((const layering *)context)->layer;
    for (uint32_t own = 0; own < SIT_GROUP_SLICES; own++) {
        size_t slice = (size_t)group * SIT_GROUP_SLICES + own;
        uint64_t rows = layer->black_changed[slice] = layer->black_waiting[slice];
        for (layer->black_waiting[slice] = 0; rows;) {
            size_t at = first_place(slice) + 64 * (size_t)sit_pop(&rows);
            memcpy(layer->black + at, layer->black_next + at, 64);
        }
    }
    return SIT_OK;
}

static void to_scores(const uint8_t *restrict moves, sit_color side, sit_score *restrict scores) {
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++) {
        int mate = side == SIT_WHITE ? sit_win_in(2 * moves[i] - 1) : sit_loss_in(2 * moves[i]);
        scores[i] = (sit_score)(moves[i] == SIT_NO_MATE ? SIT_SCORE_DRAW : mate);
    }
}

static sit_status finish_group(void *context, int worker, uint32_t item, sit_error *error) {
    const layering *self = context;
    const sit_batch *batch = self->batch;
    sit_color side = item / batch->groups;
    uint32_t at = item % batch->groups;
    sit_group group = sit_batch_group(batch, at);
    int last_layer = batch->rules->move_rule_plies;
    const sit_part_scores *last = &self->solved[group.part - batch->parts].side[side];
    sit_status status = SIT_OK;
    for (uint32_t own = 0; own < group.count && status == SIT_OK; own++) {
        const uint8_t *moves = (side == SIT_WHITE ? self->layer.white : self->layer.black) +
                               first_place((size_t)at * SIT_GROUP_SLICES + own);
        if (!group.part->own_dtm[side]->slice[group.first + own].rows)
            continue;
        _Alignas(64) sit_score scores[SIT_SLICE_POSITIONS];
        to_scores(moves, side, scores);
        status = sit_part_scores_set(last, group.first + own, scores, error);
        uint64_t delays[64];
        sit_found_delays found = {side, at, own, last_layer, 0, delays, moves};
        if (status == SIT_OK && side == SIT_BLACK &&
            (found.rows = batch->kernels->longer(moves, 64, last_layer / 2, delays)))
            status = record(batch, &found, error);
    }
    return status == SIT_OK ? settle(batch, worker, side, at, error) : status;
}

sit_status sit_batch_solve_layers(sit_batch *batch, const sit_solved_part *solved,
                                  sit_error *error) {
    layering self = {batch, solved, batch->layer, true};
    sit_status status = sit_pool_run(batch->pool, batch->groups, start_group, &self, error);
    for (self.layer.number = 1; status == SIT_OK && atomic_exchange(&self.any_lowered, false) &&
                                self.layer.number <= batch->rules->move_rule_plies;
         self.layer.number++) {
        status = sit_pool_run(batch->pool, batch->groups, lower_group, &self, error);
        if (status == SIT_OK)
            status = sit_pool_run(batch->pool, batch->groups, take_in_waiting, &self, error);
    }
    return status == SIT_OK
               ? sit_pool_run(batch->pool, 2 * batch->groups, finish_group, &self, error)
               : status;
}

sit_status sit_batch_list_delays(void *batch, int worker, sit_delay_request request,
                                 sit_chunk_delays *lists, sit_error *error) {
    const sit_batch *self = batch;
    sit_batch_worker *own = self->workers[worker];
    uint32_t at = self->parts[request.part].first_group + request.group;
    sit_group group = sit_batch_group(self, at);
    if (!self->solved.of[request.side][SIT_WINS][at].words)
        return SIT_MISSING;
    if (!sit_sort_by_slice(&own->by_slice, &self->solved, &own->io, request.side, at, group.count))
        return sit_spill_status(&own->io, error);
    bool enough = sit_chunk_delays_reserve(lists, SIT_GROUP_POSITIONS, 0);
    if (enough)
        lists->first[0] = 0;
    for (uint32_t slice = 0; slice < group.count && enough; slice++) {
        _Alignas(64) sit_score dtm[SIT_SLICE_POSITIONS];
        _Alignas(64) uint8_t moves[SIT_SLICE_POSITIONS];
        own_dtm(group, request.side, slice, dtm);
        sit_layer_moves(dtm, SIT_SLICE_POSITIONS, moves);
        enough = sit_gather_delays((sit_slice_delays){&own->by_slice, slice, request.side, moves},
                                   first_place(slice), SIT_SLICE_POSITIONS, lists);
    }
    return enough ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}
