#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

int sit_disk_open(const char *path, int flags, mode_t mode) {
    int file = -1;
    do
        file = open(path, flags | O_CLOEXEC, mode);
    while (file < 0 && errno == EINTR);
    return file;
}

bool sit_disk_read(int file, uint64_t offset, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        errno = 0;
        ssize_t got = pread(file, (char *)bytes + done, count - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool sit_disk_write(int file, uint64_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t wrote =
            pwrite(file, (const char *)bytes + done, count - done, (off_t)(offset + done));
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno != EINTR)
            return false;
    }
    /* Starting now keeps the last fsync short, and with it the wait after Ctrl-C. It is only a
     * hint: any failure shows at that fsync. */
    if (count >= 65536)
        sync_file_range(file, (off_t)offset, (off_t)count, SYNC_FILE_RANGE_WRITE);
    return true;
}

bool sit_disk_publish(int file, const char *from, const char *to) {
    if (fsync(file) != 0 || rename(from, to) != 0)
        return false;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", to);
    int directory = sit_disk_open(dirname(copy), O_RDONLY | O_DIRECTORY, 0);
    if (directory < 0)
        return false;
    /* Some network and FUSE file systems cannot sync a directory, and say so with EINVAL. */
    bool synced = fsync(directory) == 0 || errno == EINVAL;
    int cause = errno;
    close(directory);
    errno = cause;
    return synced;
}
