#include "gen/parts/as_table/by_kings.h"

#include "gen/machine/region.h"
#include "tables/os/disk.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

/* A thread holds 64 MiB of scores, and a piece has 16 KiB. */
enum { STRETCH_GROUPS = 128, STRETCH_SLICES = STRETCH_GROUPS * SIT_RUN_GROUP_SLICES };
enum { MOST_PIECE_BYTES = ZSTD_COMPRESSBOUND(STRETCH_SLICES * sizeof(sit_score)) };

/* One side's. */
typedef struct {
    uint32_t *starts; /* of each place's piece, and the end of the last; NULL if all are draws */
    uint8_t *bytes;   /* NULL if they are in the file */
    uint64_t offset;
} stretch;

typedef struct {
    ZSTD_DCtx *decompressor;
    uint8_t piece[MOST_PIECE_BYTES];
    /* Only while sorting. */
    ZSTD_CCtx *compressor;
    sit_group_reader *reader;
    sit_region scores; /* by place, and then by slice */
    sit_buffer pieces;
} worker_state;

struct sit_by_kings {
    const sit_grouped_parts *ending;
    size_t stretches;
    stretch *stretch; /* white's and then black's, for each */
    int threads;
    worker_state *workers;
    size_t first_in_hand; /* of the stretches that are being sorted */

    pthread_mutex_t lock; /* guards the rest while sorting */
    uint64_t memory_bytes_left, file_bytes;
    int file;
    char path[SIT_WORK_PATH_BYTES + 8];
};

static sit_status out_of_memory(sit_error *error) {
    return sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status fail_file(const sit_by_kings *self, const char *verb, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "cannot %s the work file %s: %s", verb, self->path,
                    errno ? strerror(errno) : "it is damaged");
}

static size_t slices_of(const sit_by_kings *self, size_t number) {
    size_t left = self->ending->groups - number * STRETCH_GROUPS;
    return SIT_RUN_GROUP_SLICES * (left < STRETCH_GROUPS ? left : STRETCH_GROUPS);
}

static bool open_file(sit_by_kings *self) {
    snprintf(self->path, sizeof self->path, "%s.XXXXXX", self->ending->work_path);
    return (self->file = mkstemp(self->path)) >= 0 && unlink(self->path) == 0;
}

static sit_status keep_pieces(sit_by_kings *self, stretch *own, const sit_buffer *pieces,
                              sit_error *error) {
    pthread_mutex_lock(&self->lock);
    bool fits = pieces->size <= self->memory_bytes_left;
    own->offset = self->file_bytes;
    if (fits)
        self->memory_bytes_left -= pieces->size;
    else
        self->file_bytes += pieces->size;
    sit_status status =
        fits || self->file >= 0 || open_file(self) ? SIT_OK : fail_file(self, "write", error);
    pthread_mutex_unlock(&self->lock);
    if (status != SIT_OK)
        return status;
    if (!fits)
        return sit_disk_write(self->file, own->offset, pieces->data, pieces->size)
                   ? SIT_OK
                   : fail_file(self, "write", error);
    if (!(own->bytes = malloc(pieces->size)))
        return out_of_memory(error);
    memcpy(own->bytes, pieces->data, pieces->size);
    return SIT_OK;
}

static bool are_draws(const sit_score *scores, size_t count) {
    return *scores == SIT_SCORE_DRAW && !memcmp(scores, scores + 1, (count - 1) * sizeof *scores);
}

static sit_status compress_stretch(sit_by_kings *self, worker_state *own, size_t slices,
                                   stretch *made, sit_error *error) {
    if (!(made->starts = calloc(SIT_SLICE_POSITIONS + 1, sizeof *made->starts)))
        return out_of_memory(error);
    own->pieces.size = 0;
    for (int place = 0; place < SIT_SLICE_POSITIONS; place++) {
        const sit_score *scores = (const sit_score *)own->scores.data + (size_t)place * slices;
        sit_bitboard near = sit_attacks(SIT_BLACK, SIT_KING, place / 64, 0) | sit_bit(place / 64);
        if (!(near & sit_bit(place % 64)) && !are_draws(scores, slices)) {
            size_t size = ZSTD_compress2(own->compressor, own->piece, sizeof own->piece, scores,
                                         slices * sizeof *scores);
            if (ZSTD_isError(size))
                return out_of_memory(error);
            sit_put_bytes(&own->pieces, own->piece, size);
        }
        made->starts[place + 1] = (uint32_t)own->pieces.size;
    }
    if (own->pieces.failed)
        return out_of_memory(error);
    return own->pieces.size ? keep_pieces(self, made, &own->pieces, error) : SIT_OK;
}

/* `to` has rows of `slices` scores, one for each place. */
static void transpose_group(const sit_kernels *kernels, const sit_score *group, size_t slices,
                            sit_score *to) {
    size_t from_at[64];
    size_t to_at[64];
    for (size_t i = 0; i < 64; i++) {
        from_at[i] = i * SIT_SLICE_POSITIONS;
        to_at[i] = i * slices;
    }
    for (size_t place = 0; place < SIT_SLICE_POSITIONS; place += 64)
        kernels->transpose(group + place, from_at, to + place * slices, to_at);
}

