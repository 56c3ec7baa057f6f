#include "tables/file/part_file.h"

#include <stdlib.h>

static sit_status fail_part_file(const sit_part_file *file, const char *how, sit_error *error) {
    return sit_fail_damaged(error, SIT_CORRUPT, file->path, &file->label, "%s", how);
}

/* `cause` is from tables/os/os.h. */
static sit_status fail_to_read(const sit_part_file *file, const sit_error *cause,
                               sit_error *error) {
    if (cause->status == SIT_CORRUPT)
        return fail_part_file(file, cause->message, error);
    return sit_fail(error, cause->status, "cannot read %s: %s", file->path, cause->message);
}

static sit_status open_path(const sit_part_file *file, sit_os_file *opened, sit_os_facts *facts,
                            sit_error *error) {
    sit_error cause;
    sit_status status = sit_os_open(file->path, opened, facts, &cause);
    return status == SIT_OK ? SIT_OK : fail_to_read(file, &cause, error);
}

static sit_status read_from(const sit_part_file *file, sit_os_file from, uint64_t offset,
                            uint8_t *bytes, size_t count, sit_error *error) {
    sit_error cause;
    sit_status status = sit_os_read(from, offset, bytes, count, &cause);
    return status == SIT_OK ? SIT_OK : fail_to_read(file, &cause, error);
}

sit_status sit_part_file_read(const sit_part_file *file, uint64_t offset, uint8_t *bytes,
                              size_t count, sit_error *error) {
    sit_os_file from = file->file;
    sit_os_facts facts;
    sit_status status = from != SIT_NO_FILE ? SIT_OK : open_path(file, &from, &facts, error);
    if (status == SIT_OK)
        status = read_from(file, from, offset, bytes, count, error);
    if (from != file->file)
        sit_os_close(from);
    return status;
}

static void close_recent(sit_recent_files *recent, size_t at) {
    if (recent->place[at].of)
        sit_os_close(recent->place[at].file);
    recent->place[at].of = NULL;
}

void sit_recent_files_close(sit_recent_files *recent) {
    for (size_t at = 0; at < SIT_RECENT_FILES; at++)
        close_recent(recent, at);
}

sit_status sit_part_file_read_recent(const sit_part_file *file, sit_recent_files *recent,
                                     uint64_t offset, uint8_t *bytes, size_t count,
                                     sit_error *error) {
    enum { READS_PER_OPENING = 32 };
    if (!recent)
        return sit_part_file_read(file, offset, bytes, count, error);
    size_t at = 0;
    while (at < SIT_RECENT_FILES && recent->place[at].of != file)
        at++;
    if (at == SIT_RECENT_FILES || ++recent->place[at].reads == READS_PER_OPENING) {
        at = at < SIT_RECENT_FILES ? at : recent->opened++ % SIT_RECENT_FILES;
        close_recent(recent, at);
        sit_os_facts facts;
        sit_status status = open_path(file, &recent->place[at].file, &facts, error);
        if (status != SIT_OK)
            return status;
        recent->place[at].of = file;
        recent->place[at].reads = 0;
    }
    return read_from(file, recent->place[at].file, offset, bytes, count, error);
}

sit_status sit_part_file_hold(sit_part_file *file, sit_error *error) {
    sit_os_facts facts;
    return file->file != SIT_NO_FILE ? SIT_OK : open_path(file, &file->file, &facts, error);
}

void sit_part_file_let_go(sit_part_file *file) {
    sit_os_file held = file->file;
    file->file = SIT_NO_FILE;
    if (held != SIT_NO_FILE)
        sit_os_close(held);
}

sit_status sit_ask_if_of_parts(const char *path, bool *of_parts, sit_error *error) {
    sit_os_file file = SIT_NO_FILE;
    sit_os_facts facts = {0, 0, false};
    sit_error cause;
    uint8_t prefix[SIT_PREFIX_BYTES];
    sit_status status = sit_os_open(path, &file, &facts, &cause);
    if (status == SIT_OK) {
        status = sit_os_read(file, 0, prefix, sizeof prefix, &cause);
        sit_os_close(file);
    }
    *of_parts = status == SIT_OK && sit_prefix_is_of_parts(prefix);
    /* What is wrong with the file itself is for its reader to say, and spoils no other file. */
    if (status == SIT_OK || status == SIT_MISSING || status == SIT_CORRUPT || facts.forbidden)
        return SIT_OK;
    return sit_fail(error, status, "cannot read %s: %s", path, cause.message);
}

