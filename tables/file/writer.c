#include "tables/file/writer.h"

#include "tables/codec/encoder.h"
#include "tables/file/paths.h"
#include "tables/os/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLUSH_BYTES = 1 << 20 };

struct sit_writer {
    sit_header *header;
    int file;
    uint64_t seed;
    uint64_t flushed_bytes;
    sit_buffer pending;
    sit_buffer header_bytes;
    uint32_t blocks;
    uint64_t *block_ends;
    char path[SIT_PATH_BYTES];
    char part_path[SIT_PATH_BYTES + sizeof SIT_UNFINISHED_SUFFIX];
};

static sit_status cannot_write(const sit_writer *writer, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", writer->path, strerror(errno));
}

sit_status sit_writer_open(const char *path, sit_header *header, sit_writer **writer,
                           sit_error *error) {
    sit_writer *made = *writer = calloc(1, sizeof *made);
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->header = header;
    header->version = SIT_WHOLE_VERSION;
    snprintf(made->path, sizeof made->path, "%s", path);
    snprintf(made->part_path, sizeof made->part_path, "%s" SIT_UNFINISHED_SUFFIX, path);
    made->file = sit_disk_open(made->part_path, O_RDWR | O_CREAT, 0666);
    if (made->file < 0)
        return cannot_write(made, error);
    sit_writer_rewind(made);
    made->block_ends = calloc(sit_header_blocks_before(header, 2), sizeof *made->block_ends);
    sit_header_put_description(header, &made->header_bytes);
    if (!made->block_ends || made->header_bytes.failed)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->seed = sit_description_seed(made->header_bytes.data, made->header_bytes.size);
    return SIT_OK;
}

static sit_status flush(sit_writer *writer, sit_error *error) {
    if (writer->pending.failed)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    if (!sit_disk_write(writer->file, writer->flushed_bytes, writer->pending.data,
                        writer->pending.size))
        return cannot_write(writer, error);
    writer->flushed_bytes += writer->pending.size;
    writer->pending.size = 0;
    return SIT_OK;
}

sit_status sit_writer_add(sit_writer *writer, const sit_buffer *blocks, sit_error *error) {
    for (sit_reader in = {blocks->data, blocks->data + blocks->size, false}; in.at < in.end;) {
        size_t size = sit_get_fixed(&in, SIT_BLOCK_SIZE_BYTES);
        const uint8_t *block = sit_get_bytes(&in, size);
        sit_put_bytes(&writer->pending, block, size);
        sit_put_fixed(&writer->pending,
                      sit_block_checksum(writer->seed, writer->blocks, block, size),
                      SIT_BLOCK_CHECKSUM_BYTES);
        writer->block_ends[writer->blocks++] = writer->flushed_bytes + writer->pending.size;
    }
    return writer->pending.size >= FLUSH_BYTES ? flush(writer, error) : SIT_OK;
}

static uint64_t block_start(const sit_writer *writer, uint32_t block) {
    return block ? writer->block_ends[block - 1] : SIT_PREFIX_BYTES;
}

sit_status sit_writer_save(sit_writer *writer, sit_buffer *state, sit_error *error) {
    for (uint32_t block = 0; block < writer->blocks; block++)
        sit_put_number(state, writer->block_ends[block] - block_start(writer, block));
    sit_status status = flush(writer, error);
    return status != SIT_OK || fsync(writer->file) == 0 ? status : cannot_write(writer, error);
}

void sit_writer_rewind(sit_writer *writer) {
    writer->blocks = 0;
    writer->flushed_bytes = SIT_PREFIX_BYTES;
}

bool sit_writer_resume(sit_writer *writer, sit_reader state) {
    uint32_t most = sit_header_blocks_before(writer->header, 2);
    while (state.at < state.end) {
        size_t size = sit_get_number(&state, SIT_MAX_BLOCK_BYTES + SIT_BLOCK_CHECKSUM_BYTES);
        uint8_t *block = sit_buffer_room(&writer->pending, size);
        if (!block || size <= SIT_BLOCK_CHECKSUM_BYTES || writer->blocks == most ||
            !sit_disk_read(writer->file, writer->flushed_bytes, block, size) ||
            !sit_block_is_sound(writer->seed, writer->blocks, block, size))
            return false;
        writer->block_ends[writer->blocks++] = writer->flushed_bytes += size;
    }
    return !state.failed;
}

sit_status sit_writer_publish(sit_writer *writer, sit_error *error) {
    sit_buffer *out = &writer->pending;
    sit_buffer *header = &writer->header_bytes;
    size_t width = 1;
    while (writer->block_ends[writer->blocks - 1] >> 8 * width)
        width++;
    writer->header->index_width = width;
    sit_put_fixed(out, SIT_PREFIX_BYTES, width);
    for (uint32_t block = 0; block < writer->blocks; block++)
        sit_put_fixed(out, writer->block_ends[block], width);
    uint64_t header_offset = writer->flushed_bytes + out->size;
    sit_header_put_rest(writer->header, header);
    sit_put_bytes(out, header->data, header->size);
    out->failed |= header->failed;
    sit_status status = flush(writer, error);
    if (status != SIT_OK)
        return status;

    writer->flushed_bytes = 0;
    sit_put_bytes(out, SIT_MAGIC, SIT_MAGIC_BYTES);
    sit_put_fixed(out, writer->header->version, 4);
    sit_put_fixed(out, header->size, 4);
    sit_put_fixed(out, header_offset, 8);
    sit_put_fixed(out, sit_header_checksum(out->data, header->data, header->size), 8);
    status = flush(writer, error);
    if (status != SIT_OK)
        return status;
    if (ftruncate(writer->file, (off_t)(header_offset + header->size)) != 0 ||
        !sit_disk_publish(writer->file, writer->part_path, writer->path))
        return cannot_write(writer, error);
    return SIT_OK;
}

void sit_writer_close(sit_writer *writer) {
    if (!writer)
        return;
    if (writer->file >= 0)
        close(writer->file);
    free(writer->pending.data);
    free(writer->header_bytes.data);
    free(writer->block_ends);
    free(writer);
}
