#include "gen/parts/sources.h"

#include "gen/parts/part_map.h"
#include "gen/parts/sides.h"
#include "gen/parts/turning.h"

#include <stdlib.h>

/* Some scores of a part. The others of the same part are chained to them. */
typedef struct source {
    struct source *next;
    sit_need what;
    bool is_swapped;         /* the canonical part has the colours swapped */
    struct source *original; /* that part's scores, if these are held and come from them */
    bool is_whole;           /* their ending has a whole table */
    bool is_needed;          /* by a task itself, and not only as the original of others */
    bool is_left;            /* by their file, when that was last asked: they are restored */
    bool is_held;
    bool is_ready; /* held, and filled */
    sit_part_scores scores;
    uint64_t bytes;
    uint32_t next_use; /* in `uses`, or 0 for none; it may be of a task that is done */
    uint32_t due;      /* the task of that use */
} source;

/* A task that needs a source, and the source's next use. */
typedef struct {
    uint32_t task, next;
} use;

#define NEVER UINT32_MAX

struct sit_part_sources {
    sit_source_options options;
    sit_part_map parts;
    source **of_part; /* by its number */
    size_t capacity, count;
    use *uses; /* from 1 on */
    size_t use_capacity, use_count;
    source **held;
    size_t held_count, read_count; /* before the second, no scores wait for a file */
    size_t next_task;
    /* Room for lists of sources. These and `held` have so many places. */
    size_t list_capacity;
    source **wanted;
    sit_part_scores **to_read;
    sit_turning *turnings;
};

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

static bool same_values(const sit_need *a, const sit_need *b) {
    return a->metric == b->metric && a->treatment == b->treatment;
}

/* NULL if no task needs them. */
static source *source_of(const sit_part_sources *self, const sit_need *need) {
    int32_t number = sit_part_map_find(&self->parts, &need->part);
    source *own = number == SIT_NO_PART ? NULL : self->of_part[number];
    while (own && !(own->what.side == need->side && same_values(&own->what, need)))
        own = own->next;
    return own;
}

static sit_need swapped(sit_need need) {
    need.part = sit_part_turned(&need.part, SIT_TURN_COLORS);
    need.side = sit_opponent(need.side);
    return need;
}

static bool grow_lists(sit_part_sources *self) {
    size_t capacity = 2 * self->list_capacity + 64;
    source **held = realloc(self->held, capacity * sizeof(source *));
    if (!held)
        return false;
    self->held = held;
    free(self->wanted);
    free(self->to_read);
    free(self->turnings);
    self->wanted = malloc(capacity * sizeof(source *));
    self->to_read = malloc(capacity * sizeof(sit_part_scores *));
    self->turnings = malloc(capacity * sizeof *self->turnings);
    self->list_capacity = capacity;
    return self->wanted && self->to_read && self->turnings;
}

/* NULL if memory is short. */
static source *add_source(sit_part_sources *self, const sit_need *need) {
    if (self->count == self->list_capacity && !grow_lists(self))
        return NULL;
    size_t known = self->parts.count;
    if (known == self->capacity) {
        source **of_part = realloc(self->of_part, (2 * known + 64) * sizeof(source *));
        if (!of_part)
            return NULL;
        self->of_part = of_part;
        self->capacity = 2 * known + 64;
    }
    self->of_part[known] = NULL;
    int32_t number = sit_part_map_add(&self->parts, &need->part);
    source *own = number == SIT_NO_PART ? NULL : malloc(sizeof *own);
    if (!own)
        return NULL;
    *own = (source){.next = self->of_part[number],
                    .what = *need,
                    .is_swapped = sit_part_canonical_turn(&need->part),
                    .due = NEVER};
    own->is_whole = sit_part_plan_is_whole(self->options.plan, need->part.material);
    self->count++;
    return self->of_part[number] = own;
}

/* Another run may make a part at any time, so this is asked again whenever they are wanted. */
static sit_status ask_if_left(const sit_part_sources *self, source *own, sit_error *error) {
    const sit_need *what = &own->what;
    return own->is_whole || own->is_swapped || what->metric != SIT_DTM
               ? SIT_OK
               : sit_part_files_leave(self->options.files, &what->part, SIT_DTM, what->side,
                                      &own->is_left, error);
}

/* A part's exits with one side to move, and the scores that restoring that side takes. */
typedef struct {
    sit_batch_part part;
    sit_scored_exit exits[SIT_MAX_PART_EXITS];
    sit_need needs[SIT_MAX_NEEDS];
    int count;
} restoration;

