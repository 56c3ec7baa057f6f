/* Whatever bounds a chunk is given, its blocks decode to scores within them, by either method. */
#include "tables/codec/encoder.h"
#include "tables/codec/packed_block.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

enum { CHUNK = 200, MAX_SCORES = 1000 };

typedef struct {
    sit_tally tally[MAX_SCORES];
    sit_stats stats;
} alphabet;

static void add_scores(alphabet *all, int first, int last, int step) {
    all->stats.tally = all->tally;
    for (int score = first; score <= last; score += step)
        all->tally[all->stats.count++] = (sit_tally){(sit_score)score, 1};
}

/* Runs of equal scores with jumps between them, some to be kept exactly and some not. */
static sit_score *random_bounds(const sit_coding *coding, const sit_stats *stats, uint64_t seed,
                                uint32_t mean_run) {
    size_t positions = sit_chunk_positions(&coding->layout);
    sit_score *bounds = test_keep(malloc(positions * sizeof *bounds));
    sit_score score = stats->tally[0].score;
    for (size_t i = 0; i < positions; i++) {
        if (test_random(&seed, mean_run) == 0)
            score = stats->tally[test_random(&seed, (uint32_t)stats->count)].score;
        bounds[i] = score;
        if (test_random(&seed, 4) == 0)
            bounds[i] =
                (sit_score)(coding->metric == SIT_DTZ ? SIT_BOUND_ANY : score | SIT_BOUND_AT_MOST);
    }
    return bounds;
}

static size_t count_faults(const sit_decoder *decoder, const sit_coding *coding,
                           const sit_score *bounds, size_t *checked) {
    size_t positions = (size_t)1 << coding->block_bits;
    sit_score *scores = malloc(positions * sizeof *scores);
    sit_expand_block(decoder, coding, scores);
    size_t faults = 0;
    for (uint32_t i = 0; i < positions; i++) {
        if (!(decoder->stored[i / 64] >> i % 64 & 1)) {
            faults += scores[i] != SIT_SCORE_NONE;
            continue;
        }
        ++*checked;
        int symbol = sit_packed_symbol(coding, (const _Atomic uint64_t *)decoder->words, i);
        faults += scores[i] != sit_packed_symbol_score(coding, symbol);
        faults += bounds[i] > 0 ? scores[i] != bounds[i]
                                : scores[i] <= 0 || scores[i] > (bounds[i] & SIT_SCORE_TOP);
    }
    free(scores);
    return faults;
}

static void round_trip(const sit_coding *coding, const sit_score *bounds) {
    sit_encoder *encoder = sit_encoder_new(false);
    sit_decoder *decoder = sit_decoder_new();
    sit_buffer coded = {0};
    sit_encode_chunk(encoder, coding, SIT_BLACK, CHUNK, bounds, &coded);
    sit_reader in = {coded.data, coded.data + coded.size, coded.failed};
    size_t checked = 0;
    for (uint32_t i = 0; i < sit_chunk_blocks(coding); i++) {
        size_t size = sit_get_fixed(&in, SIT_BLOCK_SIZE_BYTES);
        const uint8_t *bytes = sit_get_bytes(&in, size);
        cr_assert(bytes && size <= SIT_MAX_BLOCK_BYTES);
        cr_assert(sit_decode_block(decoder, coding, SIT_BLACK, CHUNK * sit_chunk_blocks(coding) + i,
                                   (sit_reader){bytes, bytes + size, false}));
        size_t words = sit_pack_block(decoder, coding);
        cr_assert(words > 0 && words <= SIT_MAX_BLOCK_WORDS);
        cr_assert_eq(
            count_faults(decoder, coding, bounds + ((size_t)i << coding->block_bits), &checked), 0,
            "metric %d, method %d, %d symbols", coding->metric, coding->method, coding->symbols);
    }
    cr_expect_eq(in.at, in.end);
    cr_expect_gt(checked, 0);
    free(coded.data);
    sit_decoder_free(decoder);
    sit_encoder_free(encoder);
}

static void try_every_way(sit_metric metric, const sit_stats *stats) {
    static const char *const endings[] = {"KSvK", "KNvKP", "KRRvKF"};
    static const uint32_t mean_runs[] = {1, 300, 1000000};
    uint64_t seed = 1;
    for (int ending = 0; ending < 3; ending++)
        for (int run = 0; run < 3; run++)
            for (sit_method method = SIT_BY_PALETTE; method <= SIT_BY_PREDICTION; method++) {
                sit_coding coding = sit_coding_for(test_material(endings[ending]), metric, stats);
                sit_coding_set_method(&coding, method);
                coding.same_color_axes = test_random(&seed, 8);
                round_trip(&coding, random_bounds(&coding, stats, seed, mean_runs[run]));
            }
}

Test(codec, all_five_results) {
    alphabet all = {0};
    add_scores(&all, SIT_SCORE_LOSS, SIT_SCORE_LOSS, 1);
    add_scores(&all, SIT_SCORE_BLESSED, SIT_SCORE_CURSED, 1);
    add_scores(&all, SIT_SCORE_WIN, SIT_SCORE_WIN, 1);
    try_every_way(SIT_WDL, &all.stats);
}

Test(codec, mates_too_long_for_a_byte) {
    alphabet all = {0};
    add_scores(&all, sit_loss_in(0), sit_loss_in(600), 2);
    add_scores(&all, SIT_SCORE_DRAW, SIT_SCORE_DRAW, 1);
    add_scores(&all, sit_win_in(601), sit_win_in(1), 2);
    try_every_way(SIT_DTM, &all.stats);
}

Test(codec, wins_alone) {
    alphabet all = {0};
    add_scores(&all, sit_win_in(31), sit_win_in(1), 2);
    try_every_way(SIT_DTM, &all.stats);
}

Test(codec, dtz_keeps_every_ply) {
    alphabet all = {0};
    add_scores(&all, sit_win_in(100), sit_win_in(0), 1);
    try_every_way(SIT_DTZ, &all.stats);
}
