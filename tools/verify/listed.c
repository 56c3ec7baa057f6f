#include "tools/verify/listed.h"

#include "tables/file/survey.h"
#include "tools/cli/progress.h"
#include "tools/publish/list.h"

#include <stdlib.h>

/* Beyond so many in a message, files are only counted. */
enum { MOST_NAMED = 40 };

typedef struct {
    bool taken;
    publish_match match;
} listed_finding;

typedef struct {
    const verify_scope *scope;
    verify_files *files;
    publish_folder folder;
    publish_list list;
    listed_finding *findings;
    size_t unlisted;
    cli_progress progress;
} comparing;

static bool takes_in(const comparing *work, sit_material material, sit_metric metric) {
    const verify_scope *scope = work->scope;
    if (scope->metrics &&
        !(sit_metrics_of(&scope->arguments->rules, material, scope->metrics) >> metric & 1))
        return false;
    if (verify_takes_all(scope) || sit_material_men(material) <= scope->arguments->men)
        return true;
    const verify_ending *whole = verify_find_ending(&work->files->set, material);
    /* DTH is large, so a copy of some endings may well leave out one that is not expected. */
    if (whole && (whole->asked || !scope->alone))
        return metric != SIT_DTH || whole->job.metrics >> SIT_DTH & 1;
    const verify_part_set *parts = &work->files->parts;
    for (size_t i = 0; i < parts->count; i++)
        if (sit_material_equal(parts->endings[i].stocked->material, material))
            return parts->endings[i].asked || !scope->alone;
    return false;
}

static sit_status compare_file(void *context, int worker, uint32_t item, sit_error *error) {
    comparing *work = context;
    const publish_entry *entry = &work->list.entries[item];
    listed_finding *finding = &work->findings[item];
    if (!(finding->taken = takes_in(work, entry->material, entry->metric)))
        return SIT_OK;
    if (worker == 0)
        cli_progress_update(&work->progress, (double)item / (double)work->list.count, "SHA-256");
    char path[PUBLISH_PATH_BYTES];
    return publish_compare(publish_path(&work->folder, entry->name, path), entry, &finding->match,
                           error);
}

static void count_if_unlisted(void *context, const char *path, sit_material material,
                              sit_metric metric) {
    comparing *work = context;
    char own[PUBLISH_PATH_BYTES];
    publish_path(&work->folder, publish_entry_of(material, metric).name, own);
    work->unlisted += strcmp(path, own) == 0 && takes_in(work, material, metric) &&
                      !publish_list_find(&work->list, material, metric);
}

static bool is_news(const comparing *work, size_t number, publish_match match) {
    const publish_entry *entry = &work->list.entries[number];
    return work->findings[number].taken && work->findings[number].match == match &&
           !verify_was_reported(work->files, entry->material, entry->metric);
}

/* Ends the line. */
static void print_way_to_publish(const comparing *work, const char *dir) {
    fputs("if that is meant, run: sitb publish --rules ", stderr);
    cli_write_quoted(stderr, work->scope->arguments->rules_argument);
    fputs(" --dir ", stderr);
    cli_write_quoted(stderr, dir);
    fputc('\n', stderr);
}

static int report_different(const comparing *work, const char *dir) {
    int exit_status = CLI_DONE;
    for (size_t i = 0; i < work->list.count; i++)
        if (is_news(work, i, PUBLISH_DIFFERENT)) {
            fprintf(stderr,
                    "sitb: %s/%s is not the file that " PUBLISH_INDEX " lists; copy it again, or ",
                    work->folder.path, work->list.entries[i].name);
            print_way_to_publish(work, dir);
            exit_status = CLI_FAILED;
        }
    return exit_status;
}

static int report_absent(const comparing *work, const char *dir) {
    size_t count = 0;
    for (size_t i = 0; i < work->list.count; i++) {
        if (!is_news(work, i, PUBLISH_ABSENT) || ++count > MOST_NAMED)
            continue;
        if (count == 1)
            fprintf(stderr, "sitb: %s lacks what its " PUBLISH_INDEX " lists:", work->folder.path);
        fprintf(stderr, " %s", work->list.entries[i].name);
    }
    if (!count)
        return CLI_DONE;
    if (count > MOST_NAMED)
        fprintf(stderr, " and %zu more", count - MOST_NAMED);
    fputs("; copy what is missing, or ", stderr);
    print_way_to_publish(work, dir);
    work->files->missing_files += count;
    return CLI_MISSING;
}

static int compare_list(comparing *work, const char *dir, sit_pool *pool) {
    if (!(work->findings = calloc(work->list.count + 1, sizeof *work->findings)))
        return cli_fail(CLI_FAILED, "out of memory");
    sit_error error;
    work->progress = cli_progress_start();
    sit_status status = sit_pool_run(pool, (uint32_t)work->list.count, compare_file, work, &error);
    cli_progress_clear(&work->progress);
    if (status == SIT_OK)
        status =
            sit_survey_files(dir, &work->scope->arguments->rules, count_if_unlisted, work, &error);
    if (status != SIT_OK)
        return cli_report(&error);
    verify_files *files = work->files;
    files->has_list = true;
    files->unlisted_files += work->unlisted;
    for (size_t i = 0; i < work->list.count; i++)
        files->listed_files[work->findings[i].match] += work->findings[i].taken;
    int exit_status = report_different(work, dir);
    return cli_merge_status(exit_status, report_absent(work, dir));
}

static int check_directory(comparing *work, const char *dir, sit_pool *pool) {
    const sit_rules *rules = &work->scope->arguments->rules;
    work->folder = publish_folder_in(dir, rules);
    sit_error error;
    sit_status status = publish_list_read(&work->folder, rules, &work->list, &error);
    /* Outside the rule set's folder, a list makes no claim to be ours. */
    if (status == SIT_MISSING || (status == SIT_WRONG_RULES && strcmp(work->folder.path, dir) == 0))
        return CLI_DONE;
    if (status == SIT_OK)
        return compare_list(work, dir, pool);
    if (status == SIT_CORRUPT || status == SIT_WRONG_RULES)
        return cli_fail(CLI_FAILED, "%s; copy it again, or remove it", error.message);
    return cli_fail(CLI_FAILED, "%s", error.message);
}

int verify_listed_check(const verify_scope *scope, sit_pool *pool, verify_files *files) {
    int exit_status = CLI_DONE;
    const char *dirs = scope->arguments->path_list;
    for (char dir[SIT_PATH_BYTES]; sit_next_dir(&dirs, dir);) {
        comparing work = {.scope = scope, .files = files};
        exit_status = cli_merge_status(exit_status, check_directory(&work, dir, pool));
        free(work.list.entries);
        free(work.findings);
    }
    return exit_status;
}

void verify_listed_print(const verify_files *files, FILE *out) {
    const size_t *listed = files->listed_files;
    fprintf(out, "Against " PUBLISH_INDEX ": %zu the same, %zu different, %zu missing",
            listed[PUBLISH_SAME], listed[PUBLISH_DIFFERENT], listed[PUBLISH_ABSENT]);
    if (listed[PUBLISH_GROWN])
        fprintf(out, ", %zu with parts added since", listed[PUBLISH_GROWN]);
    if (files->unlisted_files)
        fprintf(out, ", %zu not listed", files->unlisted_files);
    fputs(".\n", out);
}
