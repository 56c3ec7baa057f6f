#include "tables/file/part_writer.h"

#include "tables/file/writer.h"
#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FLUSH_BYTES = 1 << 20 };

struct sit_part_writer {
    sit_part_file *file;
    int descriptor;
    bool is_new;   /* it does not have its name yet */
    bool unsynced; /* the last commit may not be on the disk */
    bool in_doubt; /* a commit has failed, and may or may not count */
    uint64_t committed_end;
    uint64_t flushed_end;
    sit_buffer pending;
    char path[SIT_PATH_BYTES];
    char new_path[SIT_PATH_BYTES + sizeof SIT_UNFINISHED_SUFFIX];
};

static sit_status cannot_write(const sit_part_writer *writer, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", writer->path, strerror(errno));
}

static sit_status write_out(sit_part_writer *writer, const sit_buffer *bytes, sit_error *error) {
    if (bytes->failed)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (!sit_disk_write(writer->descriptor, writer->flushed_end, bytes->data, bytes->size))
        return cannot_write(writer, error);
    writer->flushed_end += bytes->size;
    return SIT_OK;
}

static sit_status flush(sit_part_writer *writer, sit_error *error) {
    sit_status status = write_out(writer, &writer->pending, error);
    writer->pending.size = 0;
    return status;
}

static sit_status start_file(sit_part_writer *writer, const sit_rules *rules, sit_material material,
                             sit_metric metric, const sit_buffer *styles, sit_error *error) {
    writer->descriptor = sit_disk_open(writer->new_path, O_RDWR | O_CREAT | O_TRUNC, 0666);
    if (writer->descriptor < 0)
        return cannot_write(writer, error);
    writer->is_new = true;
    sit_put_empty_file(rules, material, metric, styles, &writer->pending);
    sit_status status = flush(writer, error);
    if (status == SIT_OK)
        status =
            sit_part_file_open(writer->new_path, rules, material, metric, &writer->file, error);
    if (status == SIT_OK)
        status = sit_part_file_hold(writer->file, error);
    /* It reads by its descriptor until it has that name. */
    if (status == SIT_OK)
        writer->file->path[strlen(writer->path)] = '\0';
    return status;
}

static sit_status resume_file(sit_part_writer *writer, const sit_rules *rules,
                              sit_material material, sit_metric metric, sit_error *error) {
    sit_status status =
        sit_part_file_open(writer->path, rules, material, metric, &writer->file, error);
    if (status == SIT_MISSING)
        return sit_fail(error, SIT_BAD_INPUT,
                        "cannot add parts to %s, which is not a file of parts; delete it, or "
                        "generate the whole table",
                        writer->path);
    if (status == SIT_OK)
        status = sit_part_file_catch_up(writer->file, error);
    if (status == SIT_OK && ftruncate(writer->descriptor, (off_t)writer->file->known.end) != 0)
        status = cannot_write(writer, error);
    return status == SIT_OK ? sit_part_file_hold(writer->file, error) : status;
}

static sit_part_writer *new_writer(const char *path) {
    sit_part_writer *made = calloc(1, sizeof *made);
    if (made) {
        snprintf(made->path, sizeof made->path, "%s", path);
        snprintf(made->new_path, sizeof made->new_path, "%s" SIT_UNFINISHED_SUFFIX, path);
    }
    return made;
}

