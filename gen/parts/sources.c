#include "gen/parts/sources.h"

#include "gen/parts/needs.h"
#include "gen/parts/part_map.h"
#include "gen/parts/turning.h"

#include <stdlib.h>

/* Some scores of a part. The others of the same part are chained to them. */
typedef struct source {
    struct source *next;
    sit_need what;
    bool is_whole; /* they come straight from a whole table */
    bool is_held;
    sit_part_scores scores;
    uint64_t bytes;
    size_t needed_until; /* one past the last task that needs them */
    size_t used_at;      /* the latest load that asked for them */
} source;

struct sit_part_sources {
    sit_source_options options;
    sit_part_map parts;
    source **of_part; /* by its number */
    size_t capacity, count;
    source **held;
    size_t held_count;
    uint64_t held_bytes;
    size_t next_task, loads;
    /* Room for the lists of one load. */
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

static sit_need turned(sit_need need, int turn) {
    need.part = sit_part_turned(&need.part, turn);
    need.side = turn & SIT_TURN_COLORS ? sit_opponent(need.side) : need.side;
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
                    .is_whole = !sit_part_canonical_turn(&need->part) &&
                                sit_part_plan_is_whole(self->options.plan, need->part.material)};
    self->count++;
    return self->of_part[number] = own;
}

static bool note_need(sit_part_sources *self, const sit_need *need, size_t task) {
    source *own = source_of(self, need);
    if (!own && !(own = add_source(self, need)))
        return false;
    own->needed_until = task + 1;
    int turn = sit_part_canonical_turn(&need->part);
    sit_need canonical = turn ? turned(*need, turn) : *need;
    return !turn || note_need(self, &canonical, task);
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
    for (size_t task = 0; task < options->task_count; task++)
        if (!note_needs(self, task))
            return out_of_memory(error);
    self->held = malloc((self->count + 1) * sizeof(source *));
    self->to_read = malloc((self->count + 1) * sizeof(sit_part_scores *));
    self->turnings = malloc((self->count + 1) * sizeof *self->turnings);
    return self->held && self->to_read && self->turnings ? SIT_OK : out_of_memory(error);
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
    free(sources->held);
    free(sources->to_read);
    free(sources->turnings);
    free(sources);
}

static void hold(sit_part_sources *self, source *own) {
    own->used_at = self->loads;
    own->is_held = true;
    self->held[self->held_count++] = own;
}

static sit_status hold_empty(sit_part_sources *self, source *own, sit_error *error) {
    hold(self, own);
    sit_status status = sit_part_scores_open(&own->scores, &own->what.part, own->what.side, error);
    own->scores.room = self->options.room;
    return status;
}

static void weigh(sit_part_sources *self, source *own) {
    self->held_bytes += own->bytes = sit_part_scores_bytes(&own->scores);
}

static void let_go(sit_part_sources *self, source *own) {
    sit_part_scores_close(&own->scores);
    own->is_held = false;
    self->held_bytes -= own->bytes;
}

static sit_source table_of(const sit_need *need) {
    return (sit_source){need->part.material, need->side, need->metric, need->treatment};
}

/* A reading costs much the same for one part as for many, so it takes in those that later tasks
 * will want from the table, the soonest first. */
static sit_status read_whole(sit_part_sources *self, source *wanted, sit_error *error) {
    sit_source table = table_of(&wanted->what);
    sit_status status = hold_empty(self, wanted, error);
    size_t most = (size_t)SIT_GROUPS_A_READING * SIT_GROUP_SLICES / wanted->scores.index.slices;
    size_t count = 0;
    self->to_read[count++] = &wanted->scores;
    for (uint32_t i = 0; i < self->parts.count && count < most; i++)
        for (source *own = self->of_part[i]; own && own->is_whole && status == SIT_OK;
             own = own->next)
            if (!own->is_held && own->needed_until > self->next_task &&
                sit_source_equal(table_of(&own->what), table)) {
                status = hold_empty(self, own, error);
                self->to_read[count++] = &own->scores;
            }
    return status == SIT_OK
               ? sit_read_from_whole(&self->options.whole, table, self->to_read, count, error)
               : status;
}

/* Has the source held, though it may still wait to be read or turned. */
static sit_status ask_for(sit_part_sources *self, source *own, sit_error *error) {
    own->used_at = self->loads;
    if (own->is_held)
        return SIT_OK;
    if (own->is_whole)
        return read_whole(self, own, error);
    sit_status status = hold_empty(self, own, error);
    int turn = sit_part_canonical_turn(&own->what.part);
    if (status != SIT_OK || !turn)
        return status;
    sit_need canonical = turned(own->what, turn);
    source *original = source_of(self, &canonical);
    self->turnings[self->turning_count++] = (sit_turning){&original->scores, turn, &own->scores};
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
        if (!own->is_whole && filed_as(&own->what) == metric &&
            !sit_part_canonical_turn(&own->what.part))
            self->to_read[count++] = &own->scores;
    }
    return count ? sit_part_files_read(self->options.files, metric, self->to_read, count, error)
                 : SIT_OK;
}

sit_status sit_part_sources_load(sit_part_sources *sources, sit_metric solved,
                                 sit_batch_part *parts, size_t count, sit_error *error) {
    const sit_whole_reader *whole = &sources->options.whole;
    size_t first_new = sources->held_count;
    sources->loads++;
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
        status = sit_turn_scores(whole->kernels, whole->pool, sources->turnings,
                                 sources->turning_count, error);
    for (size_t i = first_new; i < sources->held_count && status == SIT_OK; i++)
        weigh(sources, sources->held[i]);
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
    weigh(sources, own);
}

/* The most worth keeping first. Those from whole tables are the dearest to have again. */
static int compare_worth(const void *first, const void *second) {
    const source *a = *(source *const *)first;
    const source *b = *(source *const *)second;
    if (a->is_whole != b->is_whole)
        return b->is_whole - a->is_whole;
    return (a->used_at < b->used_at) - (a->used_at > b->used_at);
}

void sit_part_sources_trim(sit_part_sources *sources, size_t next_task, uint64_t most_bytes) {
    sources->next_task = next_task;
    size_t kept = 0;
    for (size_t i = 0; i < sources->held_count; i++)
        if (sources->held[i]->needed_until > next_task)
            sources->held[kept++] = sources->held[i];
        else
            let_go(sources, sources->held[i]);
    if (sources->held_bytes > most_bytes)
        qsort(sources->held, kept, sizeof(source *), compare_worth);
    while (sources->held_bytes > most_bytes)
        let_go(sources, sources->held[--kept]);
    sources->held_count = kept;
}
