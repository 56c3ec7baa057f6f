#include "gen/store/checkpoint.h"

#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

/* The file is the stores' extents, the contents, and this. */
typedef struct {
    uint64_t contents_bytes;
    uint64_t size_checksum; /* so that a damaged size never asks for memory */
    uint64_t checksum;
} trailer;

struct sit_checkpoint {
    sit_checkpoint_options options;
    uint64_t seed; /* of the checksums: all that the contents depend on */
    sit_spill file;
    char new_path[SIT_WORK_PATH_BYTES];
    bool exists;
    int64_t saved_milliseconds;
    /* What was loaded. The readers are on `contents`. */
    uint8_t *contents;
    sit_reader state;
    sit_reader extents;
};

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Hashes the code and constants of the first object, which is the program itself. */
static int hash_program(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    uint64_t *hash = context;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && (part->p_flags & (PF_R | PF_W)) == PF_R)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers. */
            *hash = XXH3_64bits_withSeed((const void *)(object->dlpi_addr + part->p_vaddr),
                                         part->p_filesz, *hash);
    }
    return 1;
}

static uint64_t seed_of(const sit_checkpoint_options *options) {
    uint8_t rules[SIT_RULES_PACKED_BYTES] = {0};
    sit_rules_pack(options->work.rules, rules);
    const uint64_t settings[] = {ZSTD_versionNumber(), options->metric, options->settings};
    uint64_t seed = XXH3_64bits(settings, sizeof settings);
    seed = XXH3_64bits_withSeed(rules, sizeof rules, seed);
    seed = XXH3_64bits_withSeed(&options->work.material, sizeof options->work.material, seed);
    dl_iterate_phdr(hash_program, &seed);
    return seed;
}

static uint64_t checksum(const sit_checkpoint *checkpoint, const void *bytes, size_t count) {
    return XXH3_64bits_withSeed(bytes, count, checkpoint->seed);
}

static void put_journals(const sit_journals *journals, sit_buffer *out) {
    sit_put_number(out, journals->spill->bytes);
    for (size_t i = 0; i < journals->count; i++) {
        const sit_journal *journal = &journals->of[0][0][i];
        sit_put_number(out, (uint64_t)journal->longest_plies);
        sit_put_number(out, journal->segment_count);
        sit_put_bytes(out, journal->segments, journal->segment_count * sizeof(sit_segment));
    }
}

/* False if memory is short. */
static bool get_journals(const sit_journals *journals, sit_reader *in) {
    journals->spill->bytes = sit_get_number(in, UINT64_MAX);
    for (size_t i = 0; i < journals->count; i++) {
        sit_journal *journal = &journals->of[0][0][i];
        journal->longest_plies = (int)sit_get_number(in, SIT_MAX_PLIES);
        size_t count = sit_get_number(in, UINT32_MAX);
        const uint8_t *segments = sit_get_bytes(in, count * sizeof(sit_segment));
        if (!count || !segments)
            continue;
        if (!(journal->segments = malloc(count * sizeof(sit_segment))))
            return false;
        memcpy(journal->segments, segments, count * sizeof(sit_segment));
        journal->segment_count = count;
        while (count--)
            journal->spilled_words = journal->words += journal->segments[count].extent.words;
    }
    return true;
}

