/* Large zeroed memory, on huge pages where the system has them: the solver touches gigabytes once
 * each, and small pages would make the faults cost as much as the work. */
#ifndef SIT_GEN_MACHINE_REGION_H
#define SIT_GEN_MACHINE_REGION_H

#include "core/error.h"

#include <stddef.h>

typedef struct {
    void *data; /* a cache line before it and after it may be read, and is zero */
    size_t bytes;
} sit_region;

sit_status sit_region_new(sit_region *region, size_t bytes, sit_error *error);
/* The same in a nameless file, made at `path`, so that only the parts in use take memory. */
sit_status sit_region_new_on_disk(sit_region *region, const char *path, size_t bytes,
                                  sit_error *error);
/* Lets a part of such a region leave this process's memory. Its bytes stay as they are. */
void sit_region_put_away(const sit_region *region, const void *part, size_t bytes);
/* Does nothing to a zeroed region, and leaves one. */
void sit_region_free(sit_region *region);

#endif
