#include "tools/verify/values.h"

#include "gen/study/value_hash.h"
#include "gen/verify/hashes.h"
#include "gen/verify/verify.h"
#include "tools/cli/progress.h"

#include <inttypes.h>

enum {
    MOST_MEN_WHOLE = 5, /* six would need up to 120 GB */
    SAMPLE_ALONE = 100000,
    SAMPLE_AFTER_WHOLE = 1000
};

/* An ending's parts are sampled if they have more places than two large tables of five men. */
#define MOST_PLACES_PROVED 2e9
/* A sampled position, with all its moves probed, costs about as much as this many others. */
#define SAMPLE_COST 1e4

typedef struct {
    sit_verify_options options;
    verify_request request;

    cli_progress progress;
    char name[SIT_MATERIAL_NAME_BYTES];
    double total_cost, done_cost, cost;
    size_t whole, sampled, failed, skipped;
    size_t sampled_parts, partial; /* endings; the last are not there in full */
    size_t listed, unlisted;       /* files */
    uint64_t placements, without_distance;
} verification;

static void show_progress(void *context, double done) {
    verification *run = context;
    cli_progress_update(&run->progress, (run->done_cost + done * run->cost) / run->total_cost, "%s",
                        run->name);
}

static void show_fault(void *context, const char *message) {
    cli_progress_clear(&((verification *)context)->progress);
    cli_fail(CLI_FAILED, "%s", message);
}

static bool only_sampled(const verification *run, sit_job job) {
    return !run->request.hashes_only &&
           (run->request.sample || sit_material_men(job.material) > MOST_MEN_WHOLE);
}

static uint32_t sample_size(const verification *run) {
    return run->request.sample ? run->request.sample : SAMPLE_ALONE;
}

static double cost_of(const verification *run, sit_job job) {
    return only_sampled(run, job) ? SAMPLE_COST * sample_size(run)
                                  : sit_job_cost(run->options.rules, job);
}

/* Returns whether none differs from the list. */
static bool compare_hashes(verification *run, sit_job job, const uint64_t hash[SIT_METRICS]) {
    bool same = true;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        uint64_t listed = 0;
        if (!(job.metrics >> metric & 1))
            continue;
        if (run->request.hashes_only)
            printf("%s %s.%s %016" PRIx64 "\n", run->options.rules->name, run->name,
                   sit_metric_name(metric), hash[metric]);
        if (!sit_listed_hash(run->options.rules, job.material, metric, &listed)) {
            run->unlisted++;
        } else if (listed == hash[metric]) {
            run->listed++;
        } else {
            same = false;
            cli_fail(CLI_FAILED,
                     "%s.%s: the values have the hash %016" PRIx64 ", but the list has %016" PRIx64,
                     run->name, sit_metric_name(metric), hash[metric], listed);
        }
    }
    return same;
}

/* The files of a running count take the full check, and the others are read in bulk. */
static sit_status hash_files(verification *run, sit_job job, sit_verify_report *report,
                             sit_error *error) {
    const sit_verify_options *options = &run->options;
    show_progress(run, 0);
    sit_status status =
        sit_verify_whole(options, job, 1U << SIT_DTR | 1U << SIT_DTH, report, error);
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTZ && status == SIT_OK; metric++)
        if (job.metrics >> metric & 1)
            status = sit_value_hash(options->path_list, options->rules, job.material, metric,
                                    options->pool, &report->hash[metric], error);
    return status;
}

static sit_status examine(verification *run, sit_job job, sit_verify_report *report,
                          sit_error *error) {
    if (run->request.hashes_only)
        return hash_files(run, job, report, error);
    if (only_sampled(run, job))
        return sit_verify_sample(&run->options, job, sample_size(run), run->request.seed, report,
                                 error);
    sit_status status = sit_verify_whole(&run->options, job, job.metrics, report, error);
    if (status != SIT_OK)
        return status;
    run->done_cost += run->cost;
    run->cost = 0;
    return sit_verify_sample(&run->options, job, SAMPLE_AFTER_WHOLE, run->request.seed,
                             &(sit_verify_report){0}, error);
}

