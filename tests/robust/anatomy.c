#include "tests/robust/anatomy.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool find_parts(table_anatomy *file) {
    sit_reader in = {file->bytes, file->bytes + file->size, false};
    sit_get_bytes(&in, SIT_MAGIC_BYTES + 4);
    size_t header_bytes = sit_get_fixed(&in, 4);
    file->header_offset = sit_get_fixed(&in, 8);
    uint64_t seed = 0;
    if (in.failed || file->header_offset + header_bytes != file->size ||
        sit_header_get(&file->header, file->bytes + file->header_offset, header_bytes, &seed))
        return false;
    file->blocks = sit_header_blocks_before(&file->header, 2);
    file->index_offset = file->header_offset - (file->blocks + 1) * file->header.index_width;
    return true;
}

bool anatomy_read(const char *path, table_anatomy *file) {
    *file = (table_anatomy){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return false;
    struct stat facts;
    if (fstat(fileno(stream), &facts) == 0 && (file->bytes = malloc((size_t)facts.st_size)))
        file->size = fread(file->bytes, 1, (size_t)facts.st_size, stream);
    fclose(stream);
    if (file->size && find_parts(file))
        return true;
    anatomy_release(file);
    return false;
}

void anatomy_release(table_anatomy *file) {
    sit_header_release(&file->header);
    free(file->bytes);
    file->bytes = NULL;
}

size_t anatomy_block_offset(const table_anatomy *file, uint32_t block) {
    size_t width = file->header.index_width;
    sit_reader entry = {file->bytes + file->index_offset + block * width, file->bytes + file->size,
                        false};
    return sit_get_fixed(&entry, width);
}

size_t anatomy_block_bytes(const table_anatomy *file, uint32_t block) {
    return anatomy_block_offset(file, block + 1) - anatomy_block_offset(file, block) -
           SIT_BLOCK_CHECKSUM_BYTES;
}