static sit_status take_description(sit_part_file *file, const uint8_t *bytes, size_t size,
                                   sit_error *error) {
    if (sit_description_seed(bytes, size) != file->seed)
        return fail_part_file(file, "the header fails its checksum", error);
    sit_reader in = {bytes, bytes + size, false};
    if (!sit_get_subject(&in, &file->rules, &file->material, &file->metric) ||
        !sit_material_has_parts(file->material))
        return fail_part_file(file, "the header makes no sense", error);
    sit_put_bytes(&file->styles, in.at, (size_t)(in.end - in.at));
    file->known = (sit_commit){SIT_DESCRIPTION_OFFSET + size, file->seed};
    return file->styles.failed ? sit_fail(error, SIT_NO_MEMORY, "out of memory") : SIT_OK;
}

/* What is wrong with any other file is for sit_table_open() to say. */
static sit_status read_description(sit_part_file *file, sit_os_file from, sit_error *error) {
    uint8_t prefix[SIT_PREFIX_BYTES];
    sit_status status = read_from(file, from, 0, prefix, sizeof prefix, error);
    if (status == SIT_CORRUPT || (status == SIT_OK && !sit_prefix_is_of_parts(prefix)))
        return sit_fail(error, SIT_MISSING, "%s is not a file of parts", file->path);
    if (status != SIT_OK)
        return status;
    sit_reader in = {prefix + SIT_MAGIC_BYTES + 4, prefix + sizeof prefix, false};
    size_t size = (size_t)sit_get_fixed(&in, 4);
    file->seed = sit_get_fixed(&in, 8);
    if (size > SIT_MAX_HEADER_BYTES)
        return fail_part_file(file, "the header makes no sense", error);
    uint8_t *bytes = (uint8_t *)malloc(size + 1);
    if (!bytes)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    status = read_from(file, from, SIT_DESCRIPTION_OFFSET, bytes, size, error);
    if (status == SIT_OK)
        status = take_description(file, bytes, size, error);
    free(bytes);
    return status;
}

sit_status sit_part_file_open(const char *path, const sit_rules *rules, sit_material material,
                              sit_metric metric, sit_part_file **file, sit_error *error) {
    size_t path_bytes = strlen(path) + 1;
    sit_part_file *made = (sit_part_file *)calloc(1, sizeof *made + path_bytes);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->path = (char *)memcpy(made + 1, path, path_bytes);
    made->file = SIT_NO_FILE;
    if (rules)
        made->label = sit_table_label_of(rules, material, metric);
    sit_status status = sit_part_file_hold(made, error);
    if (status == SIT_OK)
        status = read_description(made, made->file, error);
    sit_part_file_let_go(made);
    if (status == SIT_OK && rules)
        status = sit_check_subject(path, &made->label, rules, &made->rules, made->material,
                                   made->metric, error);
    if (status == SIT_OK)
        *file = made;
    else
        sit_part_file_close(made, NULL);
    return status;
}

void sit_part_file_close(sit_part_file *file, void (*release)(void *kept)) {
    if (!file)
        return;
    sit_part_file_let_go(file);
    sit_part_directory_clear(&file->directory, release);
    free(file->styles.data);
    free(file);
}

sit_status sit_part_file_styles(const sit_part_file *file, sit_styles *styles, sit_error *error) {
    sit_reader in = {file->styles.data, file->styles.data, false};
    if (file->styles.size)
        in.end += file->styles.size;
    sit_status status = sit_styles_get(in, styles);
    if (status == SIT_CORRUPT)
        return fail_part_file(file, "the header makes no sense", error);
    return status == SIT_OK ? SIT_OK : sit_fail(error, status, "out of memory");
}

/* Which of a part's burdens a metric can leave to its reader. */
static bool suits_metric(const sit_part_entry *entry, sit_metric metric) {
    if (metric == SIT_DTR || metric == SIT_DTH)
        return !entry->manner;
    return metric != SIT_WDL || !(entry->manner & ~SIT_PART_LEAVES_CAPTURES);
}

