/* A part needs every part that can follow it, in the same metrics. Those are found from the parts
 * asked for, but not beyond one that is missing, as there might be millions. */
#include "tools/verify/part_set.h"

#include "gen/parts/part_map.h"
#include "gen/parts/plan.h"
#include "tools/cli/endings.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    unsigned wanted;                /* metrics */
    const sit_stocked_ending *root; /* the ending whose parts first led to it */
} need;

typedef struct {
    const verify_scope *scope;
    verify_part_set *set;
    sit_part_map parts;
    sit_buffer needs;   /* by a part's number */
    sit_buffer waiting; /* the numbers of those whose followers may need more */
    sit_buffer named;   /* a sit_material for each ending that is asked for, of those in parts */
} choosing;

static sit_status out_of_memory(sit_error *error) {
    return sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static void add_job(sit_buffer *jobs, sit_job job) {
    sit_job *known = (sit_job *)jobs->data;
    for (size_t i = 0; i < jobs->size / sizeof job; i++)
        if (sit_material_equal(known[i].material, job.material)) {
            known[i].metrics |= job.metrics;
            return;
        }
    sit_put_bytes(jobs, &job, sizeof job);
}

static bool is_in_parts(const sit_rules *rules, const sit_stocked_ending *ending) {
    int men = sit_material_men(ending->material);
    return sit_has_files_of_parts(ending) || men > SIT_MAX_TABLE_MEN ||
           (men > SIT_WHOLE_MEN && !ending->whole &&
            !sit_rules_promotion_changes_limit(rules, ending->material));
}

/* With no `wanted.root`, it is asked for. */
static sit_status want(choosing *self, const sit_part *given, need wanted, sit_error *error) {
    const sit_rules *rules = &self->scope->arguments->rules;
    if (sit_material_men(given->material) == 2)
        return SIT_OK;
    sit_part part = sit_part_canonical(given);
    const sit_stocked_ending *ending = NULL;
    sit_status status = sit_stock_ending(&self->set->stock, part.material, &ending, error);
    if (status != SIT_OK)
        return status;
    bool in_parts = is_in_parts(rules, ending);
    if (!in_parts || ending->whole)
        add_job(wanted.root ? &self->set->needed_whole : &self->set->asked_whole,
                (sit_job){part.material, wanted.wanted & (in_parts ? ending->whole : ~0U)});
    if (!in_parts)
        return SIT_OK;
    int32_t number = sit_part_map_add(&self->parts, &part);
    if ((size_t)number == self->needs.size / sizeof wanted)
        sit_put_bytes(&self->needs, &(need){0, wanted.root ? wanted.root : ending}, sizeof wanted);
    if (number == SIT_NO_PART || self->needs.failed)
        return out_of_memory(error);
    if (!self->scope->metrics && (!wanted.root || self->scope->from.count))
        wanted.wanted |= sit_stock_metrics(ending, &part);
    need *known = (need *)self->needs.data + number;
    unsigned more = sit_metrics_of(rules, part.material, wanted.wanted) & ~known->wanted;
    known->wanted |= more;
    if (more && sit_stock_metrics(ending, &part))
        sit_put_bytes(&self->waiting, &number, sizeof number);
    return self->waiting.failed ? out_of_memory(error) : SIT_OK;
}

static sit_status want_followers(choosing *self, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; i < self->waiting.size / sizeof(int32_t) && status == SIT_OK; i++) {
        int32_t number = ((const int32_t *)self->waiting.data)[i];
        sit_part part = self->parts.parts[number];
        need wanted = ((const need *)self->needs.data)[number];
        for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
            sit_part_exit exits[SIT_MAX_PART_EXITS];
            for (int j = sit_part_exits(&part, mover, exits); j-- > 0 && status == SIT_OK;)
                status = want(self, &exits[j].after, wanted, error);
        }
    }
    return status;
}

