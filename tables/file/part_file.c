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

bool sit_is_file_of_parts(const char *path) {
    sit_os_file file = SIT_NO_FILE;
    sit_os_facts facts;
    sit_error cause;
    uint8_t prefix[SIT_PREFIX_BYTES];
    if (sit_os_open(path, &file, &facts, &cause) != SIT_OK)
        return false;
    sit_status status = sit_os_read(file, 0, prefix, sizeof prefix, &cause);
    sit_os_close(file);
    return status == SIT_OK && sit_prefix_is_of_parts(prefix);
}

static sit_status take_description(sit_part_file *file, const uint8_t *bytes, size_t size,
                                   sit_error *error) {
    if (sit_description_seed(bytes, size) != file->seed)
        return fail_part_file(file, "the header fails its checksum", error);
    sit_reader in = {bytes, bytes + size, false};
    if (!sit_get_subject(&in, &file->rules, &file->material, &file->metric) ||
        file->metric > SIT_DTZ || !sit_material_has_parts(file->material))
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

/* Most lists are short, and come with their frame in one read. */
static sit_status read_batch(sit_part_file *file, sit_os_file from, uint64_t most_end,
                             sit_buffer *buffer, sit_error *error) {
    enum { FIRST_READ_BYTES = 1024 };
    uint64_t left = most_end - file->known.end;
    size_t first = left < FIRST_READ_BYTES ? (size_t)left : (size_t)FIRST_READ_BYTES;
    buffer->size = 0;
    if (!sit_buffer_room(buffer, first))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = read_from(file, from, file->known.end, buffer->data, first, error);
    if (status != SIT_OK)
        return status;
    sit_reader in = {buffer->data, buffer->data + first, false};
    size_t size = (size_t)sit_get_fixed(&in, 4);
    uint64_t link = sit_get_fixed(&in, 8);
    if (in.failed || size > SIT_MAX_LIST_BYTES || SIT_BATCH_FRAME_BYTES + size > left)
        return fail_part_file(file, "the list of its parts fails its checksum", error);
    buffer->size = first;
    if (SIT_BATCH_FRAME_BYTES + size > first) {
        size_t more = SIT_BATCH_FRAME_BYTES + size - first;
        uint8_t *rest = sit_buffer_room(buffer, more);
        status = rest ? read_from(file, from, file->known.end + first, rest, more, error)
                      : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    if (status != SIT_OK)
        return status;
    const uint8_t *list = buffer->data + SIT_BATCH_FRAME_BYTES;
    if (sit_link_after(file->known.link, list, size) != link)
        return fail_part_file(file, "the list of its parts fails its checksum", error);
    return sit_part_file_take_batch(file, list, size, most_end, error);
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
    sit_buffer buffer = {0};
    while (status == SIT_OK && file->known.end < commit.end)
        status = read_batch(file, from, commit.end, &buffer, error);
    if (status == SIT_OK && (file->known.end != commit.end || file->known.link != commit.link))
        status = fail_part_file(file, "the list of its parts fails its checksum", error);
    free(buffer.data);
    /* Another file of the same ending does not go on from where this one was. */
    if (status == SIT_CORRUPT && before.link != file->seed && file->known.end == before.end)
        return fail_as_replaced(file, error);
    uint8_t last = 0;
    return status == SIT_OK ? read_from(file, from, commit.end - 1, &last, 1, error) : status;
}

sit_status sit_part_file_catch_up(sit_part_file *file, sit_error *error) {
    sit_os_file from = SIT_NO_FILE;
    sit_os_facts facts = {0, 0};
    sit_status status = open_path(file, &from, &facts, error);
    if (status != SIT_OK)
        return status;
    status = read_batches(file, from, error);
    sit_os_close(from);
    return status;
}

static sit_status add_file_at(const char *path, const sit_rules *rules, sit_material material,
                              sit_metric metric, sit_part_file **files, int *count,
                              sit_error *error) {
    if (*count == SIT_MAX_PART_FILES)
        return SIT_OK;
    sit_part_file *file = NULL;
    sit_status status = sit_part_file_open(path, rules, material, metric, &file, error);
    if (status == SIT_OK)
        status = sit_part_file_catch_up(file, error);
    if (status == SIT_OK)
        files[(*count)++] = file;
    else
        sit_part_file_close(file, NULL);
    return status == SIT_MISSING ? SIT_OK : status;
}

sit_status sit_part_files_on_path(const char *path_list, const sit_rules *rules,
                                  sit_material material, sit_metric metric,
                                  sit_part_file *files[SIT_MAX_PART_FILES], int *count,
                                  sit_error *error) {
    *count = 0;
    sit_status status = SIT_OK;
    for (char dir[SIT_PATH_BYTES]; status == SIT_OK && sit_next_dir(&path_list, dir);) {
        char path[SIT_PATH_BYTES];
        if ((status = sit_table_path(dir, rules, material, metric, path, error)) != SIT_OK ||
            (status = add_file_at(path, rules, material, metric, files, count, error)) != SIT_OK ||
            (status = sit_flat_table_path(dir, material, metric, path, error)) != SIT_OK)
            break;
        /* A file that lies in no rule set's folder makes no claim to be ours. */
        status = add_file_at(path, rules, material, metric, files, count, error);
        status = status == SIT_WRONG_RULES ? SIT_OK : status;
    }
    while (status != SIT_OK && *count)
        sit_part_file_close(files[--*count], NULL);
    return status;
}