static sit_status start_worker(const sit_by_kings *self, worker_state *own, sit_error *error) {
    if (!(own->reader = sit_group_reader_new(self->ending)) ||
        !(own->compressor = ZSTD_createCCtx()))
        return out_of_memory(error);
    ZSTD_CCtx_setParameter(own->compressor, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(own->compressor, ZSTD_c_checksumFlag, 1);
    return sit_region_new(&own->scores,
                          slices_of(self, 0) * SIT_SLICE_POSITIONS * sizeof(sit_score), error);
}

static sit_status sort_stretch(void *context, int worker, uint32_t item, sit_error *error) {
    sit_by_kings *self = context;
    worker_state *own = &self->workers[worker];
    item += 2 * (uint32_t)self->first_in_hand;
    size_t slices = slices_of(self, item / 2);
    sit_status status = own->reader ? SIT_OK : start_worker(self, own, error);
    bool has_any = false;
    for (size_t at = 0; at < slices && status == SIT_OK; at += SIT_RUN_GROUP_SLICES) {
        const sit_score *group = NULL;
        status = sit_group_read(own->reader, item % 2,
                                (size_t)item / 2 * STRETCH_GROUPS + at / SIT_RUN_GROUP_SLICES,
                                &group, error);
        if (status != SIT_OK || !group)
            continue;
        if (!has_any)
            sit_fill_with_draws(own->scores.data, slices * SIT_SLICE_POSITIONS);
        has_any = true;
        transpose_group(self->ending->kernels, group, slices, (sit_score *)own->scores.data + at);
    }
    return status == SIT_OK && has_any
               ? compress_stretch(self, own, slices, &self->stretch[item], error)
               : status;
}

/* A few at a time, since the sides that the files leave out must be in memory. */
static sit_status sort_stretches(sit_by_kings *self, sit_pool *pool, sit_error *error) {
    size_t most = self->ending->restorer ? 2 * (size_t)self->threads : self->stretches;
    sit_status status = SIT_OK;
    for (size_t first = 0; first < self->stretches && status == SIT_OK; first += most) {
        size_t count = self->stretches - first < most ? self->stretches - first : most;
        self->first_in_hand = first;
        status = sit_grouped_parts_prepare(self->ending, first * STRETCH_GROUPS,
                                           (first + count) * STRETCH_GROUPS, error);
        if (status == SIT_OK)
            status = sit_pool_run(pool, (uint32_t)(2 * count), sort_stretch, self, error);
    }
    return status;
}

sit_status sit_by_kings_open(const sit_grouped_parts *ending, sit_pool *pool, uint64_t memory_bytes,
                             sit_by_kings **sorted, sit_error *error) {
    sit_by_kings *self = *sorted = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    *self = (sit_by_kings){.ending = ending, .memory_bytes_left = memory_bytes, .file = -1};
    pthread_mutex_init(&self->lock, NULL);
    size_t stretches = (ending->groups + STRETCH_GROUPS - 1) / STRETCH_GROUPS;
    self->stretch = calloc(2 * stretches, sizeof *self->stretch);
    self->workers = calloc((size_t)sit_pool_threads(pool), sizeof *self->workers);
    if (!self->stretch || !self->workers)
        return out_of_memory(error);
    self->stretches = stretches;
    self->threads = sit_pool_threads(pool);
    sit_status status = sort_stretches(self, pool, error);
    for (worker_state *own = self->workers; own < self->workers + self->threads; own++) {
        ZSTD_freeCCtx(own->compressor);
        sit_group_reader_free(own->reader);
        sit_region_free(&own->scores);
        free(own->pieces.data);
        if (status == SIT_OK && !(own->decompressor = ZSTD_createDCtx()))
            status = out_of_memory(error);
    }
    return status;
}

void sit_by_kings_close(sit_by_kings *sorted) {
    if (!sorted)
        return;
    for (size_t i = 0; i < 2 * sorted->stretches; i++) {
        free(sorted->stretch[i].starts);
        free(sorted->stretch[i].bytes);
    }
    for (int i = 0; i < sorted->threads; i++)
        ZSTD_freeDCtx(sorted->workers[i].decompressor);
    if (sorted->file >= 0)
        close(sorted->file);
    pthread_mutex_destroy(&sorted->lock);
    free(sorted->stretch);
    free(sorted->workers);
    free(sorted);
}

sit_status sit_by_kings_read(const sit_by_kings *sorted, int worker, sit_color side, uint32_t place,
                             sit_score *scores, sit_error *error) {
    worker_state *own = &sorted->workers[worker];
    for (size_t number = 0; number < sorted->stretches; number++) {
        const stretch *from = &sorted->stretch[2 * number + side];
        sit_score *to = scores + number * STRETCH_SLICES;
        size_t slices = slices_of(sorted, number);
        size_t start = from->starts ? from->starts[place] : 0;
        size_t size = from->starts ? from->starts[place + 1] - start : 0;
        if (!size) {
            sit_fill_with_draws(to, slices);
            continue;
        }
        if (!from->bytes && !sit_disk_read(sorted->file, from->offset + start, own->piece, size))
            return fail_file(sorted, "read", error);
        if (ZSTD_decompressDCtx(own->decompressor, to, slices * sizeof *to,
                                from->bytes ? from->bytes + start : own->piece,
                                size) != slices * sizeof *to) {
            errno = 0;
            return fail_file(sorted, "read", error);
        }
    }
    return SIT_OK;
}
