#include "gen/solve/band.h"

#include <assert.h>
#include <string.h>

static size_t whole_lines(size_t words) { return (words + 7) & ~(size_t)7; }

void sit_band_room_open(sit_band_room *room, const sit_scratch *scratch) {
    *room = (sit_band_room){.words = (uint64_t *)scratch->chunk[0]};
    pthread_mutex_init(&room->lock, NULL);
    pthread_cond_init(&room->filled, NULL);
}

void sit_band_room_close(sit_band_room *room) {
    pthread_cond_destroy(&room->filled);
    pthread_mutex_destroy(&room->lock);
}

static uint64_t *take(sit_band *band, size_t words) {
    return band->room->words + atomic_fetch_add(&band->room->taken_words, whole_lines(words));
}

uint64_t *sit_band_take_rows(sit_band *band) { return take(band, band->bitmaps->slices); }

/* The operator reads a little way past both ends, where no other thread may be writing. */
static uint64_t *take_words(sit_band *band) {
    return take(band, 8 + sit_chunk_stride_words(band->bitmaps->open.shape.chunk_words) + 8) + 8;
}

/* Gives the place of a chunk that the band reads. `*is_new` says that it is the caller's to fill.
 * Whoever fills one waits for no other meanwhile. */
static int slot_of(sit_band_room *room, uint32_t chunk, bool *is_new) {
    int slot = room->slot_after[chunk] - 1;
    if (slot >= 0)
        return slot;
    pthread_mutex_lock(&room->lock);
    for (slot = 0; slot < room->count && room->claimed[slot] != chunk;)
        slot++;
    *is_new = slot == room->count;
    assert(slot < SIT_BAND_CHUNKS);
    if (*is_new)
        room->claimed[room->count++] = chunk;
    while (!*is_new && !room->slot_after[chunk])
        pthread_cond_wait(&room->filled, &room->lock);
    pthread_mutex_unlock(&room->lock);
    return slot;
}

static sit_chunk_set fill_slot(sit_band_room *room, int slot, sit_chunk_set set) {
    room->read[slot] = set;
    pthread_mutex_lock(&room->lock);
    atomic_store_explicit(&room->slot_after[room->claimed[slot]], (uint8_t)(slot + 1),
                          memory_order_release);
    pthread_cond_broadcast(&room->filled);
    pthread_mutex_unlock(&room->lock);
    return set;
}

/* The journal has like men in one order, and a move may lead to any. */
static void add_twins(const sit_pass *pass, const sit_record *record, uint64_t *words,
                      uint64_t *rows) {
    const sit_geometry *geometry = pass->geometry;
    for (int i = 0; i < geometry->twins; i++) {
        sit_twin twin = sit_geometry_twin(geometry, i, record->slice);
        const uint64_t *set = record->set;
        for (uint64_t left = record->rows; left;) {
            size_t row = sit_twin_row(twin, sit_pop(&left));
            if (!rows[row / 64]) /* no rows: this clears the slice, and faster than memset() */
                pass->kernels->unpack(set, 0, false, words + (row & ~(size_t)63));
            rows[row / 64] |= sit_bit(row % 64);
            words[row] |= *set++;
        }
    }
}

static sit_chunk_set lost_in(sit_band *band, uint32_t chunk, int parity) {
    const sit_span *span = &band->bitmaps->latest[chunk].lost[parity];
    if (!span->words)
        return (sit_chunk_set){0};
    bool is_new = false;
    int slot = slot_of(band->room, chunk, &is_new);
    if (!is_new)
        return band->room->read[slot];
    const sit_pass *pass = band->pass;
    uint64_t *words = take_words(band);
    uint64_t *rows = memset(sit_band_take_rows(band), 0, pass->geometry->slices * sizeof *rows);
    sit_cursor cursor =
        sit_span_start(&pass->solved.of[!band->mover][SIT_LOSSES][chunk], pass->solved.spill, span);
    uint64_t left = span->words;
    for (const sit_record *record, *end;
         left && (record = sit_cursor_next_run(&cursor, band->io, &end));)
        for (; record < end && left; record = sit_record_after(record)) {
            pass->kernels->unpack(record->set, record->rows, rows[record->slice] != 0,
                                  words + 64 * (size_t)record->slice);
            rows[record->slice] |= record->rows;
            add_twins(pass, record, words, rows);
            left -= sit_record_words(record);
        }
    return fill_slot(band->room, slot, (sit_chunk_set){words, rows});
}

static sit_chunk_set not_won_in(sit_band *band, uint32_t chunk) {
    sit_bitmaps *bitmaps = band->bitmaps;
    uint32_t stored_as = sit_open_chunk(bitmaps, SIT_WINS, chunk);
    sit_chunk_set set = {sit_resident_chunk(&bitmaps->open, stored_as),
                         bitmaps->open_rows[SIT_WINS] + (size_t)chunk * bitmaps->slices};
    if (set.words)
        return set;
    bool is_new = false;
    int slot = slot_of(band->room, chunk, &is_new);
    if (!is_new)
        return band->room->read[slot];
    uint64_t *words = take_words(band);
    sit_chunk_store_read(&bitmaps->open, band->io, sit_all_strips(&bitmaps->open, stored_as),
                         words);
    return fill_slot(band->room, slot, (sit_chunk_set){words, set.rows});
}