sit_status sit_part_file_take_batch(sit_part_file *file, const uint8_t *list, size_t size,
                                    uint64_t most_end, sit_error *error) {
    uint64_t end = file->known.end + SIT_BATCH_FRAME_BYTES + size;
    for (sit_reader in = {list, list + size, false}; in.at < in.end;) {
        sit_part_entry entry;
        sit_get_entry(&in, file->material, &entry);
        entry.offset = end;
        end += entry.head_bytes + entry.block_bytes;
        if (in.failed || end > most_end || !suits_metric(&entry, file->metric))
            return fail_part_file(file, "the list of its parts makes no sense", error);
        if (!sit_part_directory_add(&file->directory, &entry))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    file->known = (sit_commit){end, sit_link_after(file->known.link, list, size)};
    return SIT_OK;
}

/* Some committed bytes of a file. Small batches lie close together, and come in one read. */
typedef struct {
    sit_os_file from;
    uint64_t offset, most_end;
    sit_buffer bytes;
} list_window;

/* Has the window hold the `count` bytes that follow what is known. */
static sit_status slide_window(const sit_part_file *file, list_window *window, size_t count,
                               sit_reader *in, sit_error *error) {
    enum { LEAST_READ_BYTES = 1 << 15 };
    uint64_t start = file->known.end;
    uint64_t left = window->most_end - start;
    if (count > left)
        return fail_part_file(file, "the list of its parts fails its checksum", error);
    if (start + count > window->offset + window->bytes.size) {
        size_t size = count > LEAST_READ_BYTES ? count : (size_t)LEAST_READ_BYTES;
        size = size < left ? size : (size_t)left;
        window->bytes.size = 0;
        if (!sit_buffer_room(&window->bytes, size))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        sit_status status = read_from(file, window->from, start, window->bytes.data, size, error);
        /* The lists before the place where a file is cut short can still be had. */
        if (status == SIT_CORRUPT)
            status = read_from(file, window->from, start, window->bytes.data, size = count, error);
        if (status != SIT_OK)
            return status;
        window->offset = start;
        window->bytes.size = size;
    }
    const uint8_t *at = window->bytes.data + (start - window->offset);
    *in = (sit_reader){at, at + count, false};
    return SIT_OK;
}

static sit_status read_batch(sit_part_file *file, list_window *window, sit_error *error) {
    sit_reader in = {NULL, NULL, true};
    sit_status status = slide_window(file, window, SIT_BATCH_FRAME_BYTES, &in, error);
    size_t size = (size_t)sit_get_fixed(&in, 4);
    uint64_t link = sit_get_fixed(&in, 8);
    if (status == SIT_OK && size <= SIT_MAX_LIST_BYTES)
        status = slide_window(file, window, SIT_BATCH_FRAME_BYTES + size, &in, error);
    if (status != SIT_OK)
        return status;
    if (size > SIT_MAX_LIST_BYTES || sit_link_after(file->known.link, in.end - size, size) != link)
        return fail_part_file(file, "the list of its parts fails its checksum", error);
    return sit_part_file_take_batch(file, in.end - size, size, window->most_end, error);
}

static sit_status fail_as_replaced(const sit_part_file *file, sit_error *error) {
    return sit_fail(error, SIT_MISSING, "cannot read %s: it has been replaced", file->path);
}

/* A read that meets both copies while they are being written is tried again. */
static sit_status read_commit(const sit_part_file *file, sit_os_file from, sit_commit *commit,
                              sit_error *error) {
    for (int tries = 0; tries < 2; tries++) {
        uint8_t start[SIT_DESCRIPTION_OFFSET];
        sit_status status = read_from(file, from, 0, start, sizeof start, error);
        if (status != SIT_OK)
            return status;
        sit_reader seed = {start + SIT_MAGIC_BYTES + 8, start + SIT_PREFIX_BYTES, false};
        if (!sit_prefix_is_of_parts(start) || sit_get_fixed(&seed, 8) != file->seed)
            return fail_as_replaced(file, error);
        if (sit_get_commit(start + SIT_PREFIX_BYTES, file->seed, commit))
            return SIT_OK;
    }
    return fail_part_file(file, "the header fails its checksum", error);
}

static sit_status read_batches(sit_part_file *file, sit_os_file from, sit_error *error) {
    sit_commit commit = {0, 0};
    sit_status status = read_commit(file, from, &commit, error);
    if (status != SIT_OK)
        return status;
    sit_commit before = file->known;
    list_window window = {from, 0, commit.end, {0}};
    while (status == SIT_OK && file->known.end < commit.end)
        status = read_batch(file, &window, error);
    if (status == SIT_OK && (file->known.end != commit.end || file->known.link != commit.link))
        status = fail_part_file(file, "the list of its parts fails its checksum", error);
    free(window.bytes.data);
    /* Another file of the same ending does not go on from where this one was. */
    if (status == SIT_CORRUPT && before.link != file->seed && file->known.end == before.end)
        return fail_as_replaced(file, error);
    uint8_t last = 0;
    return status == SIT_OK ? read_from(file, from, commit.end - 1, &last, 1, error) : status;
}

sit_status sit_part_file_catch_up(sit_part_file *file, sit_error *error) {
    sit_os_file from = SIT_NO_FILE;
    sit_os_facts facts = {0, 0, false};
    sit_status status = open_path(file, &from, &facts, error);
    if (status != SIT_OK)
        return status;
    status = read_batches(file, from, error);
    sit_os_close(from);
    return status;
}

sit_status sit_part_file_try(const sit_path_walk *walk, const sit_rules *rules,
                             sit_part_file **file, sit_error *error) {
    sit_part_file *opened = NULL;
    sit_status status =
        sit_part_file_open(walk->path, rules, walk->material, walk->metric, &opened, error);
    if (opened)
        status = sit_part_file_catch_up(opened, error);
    if (status == SIT_OK)
        *file = opened;
    else
        sit_part_file_close(opened, NULL);
    return sit_path_walk_verdict(walk, status);
}
