/* Where the parts of a sound table file lie, for tests that take one apart. */
#ifndef SIT_TESTS_ROBUST_ANATOMY_H
#define SIT_TESTS_ROBUST_ANATOMY_H

#include "tables/file/header.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
    sit_header header;
    uint32_t blocks;
    size_t index_offset, header_offset;
} table_anatomy;

/* False if the file cannot be read, or is no table. */
bool anatomy_read(const char *path, table_anatomy *file);
void anatomy_release(table_anatomy *file);

/* A block ends, after its checksum, where the next starts. `block` may be one past the last. */
size_t anatomy_block_offset(const table_anatomy *file, uint32_t block);
/* Without the checksum. */
size_t anatomy_block_bytes(const table_anatomy *file, uint32_t block);

#endif
