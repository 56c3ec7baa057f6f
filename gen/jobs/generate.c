#include "gen/jobs/generate.h"

#include "gen/jobs/repair.h"
#include "gen/parts/into_whole.h"
#include "gen/solve/budget.h"
#include "gen/solve/counted.h"
#include "gen/solve/emit.h"
#include "gen/solve/exits.h"
#include "gen/solve/layers.h"
#include "gen/solve/recode.h"
#include "gen/solve/results.h"
#include "gen/solve/solver.h"
#include "gen/solve/sources.h"
#include "gen/solve/waiting.h"

#include <stdlib.h>

struct sit_generator {
    sit_generate_options options;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_page_store *pages;
    uint64_t spilled_bytes;
    uint64_t peak_bytes; /* the highest of the budgets so far */
};

sit_status sit_generator_new(const sit_generate_options *options, sit_generator **generator,
                             sit_error *error) {
    sit_generator *made = calloc(1, sizeof *made);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->options = *options;
    sit_status status = sit_kernels_choose(options->isa, &made->kernels, error);
    if (status == SIT_OK)
        status = sit_pool_new(options->threads, options->stop, &made->pool, error);
    if (status == SIT_OK && !(made->pages = sit_page_store_new()))
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        *generator = made;
    else
        sit_generator_free(made);
    return status;
}

void sit_generator_free(sit_generator *generator) {
    if (!generator)
        return;
    sit_page_store_free(generator->pages);
    sit_pool_free(generator->pool);
    free(generator);
}

const char *sit_generator_isa(const sit_generator *generator) { return generator->kernels->name; }

uint64_t sit_generator_spilled_bytes(const sit_generator *generator) {
    return generator->spilled_bytes;
}

static sit_status solve(sit_pass *pass, bool keeps_sources, sit_error *error) {
    sit_pass_phase first = pass->first_phase;
    sit_status status = SIT_OK;
    if (first == SIT_FINDING_EXITS) {
        status = sit_sources_load(pass, error);
        if (status == SIT_OK)
            status = sit_exits_find(pass, error);
        if (!keeps_sources)
            sit_exact_unload(&pass->sources);
    }
    if (status == SIT_OK && first != SIT_EMITTING) {
        status = sit_solve(pass, error);
        if (status == SIT_OK)
            status = sit_pass_end_solving(pass, error);
    }
    return status == SIT_OK ? sit_sources_load(pass, error) : status;
}

static sit_status solve_by_parts(sit_pass *pass, sit_error *error) {
    sit_status status = sit_solve_into_whole(pass, error);
    return status == SIT_OK && sit_leaves_captures(pass) ? sit_sources_load(pass, error) : status;
}

static sit_status run_phases(sit_pass *pass, const sit_budget *budget, sit_error *error) {
    sit_status status = SIT_OK;
    if (pass->recodes)
        status = sit_recode_load(pass, error);
    else if (sit_pass_goes_by_parts(pass->options->rules, pass->material, pass->metric))
        status = solve_by_parts(pass, error);
    else if (pass->metric == SIT_DTH)
        status = sit_layers_solve(pass, budget->layers_disk_bytes != 0, error);
    else if (sit_pass_builds_on_dtm(pass->options->rules, pass->material, pass->metric))
        status = sit_counted_results(pass, error);
    else
        status = solve(pass, budget->keeps_sources, error);
    return status == SIT_OK ? sit_emit(pass, error) : status;
}

/* `*damaged` says that it failed for a work file's sake, and that the work files are gone. */
static sit_status try_pass(sit_generator *generator, sit_pass pass, bool *damaged,
                           sit_error *error) {
    const sit_generate_options *options = pass.options;
    sit_budget budget = pass.recodes ? sit_recoding_budget(options->rules, pass.material,
                                                           (sit_metric)sit_first(pass.files),
                                                           options->threads, options->memory_bytes)
                                     : sit_whole_budget(options->rules, pass.material, pass.metric,
                                                        options->threads, options->memory_bytes);
    if (budget.peak_bytes > generator->peak_bytes)
        generator->peak_bytes = budget.peak_bytes;
    /* Fresh memory is dear, so pages are kept as far as that does not raise the run's peak. */
    sit_page_store_keep(generator->pages, budget.journal_bytes + budget.parts_bytes +
                                              generator->peak_bytes - budget.peak_bytes);
    sit_pass_report(&pass, SIT_STAGE_DEPENDENCIES, 0);
    sit_status status = sit_pass_open(&pass, &budget, error);
    if (status == SIT_OK)
        status = run_phases(&pass, &budget, error);
    if (status == SIT_OK)
        generator->spilled_bytes += sit_pass_spilled_bytes(&pass);
    *damaged = status != SIT_OK && pass.checkpoint && sit_checkpoint_damaged(pass.checkpoint);
    if (status == SIT_OK || *damaged)
        sit_work_remove(&(sit_work){options->dir, options->rules, pass.material},
                        1U << pass.metric);
    sit_pass_close(&pass);
    return status;
}

