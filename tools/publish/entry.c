#include "tools/publish/entry.h"

#include "tables/file/all_parts.h"
#include "tables/file/header.h"
#include "tables/file/part_stock.h"
#include "tables/file/table.h"
#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

publish_entry publish_entry_of(sit_material material, sit_metric metric) {
    publish_entry entry = {.material = material, .metric = metric};
    char name[SIT_MATERIAL_NAME_BYTES];
    snprintf(entry.name, sizeof entry.name, "%s.%s", sit_material_name(material, name),
             sit_metric_name(metric));
    return entry;
}

int publish_open(const char *path) { return sit_disk_open(path, O_RDONLY | O_NONBLOCK, 0); }

sit_status publish_cannot_read(const char *path, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "cannot read %s: %s", path,
                    errno ? strerror(errno) : "it was cut short meanwhile");
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* Unlike the modification time, the change time cannot be set back, and a rename moves it too. */
bool publish_is_untouched(const char *path, const publish_entry *entry, struct timespec time) {
    int file = publish_open(path);
    if (file < 0)
        return false;
    struct stat facts;
    uint8_t prefix[sizeof entry->prefix];
    bool untouched = fstat(file, &facts) == 0 && (uint64_t)facts.st_size == entry->bytes &&
                     is_before(facts.st_ctim, time) &&
                     sit_disk_read(file, 0, prefix, publish_prefix_bytes(entry)) &&
                     memcmp(prefix, entry->prefix, publish_prefix_bytes(entry)) == 0;
    close(file);
    return untouched;
}

/* ---- Hashing ---- */

/* The hash of an entry's prefix, followed by the file's own bytes from there on. */
typedef struct {
    struct sha256_ctx state;
    uint64_t bytes;
} hasher;

static hasher start_hash(const publish_entry *entry) {
    hasher hash = {.bytes = publish_prefix_bytes(entry)};
    sha256_init(&hash.state);
    sha256_update(&hash.state, publish_prefix_bytes(entry), entry->prefix);
    return hash;
}

/* Fails as sit_disk_read(). */
static bool hash_up_to(hasher *hash, int file, uint64_t end) {
    uint8_t bytes[1 << 16];
    while (hash->bytes < end) {
        size_t count =
            end - hash->bytes < sizeof bytes ? (size_t)(end - hash->bytes) : sizeof bytes;
        if (!sit_disk_read(file, hash->bytes, bytes, count))
            return false;
        sha256_update(&hash->state, count, bytes);
        hash->bytes += count;
    }
    return true;
}

static void write_digits(hasher *hash, char digits[PUBLISH_HASH_DIGITS + 1]) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&hash->state, sizeof digest, digest);
    base16_encode_update(digits, sizeof digest, digest);
    digits[PUBLISH_HASH_DIGITS] = '\0';
}

/* Where the prefix of a file of parts says that it ends, or 0. */
static uint64_t committed_end(const uint8_t prefix[SIT_DESCRIPTION_OFFSET]) {
    sit_reader seed = {prefix + SIT_MAGIC_BYTES + 8, prefix + SIT_PREFIX_BYTES, false};
    sit_commit commit;
    return sit_get_commit(prefix + SIT_PREFIX_BYTES, sit_get_fixed(&seed, 8), &commit) ? commit.end
                                                                                       : 0;
}

/* ---- Describing ---- */

static sit_status describe_tail(const char *path, int file, const sit_table *table,
                                publish_entry *entry, sit_error *error) {
    entry->index_bytes =
        ((uint64_t)sit_table_blocks(table) + 1) * sit_table_header(table)->index_width;
    sit_reader size = {entry->prefix + SIT_MAGIC_BYTES + 4, entry->prefix + SIT_PREFIX_BYTES,
                       false};
    uint64_t bytes = sit_get_fixed(&size, 4);
    uint64_t offset = sit_get_fixed(&size, 8);
    entry->header_bytes =
        sit_table_is_all_draws(table) && bytes <= sizeof entry->header ? (size_t)bytes : 0;
    return sit_disk_read(file, offset, entry->header, entry->header_bytes)
               ? SIT_OK
               : publish_cannot_read(path, error);
}

static sit_status check_whole(const char *path, int file, const sit_rules *rules,
                              publish_entry *entry, sit_error *error) {
    sit_table *table = NULL;
    sit_status status = sit_table_open(path, rules, entry->material, entry->metric, &table, error);
    if (status == SIT_OK)
        status = sit_table_check(table, error);
    if (status == SIT_OK)
        status = describe_tail(path, file, table, entry, error);
    sit_table_close(table);
    return status;
}

/* Takes the prefix again until it and the list of parts are of the same commit. */
static sit_status catch_up(int file, sit_part_file *parts, publish_entry *entry, sit_error *error) {
    for (int tries = 0; tries < 1000; tries++) {
        if (!sit_disk_read(file, 0, entry->prefix, sizeof entry->prefix))
            return publish_cannot_read(parts->path, error);
        sit_status status = sit_part_file_catch_up(parts, error);
        if (status != SIT_OK || committed_end(entry->prefix) == parts->known.end)
            return status;
    }
    return sit_fail(error, SIT_SYSTEM, "cannot read %s: it keeps changing", parts->path);
}

