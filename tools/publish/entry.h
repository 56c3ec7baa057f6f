/* What a list says of one file: finding that out, and holding a file against it.
 *
 * A file of parts may grow meanwhile. Its entry is then that of the file as it stood at one commit,
 * since nothing before that commit's end changes but the commits themselves. */
#ifndef SIT_TOOLS_PUBLISH_ENTRY_H
#define SIT_TOOLS_PUBLISH_ENTRY_H

#include "tables/file/part_format.h"

#include <time.h>

enum { PUBLISH_HASH_DIGITS = 64, PUBLISH_MOST_HEADER_BYTES = 255 };

typedef struct {
    char name[SIT_MATERIAL_NAME_BYTES + sizeof ".wdl"];
    sit_material material;
    sit_metric metric;
    uint64_t bytes;
    char sha256[PUBLISH_HASH_DIGITS + 1];
    bool of_parts;
    uint64_t parts;
    bool complete; /* those are all the parts of its ending */
    /* Its first bytes. In a file of parts they take in the commits, and no others ever change. */
    uint8_t prefix[SIT_DESCRIPTION_OFFSET];
    uint64_t index_bytes; /* of a whole table's index of blocks; else 0 */
    /* A table that is all draws has its header here, since a remote probe reads nothing else. */
    size_t header_bytes;
    uint8_t header[PUBLISH_MOST_HEADER_BYTES];
} publish_entry;

static inline size_t publish_prefix_bytes(const publish_entry *entry) {
    return entry->of_parts ? SIT_DESCRIPTION_OFFSET : SIT_PREFIX_BYTES;
}

/* One that has only its name, ending and metric. */
publish_entry publish_entry_of(sit_material material, sit_metric metric);

/* Whether the file has the entry's size and prefix, and has not been touched since `time`. */
bool publish_is_untouched(const char *path, const publish_entry *entry, struct timespec time);

/* Checks every checksum of the file that `entry` names, and fills in the rest. `*changed` says that
 * the file was written meanwhile. */
sit_status publish_describe(const char *path, const sit_rules *rules, publish_entry *entry,
                            bool *changed, sit_error *error);

typedef enum {
    PUBLISH_SAME,
    PUBLISH_GROWN, /* it has all the parts that are listed, and has been added to since */
    PUBLISH_DIFFERENT,
    PUBLISH_ABSENT,
    PUBLISH_MATCHES
} publish_match;

/* Fails only if the system does. */
sit_status publish_compare(const char *path, const publish_entry *entry, publish_match *match,
                           sit_error *error);

/* Opens for reading, and does not wait at a pipe. On failure it gives -1, and sets `errno`. */
int publish_open(const char *path);
/* For the failure that `errno` has, as tables/os/disk.h leaves it. */
sit_status publish_cannot_read(const char *path, sit_error *error);

#endif
