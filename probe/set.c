#include "probe/set.h"

#include "probe/sitb.h"
#include "tables/file/all_parts.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int whole, any;
} most_men_seen;

typedef struct {
    const sit_set *set;
    most_men_seen most;
    sit_status status;
    sit_error *error;
} men_survey;

static void note_men(sit_set *set, most_men_seen men) {
    sit_mutex_lock(&set->lock);
    if (men.whole > atomic_load(&set->most_men))
        atomic_store(&set->most_men, men.whole);
    if (men.any > atomic_load(&set->most_part_men))
        atomic_store(&set->most_part_men, men.any);
    sit_mutex_unlock(&set->lock);
}

static void note_most_men(void *context, const char *path, sit_material material,
                          sit_metric metric) {
    men_survey *survey = (men_survey *)context;
    int men = sit_material_men(material);
    bool is_table = false;
    if (men > survey->most.any)
        survey->most.any = men;
    if (survey->status == SIT_OK && men > survey->most.whole && men <= SIT_MAX_TABLE_MEN)
        survey->status = sit_ask_if_table(survey->set->path, &survey->set->rules, path, material,
                                          metric, &is_table, survey->error);
    if (is_table)
        survey->most.whole = men;
}

static void check_files_of(sit_ending *ending) {
    for (int metric = 0; metric < SIT_METRICS; metric++) {
        sit_table_file *file = sit_file_in(&ending->files[metric]);
        if (file)
            sit_file_check(file, false);
    }
}

void sit_set_refresh(sit_set *set) {
    sit_endings_visit(&set->endings, check_files_of);
    sit_spare_decoders_close_files(&set->decoders);
    atomic_fetch_add(&set->look, 1U);
}

sit_status sit_set_look_again(sit_set *set, sit_error *error) {
    sit_set_refresh(set);
    men_survey survey = {set, {atomic_load(&set->most_men), 0}, SIT_OK, error};
    char hint[SIT_HINT_BYTES] = "";
    sit_status status = sit_survey_files(set->path, &set->rules, note_most_men, &survey, error);
    if (status != SIT_OK || (status = survey.status) != SIT_OK)
        return status;
    if (!survey.most.any)
        sit_survey_hint(set->path, &set->rules, hint);
    note_men(set, survey.most);
    sit_mutex_lock(&set->lock);
    memcpy(set->hint, hint, sizeof hint);
    sit_mutex_unlock(&set->lock);
    return SIT_OK;
}

char *sit_set_hint(sit_set *set, char hint[SIT_HINT_BYTES]) {
    *hint = '\0';
    if (atomic_load(&set->most_part_men))
        return hint;
    sit_mutex_lock(&set->lock);
    memcpy(hint, set->hint, SIT_HINT_BYTES);
    sit_mutex_unlock(&set->lock);
    return hint;
}

static sit_status prepare_search(sit_set *set, const char *path, sit_error *error) {
    size_t path_bytes = strlen(path) + 1;
    set->path = (char *)malloc(path_bytes);
    if (!set->path)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a table set");
    memcpy(set->path, path, path_bytes);
    return sit_set_look_again(set, error);
}

sit_status sit_set_open(const char *path, const sit_rules *rules, size_t cache_bytes,
                        sit_set **opened, sit_error *error) {
    sit_set *set = (sit_set *)calloc(1, sizeof *set);
    if (!set)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a table set");
    set->rules = *rules;
    sit_open_files_init(&set->files);
    sit_status status = sit_block_cache_init(
        &set->cache, cache_bytes ? cache_bytes : SITB_DEFAULT_CACHE_BYTES, error);
    if (status != SIT_OK) {
        free(set);
        return status;
    }
    status = sit_endings_init(&set->endings, &set->rules, error);
    if (status == SIT_OK)
        status = prepare_search(set, path, error);
    if (status == SIT_OK)
        *opened = set;
    else
        sit_set_close(set);
    return status;
}

