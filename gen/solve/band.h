/* The chunks of a bitmap that are at hand while a tile is swept: the tile's own, and those a king's
 * step away. Whichever are not resident are put together in the leader's scratch, so no bitmap need
 * be wholly in memory. Each is put together once, by the first thread that wants it. A failure is
 * left in that thread's `io`. */
#ifndef SIT_GEN_SOLVE_BAND_H
#define SIT_GEN_SOLVE_BAND_H

#include "gen/solve/bitmaps.h"
#include "gen/solve/pass.h"

/* What the threads on a tile share. */
typedef struct {
    uint64_t *words; /* in the scratch */
    atomic_size_t taken_words;
    /* One more than a chunk's place in `read`, once it is there; else 0. */
    _Atomic uint8_t slot_after[SIT_MAX_CHUNKS];
    sit_chunk_set read[SIT_BAND_CHUNKS];
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t filled;
    int count;
    uint32_t claimed[SIT_BAND_CHUNKS]; /* the chunk of each place */
} sit_band_room;

void sit_band_room_open(sit_band_room *room, const sit_scratch *scratch);
void sit_band_room_close(sit_band_room *room);

/* One thread's hold on it. */
typedef struct {
    const sit_pass *pass;
    sit_bitmaps *bitmaps;
    sit_band_room *room;
    sit_spill_io *io;
    sit_color mover;
} sit_band;

/* Room for a word for each slice of a chunk, once for each chunk of the tile. */
uint64_t *sit_band_take_rows(sit_band *band);

/* The sets that the mover's quiet moves from a chunk lead into. One band gives either the latest
 * losses or the winner's open positions; of the latest wins there are only rows. */
void sit_band_lost(sit_band *band, uint32_t chunk, int parity, sit_surroundings *around);
void sit_band_not_won(sit_band *band, uint32_t chunk, sit_surroundings *around);
void sit_band_won(const sit_band *band, uint32_t chunk, sit_surroundings *around);

/* A chunk of open positions that is to be changed. */
typedef struct {
    uint32_t stored_as;
    uint64_t *words, *rows;
    uint8_t *strips; /* the state of each; NULL if the chunk is resident */
    int strip_shift; /* from a slice to its strip */
} sit_own_chunk;

enum { SIT_STRIP_AWAY, SIT_STRIP_READ, SIT_STRIP_CHANGED };

sit_own_chunk sit_band_own(sit_band *band, sit_outcome outcome, uint32_t chunk);
/* Reads the slices that have any of `rows`, a word for each. */
void sit_band_fetch(const sit_band *band, const sit_own_chunk *own, const uint64_t *rows);
void sit_band_fetch_strip(const sit_band *band, const sit_own_chunk *own, size_t strip);
void sit_band_give_back(const sit_band *band, const sit_own_chunk *own);
/* Makes all of the chunk zeros, to be written, without reading it. */
void sit_band_clear(const sit_band *band, const sit_own_chunk *own);

/* A slice of it, read if need be, which will be written back. */
static inline uint64_t *sit_band_change(const sit_band *band, const sit_own_chunk *own,
                                        uint32_t slice) {
    if (own->strips) {
        size_t strip = slice >> own->strip_shift;
        if (own->strips[strip] == SIT_STRIP_AWAY)
            sit_band_fetch_strip(band, own, strip);
        own->strips[strip] = SIT_STRIP_CHANGED;
    }
    return own->words + 64 * (size_t)slice;
}

#endif