static sit_status want_held(choosing *self, const sit_stocked_ending *ending, sit_error *error) {
    sit_put_bytes(&self->named, &ending->material, sizeof ending->material);
    sit_buffer held = {0};
    sit_status status = sit_stock_list(ending, &held, error);
    for (size_t i = 0; i < held.size / sizeof(sit_part) && status == SIT_OK; i++)
        status =
            want(self, (const sit_part *)held.data + i, (need){self->scope->metrics, NULL}, error);
    free(held.data);
    return status;
}

/* For a whole set, which needs every part in each metric that the ending has a file of. */
static sit_status want_all(choosing *self, const sit_stocked_ending *ending, sit_error *error) {
    if (sit_least_parts(ending->material) > SIT_MAX_PLANNED_PARTS) {
        add_job(&self->set->asked_whole, (sit_job){ending->material, self->scope->metrics});
        return want_held(self, ending, error);
    }
    unsigned metrics = self->scope->metrics;
    for (sit_metric metric = 0; metric < SIT_METRICS && !self->scope->metrics; metric++)
        metrics |= (unsigned)(ending->files[metric] && metric != SIT_DTH) << metric;
    sit_put_bytes(&self->named, &ending->material, sizeof ending->material);
    size_t count = sit_part_list(ending->material, NULL, 0);
    sit_part *parts = calloc(count, sizeof *parts);
    if (!parts)
        return out_of_memory(error);
    sit_part_list(ending->material, parts, count);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < count && status == SIT_OK; i++)
        status = want(self, &parts[i], (need){metrics, NULL}, error);
    free(parts);
    return status;
}

static sit_status want_named(choosing *self, sit_error *error) {
    sit_material *named = NULL;
    size_t count = 0;
    sit_status status = cli_endings_or_parts(self->scope->arguments, &named, &count, error);
    for (size_t i = 0; i < count && status == SIT_OK; i++) {
        const sit_stocked_ending *ending = NULL;
        char name[SIT_MATERIAL_NAME_BYTES];
        if ((status = sit_stock_ending(&self->set->stock, named[i], &ending, error)) != SIT_OK)
            break;
        if (sit_has_files_of_parts(ending))
            status = (self->scope->arguments->men ? want_all : want_held)(self, ending, error);
        else if (sit_material_men(named[i]) <= SIT_MAX_TABLE_MEN)
            add_job(&self->set->asked_whole, (sit_job){named[i], self->scope->metrics});
        else
            status = sit_fail(error, SIT_MISSING,
                              "there are no parts of %s for the rules %s; sitb generate --from "
                              "makes those that follow a position",
                              sit_material_name(named[i], name), self->set->stock.rules->name);
    }
    free(named);
    return status;
}

static sit_status want_asked(choosing *self, sit_error *error) {
    const verify_scope *scope = self->scope;
    sit_part_stock *stock = &self->set->stock;
    sit_status status = verify_takes_all(scope) ? sit_stock_survey(stock, error) : SIT_OK;
    for (const sit_stocked_ending *own = stock->endings; own && status == SIT_OK; own = own->next)
        if (sit_has_files_of_parts(own))
            status = want_held(self, own, error);
    for (size_t i = 0; i < scope->positions.count && status == SIT_OK; i++)
        status =
            want(self, &scope->positions.stays[i].goal.part, (need){scope->metrics, NULL}, error);
    return status == SIT_OK ? want_named(self, error) : status;
}

static verify_part_ending *find_ending(const verify_part_set *set, sit_material material) {
    for (verify_part_ending *ending = set->endings;; ending++) {
        assert(ending->stocked);
        if (sit_material_equal(ending->stocked->material, material))
            return ending;
    }
}

static void file_part(const choosing *self, const sit_part *part, need wanted) {
    verify_part_ending *ending = find_ending(self->set, part->material);
    const sit_stocked_ending *stocked = ending->stocked;
    unsigned lacking = wanted.wanted & ~sit_stock_metrics(stocked, part);
    ending->sound &= !lacking;
    if (lacking != wanted.wanted)
        sit_put_bytes(&ending->parts, &(sit_part_check){*part, wanted.wanted & ~lacking},
                      sizeof(sit_part_check));
    verify_part_ending *root = self->scope->from.count
                                   ? self->set->endings
                                   : find_ending(self->set, wanted.root->material);
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if ((lacking & ~stocked->broken) >> metric & 1 && !root->lacks[metric].count++)
            root->lacks[metric].first = *part;
}

