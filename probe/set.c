#include "probe/set.h"

#include "probe/sitb.h"

#include <stdlib.h>
#include <string.h>

/* Under the lock. */
static void note_men(sit_set *set, int men) {
    if (men > atomic_load(&set->most_men))
        atomic_store(&set->most_men, men);
}

static void note_most_men(void *context, const char *path, sit_material material,
                          sit_metric metric) {
    int *most = (int *)context;
    (void)metric;
    if (sit_material_men(material) > *most && sit_is_whole_table(path, material))
        *most = sit_material_men(material);
}

static void check_files_of(const sit_ending *ending) {
    for (int metric = 0; metric < SIT_METRICS; metric++) {
        sit_table_file *file = sit_file_in(&ending->files[metric]);
        if (file)
            sit_file_check(file, false);
    }
}

void sit_set_refresh(sit_set *set) {
    for (size_t i = 0; i < set->endings.count; i++)
        check_files_of(&set->endings.endings[i]);
    atomic_fetch_add(&set->look, 1U);
}

sit_status sit_set_look_again(sit_set *set, sit_error *error) {
    sit_set_refresh(set);
    int men = 0;
    char hint[SIT_HINT_BYTES] = "";
    sit_status status = sit_survey_files(set->path, &set->rules, note_most_men, &men, error);
    if (status != SIT_OK)
        return status;
    if (!men)
        sit_survey_hint(set->path, &set->rules, hint);
    sit_mutex_lock(&set->lock);
    note_men(set, men);
    memcpy(set->hint, hint, sizeof hint);
    sit_mutex_unlock(&set->lock);
    return SIT_OK;
}

char *sit_set_hint(sit_set *set, char hint[SIT_HINT_BYTES]) {
    *hint = '\0';
    if (atomic_load(&set->most_men))
        return hint;
    sit_mutex_lock(&set->lock);
    memcpy(hint, set->hint, SIT_HINT_BYTES);
    sit_mutex_unlock(&set->lock);
    return hint;
}

static sit_status prepare_search(sit_set *set, const char *path, sit_error *error) {
    size_t path_bytes = strlen(path) + 1;
    set->path = (char *)malloc(path_bytes);
    set->missed_in_look =
        (_Atomic(uint32_t) *)calloc(set->endings.count * SIT_METRICS, sizeof *set->missed_in_look);
    if (!set->path || !set->missed_in_look)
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
    status = sit_endings_init(&set->endings, rules, error);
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
    free((void *)set->missed_in_look);
    sit_endings_destroy(&set->endings);
    sit_block_cache_destroy(&set->cache);
    free(set);
}

sit_status sit_set_open_file(sit_set *set, sit_ending *ending, sit_metric metric,
                             sit_table_file **file, sit_error *error) {
    size_t number = (size_t)(ending - set->endings.endings) * SIT_METRICS + metric;
    /* Read before looking, so that a miss from before a new look does not count for that. */
    uint32_t look = atomic_load(&set->look);
    if (set->remember_misses && atomic_load(&set->missed_in_look[number]) == look)
        return SIT_MISSING;
    sit_table *table = NULL;
    sit_error cause;
    sit_status status =
        sit_table_find(set->path, &set->rules, ending->material, metric, &table, &cause);
    if (status == SIT_MISSING)
        atomic_store(&set->missed_in_look[number], look);
    else if (status != SIT_OK && error)
        *error = cause;
    if (status != SIT_OK)
        return status;
    if (!(*file = sit_file_publish(&set->files, &ending->files[metric], table)))
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a table");
    sit_mutex_lock(&set->lock);
    note_men(set, sit_material_men(ending->material));
    sit_mutex_unlock(&set->lock);
    return SIT_OK;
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
