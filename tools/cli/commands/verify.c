#include "gen/verify/verify.h"
#include "gen/machine/machine.h"
#include "gen/study/value_hash.h"
#include "gen/verify/hashes.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/verify_files.h"
#include "tools/cli/generation.h"
#include "tools/cli/progress.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum {
    MOST_MEN_WHOLE = 5, /* six would need up to 120 GB */
    SAMPLE_ALONE = 100000,
    SAMPLE_AFTER_WHOLE = 1000
};

typedef struct {
    sit_verify_options options;
    bool hashes_only;
    bool alone;
    int sample; /* 0 unless asked for */
    int seed;

    cli_progress progress;
    char name[SIT_MATERIAL_NAME_BYTES];
    double total_cost, done_cost, cost;
    size_t whole, sampled, failed, skipped;
    size_t listed, unlisted; /* files */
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
    return !run->hashes_only && (run->sample || sit_material_men(job.material) > MOST_MEN_WHOLE);
}

static double cost_of(const verification *run, sit_job job) {
    /* A sampled position, with all its moves probed, costs about as much as this many others. */
    const double sample_cost = 10000;
    return only_sampled(run, job) ? sample_cost * (run->sample ? run->sample : SAMPLE_ALONE)
                                  : sit_job_cost(run->options.rules, job);
}

/* Returns whether none differs from the list. */
static bool compare_hashes(verification *run, sit_job job, const uint64_t hash[SIT_METRICS]) {
    bool same = true;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        uint64_t listed = 0;
        if (!(job.metrics >> metric & 1))
            continue;
        if (run->hashes_only)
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

/* Only WDL and DTM can be read in bulk. The other files' values take the full check to restore. */
static sit_status hash_files(verification *run, sit_job job, sit_verify_report *report,
                             sit_error *error) {
    const sit_verify_options *options = &run->options;
    show_progress(run, 0);
    sit_status status =
        sit_verify_whole(options, job, ~(1U << SIT_WDL | 1U << SIT_DTM), report, error);
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTM && status == SIT_OK; metric++)
        if (job.metrics >> metric & 1)
            status = sit_value_hash(options->path_list, options->rules, job.material, metric,
                                    options->pool, &report->hash[metric], error);
    return status;
}

static sit_status examine(verification *run, sit_job job, sit_verify_report *report,
                          sit_error *error) {
    if (run->hashes_only)
        return hash_files(run, job, report, error);
    if (only_sampled(run, job))
        return sit_verify_sample(&run->options, job, run->sample ? run->sample : SAMPLE_ALONE,
                                 run->seed, report, error);
    sit_status status = sit_verify_whole(&run->options, job, job.metrics, report, error);
    if (status != SIT_OK)
        return status;
    run->done_cost += run->cost;
    run->cost = 0;
    return sit_verify_sample(&run->options, job, SAMPLE_AFTER_WHOLE, run->seed,
                             &(sit_verify_report){0}, error);
}

static void print_ending(const verification *run, sit_job job, const sit_verify_report *report,
                         double seconds) {
    printf("%-8s ok ", run->name);
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        printf(" %3s", job.metrics >> metric & 1 ? sit_metric_name(metric) : "");
    char time[32];
    printf("  %s %10" PRIu64 " positions, %10" PRIu64 " with no distance  %s\n",
           only_sampled(run, job) ? "a sample of" : "all", report->placements,
           report->without_distance, cli_duration(seconds, time));
}

static int verify_one(verification *run, sit_job job) {
    double started = cli_seconds();
    sit_material_name(job.material, run->name);
    run->cost = cost_of(run, job);
    sit_verify_report report = {0};
    sit_error error;
    sit_status status = examine(run, job, &report, &error);
    run->done_cost += run->cost;
    cli_progress_clear(&run->progress);
    int exit_status = status == SIT_OK ? CLI_DONE : cli_report(&error);
    if (status == SIT_OK && !only_sampled(run, job) && !compare_hashes(run, job, report.hash))
        exit_status = CLI_FAILED;
    if (exit_status == CLI_DONE) {
        ++*(only_sampled(run, job) ? &run->sampled : &run->whole);
        run->placements += report.placements;
        run->without_distance += report.without_distance;
    } else {
        run->failed++;
    }
    if (!run->hashes_only && exit_status == CLI_DONE)
        print_ending(run, job, &report, cli_seconds() - started);
    else if (!run->hashes_only)
        printf("%-8s FAILED\n", run->name);
    fflush(stdout);
    return exit_status;
}

