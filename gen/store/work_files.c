#include "gen/store/work_files.h"

#include "tables/file/writer.h"
#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

sit_status sit_work_path(const sit_work *work, sit_metric metric, sit_work_file file,
                         char path[SIT_WORK_PATH_BYTES], sit_error *error) {
    static const char *const suffixes[SIT_WORK_FILES] = {".checkpoint",
                                                         (".checkpoint" SIT_UNFINISHED_SUFFIX),
                                                         ".exits",
                                                         ".solved",
                                                         SIT_UNFINISHED_SUFFIX,
                                                         ".work"};
    sit_status status = sit_table_path(work->dir, work->rules, work->material, metric, path, error);
    if (status == SIT_OK)
        memcpy(path + strlen(path), suffixes[file], strlen(suffixes[file]) + 1);
    return status;
}

static bool find(const sit_work *work, sit_metric metric, sit_work_file file, struct stat *facts) {
    char path[SIT_WORK_PATH_BYTES];
    return sit_work_path(work, metric, file, path, NULL) == SIT_OK && stat(path, facts) == 0;
}

unsigned sit_work_saved(const sit_work *work) {
    unsigned metrics = 0;
    struct stat facts;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        metrics |= (unsigned)find(work, metric, SIT_CHECKPOINT_FILE, &facts) << metric;
    return metrics;
}

uint64_t sit_work_bytes(const sit_work *work) {
    uint64_t bytes = 0;
    struct stat facts;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        for (sit_work_file file = 0; file < SIT_WORK_FILES; file++)
            bytes += find(work, metric, file, &facts) ? (uint64_t)facts.st_blocks * 512 : 0;
    return bytes;
}

static void remove_each(const sit_work *work, unsigned metrics, sit_work_file file) {
    char path[SIT_WORK_PATH_BYTES];
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (metrics >> metric & 1 && sit_work_path(work, metric, file, path, NULL) == SIT_OK)
            unlink(path);
}

void sit_work_remove(const sit_work *work, unsigned metrics) {
    /* Checkpoints go first, so that none is ever left without what it refers to. */
    remove_each(work, metrics, SIT_CHECKPOINT_FILE);
    unsigned saved = sit_work_saved(work);
    remove_each(work, SIT_ALL_METRICS, SIT_NEW_CHECKPOINT_FILE);
    remove_each(work, SIT_ALL_METRICS, SIT_NAMELESS_FILE);
    remove_each(work, ~saved, SIT_EXITS_FILE);
    remove_each(work, ~saved, SIT_SOLVED_FILE);
    remove_each(work, saved ? 0 : SIT_ALL_METRICS, SIT_UNFINISHED_FILE);
}

static sit_status name_lock(sit_lock *lock, const sit_work *work, sit_error *error) {
    sit_status status =
        sit_table_path(work->dir, work->rules, work->material, SIT_WDL, lock->path, error);
    if (status == SIT_OK)
        memcpy(strrchr(lock->path, '.'), ".lock", sizeof ".lock");
    return status;
}

static sit_status make_folders(char *path, sit_error *error) {
    sit_status status = SIT_OK;
    for (char *slash = path; status == SIT_OK && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            status = sit_fail(error, SIT_SYSTEM, "cannot make %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return status;
}

/* A holder removes the file before letting go, so a lock counts only if its file is still there. */
static bool still_named(const sit_lock *lock) {
    struct stat held;
    struct stat named;
    return fstat(lock->file, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

sit_status sit_lock_try(sit_lock *lock, const sit_work *work, bool *taken, sit_error *error) {
    *taken = false;
    sit_status status = name_lock(lock, work, error);
    if (status == SIT_OK)
        status = make_folders(lock->path, error);
    if (status != SIT_OK)
        return status;
    lock->file = sit_disk_open(lock->path, O_RDWR | O_CREAT, 0666);
    if (lock->file < 0)
        return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", lock->path, strerror(errno));
    if (flock(lock->file, LOCK_EX | LOCK_NB) == 0)
        *taken = still_named(lock);
    else if (errno != EWOULDBLOCK)
        status = sit_fail(error, SIT_SYSTEM, "cannot lock %s: %s", lock->path, strerror(errno));
    if (!*taken)
        close(lock->file);
    return status;
}

void sit_lock_release(sit_lock *lock) {
    unlink(lock->path);
    close(lock->file);
}

bool sit_lock_exists(const sit_work *work) {
    sit_lock lock;
    return name_lock(&lock, work, NULL) == SIT_OK && access(lock.path, F_OK) == 0;
}