static int compare_checks(const void *first, const void *second) {
    const sit_part *a = &((const sit_part_check *)first)->part;
    const sit_part *b = &((const sit_part_check *)second)->part;
    int depth = sit_part_depth(a) - sit_part_depth(b);
    return depth ? depth : sit_part_compare(a, b);
}

/* Of the endings that the stock was asked about, it keeps those that are to be in parts. */
static sit_status list_endings(const choosing *self, sit_error *error) {
    verify_part_set *set = self->set;
    size_t most = 1;
    for (const sit_stocked_ending *own = set->stock.endings; own; own = own->next)
        most++;
    if (!(set->endings = calloc(most, sizeof *set->endings)))
        return out_of_memory(error);
    const sit_material *named = (const sit_material *)self->named.data;
    for (const sit_stocked_ending *own = set->stock.endings; own; own = own->next) {
        verify_part_ending ending = {own, .asked = self->scope->from.count, .sound = !own->broken};
        for (size_t i = 0; i < self->named.size / sizeof *named; i++)
            ending.asked |= sit_material_equal(named[i], own->material);
        if (is_in_parts(set->stock.rules, own))
            set->endings[set->count++] = ending;
    }
    for (uint32_t i = 0; i < self->parts.count; i++)
        file_part(self, &self->parts.parts[i], ((const need *)self->needs.data)[i]);
    bool failed = self->named.failed || set->asked_whole.failed || set->needed_whole.failed;
    for (verify_part_ending *ending = set->endings; ending < set->endings + set->count; ending++) {
        failed |= ending->parts.failed;
        if (ending->parts.size)
            qsort(ending->parts.data, verify_part_count(ending), sizeof(sit_part_check),
                  compare_checks);
    }
    return failed ? out_of_memory(error) : SIT_OK;
}

sit_status verify_choose_parts(const verify_scope *scope, verify_part_set *set, sit_error *error) {
    *set =
        (verify_part_set){.stock = {scope->arguments->path_list, &scope->arguments->rules, NULL}};
    choosing self = {.scope = scope, .set = set};
    sit_status status = want_asked(&self, error);
    if (status == SIT_OK)
        status = want_followers(&self, error);
    if (status == SIT_OK)
        status = list_endings(&self, error);
    sit_part_map_free(&self.parts);
    free(self.needs.data);
    free(self.waiting.data);
    free(self.named.data);
    return status;
}

void verify_part_set_free(verify_part_set *set) {
    for (size_t i = 0; i < set->count; i++)
        free(set->endings[i].parts.data);
    free(set->endings);
    free(set->asked_whole.data);
    free(set->needed_whole.data);
    sit_stock_close(&set->stock);
}

bool verify_share_text(const verify_part_ending *ending, char text[VERIFY_SHARE_BYTES]) {
    /* With more, there are too many parts to count by listing them. */
    enum { MOST_PAWNS_COUNTED = 3 };
    sit_material material = ending->stocked->material;
    size_t count = verify_part_count(ending);
    size_t all =
        sit_material_pawns(material) <= MOST_PAWNS_COUNTED ? sit_part_list(material, NULL, 0) : 0;
    if (!all)
        snprintf(text, VERIFY_SHARE_BYTES, "%zu of its parts", count);
    else if (all == 1 && count)
        snprintf(text, VERIFY_SHARE_BYTES, "its one part");
    else if (count == all)
        snprintf(text, VERIFY_SHARE_BYTES, "all its %zu parts", count);
    else
        snprintf(text, VERIFY_SHARE_BYTES, "%zu of its %zu parts", count, all);
    return all && count == all;
}
