#include "tools/cli/commands/verify_files.h"

#include "core/text.h"
#include "tables/file/outdated.h"
#include "tables/file/survey.h"
#include "tables/file/writer.h"
#include "tools/cli/endings.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/progress.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What the rule set's folders hold. */
typedef struct {
    sit_buffer files; /* a sit_job for each */
    const sit_rules *rules;
    bool has_dth;
    size_t strays;
} listing;

static bool names_table(const sit_rules *rules, const char *name) {
    sit_material material;
    char stem[SIT_MATERIAL_NAME_BYTES];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    if (sit_material_parse(stem, &material, NULL) != SIT_OK || sit_material_men(material) < 3 ||
        sit_material_men(material) > SIT_MAX_TABLE_MEN)
        return false;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        char proper[SIT_MATERIAL_NAME_BYTES + 4];
        snprintf(proper, sizeof proper, "%s.%s", sit_material_name(material, stem),
                 sit_metric_name(metric));
        if (sit_metrics_of(rules, material, SIT_ALL_METRICS) >> metric & 1 &&
            strcmp(name, proper) == 0)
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

static int report_strays(const char *folder, listing *found) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOENT && errno != ENOTDIR)
        return cli_fail(CLI_FAILED, "cannot read %s: %s", folder, strerror(errno));
    int exit_status = CLI_DONE;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char excerpt[SIT_EXCERPT_BYTES];
        if (!names_table(found->rules, name) && is_stray_table(folder, name)) {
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

static void note_file(void *context, sit_material material, sit_metric metric) {
    listing *found = context;
    if (sit_material_men(material) < 3)
        return;
    sit_job job = {material,
                   sit_metrics_of(found->rules, material, SIT_ALL_METRICS) & 1U << metric};
    if (job.metrics)
        sit_put_bytes(&found->files, &job, sizeof job);
    found->has_dth |= metric == SIT_DTH;
}

static int list_folders(const cli_arguments *arguments, listing *found) {
    sit_error error;
    if (sit_survey_tables(arguments->path_list, found->rules, note_file, found, &error) != SIT_OK)
        return cli_report(&error);
    int exit_status = CLI_DONE;
    const char *dirs = arguments->path_list;
    for (char dir[SIT_PATH_BYTES]; !arguments->operand_count && sit_next_dir(&dirs, dir);) {
        char home[SIT_PATH_BYTES];
        char name[SIT_FOLDER_BYTES];
        char folder[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
        snprintf(folder, sizeof folder, "%s/%s", sit_survey_home(dir, found->rules, home),
                 sit_rules_folder(found->rules, name));
        exit_status = cli_merge_status(exit_status, report_strays(folder, found));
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
        verify_ending *own = find_ending(files, file->material);
        if (!own)
            continue;
        /* DTH is large, and made for single endings. */
        own->job.metrics |= chosen;
        chosen &= ~(1U << SIT_DTH);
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
    bool outdated;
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
    if (status == SIT_OK)
        status = sit_table_is_outdated(work->arguments->path_list, &work->arguments->rules, table,
                                       &finding->outdated, &finding->error);
    finding->error.status = status;
    sit_table_close(table);
    return SIT_OK;
}

static int report_file(const cli_arguments *arguments, sit_material material, sit_metric metric,
                       const file_finding *finding, verify_files *files) {
    sit_status status = finding->error.status;
    if (status == SIT_OK) {
        files->sound_files++;
        files->sound_bytes += (double)finding->bytes;
    }
    if (status == SIT_OK && !finding->outdated)
        return CLI_DONE;
    if (status != SIT_OK && status != SIT_MISSING) {
        files->damaged_files++;
        return cli_report(&finding->error);
    }
    char name[SIT_MATERIAL_NAME_BYTES];
    char *command = cli_generate_command(arguments, material);
    const char *remedy = command ? command : "sitb generate";
    int exit_status =
        finding->outdated
            ? cli_fail(CLI_FAILED,
                       "%s.%s is outdated: format version 1 missed the wins that restart the "
                       "halfmove clock; remake it with: %s",
                       sit_material_name(material, name), sit_metric_name(metric), remedy)
            : cli_fail(CLI_MISSING, "%s; make it with: %s", finding->error.message, remedy);
    ++*(finding->outdated ? &files->outdated_files : &files->missing_files);
    free(command);
    return exit_status;
}

/* All but DTH can be checked without DTH. */
static int report_ending(const checking *work, size_t number, verify_files *files) {
    verify_ending *ending = &files->endings[number];
    int exit_status = CLI_DONE;
    ending->sound = true;
    ending->lacks_dth = ending->job.metrics && !(ending->job.metrics >> SIT_DTH & 1) &&
                        sit_rules_can_restart_clock(&work->arguments->rules, ending->job.material);
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        const file_finding *finding = &work->findings[number * SIT_METRICS + metric];
        if (!(ending->job.metrics >> metric & 1))
            continue;
        exit_status =
            cli_merge_status(exit_status, report_file(work->arguments, ending->job.material, metric,
                                                      finding, files));
        if (metric == SIT_DTH && finding->error.status == SIT_MISSING)
            ending->lacks_dth = true;
        else
            ending->sound &= finding->error.status == SIT_OK;
    }
    sit_material successors[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(ending->job.material, successors); i-- > 0;) {
        const verify_ending *needed = find_ending(files, successors[i]);
        ending->sound &= needed && needed->sound;
        ending->lacks_dth |= needed && needed->lacks_dth;
    }
    if (ending->lacks_dth)
        ending->job.metrics &= ~(1U << SIT_DTH);
    return exit_status;
}

/* A set made in format version 1 has no DTH at all, and is complete without it. */
static void excuse_version_1(const sit_rules *rules, const listing *found, unsigned metrics,
                             verify_files *files) {
    if (found->has_dth || metrics >> SIT_DTH & 1 || !sit_rules_pack_short(rules))
        return;
    for (verify_ending *ending = files->endings; ending < files->endings + files->count; ending++) {
        files->without_dth |= ending->job.metrics >> SIT_DTH & 1;
        ending->job.metrics &= ~(1U << SIT_DTH);
    }
}

int verify_files_check(const cli_arguments *arguments, unsigned metrics, bool alone, sit_pool *pool,
                       verify_files *files) {
    listing found = {.rules = &arguments->rules};
    int exit_status = list_folders(arguments, &found);
    *files = (verify_files){.damaged_files = found.strays};
    sit_error error;
    sit_status status = choose_endings(arguments, &found, metrics, files, &error);
    free(found.files.data);
    if (status != SIT_OK)
        return cli_report(&error);
    excuse_version_1(&arguments->rules, &found, metrics, files);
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
    if (files->count)
        return exit_status;
    char hint[SIT_HINT_BYTES];
    return cli_merge_status(
        exit_status,
        cli_fail(CLI_MISSING, "%s has no tables for the rules %s%s; make some with: sitb generate",
                 arguments->path_list, arguments->rules.name,
                 sit_survey_hint(arguments->path_list, &arguments->rules, hint)));
}
