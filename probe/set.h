/* A table set: one rule set's files on a list of directories, opened as they are needed, and the
 * cache of their blocks. Any thread may use it. */
#ifndef SIT_PROBE_SET_H
#define SIT_PROBE_SET_H

#include "probe/block_cache.h"
#include "probe/endings.h"

typedef struct sit_spare_decoder sit_spare_decoder;

/* The same struct as the public sitb_set, so that tools can call either interface. */
typedef struct sitb_set {
    sit_block_cache cache;
    sit_endings endings;
    _Atomic int most_men;
    sit_rules rules;
    char *path;

    sit_mutex lock; /* guards what follows, and the publishing of files */
    uint64_t next_key;
    size_t descriptors_left;
    sit_spare_decoder *spare_decoders;
} sit_set;

/* `path` is directories with ':' between. A `cache_bytes` of 0 is the library's default. */
sit_status sit_set_open(const char *path, const sit_rules *rules, size_t cache_bytes,
                        sit_set **opened, sit_error *error);
/* Takes NULL too. */
void sit_set_close(sit_set *set);

/* Opens ending->files[metric]. No failure is remembered, and SIT_MISSING leaves `error` alone. */
sit_status sit_set_open_file(sit_set *set, sit_ending *ending, sit_metric metric, sit_error *error);

/* Reads a stored score from the disk, and caches its block. */
SIT_RARE sit_status sit_set_read_score(sit_set *set, const sit_table_file *file,
                                       sit_location location, sit_score *score, sit_error *error);

#endif
