#include "gen/parts/score_room.h"

#include "tables/os/disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void sit_score_room_open(sit_score_room *room, const sit_kernels *kernels, sit_page_store *pages,
                         uint64_t memory_bytes) {
    int64_t bytes = memory_bytes < INT64_MAX ? (int64_t)memory_bytes : INT64_MAX;
    *room = (sit_score_room){.kernels = kernels, .pages = pages, .free_bytes = bytes};
    pthread_mutex_init(&room->lock, NULL);
    sit_spill_init(&room->file);
}

void sit_score_room_close(sit_score_room *room) {
    for (size_t i = 0; i < sizeof room->vacant / sizeof *room->vacant; i++)
        free(room->vacant[i].data);
    sit_spill_close(&room->file);
    pthread_mutex_destroy(&room->lock);
}

sit_status sit_score_room_status(sit_score_room *room, sit_error *error) {
    if (room->failure.status != SIT_OK && error)
        *error = room->failure;
    return room->failure.status;
}

static size_t lines_of(const sit_kept_bytes *kept) {
    return ((size_t)kept->count + SIT_ROOM_LINE_BYTES - 1) / SIT_ROOM_LINE_BYTES;
}

static sit_status put_in_file(sit_score_room *room, const void *bytes, sit_kept_bytes *kept,
                              sit_error *error) {
    sit_spill *file = &room->file;
    sit_buffer *vacant = &room->vacant[lines_of(kept)];
    pthread_mutex_lock(&room->lock);
    sit_status status =
        file->file < 0 ? sit_spill_open_nameless(file, room->work_path, error) : SIT_OK;
    kept->offset = file->bytes;
    if (vacant->size)
        memcpy(&kept->offset, vacant->data + (vacant->size -= sizeof kept->offset),
               sizeof kept->offset);
    else
        file->bytes += lines_of(kept) * SIT_ROOM_LINE_BYTES;
    pthread_mutex_unlock(&room->lock);
    kept->in_file = true;
    kept->checksum = (uint32_t)XXH3_64bits(bytes, kept->count);
    if (status == SIT_OK && !sit_disk_write(file->file, kept->offset, bytes, kept->count))
        return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", file->path, strerror(errno));
    return status;
}

/* Bytes are copied by memmove(), which unlike memcpy() gcc leaves to the library. Its own code for
 * a size with a known bound is several times slower. */

static bool add_page(sit_score_room *room, sit_page_chain *chain) {
    sit_page *page = sit_page_store_lend(room->pages);
    if (!page)
        return false;
    room->free_bytes -= (int64_t)sizeof *page;
    *(chain->last ? &chain->last->next : &chain->first) = page;
    *chain = (sit_page_chain){chain->first, page, chain->pages + 1, 0, chain->file_bytes};
    return true;
}

sit_status sit_room_put(sit_score_room *room, sit_page_chain *chain, const void *bytes,
                        size_t count, sit_kept_bytes *kept, sit_error *error) {
    *kept = (sit_kept_bytes){.count = (uint16_t)count};
    if (room->free_bytes <= 0) {
        chain->file_bytes += count;
        return put_in_file(room, bytes, kept, error);
    }
    /* What lies on one page is read without a copy, which is worth a small gap. */
    size_t gap = SIT_PAGE_BYTES - chain->last_bytes;
    if (count > gap && gap < SIT_PAGE_BYTES / 4)
        chain->last_bytes = SIT_PAGE_BYTES;
    for (size_t done = 0, piece = 0; done < count; done += piece) {
        if ((!chain->last || chain->last_bytes == SIT_PAGE_BYTES) && !add_page(room, chain))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        if (!done) {
            kept->page = chain->last;
            kept->first_byte = chain->last_bytes;
        }
        piece = SIT_PAGE_BYTES - chain->last_bytes;
        piece = piece < count - done ? piece : count - done;
        memmove(sit_page_bytes(chain->last) + chain->last_bytes, (const char *)bytes + done, piece);
        chain->last_bytes += (uint32_t)piece;
    }
    return SIT_OK;
}

static bool get_from_file(sit_score_room *room, const sit_kept_bytes *kept,
                          uint8_t all[SIT_MAX_KEPT_BYTES]) {
    const sit_spill *file = &room->file;
    bool is_read = sit_disk_read(file->file, kept->offset, all, kept->count);
    if (is_read && (uint32_t)XXH3_64bits(all, kept->count) == kept->checksum)
        return true;
    bool damaged = is_read || !errno || errno == EIO;
    const char *cause =
        !is_read && errno ? strerror(errno) : "it does not give back what was written to it";
    pthread_mutex_lock(&room->lock);
    room->damaged |= damaged;
    sit_fail(&room->failure, SIT_SYSTEM, "cannot read the work file %s: %s", file->path, cause);
    pthread_mutex_unlock(&room->lock);
    return false;
}

const uint8_t *sit_room_get(sit_score_room *room, const sit_kept_bytes *kept,
                            uint8_t spare[SIT_MAX_KEPT_BYTES]) {
    if (kept->in_file)
        return get_from_file(room, kept, spare) ? spare : NULL;
    const sit_page *page = kept->page;
    if (kept->first_byte + kept->count <= SIT_PAGE_BYTES)
        return sit_page_bytes(page) + kept->first_byte;
    for (size_t done = 0, at = kept->first_byte, piece = 0; done < kept->count;
         done += piece, at = 0, page = page->next) {
        piece = SIT_PAGE_BYTES - at < kept->count - done ? SIT_PAGE_BYTES - at : kept->count - done;
        memmove(spare + done, sit_page_bytes(page) + at, piece);
    }
    return spare;
}

void sit_room_forget(sit_score_room *room, const sit_kept_bytes *kept) {
    if (!kept->in_file)
        return;
    pthread_mutex_lock(&room->lock);
    sit_put_bytes(&room->vacant[lines_of(kept)], &kept->offset, sizeof kept->offset);
    pthread_mutex_unlock(&room->lock);
}

void sit_room_release(sit_score_room *room, sit_page_chain *chain) {
    if (chain->pages) {
        sit_page_store_take_back(room->pages, chain->first, chain->last);
        room->free_bytes += (int64_t)(chain->pages * sizeof(sit_page));
    }
    *chain = (sit_page_chain){0};
}
