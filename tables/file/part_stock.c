#include "tables/file/part_stock.h"

#include "tables/file/survey.h"
#include "tables/file/table.h"

#include <stdio.h>
#include <stdlib.h>

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

static void close_files(sit_stocked_file **first) {
    for (sit_stocked_file *own; (own = *first); free(own)) {
        *first = own->next;
        sit_part_file_close(own->file, NULL);
        sit_styles_release(&own->styles);
    }
}

static void close_ending(sit_stocked_ending *ending) {
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        close_files(&ending->files[metric]);
    free(ending);
}

void sit_stock_close(sit_part_stock *stock) {
    for (sit_stocked_ending *ending; (ending = stock->endings); close_ending(ending))
        stock->endings = ending->next;
}

static bool is_damage(sit_status status) {
    return status == SIT_CORRUPT || status == SIT_WRONG_RULES || status == SIT_TOO_NEW;
}

/* For a file that does not open, and whose first bytes no longer say what it was. */
static sit_status was_of_parts(const sit_path_walk *place, bool *of_parts, sit_error *error) {
    *of_parts = sit_material_men(place->material) > SIT_MAX_TABLE_MEN;
    char path[SIT_PATH_BYTES];
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && !*of_parts && status == SIT_OK; metric++) {
        snprintf(path, sizeof path, "%.*s%s", (int)(strrchr(place->path, '.') + 1 - place->path),
                 place->path, sit_metric_name(metric));
        status = sit_ask_if_of_parts(path, of_parts, error);
    }
    return status;
}

static sit_status open_parts(const sit_rules *rules, sit_stocked_file *own) {
    sit_status status = sit_part_file_try(&own->place, rules, &own->file, &own->fault);
    if (status == SIT_OK)
        status = sit_part_file_styles(own->file, &own->styles, &own->fault);
    if (status != SIT_OK) {
        sit_part_file_close(own->file, NULL);
        own->file = NULL;
    }
    return status;
}

/* SIT_MISSING if the place has no file of parts. Sets `*whole` if it has a whole table. */
static sit_status open_place(const sit_rules *rules, sit_stocked_file *own, bool *whole) {
    const sit_path_walk *place = &own->place;
    bool of_parts = false;
    sit_status asked = sit_ask_if_of_parts(place->path, &of_parts, &own->fault);
    if (asked != SIT_OK || of_parts)
        return of_parts ? open_parts(rules, own) : asked;
    sit_table *table = NULL;
    sit_status status =
        sit_path_walk_verdict(place, sit_table_open(place->path, rules, place->material,
                                                    place->metric, &table, &own->fault));
    sit_table_close(table);
    if (is_damage(status) && (asked = was_of_parts(place, &of_parts, &own->fault)) != SIT_OK)
        return asked;
    *whole = status == SIT_OK || (is_damage(status) && !of_parts);
    return *whole ? SIT_MISSING : status;
}

static sit_status open_metric(const sit_part_stock *stock, sit_stocked_ending *ending,
                              sit_metric metric, sit_error *error) {
    sit_stocked_file **last = &ending->files[metric];
    sit_path_walk walk;
    sit_path_walk_start(&walk, stock->path_list, ending->material, metric);
    bool whole = false;
    bool broken = false;
    sit_status status = SIT_OK;
    while (!whole && (status = sit_path_walk_on(&walk, stock->rules, error)) == SIT_OK) {
        sit_stocked_file *own = *last = calloc(1, sizeof *own);
        if (!own)
            return out_of_memory(error);
        own->place = walk;
        status = open_place(stock->rules, own, &whole);
        broken |= is_damage(status);
        if (status == SIT_MISSING) {
            close_files(last);
        } else if (status == SIT_OK || is_damage(status)) {
            last = &own->next;
        } else {
            return sit_fail(error, status, "%s", own->fault.message);
        }
    }
    if (whole)
        close_files(&ending->files[metric]);
    ending->whole |= (unsigned)whole << metric;
    ending->broken |= (unsigned)(broken && !whole) << metric;
    return status == SIT_MISSING ? SIT_OK : status;
}

/* An ending comes after those that it leads to. */
static int compare_endings(sit_material a, sit_material b) {
    int men = sit_material_men(a) - sit_material_men(b);
    int pawns = sit_material_pawns(a) - sit_material_pawns(b);
    if (men || pawns)
        return men ? men : pawns;
    return memcmp(&b, &a, sizeof a);
}

