#include "gen/jobs/part_repair.h"

#include "gen/parts/coding/styles.h"
#include "gen/solve/waiting.h"
#include "tables/file/part_salvage.h"

#include <stdlib.h>

void sit_part_damage_free(sit_part_damage *damage) {
    sit_part_map_free(&damage->parts);
    free(damage->metrics.data);
    sit_stock_close(&damage->stock);
}

static sit_status add_damage(sit_part_damage *damage, const sit_part *part, sit_metric metric,
                             sit_error *error) {
    int32_t number = sit_part_map_add(&damage->parts, part);
    if ((size_t)number == damage->metrics.size)
        sit_put_fixed(&damage->metrics, 0, 1);
    if (number == SIT_NO_PART || damage->metrics.failed)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    damage->metrics.data[number] |= (uint8_t)(1U << metric);
    return SIT_OK;
}

sit_status sit_part_damage_find(sit_part_damage *damage, const sit_stocked_ending *ending,
                                const sit_stocked_file *file, size_t *found, sit_error *error) {
    sit_metric metric = file->place.metric;
    sit_status status = SIT_OK;
    size_t cursor = 0;
    *found = 0;
    for (const sit_part_entry *entry;
         status == SIT_OK && (entry = sit_part_directory_next(&file->file->directory, &cursor));) {
        sit_part part = sit_part_of_entry(entry, ending->material);
        const sit_stocked_file *answering = NULL;
        if (sit_stock_find(ending, &part, metric, &answering) != entry ||
            (status = sit_stock_check(file, entry, error)) != SIT_CORRUPT)
            continue;
        ++*found;
        status = add_damage(damage, &part, metric, error);
    }
    return status;
}

void sit_part_damage_mark(const sit_part_damage *damage, sit_part_plan *plan) {
    for (sit_part_job *job = plan->jobs; job < plan->jobs + plan->count; job++) {
        int32_t number = sit_part_map_find(&damage->parts, &job->part);
        if (number != SIT_NO_PART)
            job->missing |= job->damaged = damage->metrics.data[number];
    }
}

static sit_status salvage_file(const sit_rules *rules, const sit_stocked_file *file,
                               sit_part_file **in_memory, sit_error *error) {
    /* The rule set's folder, and the directory itself. */
    enum { PLACES_A_DIRECTORY = 2 };
    const sit_path_walk *place = &file->place;
    if (file->fault.status == SIT_TOO_NEW || place->rank >= PLACES_A_DIRECTORY) {
        *error = file->fault;
        return error->status;
    }
    sit_buffer styles = {0};
    sit_put_usual_styles(place->metric, &styles);
    sit_status status = sit_part_file_salvage(place->path, rules, place->material, place->metric,
                                              &styles, in_memory, error);
    free(styles.data);
    return status;
}

sit_status sit_salvage_parts(const sit_generate_options *options, sit_material material,
                             sit_error *error) {
    sit_lock lock;
    sit_status status = sit_wait_for_lock(options, material, &lock, error);
    if (status != SIT_OK)
        return status;
    /* Whoever held the lock may have mended or replaced them. */
    sit_part_stock stock = {sit_read_dirs(options), options->rules, NULL};
    const sit_stocked_ending *ending = NULL;
    status = sit_stock_ending(&stock, material, &ending, error);
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        for (const sit_stocked_file *file = ending->files[metric]; file && status == SIT_OK;
             file = file->next)
            if (!file->file)
                status = salvage_file(options->rules, file, NULL, error);
    sit_stock_close(&stock);
    sit_lock_release(&lock);
    return status;
}

sit_status sit_salvage_in_memory(const sit_rules *rules, sit_stocked_ending *ending,
                                 sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        for (sit_stocked_file *file = ending->files[metric]; file && status == SIT_OK;
             file = file->next) {
            if (file->file || (status = salvage_file(rules, file, &file->file, error)) != SIT_OK)
                continue;
            sit_styles_release(&file->styles);
            status = sit_part_file_styles(file->file, &file->styles, error);
        }
    return status;
}

unsigned sit_salvaged_metrics(const sit_generate_options *options, const sit_part *part) {
    const sit_stocked_ending *ending = options->salvaged ? options->salvaged->endings : NULL;
    while (ending && !sit_material_equal(ending->material, part->material))
        ending = ending->next;
    unsigned metrics = 0;
    for (sit_metric metric = SIT_WDL; ending && metric < SIT_METRICS; metric++)
        metrics |= (unsigned)sit_stock_can_decode(ending, part, metric) << metric;
    return metrics;
}
