#include "gen/jobs/plan.h"

#include "tables/file/header.h"
#include "tables/file/paths.h"
#include "tables/file/table.h"
#include "tables/index/layout.h"

#include <stdlib.h>
#include <sys/stat.h>

unsigned sit_pass_files(const sit_rules *rules, sit_job job, sit_metric pass) {
    bool results_from_dtm =
        sit_rules_count_row(rules, job.material)
            ? sit_rules_result_follows_from_mate(rules, job.material)
            : job.metrics >> SIT_DTM & 1 && !sit_rules_has_dtz(rules, job.material);
    unsigned files = pass == SIT_WDL || pass == SIT_DTZ ? 0 : 1U << pass;
    if (pass == (results_from_dtm ? SIT_DTM : SIT_WDL))
        files |= 1U << SIT_WDL | 1U << SIT_DTZ;
    return job.metrics & files;
}

static size_t place_of(const sit_material *endings, size_t count, sit_material material) {
    size_t place = 0;
    while (place < count && !sit_material_equal(endings[place], material))
        place++;
    return place;
}

/* A plan with no metrics yet, for every ending of so many men. */
static sit_status list_endings(int most_men, sit_material **all, sit_plan *plan, sit_error *error) {
    size_t total = sit_material_list(most_men, NULL, 0);
    *all = malloc(total * sizeof **all);
    *plan = (sit_plan){calloc(total, sizeof *plan->jobs), total};
    if (!*all || !plan->jobs) {
        free(*all);
        free(plan->jobs);
        *plan = (sit_plan){0};
        sit_fail(error, SIT_NO_MEMORY, "out of memory");
        return SIT_NO_MEMORY;
    }
    sit_material_list(most_men, *all, total);
    for (size_t i = 0; i < total; i++)
        plan->jobs[i].material = (*all)[i];
    return SIT_OK;
}

/* Turns the metrics that are wanted into files, and adds all that they need. */
static void add_dependencies(const sit_rules *rules, const sit_material *all, sit_plan *plan) {
    /* Successors come earlier in the list, so one sweep backwards marks them all. */
    for (size_t i = plan->count; i-- > 0;) {
        unsigned wanted = plan->jobs[i].metrics;
        if (!wanted)
            continue;
        plan->jobs[i].metrics = sit_metrics_of(rules, all[i], wanted);
        /* Only DTH builds on DTH. */
        wanted = (wanted & ~(1U << SIT_DTH)) | (plan->jobs[i].metrics & 1U << SIT_DTH);
        sit_material successors[SIT_MAX_SUCCESSORS];
        for (int next = sit_material_successors(all[i], successors); next-- > 0;)
            plan->jobs[place_of(all, i, successors[next])].metrics |= wanted;
    }
}

static void drop_unwanted(sit_plan *plan) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++)
        if (plan->jobs[i].metrics)
            plan->jobs[kept++] = plan->jobs[i];
    plan->count = kept;
}

sit_status sit_plan_make_jobs(const sit_rules *rules, const sit_job *wanted, size_t count,
                              sit_plan *plan, sit_error *error) {
    int most_men = 3;
    for (size_t i = 0; i < count; i++)
        if (sit_material_men(wanted[i].material) > most_men)
            most_men = sit_material_men(wanted[i].material);
    sit_material *all = NULL;
    sit_status status = list_endings(most_men, &all, plan, error);
    if (status != SIT_OK)
        return status;
    for (size_t i = 0; i < count; i++) {
        size_t place = place_of(all, plan->count, wanted[i].material);
        if (place < plan->count)
            plan->jobs[place].metrics |= wanted[i].metrics | 1U << SIT_WDL;
    }
    add_dependencies(rules, all, plan);
    drop_unwanted(plan);
    free(all);
    return SIT_OK;
}

