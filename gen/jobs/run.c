#include "gen/jobs/run.h"

#include "gen/jobs/by_parts.h"
#include "gen/jobs/generate.h"
#include "gen/machine/machine.h"

#include <stdlib.h>

static sit_status find_damage(sit_run *run, sit_error *error) {
    sit_plan *plan = &run->plan;
    sit_status status = SIT_OK;
    for (size_t i = 0; i < plan->count && status == SIT_OK; i++) {
        run->on_report(run->context, &(sit_run_report){.event = SIT_RUN_CHECKING,
                                                       .job = plan->jobs[i],
                                                       .done = (double)i / (double)plan->count});
        status = sit_repair_find(&run->options, plan->jobs[i].material, &run->repairs[i], error);
        sit_job damaged = {plan->jobs[i].material, run->repairs[i].damaged};
        if (status != SIT_OK || !damaged.metrics)
            continue;
        run->on_report(run->context, &(sit_run_report){.event = SIT_RUN_DAMAGED, .job = damaged});
        status = sit_plan_add_files(plan, run->options.rules, damaged, error);
    }
    return status;
}

static sit_status make_forecast(sit_run *run, sit_error *error) {
    sit_generate_options options = run->options;
    uint64_t available_bytes = sit_available_memory("");
    if (options.memory_bytes > available_bytes && !run->overcommit && !run->only_plans)
        options.memory_bytes = available_bytes ? available_bytes : 1;
    sit_forecast *forecast = &run->forecast;
    sit_status status = sit_forecast_make(&options, &run->plan, run->repairs, forecast, error);
    if (run->overcommit && forecast->budget_is_machines && !sit_forecast_fits_memory(forecast))
        forecast->budget_bytes = forecast->total.least_memory_bytes;
    forecast->budget_is_machines = forecast->budget_bytes != run->options.memory_bytes;
    return status;
}

static sit_status prepare_plan(sit_run *run, sit_error *error) {
    run->options.on_progress = NULL;
    sit_plan_add_recoded(&run->plan, &run->options);
    run->repairs = calloc(run->plan.count + 1, sizeof *run->repairs);
    if (!run->repairs)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < run->plan.count; i++)
        run->repairs[i].form = run->options.form;
    sit_status status = run->repair ? find_damage(run, error) : SIT_OK;
    return status == SIT_OK ? make_forecast(run, error) : status;
}

sit_status sit_run_prepare(sit_run *run, const sit_material *endings, size_t count,
                           unsigned metrics, sit_error *error) {
    sit_status status =
        sit_plan_make(run->options.rules, endings, count, metrics, &run->plan, error);
    return status == SIT_OK ? prepare_plan(run, error) : status;
}

sit_status sit_run_prepare_jobs(sit_run *run, const sit_job *wanted, size_t count,
                                sit_error *error) {
    sit_status status = sit_plan_make_jobs(run->options.rules, wanted, count, &run->plan, error);
    return status == SIT_OK ? prepare_plan(run, error) : status;
}

sit_status sit_run_check_dependencies(const sit_run *run, sit_error *error) {
    return run->repair ? SIT_OK
                       : sit_plan_check_dependencies(&run->options, &run->plan,
                                                     run->forecast.missing, error);
}

void sit_run_free(sit_run *run) {
    sit_forecast_free(&run->forecast);
    free(run->repairs);
    free(run->plan.jobs);
}

typedef struct {
    const sit_run *run;
    sit_generate_options options;
    sit_generator *generator;
    sit_run_report report;
    double total_cost, done_cost, job_cost;
} runner;

static double cost_of(const sit_run *run, size_t index) {
    sit_job missing = run->forecast.missing[index];
    const sit_job_forecast *figures = &run->forecast.jobs[index];
    double cost = sit_job_cost(run->options.rules, missing);
    if (!run->forecast.by_parts[index])
        return cost;
    return cost * figures->seconds /
           sit_forecast_job(run->options.rules, missing, SIT_FORM_STANDARD, figures->threads, 0)
               .seconds;
}

