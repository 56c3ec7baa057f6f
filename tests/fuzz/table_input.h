/* An input of the table target: this, a file's header, and the bytes of one block. */
#ifndef SIT_TESTS_FUZZ_TABLE_INPUT_H
#define SIT_TESTS_FUZZ_TABLE_INPUT_H

#include <stdint.h>

typedef struct {
    uint32_t block; /* modulo the number of blocks */
    uint16_t header_bytes;
    uint8_t plain;  /* if odd, the block is given as it is after decompression */
    uint8_t probed; /* if odd, the file is also read through a table set */
    /* Bits to flip in the prefix, before its checksum is taken, and in the block's first entry of
     * the index. */
    uint8_t prefix_byte, prefix_bits, index_byte, index_bits;
} table_input;

#endif
