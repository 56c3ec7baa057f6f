#include "tools/verify/files.h"

#include "tables/file/table.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/progress.h"
#include "tools/verify/remedy.h"
#include "tools/verify/strays.h"

#include <stdlib.h>

typedef struct {
    sit_error error;
    uint64_t bytes;
} file_finding;

typedef struct {
    const cli_arguments *arguments;
    const verify_set *set;
    file_finding *findings; /* by ending and metric */
    cli_progress progress;
    bool has_damage;
} checking;

static sit_status check_file(void *context, int worker, uint32_t item, sit_error *unused) {
    (void)unused;
    checking *work = context;
    sit_job job = work->set->endings[item / SIT_METRICS].job;
    file_finding *finding = &work->findings[item];
    if (!(job.metrics >> item % SIT_METRICS & 1))
        return SIT_OK;
    if (worker == 0)
        cli_progress_update(&work->progress, (double)item / SIT_METRICS / (double)work->set->count,
                            "checksums");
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

void verify_note_reported(verify_files *files, sit_material material, sit_metric metric) {
    sit_put_bytes(&files->reported, &(sit_job){material, 1U << metric}, sizeof(sit_job));
}

bool verify_was_reported(const verify_files *files, sit_material material, sit_metric metric) {
    const sit_job *reported = (const sit_job *)files->reported.data;
    for (size_t i = 0; i < files->reported.size / sizeof *reported; i++)
        if (reported[i].metrics >> metric & 1 && sit_material_equal(reported[i].material, material))
            return true;
    return false;
}

static int report_file(const checking *work, sit_material material, sit_metric metric,
                       const file_finding *finding, verify_files *files) {
    if (finding->error.status == SIT_OK) {
        files->sound_files++;
        files->sound_bytes += (double)finding->bytes;
        return CLI_DONE;
    }
    verify_note_reported(files, material, metric);
    if (finding->error.status == SIT_MISSING) {
        files->missing_files++;
        return verify_report_missing(work->arguments, material, metric, work->has_damage,
                                     &finding->error);
    }
    files->damaged_files++;
    return verify_report_damaged(work->arguments, material, metric, &finding->error);
}

/* All but DTH can be checked without DTH. */
static int report_ending(const checking *work, size_t number, verify_files *files) {
    verify_ending *ending = &files->set.endings[number];
    int exit_status = CLI_DONE;
    ending->sound = true;
    ending->lacks_dth = ending->job.metrics && !(ending->job.metrics >> SIT_DTH & 1) &&
                        sit_rules_can_restart_clock(&work->arguments->rules, ending->job.material);
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        const file_finding *finding = &work->findings[number * SIT_METRICS + metric];
        if (!(ending->job.metrics >> metric & 1))
            continue;
        exit_status = cli_merge_status(
            exit_status, report_file(work, ending->job.material, metric, finding, files));
        if (metric == SIT_DTH && finding->error.status == SIT_MISSING)
            ending->lacks_dth = true;
        else
            ending->sound &= finding->error.status == SIT_OK;
    }
    sit_material successors[SIT_MAX_SUCCESSORS];
    for (int i = sit_material_successors(ending->job.material, successors); i-- > 0;) {
        const verify_ending *needed = verify_find_ending(&files->set, successors[i]);
        ending->sound &= needed && needed->sound;
        ending->lacks_dth |= needed && needed->lacks_dth;
    }
    if (ending->lacks_dth)
        ending->job.metrics &= ~(1U << SIT_DTH);
    return exit_status;
}

static int check_set(const cli_arguments *arguments, sit_pool *pool, verify_files *files) {
    size_t count = files->set.count * SIT_METRICS;
    checking work = {.arguments = arguments,
                     .set = &files->set,
                     .findings = calloc(count + 1, sizeof(file_finding)),
                     .progress = cli_progress_start()};
    if (!work.findings)
        return cli_fail(CLI_FAILED, "out of memory");
    sit_pool_run(pool, (uint32_t)count, check_file, &work, NULL);
    cli_progress_clear(&work.progress);
    for (const file_finding *finding = work.findings; finding < work.findings + count; finding++)
        work.has_damage |= finding->error.status != SIT_OK && finding->error.status != SIT_MISSING;
    int exit_status = CLI_DONE;
    for (size_t i = 0; i < files->set.count; i++)
        exit_status = cli_merge_status(exit_status, report_ending(&work, i, files));
    free(work.findings);
    return exit_status;
}

int verify_files_check(const verify_scope *scope, sit_pool *pool, verify_files *files) {
    const cli_arguments *arguments = scope->arguments;
    *files = (verify_files){0};
    verify_set *set = &files->set;
    sit_error error;
    if (verify_choose_parts(scope, &files->parts, &error) != SIT_OK ||
        verify_expect(scope, &files->parts, set, &error) != SIT_OK) {
        verify_files_free(files);
        return cli_report(&error);
    }
    for (size_t i = 0; scope->alone && i < set->count; i++)
        if (!set->endings[i].asked)
            set->endings[i].job.metrics = 0;
    int exit_status = arguments->operand_count || scope->from.count
                          ? CLI_DONE
                          : verify_strays(arguments, &files->damaged_files);
    if (!verify_has_files(files))
        return cli_merge_status(
            exit_status,
            scope->from.count ? CLI_DONE : cli_report_no_tables(arguments, arguments->path_list));
    return cli_merge_status(exit_status, check_set(arguments, pool, files));
}

void verify_files_free(verify_files *files) {
    free(files->set.endings);
    free(files->reported.data);
    verify_part_set_free(&files->parts);
    *files = (verify_files){0};
}

void verify_files_print(const verify_files *files, FILE *out) {
    char size[32];
    fprintf(out, "Files: %zu with sound checksums (%s), %zu damaged or misnamed, %zu missing.\n",
            files->sound_files, cli_size(files->sound_bytes, size), files->damaged_files,
            files->missing_files);
    if (files->set.without_dth && !files->missing_files)
        fputs("The set has no .dth file for some endings, so a probe near the move rule may "
              "answer maybe-win or maybe-loss; sitb generate adds them.\n",
              out);
}
