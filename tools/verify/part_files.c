#include "tools/verify/part_files.h"

#include "tools/cli/progress.h"
#include "tools/verify/remedy.h"

#include <stdlib.h>

typedef struct {
    const verify_part_ending *ending;
    uint8_t *damaged; /* metrics, by part */
    cli_progress progress;
    double done, step; /* shares of all the parts: before this ending's, and of each */
} checking;

/* NULL if the check does not take in that metric of the part, or a whole table has it. */
static const sit_part_entry *entry_of(const checking *work, size_t number, sit_metric metric,
                                      const sit_stocked_file **file) {
    const sit_part_check *own = &verify_parts_of(work->ending)[number];
    return own->metrics >> metric & 1
               ? sit_stock_find(work->ending->stocked, &own->part, metric, file)
               : NULL;
}

static sit_status check_part(void *context, int worker, uint32_t item, sit_error *error) {
    checking *work = context;
    if (worker == 0)
        cli_progress_update(&work->progress, work->done + work->step * item, "checksums of parts");
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        const sit_stocked_file *file = NULL;
        const sit_part_entry *entry = entry_of(work, item, metric, &file);
        sit_status status = entry ? sit_stock_check(file, entry, error) : SIT_OK;
        if (status != SIT_OK && status != SIT_CORRUPT)
            return status;
        work->damaged[item] |= (uint8_t)((status != SIT_OK) << metric);
    }
    return SIT_OK;
}

/* One message stands for all the damaged parts of a file, as one command mends them. */
static int report_file(const cli_arguments *arguments, const checking *work,
                       const sit_stocked_file *file, verify_files *files) {
    sit_metric metric = file->place.metric;
    sit_error fault = file->fault;
    size_t used = 0;
    size_t damaged = 0;
    double bytes = 0;
    for (size_t i = 0; file->file && i < verify_part_count(work->ending); i++) {
        const sit_stocked_file *own = NULL;
        const sit_part_entry *entry = entry_of(work, i, metric, &own);
        if (own != file)
            continue;
        used++;
        bytes += (double)(entry->head_bytes + entry->block_bytes);
        if (work->damaged[i] >> metric & 1 && !damaged++)
            sit_stock_check(file, entry, &fault);
    }
    if (file->file && !damaged) {
        files->sound_files += used > 0;
        files->sound_bytes += bytes;
        return CLI_DONE;
    }
    files->damaged_files++;
    verify_note_reported(files, file->place.material, metric);
    size_t length = strlen(fault.message);
    if (damaged > 1)
        snprintf(fault.message + length, sizeof fault.message - length,
                 ", and %zu of its parts are damaged in all", damaged);
    return verify_report_damaged_at(arguments, &file->place, &fault);
}

static int check_ending(const cli_arguments *arguments, sit_pool *pool, checking *work,
                        verify_part_ending *ending, verify_files *files) {
    size_t count = verify_part_count(ending);
    work->ending = ending;
    work->damaged = calloc(count + 1, sizeof *work->damaged);
    sit_error error;
    sit_status status = work->damaged
                            ? sit_pool_run(pool, (uint32_t)count, check_part, work, &error)
                            : sit_fail(&error, SIT_NO_MEMORY, "out of memory");
    cli_progress_clear(&work->progress);
    int exit_status = status == SIT_OK ? CLI_DONE : cli_report(&error);
    for (size_t i = 0; work->damaged && status == SIT_OK && i < count; i++)
        ++*(work->damaged[i] ? &files->damaged_parts : &files->sound_parts);
    for (sit_metric metric = 0; work->damaged && status == SIT_OK && metric < SIT_METRICS; metric++)
        for (const sit_stocked_file *file = ending->stocked->files[metric]; file; file = file->next)
            exit_status = cli_merge_status(exit_status, report_file(arguments, work, file, files));
    free(work->damaged);
    work->done += work->step * (double)count;
    ending->sound &= exit_status == CLI_DONE;
    return exit_status;
}

static int report_lacks(const verify_scope *scope, const verify_part_ending *ending,
                        verify_files *files) {
    int exit_status = CLI_DONE;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        const verify_lack *lack = &ending->lacks[metric];
        if (!lack->count)
            continue;
        files->lacks_parts = true;
        exit_status = verify_report_missing_parts(scope, ending->stocked->material, metric, lack);
    }
    return exit_status;
}

static void spread_doubt(const verify_files *files) {
    const verify_part_set *set = &files->parts;
    for (verify_part_ending *ending = set->endings; ending < set->endings + set->count; ending++) {
        sit_material material = ending->stocked->material;
        for (const verify_part_ending *other = set->endings; other < ending; other++)
            if (!other->sound && sit_material_leads_to(material, other->stocked->material))
                ending->sound = false;
        const sit_job *needed = (const sit_job *)set->needed_whole.data;
        for (size_t i = 0; i < set->needed_whole.size / sizeof *needed; i++)
            if (!verify_find_ending(&files->set, needed[i].material)->sound &&
                sit_material_leads_to(material, needed[i].material))
                ending->sound = false;
    }
}

int verify_part_files_check(const verify_scope *scope, sit_pool *pool, verify_files *files) {
    const verify_part_set *set = &files->parts;
    verify_part_ending *end = set->endings + set->count;
    size_t total = 1;
    for (const verify_part_ending *ending = set->endings; ending < end; ending++)
        total += verify_part_count(ending);
    checking work = {.progress = cli_progress_start(), .step = 1 / (double)total};
    int exit_status = CLI_DONE;
    for (verify_part_ending *ending = set->endings; ending < end; ending++) {
        if (ending->asked || !scope->alone || ending->stocked->broken)
            exit_status = cli_merge_status(
                exit_status, check_ending(scope->arguments, pool, &work, ending, files));
        exit_status = cli_merge_status(exit_status, report_lacks(scope, ending, files));
    }
    spread_doubt(files);
    return exit_status;
}

void verify_part_files_print(const verify_files *files, bool each, FILE *out) {
    const verify_part_set *set = &files->parts;
    for (const verify_part_ending *own = set->endings; each && own < set->endings + set->count;
         own++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        char share[VERIFY_SHARE_BYTES];
        if (!own->asked || !verify_part_count(own))
            continue;
        verify_share_text(own, share);
        fprintf(out, "%-8s %s\n", sit_material_name(own->stocked->material, name), share);
    }
    if (files->sound_parts || files->damaged_parts || files->lacks_parts)
        fprintf(out, "Parts: %zu with sound checksums, %zu damaged%s.\n", files->sound_parts,
                files->damaged_parts, files->lacks_parts ? ", and some missing" : "");
}
