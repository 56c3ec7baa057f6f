#include "tools/verify/expected.h"

#include "tables/file/header.h"
#include "tables/file/survey.h"
#include "tables/file/table.h"
#include "tools/cli/endings.h"

#include <stdlib.h>

/* What the rule set's folders hold. */
typedef struct {
    sit_buffer files; /* a sit_job for each */
    const sit_rules *rules;
    bool has_dth;
} listing;

static void note_file(void *context, sit_material material, sit_metric metric) {
    listing *found = context;
    if (sit_material_men(material) < 3)
        return;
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

static sit_status plan_endings(const sit_rules *rules, const sit_material *asked, size_t count,
                               unsigned metrics, verify_set *set, sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make(rules, asked, count, metrics, &plan, error);
    if (status != SIT_OK)
        return status;
    set->endings = calloc(plan.count + 1, sizeof *set->endings);
    for (; set->endings && set->count < plan.count; set->count++) {
        verify_ending *ending = &set->endings[set->count];
        ending->job = plan.jobs[set->count];
        for (size_t i = 0; i < count; i++)
            ending->asked |= sit_material_equal(asked[i], ending->job.material);
    }
    free(plan.jobs);
    return set->endings ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status choose_endings(const cli_arguments *arguments, const listing *found,
                                 unsigned metrics, verify_set *set, sit_error *error) {
    const sit_job *held = (const sit_job *)found->files.data;
    size_t held_count = found->files.size / sizeof *held;
    sit_material *asked = NULL;
    size_t count = 0;
    sit_status status = cli_endings(arguments, &asked, &count, error);
    if (status != SIT_OK)
        return status;
    if (!count) {
        free(asked);
        asked = calloc(held_count + 1, sizeof *asked);
        for (; asked && count < held_count; count++)
            asked[count] = held[count].material;
    }
    status = asked && !found->files.failed
                 ? plan_endings(&arguments->rules, asked, count, metrics, set, error)
                 : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(asked);
    if (!metrics)
        expect_held_metrics(&arguments->rules, held, held_count, set);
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

sit_status verify_expect(const cli_arguments *arguments, unsigned metrics, verify_set *set,
                         sit_error *error) {
    listing found = {.rules = &arguments->rules};
    *set = (verify_set){0};
    sit_status status =
        sit_survey_tables(arguments->path_list, found.rules, note_file, &found, error);
    if (status == SIT_OK)
        status = choose_endings(arguments, &found, metrics, set, error);
    if (status == SIT_OK && !(metrics >> SIT_DTH & 1) && sit_rules_pack_short(found.rules))
        excuse_version_1(arguments, &found, set);
    free(found.files.data);
    return status;
}
