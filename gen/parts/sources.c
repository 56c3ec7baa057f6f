#include "gen/parts/sources.h"

#include "gen/parts/part_map.h"
#include "gen/parts/turning.h"

#include <stdlib.h>

/* A part with one side to move. */
typedef struct {
    sit_part_scores *scores; /* NULL unless it is held */
    uint64_t bytes;
    uint32_t needed_until; /* one past the last job that needs it */
    uint32_t used_at;      /* the latest load that asked for it */
    bool is_whole;         /* it comes from a whole table */
} source;

struct sit_part_sources {
    const sit_part_plan *plan;
    sit_part_files *files;
    sit_whole_reader reader;
    sit_score_room *room;
    sit_part_map parts;
    source *all; /* twice a part's number, plus the side */
    size_t capacity;
    source **held;
    size_t held_count;
    uint64_t held_bytes;
    size_t next_job;
    uint32_t loads;
    /* What the load in hand has yet to fill, by where it comes from. */
    sit_part_scores **filed, **whole;
    sit_turning *turnings;
    size_t filed_count, turning_count;
};

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

static sit_color side_turned(sit_color side, int turn) {
    return turn & SIT_TURN_COLORS ? sit_opponent(side) : side;
}

/* NULL if no job needs the part. */
static source *source_of(const sit_part_sources *self, const sit_part *part, sit_color side) {
    int32_t number = sit_part_map_find(&self->parts, part);
    return number == SIT_NO_PART ? NULL : &self->all[2 * (size_t)number + side];
}

static const sit_part *part_of(const sit_part_sources *self, const source *own) {
    return &self->parts.parts[(own - self->all) / 2];
}

static sit_color side_of(const sit_part_sources *self, const source *own) {
    return (own - self->all) % 2;
}

static bool note_use(sit_part_sources *self, const sit_part *part, sit_color side, size_t job) {
    size_t known = self->parts.count;
    if (known == self->capacity) {
        source *all = realloc(self->all, 2 * (2 * known + 64) * sizeof *all);
        if (!all)
            return false;
        self->all = all;
        self->capacity = 2 * known + 64;
    }
    int32_t number = sit_part_map_add(&self->parts, part);
    if (number == SIT_NO_PART)
        return false;
    source *both = &self->all[2 * (size_t)number];
    if (self->parts.count > known)
        both[0] = both[1] =
            (source){.is_whole = sit_part_plan_is_whole(self->plan, part->material)};
    both[side].needed_until = (uint32_t)job + 1;
    int turn = both->is_whole ? 0 : sit_part_canonical_turn(part);
    sit_part canonical = turn ? sit_part_turned(part, turn) : *part;
    return !turn || note_use(self, &canonical, side_turned(side, turn), job);
}

static bool note_uses(sit_part_sources *self, size_t job) {
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
        sit_part_exit exits[SIT_MAX_PART_EXITS];
        for (int i = sit_part_exits(&self->plan->jobs[job].part, mover, exits); i-- > 0;)
            if (sit_material_men(exits[i].after.material) > 2 &&
                !note_use(self, &exits[i].after, sit_opponent(mover), job))
                return false;
    }
    return true;
}

sit_status sit_part_sources_open(const sit_part_plan *plan, sit_part_files *files,
                                 sit_whole_reader reader, sit_score_room *room,
                                 sit_part_sources **sources, sit_error *error) {
    sit_part_sources *self = *sources = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->plan = plan;
    self->files = files;
    self->reader = reader;
    self->room = room;
    for (size_t job = 0; job < plan->count; job++)
        if (plan->jobs[job].missing & sit_part_plan_gives(plan, reader.metric) &&
            !note_uses(self, job))
            return out_of_memory(error);
    size_t most = 2 * (size_t)self->parts.count + 1;
    self->held = malloc(most * sizeof(source *));
    self->filed = malloc(most * sizeof(sit_part_scores *));
    self->whole = malloc(most * sizeof(sit_part_scores *));
    self->turnings = malloc(most * sizeof *self->turnings);
    return self->held && self->filed && self->whole && self->turnings ? SIT_OK
                                                                      : out_of_memory(error);
}

static void let_go(sit_part_sources *self, source *own) {
    sit_part_scores_close(own->scores);
    free(own->scores);
    own->scores = NULL;
    self->held_bytes -= own->bytes;
    own->bytes = 0;
}

void sit_part_sources_close(sit_part_sources *sources) {
    if (!sources)
        return;
    for (size_t i = 0; i < sources->held_count; i++)
        let_go(sources, sources->held[i]);
    sit_part_map_free(&sources->parts);
    free(sources->all);
    free(sources->held);
    free(sources->filed);
    free(sources->whole);
    free(sources->turnings);
    free(sources);
}

static bool hold(sit_part_sources *self, source *own) {
    own->used_at = self->loads;
    if ((own->scores = calloc(1, sizeof *own->scores)))
        self->held[self->held_count++] = own;
    return own->scores;
}