sit_status sit_stock_ending(sit_part_stock *stock, sit_material material,
                            const sit_stocked_ending **ending, sit_error *error) {
    for (*ending = stock->endings; *ending; *ending = (*ending)->next)
        if (memcmp(&(*ending)->material, &material, sizeof material) == 0)
            return SIT_OK;
    sit_stocked_ending *added = calloc(1, sizeof *added);
    if (!added)
        return out_of_memory(error);
    added->material = material;
    bool may_have_parts = sit_material_has_parts(material);
    unsigned metrics = sit_metrics_of(stock->rules, material, SIT_ALL_METRICS);
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        if (may_have_parts && metrics >> metric & 1)
            status = open_metric(stock, added, metric, error);
    if (status != SIT_OK) {
        close_ending(added);
        return status;
    }
    sit_stocked_ending **place = &stock->endings;
    while (*place && compare_endings((*place)->material, material) < 0)
        place = &(*place)->next;
    added->next = *place;
    *ending = *place = added;
    return SIT_OK;
}

typedef struct {
    sit_part_stock *stock;
    sit_status status;
    sit_error *error;
} surveying;

static void stock_file(void *context, const char *path, sit_material material, sit_metric metric) {
    (void)metric;
    surveying *survey = context;
    const sit_stocked_ending *ending = NULL;
    bool of_parts = sit_material_men(material) > SIT_MAX_TABLE_MEN;
    if (survey->status == SIT_OK && !of_parts)
        survey->status = sit_ask_if_of_parts(path, &of_parts, survey->error);
    if (survey->status == SIT_OK && of_parts)
        survey->status = sit_stock_ending(survey->stock, material, &ending, survey->error);
}

sit_status sit_stock_survey(sit_part_stock *stock, sit_error *error) {
    surveying survey = {stock, SIT_OK, error};
    sit_status status =
        sit_survey_files(stock->path_list, stock->rules, stock_file, &survey, error);
    return status == SIT_OK ? survey.status : status;
}

const sit_part_entry *sit_stock_find(const sit_stocked_ending *ending, const sit_part *part,
                                     sit_metric metric, const sit_stocked_file **file) {
    const sit_part_entry *entry = NULL;
    for (const sit_stocked_file *own = ending->files[metric]; own && !entry; own = own->next)
        if (own->file && (entry = sit_part_directory_find(&own->file->directory, part)))
            *file = own;
    return entry;
}

bool sit_stock_can_decode(const sit_stocked_ending *ending, const sit_part *part,
                          sit_metric metric) {
    const sit_stocked_file *file = NULL;
    const sit_part_entry *entry = sit_stock_find(ending, part, metric, &file);
    if (!entry || !entry->manner)
        return entry != NULL;
    return (entry->manner & ~SIT_PART_LEAVES_SIDES) == SIT_PART_LEAVES_RESULTS &&
           sit_stock_can_decode(ending, part, SIT_WDL);
}

unsigned sit_stock_metrics(const sit_stocked_ending *ending, const sit_part *part) {
    unsigned metrics = ending->whole;
    const sit_stocked_file *file = NULL;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        metrics |= (unsigned)(sit_stock_find(ending, part, metric, &file) != NULL) << metric;
    return metrics;
}

static int compare_parts(const void *a, const void *b) { return sit_part_compare(a, b); }

sit_status sit_stock_list(const sit_stocked_ending *ending, sit_buffer *parts, sit_error *error) {
    size_t start = parts->size;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        for (const sit_stocked_file *own = ending->files[metric]; own; own = own->next) {
            size_t cursor = 0;
            for (const sit_part_entry *entry;
                 own->file && (entry = sit_part_directory_next(&own->file->directory, &cursor));) {
                sit_part part = sit_part_of_entry(entry, ending->material);
                sit_put_bytes(parts, &part, sizeof part);
            }
        }
    if (parts->failed)
        return out_of_memory(error);
    if (parts->size == start)
        return SIT_OK;
    sit_part *first = (sit_part *)(parts->data + start);
    size_t count = (parts->size - start) / sizeof *first;
    qsort(first, count, sizeof *first, compare_parts);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (sit_part_compare(&first[kept - 1], &first[i]))
            first[kept++] = first[i];
    parts->size = start + kept * sizeof *first;
    return SIT_OK;
}

sit_status sit_stock_check(const sit_stocked_file *file, const sit_part_entry *entry,
                           sit_error *error) {
    sit_stored_part stored;
    sit_status status = sit_stored_part_open(&stored, file->file, &file->styles, entry, error);
    if (status == SIT_OK)
        status = sit_stored_part_check(&stored, error);
    sit_stored_part_close(&stored);
    return status;
}
