#include "tools/bench/ending.h"

#include "probe/set.h"
#include "tables/file/paths.h"
#include "tools/bench/library.h"
#include "tools/bench/stages.h"

#include <stdlib.h>

static sit_status make_dependencies(const bench_settings *settings, const sit_plan *plan,
                                    sit_error *error) {
    sit_generator *generator = NULL;
    sit_status status = sit_generator_new(&settings->generate, &generator, error);
    for (size_t i = 0; i + 1 < plan->count && status == SIT_OK; i++)
        status = sit_generator_run(generator, plan->jobs[i], error);
    sit_generator_free(generator);
    return status;
}

static json_t *cost_json(bench_cost cost, uint64_t positions) {
    return json_pack("{sf so so}", "seconds", cost.seconds, "positions_per_second",
                     cost.seconds > 0 ? json_real((double)positions / cost.seconds) : json_null(),
                     "peak_memory_bytes",
                     cost.peak_bytes ? json_integer((json_int_t)cost.peak_bytes) : json_null());
}

static sit_status time_generation(const bench_settings *settings, sit_job job, json_t *runs,
                                  sit_error *error) {
    uint64_t positions = sit_ending_positions(job.material);
    sit_generate_options options = settings->generate;
    for (int threads = 1; threads;
         threads = bench_next_threads(threads, settings->generate.threads)) {
        options.threads = threads;
        bench_costs costs;
        sit_status status = bench_time_stages(options, job, &costs, error);
        if (status != SIT_OK)
            return status;
        json_t *stages =
            json_pack("{so so so so so}", "dependencies",
                      cost_json(costs.stages[SIT_STAGE_DEPENDENCIES], positions), "solving",
                      cost_json(costs.stages[SIT_STAGE_SOLVING], positions), "compressing",
                      cost_json(costs.stages[SIT_STAGE_COMPRESSING], positions), "writing",
                      cost_json(costs.stages[SIT_STAGE_WRITING], positions), "total",
                      cost_json(costs.whole, positions));
        json_array_append_new(runs, json_pack("{si so}", "threads", threads, "stages", stages));
    }
    return SIT_OK;
}

static json_t *bytes_json(const sit_generate_options *options, sit_job job) {
    json_t *bytes = json_object();
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        uint64_t size = bench_table_bytes(options->dir, options->rules, job.material, metric);
        if (size)
            json_object_set_new(bytes, sit_metric_name(metric), json_integer((json_int_t)size));
    }
    return bytes;
}

typedef struct {
    const char *name;
    bench_probe *probe;
    size_t cache_bytes;
    size_t share;
} probe_kind;

static const probe_kind kinds[] = {
    {"result_cached", bench_probe_result, BENCH_AMPLE_CACHE_BYTES, 1},
    {"result_16mb_cache", bench_probe_result, BENCH_SMALL_CACHE_BYTES, 1},
    {"result_uncached", bench_probe_result, BENCH_NO_CACHE_BYTES, 1},
    {"distance", bench_probe_distances, BENCH_AMPLE_CACHE_BYTES, BENCH_DISTANCE_SHARE},
    {"root", bench_probe_root, BENCH_AMPLE_CACHE_BYTES, BENCH_ROOT_SHARE},
};
static const probe_kind counted_kind = {"result_counted", bench_probe_result,
                                        BENCH_AMPLE_CACHE_BYTES, 1};

static const probe_kind late_kind = {"result_late", bench_probe_result, BENCH_AMPLE_CACHE_BYTES, 1};

