/* Finds table files on a path list. Each directory is tried in turn: first the rule set's folder in
 * it, then the directory itself, where only a file's header tells whose it is. */
#include "tables/file/outdated.h"
#include "tables/file/paths.h"

static sit_status open_current(const char *path_list, const char *path, const sit_rules *rules,
                               sit_material material, sit_metric metric, sit_table **table,
                               sit_error *error) {
    sit_table *opened = NULL;
    bool outdated = false;
    sit_status status = sit_table_open(path, rules, material, metric, &opened, error);
    if (status == SIT_OK)
        status = sit_table_is_outdated(path_list, rules, opened, &outdated, error);
    if (status == SIT_OK && outdated)
        status = sit_fail(error, SIT_MISSING, "%s must be made again", path);
    if (status == SIT_OK)
        *table = opened;
    else
        sit_table_close(opened);
    return status;
}

static sit_status open_in_folder(const char *path_list, const char *dir, const sit_rules *rules,
                                 sit_material material, sit_metric metric, sit_table **table,
                                 sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = sit_table_path(dir, rules, material, metric, path, error);
    return status == SIT_OK ? open_current(path_list, path, rules, material, metric, table, error)
                            : status;
}

sit_status sit_table_open_in(const char *dir, const sit_rules *rules, sit_material material,
                             sit_metric metric, sit_table **table, sit_error *error) {
    return open_in_folder(dir, dir, rules, material, metric, table, error);
}

/* A file that lies in no rule set's folder makes no claim to be ours. */
static sit_status open_flat(const char *path_list, const char *dir, const sit_rules *rules,
                            sit_material material, sit_metric metric, sit_table **table,
                            sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = sit_flat_table_path(dir, material, metric, path, error);
    if (status == SIT_OK)
        status = open_current(path_list, path, rules, material, metric, table, error);
    return status == SIT_WRONG_RULES ? SIT_MISSING : status;
}

sit_status sit_table_find(const char *path_list, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error) {
    const char *rest = path_list;
    for (char dir[SIT_PATH_BYTES]; sit_next_dir(&rest, dir);) {
        sit_status status = open_in_folder(path_list, dir, rules, material, metric, table, error);
        if (status == SIT_MISSING)
            status = open_flat(path_list, dir, rules, material, metric, table, error);
        if (status != SIT_MISSING)
            return status;
    }
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(error, SIT_MISSING, "there is no table %s.%s for the rules %s",
                    sit_material_name(material, name), sit_metric_name(metric), rules->name);
}