static void list_restoration(const sit_part_sources *self, const source *own, restoration *list) {
    list->part = (sit_batch_part){.index = sit_part_index_of(&own->what.part),
                                  .exits = {list->exits, list->exits}};
    list->count =
        sit_list_side_needs(self->options.whole.rules, &list->part, own->what.side, list->needs);
}

static sit_status expect_restoration(sit_part_sources *self, const source *own, size_t task,
                                     sit_error *error) {
    restoration list;
    list_restoration(self, own, &list);
    sit_status status = SIT_OK;
    for (int i = 0; i < list.count && status == SIT_OK; i++)
        status = sit_part_sources_expect(self, &list.needs[i], task, error);
    return status;
}

static sit_status expect(sit_part_sources *sources, const sit_need *need, size_t task,
                         sit_error *error) {
    source *own = source_of(sources, need);
    sit_status status = SIT_OK;
    if (!own)
        status = (own = add_source(sources, need)) ? ask_if_left(sources, own, error)
                                                   : out_of_memory(error);
    if (status != SIT_OK || own->due == task)
        return status;
    if (sources->use_count + 1 >= sources->use_capacity) {
        use *uses = realloc(sources->uses, (2 * sources->use_count + 64) * sizeof *uses);
        if (!uses)
            return out_of_memory(error);
        sources->uses = uses;
        sources->use_capacity = 2 * sources->use_count + 64;
    }
    sources->uses[++sources->use_count] = (use){(uint32_t)task, own->next_use};
    own->next_use = (uint32_t)sources->use_count;
    own->due = (uint32_t)task;
    if (own->is_left)
        return expect_restoration(sources, own, task, error);
    sit_need canonical = own->is_swapped ? swapped(*need) : *need;
    return own->is_swapped ? expect(sources, &canonical, task, error) : SIT_OK;
}

sit_status sit_part_sources_expect(sit_part_sources *sources, const sit_need *need, size_t task,
                                   sit_error *error) {
    sit_status status = expect(sources, need, task, error);
    if (status == SIT_OK)
        source_of(sources, need)->is_needed = true;
    return status;
}

/* Brings `due` up to date, and returns it. */
static uint32_t due_at(const sit_part_sources *self, source *own) {
    while (own->due < self->next_task) {
        own->next_use = self->uses[own->next_use].next;
        own->due = own->next_use ? self->uses[own->next_use].task : NEVER;
    }
    return own->due;
}

sit_part_sources *sit_part_sources_new(const sit_source_options *options) {
    sit_part_sources *self = calloc(1, sizeof *self);
    if (self)
        self->options = *options;
    return self;
}

void sit_part_sources_close(sit_part_sources *sources) {
    if (!sources)
        return;
    for (uint32_t i = 0; i < sources->parts.count; i++)
        for (source *own; (own = sources->of_part[i]); free(own)) {
            sources->of_part[i] = own->next;
            sit_part_scores_close(&own->scores);
        }
    sit_part_map_free(&sources->parts);
    free(sources->of_part);
    free(sources->uses);
    free(sources->held);
    free(sources->wanted);
    free(sources->to_read);
    free(sources->turnings);
    free(sources);
}

static void hold(sit_part_sources *self, source *own) {
    own->is_held = true;
    self->held[self->held_count++] = own;
}

static sit_status hold_empty(sit_part_sources *self, source *own, sit_error *error) {
    hold(self, own);
    return sit_part_scores_open(&own->scores, self->options.whole.room, &own->what.part,
                                own->what.side, own->what.metric, error);
}

static void let_go(source *own) {
    sit_part_scores_close(&own->scores);
    own->is_held = own->is_ready = false;
    own->original = NULL;
}

/* The most worth keeping first: those from whole tables, which are the dearest to have again, and
 * then the soonest due. */
static int compare_worth(const void *first, const void *second) {
    const source *a = *(source *const *)first;
    const source *b = *(source *const *)second;
    if (a->is_whole != b->is_whole)
        return b->is_whole - a->is_whole;
    return (a->due > b->due) - (a->due < b->due);
}

/* Reading a table of over five men again would cost far more than keeping its scores on disk. */
static bool stays(const sit_part_sources *self, const source *own) {
    return self->options.keeps_all ||
           (own->is_whole && sit_material_men(own->what.part.material) > SIT_WHOLE_MEN);
}

