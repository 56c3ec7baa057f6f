/* The files that a set has open, which may be replaced on disk while threads read them.
 *
 * - A probe takes a file from its place once, with no lock, and uses only that one for a position:
 *   its successor may be laid out in another way.
 * - Each opening has cache keys of its own, so no block of a file is taken for its successor's.
 * - A file that is retired leaves its place empty, and its descriptor is closed when the last read
 *   ends. Its header stays until the set is closed, since a cached probe leaves no trace of using
 *   it. A successor with the same header takes that over, so such files do not pile up. */
#ifndef SIT_PROBE_OPEN_FILES_H
#define SIT_PROBE_OPEN_FILES_H

#include "tables/file/table.h"
#include "tables/os/mutex.h"

typedef struct {
    sit_mutex lock; /* guards the rest, and every change to a place */
    uint64_t next_key;
    size_t descriptors_left;
} sit_open_files;

/* Takes so many descriptors of the set's share, if it has them, or gives them back. */
bool sit_take_descriptors(sit_open_files *all, size_t count);
void sit_return_descriptors(sit_open_files *all, size_t count);

typedef struct sit_table_file sit_table_file;

/* For one metric of one ending. All zeros is empty. */
typedef struct {
    _Atomic(sit_table_file *) open;
    sit_table_file *newest; /* open or retired */
} sit_file_place;

struct sit_table_file {
    sit_table *table;
    uint64_t first_key; /* block 0's key in the cache */
    bool stores[2];
    bool leaves_captures;
    bool leaves_results;

    bool has_descriptor;
    bool owns_table;
    sit_open_files *all;
    sit_file_place *place;
    sit_table_file *older;

    /* Reads change what follows, so it is kept off the line that cached probes share. */
    char gap_before[64];
    _Atomic(uint32_t) users; /* the reads under way, and one more until it is retired */
    _Atomic(bool) idle;      /* the last of them has gone, and closed the descriptor */
    char gap_after[64];
};

void sit_open_files_init(sit_open_files *all);
/* Closes every file that has been in the place. */
void sit_file_place_clear(sit_file_place *place);

static inline sit_table_file *sit_file_in(const sit_file_place *place) {
    return atomic_load_explicit(&place->open, memory_order_acquire);
}

/* Takes `table` over, and gives the place's file, which is another if a thread was quicker. NULL
 * without memory. */
sit_table_file *sit_file_publish(sit_open_files *all, sit_file_place *place, sit_table *table);
/* Does nothing the second time. */
void sit_file_retire(sit_table_file *file);

/* Whatever touches the table's file on disk goes between these. The first fails if the file has
 * been retired and closed. */
bool sit_file_begin_read(sit_table_file *file);
void sit_file_end_read(sit_table_file *file);

/* Retires a file that has been replaced. One that is lost goes on answering from its descriptor,
 * unless it has `failed`. */
void sit_file_check(sit_table_file *file, bool failed);

#endif
