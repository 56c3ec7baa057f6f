/* Finds table files on a path list. Each directory is tried in turn: first the rule set's folder in
 * it, then the directory itself, where only a file's header tells whose it is. */
#include "tables/file/paths.h"
#include "tables/file/table.h"

sit_status sit_table_open_in(const char *dir, const sit_rules *rules, sit_material material,
                             sit_metric metric, sit_table **table, sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = sit_table_path(dir, rules, material, metric, path, error);
    return status == SIT_OK ? sit_table_open(path, rules, material, metric, table, error) : status;
}

/* A file that lies in no rule set's folder makes no claim to be ours. */
static sit_status open_flat(const char *dir, const sit_rules *rules, sit_material material,
                            sit_metric metric, sit_table **table, sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = sit_flat_table_path(dir, material, metric, path, error);
    if (status == SIT_OK)
        status = sit_table_open(path, rules, material, metric, table, error);
    return status == SIT_WRONG_RULES ? SIT_MISSING : status;
}

sit_status sit_table_find(const char *path_list, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error) {
    for (char dir[SIT_PATH_BYTES]; sit_next_dir(&path_list, dir);) {
        sit_status status = sit_table_open_in(dir, rules, material, metric, table, error);
        if (status == SIT_MISSING)
            status = open_flat(dir, rules, material, metric, table, error);
        if (status != SIT_MISSING)
            return status;
    }
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(error, SIT_MISSING, "there is no table %s.%s for the rules %s",
                    sit_material_name(material, name), sit_metric_name(metric), rules->name);
}
