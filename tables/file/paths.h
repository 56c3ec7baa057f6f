/* Where table files live: DIR/FOLDER/KSFvK.wdl, with a folder for each rule set. */
#ifndef SIT_TABLES_FILE_PATHS_H
#define SIT_TABLES_FILE_PATHS_H

#include "core/rules.h"
#include "tables/values/score.h"

#define SIT_PATH_BYTES 4096
#define SIT_FOLDER_BYTES (SIT_RULES_NAME_BYTES + 17)

/* A built-in rule set's name. Any other gets a hash of its content after its name, so that editing
 * a rule file never finds the old tables. Returns `folder`. */
char *sit_rules_folder(const sit_rules *rules, char folder[SIT_FOLDER_BYTES]);

/* Fails with SIT_BAD_INPUT if the path is too long. */
sit_status sit_table_path(const char *dir, const sit_rules *rules, sit_material material,
                          sit_metric metric, char path[SIT_PATH_BYTES], sit_error *error);
/* The same for a file that lies in `dir` itself. */
sit_status sit_flat_table_path(const char *dir, sit_material material, sit_metric metric,
                               char path[SIT_PATH_BYTES], sit_error *error);

/* An entry of a path list that starts so runs to the end of the list, separators and all. */
#define SIT_WHOLE_DIR_PREFIX "/./"

/* Takes the next directory off a path list. False if there is none. One that is cut short to fit
 * `dir` leaves no room for a table's name, and so names none. */
bool sit_next_dir(const char **path_list, char dir[SIT_PATH_BYTES]);
/* Where the last name starts in `length` bytes of a path. */
size_t sit_last_name(const char *path, size_t length);

/* The places where a path list may have one file, in the order in which they are tried: in each
 * directory the rule set's folder, and then the directory itself. */
typedef struct {
    const char *rest;
    sit_material material;
    sit_metric metric;
    int rank; /* of `path`, from 0 */
    char dir[SIT_PATH_BYTES];
    char path[SIT_PATH_BYTES];
} sit_path_walk;

void sit_path_walk_start(sit_path_walk *walk, const char *path_list, sit_material material,
                         sit_metric metric);
/* Goes to the next place. After the last it gives SIT_MISSING, and no message. */
sit_status sit_path_walk_on(sit_path_walk *walk, const sit_rules *rules, sit_error *error);

/* For what came of opening the place's file. One that lies in no rule set's folder makes no claim
 * to be ours. */
static inline sit_status sit_path_walk_verdict(const sit_path_walk *walk, sit_status status) {
    return status == SIT_WRONG_RULES && walk->rank % 2 ? SIT_MISSING : status;
}

#endif