static sit_chunk_set won_in(const sit_bitmaps *bitmaps, uint32_t chunk) {
    const uint64_t *rows = bitmaps->won_rows + (size_t)chunk * bitmaps->slices;
    return (sit_chunk_set){.rows = bitmaps->latest[chunk].won ? rows : NULL};
}

void sit_band_lost(sit_band *band, uint32_t chunk, int parity, sit_surroundings *around) {
    const sit_geometry_chunk *kings = &band->pass->geometry->chunk[chunk];
    around->own = lost_in(band, chunk, parity);
    for (int i = 0; i < kings->king_moves[band->mover]; i++)
        around->after[i] = lost_in(band, kings->after[band->mover][i].chunk, parity);
}

void sit_band_not_won(sit_band *band, uint32_t chunk, sit_surroundings *around) {
    const sit_geometry_chunk *kings = &band->pass->geometry->chunk[chunk];
    around->own = not_won_in(band, chunk);
    for (int i = 0; i < kings->king_moves[band->mover]; i++)
        around->after[i] = not_won_in(band, kings->after[band->mover][i].chunk);
}

void sit_band_won(const sit_band *band, uint32_t chunk, sit_surroundings *around) {
    const sit_geometry_chunk *kings = &band->pass->geometry->chunk[chunk];
    around->own = won_in(band->bitmaps, chunk);
    for (int i = 0; i < kings->king_moves[band->mover]; i++)
        around->after[i] = won_in(band->bitmaps, kings->after[band->mover][i].chunk);
}

static size_t strips_of(const sit_band *band, const sit_own_chunk *own) {
    return band->bitmaps->slices >> own->strip_shift;
}

sit_own_chunk sit_band_own(sit_band *band, sit_outcome outcome, uint32_t chunk) {
    const sit_bitmaps *bitmaps = band->bitmaps;
    sit_own_chunk own = {.stored_as = sit_open_chunk(bitmaps, outcome, chunk),
                         .rows = bitmaps->open_rows[outcome] + (size_t)chunk * bitmaps->slices,
                         .strip_shift = sit_first(bitmaps->open.shape.strip_words / 64)};
    own.words = sit_resident_chunk(&bitmaps->open, own.stored_as);
    if (!own.words) {
        own.words = take_words(band);
        own.strips = memset(sit_band_take_rows(band), SIT_STRIP_AWAY, strips_of(band, &own));
    }
    return own;
}

static sit_strips part_of(const sit_band *band, const sit_own_chunk *own, size_t first,
                          size_t end) {
    size_t strip_words = band->bitmaps->open.shape.strip_words;
    return (sit_strips){own->stored_as, first * strip_words, (end - first) * strip_words};
}

static void read_strips(const sit_band *band, const sit_own_chunk *own, size_t first, size_t end) {
    sit_strips part = part_of(band, own, first, end);
    sit_chunk_store_read(&band->bitmaps->open, band->io, part, own->words + part.first_word);
    memset(own->strips + first, SIT_STRIP_READ, end - first);
}

void sit_band_fetch_strip(const sit_band *band, const sit_own_chunk *own, size_t strip) {
    read_strips(band, own, strip, strip + 1);
}

static bool is_wanted(const sit_own_chunk *own, const uint64_t *rows, size_t strip) {
    uint64_t any = 0;
    for (size_t slice = strip << own->strip_shift; slice >> own->strip_shift == strip; slice++)
        any |= rows[slice];
    return any && own->strips[strip] == SIT_STRIP_AWAY;
}

void sit_band_fetch(const sit_band *band, const sit_own_chunk *own, const uint64_t *rows) {
    size_t strips = own->strips ? strips_of(band, own) : 0;
    for (size_t first = 0, end = 0; first < strips; first = ++end) {
        while (end < strips && is_wanted(own, rows, end))
            end++;
        if (end > first)
            read_strips(band, own, first, end);
    }
}

void sit_band_clear(const sit_band *band, const sit_own_chunk *own) {
    memset(own->rows, 0, band->bitmaps->slices * sizeof *own->rows);
    memset(own->words, 0, band->bitmaps->open.shape.chunk_words * sizeof *own->words);
    if (!own->strips)
        return;
    sit_chunk_store_forget(&band->bitmaps->open, own->stored_as);
    memset(own->strips, SIT_STRIP_READ, strips_of(band, own));
}

void sit_band_give_back(const sit_band *band, const sit_own_chunk *own) {
    for (size_t strip = 0; own->strips && strip < strips_of(band, own); strip++) {
        sit_strips part = part_of(band, own, strip, strip + 1);
        if (own->strips[strip] == SIT_STRIP_CHANGED)
            sit_chunk_store_write(&band->bitmaps->open, band->io, part,
                                  own->words + part.first_word);
    }
}
