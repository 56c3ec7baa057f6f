#include "gen/jobs/share.h"

#include "gen/solve/waiting.h"
#include "tables/file/part_writer.h"
#include "tables/file/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SHARE_MARK ".share-"

static sit_status out_of_memory(sit_error *error) {
    return sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

/* ---- Which parts ---- */

typedef struct {
    uint64_t family;
    size_t number;
} member;

static int compare_members(const void *first, const void *second) {
    uint64_t a = ((const member *)first)->family;
    uint64_t b = ((const member *)second)->family;
    return (a > b) - (a < b);
}

sit_status sit_share_list(sit_material material, sit_share share, sit_part_share *listed,
                          sit_error *error) {
    size_t count = sit_part_list(material, NULL, 0);
    sit_part *all = calloc(count, sizeof *all);
    member *members = calloc(count, sizeof *members);
    *listed = (sit_part_share){.parts = calloc(count, sizeof *all)};
    bool fits = all && members && listed->parts;
    if (fits) {
        sit_part_list(material, all, count);
        for (size_t i = 0; i < count; i++)
            members[i] = (member){sit_part_family(&all[i]), i};
        qsort(members, count, sizeof *members, compare_members);
    }
    for (size_t i = 0; fits && i < count; i++) {
        listed->families += !i || members[i].family != members[i - 1].family;
        if (!share.count ||
            (listed->families - 1) % (size_t)share.count + 1 == (size_t)share.number)
            listed->parts[listed->count++] = all[members[i].number];
    }
    free(all);
    free(members);
    return fits ? SIT_OK : out_of_memory(error);
}

/* ---- Copying parts. Their checksums hold in any file with the same seed. ---- */

typedef const sit_part_entry *entry_pointer;

static int compare_offsets(const void *first, const void *second) {
    uint64_t a = (*(const entry_pointer *)first)->offset;
    uint64_t b = (*(const entry_pointer *)second)->offset;
    return (a > b) - (a < b);
}

static sit_status copy_part(const sit_part_file *from, const sit_part_entry *entry,
                            sit_buffer *bytes, sit_part_writer *writer, sit_error *error) {
    enum { PIECE_BYTES = 1 << 22 };
    uint64_t end = entry->offset + entry->head_bytes + entry->block_bytes;
    sit_status status = SIT_OK;
    for (uint64_t at = entry->offset; at < end && status == SIT_OK; at += PIECE_BYTES) {
        size_t size = end - at < PIECE_BYTES ? (size_t)(end - at) : PIECE_BYTES;
        bytes->size = 0;
        if (!sit_buffer_room(bytes, size))
            return out_of_memory(error);
        bytes->size = size;
        status = sit_part_file_read(from, at, bytes->data, size, error);
        if (status == SIT_OK)
            status = sit_part_writer_put(writer, bytes, error);
    }
    return status;
}

static sit_status copy_batch(const sit_part_file *from, const entry_pointer *entries, size_t count,
                             sit_part_writer *writer, sit_error *error) {
    sit_buffer list = {0};
    sit_buffer bytes = {0};
    for (size_t i = 0; i < count; i++)
        sit_put_entry(entries[i], &list);
    sit_status status = sit_part_writer_begin(writer, &list, error);
    for (size_t i = 0; i < count && status == SIT_OK; i++)
        status = copy_part(from, entries[i], &bytes, writer, error);
    if (status == SIT_OK)
        status = sit_part_writer_end(writer, &list, error);
    free(list.data);
    free(bytes.data);
    return status;
}

static sit_status copy_new_parts(const sit_part_file *from, const sit_part_file *to,
                                 sit_part_writer *writer, sit_error *error) {
    entry_pointer *entries =
        (entry_pointer *)calloc(from->directory.parts + 1, sizeof(entry_pointer));
    if (!entries)
        return out_of_memory(error);
    size_t count = 0;
    size_t cursor = 0;
    while ((entries[count] = sit_part_directory_next(&from->directory, &cursor))) {
        sit_part part = sit_part_of_entry(entries[count], from->material);
        count += !sit_part_directory_find(&to->directory, &part);
    }
    qsort((void *)entries, count, sizeof(entry_pointer), compare_offsets);
    sit_status status = count ? copy_batch(from, entries, count, writer, error) : SIT_OK;
    free((void *)entries);
    return status == SIT_OK ? sit_part_writer_commit(writer, true, error) : status;
}

static sit_status append_file(const sit_generate_options *options, const sit_part_file *from,
                              sit_error *error) {
    const sit_rules *rules = options->rules;
    sit_table *whole = NULL;
    sit_status status =
        sit_table_open_in(options->dir, rules, from->material, from->metric, &whole, error);
    sit_table_close(whole);
    if (status != SIT_MISSING)
        return status;
    char path[SIT_PATH_BYTES];
    sit_part_writer *writer = NULL;
    sit_part_file *to = NULL;
    status = sit_table_path(options->dir, rules, from->material, from->metric, path, error);
    if (status == SIT_OK)
        status = sit_part_writer_open(path, rules, from->material, from->metric, &from->styles,
                                      &writer, &to, error);
    if (status == SIT_OK && to->seed == from->seed)
        status = copy_new_parts(from, to, writer, error);
    sit_part_writer_close(writer);
    sit_part_file_close(to, NULL);
    return status;
}

static sit_status gather_file(const sit_generate_options *options, const sit_work *share,
                              sit_metric metric, sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_part_file *from = NULL;
    sit_status status =
        sit_table_path(share->dir, share->rules, share->material, metric, path, error);
    if (status == SIT_OK)
        status = sit_part_file_open(path, share->rules, share->material, metric, &from, error);
    if (status == SIT_OK)
        status = sit_part_file_catch_up(from, error);
    if (status == SIT_OK)
        status = sit_part_file_hold(from, error);
    if (status == SIT_OK)
        status = append_file(options, from, error);
    else if (status == SIT_MISSING || status == SIT_CORRUPT)
        status = SIT_OK;
    sit_part_file_close(from, NULL);
    if (status == SIT_OK)
        unlink(path);
    return status;
}

/* ---- Folders ---- */

/* The caller holds the share's lock. Results go first, since distances need them. */
static sit_status gather_files(const sit_generate_options *options, const sit_work *share,
                               sit_error *error) {
    sit_lock lock;
    sit_status status = sit_wait_for_lock(options, share->material, &lock, error);
    if (status != SIT_OK)
        return status;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        status = gather_file(options, share, metric, error);
    sit_lock_release(&lock);
    sit_work_remove(share, SIT_ALL_METRICS);
    return status;
}

static sit_status gather_folder(const sit_generate_options *options, sit_material material,
                                const char *dir, sit_error *error) {
    if (access(dir, F_OK) != 0)
        return SIT_OK;
    sit_generate_options apart = *options;
    apart.dir = dir;
    sit_lock lock;
    sit_status status = sit_wait_for_lock(&apart, material, &lock, error);
    if (status != SIT_OK)
        return status;
    status = gather_files(options, &(sit_work){dir, options->rules, material}, error);
    sit_lock_release(&lock);
    *strrchr(lock.path, '/') = '\0';
    rmdir(lock.path);
    rmdir(dir);
    return status;
}

/* The path of a share's folder, up to its numbers. */
static sit_status name_shares(const sit_generate_options *options, sit_material material,
                              char path[SIT_PATH_BYTES], sit_error *error) {
    enum { ROOM_BYTES = 64 };
    sit_status status =
        sit_table_path(options->dir, options->rules, material, SIT_WDL, path, error);
    if (status == SIT_OK && strlen(path) > SIT_PATH_BYTES - ROOM_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "the directory's path is too long");
    if (status == SIT_OK)
        memcpy(strrchr(path, '.'), SHARE_MARK, sizeof SHARE_MARK);
    return status;
}

sit_status sit_share_dir(const sit_generate_options *options, sit_material material,
                         char dir[SIT_PATH_BYTES], sit_error *error) {
    sit_status status = name_shares(options, material, dir, error);
    size_t length = status == SIT_OK ? strlen(dir) : 0;
    snprintf(dir + length, SIT_PATH_BYTES - length, "%d-of-%d", options->share.number,
             options->share.count);
    return status;
}

typedef struct {
    const sit_generate_options *options;
    sit_material material;
    const char *folder, *prefix;
    sit_status status;
    sit_error *error;
} gathering;

static bool gather_if_share(void *context, const char *name) {
    gathering *self = context;
    char dir[SIT_PATH_BYTES];
    if (strncmp(name, self->prefix, strlen(self->prefix)) == 0 &&
        snprintf(dir, sizeof dir, "%s/%s", self->folder, name) < SIT_PATH_BYTES)
        self->status = gather_folder(self->options, self->material, dir, self->error);
    return self->status == SIT_OK;
}

sit_status sit_shares_gather(const sit_generate_options *options, sit_material material,
                             sit_error *error) {
    char path[SIT_PATH_BYTES];
    sit_status status = options->share.count ? sit_share_dir(options, material, path, error)
                                             : name_shares(options, material, path, error);
    if (status != SIT_OK || options->share.count)
        return status == SIT_OK ? gather_folder(options, material, path, error) : status;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    gathering self = {options, material, path, slash + 1, SIT_OK, error};
    (void)sit_os_list(path, gather_if_share, &self, NULL);
    return self.status;
}
