#include "gen/machine/region.h"

#include <sys/mman.h>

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

void sit_region_free(sit_region *region) {
    if (region->data)
        munmap((char *)region->data - MARGIN_BYTES, region->bytes + 2 * MARGIN_BYTES);
    *region = (sit_region){0};
}
