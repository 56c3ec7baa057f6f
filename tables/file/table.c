/* Opens a table, and keeps its header in memory. */
#include "tables/file/table.h"

#include "tables/codec/packed_block.h"
#include "tables/file/opened.h"
#include "tables/file/part_format.h"

#include <stdlib.h>
#include <string.h>

/* A result that misses the cache is mostly two reads, and a hint saves one. Hints are outside the
 * cache's budget, so a larger file has none. */
enum { MOST_HINTED_BLOCKS = 1 << 16 };

static void prepare_probing(sit_table *table) {
    const sit_coding *coding = table->header.coding;
    sit_locator_init(&table->locator, &coding[SIT_WHITE].layout, &coding[SIT_BLACK].layout);
    for (int side = 0; side < 2; side++)
        for (int symbol = 0; coding[side].stored && symbol < SIT_LISTED_SYMBOLS; symbol++)
            table->scores[side][symbol] = sit_packed_symbol_score(&coding[side], symbol);
}

static sit_status read_header(sit_table *table, sit_error *error) {
    uint8_t prefix[SIT_PREFIX_BYTES];
    sit_status status = table->bytes ? sit_table_read_at(table, 0, prefix, sizeof prefix, error)
                                     : sit_fail_table(table, "the file is empty", error);
    if (status != SIT_OK)
        return status;
    if (memcmp(prefix, SIT_MAGIC, SIT_MAGIC_BYTES) != 0)
        return sit_fail_table(table, "not a table file", error);
    sit_reader in = {prefix + SIT_MAGIC_BYTES, prefix + sizeof prefix, false};
    unsigned version = (unsigned)sit_get_fixed(&in, 4);
    if (version < SIT_OLDEST_FORMAT_VERSION || version > SIT_FORMAT_VERSION)
        return sit_fail_damaged(error, version > SIT_FORMAT_VERSION ? SIT_TOO_NEW : SIT_CORRUPT,
                                table->path, &table->label,
                                "format version %u, but this sitb reads only versions %d to %d",
                                version, SIT_OLDEST_FORMAT_VERSION, SIT_FORMAT_VERSION);
    if (version == SIT_PARTS_VERSION)
        return sit_prefix_is_of_parts(prefix)
                   ? sit_fail(error, SIT_MISSING, "%s has only some parts of its ending",
                              table->path)
                   : sit_fail_table(table, "the header fails its checksum", error);
    size_t size = sit_get_fixed(&in, 4);
    uint64_t offset = sit_get_fixed(&in, 8);
    if (size > SIT_MAX_HEADER_BYTES || offset > table->bytes || offset + size != table->bytes)
        return sit_fail_table(table, "the file is not the size that it records", error);

    table->checksum = sit_get_fixed(&in, 8);
    uint8_t *bytes = (uint8_t *)malloc(size + 1);
    status = bytes ? sit_table_read_at(table, offset, bytes, size, error) : SIT_NO_MEMORY;
    if (status == SIT_OK && sit_header_checksum(prefix, bytes, size) != table->checksum)
        status = sit_fail_table(table, "the header fails its checksum", error);
    if (status == SIT_OK &&
        (status = sit_header_get(&table->header, bytes, size, &table->seed)) == SIT_CORRUPT)
        sit_fail_table(table, "the header makes no sense", error);
    free(bytes);
    if (status != SIT_OK)
        return status == SIT_NO_MEMORY ? sit_fail(error, status, "out of memory") : status;

    table->header.version = version;
    for (int side = 0; side <= 2; side++)
        table->first_block[side] = sit_header_blocks_before(&table->header, side);
    uint64_t index_bytes = ((uint64_t)table->first_block[2] + 1) * table->header.index_width;
    if (offset < SIT_PREFIX_BYTES + index_bytes)
        return sit_fail_table(table, "the header makes no sense", error);
    table->index_offset = offset - index_bytes;
    prepare_probing(table);
    if (table->header.metric != SIT_WDL || table->first_block[2] > MOST_HINTED_BLOCKS ||
        table->bytes > UINT32_MAX)
        return SIT_OK;
    table->hints = (_Atomic(uint32_t) *)calloc(table->first_block[2] + 1, sizeof *table->hints);
    return table->hints ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

/* NULL on failure, with the cause in `*status`. */
static sit_table *open_any(const char *path, sit_table_label label, sit_status *status,
                           sit_error *error) {
    size_t path_bytes = strlen(path) + 1;
    sit_table *table = (sit_table *)calloc(1, sizeof *table + path_bytes);
    if (!table) {
        *status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
        return NULL;
    }
    table->path = (char *)memcpy(table + 1, path, path_bytes);
    table->label = label;
    table->file = SIT_NO_FILE;
    sit_error cause;
    sit_os_facts facts = {0, 0, false};
    *status = sit_os_open(path, &table->file, &facts, &cause);
    table->bytes = facts.bytes;
    table->stamp = facts.stamp;
    *status =
        *status == SIT_OK ? read_header(table, error) : sit_fail_reading(table, &cause, error);
    if (*status == SIT_OK)
        return table;
    sit_table_close(table);
    return NULL;
}

sit_status sit_table_open(const char *path, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error) {
    sit_status status = SIT_OK;
    sit_table *opened = open_any(path, sit_table_label_of(rules, material, metric), &status, error);
    if (!opened)
        return status;
    const sit_header *header = &opened->header;
    status = sit_check_subject(path, &opened->label, rules, &header->rules, header->material,
                               header->metric, error);
    if (status == SIT_OK)
        *table = opened;
    else
        sit_table_close(opened);
    return status;
}

sit_status sit_table_rules_at(const char *path, sit_rules *rules, sit_error *error) {
    sit_status status = SIT_OK;
    sit_table *table = open_any(path, (sit_table_label){0}, &status, error);
    if (table)
        *rules = table->header.rules;
    sit_table_close(table);
    return status;
}

void sit_table_release_file(sit_table *table) {
    /* In this order a child that is forked in between does not close it twice. */
    sit_os_file file = table->file;
    table->file = SIT_NO_FILE;
    if (file != SIT_NO_FILE)
        sit_os_close(file);
}

sit_file_fate sit_table_fate(const sit_table *table) {
    uint64_t stamp = 0;
    sit_status status = sit_os_stamp(table->path, &stamp);
    if (status != SIT_OK || stamp == table->stamp)
        return status == SIT_MISSING ? SIT_FILE_LOST : SIT_FILE_STANDS;
    const sit_header *header = &table->header;
    sit_table *successor = NULL;
    status = sit_table_open(table->path, &header->rules, header->material, header->metric,
                            &successor, NULL);
    sit_table_close(successor);
    return status == SIT_OK ? SIT_FILE_REPLACED : SIT_FILE_LOST;
}

bool sit_tables_alike(const sit_table *a, const sit_table *b) {
    return a->checksum == b->checksum && strcmp(a->path, b->path) == 0;
}

void sit_table_take_file(sit_table *table, sit_table *from) {
    table->stamp = from->stamp;
    table->file = from->file;
    from->file = SIT_NO_FILE;
    sit_table_close(from);
}

void sit_table_close(sit_table *table) {
    if (!table)
        return;
    sit_table_release_file(table);
    sit_header_release(&table->header);
    free((void *)table->hints);
    free(table);
}

const sit_header *sit_table_header(const sit_table *table) { return &table->header; }
const char *sit_table_path_of(const sit_table *table) { return table->path; }
uint64_t sit_table_bytes(const sit_table *table) { return table->bytes; }
uint32_t sit_table_blocks(const sit_table *table) { return table->first_block[2]; }
bool sit_table_leaves_captures(const sit_table *table) { return table->header.leaves_captures; }
bool sit_table_leaves_results(const sit_table *table) { return table->header.leaves_results; }

bool sit_table_stores(const sit_table *table, sit_color side) {
    return table->header.coding[side].stored;
}

const sit_layout *sit_table_layout(const sit_table *table, sit_color side) {
    return &table->header.coding[side].layout;
}

const sit_stats *sit_table_stats(const sit_table *table, sit_color side) {
    return &table->header.stats[side];
}

bool sit_table_has_wins(const sit_table *table) {
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < table->header.stats[side].count; i++)
            if (table->header.stats[side].tally[i].score != SIT_SCORE_DRAW)
                return true;
    return false;
}

bool sit_table_is_all_draws(const sit_table *table) {
    return table->header.metric == SIT_WDL && !sit_table_has_wins(table);
}
