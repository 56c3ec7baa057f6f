/* A list is trusted only if its link follows from the link before it. After a batch whose list is
 * not, the bytes are searched for one that follows from that batch's link, as it is stored or as it
 * should be; or, if both are lost, for any two in a row, of which the second is then trusted.
 *
 * Those might have come from another file, so they must also lead to something that has this file's
 * seed in its checksum: a part's head, or the commit. */
#include "tables/file/part_salvage.h"

#include "tables/file/part_writer.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WINDOW_BYTES = 1 << 20,
    /* Far more than the generator writes, and few enough that other bytes seldom pass for one. */
    MOST_SOUGHT_LIST_BYTES = 1 << 16
};

typedef struct {
    uint64_t start, end; /* the end may lie past the file's */
    uint64_t link;
    sit_buffer list;
    bool makes_sense;
    uint64_t head_seed;  /* of the first head, which follows the list */
    uint32_t head_bytes; /* 0 if there is none */
} old_batch;

typedef struct {
    sit_os_file from;
    uint64_t size;
    sit_part_file *file;     /* the new one */
    sit_part_writer *writer; /* NULL if that is only in memory */
    sit_commit commit;       /* zeros if it is lost */
    sit_buffer window, head;
    old_batch batch, next;
    sit_status status;
    sit_error *error;
} salvaging;

/* Gives zeros for what lies past the end, and after a failure. */
static void read_old(salvaging *self, uint64_t offset, uint8_t *bytes, size_t count) {
    memset(bytes, 0, count);
    if (self->status != SIT_OK || offset >= self->size)
        return;
    sit_error cause;
    count = count < self->size - offset ? count : (size_t)(self->size - offset);
    if ((self->status = sit_os_read(self->from, offset, bytes, count, &cause)) != SIT_OK)
        sit_fail(self->error, self->status, "cannot read %s: %s", self->file->path, cause.message);
}

static bool fill_from_old(salvaging *self, uint64_t offset, size_t count, sit_buffer *bytes) {
    bytes->size = 0;
    if (!sit_buffer_room(bytes, count + 1)) {
        self->status = sit_fail(self->error, SIT_NO_MEMORY, "out of memory");
        return false;
    }
    read_old(self, offset, bytes->data, bytes->size = count);
    return self->status == SIT_OK;
}

static void read_old_batch(salvaging *self, uint64_t start, old_batch *batch) {
    uint8_t frame[SIT_BATCH_FRAME_BYTES];
    read_old(self, start, frame, sizeof frame);
    sit_reader in = {frame, frame + sizeof frame, false};
    size_t size = (size_t)sit_get_fixed(&in, 4);
    batch->start = start;
    batch->end = start + sizeof frame + size;
    batch->link = sit_get_fixed(&in, 8);
    batch->list.size = batch->head_bytes = 0;
    batch->makes_sense = size && size <= SIT_MAX_LIST_BYTES && batch->end <= self->size &&
                         fill_from_old(self, start + sizeof frame, size, &batch->list);
    if (!batch->makes_sense)
        return;
    for (in = (sit_reader){batch->list.data, batch->list.data + size, false};
         in.at < in.end && !in.failed;) {
        sit_part_entry entry;
        sit_get_entry(&in, self->file->material, &entry);
        if (!in.failed && !batch->head_bytes) {
            sit_part part = sit_part_of_entry(&entry, self->file->material);
            batch->head_seed = sit_part_seed(self->file->seed, &part);
            batch->head_bytes = entry.head_bytes;
        }
        batch->end += entry.head_bytes + entry.block_bytes;
    }
    batch->makes_sense = !in.failed;
}

static uint64_t link_due(const old_batch *batch, uint64_t before) {
    return sit_link_after(before, batch->list.data, batch->list.size);
}

static bool follows(const old_batch *batch, uint64_t link) {
    return batch->makes_sense && link_due(batch, link) == batch->link;
}

static bool has_own_head(salvaging *self, const old_batch *batch) {
    uint64_t offset = batch->start + SIT_BATCH_FRAME_BYTES + batch->list.size;
    return batch->head_bytes && fill_from_old(self, offset, batch->head_bytes, &self->head) &&
           sit_block_is_sound(batch->head_seed, 0, self->head.data, batch->head_bytes);
}

static bool is_own(salvaging *self, const old_batch *batch) {
    while (!has_own_head(self, batch) && (!self->commit.end || batch->link != self->commit.link)) {
        uint64_t link = batch->link;
        read_old_batch(self, batch->end, &self->next);
        batch = &self->next;
        if (!follows(batch, link))
            return false;
    }
    return true;
}

/* Leaves in `self->batch` the batch at `start` or the next, if one of those can be trusted. */
static bool resumes_at(salvaging *self, uint64_t start, const uint64_t links[2]) {
    old_batch *batch = &self->batch;
    read_old_batch(self, start, batch);
    if (!batch->makes_sense || follows(batch, links[0]) || follows(batch, links[1]))
        return batch->makes_sense && is_own(self, batch);
    read_old_batch(self, batch->end, &self->next);
    if (!follows(&self->next, batch->link))
        return false;
    read_old_batch(self, self->next.start, batch);
    return is_own(self, batch);
}

