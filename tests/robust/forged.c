/* Headers that pass their checksum and ask for too much. */
#include "tables/header.h"
#include "tests/robust/site.h"

#include <stdlib.h>

static sit_header header_of(const char *material) {
    sit_header header = {.material = test_material(material), .index_width = 8};
    for (int side = 0; side < 2; side++)
        header.coding[side] = sit_coding_for(header.material, SIT_WDL, &header.stats[side]);
    return header;
}

static sit_status read_back(const sit_header *header) {
    sit_buffer bytes = {0};
    sit_header_put_description(header, &bytes);
    sit_header_put_rest(header, &bytes);
    sit_header again;
    sit_status status = sit_header_get(&again, bytes.data, bytes.size, &(uint64_t){0});
    sit_header_release(&again);
    free(bytes.data);
    return status;
}

Test(forged, more_blocks_than_can_be_numbered_are_refused) {
    sit_header header = header_of("KRRSvKRRS");
    cr_assert_eq(read_back(&header), SIT_OK);
    header.coding[SIT_WHITE].block_bits = 12;
    cr_assert_eq(read_back(&header), SIT_CORRUPT);
}
