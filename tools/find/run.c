#include "tools/find/run.h"

#include "gen/machine/machine.h"
#include "tables/file/survey.h"
#include "tools/cli/endings.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/progress.h"
#include "tools/cli/report.h"
#include "tools/cli/scratch.h"
#include "tools/find/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PROGRESS_POSITIONS = 4096 };

typedef struct {
    find_request request;
    char scratch[SIT_PATH_BYTES];
    cli_progress progress;
    size_t ending, endings;
    char name[SIT_MATERIAL_NAME_BYTES];
    found_writer writer;
    find_batch *batch;
    uint64_t written, placements;
} finding;

static sit_status write_position(void *context, const sit_position *position, bool *enough,
                                 sit_error *error) {
    finding *job = context;
    sit_status status = find_batch_add(job->batch, position, error);
    *enough = ++job->written == (uint64_t)job->request.limit || ferror(stdout);
    return status;
}

static void show_progress(void *context, double done) {
    finding *job = context;
    cli_progress_update(&job->progress, ((double)job->ending + done) / (double)job->endings,
                        "searching %s", job->name);
}

static char *command_for(const cli_arguments *arguments, sit_material material) {
    return arguments->men ? cli_generate_men_command(arguments, arguments->men)
                          : cli_generate_command(arguments, material);
}

static int report_missing(const cli_arguments *arguments, const finding *job, sit_material material,
                          const sit_error *error) {
    cli_arguments unlimited = *arguments;
    bool is_builtin = arguments->rules.may_attack == SIT_ATTACK_NEVER;
    unlimited.rules_argument = is_builtin ? "unlimited" : "unlimited.ini";
    char *command = command_for(arguments, material);
    char *more = job->request.search.unlimited ? command_for(&unlimited, material) : NULL;
    char hint[SIT_HINT_BYTES];
    sit_survey_hint(arguments->path_list, &arguments->rules, hint);
    cli_fail(CLI_MISSING, "%s%s; make it with: %s%s%s", error->message,
             strstr(error->message, hint) ? "" : hint, command ? command : "sitb generate",
             more ? " && " : "", more ? more : "");
    if (more && !is_builtin)
        cli_fail(CLI_MISSING,
                 "unlimited.ini is a rule file with base = unlimited and may_attack = %s",
                 sit_may_attack_name(arguments->rules.may_attack));
    free(command);
    free(more);
    return CLI_MISSING;
}

/* Each longer move rule takes a solve, which above five men is no longer a matter of seconds. */
static int longest_margin(const finding *job, sit_material material) {
    if (job->request.margin >= 0)
        return job->request.margin;
    return sit_material_men(material) <= 5 ? SIT_MAX_LIMIT_MOVES : 0;
}

static sit_status search_ending(finding *job, sit_material material, sit_error *error) {
    uint64_t placements = 0;
    sit_status status = sit_search_run(&job->request.search, material, &placements, error);
    job->placements += placements;
    return status;
}

static sit_status write_drawn(finding *job, sit_material material, sit_error *error) {
    const sit_search *search = &job->request.search;
    sit_layout layout;
    sit_layout_init(&layout, material);
    sit_status status = SIT_OK;
    sit_color side = SIT_WHITE;
    uint64_t place = 0;
    for (bool enough = false; status == SIT_OK && !enough &&
                              sit_sample_next(search->sample, job->ending, &side, &place);) {
        sit_position position =
            sit_position_under(&search->set->rules, sit_scan_position(&layout, place, side));
        if (job->written % PROGRESS_POSITIONS == 0)
            cli_progress_update(&job->progress, (double)job->written / job->request.sample,
                                "labelling %s", job->name);
        status = write_position(job, &position, &enough, error);
    }
    return status;
}

typedef sit_status ending_work(finding *job, sit_material material, sit_error *error);