static sit_status load(sit_checkpoint *checkpoint, sit_error *error) {
    int file = checkpoint->file.file = sit_disk_open(checkpoint->file.path, O_RDONLY, 0);
    struct stat facts;
    trailer last;
    if (file < 0 && errno != ENOENT)
        return sit_fail(error, SIT_SYSTEM, "cannot read %s: %s", checkpoint->file.path,
                        strerror(errno));
    if (file < 0 || fstat(file, &facts) != 0 || (uint64_t)facts.st_size < sizeof last)
        return SIT_OK;
    uint64_t end = (uint64_t)facts.st_size - sizeof last;
    if (!sit_disk_read(file, end, &last, sizeof last) || last.contents_bytes > end ||
        checksum(checkpoint, &last.contents_bytes, sizeof last.contents_bytes) !=
            last.size_checksum)
        return SIT_OK;
    uint8_t *contents = checkpoint->contents = malloc(last.contents_bytes + 1);
    if (!contents)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (!sit_disk_read(file, end - last.contents_bytes, contents, last.contents_bytes) ||
        checksum(checkpoint, contents, last.contents_bytes) != last.checksum)
        return SIT_OK;

    checkpoint->exists = true;
    sit_reader in = {contents, contents + last.contents_bytes, false};
    checkpoint->state = sit_get_span(&in);
    checkpoint->extents = sit_get_span(&in);
    return get_journals(checkpoint->options.exits, &in) &&
                   get_journals(checkpoint->options.solved, &in)
               ? SIT_OK
               : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

sit_status sit_checkpoint_open(const sit_checkpoint_options *options, sit_checkpoint **checkpoint,
                               sit_error *error) {
    sit_checkpoint *made = *checkpoint = calloc(1, sizeof *made);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->options = *options;
    made->seed = seed_of(options);
    sit_spill_init(&made->file);
    made->saved_milliseconds = milliseconds();
    char *const paths[] = {[SIT_CHECKPOINT_FILE] = made->file.path,
                           [SIT_NEW_CHECKPOINT_FILE] = made->new_path,
                           [SIT_EXITS_FILE] = options->exits->spill->path,
                           [SIT_SOLVED_FILE] = options->solved->spill->path};
    sit_status status = SIT_OK;
    for (sit_work_file file = 0; file <= SIT_SOLVED_FILE && status == SIT_OK; file++)
        status = sit_work_path(&options->work, options->metric, file, paths[file], error);
    if (status == SIT_OK)
        status = load(made, error);
    /* The work files are about to be written over, and a checkpoint must not outlive them. */
    if (status == SIT_OK && !made->exists)
        sit_work_remove(&options->work, 1U << options->metric);
    return status;
}

void sit_checkpoint_close(sit_checkpoint *checkpoint) {
    if (!checkpoint)
        return;
    sit_spill_close(&checkpoint->file);
    free(checkpoint->contents);
    free(checkpoint);
}

bool sit_checkpoint_exists(const sit_checkpoint *checkpoint) { return checkpoint->exists; }

bool sit_checkpoint_damaged(const sit_checkpoint *checkpoint) {
    bool damaged = false;
    for (int worker = 0; worker < sit_pool_threads(checkpoint->options.pool); worker++)
        damaged |= checkpoint->options.io[worker]->damaged;
    return damaged;
}

sit_reader sit_checkpoint_state(const sit_checkpoint *checkpoint) { return checkpoint->state; }

bool sit_checkpoint_due(const sit_checkpoint *checkpoint) {
    int interval = checkpoint->options.interval_milliseconds;
    return milliseconds() - checkpoint->saved_milliseconds >=
           (interval ? interval : SIT_CHECKPOINT_MILLISECONDS);
}

typedef struct {
    const sit_checkpoint *checkpoint;
    sit_chunk_store *const *stores;
    sit_spill *file;
    sit_extent *extents; /* one of no words stands for zeros */
} transfer;

static uint32_t chunk_extents(const sit_chunk_store *store) {
    return (uint32_t)((store->shape.chunk_words + SIT_EXTENT_WORDS - 1) / SIT_EXTENT_WORDS);
}

static uint32_t extent_count(sit_chunk_store *const *stores) {
    uint32_t count = 0;
    for (; stores && *stores; stores++)
        count += (*stores)->shape.chunks * chunk_extents(*stores);
    return count;
}

/* The store that an extent belongs to, and its place there. */
static sit_chunk_store *find_extent(sit_chunk_store *const *stores, uint32_t item,
                                    sit_strips *part) {
    for (; item >= (*stores)->shape.chunks * chunk_extents(*stores); stores++)
        item -= (*stores)->shape.chunks * chunk_extents(*stores);
    part->chunk = item / chunk_extents(*stores);
    part->first_word = (size_t)(item % chunk_extents(*stores)) * SIT_EXTENT_WORDS;
    size_t left = (*stores)->shape.chunk_words - part->first_word;
    part->words = left < SIT_EXTENT_WORDS ? left : SIT_EXTENT_WORDS;
    return *stores;
}

static sit_status restore_extent(void *context, int worker, uint32_t item, sit_error *error) {
    const transfer *job = context;
    sit_spill_io *io = job->checkpoint->options.io[worker];
    sit_extent extent;
    memcpy(&extent, job->checkpoint->extents.at + item * sizeof extent, sizeof extent);
    sit_strips part;
    sit_chunk_store *store = find_extent(job->stores, item, &part);
    if (extent.words && sit_spill_read(job->file, io, extent))
        sit_chunk_store_write(store, io, part, io->words);
    return sit_spill_status(io, error);
}

sit_status sit_checkpoint_restore(sit_checkpoint *checkpoint, sit_chunk_store *const *stores,
                                  sit_error *error) {
    transfer job = {checkpoint, stores, &checkpoint->file, NULL};
    return sit_pool_run(checkpoint->options.pool, extent_count(stores), restore_extent, &job,
                        error);
}

static sit_status save_extent(void *context, int worker, uint32_t item, sit_error *error) {
    const transfer *job = context;
    sit_spill_io *io = job->checkpoint->options.io[worker];
    sit_strips part;
    sit_chunk_store *store = find_extent(job->stores, item, &part);
    io->holding = NULL;
    sit_chunk_store_read(store, io, part, io->words);
    if (io->words[0] || memcmp(io->words, io->words + 1, (part.words - 1) * sizeof *io->words) != 0)
        sit_spill_write(job->file, io, io->words, part.words, &job->extents[item]);
    return sit_spill_status(io, error);
}

static sit_status spill_journal(void *context, int worker, uint32_t item, sit_error *error) {
    const sit_checkpoint_options *options = &((const transfer *)context)->checkpoint->options;
    const sit_journals *both[] = {options->exits, options->solved};
    for (int i = 0; i < 2; i++)
        sit_journal_spill(&both[i]->of[0][0][item], both[i]->pages, both[i]->spill,
                          options->io[worker], both[i]->by_ply);
    return sit_spill_status(options->io[worker], error);
}

static sit_status publish(const transfer *job, const sit_buffer *state, sit_error *error) {
    const sit_checkpoint *checkpoint = job->checkpoint;
    const sit_checkpoint_options *options = &checkpoint->options;
    sit_spill_io *io = options->io[0];
    if (!sit_spill_sync(options->exits->spill, io) || !sit_spill_sync(options->solved->spill, io) ||
        !sit_spill_sync(job->file, io))
        return sit_spill_status(io, error);
    sit_buffer out = {.failed = state->failed};
    sit_put_span(&out, state->data, state->size);
    sit_put_span(&out, job->extents, extent_count(job->stores) * sizeof(sit_extent));
    put_journals(options->exits, &out);
    put_journals(options->solved, &out);
    trailer last = {.contents_bytes = out.size,
                    .checksum = checksum(checkpoint, out.data, out.size)};
    last.size_checksum = checksum(checkpoint, &last.contents_bytes, sizeof last.contents_bytes);
    sit_put_bytes(&out, &last, sizeof last);
    sit_status status = SIT_OK;
    if (out.failed)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    else if (!sit_disk_write(job->file->file, job->file->bytes, out.data, out.size) ||
             !sit_disk_publish(job->file->file, job->file->path, checkpoint->file.path))
        status =
            sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", job->file->path, strerror(errno));
    free(out.data);
    return status;
}

sit_status sit_checkpoint_save(sit_checkpoint *checkpoint, const sit_buffer *state,
                               sit_chunk_store *const *stores, sit_error *error) {
    sit_pool *pool = checkpoint->options.pool;
    /* What was loaded has been used by now, and an open file would keep its disk. */
    if (checkpoint->file.file >= 0)
        close(checkpoint->file.file);
    checkpoint->file.file = -1;
    sit_spill file;
    sit_spill_init(&file);
    memcpy(file.path, checkpoint->new_path, sizeof file.path);
    unlink(file.path);
    transfer job = {checkpoint, stores, &file,
                    calloc(extent_count(stores) + 1, sizeof(sit_extent))};
    sit_status status = job.extents ? sit_pool_run(pool, (uint32_t)checkpoint->options.exits->count,
                                                   spill_journal, &job, error)
                                    : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        status = sit_pool_run(pool, extent_count(stores), save_extent, &job, error);
    if (status == SIT_OK)
        status = publish(&job, state, error);
    if (status != SIT_OK)
        unlink(file.path);
    free(job.extents);
    sit_spill_close(&file);
    checkpoint->exists = true;
    checkpoint->saved_milliseconds = milliseconds();
    return status;
}
