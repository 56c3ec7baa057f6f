/* A node's number is that of its key in a map of parts. The key of a node that is no part has only
 * an ending's material, and its kind in place of a shade. */
#include "gen/jobs/closure.h"

#include "gen/jobs/forecast.h"
#include "gen/jobs/part_forecast.h"
#include "gen/machine/machine.h"
#include "gen/parts/part_map.h"

#include <stdlib.h>

typedef enum {
    PART,
    TABLES = 2, /* all of an ending's whole files but DTH */
    DTH_TABLE,
    READING /* of those files, which a run does once for all its parts */
} node_kind;

enum { PART_METRIC_SETS = 1 << SIT_METRICS, MOST_EDGES = 2 * SIT_MAX_PART_EXITS };

typedef struct {
    float seconds, bytes;
    float least_memory_bytes;
} price;

typedef struct {
    bool whole;
    /* Of one part, by the metrics that it lacks. */
    bool priced[PART_METRIC_SETS];
    price prices[PART_METRIC_SETS];
} ending;

typedef struct {
    price price;
    uint32_t plies;
    uint32_t walk; /* the last that met it */
    uint32_t first_edge;
    uint8_t edges;
    bool expanded, taken, out_of_reach;
} graph_node;

typedef struct {
    uint32_t *items;
    size_t count, capacity;
} node_list;

struct sit_closure {
    sit_generate_options options;
    sit_part_plan plan; /* with no jobs */
    int threads;
    sit_pool *pool;
    sit_part_files *files;
    sit_part_map keys, ending_keys;
    graph_node *nodes;
    ending *endings;
    size_t node_capacity, ending_capacity;
    node_list edges;

    /* The walk in hand. Each list has room for every node. */
    uint32_t walk;
    node_list met, waiting;
    sit_bill bill;
};

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

/* Returns the array with room for `count` items, or NULL, and leaves it as it was. */
static void *with_room(void *items, size_t item_bytes, size_t count, size_t *capacity) {
    if (count <= *capacity)
        return items;
    items = realloc(items, 2 * count * item_bytes);
    if (items)
        *capacity = 2 * count;
    return items;
}

static bool reserve(node_list *list, size_t count) {
    uint32_t *items = with_room(list->items, sizeof *items, count, &list->capacity);
    if (items)
        list->items = items;
    return items;
}

sit_status sit_closure_open(const sit_generate_options *options, unsigned metrics,
                            sit_closure **closure, sit_error *error) {
    sit_closure *self = *closure = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->options = *options;
    if (!options->processors)
        self->options.processors = sit_default_threads();
    if (!options->memory_bytes)
        self->options.memory_bytes = sit_default_budget();
    self->threads = options->threads ? options->threads : self->options.processors;
    self->plan = (sit_part_plan){
        .options = &self->options, .wanted = metrics | 1U << SIT_WDL, .whole_men = SIT_WHOLE_MEN};
    const sit_kernels *kernels = NULL;
    sit_status status = sit_kernels_choose(options->isa, &kernels, error);
    if (status == SIT_OK)
        status = sit_pool_new(1, NULL, &self->pool, error);
    return status == SIT_OK
               ? sit_part_files_open(&self->options, kernels, self->pool, &self->files, error)
               : status;
}

void sit_closure_close(sit_closure *closure) {
    if (!closure)
        return;
    sit_part_files_close(closure->files);
    sit_pool_free(closure->pool);
    sit_part_map_free(&closure->keys);
    sit_part_map_free(&closure->ending_keys);
    free(closure->nodes);
    free(closure->endings);
    free(closure->edges.items);
    free(closure->met.items);
    free(closure->waiting.items);
    free(closure);
}

static sit_part key_of(sit_material material, node_kind kind) {
    return (sit_part){.material = material, .shade = {(uint8_t)kind}};
}

static node_kind kind_of(const sit_part *key) {
    return key->shade[0] < TABLES ? PART : (node_kind)key->shade[0];
}

/* NULL if memory is short. It lasts until the next call. */
static ending *ending_of(sit_closure *self, sit_material material) {
    uint32_t known = self->ending_keys.count;
    ending *endings = with_room(self->endings, sizeof *endings, known + 1, &self->ending_capacity);
    if (!endings)
        return NULL;
    self->endings = endings;
    int32_t number = sit_part_map_add(&self->ending_keys, &(sit_part){.material = material});
    if (number == (int32_t)known)
        endings[number] = (ending){.whole = sit_part_plan_takes_whole(&self->plan, material)};
    return number == SIT_NO_PART ? NULL : &endings[number];
}

/* With the reading of one whole table, unless that is NULL. */
static price price_of_job(const sit_closure *self, sit_part_job job, sit_material *whole) {
    sit_part_plan plan = self->plan;
    plan.jobs = &job;
    plan.count = 1;
    plan.whole = whole;
    plan.whole_count = whole != NULL;
    sit_part_forecast forecast = sit_forecast_parts(&plan, 0, 1, self->threads);
    return (price){(float)forecast.seconds, (float)forecast.file_bytes,
                   (float)forecast.least_memory_bytes};
}