void sit_set_close(sit_set *set) {
    if (!set)
        return;
    sit_spare_decoders_free(&set->decoders);
    free(set->path);
    sit_endings_destroy(&set->endings);
    sit_block_cache_destroy(&set->cache);
    free(set);
}

static sit_status open_whole_table(sit_set *set, sit_ending *ending, sit_metric metric,
                                   sit_table_file **file, sit_error *error) {
    int men = sit_material_men(ending->material);
    if (men > SIT_MAX_TABLE_MEN)
        return SIT_MISSING;
    sit_table *table = NULL;
    sit_error cause;
    sit_status status =
        sit_table_find(set->path, &set->rules, ending->material, metric, &table, &cause);
    if (status != SIT_OK && status != SIT_MISSING && error)
        *error = cause;
    if (status != SIT_OK)
        return status;
    if (!(*file = sit_file_publish(&set->files, &ending->files[metric], table)))
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a table");
    note_men(set, (most_men_seen){men, men});
    return SIT_OK;
}

sit_status sit_set_open_file(sit_set *set, sit_ending *ending, sit_metric metric,
                             sit_table_file **file, sit_error *error) {
    /* Read before looking, so that a miss from before a new look does not count for that. */
    uint32_t look = atomic_load(&set->look);
    if (set->remember_misses && atomic_load(&ending->missed_in_look[metric]) == look)
        return SIT_MISSING;
    sit_status status = open_whole_table(set, ending, metric, file, error);
    if (status == SIT_MISSING)
        atomic_store(&ending->missed_in_look[metric], look);
    return status;
}

static void note_men_of_parts(sit_set *set, const sit_parts_place *place, int men) {
    bool has_all = false;
    if (men > atomic_load(&set->most_men) && men <= SIT_MAX_TABLE_MEN) {
        sit_mutex_lock(&set->parts_lock);
        const sit_open_parts *first = atomic_load(&place->first);
        has_all = first && sit_file_has_all_parts(first->file);
        sit_mutex_unlock(&set->parts_lock);
    }
    note_men(set, (most_men_seen){has_all ? men : 0, men});
}

sit_status sit_set_open_source(sit_set *set, sit_ending *ending, sit_metric metric,
                               sit_table_file **file, sit_error *error) {
    sit_parts_place *place = &ending->parts[metric];
    uint32_t look = atomic_load(&set->look);
    bool had_parts = atomic_load(&place->first) != NULL;
    sit_status status = open_whole_table(set, ending, metric, file, error);
    if (status != SIT_MISSING)
        return status;
    sit_parts_search search = {set->path, &set->rules, ending->material, metric, &set->parts_lock};
    if ((status = sit_parts_place_refresh(place, &search, error)) != SIT_OK)
        return status;
    atomic_store(&place->look, look);
    if (atomic_load(&place->first))
        note_men_of_parts(set, place, sit_material_men(ending->material));
    /* The whole table may have taken their name a moment ago. */
    else if (had_parts)
        return open_whole_table(set, ending, metric, file, error);
    return SIT_MISSING;
}

/* A sound copy may have come into an earlier directory, or onto a host that keeps no stamps. */
static void retire_if_superseded(const sit_set *set, const sit_ending *ending, sit_metric metric,
                                 sit_table_file *file) {
    sit_table *found = NULL;
    if (sit_table_find(set->path, &set->rules, ending->material, metric, &found, NULL) == SIT_OK &&
        !sit_tables_alike(found, file->table))
        sit_file_retire(file);
    sit_table_close(found);
}

bool sit_set_has_moved_on(sit_set *set, sit_ending *ending, sit_metric metric, sit_table_file *file,
                          sit_status failure) {
    sit_file_check(file, true);
    /* Where two of an ending's files disagree, either may be the one that was mended. */
    check_files_of(ending);
    if (failure == SIT_CORRUPT && sit_file_in(&ending->files[metric]) == file)
        retire_if_superseded(set, ending, metric, file);
    return sit_file_in(&ending->files[metric]) != file;
}
