#include "gen/verify/loader.h"

#include <stdlib.h>
#include <string.h>

/* What the scores of an unstored side follow from. */
struct sit_derivation {
    struct sit_derivation *next;
    sit_round round;
    sit_side_check check;
};

static sit_status fail_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

static sit_status open_buffers(sit_chunk_buffers *buffers, size_t positions, sit_error *error) {
    sit_score **of_scores[] = {
        &buffers->raw,    &buffers->second,  &buffers->promoted,       &buffers->promoted_results,
        &buffers->scores, &buffers->results, &buffers->stored_results, &buffers->promoted_twice};
    enum { OF_SCORES = sizeof of_scores / sizeof *of_scores, SCORES = SIT_SCORE_TOP + 1 };
    size_t bytes_each = sizeof(uint64_t) + sizeof(uint32_t) + OF_SCORES * sizeof(sit_score);
    sit_status status = sit_region_new(
        &buffers->region, 2 * sizeof(uint64_t[SCORES]) + positions * bytes_each, error);
    if (status != SIT_OK)
        return status;
    buffers->by_score = buffers->region.data;
    buffers->by_result = buffers->by_score + SCORES;
    buffers->delay_hashes = buffers->by_result + SCORES;
    buffers->read_delays.starts = (uint32_t *)(buffers->delay_hashes + positions);
    for (size_t i = 0; i < OF_SCORES; i++)
        *of_scores[i] = (sit_score *)(buffers->read_delays.starts + positions) + i * positions;
    buffers->decoder = sit_decoder_new();
    return buffers->decoder ? SIT_OK : fail_memory(error);
}

sit_status sit_loader_open(sit_loader *loader, const sit_verify_options *options,
                           const sit_round *round, sit_error *error) {
    int threads = sit_pool_threads(options->pool);
    *loader = (sit_loader){.options = options,
                           .round = round,
                           .buffers = calloc((size_t)threads, sizeof(sit_chunk_buffers))};
    sit_layout_init(&loader->layout, round->material);
    if (!loader->buffers)
        return fail_memory(error);
    sit_status status = SIT_OK;
    for (int worker = 0; worker < threads && status == SIT_OK; worker++)
        status =
            open_buffers(&loader->buffers[worker], sit_chunk_positions(&loader->layout), error);
    return status;
}

void sit_loader_close(sit_loader *loader) {
    while (loader->loaded) {
        sit_values *values = loader->loaded;
        loader->loaded = values->next;
        sit_table_close(values->table);
        sit_table_close(values->results);
        sit_table_close(values->dth);
        sit_region_free(&values->whole);
        for (uint32_t chunk = 0; values->delays && chunk < values->layout.chunks; chunk++)
            free(values->delays[chunk].lists.data);
        free(values->delays);
        sit_region_free(&values->delay_starts);
        free(values);
    }
    while (loader->derivations) {
        struct sit_derivation *derivation = loader->derivations;
        loader->derivations = derivation->next;
        free(derivation);
    }
    for (int i = 0; loader->buffers && i < sit_pool_threads(loader->options->pool); i++) {
        sit_decoder_free(loader->buffers[i].decoder);
        free(loader->buffers[i].read_delays.lists.data);
        sit_chunk_delays_free(&loader->buffers[i].delay_scratch.stored);
        sit_region_free(&loader->buffers[i].region);
    }
    free(loader->buffers);
}

/* Which scores to read. */
typedef struct {
    const sit_layout *layout;
    sit_color side;
    sit_metric metric;
    const sit_table *dtz;
    bool left_to_check; /* if they are unstored */
} wanted_values;

static sit_status load(sit_loader *loader, wanted_values wanted, sit_values **values,
                       sit_error *error);

static sit_status load_look_ahead(sit_loader *loader, sit_route *route, sit_color lone_king,
                                  sit_error *error) {
    const sit_layout *layout = &route->after->layout;
    sit_layout promoted;
    sit_layout_init(&promoted, sit_material_promoted(layout->material, sit_opponent(lone_king)));
    sit_status status = load(loader, (wanted_values){layout, lone_king, SIT_DTM, NULL, false},
                             &route->moved, error);
    if (status != SIT_OK)
        return status;
    return load(loader, (wanted_values){&promoted, lone_king, SIT_DTM, NULL, false},
                &route->promoted, error);
}

