/* Loading the tables of gen/bulk/exact.h, each after all that it is made from. */
#include "gen/bulk/chunks.h"
#include "gen/bulk/fresh.h"

#include <stdlib.h>

static size_t chunk_bytes(const sit_layout *layout) {
    return sit_chunk_positions(layout) * sizeof(sit_score);
}

typedef struct {
    const sit_exact *exact;
    const sit_exact_table *table;
    sit_layout layout;
    sit_region spares;
    uint16_t order[SIT_MAX_CHUNKS];
} holding;

static sit_status hold_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const holding *job = context;
    size_t positions = sit_chunk_positions(&job->layout);
    int king[2];
    sit_chunk_kings(&job->layout, job->order[item], king);
    sit_score *spare = (sit_score *)job->spares.data + 2 * (size_t)worker * positions;
    sit_exact_chunk chunk = {&job->layout, king, job->table->source.side, spare};
    const sit_chunk_store *whole = &job->table->whole;
    sit_score *resident = (sit_score *)sit_resident_chunk(whole, job->order[item]);
    sit_status status = sit_exact_read_table(job->exact, worker, job->table, chunk,
                                             resident ? resident : spare + positions, error);
    if (status != SIT_OK || resident)
        return status;
    sit_chunk_store_write(whole, job->exact->io[worker], sit_all_strips(whole, job->order[item]),
                          (const uint64_t *)(spare + positions));
    return sit_spill_status(job->exact->io[worker], error);
}

static void release_making(sit_exact_table *table) {
    sit_table_close(table->file);
    sit_table_close(table->results);
    sit_table_close(table->delays);
    sit_ring_free(table->ring);
    sit_region_free(&table->spares);
    table->file = table->results = table->delays = NULL;
    table->ring = NULL;
}

static sit_status hold(sit_exact *exact, sit_exact_table *table, sit_error *error) {
    if (table->making == SIT_MIRRORED)
        table = table->base;
    if (table->making == SIT_HELD)
        return SIT_OK;
    holding job = {.exact = exact, .table = table};
    sit_layout_init(&job.layout, table->source.material);
    sit_neighbour_order(&job.layout, table->source.side, job.order);
    size_t bytes = 2 * chunk_bytes(&job.layout);
    sit_status status =
        sit_chunk_store_open(&table->whole, sit_held_shape(&job.layout, exact->work_path != NULL),
                             exact->work_path, error);
    if (status == SIT_OK)
        status = sit_region_new(&job.spares, (size_t)sit_pool_threads(exact->pool) * bytes, error);
    if (status == SIT_OK)
        status = (table->making == SIT_DECODED ? sit_pool_run : sit_pool_run_in_step)(
            exact->pool, job.layout.chunks, hold_chunk, &job, error);
    sit_region_free(&job.spares);
    release_making(table);
    table->making = SIT_HELD;
    table->layout = job.layout;
    return status;
}

static sit_status open_table(sit_exact *exact, sit_source source, sit_exact_table **opened,
                             sit_error *error);

static sit_status hold_captures(sit_exact *exact, sit_origin origin, sit_color side,
                                sit_error *error) {
    sit_source sources[SIT_PIECE_KINDS];
    sit_status status = SIT_OK;
    for (int i = 0, count = sit_capture_sources(origin, side, sources);
         i < count && status == SIT_OK; i++) {
        sit_exact_table *table = NULL;
        status = open_table(exact, sources[i], &table, error);
        if (status == SIT_OK)
            status = hold(exact, table, error);
    }
    return status;
}

sit_decoder *sit_exact_decoder(const sit_exact *exact, int worker) {
    return exact->workers[worker].decoder;
}

sit_status sit_exact_open_prober(sit_exact *exact, sit_error *error) {
    if (exact->set)
        return SIT_OK;
    sit_status status = sit_set_open(exact->path_list, exact->rules,
                                     sit_fresh_cache_bytes(exact->material), &exact->set, error);
    if (status == SIT_OK)
        exact->set->remember_misses = true;
    return status;
}

