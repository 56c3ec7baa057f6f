#include "gen/parts/sources.h"

#include "gen/parts/needs.h"
#include "gen/parts/part_map.h"
#include "gen/parts/turning.h"

#include <stdlib.h>

/* Some scores of a part. The others of the same part are chained to them. */
typedef struct source {
    struct source *next;
    sit_need what;
    bool is_swapped; /* they come from those with the colours swapped */
    bool is_whole;   /* they come straight from a whole table */
    bool is_held;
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
    size_t held_count;
    size_t next_task;
    /* Room for the lists of one load. */
    source **wanted;
    sit_part_scores **to_read;
    sit_turning *turnings;
    size_t turning_count;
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

/* NULL if memory is short. */
static source *add_source(sit_part_sources *self, const sit_need *need) {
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
    own->is_whole =
        !own->is_swapped && sit_part_plan_is_whole(self->options.plan, need->part.material);
    self->count++;
    return self->of_part[number] = own;
}

/* Tasks are noted from the last to the first. */
static bool note_need(sit_part_sources *self, const sit_need *need, size_t task) {
    source *own = source_of(self, need);
    if (!own && !(own = add_source(self, need)))
        return false;
    if (self->use_count + 1 >= self->use_capacity) {
        use *uses = realloc(self->uses, (2 * self->use_count + 64) * sizeof *uses);
        if (!uses)
            return false;
        self->uses = uses;
        self->use_capacity = 2 * self->use_count + 64;
    }
    self->uses[++self->use_count] = (use){(uint32_t)task, own->next_use};
    own->next_use = (uint32_t)self->use_count;
    own->due = (uint32_t)task;
    sit_need canonical = own->is_swapped ? swapped(*need) : *need;
    return !own->is_swapped || note_need(self, &canonical, task);
}

/* Brings `due` up to date, and returns it. */
static uint32_t due_at(const sit_part_sources *self, source *own) {
    while (own->due < self->next_task) {
        own->next_use = self->uses[own->next_use].next;
        own->due = own->next_use ? self->uses[own->next_use].task : NEVER;
    }
    return own->due;
}

static bool note_needs(sit_part_sources *self, size_t number) {
    const sit_part_task *task = &self->options.tasks[number];
    sit_scored_exit exits[2][SIT_MAX_PART_EXITS];
    sit_batch_part part = {.index = sit_part_index_of(&task->job->part),
                           .exits = {exits[0], exits[1]}};
    sit_need needs[SIT_MAX_NEEDS];
    for (int i = sit_list_needs(self->options.whole.rules, task->solved, &part, needs); i-- > 0;)
        if (!note_need(self, &needs[i], number))
            return false;
    return true;
}

sit_status sit_part_sources_open(const sit_source_options *options, sit_part_sources **sources,
                                 sit_error *error) {
    sit_part_sources *self = *sources = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->options = *options;
    for (size_t task = options->task_count; task-- > 0;)
        if (!note_needs(self, task))
            return out_of_memory(error);
    self->held = malloc((self->count + 1) * sizeof(source *));
    self->wanted = malloc((self->count + 1) * sizeof(source *));
    self->to_read = malloc((self->count + 1) * sizeof(sit_part_scores *));
    self->turnings = malloc((self->count + 1) * sizeof *self->turnings);
    return self->held && self->wanted && self->to_read && self->turnings ? SIT_OK
                                                                         : out_of_memory(error);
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
                                own->what.side, error);
}