static sit_source table_of(const sit_need *need) {
    sit_material material = need->part.material;
    return (sit_source){sit_material_canonical(material),
                        sit_material_is_canonical(material) ? need->side : sit_opponent(need->side),
                        need->metric, need->treatment};
}

static bool are_read_together(const sit_need *a, const sit_need *b) {
    return a->side == b->side && same_values(a, b) &&
           sit_material_equal(a->part.material, b->part.material);
}

/* A reading costs much the same for one part as for many, so it takes in those that later tasks
 * will want from the table, the soonest first. */
static sit_status read_whole(sit_part_sources *self, source *wanted, sit_error *error) {
    sit_status status = hold_empty(self, wanted, error);
    size_t later = 0;
    for (uint32_t i = 0; i < self->parts.count; i++)
        for (source *own = self->of_part[i]; own; own = own->next)
            if (own->is_needed && !own->is_held && are_read_together(&own->what, &wanted->what) &&
                due_at(self, own) != NEVER)
                self->wanted[later++] = own;
    if (!stays(self, wanted)) {
        /* Most of the room is left for what is needed now. */
        int64_t groups = self->options.whole.room->free_bytes / 8 / SIT_GROUP_POSITIONS;
        groups = groups < SIT_GROUPS_A_READING ? groups : SIT_GROUPS_A_READING;
        size_t most =
            groups > 0 ? (size_t)groups * SIT_GROUP_SLICES / wanted->scores.index.slices : 0;
        qsort(self->wanted, later, sizeof(source *), compare_worth);
        later = later < most ? later : most - (most > 0);
    }
    size_t count = 0;
    self->to_read[count++] = &wanted->scores;
    for (size_t i = 0; i < later && status == SIT_OK; i++) {
        status = hold_empty(self, self->wanted[i], error);
        self->to_read[count++] = &self->wanted[i]->scores;
    }
    return status == SIT_OK ? sit_read_from_whole(&self->options.whole, table_of(&wanted->what),
                                                  self->to_read, count, error)
                            : status;
}

/* Has the scores held, though they may still wait to be read, restored or turned. */
static sit_status ask_for(sit_part_sources *self, const sit_need *need, source **found,
                          sit_error *error) {
    source *own = source_of(self, need);
    if (!(*found = own ? own : (own = add_source(self, need))))
        return out_of_memory(error);
    if (own->is_held)
        return SIT_OK;
    sit_need canonical = swapped(own->what);
    const source *original = own->is_swapped ? source_of(self, &canonical) : NULL;
    if (own->is_whole && !(original && original->is_held))
        return read_whole(self, own, error);
    sit_status status = hold_empty(self, own, error);
    if (status != SIT_OK || !own->is_swapped)
        return status == SIT_OK ? ask_if_left(self, own, error) : status;
    return ask_for(self, &canonical, &own->original, error);
}

sit_status sit_part_sources_ask(sit_part_sources *sources, const sit_need *need, sit_error *error) {
    source *own = NULL;
    sit_status status = ask_for(sources, need, &own, error);
    if (status == SIT_OK)
        *need->place = &own->scores;
    return status;
}

static void set_ready(source *own) {
    own->is_ready = true;
    own->bytes = sit_part_scores_bytes(&own->scores);
}

/* The metric under which the files of parts give these scores. */
static sit_metric filed_as(const sit_need *need) {
    return need->treatment == SIT_AT_CLOCK ? SIT_DTH : need->metric;
}

static bool waits_for_file(const source *own) {
    return !own->is_ready && !own->is_whole && !own->is_swapped && !own->is_left;
}

/* Afterwards only restoring and turning are left to do. */
static sit_status read_filed(sit_part_sources *self, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        size_t count = 0;
        for (size_t i = self->read_count; i < self->held_count; i++)
            if (waits_for_file(self->held[i]) && filed_as(&self->held[i]->what) == metric)
                self->to_read[count++] = &self->held[i]->scores;
        if (count)
            status = sit_part_files_read(self->options.files, metric, self->to_read, count, error);
    }
    for (; status == SIT_OK && self->read_count < self->held_count; self->read_count++) {
        source *own = self->held[self->read_count];
        if ((own->is_whole && !own->original) || waits_for_file(own))
            set_ready(own);
    }
    return status;
}

/* Of those held from `first` on, it keeps only what is dear to have again. */
static void let_go_since(sit_part_sources *self, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < self->held_count; i++)
        if (self->held[i]->is_whole && !self->held[i]->original)
            self->held[kept++] = self->held[i];
        else
            let_go(self->held[i]);
    self->held_count = self->read_count = kept;
}