static sit_status run_pass(sit_generator *generator, sit_pass pass, sit_error *error) {
    /* A disk that spoils every attempt must not keep the run going for ever. */
    enum { MOST_ATTEMPTS = 3 };
    sit_status status = SIT_OK;
    bool damaged = true;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && damaged; attempt++)
        status = try_pass(generator, pass, &damaged, error);
    return status;
}

/* Solves for the job's files, and then rewrites the `recoded` ones. */
static sit_status run_passes(sit_generator *generator, sit_job job, unsigned recoded,
                             sit_error *error) {
    const sit_rules *rules = generator->options.rules;
    enum { PASSES = 4 };
    static const sit_metric orders[2][PASSES] = {{SIT_WDL, SIT_DTM, SIT_DTR, SIT_DTH},
                                                 {SIT_DTM, SIT_DTR, SIT_DTH, SIT_WDL}};
    const sit_metric *order = orders[sit_pass_builds_on_dtm(rules, job.material, SIT_WDL)];
    double cost =
        sit_job_cost(rules, job) + sit_count(recoded) * (double)sit_ending_positions(job.material);
    sit_pass pass = {.options = &generator->options,
                     .kernels = generator->kernels,
                     .pool = generator->pool,
                     .pages = generator->pages,
                     .material = job.material};
    sit_status status = SIT_OK;
    for (int i = 0; i < PASSES && status == SIT_OK; i++) {
        pass.metric = order[i];
        pass.files = sit_pass_files(rules, job, pass.metric);
        if (pass.files) {
            pass.share = sit_job_cost(rules, (sit_job){job.material, pass.files}) / cost;
            status = run_pass(generator, pass, error);
            pass.first += pass.share;
        }
    }
    pass.recodes = true;
    pass.share = (double)sit_ending_positions(job.material) / cost;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
        pass.metric = metric == SIT_DTZ ? SIT_WDL : metric;
        pass.files = recoded & 1U << metric;
        if (pass.files) {
            status = run_pass(generator, pass, error);
            pass.first += pass.share;
        }
    }
    return status;
}

/* The passes that have a checkpoint but no file left to make, whether this run asks for it or not:
 * a run was killed just after finishing them. */
static unsigned finished_passes(const sit_generate_options *options, const sit_work *work,
                                unsigned damaged) {
    unsigned passes = sit_work_saved(work);
    sit_job missing = {work->material,
                       sit_metrics_of(work->rules, work->material, SIT_ALL_METRICS)};
    if (!passes || sit_job_drop_finished(&missing, options, damaged, NULL) != SIT_OK)
        return 0;
    for (sit_metric pass = 0; pass < SIT_METRICS; pass++)
        for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
            if (sit_pass_files(work->rules,
                               (sit_job){work->material, missing.metrics & 1U << metric}, pass))
                passes &= ~(1U << pass);
    return passes;
}

sit_status sit_generator_repair(sit_generator *generator, sit_job job, unsigned damaged,
                                sit_error *error) {
    const sit_generate_options *options = &generator->options;
    const sit_work work = {options->dir, options->rules, job.material};
    generator->spilled_bytes = 0;
    sit_status status = sit_job_drop_finished(&job, options, damaged, error);
    if (status != SIT_OK || (!job.metrics && !sit_lock_exists(&work)))
        return status;
    sit_lock lock;
    status = sit_wait_for_lock(options, job.material, &lock, error);
    if (status != SIT_OK)
        return status;
    /* Whoever held the lock may have made or mended them. */
    sit_job suspect = {job.material, damaged};
    damaged = 0;
    status = sit_job_check(options, suspect, &damaged, error);
    if (status == SIT_OK)
        status = sit_job_drop_finished(&job, options, damaged, error);
    sit_job_clear_names(options, (sit_job){job.material, damaged});
    sit_job missing = sit_job_to_solve(job, options, damaged);
    if (status == SIT_OK)
        status = run_passes(generator, missing, job.metrics & ~missing.metrics, error);
    sit_work_remove(&work, finished_passes(options, &work, suspect.metrics));
    sit_lock_release(&lock);
    return status;
}

sit_status sit_generator_run(sit_generator *generator, sit_job job, sit_error *error) {
    return sit_generator_repair(generator, job, 0, error);
}