/* `self->batch` does not follow from `link`. */
static bool find_trusted(salvaging *self, uint64_t link) {
    const uint64_t links[2] = {self->batch.link, link_due(&self->batch, link)};
    for (uint64_t first = self->batch.start; first < self->size; first += WINDOW_BYTES) {
        size_t count = self->size - first < WINDOW_BYTES ? self->size - first : WINDOW_BYTES;
        if (!fill_from_old(self, first, count + 4, &self->window))
            return false;
        for (size_t i = 0; i < count; i++) {
            sit_reader in = {self->window.data + i, self->window.data + i + 4, false};
            uint64_t size = sit_get_fixed(&in, 4);
            if (size && size <= MOST_SOUGHT_LIST_BYTES && resumes_at(self, first + i, links))
                return true;
        }
    }
    return false;
}

static void copy_batch(salvaging *self) {
    const old_batch *batch = &self->batch;
    if (!self->writer) {
        self->file->known.end = batch->start;
        self->status = sit_part_file_take_batch(self->file, batch->list.data, batch->list.size,
                                                UINT64_MAX, self->error);
        return;
    }
    self->status = sit_part_writer_begin(self->writer, &batch->list, self->error);
    for (uint64_t at = batch->start + SIT_BATCH_FRAME_BYTES + batch->list.size;
         at < batch->end && self->status == SIT_OK; at += WINDOW_BYTES)
        if (fill_from_old(self, at, batch->end - at < WINDOW_BYTES ? batch->end - at : WINDOW_BYTES,
                          &self->window))
            self->status = sit_part_writer_put(self->writer, &self->window, self->error);
    if (self->status == SIT_OK)
        self->status = sit_part_writer_end(self->writer, &batch->list, self->error);
}

static void copy_batches(salvaging *self) {
    uint8_t copies[SIT_COMMIT_COPIES * SIT_COMMIT_BYTES];
    read_old(self, SIT_PREFIX_BYTES, copies, sizeof copies);
    sit_get_commit(copies, self->file->seed, &self->commit);
    for (sit_commit old = self->file->known; old.end < self->size && self->status == SIT_OK;
         old = (sit_commit){self->batch.end, self->batch.link}) {
        read_old_batch(self, old.end, &self->batch);
        if ((!follows(&self->batch, old.link) && !find_trusted(self, old.link)) ||
            self->status != SIT_OK)
            return;
        copy_batch(self);
    }
}

/* What sit_part_writer_replace() would open. */
static sit_status imagine_file(const char *path, const sit_rules *rules, sit_material material,
                               sit_metric metric, const sit_buffer *styles, sit_part_file **file,
                               sit_error *error) {
    sit_buffer start = {0};
    sit_commit empty = sit_put_empty_file(rules, material, metric, styles, &start);
    size_t path_bytes = strlen(path) + 1;
    sit_part_file *made = *file = start.failed ? NULL : malloc(sizeof *made + path_bytes);
    if (made) {
        *made = (sit_part_file){.material = material,
                                .metric = metric,
                                .rules = *rules,
                                .seed = empty.link,
                                .known = empty,
                                .file = SIT_NO_FILE,
                                .label = sit_table_label_of(rules, material, metric),
                                .path = memcpy(made + 1, path, path_bytes)};
        if (styles->size)
            sit_put_bytes(&made->styles, styles->data, styles->size);
    }
    free(start.data);
    if (made && !made->styles.failed)
        return SIT_OK;
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

sit_status sit_part_file_salvage(const char *path, const sit_rules *rules, sit_material material,
                                 sit_metric metric, const sit_buffer *usual_styles,
                                 sit_part_file **in_memory, sit_error *error) {
    salvaging self = {.from = SIT_NO_FILE, .error = error};
    sit_os_facts facts = {0, 0, false};
    sit_error cause;
    struct stat info;
    /* No file could take the name from an empty folder. */
    bool is_folder = in_memory ? stat(path, &info) == 0 && S_ISDIR(info.st_mode) : rmdir(path) == 0;
    if (!is_folder && sit_os_open(path, &self.from, &facts, &cause) != SIT_OK)
        return sit_fail(error, SIT_SYSTEM, "cannot read %s: %s", path, cause.message);
    self.size = facts.bytes;
    sit_part_file *old = NULL;
    self.status = sit_part_file_open(path, rules, material, metric, &old, error);
    const sit_buffer *styles = old ? &old->styles : usual_styles;
    if (self.status != SIT_NO_MEMORY && self.status != SIT_SYSTEM)
        self.status = in_memory
                          ? imagine_file(path, rules, material, metric, styles, &self.file, error)
                          : sit_part_writer_replace(path, rules, material, metric, styles,
                                                    &self.writer, &self.file, error);
    if (self.status == SIT_OK)
        copy_batches(&self);
    if (self.status == SIT_OK && self.writer)
        self.status = sit_part_writer_commit(self.writer, true, error);
    sit_part_writer_close(self.writer);
    if (self.status == SIT_OK && in_memory)
        *in_memory = self.file;
    else
        sit_part_file_close(self.file, NULL);
    sit_part_file_close(old, NULL);
    if (self.from != SIT_NO_FILE)
        sit_os_close(self.from);
    free(self.window.data);
    free(self.head.data);
    free(self.batch.list.data);
    free(self.next.list.data);
    return self.status;
}
