/* From one position to its stored score: where it lies, and its block as the words of a cache. */
#include "tables/codec/packed_block.h"
#include "tables/file/blocks.h"

static inline sit_location location_of(const sit_table *table, sit_color side, uint64_t index) {
    int block_bits = table->header.coding[side].block_bits;
    uint32_t within = (uint32_t)index & ((1U << block_bits) - 1);
    return (sit_location){table->first_block[side] + (uint32_t)(index >> block_bits),
                          within << 1 | side};
}

sit_location sit_table_locate(const sit_table *table, const sit_position *position, bool swapped) {
    return location_of(table, position->to_move ^ swapped,
                       sit_locate(&table->locator, position, swapped));
}

sit_location sit_table_locate_and_reach(const sit_table *table, const sit_position *position,
                                        bool swapped, sit_bitboard *reach) {
    return location_of(table, position->to_move ^ swapped,
                       sit_locate_and_reach(&table->locator, position, swapped, reach));
}

sit_location sit_location_with_shortfall(sit_location location, int shortfall_plies) {
    location.offset |= (uint32_t)shortfall_plies << (SIT_MAX_DELAY_BLOCK_BITS + 1);
    return location;
}

sit_score sit_table_block_score(const sit_table *table, const _Atomic(uint64_t) *words,
                                uint32_t offset) {
    const sit_coding *coding = &table->header.coding[offset & 1];
    int symbol = sit_packed_symbol(coding, words, offset >> 1);
    if (symbol < SIT_LISTED_SYMBOLS)
        return table->scores[offset & 1][symbol];
    if (symbol == SIT_STILL_CODED)
        return SIT_SCORE_NONE;
    return sit_packed_symbol_score(coding, symbol);
}

void sit_table_prefetch(const sit_table *table, const _Atomic(uint64_t) *words, uint32_t offset) {
    sit_packed_prefetch(&table->header.coding[offset & 1], words, offset >> 1);
}

static sit_color side_of_block(const sit_table *table, uint32_t block) {
    return block >= table->first_block[SIT_BLACK];
}

static sit_status unpack(const sit_table *table, uint32_t block, sit_reader bytes,
                         sit_decoder *decoder, size_t *word_count, sit_error *error) {
    sit_color side = side_of_block(table, block);
    const sit_coding *coding = &table->header.coding[side];
    if (!sit_decode_to_pack(decoder, coding, side, block - table->first_block[side], bytes))
        return sit_fail_decoding(table, block, decoder, error);
    *word_count = sit_pack_block(decoder, coding);
    return SIT_OK;
}

sit_status sit_table_read_block(const sit_table *table, uint32_t block, bool whole,
                                sit_decoder *decoder, size_t *word_count, sit_error *error) {
    sit_reader bytes = {0};
    sit_status status = sit_table_fetch_one(table, block, &decoder->input, &bytes, error);
    if (status != SIT_OK)
        return status;
    const sit_coding *coding = &table->header.coding[side_of_block(table, block)];
    if (whole || !sit_may_stay_coded(coding, bytes))
        return unpack(table, block, bytes, decoder, word_count, error);
    *word_count = sit_pack_coded_block(decoder, bytes);
    return SIT_OK;
}

sit_status sit_table_decode_held(const sit_table *table, uint32_t block, sit_decoder *decoder,
                                 size_t *word_count, sit_error *error) {
    return unpack(table, block, sit_held_bytes(decoder), decoder, word_count, error);
}

sit_status sit_table_held_score(const sit_table *table, sit_location location, sit_decoder *decoder,
                                sit_score *score, sit_error *error) {
    if (!sit_coded_bytes(decoder->words[0])) {
        *score = sit_table_block_score(table, (const _Atomic(uint64_t) *)decoder->words,
                                       location.offset);
        return SIT_OK;
    }
    const sit_coding *coding = &table->header.coding[location.offset & 1];
    int symbol = 0;
    if (!sit_decode_palette_at(coding, sit_held_bytes(decoder), &decoder->rows,
                               location.offset >> 1, &symbol))
        return sit_fail_block(table, location.block, "cannot be decoded", error);
    *score = sit_packed_symbol_score(coding, symbol);
    return SIT_OK;
}