sit_status sit_part_writer_replace(const char *path, const sit_rules *rules, sit_material material,
                                   sit_metric metric, const sit_buffer *styles,
                                   sit_part_writer **writer, sit_part_file **file,
                                   sit_error *error) {
    *file = NULL;
    if (!(*writer = new_writer(path)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = start_file(*writer, rules, material, metric, styles, error);
    *file = (*writer)->file;
    return status;
}

sit_status sit_part_writer_open(const char *path, const sit_rules *rules, sit_material material,
                                sit_metric metric, const sit_buffer *styles,
                                sit_part_writer **writer, sit_part_file **file, sit_error *error) {
    *file = NULL;
    sit_part_writer *made = *writer = new_writer(path);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->descriptor = sit_disk_open(path, O_RDWR, 0);
    if (made->descriptor < 0 && errno != ENOENT)
        return cannot_write(made, error);
    sit_status status = made->descriptor < 0
                            ? start_file(made, rules, material, metric, styles, error)
                            : resume_file(made, rules, material, metric, error);
    *file = made->file;
    if (status == SIT_OK)
        made->committed_end = made->file->known.end;
    return status;
}

sit_status sit_part_writer_put(sit_part_writer *writer, const sit_buffer *bytes, sit_error *error) {
    sit_status status = SIT_OK;
    if (writer->pending.size + bytes->size >= FLUSH_BYTES)
        status = flush(writer, error);
    if (status == SIT_OK && (bytes->failed || bytes->size >= FLUSH_BYTES))
        return write_out(writer, bytes, error);
    if (status == SIT_OK && bytes->size)
        sit_put_bytes(&writer->pending, bytes->data, bytes->size);
    return status;
}

sit_status sit_part_writer_begin(sit_part_writer *writer, const sit_buffer *list,
                                 sit_error *error) {
    writer->flushed_end = writer->file->known.end;
    writer->pending.size = 0;
    sit_put_fixed(&writer->pending, list->size, 4);
    sit_put_fixed(&writer->pending,
                  sit_link_after(writer->file->known.link, list->data, list->size), 8);
    return sit_part_writer_put(writer, list, error);
}

sit_status sit_part_writer_end(sit_part_writer *writer, const sit_buffer *list, sit_error *error) {
    sit_status status = flush(writer, error);
    if (status != SIT_OK)
        return status;
    return sit_part_file_take_batch(writer->file, list->data, list->size, writer->flushed_end,
                                    error);
}

/* One copy at a time, so that a reader never finds both half written. */
static bool write_commit(sit_part_writer *writer) {
    sit_buffer *copies = &writer->pending;
    copies->size = 0;
    sit_put_commit(writer->file->known, writer->file->seed, copies);
    errno = ENOMEM;
    bool written = !copies->failed;
    for (size_t at = 0; written && at < copies->size; at += SIT_COMMIT_BYTES)
        written = sit_disk_write(writer->descriptor, SIT_PREFIX_BYTES + at, copies->data + at,
                                 SIT_COMMIT_BYTES);
    return written;
}

sit_status sit_part_writer_commit(sit_part_writer *writer, bool last, sit_error *error) {
    /* The system reports a lost write only once, so a second try could commit a hole. */
    if (writer->in_doubt)
        return sit_fail(error, SIT_SYSTEM, "cannot write %s", writer->path);
    bool done = true;
    if (writer->file->known.end > writer->committed_end) {
        done = writer->is_new
                   ? write_commit(writer) &&
                         sit_disk_publish(writer->descriptor, writer->new_path, writer->path)
                   : fdatasync(writer->descriptor) == 0 && write_commit(writer);
        writer->unsynced = !writer->is_new;
        writer->is_new &= !done;
    }
    if (done && last && writer->unsynced)
        done = fdatasync(writer->descriptor) == 0;
    writer->in_doubt = !done;
    if (!done)
        return cannot_write(writer, error);
    writer->unsynced &= !last;
    writer->committed_end = writer->file->known.end;
    return SIT_OK;
}

void sit_part_writer_close(sit_part_writer *writer) {
    if (!writer)
        return;
    if (writer->is_new)
        unlink(writer->new_path);
    else if (writer->committed_end && !writer->in_doubt)
        /* A tail that stays is harmless. */
        (void)!ftruncate(writer->descriptor, (off_t)writer->committed_end);
    if (writer->descriptor >= 0)
        close(writer->descriptor);
    free(writer->pending.data);
    free(writer);
}
