#include "gen/jobs/plan.h"

#include "tables/file/table.h"
#include "tables/index/layout.h"

#include <stdlib.h>

unsigned sit_pass_files(const sit_rules *rules, sit_job job, sit_metric pass) {
    bool results_from_dtm =
        (job.metrics >> SIT_DTM & 1 && !sit_rules_has_dtz(rules, job.material)) ||
        sit_rules_count_limit_plies(rules, job.material);
    unsigned from_dtm = job.metrics & (results_from_dtm ? SIT_ALL_METRICS : 1U << SIT_DTM);
    return pass == SIT_DTM ? from_dtm : job.metrics & ~from_dtm;
}

static bool listed(const sit_material *endings, size_t count, sit_material material) {
    for (size_t i = 0; i < count; i++)
        if (sit_material_equal(endings[i], material))
            return true;
    return false;
}

sit_status sit_plan_make(const sit_rules *rules, const sit_material *endings, size_t count,
                         unsigned wanted, sit_plan *plan, sit_error *error) {
    int most_men = 3;
    for (size_t i = 0; i < count; i++)
        if (sit_material_men(endings[i]) > most_men)
            most_men = sit_material_men(endings[i]);
    size_t total = sit_material_list(most_men, NULL, 0);
    sit_material *all = malloc(total * sizeof *all);
    sit_job *jobs = calloc(total, sizeof *jobs);
    if (!all || !jobs) {
        free(all);
        free(jobs);
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    sit_material_list(most_men, all, total);

    /* Successors come earlier in the list, so one sweep backwards marks them all. */
    for (size_t i = total; i-- > 0;) {
        if (!jobs[i].metrics && !listed(endings, count, all[i]))
            continue;
        jobs[i] = (sit_job){all[i], sit_metrics_of(rules, all[i], wanted)};
        sit_material successors[SIT_MAX_SUCCESSORS];
        size_t successor_count = (size_t)sit_material_successors(all[i], successors);
        for (size_t j = 0; j < i; j++)
            jobs[j].metrics |= listed(successors, successor_count, all[j]);
    }
    *plan = (sit_plan){jobs, 0};
    for (size_t i = 0; i < total; i++)
        if (jobs[i].metrics)
            jobs[plan->count++] = jobs[i];
    free(all);
    return SIT_OK;
}

sit_status sit_job_drop_finished(sit_job *job, const sit_generate_options *options,
                                 unsigned replaced, sit_error *error) {
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        if (!(job->metrics >> metric & 1))
            continue;
        sit_table *table = NULL;
        sit_status status = replaced >> metric & 1
                                ? sit_table_open_in(options->dir, options->rules, job->material,
                                                    metric, &table, error)
                                : sit_table_find(sit_read_dirs(options), options->rules,
                                                 job->material, metric, &table, error);
        sit_table_close(table);
        if (status == SIT_OK)
            job->metrics &= ~(1U << metric);
        else if (status != SIT_MISSING)
            return status;
    }
    return SIT_OK;
}

uint64_t sit_ending_positions(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    return 2 * (uint64_t)layout.chunks * sit_chunk_positions(&layout);
}

double sit_job_cost(const sit_rules *rules, sit_job job) {
    bool solved_twice = sit_rules_has_dtz(rules, job.material) && job.metrics >> SIT_DTM & 1;
    return (double)sit_ending_positions(job.material) * (solved_twice ? 2 : 1);
}