/* One ending's failure does not stop the others. */
static int for_each_ending(const cli_arguments *arguments, finding *job,
                           const sit_material *endings, ending_work *work) {
    int exit_status = CLI_DONE;
    job->progress = cli_progress_start();
    for (job->ending = 0; job->ending < job->endings && !ferror(stdout); job->ending++) {
        sit_material material = endings[job->ending];
        sit_material_name(material, job->name);
        job->writer =
            (found_writer){.out = stdout,
                           .search = &job->request.search,
                           .form = job->request.form,
                           .rule_margins = {&arguments->rules, job->scratch, job->request.threads,
                                            longest_margin(job, material), &job->progress, NULL}};
        sit_error error;
        sit_error later;
        sit_status status = work(job, material, &error);
        sit_status flushed = find_batch_flush(job->batch, status == SIT_OK ? &error : &later);
        status = status == SIT_OK ? flushed : status;
        cli_progress_clear(&job->progress);
        found_writer_close(&job->writer);
        /* With --men, one command makes all that is missing. */
        bool is_told = status == SIT_MISSING && arguments->men && exit_status == CLI_MISSING;
        if (status != SIT_OK && !is_told)
            exit_status =
                cli_merge_status(exit_status, status == SIT_MISSING
                                                  ? report_missing(arguments, job, material, &error)
                                                  : cli_report(&error));
        if (job->request.limit && job->written == (uint64_t)job->request.limit)
            break;
    }
    return exit_status;
}

/* A count or a sample is printed only if it is of all the endings. */
static int search_endings(const cli_arguments *arguments, finding *job,
                          const sit_material *endings) {
    int exit_status = for_each_ending(arguments, job, endings, search_ending);
    if (exit_status == CLI_DONE && job->request.count)
        printf("%" PRIu64 "\n", job->placements);
    if (exit_status != CLI_DONE || !job->request.sample)
        return exit_status;
    sit_sample_draw(job->request.search.sample);
    exit_status = for_each_ending(arguments, job, endings, write_drawn);
    if (exit_status == CLI_DONE && !ferror(stdout) && job->written < (uint64_t)job->request.sample)
        fprintf(stderr, "The sample is short of %d: only %" PRIu64 " match.\n", job->request.sample,
                job->written);
    return exit_status;
}

static int open_and_search(const cli_arguments *arguments, finding *job) {
    sit_search *search = &job->request.search;
    search->on_position = job->request.count ? NULL : write_position;
    search->on_progress = show_progress;
    search->context = job;
    sit_error error;
    sit_material *endings = NULL;
    sit_status status = cli_endings(arguments, &endings, &job->endings, &error);
    if (status == SIT_OK)
        status = sit_set_open(arguments->path_list, &arguments->rules, 0, &search->set, &error);
    sit_rules unlimited = *sit_rules_builtin("unlimited");
    unlimited.may_attack = arguments->rules.may_attack;
    if (status == SIT_OK && search->kind == SIT_DETOUR)
        status = sit_set_open(arguments->path_list, &unlimited, 0, &search->unlimited, &error);
    if (status == SIT_OK)
        status = sit_pool_new(job->request.threads ? job->request.threads : sit_default_threads(),
                              NULL, &search->pool, &error);
    if (status == SIT_OK && job->request.sample)
        status = sit_sample_new((size_t)job->request.sample, (uint64_t)job->request.seed,
                                &search->sample, &error);
    if (status == SIT_OK && !(job->batch = find_batch_new(&job->writer)))
        status = sit_fail(&error, SIT_NO_MEMORY, "out of memory");
    int exit_status =
        status == SIT_OK ? search_endings(arguments, job, endings) : cli_report(&error);
    free(job->batch);
    sit_sample_free(search->sample);
    sit_pool_free(search->pool);
    sit_set_close(search->unlimited);
    sit_set_close(search->set);
    free(endings);
    return exit_status;
}

int find_run(const cli_arguments *arguments, const find_request *request) {
    finding job = {.request = *request};
    bool may_solve = request->search.kind == SIT_SPOILED && !request->count && request->margin &&
                     request->form != FOUND_JSON && arguments->rules.move_rule_plies;
    int exit_status = CLI_DONE;
    if (may_solve && !cli_enter_scratch(NULL, job.scratch, &exit_status))
        return exit_status;
    return open_and_search(arguments, &job);
}
