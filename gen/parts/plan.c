#include "gen/parts/plan.h"

#include "gen/parts/part_map.h"
#include "tables/file/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_part_plan *plan;
    sit_part_map parts;
    sit_part_map endings; /* those met so far, as parts with only their material */
} planner;

static sit_status out_of_memory(sit_error *error) {
    return sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

unsigned sit_part_plan_metrics(const sit_part_plan *plan, sit_material material) {
    return sit_metrics_of(plan->options->rules, material, plan->wanted);
}

unsigned sit_part_plan_gives(const sit_part_plan *plan, sit_material material, sit_metric solved) {
    const sit_rules *rules = plan->options->rules;
    bool has_dtm = plan->wanted >> SIT_DTM & 1 || sit_rules_count_can_run(rules, material);
    bool results_from_dtm =
        has_dtm && !rules->move_rule_plies && !sit_rules_count_row(rules, material);
    unsigned files = solved == SIT_WDL || solved == SIT_DTZ ? 0 : 1U << solved;
    return solved == (results_from_dtm ? SIT_DTM : SIT_WDL) ? files | 1U << SIT_WDL | 1U << SIT_DTZ
                                                            : files;
}

bool sit_part_plan_is_whole(const sit_part_plan *plan, sit_material material) {
    if (sit_material_men(material) <= plan->whole_men)
        return true;
    material = sit_material_canonical(material);
    for (size_t i = 0; i < plan->whole_count; i++)
        if (sit_material_equal(plan->whole[i], material))
            return true;
    return false;
}

size_t sit_part_plan_ending_end(const sit_part_plan *plan, size_t first) {
    size_t end = first;
    while (end < plan->count &&
           sit_material_equal(plan->jobs[end].part.material, plan->jobs[first].part.material))
        end++;
    return end;
}

/* One whole file will do, as it would hide any parts of its metric. */
static bool has_whole_file(const sit_part_plan *plan, sit_material material) {
    const sit_generate_options *options = plan->options;
    sit_table *table = NULL;
    sit_status status = SIT_MISSING;
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTZ && status == SIT_MISSING; metric++)
        status =
            sit_table_find(sit_read_dirs(options), options->rules, material, metric, &table, NULL);
    sit_table_close(table);
    return status == SIT_OK;
}

bool sit_part_plan_takes_whole(const sit_part_plan *plan, sit_material material) {
    int men = sit_material_men(material);
    return men <= plan->whole_men ||
           sit_rules_promotion_changes_limit(plan->options->rules, material) ||
           (men <= SIT_MAX_TABLE_MEN && has_whole_file(plan, material));
}

static sit_status add_whole(sit_part_plan *plan, sit_material material, sit_error *error) {
    sit_material *whole = realloc(plan->whole, (plan->whole_count + 1) * sizeof *whole);
    if (!whole)
        return out_of_memory(error);
    plan->whole = whole;
    whole[plan->whole_count++] = material;
    return SIT_OK;
}

/* Decides, the first time that an ending is met, whether it is to be whole. */
static sit_status meet_ending(planner *self, sit_material material, sit_error *error) {
    sit_part_plan *plan = self->plan;
    uint32_t known = self->endings.count;
    if (sit_part_map_add(&self->endings, &(sit_part){.material = material}) == SIT_NO_PART)
        return out_of_memory(error);
    if (self->endings.count == known)
        return SIT_OK;
    int men = sit_material_men(material);
    bool changes_limit = sit_rules_promotion_changes_limit(plan->options->rules, material);
    char name[SIT_MATERIAL_NAME_BYTES];
    if (changes_limit && men > SIT_MAX_TABLE_MEN)
        return sit_fail(error, SIT_BAD_INPUT,
                        "out of reach: a promotion can change the count's limit in %s, so it needs "
                        "its whole table, and those stop at %d men",
                        sit_material_name(material, name), SIT_MAX_TABLE_MEN);
    return sit_part_plan_takes_whole(plan, material) ? add_whole(plan, material, error) : SIT_OK;
}