static void print_summary(const verification *run, FILE *out, size_t taken_as_right) {
    char time[32];
    cli_duration(cli_seconds() - run->progress.started_seconds, time);
    if (!run->hashes_only) {
        fprintf(out, "Endings: %zu right in full, %zu right in a sample, %zu failed, in %s.\n",
                run->whole, run->sampled, run->failed, time);
        fprintf(out,
                "Of %" PRIu64 " positions, %" PRIu64
                " have no distance, and were checked for consistency only.\n",
                run->placements, run->without_distance);
    }
    if (run->sampled)
        fprintf(out, "A sample (seed %d) is evidence, not proof.%s\n", run->seed,
                run->sample ? "" : " Tables of over five men are too large to check in full.");
    if (run->listed || run->unlisted)
        fprintf(out, "Hashes: %zu equal to the published list, %zu not on it.\n", run->listed,
                run->unlisted);
    if (run->skipped)
        fprintf(out, "Endings not checked, for a damaged or missing file: %zu.\n", run->skipped);
    if (taken_as_right && !run->hashes_only)
        fprintf(out, "Endings that these depend on, taken as right on their checksums: %zu.\n",
                taken_as_right);
}

static int verify_values(verification *run, const verify_files *files) {
    const verify_ending *end = files->endings + files->count;
    size_t taken_as_right = 0;
    for (const verify_ending *ending = files->endings; ending < end; ending++) {
        taken_as_right += !ending->asked && ending->sound;
        run->skipped += ending->asked && !ending->sound;
        if (ending->asked && ending->sound)
            run->total_cost += cost_of(run, ending->job);
    }
    run->progress = cli_progress_start();
    int exit_status = CLI_DONE;
    for (const verify_ending *ending = files->endings; ending < end; ending++)
        if (ending->asked && ending->sound)
            exit_status = cli_merge_status(exit_status, verify_one(run, ending->job));
    print_summary(run, run->hashes_only ? stderr : stdout, taken_as_right);
    return exit_status;
}

static int verify(const cli_arguments *arguments, unsigned metrics, bool quick, verification *run) {
    verify_files files;
    int exit_status = verify_files_check(arguments, metrics, run->alone, run->options.pool, &files);
    if (files.count) {
        char size[32];
        if (!quick)
            exit_status = cli_merge_status(exit_status, verify_values(run, &files));
        FILE *out = run->hashes_only ? stderr : stdout;
        fprintf(out,
                "Files: %zu with sound checksums (%s), %zu damaged or misnamed, %zu missing.\n",
                files.sound_files, cli_size(files.sound_bytes, size), files.damaged_files,
                files.missing_files);
        if (files.outdated_files)
            fprintf(out, "Outdated files: %zu.\n", files.outdated_files);
        if (files.without_dth && !files.missing_files)
            fputs("The set has no .dth file, so a probe near the move rule may answer maybe-win or "
                  "maybe-loss; sitb generate adds them.\n",
                  out);
    }
    free(files.endings);
    return exit_status;
}

int verify_command(int argc, char **argv) {
    verification run = {.seed = 1};
    bool quick = false;
    int threads = sit_default_threads();
    const char *metrics_text = NULL;
    const cli_option options[] = {
        {"quick", .help = "check only the checksums, and that no file is missing", .flag = &quick},
        {"alone", .help = "do not check the files that the endings depend on", .flag = &run.alone},
        {"sample", "N",
         "check only N random positions of each ending\n"
         "(the default above five men, with N = 100000)",
         .number = &run.sample, .least = 1, .most = INT_MAX},
        {"seed", "N", "pick another sample (default: 1)", .number = &run.seed, .most = INT_MAX},
        {"hashes", .help = "only print the hashes of the values, and compare them",
         .flag = &run.hashes_only},
        {"metrics", "LIST",
         "expect and check these of wdl,dtm,dtz,dth (default: those that\n"
         "any of the endings with at least as many men has)",
         .text = &metrics_text},
        {"threads", "N", "use N threads (default: one for each processor)", .number = &threads,
         .least = 1, .most = CLI_MAX_THREADS},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... [--men N | MATERIAL...]",
        .about = "Checks that every value in the tables follows from the position's moves, and\n"
                 "that the values equal the published ones. With no ending named, it takes all\n"
                 "that the directory holds.",
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    if (quick + run.hashes_only + (run.sample > 0) > 1)
        return cli_usage_error(&arguments, "give only one of --quick, --sample and --hashes");

    run.options = (sit_verify_options){.path_list = arguments.path_list,
                                       .rules = &arguments.rules,
                                       .on_progress = show_progress,
                                       .on_fault = show_fault,
                                       .context = &run};
    sit_error error;
    unsigned metrics = 0;
    if ((metrics_text && cli_parse_metrics(metrics_text, &metrics, &error) != SIT_OK) ||
        sit_pool_new(threads, NULL, &run.options.pool, &error) != SIT_OK)
        return cli_report(&error);
    exit_status = verify(&arguments, metrics, quick, &run);
    sit_pool_free(run.options.pool);
    return exit_status;
}
