/* Lists of mate delays come back from their blocks, whole and one shortfall at a time. */
#include "tables/codec/encoder.h"
#include "tables/codec/packed_block.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <malloc.h>

/* One position in `rarity` has a list, whose numbers rise by up to `most_rise` a delay. Half of
 * those start as an earlier one does. */
static sit_chunk_delays random_lists(size_t positions, uint32_t rarity, uint32_t most_rise,
                                     uint64_t *seed) {
    sit_chunk_delays lists = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < positions; i++) {
        cr_assert(sit_chunk_delays_reserve(&lists, positions, count + SIT_TOO_LATE));
        uint32_t shortfall = 0;
        uint32_t extra = test_random(seed, most_rise);
        bool listed = test_random(seed, rarity) == 0;
        size_t back = (size_t)1 << 3 * test_random(seed, 4);
        if (listed && back <= i && test_random(seed, 2)) {
            const uint32_t *other = lists.first + i - back;
            uint32_t end =
                other[1] - test_random(seed, 2) * test_random(seed, other[1] - other[0] + 1);
            for (uint32_t at = other[0]; at < end; at++) {
                lists.delays[count++] = lists.delays[at];
                shortfall = lists.delays[at].shortfall_plies;
                extra = lists.delays[at].extra_moves + 1U;
            }
            listed = test_random(seed, 2);
        }
        for (; listed; extra += 1 + test_random(seed, most_rise)) {
            shortfall += 1 + test_random(seed, 2 * most_rise);
            if (shortfall > SIT_MAX_SHORTFALL_PLIES || extra > SIT_MAX_EXTRA_MOVES)
                break;
            lists.delays[count++] = (sit_mate_delay){(uint16_t)shortfall, (uint16_t)extra};
        }
        lists.first[i + 1] = count;
    }
    return lists;
}

static void round_trip_as(bool of_part, int block_bits, uint32_t rarity, uint32_t most_rise) {
    sit_layout layout;
    sit_layout_init(&layout, test_material("KRNvK"));
    sit_coding coding = sit_coding_for_delays(&layout, block_bits);
    coding.of_part = of_part;
    size_t positions = sit_chunk_positions(&layout);
    uint64_t seed = rarity;
    sit_chunk_delays lists = random_lists(positions, rarity, most_rise, &seed);
    if (!lists.first || !lists.delays)
        abort();
    sit_encoder *encoder = sit_encoder_new(&sit_encoder_loops);
    sit_decoder *decoder = sit_decoder_new();
    sit_buffer coded = {0};
    sit_encode_delays(encoder, &coding, &lists, sit_chunk_blocks(&coding), &coded);

    sit_chunk_delays read = {0};
    sit_reader in = {coded.data, coded.data + coded.size, coded.failed};
    size_t wrong = 0;
    for (uint32_t block = 0; block < sit_chunk_blocks(&coding); block++) {
        size_t size = sit_get_fixed(&in, SIT_BLOCK_SIZE_BYTES);
        const uint8_t *bytes = sit_get_bytes(&in, size);
        size_t first = (size_t)block << coding.block_bits;
        cr_assert(sit_decode_block(decoder, &coding, SIT_WHITE, block,
                                   (sit_reader){bytes, bytes + size, false}));
        cr_assert(sit_expand_delays(&coding, decoder->words, decoder->entries, first, &read));
        cr_assert_leq(sit_pack_block(decoder, &coding), SIT_MAX_BLOCK_WORDS);
        for (uint32_t at = 0; at < 1U << coding.block_bits; at++) {
            uint32_t shortfall = 1 + test_random(&seed, SIT_MAX_SHORTFALL_PLIES);
            wrong += sit_extra_moves(&lists, first + at, (int)shortfall) !=
                     sit_packed_symbol(&coding, (const _Atomic uint64_t *)decoder->words,
                                       at | shortfall << SIT_MAX_DELAY_BLOCK_BITS);
        }
    }
    cr_expect_eq(wrong, 0);
    if (!read.first || !read.delays)
        abort();
    cr_expect_arr_eq(read.first, lists.first, (positions + 1) * sizeof *read.first);
    cr_expect_arr_eq(read.delays, lists.delays, lists.first[positions] * sizeof *read.delays);
    sit_chunk_delays_free(&read);
    sit_chunk_delays_free(&lists);
    free(coded.data);
    sit_decoder_free(decoder);
    sit_encoder_free(encoder);
}

static void round_trip(int block_bits, uint32_t rarity, uint32_t most_rise) {
    round_trip_as(false, block_bits, rarity, most_rise);
    round_trip_as(true, block_bits, rarity, most_rise);
}

Test(delays, the_longest_lists_fit_the_smallest_blocks) {
    round_trip(SIT_MIN_DELAY_BLOCK_BITS, 1, 1);
}
Test(delays, rises_of_more_than_a_byte) { round_trip(12, 1, 200); }
Test(delays, blocks_with_few_lists_or_none) { round_trip(10, 2000, 20); }

Test(delays, the_lists_of_a_small_ending_make_room_for_a_larger_one) {
    sit_chunk_delays lists = {0};
    cr_assert(sit_chunk_delays_reserve(&lists, 1 << 12, 10));
    cr_assert(sit_chunk_delays_reserve(&lists, 1 << 18, 10));
    cr_expect_gt(malloc_usable_size(lists.first), sizeof *lists.first << 18);
    sit_chunk_delays_free(&lists);
}
