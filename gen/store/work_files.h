/* The files that stand beside an ending's tables while they are being made, and the lock that gives
 * one process the sole right to them. The system lets a lock go when its holder dies. */
#ifndef SIT_GEN_STORE_WORK_FILES_H
#define SIT_GEN_STORE_WORK_FILES_H

#include "tables/file/paths.h"

/* Where an ending is being made. */
typedef struct {
    const char *dir;
    const sit_rules *rules;
    sit_material material;
} sit_work;

/* Each metric has its own. A checkpoint refers to the exits and the solved positions of its metric,
 * and to the half-written tables of any. */
typedef enum {
    SIT_CHECKPOINT_FILE,
    SIT_NEW_CHECKPOINT_FILE,
    SIT_EXITS_FILE,
    SIT_SOLVED_FILE,
    SIT_UNFINISHED_FILE,
    SIT_NAMELESS_FILE, /* has this name only for the moment that it takes to open it */
    SIT_WORK_FILES
} sit_work_file;

#define SIT_WORK_PATH_BYTES (SIT_PATH_BYTES + 32)

sit_status sit_work_path(const sit_work *work, sit_metric metric, sit_work_file file,
                         char path[SIT_WORK_PATH_BYTES], sit_error *error);

/* The metrics that have a checkpoint. */
unsigned sit_work_saved(const sit_work *work);
/* The disk that the work files take. */
uint64_t sit_work_bytes(const sit_work *work);

/* Removes the checkpoints of these metrics, which may be none, and then every work file that no
 * checkpoint refers to. The caller holds the lock. */
void sit_work_remove(const sit_work *work, unsigned metrics);

typedef struct {
    int file;
    char path[SIT_WORK_PATH_BYTES];
} sit_lock;

/* Makes the rule set's folder if need be. `*taken` is false if another process has the lock. */
sit_status sit_lock_try(sit_lock *lock, const sit_work *work, bool *taken, sit_error *error);
void sit_lock_release(sit_lock *lock);
/* Whether the ending's lock is held, or was when its holder died. */
bool sit_lock_exists(const sit_work *work);

#endif