static sit_status find_route(sit_loader *loader, sit_values *values, int victim, sit_error *error) {
    const sit_layout *layout = &values->layout;
    sit_route *route = &values->capture[victim];
    sit_material material = layout->material;
    material.men[layout->man[victim].color][layout->man[victim].piece]--;
    route->onward =
        sit_onward_of(values->rules, layout->material, values->metric, material, values->side);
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
    sit_status status =
        load(loader,
             (wanted_values){&after, sit_opponent(values->side), route->onward.metric, NULL, false},
             &route->after, error);
    if (status == SIT_OK && route->onward.looks_ahead)
        status = load_look_ahead(loader, route, values->side, error);
    return status;
}

/* Opens the file, and loads what the captures lead to. */
static sit_status open_values(sit_loader *loader, wanted_values wanted, sit_values **opened,
                              sit_error *error) {
    const sit_layout *layout = wanted.layout;
    sit_values *values = calloc(1, sizeof *values);
    if (!values)
        return fail_memory(error);
    values->next = loader->loaded;
    *opened = loader->loaded = values;
    values->layout = *layout;
    values->side = wanted.side;
    values->rules = loader->options->rules;
    values->metric = wanted.metric;
    values->dtz = wanted.dtz && sit_table_stores(wanted.dtz, wanted.side) ? wanted.dtz : NULL;
    for (int white = 0; white < 64; white++)
        for (int black = 0; black < 64; black++)
            if (white != black && !(sit_open_attacks[SIT_WHITE][SIT_KING][white] & sit_bit(black)))
                values->placing[white][black] = sit_layout_place(layout, white, black);
    sit_status status = sit_table_find(loader->options->path_list, values->rules,
                                       sit_material_canonical(layout->material), values->metric,
                                       &values->table, error);
    if (status != SIT_OK)
        return status;
    values->unstored =
        !sit_sides_are_alike(layout->material) &&
        !sit_table_stores(values->table,
                          values->side ^ !sit_material_is_canonical(layout->material));
    if (sit_table_leaves_results(values->table) && !values->unstored)
        status = sit_table_find(loader->options->path_list, values->rules,
                                sit_material_canonical(layout->material), SIT_WDL, &values->results,
                                error);
    for (int victim = 0; victim < layout->axes && layout->axes > 1 && status == SIT_OK; victim++)
        if (layout->man[victim].color != values->side)
            status = find_route(loader, values, victim, error);
    return status;
}

static sit_status derive(sit_loader *loader, const sit_values *values, const sit_side_check **check,
                         sit_error *error) {
    struct sit_derivation *made = calloc(1, sizeof *made);
    if (!made)
        return fail_memory(error);
    made->next = loader->derivations;
    loader->derivations = made;
    sit_material material = values->layout.material;
    made->round = (sit_round){.rules = values->rules,
                              .material = material,
                              .metric = values->metric,
                              .read_metric = values->metric,
                              .drawn = sit_rules_drawn_by_material(values->rules, material)};
    sit_values *other = NULL;
    wanted_values wanted = {&values->layout, sit_opponent(values->side), values->metric, NULL,
                            false};
    sit_status status = load(loader, wanted, &other, error);
    made->check = (sit_side_check){.round = &made->round, .own = values, .other = other};
    *check = &made->check;
    return status == SIT_OK ? sit_loader_add_promotions(loader, &made->check, error) : status;
}

typedef struct {
    const sit_loader *loader;
    const sit_values *values;
    double side_share;
    const sit_side_check *derivation; /* or NULL */
} loading;

static sit_status load_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const loading *job = context;
    const sit_verify_options *options = job->loader->options;
    const sit_values *values = job->values;
    sit_chunk_buffers *buffers = &job->loader->buffers[worker];
    if (worker == 0)
        options->on_progress(options->context,
                             job->loader->done + job->side_share * chunk / values->layout.chunks);
    int king[2];
    sit_chunk_kings(&values->layout, chunk, king);
    sit_score *scores =
        (sit_score *)values->whole.data + chunk * sit_chunk_positions(&values->layout);
    return job->derivation ? sit_derive_chunk(job->derivation, buffers, king, scores, error)
                           : sit_values_read(values, buffers, king, scores, error);
}

static sit_status load(sit_loader *loader, wanted_values wanted, sit_values **values,
                       sit_error *error) {
    const sit_layout *layout = wanted.layout;
    double side_share = loader->side_share;
    loader->side_share = 0;
    for (*values = loader->loaded; *values; *values = (*values)->next)
        if ((*values)->whole.data && (*values)->side == wanted.side &&
            (*values)->metric == wanted.metric &&
            (*values)->layout.eightfold == layout->eightfold &&
            memcmp((*values)->layout.man, layout->man, sizeof layout->man) == 0)
            return SIT_OK;
    sit_values *added = NULL;
    sit_status status = open_values(loader, wanted, &added, error);
    *values = added;
    const sit_side_check *derivation = NULL;
    if (status == SIT_OK && added->unstored && !wanted.left_to_check)
        status = derive(loader, added, &derivation, error);
    if (status == SIT_OK)
        status = sit_region_new(
            &added->whole, layout->chunks * sit_chunk_positions(layout) * sizeof(sit_score), error);
    if (status == SIT_OK)
        status = sit_pool_run(loader->options->pool, layout->chunks, load_chunk,
                              &(loading){loader, added, side_share, derivation}, error);
    loader->done += side_share;
    return status;
}

