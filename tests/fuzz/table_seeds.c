/* Usage: fuzz_table_seeds DIR TABLE...
 * Cuts table files into inputs for the table target: the first and the largest block of each. */
#include "tables/file/paths.h"
#include "tests/fuzz/table_input.h"
#include "tests/fuzz/target.h"
#include "tests/robust/anatomy.h"

#include <zstd.h>

static void write_seed(const char *dir, int number, const table_anatomy *file, uint32_t block) {
    static uint8_t plain[SIT_MAX_PLAIN_BYTES];
    const uint8_t *bytes = file->bytes + anatomy_block_offset(file, block);
    size_t size = anatomy_block_bytes(file, block);
    sit_method method =
        file->header.coding[block >= sit_header_blocks_before(&file->header, SIT_BLACK)].method;
    table_input input = {.block = block,
                         .header_bytes = (uint16_t)(file->size - file->header_offset),
                         .plain = size != SIT_CONSTANT_BLOCK_BYTES && method != SIT_BY_PALETTE &&
                                  method != SIT_BY_VOTE,
                         .probed = block == 0};
    if (input.plain) {
        size = ZSTD_decompress(plain, sizeof plain, bytes, size);
        REQUIRE(!ZSTD_isError(size));
        bytes = plain;
    }
    char path[SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s/seed-%d-%u", dir, number, block);
    FILE *seed = fopen(path, "wb");
    REQUIRE(seed);
    fwrite(&input, sizeof input, 1, seed);
    fwrite(file->bytes + file->header_offset, 1, input.header_bytes, seed);
    fwrite(bytes, 1, size, seed);
    REQUIRE(fclose(seed) == 0);
}

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++) {
        table_anatomy file;
        REQUIRE(anatomy_read(argv[i], &file));
        uint32_t largest = 0;
        for (uint32_t block = 1; block < file.blocks; block++)
            if (anatomy_block_bytes(&file, block) > anatomy_block_bytes(&file, largest))
                largest = block;
        write_seed(argv[1], i, &file, 0);
        write_seed(argv[1], i, &file, largest);
        anatomy_release(&file);
    }
    return 0;
}
