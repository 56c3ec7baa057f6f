#include "gen/store/spill.h"

#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

void sit_spill_init(sit_spill *spill) {
    *spill = (sit_spill){.file = -1};
    pthread_mutex_init(&spill->lock, NULL);
}

void sit_spill_close(sit_spill *spill) {
    if (spill->file >= 0)
        close(spill->file);
    pthread_mutex_destroy(&spill->lock);
}

sit_status sit_spill_open_nameless(sit_spill *spill, const char *path, sit_error *error) {
    snprintf(spill->path, sizeof spill->path, "%s", path);
    spill->file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (spill->file < 0)
        return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return SIT_OK;
}

sit_status sit_spill_status(const sit_spill_io *io, sit_error *error) {
    if (io->error.status != SIT_OK && error)
        *error = io->error;
    return io->error.status;
}

static bool refused(const sit_spill *spill, sit_spill_io *io, const char *verb) {
    sit_fail(&io->error, SIT_SYSTEM, "cannot %s %s: %s", verb, spill->path, strerror(errno));
    return false;
}

/* Opens the file if need be, and sets aside `bytes` at its end. */
static bool reserve(sit_spill *spill, sit_spill_io *io, size_t bytes, uint64_t *offset) {
    pthread_mutex_lock(&spill->lock);
    if (spill->file < 0)
        spill->file = open(spill->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    bool opened = spill->file >= 0 || refused(spill, io, "write");
    *offset = spill->bytes;
    spill->bytes += bytes;
    pthread_mutex_unlock(&spill->lock);
    return opened;
}

bool sit_spill_damaged(const sit_spill *spill, sit_spill_io *io) {
    io->damaged = true;
    sit_fail(&io->error, SIT_SYSTEM, "the work file %s does not give back what was written to it",
             spill->path);
    return false;
}

bool sit_spill_write_at(const sit_spill *spill, sit_spill_io *io, uint64_t offset,
                        const void *bytes, size_t count) {
    return io->error.status == SIT_OK &&
           (sit_disk_write(spill->file, offset, bytes, count) || refused(spill, io, "write"));
}

bool sit_spill_read_at(const sit_spill *spill, sit_spill_io *io, uint64_t offset, void *bytes,
                       size_t count) {
    if (io->error.status != SIT_OK)
        return false;
    if (sit_disk_read(spill->file, offset, bytes, count))
        return true;
    io->damaged = errno == EIO;
    return errno ? refused(spill, io, "read") : sit_spill_damaged(spill, io);
}

bool sit_spill_write(sit_spill *spill, sit_spill_io *io, const uint64_t *words, size_t count,
                     sit_extent *extent) {
    if (io->error.status != SIT_OK)
        return false;
    size_t size = io->kernels->squeeze(words, count, io->stored);
    *extent = (sit_extent){0, (uint32_t)size, (uint32_t)count, XXH3_64bits(io->stored, size)};
    return reserve(spill, io, size, &extent->offset) &&
           sit_spill_write_at(spill, io, extent->offset, io->stored, size);
}

bool sit_spill_read_into(sit_spill *spill, sit_spill_io *io, sit_extent extent, uint64_t *words) {
    uint64_t end = 0;
    if (io->error.status != SIT_OK || !reserve(spill, io, 0, &end) ||
        !sit_spill_read_at(spill, io, extent.offset, io->stored, extent.stored_bytes))
        return false;
    if (XXH3_64bits(io->stored, extent.stored_bytes) != extent.checksum)
        return sit_spill_damaged(spill, io);
    io->kernels->unsqueeze(io->stored, extent.words, words);
    return true;
}

bool sit_spill_read(sit_spill *spill, sit_spill_io *io, sit_extent extent) {
    if (io->error.status == SIT_OK && io->holding == spill && io->holding_offset == extent.offset)
        return true;
    io->holding = sit_spill_read_into(spill, io, extent, io->words) ? spill : NULL;
    io->holding_offset = extent.offset;
    return io->holding != NULL;
}

void sit_spill_expect(sit_spill *spill, sit_spill_io *io, sit_extent extent) {
    uint64_t end = 0;
    if (reserve(spill, io, 0, &end))
        posix_fadvise(spill->file, (off_t)extent.offset, extent.stored_bytes, POSIX_FADV_WILLNEED);
}

bool sit_spill_sync(sit_spill *spill, sit_spill_io *io) {
    uint64_t end = 0;
    return reserve(spill, io, 0, &end) && (fsync(spill->file) == 0 || refused(spill, io, "write"));
}

bool sit_spill_discard(sit_spill *spill, sit_spill_io *io) {
    return spill->file < 0 || ftruncate(spill->file, 0) == 0 || refused(spill, io, "write");
}
