#include "tools/cli/commands/verify_files.h"

#include "core/text.h"
#include "tables/file/table.h"
#include "tables/file/writer.h"
#include "tools/cli/progress.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What the rule set's folders hold. */
typedef struct {
    sit_buffer files; /* a sit_job for each */
    bool report_strays;
    size_t strays;
} listing;

static bool names_table(const sit_rules *rules, const char *name, sit_job *job) {
    char stem[SIT_MATERIAL_NAME_BYTES];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    if (sit_material_parse(stem, &job->material, NULL) != SIT_OK ||
        sit_material_men(job->material) < 3 || sit_material_men(job->material) > SIT_MAX_TABLE_MEN)
        return false;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        char proper[SIT_MATERIAL_NAME_BYTES + 4];
        snprintf(proper, sizeof proper, "%s.%s", sit_material_name(job->material, stem),
                 sit_metric_name(metric));
        job->metrics = sit_metrics_of(rules, job->material, SIT_ALL_METRICS) & 1U << metric;
        if (job->metrics && strcmp(name, proper) == 0)
            return true;
    }
    return false;
}

/* Other files, such as a list of checksums or what a run is still writing, are the user's affair.
 */
static bool is_stray_table(const char *folder, const char *name) {
    const char *suffix = strrchr(name, '.');
    if (name[0] == '.' || (suffix && strcmp(suffix, SIT_PART_SUFFIX) == 0))
        return false;
    for (sit_metric metric = 0; suffix && metric < SIT_METRICS; metric++)
        if (strcasecmp(suffix + 1, sit_metric_name(metric)) == 0)
            return true;
    char path[2 * SIT_PATH_BYTES];
    sit_rules rules;
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path &&
           sit_table_rules_at(path, &rules, NULL) == SIT_OK;
}

static int list_folder(const char *folder, const sit_rules *rules, listing *found) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOENT && errno != ENOTDIR)
        return cli_fail(CLI_FAILED, "cannot read %s: %s", folder, strerror(errno));
    int exit_status = CLI_DONE;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char excerpt[SIT_EXCERPT_BYTES];
        sit_job job;
        if (names_table(rules, name, &job)) {
            sit_put_bytes(&found->files, &job, sizeof job);
        } else if (found->report_strays && is_stray_table(folder, name)) {
            found->strays++;
            exit_status = cli_fail(
                CLI_FAILED, "%s/%s: no table of these rules has this name; rename or remove it",
                folder, sit_excerpt(name, strlen(name), excerpt));
        }
        free(entries[i]);
    }
    free(entries);
    return exit_status;
}

