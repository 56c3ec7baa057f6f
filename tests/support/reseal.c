#include "tests/support/reseal.h"

#include "tables/file/stored_part.h"

#include <stdio.h>
#include <stdlib.h>

static bool write_all(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

static void seal(uint8_t *bytes, size_t size, uint64_t seed, uint32_t number) {
    uint32_t sum = sit_block_checksum(seed, number, bytes, size - sizeof sum);
    memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
}

/* Moves `in` past the batch. False if it is not all there. */
static bool seal_batch(uint8_t *bytes, sit_reader *in, sit_material material, uint64_t seed,
                       uint64_t *link) {
    size_t size = sit_get_fixed(in, 4);
    const uint8_t *old_link = sit_get_bytes(in, sizeof *link);
    const uint8_t *list = sit_get_bytes(in, size);
    if (in->failed)
        return false;
    *link = sit_link_after(*link, list, size);
    memcpy(bytes + (old_link - bytes), link, sizeof *link);
    for (sit_reader entries = {list, list + size, false};
         entries.at < entries.end && !entries.failed && !in->failed;) {
        sit_part_entry entry;
        sit_get_entry(&entries, material, &entry);
        sit_part part = sit_part_of_entry(&entry, material);
        const uint8_t *head = sit_get_bytes(in, entry.head_bytes + entry.block_bytes);
        if (head && entry.head_bytes && !entries.failed)
            seal(bytes + (head - bytes), entry.head_bytes, sit_part_seed(seed, &part), 0);
    }
    return !in->failed;
}

static void seal_frame(uint8_t *bytes, size_t size) {
    uint32_t described = 0;
    if (size >= SIT_DESCRIPTION_OFFSET)
        memcpy(&described, bytes + SIT_MAGIC_BYTES + 4, sizeof described);
    if (!described || described > size - SIT_DESCRIPTION_OFFSET)
        return;
    uint64_t seed = sit_description_seed(bytes + SIT_DESCRIPTION_OFFSET, described);
    memcpy(bytes + SIT_MAGIC_BYTES + 8, &seed, sizeof seed);
    uint64_t sum = sit_description_seed(bytes, SIT_PREFIX_BYTES - sizeof sum);
    memcpy(bytes + SIT_PREFIX_BYTES - sizeof sum, &sum, sizeof sum);

    sit_reader in = {bytes + SIT_DESCRIPTION_OFFSET, bytes + size, false};
    sit_rules rules;
    sit_material material;
    sit_metric metric = SIT_WDL;
    bool has_subject = sit_get_subject(&in, &rules, &material, &metric);
    sit_commit commit = {SIT_DESCRIPTION_OFFSET + described, seed};
    in.at = bytes + commit.end;
    for (uint64_t link = seed; has_subject && seal_batch(bytes, &in, material, seed, &link);)
        commit = (sit_commit){(uint64_t)(in.at - bytes), link};
    sit_buffer copies = {0};
    sit_put_commit(commit, seed, &copies);
    memcpy(bytes + SIT_PREFIX_BYTES, copies.data, copies.size);
    free(copies.data);
}

static void seal_blocks(uint8_t *bytes, const sit_stored_part *part, const sit_stored_side *side) {
    for (uint32_t first = 0; first < side->blocks; first += SIT_SHELF_BLOCKS) {
        sit_shelf shelf = side->shelf[first / SIT_SHELF_BLOCKS];
        for (sit_reader sizes = {shelf.sizes, part->head_end, false}; shelf.listed;) {
            size_t size = sit_get_number(&sizes, SIZE_MAX);
            seal(bytes + shelf.offset, size, side->seed, first + (uint32_t)sit_pop(&shelf.listed));
            shelf.offset += size;
        }
    }
}

bool test_write_resealed(const char *path, uint8_t *bytes, size_t size) {
    seal_frame(bytes, size);
    if (!write_all(path, bytes, size))
        return false;
    sit_part_file *file = NULL;
    sit_styles styles = {0};
    bool opened =
        sit_part_file_open(path, NULL, sit_bare_kings(), SIT_WDL, &file, NULL) == SIT_OK &&
        sit_part_file_catch_up(file, NULL) == SIT_OK &&
        sit_part_file_styles(file, &styles, NULL) == SIT_OK;
    size_t cursor = 0;
    for (sit_part_entry *entry;
         opened && (entry = sit_part_directory_next(&file->directory, &cursor));) {
        sit_stored_part part;
        bool sound = sit_stored_part_open(&part, file, &styles, entry, NULL) == SIT_OK;
        for (int side = 0; sound && side < 2; side++)
            seal_blocks(bytes, &part, &part.side[side]);
        sit_stored_part_close(&part);
    }
    sit_styles_release(&styles);
    sit_part_file_close(file, NULL);
    return write_all(path, bytes, size);
}
