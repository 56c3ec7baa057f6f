#include "tables/file/all_parts.h"

#include <stdlib.h>

static sit_status add_styled_file(sit_all_parts *all, sit_part_file *file, sit_error *error) {
    sit_styled_file *more =
        (sit_styled_file *)realloc(all->files, (all->file_count + 1) * sizeof *more);
    if (!more) {
        sit_part_file_close(file, NULL);
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    all->files = more;
    memset(&more[all->file_count], 0, sizeof *more);
    more[all->file_count++].file = file;
    return SIT_OK;
}

static sit_status open_files_on_path(sit_all_parts *all, sit_path_walk *walk,
                                     const sit_rules *rules, sit_error *cause) {
    sit_status status = SIT_OK;
    while (status == SIT_OK && (status = sit_path_walk_on(walk, rules, cause)) == SIT_OK) {
        sit_part_file *file = NULL;
        status = sit_part_file_try(walk, rules, &file, cause);
        if (status == SIT_OK || status == SIT_MISSING)
            status = file ? add_styled_file(all, file, cause) : SIT_OK;
    }
    return status == SIT_MISSING ? SIT_OK : status;
}

static const sit_part_entry *entry_among_files(const sit_all_parts *all, size_t number,
                                               const sit_styled_file **file) {
    for (*file = all->files; *file < all->files + all->file_count; ++*file) {
        const sit_part_entry *entry =
            sit_part_directory_find(&(*file)->file->directory, &all->parts[number]);
        if (entry)
            return entry;
    }
    return NULL;
}

/* An ending can have billions of parts, so they are listed only if nearly as many are held. */
static sit_status list_if_all_held(sit_all_parts *all, sit_material material) {
    uint64_t held = 0;
    for (size_t i = 0; i < all->file_count; i++)
        held += all->files[i].file->directory.parts;
    if (!held || held < sit_least_parts(material))
        return SIT_MISSING;
    all->count = sit_part_list(material, NULL, 0);
    if (!(all->parts = (sit_part *)calloc(all->count, sizeof *all->parts)))
        return SIT_NO_MEMORY;
    sit_part_list(material, all->parts, all->count);
    const sit_styled_file *file = NULL;
    for (size_t i = 0; i < all->count; i++)
        if (!entry_among_files(all, i, &file))
            return SIT_MISSING;
    return SIT_OK;
}

sit_status sit_all_parts_open(sit_all_parts *all, const char *path_list, const sit_rules *rules,
                              sit_material material, sit_metric metric, sit_error *error) {
    memset(all, 0, sizeof *all);
    sit_path_walk walk;
    sit_path_walk_start(&walk, path_list, material, metric);
    sit_error cause;
    sit_status status = open_files_on_path(all, &walk, rules, &cause);
    if (status != SIT_OK)
        return sit_fail(error, status, "%s", cause.message);
    status = list_if_all_held(all, material);
    if (status == SIT_NO_MEMORY)
        return sit_fail(error, status, "out of memory");
    char name[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_MISSING && all->file_count)
        return sit_fail(error, status, "there is no table %s.%s, as %s has only some of its parts",
                        sit_material_name(material, name), sit_metric_name(metric),
                        all->files->file->path);
    for (size_t i = 0; i < all->file_count && status == SIT_OK; i++)
        status = sit_part_file_styles(all->files[i].file, &all->files[i].styles, error);
    for (size_t i = 0; i < all->file_count && status == SIT_OK; i++)
        status = sit_part_file_hold(all->files[i].file, error);
    return status;
}

void sit_all_parts_close(sit_all_parts *all) {
    for (size_t i = 0; i < all->file_count; i++) {
        sit_part_file_close(all->files[i].file, NULL);
        sit_styles_release(&all->files[i].styles);
    }
    free(all->files);
    free(all->parts);
}

sit_status sit_all_parts_read_head(const sit_all_parts *all, size_t number, sit_stored_part *part,
                                   sit_error *error) {
    const sit_styled_file *file = NULL;
    const sit_part_entry *entry = entry_among_files(all, number, &file);
    return sit_stored_part_open(part, file->file, &file->styles, entry, error);
}

sit_status sit_ask_if_all_parts(const char *path_list, const sit_rules *rules,
                                sit_material material, sit_metric metric, bool *has_all,
                                sit_error *error) {
    sit_all_parts all;
    sit_error cause;
    sit_status status = sit_all_parts_open(&all, path_list, rules, material, metric, &cause);
    sit_all_parts_close(&all);
    *has_all = status == SIT_OK;
    return status == SIT_SYSTEM || status == SIT_NO_MEMORY
               ? sit_fail(error, status, "%s", cause.message)
               : SIT_OK;
}

sit_status sit_ask_if_table(const char *path_list, const sit_rules *rules, const char *path,
                            sit_material material, sit_metric metric, bool *is_table,
                            sit_error *error) {
    bool of_parts = false;
    sit_status status = sit_ask_if_of_parts(path, &of_parts, error);
    *is_table = status == SIT_OK && !of_parts;
    return of_parts ? sit_ask_if_all_parts(path_list, rules, material, metric, is_table, error)
                    : status;
}

bool sit_file_has_all_parts(const sit_part_file *file) {
    size_t held = file->directory.parts;
    return held >= sit_least_parts(file->material) &&
           held >= sit_part_list(file->material, NULL, 0);
}