static sit_status check_parts(const char *path, int file, const sit_rules *rules,
                              publish_entry *entry, sit_error *error) {
    sit_stocked_file own = {0};
    sit_status status =
        sit_part_file_open(path, rules, entry->material, entry->metric, &own.file, error);
    if (status == SIT_OK)
        status = catch_up(file, own.file, entry, error);
    if (status == SIT_OK)
        status = sit_part_file_styles(own.file, &own.styles, error);
    if (status == SIT_OK)
        status = sit_part_file_hold(own.file, error);
    size_t cursor = 0;
    for (const sit_part_entry *part;
         status == SIT_OK && (part = sit_part_directory_next(&own.file->directory, &cursor));)
        status = sit_stock_check(&own, part, error);
    if (status == SIT_OK) {
        entry->parts = own.file->directory.parts;
        entry->complete = sit_file_has_all_parts(own.file);
    }
    sit_styles_release(&own.styles);
    sit_part_file_close(own.file, NULL);
    return status;
}

static sit_status describe_open(const char *path, int file, const sit_rules *rules,
                                publish_entry *entry, bool *changed, sit_error *error) {
    struct stat before;
    if (fstat(file, &before) != 0)
        return publish_cannot_read(path, error);
    /* What is too short for a prefix, or no file at all, is for a table's reader to refuse. */
    if (S_ISREG(before.st_mode) && before.st_size >= SIT_PREFIX_BYTES &&
        !sit_disk_read(file, 0, entry->prefix, SIT_PREFIX_BYTES))
        return publish_cannot_read(path, error);
    entry->of_parts = sit_prefix_is_of_parts(entry->prefix);
    sit_status status = entry->of_parts ? check_parts(path, file, rules, entry, error)
                                        : check_whole(path, file, rules, entry, error);
    if (status != SIT_OK)
        return status;

    uint64_t size = (uint64_t)before.st_size;
    hasher committed = start_hash(entry);
    if (!hash_up_to(&committed, file, entry->of_parts ? committed_end(entry->prefix) : size))
        return publish_cannot_read(path, error);
    /* What a killed run left past the commit is copied with the file, and so is hashed. */
    hasher all = committed;
    bool has_all = hash_up_to(&all, file, size);
    struct stat after;
    if ((!has_all && errno) || stat(path, &after) != 0)
        return publish_cannot_read(path, error);
    *changed = !has_all || after.st_ino != before.st_ino || (uint64_t)after.st_size != all.bytes ||
               is_before(before.st_ctim, after.st_ctim);
    hasher *taken = *changed ? &committed : &all;
    entry->bytes = taken->bytes;
    write_digits(taken, entry->sha256);
    return SIT_OK;
}

sit_status publish_describe(const char *path, const sit_rules *rules, publish_entry *entry,
                            bool *changed, sit_error *error) {
    int file = publish_open(path);
    if (file < 0)
        return publish_cannot_read(path, error);
    sit_status status = describe_open(path, file, rules, entry, changed, error);
    close(file);
    return status;
}

/* ---- Comparing ---- */

static bool may_have_grown(const publish_entry *entry, const uint8_t *prefix) {
    return entry->of_parts && memcmp(prefix, entry->prefix, SIT_PREFIX_BYTES) == 0 &&
           committed_end(prefix) >= committed_end(entry->prefix);
}

/* A list may be made when a batch has been written, and not yet both of its commits. */
static bool may_have_been_committed(const publish_entry *entry, const uint8_t *prefix) {
    const uint8_t *commits = prefix + SIT_PREFIX_BYTES;
    return may_have_grown(entry, prefix) &&
           memcmp(commits, commits + SIT_COMMIT_BYTES, SIT_COMMIT_BYTES) == 0;
}

/* Fails as sit_disk_read(). */
static bool compare_open(int file, const publish_entry *entry, publish_match *match) {
    *match = PUBLISH_DIFFERENT;
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return false;
    if (!S_ISREG(facts.st_mode) || (uint64_t)facts.st_size < entry->bytes)
        return true;
    uint8_t prefix[sizeof entry->prefix];
    if (!sit_disk_read(file, 0, prefix, publish_prefix_bytes(entry)))
        return false;
    bool longer = (uint64_t)facts.st_size > entry->bytes;
    bool same = !longer && memcmp(prefix, entry->prefix, publish_prefix_bytes(entry)) == 0;
    if (longer ? !may_have_grown(entry, prefix) : !same && !may_have_been_committed(entry, prefix))
        return true;
    hasher hash = start_hash(entry);
    if (!hash_up_to(&hash, file, entry->bytes))
        return false;
    char digits[PUBLISH_HASH_DIGITS + 1];
    write_digits(&hash, digits);
    if (strcmp(digits, entry->sha256) == 0)
        *match = same ? PUBLISH_SAME : PUBLISH_GROWN;
    return true;
}

sit_status publish_compare(const char *path, const publish_entry *entry, publish_match *match,
                           sit_error *error) {
    *match = PUBLISH_ABSENT;
    int file = publish_open(path);
    if (file < 0)
        return errno == ENOENT ? SIT_OK : publish_cannot_read(path, error);
    sit_status status =
        compare_open(file, entry, match) ? SIT_OK : publish_cannot_read(path, error);
    close(file);
    return status;
}