sit_status sit_plan_make(const sit_rules *rules, const sit_material *endings, size_t count,
                         unsigned wanted, sit_plan *plan, sit_error *error) {
    *plan = (sit_plan){0};
    sit_job *jobs = calloc(count + 1, sizeof *jobs);
    if (!jobs)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < count; i++)
        jobs[i] = (sit_job){endings[i], wanted};
    sit_status status = sit_plan_make_jobs(rules, jobs, count, plan, error);
    free(jobs);
    return status;
}

sit_status sit_plan_add_files(sit_plan *plan, const sit_rules *rules, sit_job files,
                              sit_error *error) {
    sit_plan more;
    sit_status status = sit_plan_make(rules, &files.material, 1, files.metrics, &more, error);
    /* Both are in the order of sit_material_list(). */
    for (size_t i = 0, added = 0; i < plan->count && added < more.count; i++)
        if (sit_material_equal(plan->jobs[i].material, more.jobs[added].material))
            plan->jobs[i].metrics |= more.jobs[added++].metrics;
    free(more.jobs);
    return status;
}

typedef enum { ABSENT, IN_OTHER_FORM, FINISHED } file_state;

static bool has_form(const sit_table *table, sit_form form) {
    const sit_header *header = sit_table_header(table);
    return header->version == SIT_WHOLE_VERSION && header->form == form;
}

static sit_status find_state(const sit_generate_options *options, sit_material material,
                             sit_metric metric, file_state *state, sit_error *error) {
    sit_table *table = NULL;
    sit_status status =
        sit_table_find(sit_read_dirs(options), options->rules, material, metric, &table, error);
    if (status != SIT_OK)
        *state = ABSENT;
    else
        *state = has_form(table, options->form) ? FINISHED : IN_OTHER_FORM;
    sit_table_close(table);
    return status == SIT_MISSING ? SIT_OK : status;
}

void sit_plan_add_recoded(sit_plan *plan, const sit_generate_options *options) {
    for (sit_job *job = plan->jobs; options->recode && job < plan->jobs + plan->count; job++) {
        file_state state = ABSENT;
        if (sit_rules_can_restart_clock(options->rules, job->material))
            find_state(options, job->material, SIT_DTH, &state, NULL);
        job->metrics |= (unsigned)(state != ABSENT) << SIT_DTH;
    }
}

sit_status sit_job_drop_finished(sit_job *job, const sit_generate_options *options,
                                 unsigned damaged, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        file_state state = ABSENT;
        if ((job->metrics & ~damaged) >> metric & 1)
            status = find_state(options, job->material, metric, &state, error);
        if (state == FINISHED || (state == IN_OTHER_FORM && !options->recode))
            job->metrics &= ~(1U << metric);
    }
    return status;
}

uint64_t sit_job_file_bytes(const sit_generate_options *options, sit_job job) {
    uint64_t bytes = 0;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        char path[SIT_PATH_BYTES];
        struct stat facts;
        if (job.metrics >> metric & 1 &&
            sit_table_path(options->dir, options->rules, job.material, metric, path, NULL) ==
                SIT_OK &&
            stat(path, &facts) == 0)
            bytes += (uint64_t)facts.st_size;
    }
    return bytes;
}

sit_job sit_job_to_solve(sit_job job, const sit_generate_options *options, unsigned damaged) {
    for (sit_metric metric = 0; metric < SIT_METRICS && options->recode; metric++) {
        file_state state = ABSENT;
        if ((job.metrics & ~damaged) >> metric & 1)
            find_state(options, job.material, metric, &state, NULL);
        if (state == IN_OTHER_FORM)
            job.metrics &= ~(1U << metric);
    }
    return job;
}

uint64_t sit_ending_positions(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    return 2 * (uint64_t)layout.chunks * sit_chunk_positions(&layout);
}

double sit_job_cost(const sit_rules *rules, sit_job job) {
    int passes = 0;
    for (sit_metric pass = 0; pass < SIT_METRICS; pass++)
        if (sit_pass_files(rules, job, pass))
            passes += pass == SIT_DTH ? 5 : 1;
    return (double)sit_ending_positions(job.material) * passes;
}
