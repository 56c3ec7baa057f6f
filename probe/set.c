#include "probe/set.h"

#include "probe/sitb.h"
#include "tables/file/paths.h"

#include "tables/os/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sit_spare_decoder {
    sit_decoder *decoder;
    sit_spare_decoder *next;
};

/* Six men make more tables than a process may usually have open, and the program that embeds us has
 * files of its own. Tables past this share of the limit open their file anew for each block. */
static size_t descriptor_share(void) { return sit_os_most_files() / 4; }

/* The men of the table that a file is named for, or 0. */
static int men_of_file(const char *file_name) {
    const char *dot = strchr(file_name, '.');
    char name[SIT_MATERIAL_NAME_BYTES];
    if (!dot || (size_t)(dot - file_name) >= sizeof name)
        return 0;
    (void)snprintf(name, sizeof name, "%.*s", (int)(dot - file_name), file_name);
    sit_material material;
    if (sit_material_parse(name, &material, NULL) != SIT_OK)
        return 0;
    for (int metric = 0; metric < SIT_METRICS; metric++)
        if (strcmp(dot + 1, sit_metric_name(metric)) == 0)
            return sit_material_men(material);
    return 0;
}

/* Before the set is shared, or under its lock. */
static void note_men(sit_set *set, int men) {
    if (men > set->most_men)
        set->most_men = men;
}

static bool note_file(void *set, const char *name) {
    note_men(set, men_of_file(name));
    return true;
}

/* A folder that cannot be listed is passed over: a probe that needs it reports why. Not so if the
 * process is short of something, for an engine that is told of no tables never probes. */
static sit_status list_tables(sit_set *set, const char *dir, size_t dir_bytes, sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    char path[SIT_PATH_BYTES];
    int length = snprintf(path, sizeof path, "%.*s/%s", (int)dir_bytes, dir,
                          sit_rules_folder(&set->rules, folder));
    if (length >= (int)sizeof path)
        return SIT_OK;
    sit_error cause;
    sit_status status = sit_os_list(path, note_file, set, &cause);
    if (status == SIT_OK || status == SIT_MISSING)
        return SIT_OK;
    return sit_fail(error, status, "cannot list %s: %s", path, cause.message);
}

static sit_status add_path(sit_set *set, const char *path, sit_error *error) {
    if (!(set->path = strdup(path)))
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the list of directories");
    sit_status status = SIT_OK;
    for (; status == SIT_OK && *(path += strspn(path, ":")); path += strcspn(path, ":"))
        status = list_tables(set, path, strcspn(path, ":"), error);
    return status;
}

sit_status sit_set_open(const char *path, const sit_rules *rules, size_t cache_bytes,
                        sit_set **opened, sit_error *error) {
    sit_set *set = aligned_alloc(_Alignof(sit_set), sizeof *set);
    if (set)
        *set = (sit_set){.rules = *rules, .next_key = 1, .descriptors_left = descriptor_share()};
    if (!set) {
        free(set);
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a table set");
    }
    sit_status status = sit_block_cache_init(
        &set->cache, cache_bytes ? cache_bytes : SITB_DEFAULT_CACHE_BYTES, error);
    if (status != SIT_OK) {
        free(set);
        return status;
    }
    status = sit_endings_init(&set->endings, rules, error);
    if (status == SIT_OK)
        status = add_path(set, path, error);
    if (status == SIT_OK)
        *opened = set;
    else
        sit_set_close(set);
    return status;
}

void sit_set_close(sit_set *set) {
    if (!set)
        return;
    while (set->spare_decoders) {
        sit_spare_decoder *spare = set->spare_decoders;
        set->spare_decoders = spare->next;
        sit_decoder_free(spare->decoder);
        free(spare);
    }
    free(set->path);
    sit_endings_destroy(&set->endings);
    sit_block_cache_destroy(&set->cache);
    free(set);
}

/* Two threads may open one file at once, since that is done outside the lock. The first stays. */
static void publish(sit_set *set, sit_ending *ending, sit_metric metric, sit_table *table) {
    sit_table_file *file = &ending->files[metric];
    sit_mutex_lock(&set->lock);
    bool first = !atomic_load_explicit(&file->table, memory_order_relaxed);
    if (first) {
        if (set->descriptors_left)
            set->descriptors_left--;
        else
            sit_table_release_file(table);
        file->first_key = set->next_key;
        set->next_key += sit_table_blocks(table);
        file->stores[SIT_WHITE] = sit_table_stores(table, SIT_WHITE);
        file->stores[SIT_BLACK] = sit_table_stores(table, SIT_BLACK);
        file->leaves_captures = sit_table_leaves_captures(table);
        atomic_store_explicit(&file->table, table, memory_order_release);
        note_men(set, sit_material_men(ending->material));
    }
    sit_mutex_unlock(&set->lock);
    if (!first)
        sit_table_close(table);
}

sit_status sit_set_open_file(sit_set *set, sit_ending *ending, sit_metric metric,
                             sit_error *error) {
    sit_table *table = NULL;
    sit_error cause;
    sit_status status =
        sit_table_find(set->path, &set->rules, ending->material, metric, &table, &cause);
    if (status == SIT_OK)
        publish(set, ending, metric, table);
    else if (status != SIT_MISSING && error)
        *error = cause;
    return status;
}

static sit_spare_decoder *borrow_decoder(sit_set *set) {
    sit_mutex_lock(&set->lock);
    sit_spare_decoder *spare = set->spare_decoders;
    if (spare)
        set->spare_decoders = spare->next;
    sit_mutex_unlock(&set->lock);
    if (spare)
        return spare;
    spare = malloc(sizeof *spare);
    if (spare && (spare->decoder = sit_decoder_new()))
        return spare;
    free(spare);
    return NULL;
}

static void return_decoder(sit_set *set, sit_spare_decoder *spare) {
    sit_mutex_lock(&set->lock);
    spare->next = set->spare_decoders;
    set->spare_decoders = spare;
    sit_mutex_unlock(&set->lock);
}

sit_status sit_set_read_score(sit_set *set, const sit_table_file *file, sit_location location,
                              sit_score *score, sit_error *error) {
    sit_spare_decoder *spare = borrow_decoder(set);
    if (!spare)
        return sit_fail(error, SIT_NO_MEMORY, "no memory to decode a block");
    const sit_table *table = atomic_load_explicit(&file->table, memory_order_acquire);
    const uint64_t *words = NULL;
    size_t word_count = 0;
    sit_status status =
        sit_table_read_block(table, location.block, spare->decoder, &words, &word_count, error);
    if (status == SIT_OK) {
        *score = sit_table_block_score(table, (const _Atomic uint64_t *)words, location.offset);
        sit_block_cache_put(&set->cache, file->first_key + location.block, words, word_count);
    }
    return_decoder(set, spare);
    return status;
}
