#include "gen/store/checkpoint.h"

#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    /* Raise this whenever what is saved changes its meaning, or the tables their bytes. */
    CHECKPOINT_VERSION = 2,
    DEFAULT_MILLISECONDS = 8 * 60 * 1000
};

/* The file is the region's extents, the contents, and this. */
typedef struct {
    uint64_t contents_bytes;
    uint64_t checksum;
} trailer;

struct sit_checkpoint {
    sit_spill file;
    char new_path[SIT_WORK_PATH_BYTES];
    bool exists;
    int64_t saved_milliseconds;
    /* What was loaded. The readers are on `contents`. */
    uint8_t *contents;
    sit_pass_step step;
    sit_reader state;
    sit_reader extents;
};

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The checksum's seed is all that the contents depend on. */
static uint64_t checksum(const sit_pass *pass, const uint8_t *contents, size_t bytes) {
    struct {
        uint64_t settings[4];
        sit_material material;
        uint8_t rules[SIT_RULES_PACKED_BYTES];
    } identity;
    memset(&identity, 0, sizeof identity);
    const uint64_t settings[] = {CHECKPOINT_VERSION, sizeof(sit_segment), pass->metric,
                                 pass->options->smallest};
    memcpy(identity.settings, settings, sizeof settings);
    identity.material = pass->material;
    sit_rules_pack(pass->options->rules, identity.rules);
    return XXH3_64bits_withSeed(contents, bytes, XXH3_64bits(&identity, sizeof identity));
}

static size_t journal_count(const sit_pass *pass) { return 4 * (size_t)pass->frame->layout.chunks; }

static void put_journals(const sit_pass *pass, const sit_journals *journals, sit_buffer *out) {
    sit_put_number(out, journals->spill->bytes);
    for (size_t i = 0; i < journal_count(pass); i++) {
        const sit_journal *journal = &journals->of[0][0][i];
        sit_put_number(out, (uint64_t)journal->longest_plies);
        sit_put_number(out, journal->segment_count);
        sit_put_bytes(out, journal->segments, journal->segment_count * sizeof(sit_segment));
    }
}

/* False if memory is short. */
static bool get_journals(const sit_pass *pass, const sit_journals *journals, sit_reader *in) {
    journals->spill->bytes = sit_get_number(in, UINT64_MAX);
    for (size_t i = 0; i < journal_count(pass); i++) {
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
    }
    return true;
}

