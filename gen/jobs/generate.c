#include "gen/jobs/generate.h"

#include "gen/solve/emit.h"
#include "gen/solve/exits.h"
#include "gen/solve/memory.h"
#include "gen/solve/solver.h"
#include "gen/solve/sources.h"
#include "gen/store/checkpoint.h"
#include "gen/store/lock.h"

#include <stdlib.h>

struct sit_generator {
    sit_generate_options options;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_page_store *pages;
    uint64_t spilled_bytes;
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

static sit_status run_steps(sit_pass *pass, bool keeps_sources, sit_error *error) {
    sit_pass_step first = sit_checkpoint_step(pass);
    sit_status status = SIT_OK;
    if (first == SIT_FINDING_EXITS) {
        status = sit_sources_load(pass, error);
        if (status == SIT_OK)
            status = sit_exits_find(pass, error);
        if (!keeps_sources)
            sit_sources_free(pass);
    }
    if (status == SIT_OK && first != SIT_EMITTING) {
        status = sit_solve(pass, error);
        if (status == SIT_OK)
            status = sit_checkpoint_end_solving(pass, error);
    }
    if (status == SIT_OK)
        status = sit_sources_load(pass, error);
    return status == SIT_OK ? sit_emit(pass, error) : status;
}

static sit_status run_pass(sit_generator *generator, sit_pass pass, sit_error *error) {
    const sit_generate_options *options = pass.options;
    sit_memory_plan memory =
        sit_plan_memory(pass.material, pass.metric, options->threads, options->memory_bytes);
    sit_pass_report(&pass, SIT_STAGE_DEPENDENCIES, 0);
    sit_status status = sit_pass_open(&pass, error);
    if (status == SIT_OK) {
        sit_page_store_reset(pass.pages, memory.journal_bytes,
                             8 * (size_t)pass.frame->layout.chunks);
        status = sit_checkpoint_open(&pass, error);
    }
    if (status == SIT_OK)
        status = run_steps(&pass, memory.keeps_sources, error);
    if (status == SIT_OK) {
        generator->spilled_bytes += pass.exits.spill->bytes + pass.solved.spill->bytes;
        sit_work_remove(options, pass.material);
    }
    sit_checkpoint_close(&pass);
    sit_sources_free(&pass);
    sit_pass_close(&pass);
    return status;
}

static sit_status run_passes(sit_generator *generator, sit_job job, sit_error *error) {
    const sit_rules *rules = generator->options.rules;
    unsigned files[] = {sit_pass_files(rules, job, SIT_WDL), sit_pass_files(rules, job, SIT_DTM)};
    sit_pass pass = {.options = &generator->options,
                     .kernels = generator->kernels,
                     .pool = generator->pool,
                     .pages = generator->pages,
                     .material = job.material,
                     .share = files[SIT_WDL] && files[SIT_DTM] ? 0.5 : 1};
    sit_status status = SIT_OK;
    for (pass.metric = SIT_WDL; pass.metric <= SIT_DTM && status == SIT_OK; pass.metric++) {
        pass.files = files[pass.metric];
        if (pass.files) {
            status = run_pass(generator, pass, error);
            pass.first += pass.share;
        }
    }
    return status;
}

sit_status sit_generator_run(sit_generator *generator, sit_job job, sit_error *error) {
    const sit_generate_options *options = &generator->options;
    generator->spilled_bytes = 0;
    sit_job missing = job;
    sit_status status = sit_job_drop_finished(&missing, options->dir, options->rules, error);
    if (status != SIT_OK || (!missing.metrics && !sit_claim_is_left(options, job.material)))
        return status;
    sit_claim claim;
    status = sit_claim_take(&claim, options, job.material, error);
    if (status != SIT_OK)
        return status;
    sit_work_remove_unsaved(options, job.material);
    /* Whoever held the claim may have made them. */
    status = sit_job_drop_finished(&missing, options->dir, options->rules, error);
    if (status == SIT_OK)
        status = run_passes(generator, missing, error);
    if (status == SIT_OK)
        sit_work_remove(options, job.material);
    else
        sit_work_remove_unsaved(options, job.material);
    sit_claim_release(&claim);
    return status;
}