/* A whole table is made from whole tables, and those would hide the parts of their endings. */
static sit_status add_whole_dependencies(const planner *self, sit_error *error) {
    sit_part_plan *plan = self->plan;
    sit_status status = SIT_OK;
    for (size_t i = 0, count = plan->whole_count; i < count; i++) {
        if (!sit_rules_promotion_changes_limit(plan->options->rules, plan->whole[i]))
            continue;
        for (uint32_t j = 0; j < self->endings.count && status == SIT_OK; j++) {
            sit_material material = self->endings.parts[j].material;
            if (sit_material_leads_to(plan->whole[i], material) &&
                !sit_part_plan_is_whole(plan, material))
                status = add_whole(plan, material, error);
        }
    }
    return status;
}

static sit_status meet_part(planner *self, const sit_part *given, sit_error *error) {
    int men = sit_material_men(given->material);
    int pieces = men - 2 - sit_material_pawns(given->material);
    if (men > SIT_MAX_PART_MEN || pieces > SIT_MAX_PART_PIECES)
        return sit_fail(error, SIT_BAD_INPUT,
                        "out of reach: it needs positions of %d men, %d of them neither kings nor "
                        "pawns, and the most that can be solved is %d and %d",
                        men, pieces, SIT_MAX_PART_MEN, SIT_MAX_PART_PIECES);
    if (men == 2)
        return SIT_OK;
    sit_part part = sit_part_canonical(given);
    if (sit_part_map_find(&self->parts, &part) != SIT_NO_PART)
        return SIT_OK;
    sit_status status = meet_ending(self, part.material, error);
    if (status != SIT_OK || sit_part_plan_is_whole(self->plan, part.material))
        return status;
    if (self->parts.count == SIT_MAX_PLANNED_PARTS)
        return sit_fail(error, SIT_BAD_INPUT,
                        "out of reach: it needs more than the %d parts that one run can make",
                        SIT_MAX_PLANNED_PARTS);
    return sit_part_map_add(&self->parts, &part) == SIT_NO_PART ? out_of_memory(error) : SIT_OK;
}

static sit_status meet_followers(planner *self, sit_part part, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
        sit_part_exit exits[SIT_MAX_PART_EXITS];
        for (int i = sit_part_exits(&part, mover, exits); i-- > 0 && status == SIT_OK;)
            status = meet_part(self, &exits[i].after, error);
    }
    return status;
}

/* Large parts go by family, so that each follows soon after the ones that it needs. Small ones all
 * go together, to fill the batches. */
static uint64_t family_of(const sit_part *part) {
    bool is_small = sit_part_index_of(part).slices < SIT_BATCH_GROUPS * SIT_GROUP_SLICES;
    return is_small ? 0 : sit_part_family(part);
}