static sit_status load(const sit_pass *pass, sit_checkpoint *checkpoint, sit_error *error) {
    int file = checkpoint->file.file = open(checkpoint->file.path, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    trailer last;
    if (file < 0 && errno != ENOENT)
        return sit_fail(error, SIT_SYSTEM, "cannot read %s: %s", checkpoint->file.path,
                        strerror(errno));
    if (file < 0 || fstat(file, &facts) != 0 || (uint64_t)facts.st_size < sizeof last)
        return SIT_OK;
    uint64_t end = (uint64_t)facts.st_size - sizeof last;
    if (!sit_disk_read(file, end, &last, sizeof last) || last.contents_bytes > end)
        return SIT_OK;
    uint8_t *contents = checkpoint->contents = malloc(last.contents_bytes + 1);
    if (!contents)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (!sit_disk_read(file, end - last.contents_bytes, contents, last.contents_bytes) ||
        checksum(pass, contents, last.contents_bytes) != last.checksum)
        return SIT_OK;

    checkpoint->exists = true;
    sit_reader in = {contents, contents + last.contents_bytes, false};
    checkpoint->step = (sit_pass_step)sit_get_number(&in, SIT_EMITTING);
    checkpoint->state = sit_get_span(&in);
    checkpoint->extents = sit_get_span(&in);
    uint64_t *counts = (uint64_t *)&pass->scratch[0]->counts;
    for (size_t i = 0; i < sizeof(sit_counts) / sizeof *counts; i++)
        counts[i] = sit_get_number(&in, UINT64_MAX);
    return get_journals(pass, &pass->exits, &in) && get_journals(pass, &pass->solved, &in)
               ? SIT_OK
               : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

sit_status sit_checkpoint_open(sit_pass *pass, sit_error *error) {
    sit_checkpoint *checkpoint = pass->checkpoint = calloc(1, sizeof *checkpoint);
    if (!checkpoint)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_spill_init(&checkpoint->file);
    checkpoint->saved_milliseconds = milliseconds();
    char *const paths[] = {[SIT_CHECKPOINT_FILE] = checkpoint->file.path,
                           [SIT_NEW_CHECKPOINT_FILE] = checkpoint->new_path,
                           [SIT_EXITS_FILE] = pass->exits.spill->path,
                           [SIT_SOLVED_FILE] = pass->solved.spill->path};
    sit_status status = SIT_OK;
    for (sit_work_file file = 0; file <= SIT_SOLVED_FILE && status == SIT_OK; file++)
        status =
            sit_work_path(pass->options, pass->material, pass->metric, file, paths[file], error);
    if (status == SIT_OK)
        status = load(pass, checkpoint, error);
    /* The work files are about to be written over, and a checkpoint must not outlive them. */
    if (status == SIT_OK && !checkpoint->exists)
        unlink(checkpoint->file.path);
    return status;
}

void sit_checkpoint_close(sit_pass *pass) {
    sit_checkpoint *checkpoint = pass->checkpoint;
    if (!checkpoint)
        return;
    if (checkpoint->file.damaged || pass->exits.spill->damaged || pass->solved.spill->damaged)
        sit_work_remove(pass->options, pass->material);
    sit_spill_close(&checkpoint->file);
    free(checkpoint->contents);
    free(checkpoint);
}

sit_pass_step sit_checkpoint_step(const sit_pass *pass) { return pass->checkpoint->step; }

sit_reader sit_checkpoint_state(const sit_pass *pass, sit_pass_step step) {
    return step == pass->checkpoint->step ? pass->checkpoint->state : (sit_reader){0};
}

bool sit_checkpoint_due(const sit_pass *pass) {
    int interval = pass->options->checkpoint_milliseconds;
    return milliseconds() - pass->checkpoint->saved_milliseconds >=
           (interval ? interval : DEFAULT_MILLISECONDS);
}

typedef struct {
    const sit_pass *pass;
    const sit_region *region;
    sit_spill *file;
    sit_extent *extents; /* one of no words stands for zeros */
} transfer;

static uint32_t extent_count(const sit_region *region) {
    size_t words = region ? region->bytes / sizeof(uint64_t) : 0;
    return (uint32_t)((words + SIT_EXTENT_WORDS - 1) / SIT_EXTENT_WORDS);
}

static sit_status restore_extent(void *context, int worker, uint32_t item, sit_error *error) {
    const transfer *job = context;
    sit_spill_io *io = &job->pass->scratch[worker]->io;
    sit_extent extent;
    memcpy(&extent, job->pass->checkpoint->extents.at + item * sizeof extent, sizeof extent);
    if (extent.words && sit_spill_read(job->file, io, extent))
        memcpy((uint64_t *)job->region->data + (size_t)item * SIT_EXTENT_WORDS, io->words,
               extent.words * sizeof(uint64_t));
    return sit_spill_status(io, error);
}

sit_status sit_checkpoint_restore(const sit_pass *pass, const sit_region *region,
                                  sit_error *error) {
    transfer job = {pass, region, &pass->checkpoint->file, NULL};
    return sit_pool_run(pass->pool, extent_count(region), restore_extent, &job, error);
}

static sit_status save_extent(void *context, int worker, uint32_t item, sit_error *error) {
    const transfer *job = context;
    sit_spill_io *io = &job->pass->scratch[worker]->io;
    size_t first = (size_t)item * SIT_EXTENT_WORDS;
    const uint64_t *words = (const uint64_t *)job->region->data + first;
    size_t count = job->region->bytes / sizeof *words - first;
    count = count < SIT_EXTENT_WORDS ? count : SIT_EXTENT_WORDS;
    /* Restoring zeros would make memory resident that the solve may never touch. */
    if (words[0] || memcmp(words, words + 1, (count - 1) * sizeof *words) != 0)
        sit_spill_write(job->file, io, words, count, &job->extents[item]);
    return sit_spill_status(io, error);
}

static sit_status spill_journal(void *context, int worker, uint32_t item, sit_error *error) {
    const sit_pass *pass = ((const transfer *)context)->pass;
    sit_spill_io *io = &pass->scratch[worker]->io;
    sit_journals_spill(pass, &pass->exits, &pass->exits.of[0][0][item], io);
    sit_journals_spill(pass, &pass->solved, &pass->solved.of[0][0][item], io);
    return sit_spill_status(io, error);
}

static sit_status publish(const transfer *job, sit_pass_step step, const sit_buffer *state,
                          sit_error *error) {
    const sit_pass *pass = job->pass;
    sit_spill_io *io = &pass->scratch[0]->io;
    if (!sit_spill_sync(pass->exits.spill, io) || !sit_spill_sync(pass->solved.spill, io) ||
        !sit_spill_sync(job->file, io))
        return sit_spill_status(io, error);
    sit_buffer out = {.failed = state->failed};
    sit_put_number(&out, step);
    sit_put_span(&out, state->data, state->size);
    sit_put_span(&out, job->extents, extent_count(job->region) * sizeof(sit_extent));
    const uint64_t *counts = (const uint64_t *)sit_pass_gather_counts(pass);
    for (size_t i = 0; i < sizeof(sit_counts) / sizeof *counts; i++)
        sit_put_number(&out, counts[i]);
    put_journals(pass, &pass->exits, &out);
    put_journals(pass, &pass->solved, &out);
    trailer last = {out.size, checksum(pass, out.data, out.size)};
    sit_put_bytes(&out, &last, sizeof last);
    sit_status status = SIT_OK;
    if (out.failed)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    else if (!sit_disk_write(job->file->file, job->file->bytes, out.data, out.size) ||
             !sit_disk_publish(job->file->file, job->file->path, pass->checkpoint->file.path))
        status =
            sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", job->file->path, strerror(errno));
    free(out.data);
    return status;
}

sit_status sit_checkpoint_save(const sit_pass *pass, sit_pass_step step, const sit_buffer *state,
                               const sit_region *region, sit_error *error) {
    sit_checkpoint *checkpoint = pass->checkpoint;
    /* What was loaded has been used by now, and an open file would keep its disk. */
    if (checkpoint->file.file >= 0)
        close(checkpoint->file.file);
    checkpoint->file.file = -1;
    sit_spill file;
    sit_spill_init(&file);
    memcpy(file.path, checkpoint->new_path, sizeof file.path);
    unlink(file.path);
    transfer job = {pass, region, &file, calloc(extent_count(region) + 1, sizeof(sit_extent))};
    sit_status status = job.extents ? sit_pool_run(pass->pool, (uint32_t)journal_count(pass),
                                                   spill_journal, &job, error)
                                    : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (status == SIT_OK)
        status = sit_pool_run(pass->pool, extent_count(region), save_extent, &job, error);
    if (status == SIT_OK)
        status = publish(&job, step, state, error);
    if (status != SIT_OK)
        unlink(file.path);
    free(job.extents);
    sit_spill_close(&file);
    checkpoint->exists = true;
    checkpoint->saved_milliseconds = milliseconds();
    return status;
}

sit_status sit_checkpoint_end_solving(const sit_pass *pass, sit_error *error) {
    sit_status status = pass->checkpoint->exists
                            ? sit_checkpoint_save(pass, SIT_EMITTING, &(sit_buffer){0}, NULL, error)
                            : SIT_OK;
    if (status == SIT_OK && pass->exits.spill->file >= 0 &&
        ftruncate(pass->exits.spill->file, 0) != 0)
        return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", pass->exits.spill->path,
                        strerror(errno));
    return status;
}