static sit_status complete(sit_part_sources *self, source *own, sit_error *error);

static sit_status restore(sit_part_sources *self, source *own, sit_error *error) {
    const sit_whole_reader *whole = &self->options.whole;
    size_t first = self->held_count;
    restoration list;
    list_restoration(self, own, &list);
    sit_status status = SIT_OK;
    for (int i = 0; i < list.count && status == SIT_OK; i++)
        status = sit_part_sources_ask(self, &list.needs[i], error);
    if (status == SIT_OK)
        status = read_filed(self, error);
    for (int i = 0; i < list.count && status == SIT_OK; i++)
        status = complete(self, source_of(self, &list.needs[i]), error);
    const sit_weighing how = {whole->rules, whole->room->kernels, SIT_DTM, &list.part,
                              list.part.own_dtm[!own->what.side]};
    if (status == SIT_OK)
        status = sit_restore_side(whole->pool, &how, &own->scores, error);
    let_go_since(self, first);
    return status;
}

/* What waited for a file has been read. */
static sit_status complete(sit_part_sources *self, source *own, sit_error *error) {
    if (own->is_ready)
        return SIT_OK;
    sit_status status =
        own->is_swapped ? complete(self, own->original, error) : restore(self, own, error);
    if (status == SIT_OK && own->is_swapped)
        status = sit_turn_scores(self->options.whole.pool,
                                 &(sit_turning){&own->original->scores, &own->scores}, 1, error);
    if (status == SIT_OK)
        set_ready(own);
    return status;
}

/* The turnings are done together, as most are of tiny parts. */
sit_status sit_part_sources_load(sit_part_sources *sources, sit_error *error) {
    size_t first = sources->read_count;
    sit_status status = read_filed(sources, error);
    for (size_t i = first; i < sources->held_count && status == SIT_OK; i++)
        if (!sources->held[i]->is_swapped)
            status = complete(sources, sources->held[i], error);
    size_t count = 0;
    for (size_t i = first; i < sources->held_count && status == SIT_OK; i++) {
        source *own = sources->held[i];
        if (own->is_ready)
            continue;
        sources->wanted[count] = own;
        sources->turnings[count++] = (sit_turning){&own->original->scores, &own->scores};
    }
    if (count)
        status = sit_turn_scores(sources->options.whole.pool, sources->turnings, count, error);
    while (count)
        set_ready(sources->wanted[--count]);
    return status;
}

/* The source that solving a part for the metric gives, if a task needs it. */
static source *source_of_solve(const sit_part_sources *self, sit_metric solved,
                               const sit_part *part, sit_color side) {
    sit_need what = {*part, side, solved, SIT_AS_FILED, NULL};
    if (solved == SIT_DTH) {
        what.metric = sit_running_metric(self->options.whole.rules, part->material);
        what.treatment = SIT_AT_CLOCK;
    }
    return source_of(self, &what);
}

bool sit_part_sources_want(const sit_part_sources *sources, sit_metric solved, const sit_part *part,
                           sit_color side) {
    return source_of_solve(sources, solved, part, side) != NULL;
}

void sit_part_sources_offer(sit_part_sources *sources, sit_metric solved, sit_part_scores *scores) {
    source *own = source_of_solve(sources, solved, &scores->index.part, scores->side);
    if (!own || own->is_held)
        return;
    hold(sources, own);
    own->scores = *scores;
    *scores = (sit_part_scores){0};
    set_ready(own);
}

void sit_part_sources_trim(sit_part_sources *sources, size_t next_task, size_t spared_until,
                           uint64_t most_bytes) {
    sources->next_task = next_task;
    size_t spared = 0;
    size_t others = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < sources->held_count; i++) {
        source *own = sources->held[i];
        if (due_at(sources, own) == NEVER) {
            let_go(own);
        } else if (own->due < spared_until || stays(sources, own)) {
            sources->held[spared++] = own;
        } else {
            sources->wanted[others++] = own;
            bytes += own->bytes;
        }
    }
    if (bytes > most_bytes)
        qsort(sources->wanted, others, sizeof(source *), compare_worth);
    sources->held_count = spared;
    for (size_t i = 0; i < others; i++) {
        source *own = sources->wanted[i];
        if (own->bytes > most_bytes) {
            let_go(own);
            continue;
        }
        most_bytes -= own->bytes;
        sources->held[sources->held_count++] = own;
    }
    sources->read_count = sources->held_count;
}