static void tell(runner *self, sit_run_event event, double of_job) {
    if (!self->report.job.metrics)
        return;
    self->report.event = event;
    self->report.done = (self->done_cost + of_job * self->job_cost) / self->total_cost;
    self->run->on_report(self->run->context, &self->report);
}

static void on_progress(void *context, sit_stage stage, double done) {
    runner *self = context;
    self->report.stage = stage;
    tell(self, SIT_RUN_WORKING, done);
}

/* A generator's threads and form are fixed, so a job that is to have others gets a new one. */
static sit_status set_generator(runner *self, int threads, sit_form form, sit_error *error) {
    if (self->generator && threads == self->options.threads && form == self->options.form)
        return SIT_OK;
    self->options.threads = threads;
    self->options.form = form;
    sit_generator_free(self->generator);
    self->generator = NULL;
    return sit_generator_new(&self->options, &self->generator, error);
}

static sit_status make_whole(runner *self, size_t index, sit_error *error) {
    const sit_run *run = self->run;
    sit_status status = SIT_OK;
    if (self->report.job.metrics)
        status =
            set_generator(self, run->forecast.jobs[index].threads, run->repairs[index].form, error);
    if (status == SIT_OK && !self->generator)
        status = set_generator(self, 1, run->options.form, error);
    if (status == SIT_OK)
        status = sit_generator_repair(self->generator, run->plan.jobs[index],
                                      run->repairs[index].damaged, error);
    if (status != SIT_OK)
        return status;
    self->report.file_bytes = sit_job_file_bytes(&self->options, self->report.job);
    self->report.spilled_bytes = sit_generator_spilled_bytes(self->generator);
    return SIT_OK;
}

static sit_status make_by_parts(runner *self, size_t index, sit_error *error) {
    const sit_run *run = self->run;
    sit_generate_options options = self->options;
    options.threads = run->forecast.jobs[index].threads;
    options.share = index + 1 == run->plan.count ? options.share : (sit_share){0};
    if (!self->report.job.metrics)
        return sit_tidy_by_parts(&options, run->plan.jobs[index], error);
    /* The pages that it keeps would count against the budget. */
    sit_generator_free(self->generator);
    self->generator = NULL;
    self->report.spilled_bytes = 0;
    return sit_make_by_parts(&options, run->plan.jobs[index], &self->report.file_bytes, error);
}

/* A finished job is run too, in silence, to clear away what a killed run has left. */
static sit_status run_job(runner *self, size_t index, sit_error *error) {
    const sit_run *run = self->run;
    sit_job missing = self->report.job = run->forecast.missing[index];
    bool by_parts = run->forecast.by_parts[index];
    if (missing.metrics) {
        self->job_cost = cost_of(run, index);
        self->report.number++;
        self->report.resumed =
            !by_parts &&
            sit_work_saved(&(sit_work){self->options.dir, self->options.rules, missing.material});
        tell(self, SIT_RUN_STARTED, 0);
    }
    sit_status status = (by_parts ? make_by_parts : make_whole)(self, index, error);
    if (status != SIT_OK || !missing.metrics)
        return status;
    tell(self, SIT_RUN_FINISHED, 1);
    self->done_cost += self->job_cost;
    return SIT_OK;
}

sit_status sit_run_jobs(const sit_run *run, sit_error *error) {
    runner self = {.run = run, .options = run->options};
    self.options.memory_bytes = run->forecast.budget_bytes;
    self.options.on_progress = on_progress;
    self.options.context = &self;
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->forecast.missing[i].metrics)
            self.total_cost += cost_of(run, i);
    sit_status status = set_generator(&self, 1, run->options.form, error);
    for (size_t i = 0; i < run->plan.count && status == SIT_OK; i++)
        status = run_job(&self, i, error);
    sit_generator_free(self.generator);
    return status;
}
