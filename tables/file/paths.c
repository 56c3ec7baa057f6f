#include "tables/file/paths.h"

#include "tables/os/os.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static uint64_t rules_hash(const sit_rules *rules) {
    uint8_t packed[SIT_RULES_PACKED_BYTES];
    return XXH3_64bits(packed, sit_rules_pack(rules, packed));
}

char *sit_rules_folder(const sit_rules *rules, char folder[SIT_FOLDER_BYTES]) {
    const sit_rules *builtin = sit_rules_builtin(rules->name);
    uint64_t hash = rules_hash(rules);
    if (builtin && rules_hash(builtin) == hash)
        snprintf(folder, SIT_FOLDER_BYTES, "%s", builtin->name);
    else
        snprintf(folder, SIT_FOLDER_BYTES, "%s-%016" PRIx64, rules->name, hash);
    return folder;
}

static sit_status check_length(int length, sit_error *error) {
    if (length >= SIT_PATH_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "the table directory's path is too long");
    return SIT_OK;
}

sit_status sit_table_path(const char *dir, const sit_rules *rules, sit_material material,
                          sit_metric metric, char path[SIT_PATH_BYTES], sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    int length = snprintf(path, SIT_PATH_BYTES, "%s/%s/%s.%s", dir, sit_rules_folder(rules, folder),
                          sit_material_name(material, name), sit_metric_name(metric));
    return check_length(length, error);
}

sit_status sit_flat_table_path(const char *dir, sit_material material, sit_metric metric,
                               char path[SIT_PATH_BYTES], sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    int length = snprintf(path, SIT_PATH_BYTES, "%s/%s.%s", dir, sit_material_name(material, name),
                          sit_metric_name(metric));
    return check_length(length, error);
}

bool sit_next_dir(const char **path_list, char dir[SIT_PATH_BYTES]) {
    const char *start = *path_list + strspn(*path_list, SIT_PATH_LIST_SEPARATOR);
    bool whole = strncmp(start, SIT_WHOLE_DIR_PREFIX, strlen(SIT_WHOLE_DIR_PREFIX)) == 0;
    size_t length = whole ? strlen(start) : strcspn(start, SIT_PATH_LIST_SEPARATOR);
    *path_list = start + length;
    length = length < SIT_PATH_BYTES ? length : SIT_PATH_BYTES - 1;
    while (length > 1 && length < SIT_PATH_BYTES - 1 &&
           strchr(SIT_NAME_SEPARATORS, start[length - 1]) && start[length - 2] != ':')
        length--;
    memcpy(dir, start, length);
    dir[length] = '\0';
    return length > 0;
}

size_t sit_last_name(const char *path, size_t length) {
    while (length && !strchr(SIT_NAME_SEPARATORS, path[length - 1]))
        length--;
    return length;
}

void sit_path_walk_start(sit_path_walk *walk, const char *path_list, sit_material material,
                         sit_metric metric) {
    walk->rest = path_list;
    walk->material = material;
    walk->metric = metric;
    walk->rank = -1;
}

sit_status sit_path_walk_on(sit_path_walk *walk, const sit_rules *rules, sit_error *error) {
    if (++walk->rank % 2)
        return sit_flat_table_path(walk->dir, walk->material, walk->metric, walk->path, error);
    if (!sit_next_dir(&walk->rest, walk->dir))
        return SIT_MISSING;
    return sit_table_path(walk->dir, rules, walk->material, walk->metric, walk->path, error);
}
