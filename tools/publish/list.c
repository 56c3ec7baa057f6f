#include "tools/publish/list.h"

#include "tables/file/survey.h"
#include "tables/os/disk.h"
#include "tools/answer/json.h"
#include "tools/cli/rule_file.h"

#include <errno.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* It rises only for a change that would mislead an older reader, and so not for a new field. */
enum { INDEX_VERSION = 1 };

/* Over ten times what every ending of up to eight men would take. */
enum { MOST_INDEX_BYTES = 64 << 20 };

static int compare_entries(const void *first, const void *second) {
    const publish_entry *a = first;
    const publish_entry *b = second;
    int men = sit_material_men(a->material) - sit_material_men(b->material);
    return men ? men : strcmp(a->name, b->name);
}

void publish_list_sort(publish_list *list) {
    if (list->count)
        qsort(list->entries, list->count, sizeof *list->entries, compare_entries);
}

const publish_entry *publish_list_find(const publish_list *list, sit_material material,
                                       sit_metric metric) {
    publish_entry key = publish_entry_of(material, metric);
    return list->count ? bsearch(&key, list->entries, list->count, sizeof key, compare_entries)
                       : NULL;
}

publish_folder publish_folder_in(const char *dir, const sit_rules *rules) {
    publish_folder folder;
    char name[SIT_FOLDER_BYTES];
    struct stat facts;
    snprintf(folder.path, sizeof folder.path, "%s/%s", dir, sit_rules_folder(rules, name));
    if (stat(folder.path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        folder.path[strlen(dir)] = '\0';
    return folder;
}

char *publish_path(const publish_folder *folder, const char *name, char path[PUBLISH_PATH_BYTES]) {
    snprintf(path, PUBLISH_PATH_BYTES, "%s/%s", folder->path, name);
    return path;
}

static json_t *base64_json(const uint8_t *bytes, size_t count) {
    char text[BASE64_ENCODE_RAW_LENGTH(SIT_RULES_PACKED_BYTES + PUBLISH_MOST_HEADER_BYTES)];
    base64_encode_raw(text, count, bytes);
    return json_stringn(text, BASE64_ENCODE_RAW_LENGTH(count));
}

static json_t *packed_rules_json(const sit_rules *rules) {
    uint8_t packed[SIT_RULES_PACKED_BYTES];
    return base64_json(packed, sit_rules_pack(rules, packed));
}

/* ---- Reading ---- */

/* Fails if the text is not base64, or has more than `*count` bytes. */
static bool read_base64(const char *text, uint8_t *into, size_t *count) {
    size_t length = strlen(text);
    uint8_t bytes[BASE64_DECODE_LENGTH(BASE64_ENCODE_RAW_LENGTH(PUBLISH_MOST_HEADER_BYTES))];
    size_t decoded = sizeof bytes;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (length > BASE64_ENCODE_RAW_LENGTH(*count) ||
        !base64_decode_update(&decoder, &decoded, bytes, length, text) ||
        !base64_decode_final(&decoder) || decoded > *count)
        return false;
    memcpy(into, bytes, decoded);
    *count = decoded;
    return true;
}

/* Only a table's name is taken, so a list cannot lead outside its folder. */
static bool read_entry(json_t *object, publish_entry *entry) {
    const char *name = NULL;
    const char *sha256 = NULL;
    const char *prefix = NULL;
    const char *header = "";
    json_int_t bytes = 0;
    json_int_t index_bytes = 0;
    json_int_t parts = -1;
    int complete = 0;
    sit_material material;
    sit_metric metric = SIT_WDL;
    if (json_unpack(object, "{s:s, s:I, s:s, s:s, s?I, s?b, s?I, s?s}", "name", &name, "bytes",
                    &bytes, "sha256", &sha256, "prefix", &prefix, "parts", &parts, "complete",
                    &complete, "index_bytes", &index_bytes, "header", &header) != 0 ||
        !sit_read_file_name(name, &material, &metric) || strlen(sha256) != PUBLISH_HASH_DIGITS ||
        strspn(sha256, "0123456789abcdef") != PUBLISH_HASH_DIGITS)
        return false;
    *entry = publish_entry_of(material, metric);
    entry->bytes = (uint64_t)bytes;
    memcpy(entry->sha256, sha256, sizeof entry->sha256);
    entry->of_parts = parts >= 0;
    entry->parts = entry->of_parts ? (uint64_t)parts : 0;
    entry->complete = complete;
    entry->index_bytes = (uint64_t)index_bytes;
    entry->header_bytes = sizeof entry->header;
    size_t prefix_bytes = publish_prefix_bytes(entry);
    return bytes >= (json_int_t)prefix_bytes && index_bytes >= 0 &&
           read_base64(header, entry->header, &entry->header_bytes) &&
           read_base64(prefix, entry->prefix, &prefix_bytes) &&
           prefix_bytes == publish_prefix_bytes(entry);
}

static sit_status fail_as_damaged(const char *path, const char *how, sit_error *error) {
    return sit_fail(error, SIT_CORRUPT, "%s is damaged: %s", path, how);
}

static sit_status read_entries(const char *path, const json_t *files, publish_list *list,
                               sit_error *error) {
    list->entries = calloc(json_array_size(files) + 1, sizeof *list->entries);
    if (!list->entries)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (; list->count < json_array_size(files); list->count++)
        if (!read_entry(json_array_get(files, list->count), &list->entries[list->count]))
            return fail_as_damaged(path, "one of its files is not described properly", error);
    publish_list_sort(list);
    for (size_t i = 1; i < list->count; i++)
        if (!compare_entries(&list->entries[i - 1], &list->entries[i]))
            return fail_as_damaged(path, "it lists a file twice", error);
    return SIT_OK;
}

static sit_status read_index(const char *path, const json_t *index, const sit_rules *rules,
                             publish_list *list, sit_error *error) {
    const json_t *version = json_object_get(index, "sitb_index");
    const json_t *packed = json_object_get(index, "packed_rules");
    const json_t *files = json_object_get(index, "files");
    if (!version)
        return sit_fail(error, SIT_WRONG_RULES, "%s is not a list of tables", path);
    if (json_integer_value(version) > INDEX_VERSION)
        return sit_fail(error, SIT_TOO_NEW, "%s is of version %lld, but this sitb reads only %d",
                        path, json_integer_value(version), INDEX_VERSION);
    if (json_integer_value(version) < 1 || !json_is_string(packed) || !json_is_array(files))
        return fail_as_damaged(path, "it lacks its version, its rules or its files", error);
    json_t *ours = packed_rules_json(rules);
    bool same = json_equal(ours, packed);
    json_decref(ours);
    return same ? read_entries(path, files, list, error)
                : sit_fail(error, SIT_WRONG_RULES, "%s lists the tables of other rules than %s",
                           path, rules->name);
}

static sit_status load_json(const char *path, int file, json_t **json, struct timespec *time,
                            sit_error *error) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return publish_cannot_read(path, error);
    if (!S_ISREG(facts.st_mode) || facts.st_size > MOST_INDEX_BYTES)
        return sit_fail(error, SIT_WRONG_RULES, "%s is not a list of tables", path);
    *time = facts.st_mtim;
    size_t size = (size_t)facts.st_size;
    char *text = calloc(size + 1, 1);
    if (!text)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        sit_disk_read(file, 0, text, size) ? SIT_OK : publish_cannot_read(path, error);
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (status == SIT_OK && !(*json = json_loadb(text + mark, size - mark, 0, NULL)))
        status = fail_as_damaged(path, "it is cut short, or is not JSON", error);
    free(text);
    return status;
}

sit_status publish_list_read(const publish_folder *folder, const sit_rules *rules,
                             publish_list *list, sit_error *error) {
    *list = (publish_list){0};
    char path[PUBLISH_PATH_BYTES];
    int file = publish_open(publish_path(folder, PUBLISH_INDEX, path));
    if (file < 0)
        return errno == ENOENT || errno == ENOTDIR ? SIT_MISSING : publish_cannot_read(path, error);
    json_t *index = NULL;
    sit_status status = load_json(path, file, &index, &list->time, error);
    close(file);
    if (status == SIT_OK)
        status = read_index(path, index, rules, list, error);
    json_decref(index);
    if (status != SIT_OK) {
        free(list->entries);
        *list = (publish_list){0};
    }
    return status;
}

/* ---- Writing ---- */

static json_t *entry_json(const publish_entry *entry) {
    json_t *object = json_pack("{s:s, s:I, s:s, s:o}", "name", entry->name, "bytes",
                               (json_int_t)entry->bytes, "sha256", entry->sha256, "prefix",
                               base64_json(entry->prefix, publish_prefix_bytes(entry)));
    if (entry->index_bytes)
        json_put(&object, "index_bytes", json_integer((json_int_t)entry->index_bytes));
    if (entry->header_bytes)
        json_put(&object, "header", base64_json(entry->header, entry->header_bytes));
    if (entry->of_parts) {
        json_put(&object, "parts", json_integer((json_int_t)entry->parts));
        json_put(&object, "complete", json_boolean(entry->complete));
    }
    return object;
}

static json_t *rule_file_json(const sit_rules *rules) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    rule_file_write(stream, rules);
    bool written = !ferror(stream);
    json_t *json = fclose(stream) == 0 && written && text ? text_json(text) : NULL;
    free(text);
    return json;
}

bool publish_write_index(const publish_list *list, const sit_rules *rules, FILE *out) {
    json_t *files = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_append(&files, entry_json(&list->entries[i]));
    char folder[SIT_FOLDER_BYTES];
    json_t *index = json_pack("{s:i}", "sitb_index", INDEX_VERSION);
    json_put(&index, "rules", text_json(rules->name));
    json_put(&index, "folder", text_json(sit_rules_folder(rules, folder)));
    json_put(&index, "packed_rules", packed_rules_json(rules));
    json_put(&index, "rule_file", rule_file_json(rules));
    json_put(&index, "files", files);
    char *text = index ? json_dumps(index, JSON_COMPACT) : NULL;
    bool made = text != NULL;
    if (made)
        fprintf(out, "%s\n", text);
    free(text);
    json_decref(index);
    return made;
}

void publish_write_sums(const publish_list *list, FILE *out) {
    for (size_t i = 0; i < list->count; i++)
        fprintf(out, "%s  %s\n", list->entries[i].sha256, list->entries[i].name);
}