static sit_status hold_empty(sit_part_sources *self, source *own, sit_error *error) {
    if (!hold(self, own))
        return out_of_memory(error);
    sit_status status =
        sit_part_scores_open(own->scores, part_of(self, own), side_of(self, own), error);
    own->scores->room = self->room;
    return status;
}

static void weigh(sit_part_sources *self, source *own) {
    own->bytes = sizeof *own->scores + sit_part_scores_bytes(own->scores);
    self->held_bytes += own->bytes;
}

static bool shares_table(const sit_part_sources *self, const source *a, const source *b) {
    sit_material first = part_of(self, a)->material;
    sit_material second = part_of(self, b)->material;
    return sit_material_equal(sit_material_canonical(first), sit_material_canonical(second)) &&
           sit_side_in_table(first, side_of(self, a)) ==
               sit_side_in_table(second, side_of(self, b));
}

/* A reading costs much the same for one part as for many, so it takes in those that later jobs will
 * want from the table, the soonest first. */
static sit_status read_whole(sit_part_sources *self, source *wanted, sit_error *error) {
    const uint64_t most_slices = (uint64_t)SIT_GROUPS_A_READING * SIT_GROUP_SLICES;
    sit_status status = hold_empty(self, wanted, error);
    if (status != SIT_OK)
        return status;
    size_t count = 0;
    self->whole[count++] = wanted->scores;
    uint64_t slices = wanted->scores->index.slices;
    for (source *own = self->all; own < self->all + 2 * (size_t)self->parts.count &&
                                  slices + wanted->scores->index.slices <= most_slices;
         own++) {
        if (!own->is_whole || own->scores || own->needed_until <= self->next_job ||
            !shares_table(self, own, wanted))
            continue;
        if ((status = hold_empty(self, own, error)) != SIT_OK)
            return status;
        self->whole[count++] = own->scores;
        slices += own->scores->index.slices;
    }
    return sit_read_from_whole(&self->reader, self->whole, count, error);
}

/* Has the source held, though it may still wait to be filled. */
static sit_status ask_for(sit_part_sources *self, source *own, sit_error *error) {
    own->used_at = self->loads;
    if (own->scores)
        return SIT_OK;
    if (own->is_whole)
        return read_whole(self, own, error);
    sit_status status = hold_empty(self, own, error);
    if (status != SIT_OK)
        return status;
    int turn = sit_part_canonical_turn(part_of(self, own));
    if (!turn) {
        self->filed[self->filed_count++] = own->scores;
        return SIT_OK;
    }
    sit_part canonical = sit_part_turned(part_of(self, own), turn);
    source *original = source_of(self, &canonical, side_turned(side_of(self, own), turn));
    status = ask_for(self, original, error);
    self->turnings[self->turning_count++] = (sit_turning){original->scores, turn, own->scores};
    return status;
}

static sit_status ask_for_exits(sit_part_sources *self, const sit_batch_part *part,
                                sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++)
        for (int i = 0; i < part->exit_count[mover] && status == SIT_OK; i++) {
            sit_scored_exit *exit = &part->exits[mover][i];
            source *own = source_of(self, &exit->move.after, sit_opponent(mover));
            status = own ? ask_for(self, own, error) : SIT_OK;
            exit->after = own ? own->scores : NULL;
        }
    return status;
}

sit_status sit_part_sources_load(sit_part_sources *sources, const sit_batch_part *parts,
                                 size_t count, sit_error *error) {
    const sit_whole_reader *reader = &sources->reader;
    size_t first_new = sources->held_count;
    sources->loads++;
    sources->filed_count = sources->turning_count = 0;
    sit_status status = SIT_OK;
    for (size_t i = 0; i < count && status == SIT_OK; i++)
        status = ask_for_exits(sources, &parts[i], error);
    if (status == SIT_OK && sources->filed_count)
        status = sit_part_files_read(sources->files, reader->metric, sources->filed,
                                     sources->filed_count, error);
    if (status == SIT_OK && sources->turning_count)
        status = sit_turn_scores(reader->kernels, reader->pool, sources->turnings,
                                 sources->turning_count, error);
    for (size_t i = first_new; i < sources->held_count && status == SIT_OK; i++)
        weigh(sources, sources->held[i]);
    return status;
}

void sit_part_sources_offer(sit_part_sources *sources, sit_part_scores *scores) {
    source *own = source_of(sources, &scores->index.part, scores->side);
    if (!own || own->scores || !hold(sources, own))
        return;
    *own->scores = *scores;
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

void sit_part_sources_trim(sit_part_sources *sources, size_t next_job, uint64_t most_bytes) {
    sources->next_job = next_job;
    size_t kept = 0;
    for (size_t i = 0; i < sources->held_count; i++)
        if (sources->held[i]->needed_until > next_job)
            sources->held[kept++] = sources->held[i];
        else
            let_go(sources, sources->held[i]);
    if (sources->held_bytes > most_bytes)
        qsort(sources->held, kept, sizeof(source *), compare_worth);
    while (sources->held_bytes > most_bytes)
        let_go(sources, sources->held[--kept]);
    sources->held_count = kept;
}
