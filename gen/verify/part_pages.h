/* What lies behind gen/verify/part_values.h. A page is the slices that are decoded at once. */
#ifndef SIT_GEN_VERIFY_PART_PAGES_H
#define SIT_GEN_VERIFY_PART_PAGES_H

#include "gen/verify/part_values.h"
#include "probe/set.h"
#include "tables/file/part_stock.h"

#include <pthread.h>

enum {
    PAGE_POSITIONS = SIT_PAGE_SLICES * SIT_SLICE_POSITIONS,
    /* A row may be read from a king's step before a slice to one after it. The margins also keep
     * the same place of each slice in a different set of the processor's cache. */
    SLICE_MARGIN = 48,
    SLICE_SCORES = SIT_SLICE_POSITIONS + 2 * SLICE_MARGIN
};

typedef struct {
    /* Scores; or starts and then items, for lists. NULL unless it is held. */
    _Atomic(void *) data;
    uint32_t bytes; /* 0 for `draws`, which stands for no lists too */
    _Atomic(uint32_t) used_at;
} page;

struct sit_part_source {
    sit_part_source *next;
    sit_part_entry *home; /* which keeps it */
    uint32_t used_at;     /* by the number of trims */
    int metric;
    sit_part part;
    bool probed;
    bool has_delays; /* whether its ending can have any */
    sit_stored_part stored;
    uint64_t own_bytes;
    size_t page_positions, score_bytes; /* of each page */
    uint32_t side_pages;
    page pages[]; /* white's, then black's */
};

/* The sources of one ending. */
typedef struct known_ending {
    struct known_ending *next;
    const sit_stocked_ending *stocked;
    sit_part_directory sources[SIT_WORKED_OUT + 1];
} known_ending;

typedef struct {
    sit_decoder *decoder;
    sit_score stored[PAGE_POSITIONS];
    sit_chunk_delays delays;
} page_reader;

struct sit_part_values {
    const sit_verify_options *options;
    sit_set *set;
    page_reader *readers; /* by worker */
    uint32_t trims;
    _Atomic(uint64_t) held_bytes;
    sit_shared_score draws[SIT_SLICE_POSITIONS]; /* every slice of a page that has nothing else */

    pthread_mutex_t lock; /* guards the rest */
    sit_part_stock stock;
    known_ending *endings;
    sit_part_source *sources;
};

static inline sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

#endif