/* A capture leaves fewer men, a promotion fewer pawns, and any other exit less depth. */
static int compare_jobs(const void *first, const void *second) {
    const sit_part_job *a = first;
    const sit_part_job *b = second;
    int order = memcmp(&a->part.material, &b->part.material, sizeof a->part.material);
    if (!order && a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (!order)
        return a->depth != b->depth ? a->depth - b->depth : sit_part_compare(&a->part, &b->part);
    int men = sit_material_men(a->part.material) - sit_material_men(b->part.material);
    int pawns = sit_material_pawns(a->part.material) - sit_material_pawns(b->part.material);
    return men ? men : pawns ? pawns : order;
}

void sit_sort_part_jobs(sit_part_job *jobs, size_t count) {
    qsort(jobs, count, sizeof *jobs, compare_jobs);
}

static sit_part_job job_of(const sit_part *part) {
    return (sit_part_job){*part, family_of(part), .depth = sit_part_depth(part)};
}

static sit_status list_jobs(sit_part_plan *plan, const sit_part_map *parts, sit_part_files *files,
                            sit_error *error) {
    plan->jobs = calloc((size_t)parts->count + 1, sizeof *plan->jobs);
    if (!plan->jobs)
        return out_of_memory(error);
    for (uint32_t i = 0; i < parts->count; i++) {
        const sit_part *part = &parts->parts[i];
        if (!sit_part_plan_is_whole(plan, part->material))
            plan->jobs[plan->count++] = job_of(part);
    }
    sit_sort_part_jobs(plan->jobs, plan->count);
    sit_status status = SIT_OK;
    for (size_t first = 0, end = 0; first < plan->count && status == SIT_OK; first = end) {
        unsigned metrics = sit_part_plan_metrics(plan, plan->jobs[first].part.material);
        end = sit_part_plan_ending_end(plan, first);
        for (sit_part_job *job = plan->jobs + first; job < plan->jobs + end && status == SIT_OK;
             job++) {
            unsigned found = 0;
            status = sit_part_files_find(files, &job->part, metrics, &found, error);
            job->missing = metrics & ~found;
        }
    }
    return status;
}

sit_status sit_part_plan_make(sit_part_plan *plan, sit_part_files *files, const sit_part *starts,
                              size_t count, sit_error *error) {
    planner self = {.plan = plan};
    sit_status status = SIT_OK;
    for (size_t i = 0; i < count && status == SIT_OK; i++)
        status = meet_part(&self, &starts[i], error);
    for (uint32_t i = 0; i < self.parts.count && status == SIT_OK; i++)
        status = meet_followers(&self, self.parts.parts[i], error);
    if (status == SIT_OK)
        status = add_whole_dependencies(&self, error);
    if (status == SIT_OK)
        status = list_jobs(plan, &self.parts, files, error);
    sit_part_map_free(&self.parts);
    sit_part_map_free(&self.endings);
    return status;
}

typedef struct {
    const sit_part_plan *plan;
    sit_stand_in_test *test;
    sit_part_map parts;
    sit_part_map endings[2]; /* those met so far, by whether they pass */
} stand_in_search;

/* Like the next, it returns false if memory is short. */
static bool meet_stand_in(stand_in_search *self, const sit_part *given) {
    sit_part ending = {.material = sit_material_canonical(given->material)};
    if (sit_material_men(ending.material) > self->plan->whole_men ||
        sit_part_map_find(&self->endings[false], &ending) != SIT_NO_PART)
        return true;
    bool passes = sit_part_map_find(&self->endings[true], &ending) != SIT_NO_PART ||
                  self->test(self->plan->options, ending.material);
    if (sit_part_map_add(&self->endings[passes], &ending) == SIT_NO_PART)
        return false;
    sit_part part = passes ? sit_part_canonical(given) : ending;
    return !passes || sit_part_map_add(&self->parts, &part) != SIT_NO_PART;
}

static bool meet_stand_ins(stand_in_search *self, sit_part from) {
    bool enough = true;
    for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
        sit_part_exit exits[SIT_MAX_PART_EXITS];
        for (int i = sit_part_exits(&from, mover, exits); i-- > 0 && enough;)
            enough = meet_stand_in(self, &exits[i].after);
    }
    return enough;
}

sit_status sit_plan_stand_ins(const sit_part_plan *plan, sit_stand_in_test *test,
                              sit_part_job **jobs, size_t *count, sit_error *error) {
    stand_in_search self = {plan, test, .parts = {0}};
    bool enough = true;
    for (const sit_part_job *job = plan->jobs; job < plan->jobs + plan->count && enough; job++)
        if (job->missing && sit_material_men(job->part.material) == plan->whole_men + 1)
            enough = meet_stand_ins(&self, job->part);
    for (uint32_t i = 0; i < self.parts.count && enough; i++)
        enough = meet_stand_ins(&self, self.parts.parts[i]);
    *jobs = enough ? calloc(self.parts.count + 1, sizeof **jobs) : NULL;
    for (*count = 0; *jobs && *count < self.parts.count; ++*count)
        (*jobs)[*count] = job_of(&self.parts.parts[*count]);
    sit_part_map_free(&self.parts);
    sit_part_map_free(&self.endings[false]);
    sit_part_map_free(&self.endings[true]);
    if (!*jobs)
        return out_of_memory(error);
    sit_sort_part_jobs(*jobs, *count);
    return SIT_OK;
}

void sit_part_plan_free(sit_part_plan *plan) {
    free(plan->jobs);
    free(plan->whole);
}
