#include "tables/os/os.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static sit_status fail_with_errno(sit_error *cause, sit_status status) {
    return sit_fail(cause, status, "%s", strerror(errno));
}

static sit_status status_of_errno(void) {
    return errno == ENOENT || errno == ENOTDIR ? SIT_MISSING : SIT_SYSTEM;
}

static uint64_t stamp_of(const struct stat *found) {
    const uint64_t parts[] = {(uint64_t)found->st_dev, (uint64_t)found->st_ino,
                              (uint64_t)found->st_size, (uint64_t)found->st_mtim.tv_sec,
                              (uint64_t)found->st_mtim.tv_nsec};
    return XXH3_64bits(parts, sizeof parts);
}

/* On FUSE and network file systems a signal can cut any call short, and the signals are the host
 * program's. */
static bool was_interrupted(bool failed) { return failed && errno == EINTR; }

sit_status sit_os_stamp(const char *path, uint64_t *stamp) {
    struct stat found;
    int outcome = 0;
    do
        outcome = stat(path, &found);
    while (was_interrupted(outcome != 0));
    if (outcome != 0)
        return status_of_errno();
    *stamp = stamp_of(&found);
    return SIT_OK;
}

sit_status sit_os_open(const char *path, sit_os_file *file, sit_os_facts *facts, sit_error *cause) {
    /* Without blocking, in case the name is that of a pipe. */
    int opened = -1;
    do
        opened = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    while (was_interrupted(opened < 0));
    if (opened < 0 && errno == EACCES)
        facts->forbidden = true;
    if (opened < 0)
        return fail_with_errno(cause, status_of_errno());
    struct stat found;
    int outcome = 0;
    do
        outcome = fstat(opened, &found);
    while (was_interrupted(outcome != 0));
    sit_status status = SIT_OK;
    if (outcome != 0) {
        status = fail_with_errno(cause, SIT_SYSTEM);
    } else if (!S_ISREG(found.st_mode)) {
        status = sit_fail(cause, SIT_CORRUPT, "not a table file");
    } else {
        *file = opened;
        facts->bytes = (uint64_t)found.st_size;
        facts->stamp = stamp_of(&found);
        return SIT_OK;
    }
    close(opened);
    return status;
}

sit_status sit_os_read(sit_os_file file, uint64_t offset, void *bytes, size_t count,
                       sit_error *cause) {
    for (size_t done = 0; done < count;) {
        ssize_t got = pread((int)file, (char *)bytes + done, count - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return sit_fail(cause, SIT_CORRUPT, "the file is cut short");
        else if (errno != EINTR)
            return fail_with_errno(cause, SIT_SYSTEM);
    }
    return SIT_OK;
}

void sit_os_close(sit_os_file file) { close((int)file); }

size_t sit_os_most_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return 0;
    return limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}

static const struct dirent *next_listed(DIR *listing) {
    const struct dirent *entry = NULL;
    do {
        errno = 0;
        entry = readdir(listing);
    } while (was_interrupted(!entry));
    return entry;
}

sit_status sit_os_list(const char *path, bool (*visit)(void *context, const char *name),
                       void *context, sit_error *cause) {
    DIR *listing = NULL;
    do
        listing = opendir(path);
    while (was_interrupted(!listing));
    if (!listing && !sit_is_shortage(errno))
        return fail_with_errno(cause, SIT_MISSING);
    if (!listing)
        return fail_with_errno(cause, errno == ENOMEM ? SIT_NO_MEMORY : SIT_SYSTEM);
    const struct dirent *entry = next_listed(listing);
    while (entry && visit(context, entry->d_name))
        entry = next_listed(listing);
    closedir(listing);
    return SIT_OK;
}

void *sit_os_reserve(size_t bytes, size_t busy_bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
#ifdef MAP_NORESERVE
    flags |= MAP_NORESERVE;
#endif
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* With small pages most probes would miss the TLB. A hint only. */
    (void)madvise(memory, busy_bytes, MADV_HUGEPAGE);
#else
    (void)busy_bytes;
#endif
    return memory;
}

void sit_os_release(void *memory, size_t bytes) { munmap(memory, bytes); }

uint32_t sit_os_process(void) { return (uint32_t)getpid(); }

void sit_os_pause(void) {
    const struct timespec moment = {0, 1000};
    (void)nanosleep(&moment, NULL);
}
#endif
