#include "gen/store/spill.h"

#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

void sit_spill_io_release(sit_spill_io *io) {
    ZSTD_freeCCtx(io->compressor);
    ZSTD_freeDCtx(io->decompressor);
}

void sit_spill_init(sit_spill *spill) {
    *spill = (sit_spill){.file = -1};
    pthread_mutex_init(&spill->lock, NULL);
}

void sit_spill_close(sit_spill *spill) {
    if (spill->file >= 0)
        close(spill->file);
    pthread_mutex_destroy(&spill->lock);
}

static int open_nameless(const char *path) {
    /* The folder may be shared, so it never writes through what is there. */
    unlink(path);
    int file = sit_disk_open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file >= 0)
        unlink(path);
    return file;
}

sit_status sit_spill_open_nameless(sit_spill *spill, const char *path, sit_error *error) {
    snprintf(spill->path, sizeof spill->path, "%s", path);
    spill->file = open_nameless(path);
    return spill->file >= 0
               ? SIT_OK
               : sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

sit_status sit_spill_status(const sit_spill_io *io, sit_error *error) {
    if (io->error.status != SIT_OK && error)
        *error = io->error;
    return io->error.status;
}

typedef struct {
    sit_spill_io *const *io;
    sit_io_task *task;
    void *context;
} shared_io;

static sit_status run_io_task(void *context, int worker, uint32_t section, sit_error *error) {
    const shared_io *job = context;
    job->task(job->context, job->io[worker], section);
    return sit_spill_status(job->io[worker], error);
}

bool sit_spill_share(sit_spill_io *io, uint32_t sections, sit_io_task *task, void *context) {
    if (io->team.pool)
        sit_pool_share(io->team.pool, io->team.worker, sections, run_io_task,
                       &(shared_io){io->team.io, task, context}, &io->error);
    else
        for (uint32_t section = 0; section < sections && io->error.status == SIT_OK; section++)
            task(context, io, section);
    return io->error.status == SIT_OK;
}

static bool refused(const sit_spill *spill, sit_spill_io *io, const char *verb) {
    sit_fail(&io->error, SIT_SYSTEM, "cannot %s %s: %s", verb, spill->path, strerror(errno));
    return false;
}

/* Opens the file if need be, and sets aside `bytes` at its end. */
static bool reserve(sit_spill *spill, sit_spill_io *io, size_t bytes, uint64_t *offset) {
    pthread_mutex_lock(&spill->lock);
    if (spill->file < 0)
        spill->file = spill->is_nameless ? open_nameless(spill->path)
                                         : sit_disk_open(spill->path, O_RDWR | O_CREAT, 0666);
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

/* A frame for the masks of squeezed words and one for their bytes, since the two are unlike.
 * Returns their size, or 0 if they are no smaller. Neither has many repeats, so little time goes on
 * those. */
static size_t compress(sit_spill_io *io, size_t masks, size_t size) {
    if (!io->compressor && (io->compressor = ZSTD_createCCtx())) {
        ZSTD_CCtx_setParameter(io->compressor, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(io->compressor, ZSTD_c_minMatch, 7);
        ZSTD_CCtx_setParameter(io->compressor, ZSTD_c_hashLog, 6);
    }
    if (!io->compressor)
        return 0;
    size_t first = ZSTD_compress2(io->compressor, io->frames, size, io->squeezed, masks);
    if (ZSTD_isError(first))
        return 0;
    size_t second = ZSTD_compress2(io->compressor, io->frames + first, size - first,
                                   io->squeezed + masks, size - masks);
    return ZSTD_isError(second) ? 0 : first + second;
}

bool sit_spill_write(sit_spill *spill, sit_spill_io *io, const uint64_t *words, size_t count,
                     sit_extent *extent) {
    /* A smaller extent would gain little, and may be read at many plies. */
    enum { LEAST_ZSTD_BYTES = 16384 };
    if (io->error.status != SIT_OK)
        return false;
    size_t size = io->kernels->squeeze(words, count, io->squeezed);
    size_t smaller = spill->uses_zstd && size >= LEAST_ZSTD_BYTES ? compress(io, count, size) : 0;
    const uint8_t *stored = smaller ? io->frames : io->squeezed;
    size = smaller ? smaller : size;
    *extent =
        (sit_extent){0, (uint32_t)size, (uint16_t)count, smaller != 0, XXH3_64bits(stored, size)};
    return reserve(spill, io, size, &extent->offset) &&
           sit_spill_write_at(spill, io, extent->offset, stored, size);
}

static bool decompress(sit_spill_io *io, size_t size) {
    if (!io->decompressor)
        io->decompressor = ZSTD_createDCtx();
    /* The frames have passed their checksum, so only memory can be wanting. */
    if (io->decompressor &&
        !ZSTD_isError(ZSTD_decompressDCtx(io->decompressor, io->squeezed, sizeof io->squeezed,
                                          io->frames, size)))
        return true;
    sit_fail(&io->error, SIT_NO_MEMORY, "out of memory");
    return false;
}

bool sit_spill_read_into(sit_spill *spill, sit_spill_io *io, sit_extent extent, uint64_t *words) {
    uint64_t end = 0;
    uint8_t *stored = extent.by_zstd ? io->frames : io->squeezed;
    if (io->error.status != SIT_OK || !reserve(spill, io, 0, &end) ||
        !sit_spill_read_at(spill, io, extent.offset, stored, extent.stored_bytes))
        return false;
    if (XXH3_64bits(stored, extent.stored_bytes) != extent.checksum)
        return sit_spill_damaged(spill, io);
    if (extent.by_zstd && !decompress(io, extent.stored_bytes))
        return false;
    io->kernels->unsqueeze(io->squeezed, extent.words, words);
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