static sit_status find_file(const sit_exact *exact, const sit_exact_table *table, sit_metric metric,
                            sit_table **file, sit_error *error) {
    return sit_table_find(exact->path_list, exact->rules, table->source.material, metric, file,
                          error);
}

static sit_status prepare_decoding(sit_exact *exact, sit_exact_table *table, sit_error *error) {
    table->making = SIT_DECODED;
    table->layout = *sit_table_layout(table->file, table->source.side);
    sit_status status = SIT_OK;
    if (table->source.metric == SIT_DTZ || sit_table_leaves_results(table->file))
        status = find_file(exact, table, SIT_WDL, &table->results, error);
    if (status != SIT_OK || !sit_table_leaves_captures(table->file))
        return status;
    return hold_captures(exact, sit_table_origin(exact, table), table->source.side, error);
}

/* A move along a row is the dearest, so the last axis goes to a man who stands still, if any does.
 */
static void order_for_search(sit_layout *layout, sit_color mover) {
    int last = layout->axes - 1;
    int chosen = last;
    while (chosen > 0 && layout->man[chosen].color == mover)
        chosen--;
    sit_man man = layout->man[chosen];
    layout->man[chosen] = layout->man[last];
    layout->man[last] = man;
}

static sit_status prepare_search(sit_exact *exact, sit_exact_table *table, sit_error *error) {
    int threads = sit_pool_threads(exact->pool);
    sit_origin origin = sit_table_origin(exact, table);
    sit_color side = table->source.side;
    table->making = SIT_SEARCHED;
    order_for_search(&table->layout, side);
    sit_status status = sit_ring_new(&table->layout, threads, &table->ring, error);
    if (status == SIT_OK)
        status = hold_captures(exact, origin, side, error);
    sit_source promoted;
    if (status != SIT_OK || !sit_promotion_source(origin, side, &promoted))
        return status;
    sit_exact_table *unused = NULL;
    status = sit_region_new(&table->spares, (size_t)threads * chunk_bytes(&table->layout), error);
    return status == SIT_OK ? open_table(exact, promoted, &unused, error) : status;
}

static sit_status prepare_treatment(sit_exact *exact, sit_exact_table *table, sit_error *error) {
    sit_source filed = table->source;
    filed.treatment = SIT_AS_FILED;
    table->making = SIT_TREATED;
    sit_status status = open_table(exact, filed, &table->base, error);
    if (status != SIT_OK)
        return status;
    if (table->source.treatment == SIT_BEFORE_COUNT)
        return sit_exact_open_prober(exact, error);
    bool too_long = sit_stats_longest_plies(sit_table_stats(table->file, filed.side)) >
                    exact->rules->move_rule_plies;
    return too_long && sit_rules_can_restart_clock(exact->rules, filed.material)
               ? find_file(exact, table, SIT_DTH, &table->delays, error)
               : SIT_OK;
}

/* It hides any earlier table of that source. NULL if memory is short. */
static sit_exact_table *add_table(sit_exact *exact, sit_source source, sit_error *error) {
    sit_exact_table *table = malloc(sizeof *table);
    if (!table) {
        sit_fail(error, SIT_NO_MEMORY, "out of memory");
        return NULL;
    }
    *table = (sit_exact_table){.next = exact->tables, .source = source};
    sit_layout_init(&table->layout, source.material);
    return exact->tables = table;
}