static sit_status price_part(sit_closure *self, const sit_part *part, graph_node *node,
                             sit_error *error) {
    if ((node->out_of_reach = !sit_material_has_parts(part->material)))
        return SIT_OK;
    unsigned metrics = sit_part_plan_metrics(&self->plan, part->material);
    unsigned found = 0;
    sit_status status = sit_part_files_find(self->files, part, metrics, &found, error);
    unsigned missing = metrics & ~found;
    if (status != SIT_OK || !missing)
        return status;
    ending *own = ending_of(self, part->material);
    if (!own)
        return out_of_memory(error);
    if (!own->priced[missing])
        own->prices[missing] = price_of_job(self, (sit_part_job){*part, .missing = missing}, NULL);
    own->priced[missing] = true;
    node->price = own->prices[missing];
    return SIT_OK;
}

static unsigned files_of(const sit_closure *self, sit_material material, node_kind kind) {
    unsigned all = sit_metrics_of(self->options.rules, material, self->plan.wanted | 1U << SIT_DTH);
    return all & (kind == DTH_TABLE ? 1U << SIT_DTH : ~(1U << SIT_DTH));
}

static sit_status price_tables(const sit_closure *self, const sit_part *key, graph_node *node,
                               sit_error *error) {
    int men = sit_material_men(key->material);
    if ((node->out_of_reach = men > SIT_MAX_TABLE_MEN) || men == 2)
        return SIT_OK;
    sit_job job = {key->material, files_of(self, key->material, kind_of(key))};
    sit_forecast forecast;
    sit_status status =
        sit_forecast_make(&self->options, &(sit_plan){&job, 1}, NULL, &forecast, error);
    node->price = (price){(float)forecast.total.seconds, (float)forecast.total.file_bytes,
                          (float)forecast.total.least_memory_bytes};
    sit_forecast_free(&forecast);
    return status;
}

/* `reader` is the part that first needs it. */
static void price_reading(const sit_closure *self, sit_material material, const sit_part *reader,
                          graph_node *node) {
    int men = sit_material_men(material);
    if (men == 2 || men > SIT_MAX_TABLE_MEN)
        return;
    sit_part_job job = {*reader, .missing = sit_part_plan_metrics(&self->plan, reader->material)};
    node->price = price_of_job(self, job, &material);
    price alone = price_of_job(self, job, NULL);
    node->price.seconds -= alone.seconds;
    node->price.least_memory_bytes -= alone.least_memory_bytes;
    node->price.bytes = 0;
}

static sit_status find_node(sit_closure *self, sit_part key, const sit_part *reader,
                            uint32_t *number, sit_error *error) {
    int32_t found = sit_part_map_find(&self->keys, &key);
    *number = found == SIT_NO_PART ? self->keys.count : (uint32_t)found;
    if (found != SIT_NO_PART)
        return SIT_OK;
    graph_node node = {0};
    sit_status status = SIT_OK;
    if (kind_of(&key) == READING)
        price_reading(self, key.material, reader, &node);
    else
        status = kind_of(&key) == PART ? price_part(self, &key, &node, error)
                                       : price_tables(self, &key, &node, error);
    if (status != SIT_OK)
        return status;
    size_t count = (size_t)*number + 1;
    graph_node *nodes = with_room(self->nodes, sizeof *nodes, count, &self->node_capacity);
    if (nodes)
        self->nodes = nodes;
    if (!nodes || !reserve(&self->met, count) || !reserve(&self->waiting, count) ||
        sit_part_map_add(&self->keys, &key) == SIT_NO_PART)
        return out_of_memory(error);
    nodes[*number] = node;
    return SIT_OK;
}

/* The node of a part, or one of the kind given if its ending is whole. */
static sit_status find_holder(sit_closure *self, const sit_part *given, node_kind if_whole,
                              const sit_part *reader, uint32_t *number, sit_error *error) {
    sit_part part = sit_part_canonical(given);
    const ending *own = ending_of(self, part.material);
    if (!own)
        return out_of_memory(error);
    return find_node(self, own->whole ? key_of(part.material, if_whole) : part, reader, number,
                     error);
}

sit_status sit_closure_node(sit_closure *closure, const sit_goal *goal, uint32_t *node,
                            sit_error *error) {
    node_kind kind = goal->needs_dth ? DTH_TABLE : TABLES;
    return goal->whole ? find_node(closure, key_of(goal->part.material, kind), NULL, node, error)
                       : find_holder(closure, &goal->part, kind, NULL, node, error);
}

static sit_status list_exits(sit_closure *self, const sit_part *part, bool is_missing,
                             uint32_t *edges, int *count, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
        sit_part_exit exits[SIT_MAX_PART_EXITS];
        int exit_count = sit_part_exits(part, mover, exits);
        for (int i = 0; i < exit_count && status == SIT_OK; i++)
            status = find_holder(self, &exits[i].after, is_missing ? READING : TABLES, part,
                                 &edges[(*count)++], error);
    }
    return status;
}

