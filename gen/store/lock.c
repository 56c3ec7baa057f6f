#include "gen/store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static sit_status name_claim(sit_claim *claim, const sit_generate_options *options,
                             sit_material material, sit_error *error) {
    sit_status status =
        sit_table_path(options->dir, options->rules, material, SIT_WDL, claim->path, error);
    if (status == SIT_OK)
        memcpy(strrchr(claim->path, '.'), ".lock", sizeof ".lock");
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
static bool still_named(const sit_claim *claim) {
    struct stat held;
    struct stat named;
    return fstat(claim->file, &held) == 0 && stat(claim->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

sit_status sit_claim_take(sit_claim *claim, const sit_generate_options *options,
                          sit_material material, sit_error *error) {
    sit_status status = name_claim(claim, options, material, error);
    if (status == SIT_OK)
        status = make_folders(claim->path, error);
    while (status == SIT_OK) {
        claim->file = open(claim->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (claim->file < 0)
            return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", claim->path, strerror(errno));
        if (flock(claim->file, LOCK_EX | LOCK_NB) == 0) {
            if (still_named(claim))
                return SIT_OK;
        } else if (errno != EWOULDBLOCK) {
            status =
                sit_fail(error, SIT_SYSTEM, "cannot lock %s: %s", claim->path, strerror(errno));
        } else if (options->stop && *options->stop) {
            status = sit_fail(error, SIT_CANCELLED, "interrupted");
        } else {
            if (options->on_progress)
                options->on_progress(options->context, SIT_STAGE_WAITING, 0);
            nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        }
        close(claim->file);
    }
    return status;
}

void sit_claim_release(sit_claim *claim) {
    unlink(claim->path);
    close(claim->file);
}

bool sit_claim_is_left(const sit_generate_options *options, sit_material material) {
    sit_claim claim;
    return name_claim(&claim, options, material, NULL) == SIT_OK && access(claim.path, F_OK) == 0;
}