/* Makes it ready to be read a chunk at a time. */
static sit_status open_table(sit_exact *exact, sit_source source, sit_exact_table **opened,
                             sit_error *error) {
    if ((*opened = sit_exact_find(exact, source)))
        return SIT_OK;
    if (exact->lender &&
        sit_material_men(source.material) < sit_material_men(exact->lender->material)) {
        sit_status status = open_table(exact->lender, source, opened, error);
        return status == SIT_OK ? hold(exact->lender, *opened, error) : status;
    }
    sit_exact_table *table = *opened = add_table(exact, source, error);
    if (!table)
        return SIT_NO_MEMORY;
    sit_status status = find_file(exact, table, source.metric, &table->file, error);
    if (status != SIT_OK)
        return status;
    if (source.treatment != SIT_AS_FILED)
        return prepare_treatment(exact, table, error);
    if (sit_table_stores(table->file, source.side))
        return prepare_decoding(exact, table, error);
    source.side = sit_opponent(source.side);
    table->making = SIT_MIRRORED;
    status = open_table(exact, source, &table->base, error);
    return status != SIT_OK || sit_sides_are_alike(source.material)
               ? status
               : prepare_search(exact, table, error);
}

sit_status sit_exact_load(sit_exact *exact, sit_material material, sit_color side,
                          sit_error *error) {
    sit_exact_table *unused = NULL;
    return open_table(exact, sit_exact_source(exact, material, side), &unused, error);
}

static sit_exact_table *own_search(const sit_exact *exact) {
    sit_exact_table *table = exact->tables;
    while (table && !(table->making == SIT_SEARCHED &&
                      sit_material_equal(table->source.material, exact->material)))
        table = table->next;
    return table;
}

sit_color sit_exact_moving_king(const sit_exact *exact) {
    const sit_exact_table *search = own_search(exact);
    return search ? search->source.side : SIT_BLACK;
}

sit_status sit_exact_pair_sides(sit_exact *exact, sit_error *error) {
    sit_exact_table *search = own_search(exact);
    if (!search)
        return SIT_OK;
    sit_exact_table *table = add_table(exact, search->base->source, error);
    if (!table)
        return SIT_NO_MEMORY;
    table->making = SIT_LENT;
    table->base = search;
    table->layout = search->layout;
    return SIT_OK;
}

sit_status sit_exact_load_captures(sit_exact *exact, sit_color side, sit_error *error) {
    return hold_captures(exact, sit_exact_origin(exact), side, error);
}

void sit_exact_unload(sit_exact *exact) {
    while (exact->tables) {
        sit_exact_table *table = exact->tables;
        exact->tables = table->next;
        release_making(table);
        sit_chunk_store_close(&table->whole);
        free(table);
    }
}

/* A chunk of an ending that a capture leads to. All the views of its own captures fit in as much.
 */
static size_t view_bytes(const sit_layout *layout) { return chunk_bytes(layout) / 64; }

/* The spare before the views, and two more while a table is being held. */
size_t sit_exact_worker_bytes(const sit_layout *layout) { return 3 * view_bytes(layout); }

size_t sit_exact_leader_bytes(const sit_layout *layout) {
    /* No side has more captures than a lone king. */
    return 8 * (size_t)layout->axes * view_bytes(layout);
}

sit_status sit_exact_open(sit_exact *exact, sit_error *error) {
    int threads = sit_pool_threads(exact->pool);
    exact->tables = NULL;
    exact->workers = calloc((size_t)threads, sizeof *exact->workers);
    if (!exact->workers)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_layout layout;
    sit_layout_init(&layout, exact->material);
    sit_status status = SIT_OK;
    for (int i = 0; i < threads && status == SIT_OK; i++) {
        size_t bytes = view_bytes(&layout) +
                       (i < threads - exact->helpers ? sit_exact_leader_bytes(&layout) : 0);
        exact->workers[i].decoder = sit_decoder_new();
        status = exact->workers[i].decoder ? sit_region_new(&exact->workers[i].views, bytes, error)
                                           : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    return status;
}

void sit_exact_close(sit_exact *exact) {
    sit_exact_unload(exact);
    for (int i = 0; exact->workers && i < sit_pool_threads(exact->pool); i++) {
        sit_decoder_free(exact->workers[i].decoder);
        sit_region_free(&exact->workers[i].views);
        sit_chunk_delays_free(&exact->workers[i].delays);
    }
    free(exact->workers);
    sit_set_close(exact->set);
}
