#include "gen/machine/region.h"

#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MARGIN_BYTES ((size_t)64)

sit_status sit_region_new(sit_region *region, size_t bytes, sit_error *error) {
    size_t mapped = bytes + 2 * MARGIN_BYTES;
    char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory: no room for %zu MB more",
                        (bytes >> 20) + 1);
    madvise(start, mapped, MADV_HUGEPAGE);
    *region = (sit_region){start + MARGIN_BYTES, bytes};
    return SIT_OK;
}

sit_status sit_region_new_on_disk(sit_region *region, const char *path, size_t bytes,
                                  sit_error *error) {
    size_t mapped = bytes + 2 * MARGIN_BYTES;
    int file = sit_disk_open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (file < 0)
        return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    unlink(path);
    /* Taking all the room now makes a full disk an error, and not a signal later. */
    int cause = posix_fallocate(file, 0, (off_t)mapped);
    char *start =
        cause ? MAP_FAILED : mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cause = cause ? cause : errno;
    close(file);
    if (start == MAP_FAILED)
        return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", path, strerror(cause));
    *region = (sit_region){start + MARGIN_BYTES, bytes};
    return SIT_OK;
}

void sit_region_put_away(const sit_region *region, const void *part, size_t bytes) {
    /* A fault maps the aligned pages round it too. */
    const size_t unit = 64 << 10;
    char *start = (char *)region->data - MARGIN_BYTES;
    size_t offset = (size_t)((const char *)part - start);
    size_t first = offset < unit ? 0 : (offset - unit) / unit * unit;
    size_t end = offset + bytes + unit < region->bytes ? offset + bytes + unit : region->bytes;
    madvise(start + first, end - first, MADV_DONTNEED);
}

void sit_region_free(sit_region *region) {
    if (region->data)
        munmap((char *)region->data - MARGIN_BYTES, region->bytes + 2 * MARGIN_BYTES);
    *region = (sit_region){0};
}
