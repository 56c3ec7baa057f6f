/* What lies behind gen/verify/part_values.h. A page is the slices that are decoded at once. */
#ifndef SIT_GEN_VERIFY_PART_PAGES_H
#define SIT_GEN_VERIFY_PART_PAGES_H

#include "gen/verify/part_values.h"
#include "probe/set.h"
#include "tables/file/part_stock.h"

#include <pthread.h>

enum { PAGE_POSITIONS = SIT_PAGE_SLICES * SIT_SLICE_POSITIONS };

/* Each is NULL until it is held, and `draws` if it has nothing else. */
typedef struct {
    _Atomic(void *) scores[SIT_PAGE_SLICES];
    _Atomic(void *) lists; /* starts and then items */
    _Atomic(uint32_t) bytes, used_at;
} page;

struct sit_part_source {
    sit_part_source *next;
    sit_part_entry *home; /* which keeps it */
    uint32_t used_at;     /* by the number of trims */
    int metric;
    sit_part_index index;
    bool probed, whole; /* a whole table has it */
    bool has_delays;    /* whether its ending can have any */
    sit_stored_part stored;
    uint64_t own_bytes;
    size_t page_positions;
    uint32_t side_pages;
    _Atomic(page *) pages[]; /* white's, then black's; NULL unless it is held */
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
    sit_slice_restorer *restore;
    void *restore_context;
    page_reader *readers; /* by worker */
    uint32_t trims;
    _Atomic(uint64_t) held_bytes;
    sit_slice_scores draws;

    pthread_mutex_t lock; /* guards the rest */
    sit_part_stock stock;
    known_ending *endings;
    sit_part_source *sources;
    /* Slices that were let go, each of which starts with the next. Fresh memory costs more than
     * filling it does. */
    void *spare;
};

/* From malloc(). NULL if memory is short. */
sit_slice_scores *sit_take_slice(sit_part_values *values);

static inline sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

#endif