static sit_status open_delays(const sit_loader *loader, sit_values *values, sit_error *error) {
    if (!loader->round->checks_delays ||
        !sit_rules_can_restart_clock(values->rules, values->layout.material))
        return SIT_OK;
    return sit_table_find(loader->options->path_list, values->rules, values->layout.material,
                          SIT_DTH, &values->dth, error);
}

static sit_status load_chunk_delays(void *context, int worker, uint32_t chunk, sit_error *error) {
    const loading *job = context;
    const sit_values *values = job->values;
    int king[2];
    sit_chunk_kings(&values->layout, chunk, king);
    const sit_score *whole = values->whole.data;
    return sit_values_read_delays(values, &job->loader->buffers[worker], king,
                                  whole + chunk * sit_chunk_positions(&values->layout),
                                  &values->delays[chunk], error);
}

/* The lone king's lists get only their room, which the check fills. */
static sit_status load_delays(const sit_loader *loader, sit_values *values, sit_error *error) {
    if (values->dth)
        return SIT_OK;
    sit_status status = open_delays(loader, values, error);
    if (status != SIT_OK || !values->dth)
        return status;
    uint32_t chunks = values->layout.chunks;
    size_t positions = sit_chunk_positions(&values->layout);
    if (!(values->delays = calloc(chunks, sizeof *values->delays)))
        return fail_memory(error);
    status = sit_region_new(&values->delay_starts, chunks * positions * sizeof(uint32_t), error);
    for (uint32_t chunk = 0; status == SIT_OK && chunk < chunks; chunk++)
        values->delays[chunk].starts = (uint32_t *)values->delay_starts.data + chunk * positions;
    if (status != SIT_OK || values->side == SIT_BLACK)
        return status;
    return sit_pool_run(loader->options->pool, chunks, load_chunk_delays,
                        &(loading){loader, values, 0, NULL}, error);
}

sit_status sit_loader_load(sit_loader *loader, sit_color side, const sit_table *dtz,
                           const sit_values **values, sit_error *error) {
    sit_values *own = NULL;
    sit_status status = load(loader,
                             (wanted_values){&loader->layout, side, loader->round->read_metric, dtz,
                                             !loader->round->checks_delays},
                             &own, error);
    *values = own;
    if (status == SIT_OK)
        status = load_delays(loader, own, error);
    for (int victim = 0; victim < loader->layout.axes && status == SIT_OK; victim++)
        if (own->capture[victim].after)
            status = load_delays(loader, own->capture[victim].after, error);
    return status;
}

/* A promotion leaves the kings in place, so that ending is read a chunk at a time. */
sit_status sit_loader_add_promotions(sit_loader *loader, sit_side_check *check, sit_error *error) {
    const sit_values *own = check->own;
    if (!sit_material_can_promote(own->layout.material, own->side))
        return SIT_OK;
    sit_layout layout = own->layout;
    while (!sit_same_man(layout.man[check->promoted_axis], (sit_man){own->side, SIT_PAWN}))
        check->promoted_axis++;
    layout.man[check->promoted_axis].piece = SIT_PROMOTED;
    layout.material = sit_material_promoted(layout.material, own->side);
    sit_onward onward =
        sit_onward_of(own->rules, own->layout.material, own->metric, layout.material, own->side);
    check->promoted_limit_plies = onward.limit_plies;
    wanted_values wanted = {&layout, sit_opponent(own->side), onward.metric, NULL, false};
    sit_values *opened = NULL;
    sit_status status = open_values(loader, wanted, &opened, error);
    check->promoted = opened;
    if (status == SIT_OK && opened->unstored)
        status = derive(loader, opened, &check->of_promoted, error);
    if (status == SIT_OK && check->round->checks_delays)
        status = open_delays(loader, opened, error);
    if (status != SIT_OK || !check->results || !check->round->count_plies)
        return status;
    wanted.metric = SIT_WDL;
    status = open_values(loader, wanted, &opened, error);
    check->promoted_results = opened;
    return status;
}