/* What came of one ending. */
typedef struct {
    unsigned metrics;
    bool sampled;
    const char *share; /* NULL for a whole table */
    double started_seconds;
    sit_verify_report report;
} outcome;

static void print_ending(const verification *run, const outcome *found) {
    printf("%-8s ok ", run->name);
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        printf(" %3s", found->metrics >> metric & 1 ? sit_metric_name(metric) : "");
    char time[32];
    printf("  %s %10" PRIu64 " positions%s%s, %10" PRIu64 " with no distance  %s\n",
           found->sampled ? "a sample of" : "all", found->report.placements,
           found->share ? " in " : "", found->share ? found->share : "",
           found->report.without_distance,
           cli_duration(cli_seconds() - found->started_seconds, time));
}

static int conclude(verification *run, const outcome *found, int exit_status) {
    if (exit_status == CLI_DONE) {
        ++*(found->sampled ? &run->sampled : &run->whole);
        run->placements += found->report.placements;
        run->without_distance += found->report.without_distance;
    } else {
        run->failed++;
    }
    if (!run->request.hashes_only && exit_status == CLI_DONE)
        print_ending(run, found);
    else if (!run->request.hashes_only)
        printf("%-8s FAILED\n", run->name);
    fflush(stdout);
    return exit_status;
}

static int verify_one(verification *run, sit_job job) {
    outcome found = {job.metrics, only_sampled(run, job), .started_seconds = cli_seconds()};
    sit_material_name(job.material, run->name);
    run->cost = cost_of(run, job);
    sit_error error;
    sit_status status = examine(run, job, &found.report, &error);
    run->done_cost += run->cost;
    cli_progress_clear(&run->progress);
    int exit_status = status == SIT_OK ? CLI_DONE : cli_report(&error);
    if (status == SIT_OK && !found.sampled && !compare_hashes(run, job, found.report.hash))
        exit_status = CLI_FAILED;
    return conclude(run, &found, exit_status);
}

static double places_of(const verify_part_ending *ending) {
    return 2.0 * SIT_SLICE_POSITIONS * sit_part_index_of(&verify_parts_of(ending)->part).slices *
           (double)verify_part_count(ending);
}

static bool parts_only_sampled(const verification *run, const verify_part_ending *ending) {
    return run->request.sample || (!run->request.full && places_of(ending) > MOST_PLACES_PROVED);
}

static double cost_of_parts(const verification *run, const verify_part_ending *ending) {
    return parts_only_sampled(run, ending) ? SAMPLE_COST * sample_size(run) : places_of(ending);
}

static sit_status examine_parts(verification *run, const verify_part_ending *ending,
                                sit_verify_report *report, sit_error *error) {
    const sit_part_check *parts = verify_parts_of(ending);
    size_t count = verify_part_count(ending);
    if (parts_only_sampled(run, ending))
        return sit_verify_sample_of_parts(&run->options, parts, count, sample_size(run),
                                          run->request.seed, report, error);
    sit_status status = sit_verify_parts(&run->options, parts, count, report, error);
    if (status != SIT_OK)
        return status;
    run->done_cost += run->cost;
    run->cost = 0;
    return sit_verify_sample_of_parts(&run->options, parts, count, SAMPLE_AFTER_WHOLE,
                                      run->request.seed, &(sit_verify_report){0}, error);
}

static int verify_parts(verification *run, const verify_part_ending *ending) {
    char share[VERIFY_SHARE_BYTES];
    run->partial += !verify_share_text(ending, share);
    outcome found = {0, parts_only_sampled(run, ending), share, .started_seconds = cli_seconds()};
    for (size_t i = 0; i < verify_part_count(ending); i++)
        found.metrics |= verify_parts_of(ending)[i].metrics;
    sit_material_name(ending->stocked->material, run->name);
    run->cost = cost_of_parts(run, ending);
    sit_error error;
    sit_status status = examine_parts(run, ending, &found.report, &error);
    run->done_cost += run->cost;
    run->sampled_parts += found.sampled && status == SIT_OK;
    cli_progress_clear(&run->progress);
    return conclude(run, &found, status == SIT_OK ? CLI_DONE : cli_report(&error));
}