static int list_folders(const cli_arguments *arguments, listing *found) {
    int exit_status = CLI_DONE;
    const char *dirs = arguments->path_list;
    for (size_t length = 0; *(dirs += strspn(dirs, ":")); dirs += length) {
        length = strcspn(dirs, ":");
        char name[SIT_FOLDER_BYTES];
        char folder[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
        snprintf(folder, sizeof folder, "%.*s/%s", (int)length, dirs,
                 sit_rules_folder(&arguments->rules, name));
        exit_status = cli_merge_status(exit_status, list_folder(folder, &arguments->rules, found));
    }
    return exit_status;
}

static verify_ending *find_ending(const verify_files *files, sit_material material) {
    for (size_t i = 0; i < files->count; i++)
        if (sit_material_equal(files->endings[i].job.material, material))
            return &files->endings[i];
    return NULL;
}

/* A file that an ending gets whatever is asked for tells nothing of what was asked for. */
static void expect_held_metrics(const sit_rules *rules, const sit_job *held, size_t held_count,
                                verify_files *files) {
    for (size_t number = 0; number < held_count; number++) {
        const sit_job *file = &held[number];
        unsigned chosen = file->metrics & ~sit_metrics_of(rules, file->material, 0);
        if (!find_ending(files, file->material))
            continue;
        for (size_t i = 0; i < files->count; i++) {
            sit_job *job = &files->endings[i].job;
            if (sit_material_men(job->material) <= sit_material_men(file->material))
                job->metrics |= sit_metrics_of(rules, job->material, chosen);
        }
    }
}

static sit_status plan_endings(const sit_rules *rules, const sit_material *asked, size_t count,
                               unsigned metrics, verify_files *files, sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make(rules, asked, count, metrics, &plan, error);
    if (status != SIT_OK)
        return status;
    files->endings = calloc(plan.count + 1, sizeof *files->endings);
    for (; files->endings && files->count < plan.count; files->count++) {
        verify_ending *ending = &files->endings[files->count];
        ending->job = plan.jobs[files->count];
        for (size_t i = 0; i < count; i++)
            ending->asked |= sit_material_equal(asked[i], ending->job.material);
    }
    free(plan.jobs);
    return files->endings ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status choose_endings(const cli_arguments *arguments, const listing *found,
                                 unsigned metrics, verify_files *files, sit_error *error) {
    const sit_job *held = (const sit_job *)found->files.data;
    size_t held_count = found->files.size / sizeof *held;
    sit_material *asked = NULL;
    size_t count = 0;
    sit_status status = cli_endings(arguments, &asked, &count, error);
    if (status != SIT_OK)
        return status;
    if (!count) {
        free(asked);
        asked = calloc(held_count + 1, sizeof *asked);
        for (; asked && count < held_count; count++)
            asked[count] = held[count].material;
    }
    status = asked && !found->files.failed
                 ? plan_endings(&arguments->rules, asked, count, metrics, files, error)
                 : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(asked);
    if (!metrics)
        expect_held_metrics(&arguments->rules, held, held_count, files);
    return status;
}

typedef struct {
    sit_error error;
    uint64_t bytes;
} file_finding;

typedef struct {
    const cli_arguments *arguments;
    const verify_files *files;
    file_finding *findings; /* by ending and metric */
    cli_progress progress;
} checking;

static sit_status check_file(void *context, int worker, uint32_t item, sit_error *unused) {
    (void)unused;
    checking *work = context;
    sit_job job = work->files->endings[item / SIT_METRICS].job;
    file_finding *finding = &work->findings[item];
    if (!(job.metrics >> item % SIT_METRICS & 1))
        return SIT_OK;
    if (worker == 0)
        cli_progress_update(&work->progress,
                            (double)item / SIT_METRICS / (double)work->files->count, "checksums");
    sit_table *table = NULL;
    sit_status status = sit_table_find(work->arguments->path_list, &work->arguments->rules,
                                       job.material, item % SIT_METRICS, &table, &finding->error);
    if (status == SIT_OK) {
        finding->bytes = sit_table_bytes(table);
        status = sit_table_check(table, &finding->error);
    }
    finding->error.status = status;
    sit_table_close(table);
    return SIT_OK;
}

static int report_file(const cli_arguments *arguments, sit_material material,
                       const file_finding *finding, verify_files *files) {
    if (finding->error.status == SIT_OK) {
        files->sound_files++;
        files->sound_bytes += (double)finding->bytes;
        return CLI_DONE;
    }
    if (finding->error.status != SIT_MISSING) {
        files->damaged_files++;
        return cli_report(&finding->error);
    }
    files->missing_files++;
    char *command = cli_generate_command(arguments, material);
    cli_fail(CLI_MISSING, "%s; make it with: %s", finding->error.message,
             command ? command : "sitb generate");
    free(command);
    return CLI_MISSING;
}

static int report_ending(const checking *work, size_t number, verify_files *files) {
    verify_ending *ending = &files->endings[number];
    int exit_status = CLI_DONE;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (ending->job.metrics >> metric & 1)
            exit_status = cli_merge_status(
                exit_status, report_file(work->arguments, ending->job.material,
                                         &work->findings[number * SIT_METRICS + metric], files));
    ending->sound = exit_status == CLI_DONE;
    sit_material successors[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(ending->job.material, successors); i-- > 0;) {
        const verify_ending *needed = find_ending(files, successors[i]);
        ending->sound &= needed && needed->sound;
    }
    return exit_status;
}

int verify_files_check(const cli_arguments *arguments, unsigned metrics, bool alone, sit_pool *pool,
                       verify_files *files) {
    listing found = {.report_strays = !arguments->operand_count};
    int exit_status = list_folders(arguments, &found);
    *files = (verify_files){.damaged_files = found.strays};
    sit_error error;
    sit_status status = choose_endings(arguments, &found, metrics, files, &error);
    free(found.files.data);
    if (status != SIT_OK)
        return cli_report(&error);
    for (size_t i = 0; alone && i < files->count; i++)
        if (!files->endings[i].asked)
            files->endings[i].job.metrics = 0;
    checking work = {arguments, files, calloc(files->count * SIT_METRICS + 1, sizeof(file_finding)),
                     cli_progress_start()};
    if (!work.findings)
        return cli_fail(CLI_FAILED, "out of memory");
    sit_pool_run(pool, (uint32_t)files->count * SIT_METRICS, check_file, &work, NULL);
    cli_progress_clear(&work.progress);
    for (size_t i = 0; i < files->count; i++)
        exit_status = cli_merge_status(exit_status, report_ending(&work, i, files));
    free(work.findings);
    if (!files->count)
        exit_status = cli_merge_status(
            exit_status,
            cli_fail(CLI_MISSING,
                     "%s has no tables for the rules %s; make some with: sitb generate",
                     arguments->path_list, arguments->rules.name));
    return exit_status;
}
