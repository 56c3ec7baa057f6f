#include "gen/store/chunk_store.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static uint64_t resident_bytes(sit_store_shape shape) {
    return shape.resident_chunks * sit_chunk_stride_words(shape.chunk_words) * sizeof(uint64_t);
}

uint64_t sit_store_disk_bytes(sit_store_shape shape) {
    return (shape.chunks - shape.resident_chunks) * shape.chunk_words * sizeof(uint64_t);
}

static size_t checksum_bytes(sit_store_shape shape) {
    return sit_store_disk_bytes(shape) / shape.strip_words;
}

uint64_t sit_store_memory_bytes(sit_store_shape shape) {
    return resident_bytes(shape) + checksum_bytes(shape);
}

sit_status sit_chunk_store_open(sit_chunk_store *store, sit_store_shape shape, const char *path,
                                sit_error *error) {
    *store = (sit_chunk_store){.shape = shape};
    sit_spill_init(&store->file);
    sit_status status = sit_region_new(&store->resident, resident_bytes(shape), error);
    if (status != SIT_OK || shape.resident_chunks == shape.chunks)
        return status;
    store->checksums = calloc(1, checksum_bytes(shape));
    return store->checksums ? sit_spill_open_nameless(&store->file, path, error)
                            : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

void sit_chunk_store_close(sit_chunk_store *store) {
    if (!store->shape.chunks)
        return;
    sit_region_free(&store->resident);
    sit_spill_close(&store->file);
    free(store->checksums);
}

static uint64_t word_in_file(const sit_chunk_store *store, sit_strips part) {
    return (part.chunk - store->shape.resident_chunks) * store->shape.chunk_words + part.first_word;
}

static uint64_t *checksums_of(const sit_chunk_store *store, sit_strips part) {
    return store->checksums + word_in_file(store, part) / store->shape.strip_words;
}

static uint64_t checksum(const sit_chunk_store *store, const uint64_t *strip) {
    return XXH3_64bits(strip, store->shape.strip_words * sizeof *strip) | 1;
}

void sit_chunk_store_read(const sit_chunk_store *store, sit_spill_io *io, sit_strips part,
                          uint64_t *words) {
    const uint64_t *resident = sit_resident_chunk(store, part.chunk);
    if (resident) {
        memcpy(words, resident + part.first_word, part.words * sizeof *words);
        return;
    }
    size_t strip_words = store->shape.strip_words;
    const uint64_t *checksums = checksums_of(store, part);
    size_t strips = part.words / strip_words;
    for (size_t first = 0, end = 0; first < strips; first = end) {
        while (end < strips && !checksums[end] == !checksums[first])
            end++;
        uint64_t *run = words + first * strip_words;
        size_t bytes = (end - first) * strip_words * sizeof *words;
        uint64_t offset = (word_in_file(store, part) + first * strip_words) * sizeof *words;
        bool sound = checksums[first] && sit_spill_read_at(&store->file, io, offset, run, bytes);
        for (size_t i = first; i < end && sound; i++)
            sound = checksum(store, words + i * strip_words) == checksums[i] ||
                    sit_spill_damaged(&store->file, io);
        if (!sound)
            memset(run, 0, bytes);
    }
}

void sit_chunk_store_write(const sit_chunk_store *store, sit_spill_io *io, sit_strips part,
                           const uint64_t *words) {
    uint64_t *resident = sit_resident_chunk(store, part.chunk);
    if (resident) {
        memcpy(resident + part.first_word, words, part.words * sizeof *words);
        return;
    }
    /* A larger write would be sent on to the disk at once, and these are soon written over. */
    size_t strip_words = store->shape.strip_words;
    uint64_t *checksums = checksums_of(store, part);
    for (size_t at = 0; at < part.words; at += strip_words) {
        *checksums++ = checksum(store, words + at);
        sit_spill_write_at(&store->file, io, (word_in_file(store, part) + at) * sizeof *words,
                           words + at, strip_words * sizeof *words);
    }
}

void sit_chunk_store_forget(const sit_chunk_store *store, uint32_t chunk) {
    memset(checksums_of(store, (sit_strips){.chunk = chunk}), 0,
           store->shape.chunk_words / store->shape.strip_words * sizeof(uint64_t));
}
