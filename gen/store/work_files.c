#include "gen/store/work_files.h"

#include "tables/file/writer.h"

#include <string.h>
#include <unistd.h>

sit_status sit_work_path(const sit_generate_options *options, sit_material material,
                         sit_metric metric, sit_work_file file, char path[SIT_WORK_PATH_BYTES],
                         sit_error *error) {
    static const char *const suffixes[SIT_WORK_FILES] = {
        ".checkpoint", (".checkpoint" SIT_PART_SUFFIX), ".exits", ".solved", SIT_PART_SUFFIX};
    sit_status status = sit_table_path(options->dir, options->rules, material, metric, path, error);
    if (status == SIT_OK)
        memcpy(path + strlen(path), suffixes[file], strlen(suffixes[file]) + 1);
    return status;
}

void sit_work_remove(const sit_generate_options *options, sit_material material) {
    char path[SIT_WORK_PATH_BYTES];
    /* Checkpoints go first, so that none is ever left without what it refers to. */
    for (sit_work_file file = 0; file < SIT_WORK_FILES; file++)
        for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
            if (sit_work_path(options, material, metric, file, path, NULL) == SIT_OK)
                unlink(path);
}

bool sit_work_is_saved(const sit_generate_options *options, sit_material material) {
    char path[SIT_WORK_PATH_BYTES];
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (sit_work_path(options, material, metric, SIT_CHECKPOINT_FILE, path, NULL) == SIT_OK &&
            access(path, F_OK) == 0)
            return true;
    return false;
}

void sit_work_remove_unsaved(const sit_generate_options *options, sit_material material) {
    if (!sit_work_is_saved(options, material))
        sit_work_remove(options, material);
}
