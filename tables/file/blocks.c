/* The index has no checksum of its own, so what is remembered of it is a hint, which the block's
 * checksum proves or disproves. */
#include "tables/file/blocks.h"

#include <stdlib.h>

sit_status sit_fail_block(const sit_table *table, uint32_t block, const char *how,
                          sit_error *error) {
    return sit_fail_damaged(error, SIT_CORRUPT, table->path, &table->label, "block %u %s", block,
                            how);
}

sit_status sit_fail_decoding(const sit_table *table, uint32_t block, sit_decoder *decoder,
                             sit_error *error) {
    return sit_decoder_ran_short(decoder)
               ? sit_fail(error, SIT_NO_MEMORY, "out of memory")
               : sit_fail_block(table, block, "cannot be decoded", error);
}

/* Where each of up to SIT_RUN_BLOCKS blocks starts, and where the last ends. */
static sit_status read_index(const sit_table *table, uint32_t first, uint32_t count,
                             uint64_t *offset, sit_error *error) {
    size_t width = table->header.index_width;
    uint8_t entries[(SIT_RUN_BLOCKS + 1) * sizeof(uint64_t)];
    sit_status status = sit_table_read_at(table, table->index_offset + first * width, entries,
                                          (count + 1) * width, error);
    sit_reader index = {entries, entries + sizeof entries, false};
    for (uint32_t i = 0; i <= count && status == SIT_OK; i++)
        offset[i] = sit_get_fixed(&index, width);
    return status;
}

/* Reads and checks the blocks at these offsets, and gives a reader on each. */
static sit_status fetch_at(const sit_table *table, uint32_t first, uint32_t count,
                           const uint64_t *offset, sit_buffer *buffer, sit_reader *blocks,
                           sit_error *error) {
    for (uint32_t i = 0; i < count; i++)
        if (offset[i + 1] > table->index_offset || offset[i + 1] < offset[i] ||
            offset[i + 1] - offset[i] <= SIT_BLOCK_CHECKSUM_BYTES ||
            offset[i + 1] - offset[i] > SIT_MAX_BLOCK_BYTES + SIT_BLOCK_CHECKSUM_BYTES)
            return sit_fail_block(table, first + i, "is misplaced in the index", error);
    buffer->failed = false;
    uint8_t *bytes = sit_buffer_room(buffer, offset[count] - offset[0] + SIT_BLOCK_SLACK_BYTES);
    if (!bytes)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        sit_table_read_at(table, offset[0], bytes, offset[count] - offset[0], error);
    for (uint32_t i = 0; i < count && status == SIT_OK; i++) {
        const uint8_t *start = bytes + (offset[i] - offset[0]);
        size_t size = offset[i + 1] - offset[i] - SIT_BLOCK_CHECKSUM_BYTES;
        if (!sit_block_is_sound(table->seed, first + i, start, size + SIT_BLOCK_CHECKSUM_BYTES))
            status = sit_fail_block(table, first + i, "fails its checksum", error);
        blocks[i] = (sit_reader){start, start + size, false};
    }
    return status;
}

sit_status sit_table_fetch(const sit_table *table, uint32_t first, uint32_t count,
                           sit_buffer *buffer, sit_reader *blocks, sit_error *error) {
    uint64_t offset[SIT_RUN_BLOCKS + 1];
    sit_status status = read_index(table, first, count, offset, error);
    return status == SIT_OK ? fetch_at(table, first, count, offset, buffer, blocks, error) : status;
}

/* Where the hint is absent or proves wrong, those of a whole run are read afresh. */
static sit_status fetch_by_hint(const sit_table *table, uint32_t block, sit_buffer *buffer,
                                sit_reader *bytes, sit_error *error) {
    uint64_t offset[SIT_RUN_BLOCKS + 1];
    for (int i = 0; i < 2; i++)
        offset[i] = atomic_load_explicit(&table->hints[block + i], memory_order_relaxed);
    if (offset[0] && offset[1]) {
        sit_error cause;
        sit_status status = fetch_at(table, block, 1, offset, buffer, bytes, &cause);
        if (status != SIT_CORRUPT)
            return status == SIT_OK ? status : sit_fail(error, status, "%s", cause.message);
    }
    uint32_t first = block - block % SIT_RUN_BLOCKS;
    uint32_t count = sit_run_length(first, sit_table_blocks(table));
    sit_status status = read_index(table, first, count, offset, error);
    if (status != SIT_OK)
        return status;
    for (uint32_t i = 0; i <= count; i++)
        atomic_store_explicit(&table->hints[first + i], (uint32_t)offset[i], memory_order_relaxed);
    return fetch_at(table, block, 1, offset + (block - first), buffer, bytes, error);
}

sit_status sit_table_fetch_one(const sit_table *table, uint32_t block, sit_buffer *buffer,
                               sit_reader *bytes, sit_error *error) {
    return table->hints ? fetch_by_hint(table, block, buffer, bytes, error)
                        : sit_table_fetch(table, block, 1, buffer, bytes, error);
}

sit_status sit_table_check(const sit_table *table, sit_error *error) {
    sit_buffer buffer = {0};
    sit_reader run[SIT_RUN_BLOCKS];
    sit_status status = SIT_OK;
    uint32_t end = sit_table_blocks(table);
    for (uint32_t block = 0; block < end && status == SIT_OK; block += SIT_RUN_BLOCKS)
        status = sit_table_fetch(table, block, sit_run_length(block, end), &buffer, run, error);
    free(buffer.data);
    return status;
}
