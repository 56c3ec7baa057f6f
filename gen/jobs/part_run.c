#include "gen/jobs/part_run.h"

#include "gen/machine/machine.h"
#include "gen/store/work_files.h"

static sit_status start(sit_part_run *run, sit_error *error) {
    sit_generate_options *options = &run->options;
    if (!options->threads)
        options->threads = sit_default_threads();
    if (!options->memory_bytes)
        options->memory_bytes = sit_default_budget();
    sit_status status = sit_kernels_choose(options->isa, &run->kernels, error);
    if (status == SIT_OK)
        status = sit_pool_new(options->threads, options->stop, &run->pool, error);
    run->with_no_files = (sit_generate_options){.path_list = "", .rules = options->rules};
    return status == SIT_OK ? sit_part_files_open(options->salvaged ? &run->with_no_files : options,
                                                  run->kernels, run->pool, &run->files, error)
                            : status;
}

sit_status sit_part_run_prepare(sit_part_run *run, const sit_part *starts, size_t count,
                                sit_error *error) {
    sit_status status = run->files ? SIT_OK : start(run, error);
    sit_part_plan_free(&run->plan);
    run->plan = (sit_part_plan){.options = &run->options,
                                .wanted = run->metrics | 1U << SIT_WDL,
                                .whole_men = run->whole_men ? run->whole_men : SIT_WHOLE_MEN};
    if (status == SIT_OK)
        status = sit_part_plan_make(&run->plan, run->files, starts, count, error);
    for (size_t i = 0; i < run->plan.count && status == SIT_OK; i++)
        run->plan.jobs[i].missing &= ~sit_salvaged_metrics(&run->options, &run->plan.jobs[i].part);
    if (status == SIT_OK && run->damaged_parts)
        sit_part_damage_mark(run->damaged_parts, &run->plan);
    if (status == SIT_OK)
        run->forecast = sit_forecast_parts(&run->plan, 0, run->plan.count, run->options.threads);
    return status;
}

sit_status sit_part_run_make(sit_part_run *run, sit_error *error) {
    return sit_make_parts(&(sit_part_maker){&run->plan, run->files, run->kernels, run->pool,
                                            run->options.memory_bytes, run->on_report, run->context,
                                            sit_is_cheaper_solved},
                          error);
}

void sit_part_run_tidy(const sit_part_run *run) {
    const sit_part_plan *plan = &run->plan;
    for (size_t first = 0; first < plan->count; first = sit_part_plan_ending_end(plan, first)) {
        sit_work work = {run->options.dir, run->options.rules, plan->jobs[first].part.material};
        sit_lock lock;
        bool taken = false;
        if (!sit_lock_exists(&work) || sit_lock_try(&lock, &work, &taken, NULL) != SIT_OK || !taken)
            continue;
        sit_work_remove(&work, 0);
        sit_lock_release(&lock);
    }
}

void sit_part_run_free(sit_part_run *run) {
    sit_part_plan_free(&run->plan);
    sit_part_files_close(run->files);
    sit_pool_free(run->pool);
}
