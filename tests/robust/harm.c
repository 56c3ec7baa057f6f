#include "tests/robust/harm.h"

#include "tests/support/positions.h"

#include <string.h>

enum { PAGE_BYTES = 4096 };

static size_t between(uint64_t *seed, size_t first, size_t end) {
    return first + test_random(seed, (uint32_t)(end - first));
}

/* The small parts of a file are hit as often as the large. */
static size_t pick_offset(const table_anatomy *file, uint64_t *seed) {
    const size_t starts[] = {0, SIT_PREFIX_BYTES, file->index_offset, file->header_offset,
                             file->size};
    uint32_t part = test_random(seed, 4);
    return between(seed, starts[part], starts[part + 1]);
}

static void put_range(const table_anatomy *file, size_t first, size_t end, sit_buffer *out) {
    sit_put_bytes(out, file->bytes + first, end - first);
}

/* `edges` has the start and end of one range, then of a later one. */
static void put_swapped(const table_anatomy *file, const size_t edges[4], sit_buffer *out) {
    put_range(file, 0, edges[0], out);
    put_range(file, edges[2], edges[3], out);
    put_range(file, edges[1], edges[2], out);
    put_range(file, edges[0], edges[1], out);
    put_range(file, edges[3], file->size, out);
}

static void swap_blocks(harm kind, const table_anatomy *file, uint64_t *seed, sit_buffer *out) {
    size_t first = between(seed, 0, file->blocks - 1);
    size_t second = between(seed, first + 1, file->blocks);
    size_t edges[4] = {first, first + 1, second, second + 1};
    for (int i = 0; i < 4; i++)
        edges[i] = kind == SWAPPED_BLOCKS
                       ? anatomy_block_offset(file, (uint32_t)edges[i])
                       : file->index_offset + edges[i] * file->header.index_width;
    put_swapped(file, edges, out);
}

static void change_length(harm kind, const table_anatomy *file, uint64_t *seed, sit_buffer *out) {
    size_t at = kind == ADDED_BYTES && test_random(seed, 2) ? file->size : pick_offset(file, seed);
    size_t count = between(seed, 1, test_random(seed, 2) ? 4 : PAGE_BYTES);
    put_range(file, 0, at, out);
    for (size_t i = 0; kind == ADDED_BYTES && i < count; i++)
        sit_put_fixed(out, test_random(seed, 256), 1);
    at += kind == LOST_BYTES ? count : 0;
    if (kind != CUT_SHORT && at < file->size)
        put_range(file, at, file->size, out);
}

static void overwrite_page(const table_anatomy *source, size_t at, sit_buffer *out) {
    at -= at % PAGE_BYTES;
    for (size_t end = at + PAGE_BYTES; at < end && at < out->size; at++)
        out->data[at] = source && at < source->size ? source->bytes[at] : 0;
}

static void change_in_place(harm kind, harm_target target, uint64_t *seed, sit_buffer *out) {
    const table_anatomy *file = target.file;
    put_range(file, 0, file->size, out);
    if (kind == ZEROED_PAGE || kind == FOREIGN_PAGE) {
        overwrite_page(kind == FOREIGN_PAGE ? target.other_rules : NULL, pick_offset(file, seed),
                       out);
    } else if (kind == NEWER_VERSION) {
        out->data[SIT_MAGIC_BYTES] = (uint8_t)between(seed, SIT_FORMAT_VERSION + 1, 256);
        uint64_t sum = sit_header_checksum(out->data, out->data + file->header_offset,
                                           file->size - file->header_offset);
        memcpy(out->data + SIT_PREFIX_BYTES - sizeof sum, &sum, sizeof sum);
    } else {
        for (size_t bits = kind == FLIPPED_BIT ? 1 : between(seed, 2, 20); bits > 0; bits--) {
            size_t at = pick_offset(file, seed);
            out->data[at] ^= 1U << test_random(seed, 8);
        }
    }
}

void harm_apply(harm kind, harm_target target, uint64_t *seed, sit_buffer *out) {
    const table_anatomy *file = target.file;
    do {
        out->size = 0;
        if (kind == SWAPPED_BLOCKS || kind == SWAPPED_INDEX_ENTRIES)
            swap_blocks(kind, file, seed, out);
        else if (kind == CUT_SHORT || kind == ADDED_BYTES || kind == LOST_BYTES)
            change_length(kind, file, seed, out);
        else if (kind == OTHER_TABLE)
            put_range(target.other_table, 0, target.other_table->size, out);
        else if (kind == OTHER_RULES)
            put_range(target.other_rules, 0, target.other_rules->size, out);
        else if (kind != EMPTIED)
            change_in_place(kind, target, seed, out);
    } while (out->size == file->size && memcmp(out->data, file->bytes, file->size) == 0);
}
