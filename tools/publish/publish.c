#include "tools/publish/publish.h"

#include "gen/store/work_files.h"
#include "tables/file/survey.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/progress.h"
#include "tools/cli/report.h"
#include "tools/publish/drafts.h"

#include <stdlib.h>

typedef struct {
    bool hashed;
    bool changed; /* while it was */
    sit_error error;
} file_outcome;

typedef struct {
    const cli_arguments *arguments;
    publish_folder folder;
    sit_buffer found; /* becomes the entries of `list` */
    publish_list earlier, list;
    file_outcome *outcomes;
    cli_progress progress;
} publication;

static void note_table(void *context, const char *path, sit_material material, sit_metric metric) {
    publication *work = context;
    publish_entry entry = publish_entry_of(material, metric);
    char own[PUBLISH_PATH_BYTES];
    if (strcmp(path, publish_path(&work->folder, entry.name, own)) == 0)
        sit_put_bytes(&work->found, &entry, sizeof entry);
}

static sit_status find_tables(publication *work, sit_error *error) {
    work->found.size = 0;
    sit_status status =
        sit_survey_files(work->arguments->dir, &work->arguments->rules, note_table, work, error);
    if (status == SIT_OK && work->found.failed)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    work->list = (publish_list){.entries = (publish_entry *)work->found.data,
                                .count = work->found.size / sizeof(publish_entry)};
    publish_list_sort(&work->list);
    return status;
}

/* A damaged list is replaced, but one that may be of use to someone else is not. */
static int read_earlier_list(publication *work) {
    sit_error error;
    sit_status status =
        publish_list_read(&work->folder, &work->arguments->rules, &work->earlier, &error);
    if (status == SIT_WRONG_RULES || status == SIT_TOO_NEW)
        return cli_fail(CLI_FAILED, "%s; move it away first", error.message);
    return status == SIT_OK || status == SIT_MISSING || status == SIT_CORRUPT ? CLI_DONE
                                                                              : cli_report(&error);
}

/* The largest endings go first. So if parts are being added, a file is listed in no later a state
 * than those that it depends on. */
static sit_status take_file(void *context, int worker, uint32_t item, sit_error *unused) {
    (void)unused;
    publication *work = context;
    publish_entry *entry = &work->list.entries[work->list.count - 1 - item];
    file_outcome *outcome = &work->outcomes[work->list.count - 1 - item];
    if (worker == 0)
        cli_progress_update(&work->progress, (double)item / (double)work->list.count, "hashes");
    char path[PUBLISH_PATH_BYTES];
    publish_path(&work->folder, entry->name, path);
    const publish_entry *earlier =
        publish_list_find(&work->earlier, entry->material, entry->metric);
    outcome->hashed = !earlier || !publish_is_untouched(path, earlier, work->earlier.time);
    if (outcome->hashed)
        outcome->error.status = publish_describe(path, &work->arguments->rules, entry,
                                                 &outcome->changed, &outcome->error);
    else
        *entry = *earlier;
    return SIT_OK;
}

static int take_files(publication *work, sit_pool *pool) {
    if (!(work->outcomes = calloc(work->list.count + 1, sizeof *work->outcomes)))
        return cli_fail(CLI_FAILED, "out of memory");
    work->progress = cli_progress_start();
    sit_pool_run(pool, (uint32_t)work->list.count, take_file, work, NULL);
    cli_progress_clear(&work->progress);
    bool sound = true;
    for (size_t i = 0; i < work->list.count; i++)
        if (work->outcomes[i].error.status != SIT_OK) {
            cli_report(&work->outcomes[i].error);
            sound = false;
        }
    return sound ? CLI_DONE : cli_fail(CLI_FAILED, "nothing was published");
}

static void print_summary(const publication *work) {
    char home[SIT_PATH_BYTES];
    sit_work making = {.rules = &work->arguments->rules};
    making.dir = sit_survey_home(work->arguments->dir, making.rules, home);
    size_t hashed = 0;
    double bytes = 0;
    for (size_t i = 0; i < work->list.count; i++) {
        const publish_entry *entry = &work->list.entries[i];
        hashed += work->outcomes[i].hashed;
        bytes += (double)entry->bytes;
        making.material = entry->material;
        if (work->outcomes[i].changed || (entry->of_parts && sit_lock_exists(&making)))
            fprintf(stderr,
                    "sitb: a run is at work on %s, which is listed as it stood; publish again "
                    "once that has ended\n",
                    entry->name);
    }
    char size[32];
    printf("Wrote " PUBLISH_INDEX " and " PUBLISH_SUMS " in %s.\n"
           "Files: %zu listed (%s), %zu hashed, %zu unchanged.\n",
           work->folder.path, work->list.count, cli_size(bytes, size), hashed,
           work->list.count - hashed);
}

/* Another run may have held the lock for a long time, so the folder is read again under it. */
static int publish_found(publication *work, sit_pool *pool) {
    sit_error error;
    publish_drafts drafts;
    int exit_status = publish_drafts_begin(&drafts, &work->folder, &error) == SIT_OK &&
                              find_tables(work, &error) == SIT_OK
                          ? read_earlier_list(work)
                          : cli_report(&error);
    if (exit_status == CLI_DONE)
        exit_status = take_files(work, pool);
    if (exit_status == CLI_DONE &&
        publish_drafts_commit(&drafts, &work->list, &work->arguments->rules, &error) != SIT_OK)
        exit_status = cli_report(&error);
    publish_drafts_end(&drafts);
    if (exit_status == CLI_DONE)
        print_summary(work);
    return exit_status;
}

int publish_set(const cli_arguments *arguments, sit_pool *pool) {
    publication work = {.arguments = arguments,
                        .folder = publish_folder_in(arguments->dir, &arguments->rules)};
    sit_error error;
    int exit_status = find_tables(&work, &error) != SIT_OK ? cli_report(&error)
                      : work.list.count                    ? publish_found(&work, pool)
                                        : cli_report_no_tables(arguments, arguments->dir);
    free(work.found.data);
    free(work.earlier.entries);
    free(work.outcomes);
    return exit_status;
}
