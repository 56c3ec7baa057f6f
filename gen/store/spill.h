/* A work file that takes compressed extents from any thread, and gives them back checked. */
#ifndef SIT_GEN_STORE_SPILL_H
#define SIT_GEN_STORE_SPILL_H

#include "gen/kernels/kernels.h"
#include "gen/machine/pool.h"
#include "gen/store/work_files.h"

#include <pthread.h>

enum { SIT_EXTENT_WORDS = 32768 };

typedef struct {
    uint64_t offset;
    uint32_t stored_bytes;
    uint16_t words;
    uint16_t by_zstd; /* as well as squeezed */
    uint64_t checksum;
} sit_extent;

typedef struct {
    pthread_mutex_t lock; /* guards the next two */
    int file;             /* -1 until it is needed */
    uint64_t bytes;
    bool is_nameless; /* once it is needed, as by sit_spill_open_nameless() */
    bool uses_zstd;   /* after squeezing, for a third less disk in several times the time */
    char path[SIT_WORK_PATH_BYTES];
} sit_spill;

/* One thread's working memory, which starts as zeros but for `kernels` and `team`. Its first
 * failure stays in `error`, and it does no more. */
typedef struct sit_spill_io {
    sit_error error;
    bool damaged; /* the failure is that a file has not given back what it was given */
    const sit_kernels *kernels;
    /* Zeros, or the threads that may help it. */
    struct {
        sit_pool *pool;
        struct sit_spill_io *const *io; /* by worker */
        int worker;                     /* its own number */
    } team;
    const sit_spill *holding; /* where `words` was last read from, or NULL */
    uint64_t holding_offset;
    uint64_t words[SIT_EXTENT_WORDS];
    uint8_t squeezed[SIT_EXTENT_WORDS * 9];
    uint8_t frames[SIT_EXTENT_WORDS * 9];
    struct ZSTD_CCtx_s *compressor; /* both made when first needed */
    struct ZSTD_DCtx_s *decompressor;
} sit_spill_io;

void sit_spill_io_release(sit_spill_io *io);

/* The caller then fills in the path and `uses_zstd`, and `bytes` to go on with an old file. */
void sit_spill_init(sit_spill *spill);
void sit_spill_close(sit_spill *spill);
/* Makes the file at once and takes its name away, so that it goes with the process. */
sit_status sit_spill_open_nameless(sit_spill *spill, const char *path, sit_error *error);

/* The io's failure, if any. */
sit_status sit_spill_status(const sit_spill_io *io, sit_error *error);

/* Leaves any failure in `io`. */
typedef void sit_io_task(void *context, sit_spill_io *io, uint32_t section);
/* As sit_pool_share(), with the io's team, each of whom uses its own. A failure of any is left in
 * this one, and gives false. */
bool sit_spill_share(sit_spill_io *io, uint32_t sections, sit_io_task *task, void *context);

/* `count` is at most SIT_EXTENT_WORDS. These return false on failure. */
bool sit_spill_write(sit_spill *spill, sit_spill_io *io, const uint64_t *words, size_t count,
                     sit_extent *extent);
bool sit_spill_read_into(sit_spill *spill, sit_spill_io *io, sit_extent extent, uint64_t *words);
/* Leaves the extent in `io->words`. */
bool sit_spill_read(sit_spill *spill, sit_spill_io *io, sit_extent extent);
/* Plain bytes at a place of the caller's choice, in a file that is open. The caller checks them. */
bool sit_spill_write_at(const sit_spill *spill, sit_spill_io *io, uint64_t offset,
                        const void *bytes, size_t count);
bool sit_spill_read_at(const sit_spill *spill, sit_spill_io *io, uint64_t offset, void *bytes,
                       size_t count);
/* Fails for bytes that are not those written. */
bool sit_spill_damaged(const sit_spill *spill, sit_spill_io *io);
/* Lets the disk start on an extent that will soon be read. */
void sit_spill_expect(sit_spill *spill, sit_spill_io *io, sit_extent extent);
/* Gives back the file's disk. Nothing more may be read from it. */
bool sit_spill_discard(sit_spill *spill, sit_spill_io *io);
/* Opens the file if need be, and waits until what was written is on the disk. */
bool sit_spill_sync(sit_spill *spill, sit_spill_io *io);

#endif
