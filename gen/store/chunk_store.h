/* Words for each of some chunks, zeros at first. The first chunks are resident in memory, and the
 * rest lie in a nameless work file, from which a thread borrows the strips that it needs. Threads
 * may use a store at once, as long as none reads a chunk that another writes. */
#ifndef SIT_GEN_STORE_CHUNK_STORE_H
#define SIT_GEN_STORE_CHUNK_STORE_H

#include "gen/machine/region.h"
#include "gen/store/spill.h"

typedef struct {
    uint32_t chunks, resident_chunks;
    size_t chunk_words;
    size_t strip_words; /* divides both a chunk and SIT_EXTENT_WORDS */
} sit_store_shape;

typedef struct {
    sit_store_shape shape;
    sit_region resident;
    sit_spill file;
    uint64_t *checksums; /* of each strip in the file; 0 for zeros, which are not read */
} sit_chunk_store;

/* How far apart chunks lie in memory. The gap keeps the same part of neighbouring chunks in
 * different sets of the processor's cache, and may be read. */
static inline size_t sit_chunk_stride_words(size_t chunk_words) {
    return chunk_words + (chunk_words < 4096 ? 0 : 8 * 41);
}

uint64_t sit_store_memory_bytes(sit_store_shape shape);
uint64_t sit_store_disk_bytes(sit_store_shape shape);

/* `path` is used only if some chunks are not resident. Close the store even if this fails. */
sit_status sit_chunk_store_open(sit_chunk_store *store, sit_store_shape shape, const char *path,
                                sit_error *error);
void sit_chunk_store_close(sit_chunk_store *store);

/* NULL if the chunk is in the file. */
static inline uint64_t *sit_resident_chunk(const sit_chunk_store *store, uint32_t chunk) {
    return chunk < store->shape.resident_chunks
               ? (uint64_t *)store->resident.data +
                     chunk * sit_chunk_stride_words(store->shape.chunk_words)
               : NULL;
}

/* Whole strips of one chunk. */
typedef struct {
    uint32_t chunk;
    size_t first_word, words;
} sit_strips;

static inline sit_strips sit_all_strips(const sit_chunk_store *store, uint32_t chunk) {
    return (sit_strips){chunk, 0, store->shape.chunk_words};
}

/* These copy strips of any chunk. A failure is left in `io`, and what was to be read is zeros. */
void sit_chunk_store_read(const sit_chunk_store *store, sit_spill_io *io, sit_strips part,
                          uint64_t *words);
void sit_chunk_store_write(const sit_chunk_store *store, sit_spill_io *io, sit_strips part,
                           const uint64_t *words);
/* Makes zeros of a chunk in the file. */
void sit_chunk_store_forget(const sit_chunk_store *store, uint32_t chunk);

#endif
