#include "gen/jobs/goal_run.h"

#include "gen/jobs/closure.h"

#include <stdlib.h>

/* Adds to the refusal of too many parts what they would take, going by a sample of them. */
static void tell_how_far(const sit_part_run *run, const sit_part *starts, size_t count,
                         sit_error *error) {
    enum { SAMPLE_NODES = 50000 };
    const sit_part *largest = starts;
    for (size_t i = 0; i < count; i++)
        if (sit_rough_followers(&starts[i]) > sit_rough_followers(largest))
            largest = &starts[i];
    double parts = sit_rough_followers(largest);
    if (parts < SIT_MAX_PLANNED_PARTS)
        return;
    sit_closure *closure = NULL;
    uint32_t node = 0;
    sit_error cause;
    sit_status status = sit_closure_open(&run->options, run->metrics, &closure, &cause);
    if (status == SIT_OK)
        status = sit_closure_node(closure, &(sit_goal){.part = *largest}, &node, &cause);
    if (status == SIT_OK) {
        const sit_bill *bill = sit_closure_begin(closure);
        sit_closure_enter(closure, node);
        while (status == SIT_OK && bill->nodes < SAMPLE_NODES && !sit_closure_is_complete(closure))
            status = sit_closure_expand(closure, &cause);
        cause = *error;
        double scale = parts / (double)bill->nodes;
        if (bill->nodes >= SAMPLE_NODES && !bill->out_of_reach)
            sit_fail(error, cause.status,
                     "%s; there may be some %.0f million, which would take %.1f hours and %.0f GB",
                     cause.message, parts / 1e6, scale * bill->parts.seconds / 3600,
                     ceil(scale * bill->parts.bytes / 1e9));
    }
    sit_closure_close(closure);
}

static sit_status prepare_parts(sit_goal_run *run, const sit_goal *goals, size_t count,
                                unsigned metrics, sit_error *error) {
    sit_part *starts = calloc(count + 1, sizeof *starts);
    if (!starts)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    size_t listed = 0;
    for (size_t i = 0; i < count; i++)
        if (!goals[i].whole)
            starts[listed++] = goals[i].part;
    sit_generate_options *options = &run->parts.options;
    *options = run->tables.options;
    options->threads = options->threads ? options->threads : options->processors;
    run->parts.metrics = metrics;
    if (options->whole_men)
        run->parts.whole_men = options->whole_men;
    run->parts.damaged_parts = run->tables.damaged_parts;
    sit_status status = listed ? sit_part_run_prepare(&run->parts, starts, listed, error) : SIT_OK;
    if (status == SIT_BAD_INPUT)
        tell_how_far(&run->parts, starts, listed, error);
    free(starts);
    return status;
}

static sit_status prepare_tables(sit_goal_run *run, const sit_goal *goals, size_t count,
                                 unsigned metrics, sit_error *error) {
    const sit_part_plan *plan = &run->parts.plan;
    sit_job *wanted = calloc(count + plan->whole_count + 1, sizeof *wanted);
    if (!wanted)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    size_t listed = 0;
    for (; listed < plan->whole_count; listed++)
        wanted[listed] = (sit_job){plan->whole[listed], metrics};
    for (const sit_goal *goal = goals; goal < goals + count; goal++)
        if (goal->whole || (goal->needs_dth && !sit_goal_metrics(goal)))
            wanted[listed++] = (sit_job){sit_material_canonical(goal->part.material),
                                         metrics | (unsigned)goal->needs_dth << SIT_DTH};
    sit_status status = sit_run_prepare_jobs(&run->tables, wanted, listed, error);
    free(wanted);
    return status;
}

static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

sit_status sit_goal_run_prepare(sit_goal_run *run, const sit_goal *goals, size_t count,
                                unsigned metrics, sit_error *error) {
    for (size_t i = 0; i < count; i++)
        metrics |= sit_goal_metrics(&goals[i]);
    sit_status status = prepare_parts(run, goals, count, metrics, error);
    if (status == SIT_OK)
        status = prepare_tables(run, goals, count, metrics, error);
    if (status != SIT_OK)
        return status;
    sit_forecast *tables = &run->tables.forecast;
    sit_part_forecast *parts = &run->parts.forecast;
    if (run->tables.overcommit && !run->tables.options.memory_bytes)
        tables->budget_bytes = most(tables->budget_bytes, parts->least_memory_bytes);
    run->parts.options.memory_bytes = tables->budget_bytes;
    if (parts->memory_bytes > tables->budget_bytes)
        parts->memory_bytes = most(tables->budget_bytes, parts->least_memory_bytes);
    run->least_memory_bytes = most(tables->total.least_memory_bytes, parts->least_memory_bytes);
    run->memory_bytes = most(tables->total.memory_bytes, parts->memory_bytes);
    run->file_bytes = tables->total.file_bytes + parts->file_bytes;
    run->spill_bytes = most(tables->total.spill_bytes, parts->spill_bytes);
    run->disk_bytes =
        parts->parts ? most(tables->disk_bytes, tables->total.safe_file_bytes +
                                                    parts->safe_file_bytes + parts->spill_bytes)
                     : tables->disk_bytes;
    run->seconds = tables->total.seconds + parts->seconds;
    return SIT_OK;
}

void sit_goal_run_free(sit_goal_run *run) {
    sit_run_free(&run->tables);
    sit_part_run_free(&run->parts);
}
