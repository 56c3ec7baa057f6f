#include "tools/verify/expected.h"

#include "tables/file/header.h"
#include "tables/file/survey.h"
#include "tables/file/table.h"

#include <stdlib.h>

/* What the rule set's folders hold. */
typedef struct {
    sit_buffer files; /* a sit_job for each */
    const sit_rules *rules;
    const verify_part_set *parts;
    bool has_dth;
} listing;

static void note_file(void *context, sit_material material, sit_metric metric) {
    listing *found = context;
    if (sit_material_men(material) < 3)
        return;
    for (size_t i = 0; i < found->parts->count; i++) {
        const sit_stocked_ending *own = found->parts->endings[i].stocked;
        if (own->broken >> metric & 1 && sit_material_equal(own->material, material))
            return;
    }
    sit_job job = {material,
                   sit_metrics_of(found->rules, material, SIT_ALL_METRICS) & 1U << metric};
    if (job.metrics)
        sit_put_bytes(&found->files, &job, sizeof job);
    found->has_dth |= metric == SIT_DTH;
}

verify_ending *verify_find_ending(const verify_set *set, sit_material material) {
    for (size_t i = 0; i < set->count; i++)
        if (sit_material_equal(set->endings[i].job.material, material))
            return &set->endings[i];
    return NULL;
}

/* A file that an ending gets whatever is asked for tells nothing of what was asked for. */
static void expect_held_metrics(const sit_rules *rules, const sit_job *held, size_t held_count,
                                verify_set *set) {
    for (size_t number = 0; number < held_count; number++) {
        const sit_job *file = &held[number];
        unsigned chosen = file->metrics & ~sit_metrics_of(rules, file->material, 0);
        verify_ending *own = verify_find_ending(set, file->material);
        if (!own)
            continue;
        /* DTH is large, and made for single endings. */
        own->job.metrics |= chosen;
        chosen &= ~(1U << SIT_DTH);
        for (size_t i = 0; i < set->count; i++) {
            sit_job *job = &set->endings[i].job;
            if (sit_material_men(job->material) <= sit_material_men(file->material))
                job->metrics |= sit_metrics_of(rules, job->material, chosen);
        }
    }
}

/* The first `asked` of the jobs are asked for. */
static sit_status plan_endings(const sit_rules *rules, const sit_job *jobs, size_t count,
                               size_t asked, verify_set *set, sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make_jobs(rules, jobs, count, &plan, error);
    if (status != SIT_OK)
        return status;
    set->endings = calloc(plan.count + 1, sizeof *set->endings);
    for (; set->endings && set->count < plan.count; set->count++) {
        verify_ending *ending = &set->endings[set->count];
        ending->job = plan.jobs[set->count];
        for (size_t i = 0; i < asked; i++)
            ending->asked |= sit_material_equal(jobs[i].material, ending->job.material);
    }
    free(plan.jobs);
    return set->endings ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status choose_endings(const verify_scope *scope, const listing *found, verify_set *set,
                                 sit_error *error) {
    const sit_job *held = (const sit_job *)found->files.data;
    size_t held_count = found->files.size / sizeof *held;
    const sit_buffer *lists[] = {&found->parts->asked_whole, &found->parts->needed_whole};
    sit_buffer jobs = {0};
    for (size_t i = 0; verify_takes_all(scope) && i < held_count; i++)
        sit_put_bytes(&jobs, &(sit_job){held[i].material, scope->metrics}, sizeof *held);
    size_t asked = (jobs.size + lists[0]->size) / sizeof *held;
    for (int i = 0; i < 2; i++)
        if (lists[i]->size)
            sit_put_bytes(&jobs, lists[i]->data, lists[i]->size);
    sit_status status = jobs.failed || found->files.failed
                            ? sit_fail(error, SIT_NO_MEMORY, "out of memory")
                            : plan_endings(found->rules, (const sit_job *)jobs.data,
                                           jobs.size / sizeof *held, asked, set, error);
    free(jobs.data);
    if (!scope->metrics)
        expect_held_metrics(found->rules, held, held_count, set);
    return status;
}

/* Version 1 had no DTH. Whatever remakes a file of such an ending adds one. */
static bool predates_dth(const cli_arguments *arguments, sit_material material) {
    sit_table *dtm = NULL;
    sit_table *dth = NULL;
    const char *dirs = arguments->path_list;
    bool predates =
        sit_table_find(dirs, &arguments->rules, material, SIT_DTM, &dtm, NULL) == SIT_OK &&
        sit_table_header(dtm)->version == 1 &&
        sit_table_find(dirs, &arguments->rules, material, SIT_DTH, &dth, NULL) == SIT_MISSING;
    sit_table_close(dtm);
    sit_table_close(dth);
    return predates;
}

/* A set made in format version 1 is complete without DTH, and stays so when a part is repaired. */
static void excuse_version_1(const cli_arguments *arguments, const listing *found,
                             verify_set *set) {
    for (verify_ending *ending = set->endings; ending < set->endings + set->count; ending++)
        if (ending->job.metrics >> SIT_DTH & 1 &&
            (!found->has_dth || predates_dth(arguments, ending->job.material))) {
            set->without_dth = true;
            ending->job.metrics &= ~(1U << SIT_DTH);
        }
}

sit_status verify_expect(const verify_scope *scope, const verify_part_set *parts, verify_set *set,
                         sit_error *error) {
    const cli_arguments *arguments = scope->arguments;
    listing found = {.rules = &arguments->rules, .parts = parts};
    *set = (verify_set){0};
    sit_status status =
        sit_survey_tables(arguments->path_list, found.rules, note_file, &found, error);
    if (status == SIT_OK)
        status = choose_endings(scope, &found, set, error);
    if (status == SIT_OK && !(scope->metrics >> SIT_DTH & 1) && sit_rules_pack_short(found.rules))
        excuse_version_1(arguments, &found, set);
    free(found.files.data);
    return status;
}