static sit_status time_kind(const bench_settings *settings, const probe_kind *kind,
                            const bench_sample *sample, json_t *probes, sit_error *error) {
    sit_set *set = NULL;
    sit_status status = sit_set_open(settings->generate.dir, settings->generate.rules,
                                     kind->cache_bytes, &set, error);
    bench_run run = {.probe = kind->probe,
                     .library = set,
                     .sample = bench_sample_part(sample, kind->share),
                     .threads = 1,
                     .whole_passes = kind->cache_bytes != BENCH_NO_CACHE_BYTES};
    double per_second = 0;
    /* Untimed, to open the files and fill the cache. */
    if (status == SIT_OK)
        status = bench_time_probes(&run, &per_second, error);
    run.seconds = settings->milliseconds / 1000.0;
    run.whole_passes = false;
    json_t *timings = json_array();
    for (; run.threads && status == SIT_OK;
         run.threads = bench_next_threads(run.threads, settings->generate.threads)) {
        status = bench_time_probes(&run, &per_second, error);
        json_array_append_new(timings,
                              json_pack("{si sf sf}", "threads", run.threads, "per_second",
                                        per_second, "nanoseconds", 1e9 * run.threads / per_second));
    }
    json_object_set_new(probes, kind->name, timings);
    sit_set_close(set);
    return status;
}

static sit_status time_probes(const bench_settings *settings, sit_material material, json_t *probes,
                              sit_error *error) {
    bench_sample sample;
    sit_status status = bench_sample_make(material, 0, (size_t)settings->positions, &sample, error);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && status == SIT_OK; i++)
        status = time_kind(settings, &kinds[i], &sample, probes, error);
    free(sample.codes);
    return status;
}

static sit_status time_late(const bench_settings *settings, bench_sample *sample, json_t *probes,
                            sit_error *error) {
    sit_status status =
        bench_sample_keep_late(sample, settings->generate.dir, settings->generate.rules, error);
    return status == SIT_OK && sample->count
               ? time_kind(settings, &late_kind, sample, probes, error)
               : status;
}

/* In the ending itself if a count can run there, else in the largest such that it leads to. */
static sit_status time_counted(const bench_settings *settings, const sit_plan *plan, json_t *report,
                               sit_error *error) {
    const sit_rules *rules = settings->generate.rules;
    const sit_material *counted = NULL;
    for (const sit_job *job = plan->jobs; job < plan->jobs + plan->count; job++)
        if (sit_rules_count_limit_plies(rules, job->material) &&
            (!counted || sit_material_men(job->material) > sit_material_men(*counted)))
            counted = &job->material;
    char name[SIT_MATERIAL_NAME_BYTES];
    json_object_set_new(report, "counted_material",
                        counted ? json_string(sit_material_name(*counted, name)) : json_null());
    if (!counted)
        return SIT_OK;
    bench_sample sample;
    sit_status status = bench_sample_make(*counted, sit_rules_count_limit_plies(rules, *counted),
                                          (size_t)settings->positions, &sample, error);
    if (status == SIT_OK)
        status =
            time_kind(settings, &counted_kind, &sample, json_object_get(report, "probes"), error);
    if (status == SIT_OK && bench_table_bytes(settings->generate.dir, rules, *counted, SIT_DTH))
        status = time_late(settings, &sample, json_object_get(report, "probes"), error);
    free(sample.codes);
    return status;
}

sit_status bench_ending(const bench_settings *settings, sit_material material, json_t *report,
                        sit_error *error) {
    sit_plan plan;
    sit_status status =
        sit_plan_make(settings->generate.rules, &material, 1, settings->metrics, &plan, error);
    if (status != SIT_OK)
        return status;
    sit_job job = plan.jobs[plan.count - 1];
    char name[SIT_MATERIAL_NAME_BYTES];
    json_object_update_new(report, json_pack("{ss sI s[] s{} s{}}", "material",
                                             sit_material_name(material, name), "positions",
                                             (json_int_t)sit_ending_positions(material),
                                             "generation", "bytes", "probes"));
    status = make_dependencies(settings, &plan, error);
    if (status == SIT_OK)
        status = time_generation(settings, job, json_object_get(report, "generation"), error);
    json_object_set_new(report, "bytes", bytes_json(&settings->generate, job));
    if (status == SIT_OK)
        status = time_probes(settings, material, json_object_get(report, "probes"), error);
    if (status == SIT_OK)
        status = time_counted(settings, &plan, report, error);
    free(plan.jobs);
    return status;
}