static void print_summary(const verification *run, FILE *out, size_t taken_as_right) {
    char time[32];
    cli_duration(cli_seconds() - run->progress.started_seconds, time);
    if (!run->request.hashes_only) {
        fprintf(out, "Endings: %zu right in full, %zu right in a sample, %zu failed, in %s.\n",
                run->whole, run->sampled, run->failed, time);
        fprintf(out,
                "Of %" PRIu64 " positions, %" PRIu64
                " have no distance, and were checked for consistency only.\n",
                run->placements, run->without_distance);
    }
    if (run->partial)
        fprintf(out, "Endings among those of which only some parts were checked: %zu.\n",
                run->partial);
    bool by_default = !run->request.sample;
    if (run->sampled)
        fprintf(out, "A sample (seed %d) is evidence, not proof.%s%s\n", run->request.seed,
                by_default && run->sampled > run->sampled_parts
                    ? " Tables of over five men are too large to check in full."
                    : "",
                by_default && run->sampled_parts ? " Give --full to prove large parts too." : "");
    if (run->listed || run->unlisted)
        fprintf(out, "Hashes: %zu equal to the published list, %zu not on it.\n", run->listed,
                run->unlisted);
    if (run->skipped)
        fprintf(out, "Endings not checked, for a damaged or missing file: %zu.\n", run->skipped);
    if (taken_as_right && !run->request.hashes_only)
        fprintf(out, "Endings that these depend on, taken as right on their checksums: %zu.\n",
                taken_as_right);
}

/* Parts have no hashes. */
static bool takes_parts(const verification *run, const verify_part_ending *ending) {
    return ending->asked && ending->sound && verify_part_count(ending) && !run->request.hashes_only;
}

static int verify_all(verification *run, const verify_set *set, const verify_part_set *parts) {
    const verify_ending *end = set->endings + set->count;
    size_t taken_as_right = 0;
    for (const verify_ending *ending = set->endings; ending < end; ending++) {
        taken_as_right += !ending->asked && ending->sound;
        run->skipped += ending->asked && !ending->sound;
        if (ending->asked && ending->sound)
            run->total_cost += cost_of(run, ending->job);
    }
    for (size_t i = 0; i < parts->count; i++) {
        const verify_part_ending *ending = &parts->endings[i];
        taken_as_right += !ending->asked && ending->sound && verify_part_count(ending);
        run->skipped += ending->asked && !ending->sound;
        if (takes_parts(run, ending))
            run->total_cost += cost_of_parts(run, ending);
    }
    run->progress = cli_progress_start();
    int exit_status = CLI_DONE;
    for (const verify_ending *ending = set->endings; ending < end; ending++)
        if (ending->asked && ending->sound)
            exit_status = cli_merge_status(exit_status, verify_one(run, ending->job));
    for (size_t i = 0; i < parts->count; i++)
        if (takes_parts(run, &parts->endings[i]))
            exit_status = cli_merge_status(exit_status, verify_parts(run, &parts->endings[i]));
    print_summary(run, run->request.hashes_only ? stderr : stdout, taken_as_right);
    return exit_status;
}

int verify_values(const cli_arguments *arguments, verify_request request, const verify_files *files,
                  sit_pool *pool) {
    verification run = {.options = {.path_list = arguments->path_list,
                                    .rules = &arguments->rules,
                                    .pool = pool,
                                    .on_progress = show_progress,
                                    .on_fault = show_fault,
                                    .context = &run},
                        .request = request};
    return verify_all(&run, &files->set, &files->parts);
}
