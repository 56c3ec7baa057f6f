/* What a solve knows between two sweeps, beside its journals.
 *
 * Only the open positions have bitmaps, and any of their chunks may be on disk. The latest losses
 * are a span of the solved journal, and of the latest wins a summary is enough. Summaries are
 * always in memory: for each slice, at least its rows that are not empty. */
#ifndef SIT_GEN_SOLVE_BITMAPS_H
#define SIT_GEN_SOLVE_BITMAPS_H

#include "gen/store/chunk_store.h"
#include "gen/store/journal.h"

/* What the last sweeps found in a chunk. */
typedef struct {
    sit_span lost[2]; /* for even and odd plies */
    bool won;
} sit_latest;

typedef struct {
    uint32_t chunks, slices;
    /* By outcome: the winner's legal positions that are not yet won, and the loser's that are not
     * yet lost and that no exit saves any longer. The winner's come first, so are the last to leave
     * memory: every loss is checked against the chunks round it there. */
    sit_chunk_store open;
    sit_chunk_store summaries; /* one chunk, which holds the rest */
    uint64_t *open_rows[2], *won_rows;
    sit_latest *latest;
} sit_bitmaps;

/* The store of open positions, with as many chunks resident as let all the bitmaps keep within
 * `bytes`. That may be none, but the tiny bitmaps of three men are always resident. */
sit_store_shape sit_bitmaps_shape(const sit_layout *layout, uint64_t bytes);
uint64_t sit_bitmaps_bytes(const sit_layout *layout, sit_store_shape open);

/* Close them even if this fails. */
sit_status sit_bitmaps_open(sit_bitmaps *bitmaps, const sit_layout *layout, sit_store_shape open,
                            const char *path, sit_error *error);
void sit_bitmaps_close(sit_bitmaps *bitmaps);

/* A chunk's number in the store of open positions. */
static inline uint32_t sit_open_chunk(const sit_bitmaps *bitmaps, sit_outcome outcome,
                                      uint32_t chunk) {
    return outcome * bitmaps->chunks + chunk;
}

#endif
