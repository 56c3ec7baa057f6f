/* Where the bytes of all the scores in hand lie: on pages, which they share with the journals, and
 * in a nameless work file once those run short.
 *
 * Invariants:
 * - Bytes are put once and never change. One thread at a time adds to a chain.
 * - A place in the file is a whole number of lines. One that is forgotten is used again for as
 * many.
 * - A read that fails leaves the room failed for good. So whoever has built on scores asks for the
 *   room's status before anything goes into a table's file. */
#ifndef SIT_GEN_PARTS_SCORE_ROOM_H
#define SIT_GEN_PARTS_SCORE_ROOM_H

#include "gen/store/page_store.h"
#include "gen/store/spill.h"
#include "tables/codec/bytes.h"

enum { SIT_MAX_KEPT_BYTES = SIT_SLICE_POSITIONS * sizeof(sit_score), SIT_ROOM_LINE_BYTES = 64 };

typedef struct {
    const sit_kernels *kernels;
    sit_page_store *pages;
    /* Where work files are made. It may change while no thread is putting bytes. */
    char work_path[SIT_WORK_PATH_BYTES];

    _Atomic int64_t free_bytes;
    pthread_mutex_t lock; /* guards the rest */
    sit_spill file;       /* open once it has bytes */
    /* By their number of lines, the offsets of the places that are forgotten. */
    sit_buffer vacant[SIT_MAX_KEPT_BYTES / SIT_ROOM_LINE_BYTES + 1];
    sit_error failure;
    bool damaged; /* its file, or that of a reading, has not given back what it was given */
} sit_score_room;

/* The pages must outlive it. */
void sit_score_room_open(sit_score_room *room, const sit_kernels *kernels, sit_page_store *pages,
                         uint64_t memory_bytes);
void sit_score_room_close(sit_score_room *room);
sit_status sit_score_room_status(sit_score_room *room, sit_error *error);

/* Pages that are filled one after another. All zeros is none. */
typedef struct {
    sit_page *first, *last;
    uint32_t pages, last_bytes;
    uint64_t file_bytes; /* what found no page */
} sit_page_chain;

/* Where some bytes were put. */
typedef struct {
    union {
        const sit_page *page;
        uint64_t offset; /* in the file */
    };
    union {
        uint32_t first_byte; /* of the page */
        uint32_t checksum;
    };
    uint16_t count;
    bool in_file;
} sit_kept_bytes;

sit_status sit_room_put(sit_score_room *room, sit_page_chain *chain, const void *bytes,
                        size_t count, sit_kept_bytes *kept, sit_error *error);
/* The kept bytes, where they lie or else copied to `spare`. NULL if the room has failed in that. */
const uint8_t *sit_room_get(sit_score_room *room, const sit_kept_bytes *kept,
                            uint8_t spare[SIT_MAX_KEPT_BYTES]);
/* The first gives up a place in the file, if that is one, and the second a chain's pages. */
void sit_room_forget(sit_score_room *room, const sit_kept_bytes *kept);
void sit_room_release(sit_score_room *room, sit_page_chain *chain);

#endif
