#include "tools/find/run.h"

#include "gen/machine/machine.h"
#include "tables/file/survey.h"
#include "tools/cli/endings.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/progress.h"
#include "tools/cli/report.h"
#include "tools/cli/scratch.h"
#include "tools/find/found.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    find_request request;
    char scratch[SIT_PATH_BYTES];
    cli_progress progress;
    size_t ending, endings;
    char name[SIT_MATERIAL_NAME_BYTES];
    found_writer writer;
    uint64_t written;
} finding;

static sit_status write_position(void *context, const sit_position *position, bool *enough,
                                 sit_error *error) {
    finding *job = context;
    cli_progress_clear(&job->progress);
    sit_status status = found_write(&job->writer, position, error);
    *enough = ++job->written == (uint64_t)job->request.limit || ferror(stdout);
    return status;
}

static void show_progress(void *context, double done) {
    finding *job = context;
    cli_progress_update(&job->progress, ((double)job->ending + done) / (double)job->endings,
                        "searching %s", job->name);
}

static int report_missing(const cli_arguments *arguments, const finding *job, sit_material material,
                          const sit_error *error) {
    cli_arguments unlimited = *arguments;
    bool is_builtin = arguments->rules.may_attack == SIT_ATTACK_NEVER;
    unlimited.rules_argument = is_builtin ? "unlimited" : "unlimited.ini";
    char *command = cli_generate_command(arguments, material);
    char *more = job->request.search.unlimited ? cli_generate_command(&unlimited, material) : NULL;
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

/* A count is printed only if it is whole. */
static int search_endings(const cli_arguments *arguments, finding *job,
                          const sit_material *endings) {
    int exit_status = CLI_DONE;
    uint64_t total = 0;
    job->progress = cli_progress_start();
    for (; job->ending < job->endings && !ferror(stdout); job->ending++) {
        sit_material_name(endings[job->ending], job->name);
        job->writer = (found_writer){
            .out = stdout,
            .search = &job->request.search,
            .as_pgn = job->request.as_pgn,
            .rule_margins = {&arguments->rules, job->scratch, job->request.threads,
                             longest_margin(job, endings[job->ending]), &job->progress, NULL}};
        uint64_t placements = 0;
        sit_error error;
        sit_status status =
            sit_search_run(&job->request.search, endings[job->ending], &placements, &error);
        cli_progress_clear(&job->progress);
        found_writer_close(&job->writer);
        total += placements;
        if (status != SIT_OK)
            exit_status = cli_merge_status(
                exit_status, status == SIT_MISSING
                                 ? report_missing(arguments, job, endings[job->ending], &error)
                                 : cli_report(&error));
        if (job->request.limit && job->written == (uint64_t)job->request.limit)
            break;
    }
    if (job->request.count && exit_status == CLI_DONE)
        printf("%" PRIu64 "\n", total);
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
    int exit_status =
        status == SIT_OK ? search_endings(arguments, job, endings) : cli_report(&error);
    sit_pool_free(search->pool);
    sit_set_close(search->unlimited);
    sit_set_close(search->set);
    free(endings);
    return exit_status;
}

int find_run(const cli_arguments *arguments, const find_request *request) {
    finding job = {.request = *request};
    bool may_solve = request->search.kind == SIT_SPOILED && !request->count && request->margin &&
                     arguments->rules.move_rule_plies;
    int exit_status = CLI_DONE;
    if (may_solve && !cli_enter_scratch(NULL, job.scratch, &exit_status))
        return exit_status;
    return open_and_search(arguments, &job);
}
