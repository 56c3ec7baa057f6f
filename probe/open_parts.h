/* The files of parts that a set has open, which grow on disk while threads read them.
 *
 * - A probe walks a list and looks in directories with no lock. Changes are made under one.
 * - Nothing is freed before the set is closed. A file that has been replaced only leaves its list.
 * - A part has cache keys of its own from its first use, so its blocks outlast any append.
 * - No file keeps a descriptor: there are thousands, and a copy that has grown may take one's name.
 *   Only a thread's decoder does, for a while (probe/misses.c). A block's checksum shows that it is
 * still the block that was meant. */
#ifndef SIT_PROBE_OPEN_PARTS_H
#define SIT_PROBE_OPEN_PARTS_H

#include "probe/open_files.h"
#include "tables/file/stored_part.h"

typedef struct sit_open_parts {
    _Atomic(struct sit_open_parts *) next; /* further along the path list */
    struct sit_open_parts *older;          /* in the list or not */
    sit_part_file *file;
    sit_styles styles;
    int rank; /* of its path, among those that are tried */
} sit_open_parts;

/* For one metric of one ending. All zeros is empty. */
typedef struct {
    _Atomic(sit_open_parts *) first;
    sit_open_parts *newest;
    _Atomic(uint32_t) changes; /* rises whenever a part may be found elsewhere than before */
    _Atomic(uint32_t) look;    /* the set's look in which the disk was last asked, or 0 */
} sit_parts_place;

/* What an entry keeps, once it has been used. */
typedef struct {
    sit_stored_part stored;
    uint64_t first_key[2];
} sit_held_part;

void sit_parts_place_clear(sit_parts_place *place);

/* Where to look. The lock is the same for all of a set's places. */
typedef struct {
    const char *path_list;
    const sit_rules *rules;
    sit_material material;
    sit_metric metric;
    sit_mutex *lock;
} sit_parts_search;

/* Brings the place up to date with the disk. */
sit_status sit_parts_place_refresh(sit_parts_place *place, const sit_parts_search *search,
                                   sit_error *error);

/* Reads the entry's head, and has the entry keep it. */
sit_status sit_hold_part(sit_open_files *all, const sit_open_parts *from, sit_part_entry *entry,
                         const sit_held_part **held, sit_error *error);

#endif
