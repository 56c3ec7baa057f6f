/* A chunk's journals of wins and losses, sorted by slice. Going through them in that order keeps a
 * slice in the processor's nearest cache, where the order of plies would roam over the chunk. */
#ifndef SIT_GEN_STORE_BY_SLICE_H
#define SIT_GEN_STORE_BY_SLICE_H

#include "gen/machine/region.h"
#include "gen/store/journal.h"

/* One thread's, and zeros at first. */
typedef struct {
    sit_region room; /* release with sit_region_free() */
    /* The records of a slice and an outcome are those from first[2 * slice + outcome] up to the
     * next, the latest first. They last until the next sort, or a change in the journals. */
    const sit_record **records;
    size_t *first;
} sit_by_slice;

/* False on a failure, which is left in `io`. */
bool sit_sort_by_slice(sit_by_slice *sorted, const sit_journals *journals, sit_spill_io *io,
                       sit_color side, uint32_t chunk, uint32_t slices);

#endif
