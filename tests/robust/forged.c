/* Headers and blocks that pass their checksums, and that no generator wrote. */
#include "tables/codec/packed_block.h"
#include "tables/file/header.h"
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

/* Else `verify`, which expands blocks, could pass a file that probes read otherwise. */
Test(forged, too_great_a_symbol_is_the_greatest_for_both_readers) {
    const int longest_plies[] = {9, 99, 999};
    const int16_t strays[] = {1024, 1025, -256, INT16_MIN};
    sit_decoder *decoder = sit_decoder_new();
    for (size_t i = 0; i < COUNT_OF(longest_plies); i++) {
        sit_tally tally[] = {{sit_win_in(longest_plies[i]), 1}, {sit_win_in(1), 1}};
        sit_coding coding = sit_coding_for(test_material("KRvK"), SIT_DTM,
                                           &(sit_stats){.count = 2, .tally = tally});
        sit_coding_set_method(&coding, SIT_BY_PREDICTION);
        decoder->kind = SIT_FLAT_BLOCK;
        decoder->stored[0] = UINT64_MAX;
        memcpy(decoder->predicted.ranks + SIT_LEAD_RANKS, strays, sizeof strays);
        _Alignas(64) sit_score scores[64];
        sit_expand_block(decoder, &coding, scores);
        sit_pack_block(decoder, &coding);
        for (uint32_t at = 0; at < COUNT_OF(strays); at++) {
            int symbol = sit_packed_symbol(&coding, (const _Atomic uint64_t *)decoder->words, at);
            cr_assert_eq(sit_packed_symbol_score(&coding, symbol), sit_win_in(1));
            cr_assert_eq(scores[at], sit_win_in(1));
        }
    }
    sit_decoder_free(decoder);
}