/* As sit_plan_make() has them. */
static sit_status list_dependencies(sit_closure *self, sit_material material, node_kind kind,
                                    uint32_t *edges, int *count, sit_error *error) {
    sit_status status = SIT_OK;
    if (kind != TABLES)
        status = find_node(self, key_of(material, TABLES), NULL, &edges[(*count)++], error);
    else if (sit_metrics_of(self->options.rules, material, self->plan.wanted) >> SIT_DTH & 1)
        status = find_node(self, key_of(material, DTH_TABLE), NULL, &edges[(*count)++], error);
    if (kind == READING || !files_of(self, material, kind))
        return status;
    sit_material next[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(material, next); i-- > 0 && status == SIT_OK;)
        status = find_node(self, key_of(next[i], kind), NULL, &edges[(*count)++], error);
    return status;
}

static sit_status expand(sit_closure *self, uint32_t number, sit_error *error) {
    if (!reserve(&self->edges, self->edges.count + MOST_EDGES))
        return out_of_memory(error);
    uint32_t *edges = self->edges.items + self->edges.count;
    sit_part key = self->keys.parts[number];
    int count = 0;
    sit_status status =
        kind_of(&key) == PART
            ? list_exits(self, &key, self->nodes[number].price.seconds > 0, edges, &count, error)
            : list_dependencies(self, key.material, kind_of(&key), edges, &count, error);
    if (status != SIT_OK)
        return status;
    graph_node *node = &self->nodes[number];
    node->first_edge = (uint32_t)self->edges.count;
    node->edges = (uint8_t)count;
    node->expanded = true;
    self->edges.count += (size_t)count;
    return SIT_OK;
}

bool sit_closure_has_node(const sit_closure *closure, const sit_goal *goal, uint32_t *node) {
    sit_part key = sit_part_canonical(&goal->part);
    int32_t own = sit_part_map_find(&closure->ending_keys, &(sit_part){.material = key.material});
    if (goal->whole || (own != SIT_NO_PART && closure->endings[own].whole))
        key = key_of(key.material, goal->needs_dth ? DTH_TABLE : TABLES);
    int32_t found = sit_part_map_find(&closure->keys, &key);
    if (found != SIT_NO_PART)
        *node = (uint32_t)found;
    return found != SIT_NO_PART;
}

void sit_closure_weigh(sit_closure *closure, uint32_t node, uint32_t plies) {
    closure->nodes[node].plies += plies;
}

size_t sit_closure_size(const sit_closure *closure) { return closure->keys.count; }

const sit_bill *sit_closure_begin(sit_closure *closure) {
    closure->walk++;
    closure->met.count = closure->waiting.count = 0;
    closure->bill = (sit_bill){0};
    return &closure->bill;
}

void sit_closure_enter(sit_closure *closure, uint32_t node) {
    graph_node *own = &closure->nodes[node];
    if (own->taken || own->walk == closure->walk)
        return;
    own->walk = closure->walk;
    closure->met.items[closure->met.count++] = node;
    if (!own->out_of_reach)
        closure->waiting.items[closure->waiting.count++] = node;
    sit_bill *bill = &closure->bill;
    node_kind kind = kind_of(&closure->keys.parts[node]);
    sit_cost *cost = kind == PART || kind == READING ? &bill->parts : &bill->tables;
    cost->seconds += own->price.seconds;
    cost->bytes += own->price.bytes;
    float *memory = kind == PART      ? &bill->memory.parts
                    : kind == READING ? &bill->memory.readings
                                      : &bill->memory.tables;
    if (own->price.least_memory_bytes > *memory)
        *memory = own->price.least_memory_bytes;
    bill->out_of_reach |= own->out_of_reach;
    bill->plies += own->plies;
    bill->nodes++;
}

bool sit_closure_is_complete(const sit_closure *closure) { return !closure->waiting.count; }

/* Depth first, with pawn moves before captures, so that promotions and their dear parts come early.
 */
sit_status sit_closure_expand(sit_closure *closure, sit_error *error) {
    uint32_t number = closure->waiting.items[--closure->waiting.count];
    sit_status status = closure->nodes[number].expanded ? SIT_OK : expand(closure, number, error);
    const graph_node *node = &closure->nodes[number];
    for (int i = 0; i < node->edges; i++)
        sit_closure_enter(closure, closure->edges.items[node->first_edge + (uint32_t)i]);
    return status;
}

void sit_closure_take(sit_closure *closure, size_t nodes) {
    for (size_t i = 0; i < nodes; i++)
        closure->nodes[closure->met.items[i]].taken = true;
}

bool sit_closure_is_taken(const sit_closure *closure, uint32_t node) {
    return closure->nodes[node].taken;
}

void sit_closure_start_run(sit_closure *closure) {
    for (uint32_t i = 0; i < closure->keys.count; i++)
        closure->nodes[i].taken &= kind_of(&closure->keys.parts[i]) != READING;
}