static void let_go(source *own) {
    sit_part_scores_close(&own->scores);
    own->is_held = false;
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

static sit_source table_of(const sit_need *need) {
    return (sit_source){need->part.material, need->side, need->metric, need->treatment};
}

/* A reading costs much the same for one part as for many, so it takes in those that later tasks
 * will want from the table, the soonest first. */
static sit_status read_whole(sit_part_sources *self, source *wanted, sit_error *error) {
    sit_source table = table_of(&wanted->what);
    sit_status status = hold_empty(self, wanted, error);
    size_t later = 0;
    for (uint32_t i = 0; i < self->parts.count; i++)
        for (source *own = self->of_part[i]; own; own = own->next)
            if (own->is_whole && !own->is_held && sit_source_equal(table_of(&own->what), table) &&
                due_at(self, own) != NEVER)
                self->wanted[later++] = own;
    qsort(self->wanted, later, sizeof(source *), compare_worth);
    /* Most of the room is left for what is needed now. */
    int64_t groups = self->options.whole.room->free_bytes / 8 / SIT_GROUP_POSITIONS;
    groups = groups < self->options.whole.most_groups ? groups : self->options.whole.most_groups;
    size_t most = groups > 0 ? (size_t)groups * SIT_GROUP_SLICES / wanted->scores.index.slices : 0;
    size_t count = 0;
    self->to_read[count++] = &wanted->scores;
    for (size_t i = 0; i < later && count < most && status == SIT_OK; i++) {
        status = hold_empty(self, self->wanted[i], error);
        self->to_read[count++] = &self->wanted[i]->scores;
    }
    return status == SIT_OK
               ? sit_read_from_whole(&self->options.whole, table, self->to_read, count, error)
               : status;
}

/* Has the source held, though it may still wait to be read or turned. */
static sit_status ask_for(sit_part_sources *self, source *own, sit_error *error) {
    if (own->is_held)
        return SIT_OK;
    if (own->is_whole)
        return read_whole(self, own, error);
    sit_status status = hold_empty(self, own, error);
    if (status != SIT_OK || !own->is_swapped)
        return status;
    sit_need canonical = swapped(own->what);
    source *original = source_of(self, &canonical);
    self->turnings[self->turning_count++] = (sit_turning){&original->scores, &own->scores};
    return ask_for(self, original, error);
}

/* The metric under which the files of parts give these scores. */
static sit_metric filed_as(const sit_need *need) {
    return need->treatment == SIT_AT_CLOCK ? SIT_DTH : need->metric;
}

static sit_status read_filed(sit_part_sources *self, size_t first_new, sit_metric metric,
                             sit_error *error) {
    size_t count = 0;
    for (size_t i = first_new; i < self->held_count; i++) {
        source *own = self->held[i];
        if (!own->is_whole && !own->is_swapped && filed_as(&own->what) == metric)
            self->to_read[count++] = &own->scores;
    }
    return count ? sit_part_files_read(self->options.files, metric, self->to_read, count, error)
                 : SIT_OK;
}

sit_status sit_part_sources_load(sit_part_sources *sources, sit_metric solved,
                                 sit_batch_part *parts, size_t count, sit_error *error) {
    const sit_whole_reader *whole = &sources->options.whole;
    size_t first_new = sources->held_count;
    sources->turning_count = 0;
    sit_status status = SIT_OK;
    for (sit_batch_part *part = parts; part < parts + count; part++) {
        sit_need needs[SIT_MAX_NEEDS];
        for (int i = sit_list_needs(whole->rules, solved, part, needs);
             i-- > 0 && status == SIT_OK;) {
            source *own = source_of(sources, &needs[i]);
            *needs[i].place = &own->scores;
            status = ask_for(sources, own, error);
        }
    }
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        status = read_filed(sources, first_new, metric, error);
    if (status == SIT_OK && sources->turning_count)
        status = sit_turn_scores(whole->pool, sources->turnings, sources->turning_count, error);
    for (size_t i = first_new; i < sources->held_count && status == SIT_OK; i++)
        sources->held[i]->bytes = sit_part_scores_bytes(&sources->held[i]->scores);
    return status;
}

void sit_part_sources_offer(sit_part_sources *sources, sit_metric solved, sit_part_scores *scores) {
    sit_need what = {scores->index.part, scores->side, solved, SIT_AS_FILED, NULL};
    if (solved == SIT_DTH) {
        what.metric = sit_running_metric(sources->options.whole.rules, what.part.material);
        what.treatment = SIT_AT_CLOCK;
    }
    source *own = source_of(sources, &what);
    if (!own || own->is_held)
        return;
    hold(sources, own);
    own->scores = *scores;
    *scores = (sit_part_scores){0};
    own->bytes = sit_part_scores_bytes(&own->scores);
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
        } else if (own->due < spared_until) {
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
}
