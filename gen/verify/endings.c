#include "gen/verify/endings.h"

#include <stdlib.h>
#include <string.h>

static sit_status open_desk(sit_desk *desk, size_t positions, sit_error *error) {
    sit_score **buffers[] = {&desk->raw,    &desk->second,  &desk->promoted,
                             &desk->scores, &desk->results, &desk->stored_results};
    enum { BUFFERS = sizeof buffers / sizeof *buffers, SCORES = SIT_SCORE_TOP + 1 };
    sit_status status = sit_region_new(
        &desk->region, SCORES * sizeof(uint64_t) + BUFFERS * positions * sizeof(sit_score), error);
    if (status != SIT_OK)
        return status;
    desk->placements = desk->region.data;
    for (size_t i = 0; i < BUFFERS; i++)
        *buffers[i] = (sit_score *)(desk->placements + SCORES) + i * positions;
    desk->decoder = sit_decoder_new();
    return desk->decoder ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

sit_status sit_shelf_open(sit_shelf *shelf, const sit_verify_options *options, sit_metric metric,
                          const sit_layout *layout, sit_error *error) {
    int threads = sit_pool_threads(options->pool);
    *shelf = (sit_shelf){
        .options = options, .metric = metric, .desks = calloc((size_t)threads, sizeof(sit_desk))};
    if (!shelf->desks)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = SIT_OK;
    for (int worker = 0; worker < threads && status == SIT_OK; worker++)
        status = open_desk(&shelf->desks[worker], sit_chunk_positions(layout), error);
    return status;
}

void sit_shelf_close(sit_shelf *shelf) {
    while (shelf->loaded) {
        sit_values *values = shelf->loaded;
        shelf->loaded = values->next;
        sit_table_close(values->table);
        sit_region_free(&values->whole);
        free(values);
    }
    for (int i = 0; shelf->desks && i < sit_pool_threads(shelf->options->pool); i++) {
        sit_decoder_free(shelf->desks[i].decoder);
        sit_region_free(&shelf->desks[i].region);
    }
    free(shelf->desks);
}

static sit_status find_route(sit_shelf *shelf, sit_values *values, int victim, sit_error *error) {
    const sit_layout *layout = &values->layout;
    sit_route *route = &values->capture[victim];
    sit_material material = layout->material;
    material.men[layout->man[victim].color][layout->man[victim].piece]--;
    route->limit_plies = sit_exit_limit_plies(shelf->options->rules, layout->material, material);
    sit_layout after;
    sit_layout_init(&after, material);
    unsigned taken = 1U << victim;
    for (int there = 0; there < after.axes; there++) {
        int axis = 0;
        while (taken >> axis & 1 || !sit_same_man(layout->man[axis], after.man[there]))
            axis++;
        taken |= 1U << axis;
        route->shift[axis] = sit_axis_shift(&after, there);
    }
    return sit_shelf_load(shelf, &after, sit_opponent(values->side), NULL, &route->after, error);
}

static sit_status open_values(sit_shelf *shelf, sit_values *values, sit_error *error) {
    const sit_layout *layout = &values->layout;
    for (int white = 0; white < 64; white++)
        for (int black = 0; black < 64; black++)
            if (white != black && !(sit_open_attacks[SIT_WHITE][SIT_KING][white] & sit_bit(black)))
                values->placing[white][black] = sit_layout_place(layout, white, black);
    sit_status status = sit_table_find(shelf->options->path_list, shelf->options->rules,
                                       sit_material_canonical(layout->material), shelf->metric,
                                       &values->table, error);
    for (int victim = 0; victim < layout->axes && layout->axes > 1 && status == SIT_OK; victim++)
        if (layout->man[victim].color != values->side)
            status = find_route(shelf, values, victim, error);
    return status;
}

/* NULL if memory is short. */
static sit_values *add_values(sit_shelf *shelf, const sit_layout *layout, sit_color side) {
    sit_values *values = calloc(1, sizeof *values);
    if (!values)
        return NULL;
    values->next = shelf->loaded;
    values->layout = *layout;
    values->side = side;
    values->metric = shelf->metric;
    return shelf->loaded = values;
}

typedef struct {
    const sit_shelf *shelf;
    const sit_values *values;
    double step;
} loading;

static sit_status load_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const loading *job = context;
    const sit_verify_options *options = job->shelf->options;
    const sit_values *values = job->values;
    sit_desk *desk = &job->shelf->desks[worker];
    if (worker == 0)
        options->on_progress(options->context,
                             job->shelf->done + job->step * chunk / values->layout.chunks);
    int king[2];
    sit_chunk_kings(&values->layout, chunk, king);
    sit_score *whole = values->whole.data;
    return sit_values_read(values, desk, king, whole + chunk * sit_chunk_positions(&values->layout),
                           error);
}

static sit_status load_whole(sit_shelf *shelf, sit_values *values, double step, sit_error *error) {
    const sit_layout *layout = &values->layout;
    sit_status status = sit_region_new(
        &values->whole, layout->chunks * sit_chunk_positions(layout) * sizeof(sit_score), error);
    if (status == SIT_OK)
        status = sit_pool_run(shelf->options->pool, layout->chunks, load_chunk,
                              &(loading){shelf, values, step}, error);
    shelf->done += step;
    return status;
}

sit_status sit_shelf_load(sit_shelf *shelf, const sit_layout *layout, sit_color side,
                          const sit_table *dtz, const sit_values **values, sit_error *error) {
    double step = shelf->step;
    shelf->step = 0;
    for (*values = shelf->loaded; *values; *values = (*values)->next)
        if ((*values)->whole.data && (*values)->side == side &&
            memcmp((*values)->layout.man, layout->man, sizeof layout->man) == 0)
            return SIT_OK;
    sit_values *added = add_values(shelf, layout, side);
    if (!added)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    *values = added;
    added->dtz = dtz && sit_table_stores(dtz, side) ? dtz : NULL;
    sit_status status = open_values(shelf, added, error);
    return status == SIT_OK ? load_whole(shelf, added, step, error) : status;
}

/* A promotion leaves the kings in place, so that ending is read a chunk at a time. */
sit_status sit_shelf_add_promotions(sit_shelf *shelf, sit_side_check *check, sit_error *error) {
    sit_color side = check->own->side;
    sit_layout layout = check->own->layout;
    if (!sit_material_can_promote(layout.material, side))
        return SIT_OK;
    while (!sit_same_man(layout.man[check->promoted_axis], (sit_man){side, SIT_PAWN}))
        check->promoted_axis++;
    layout.man[check->promoted_axis].piece = SIT_PROMOTED;
    layout.material.men[side][SIT_PAWN]--;
    layout.material.men[side][SIT_PROMOTED]++;
    check->promoted_limit_plies =
        sit_exit_limit_plies(shelf->options->rules, check->own->layout.material, layout.material);
    sit_values *promoted = add_values(shelf, &layout, sit_opponent(side));
    if (!promoted)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    check->promoted = promoted;
    return open_values(shelf, promoted, error);
}
