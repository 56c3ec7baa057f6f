/* The files that stand beside an ending's tables while they are being made. Only the holder of the
 * ending's claim touches them. */
#ifndef SIT_GEN_STORE_WORK_FILES_H
#define SIT_GEN_STORE_WORK_FILES_H

#include "gen/jobs/generate.h"
#include "tables/file/paths.h"

typedef enum {
    SIT_CHECKPOINT_FILE,
    SIT_NEW_CHECKPOINT_FILE,
    SIT_EXITS_FILE,
    SIT_SOLVED_FILE,
    SIT_PART_FILE,
    SIT_WORK_FILES
} sit_work_file;

#define SIT_WORK_PATH_BYTES (SIT_PATH_BYTES + 32)

sit_status sit_work_path(const sit_generate_options *options, sit_material material,
                         sit_metric metric, sit_work_file file, char path[SIT_WORK_PATH_BYTES],
                         sit_error *error);

/* Whether there is a checkpoint. */
bool sit_work_is_saved(const sit_generate_options *options, sit_material material);

void sit_work_remove(const sit_generate_options *options, sit_material material);
/* The same, unless there is a checkpoint to go on from. */
void sit_work_remove_unsaved(const sit_generate_options *options, sit_material material);

#endif
