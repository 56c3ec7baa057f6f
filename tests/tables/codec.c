/* Whatever bounds a chunk is given, its blocks decode to scores within them, by every method.
 * Every instruction set writes and reads them alike. */
#include "gen/kernels/kernels.h"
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

static void add_scores(alphabet *all, int first, int last, int stride) {
    all->stats.tally = all->tally;
    for (int score = first; score <= last; score += stride)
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
        if (coding->lengths_alone && sit_is_win(score) && test_random(&seed, 4) == 0)
            bounds[i] = (sit_score)(sit_score_negated(score) | SIT_BOUND_AT_MOST);
        else if (test_random(&seed, 4) == 0)
            bounds[i] =
                (sit_score)(coding->metric == SIT_DTZ ? SIT_BOUND_ANY : score | SIT_BOUND_AT_MOST);
    }
    return bounds;
}

static bool is_within(const sit_coding *coding, sit_score score, sit_score bound) {
    sit_score limit = (sit_score)(bound & SIT_SCORE_TOP);
    if (bound > 0)
        return score == bound;
    if (coding->lengths_alone && sit_is_loss(limit))
        return sit_is_win(score) && sit_score_plies(score) <= sit_score_plies(limit);
    return score > 0 && score <= limit;
}

/* The reader of one position must give what the reader of all has given. */
static size_t count_lone_faults(const sit_decoder *decoder, const sit_coding *coding,
                                sit_reader bytes) {
    static sit_row_entries rows;
    size_t faults = 0;
    for (uint32_t row = 0; row < sit_block_rows(coding); row += 1 + row / 64) {
        uint32_t at = 64 * row + row * 37 % 64;
        if (!(decoder->stored[row] >> at % 64 & 1))
            continue;
        int symbol = -1;
        faults += !sit_decode_palette_at(coding, bytes, &rows, at, &symbol) ||
                  symbol != sit_packed_symbol(coding, (const _Atomic uint64_t *)decoder->words, at);
    }
    return faults;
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
        faults += !is_within(coding, scores[i], bounds[i]);
    }
    free(scores);
    return faults;
}

/* Chooses the jury and the model, which come back as a reader of the header has them. With
 * `blind`, the model has met no code, so that all are escaped. */
static sit_coding tuned(sit_encoder *encoder, sit_coding coding, const sit_score *bounds,
                        bool blind, int state_bits) {
    uint32_t first = CHUNK * sit_chunk_blocks(&coding);
    if (coding.method == SIT_BY_VOTE) {
        sit_voter_hits *hits = test_keep(calloc(1, sizeof *hits));
        sit_sample_block(encoder, &coding, SIT_BLACK, first, bounds, 16, hits);
        sit_choose_jury(&coding, hits, 1, 2);
        for (uint64_t i = 0, seed = (uint64_t)coding.symbols; i < 8 * (uint64_t)(state_bits % 2);
             i++)
            sit_vary_jury(&coding, &seed);
    }
    sit_trial *trial = calloc(1, sizeof *trial);
    if (!blind)
        sit_try_chunk(encoder, &coding, SIT_BLACK, CHUNK, bounds, 0, 2, trial);
    if (sit_coding_contexts(&coding))
        coding.model = sit_model_fit(&trial->counts, sit_coding_contexts(&coding), state_bits);
    free(trial);
    sit_buffer header = {0};
    sit_coding_put(&coding, &header);
    sit_model_free(coding.model);
    sit_reader in = {header.data, header.data + header.size, false};
    sit_coding read = sit_coding_get(&in, coding.layout.material, coding.metric);
    cr_assert(!in.failed && in.at == in.end && (!read.model || sit_model_prepare(read.model)));
    free(header.data);
    read.lengths_alone = coding.lengths_alone;
    read.searches_planes = coding.searches_planes;
    return read;
}

/* With any one block cut short, too: a reader must then stop where the plain one does. */
static void expect_same_reading(sit_run_reader *read, sit_block_run run, sit_reader *blocks) {
    sit_decoder *decoder = sit_decoder_new();
    size_t positions = sit_chunk_positions(&run.coding->layout);
    sit_score *due = aligned_alloc(64, 2 * positions * sizeof *due);
    sit_score *found = due + positions;
    size_t cut = (size_t)run.coding->symbols % run.count;
    const uint8_t *end = blocks[cut].end;
    for (int damaged = 0; damaged < 2; damaged++) {
        blocks[cut].end = damaged ? blocks[cut].at + 1 : end;
        size_t sound = sit_read_run(decoder, &run, due);
        cr_assert_eq(sound, damaged ? cut : run.count);
        cr_assert_eq(read(decoder, &run, found), sound);
        cr_assert_eq(memcmp(due, found, (sound << run.coding->block_bits) * sizeof *due), 0);
    }
    blocks[cut].end = end;
    free(due);
    sit_decoder_free(decoder);
}

static void expect_builds_agree(const sit_coding *coding, const sit_score *bounds,
                                const sit_buffer *coded, sit_reader *blocks) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
    for (int i = 0; i < 3; i++) {
        const sit_kernels *kernels = NULL;
        if (sit_kernels_choose(names[i], &kernels, NULL) != SIT_OK)
            continue;
        sit_encoder *encoder = sit_encoder_new(kernels->encoder_build);
        sit_buffer own = {0};
        sit_encode_chunk(encoder, coding, SIT_BLACK, CHUNK, bounds, &own);
        cr_assert(own.size == coded->size && !memcmp(own.data, coded->data, own.size),
                  "%s, method %d", names[i], coding->method);
        free(own.data);
        sit_encoder_free(encoder);
        uint32_t count = sit_chunk_blocks(coding);
        expect_same_reading(kernels->read_run,
                            (sit_block_run){coding, SIT_BLACK, CHUNK * count, count, blocks},
                            blocks);
    }
}

static void round_trip(sit_encoder *encoder, const sit_coding *coding, const sit_score *bounds) {
    sit_decoder *decoder = sit_decoder_new();
    sit_buffer coded = {0};
    sit_encode_chunk(encoder, coding, SIT_BLACK, CHUNK, bounds, &coded);
    sit_put_fixed(&coded, UINT64_MAX, SIT_BLOCK_SLACK_BYTES);
    coded.size -= SIT_BLOCK_SLACK_BYTES;
    sit_reader in = {coded.data, coded.data + coded.size, coded.failed};
    size_t checked = 0;
    sit_reader *blocks = test_keep(calloc(sit_chunk_blocks(coding), sizeof *blocks));
    for (uint32_t i = 0; i < sit_chunk_blocks(coding); i++) {
        size_t size = sit_get_fixed(&in, SIT_BLOCK_SIZE_BYTES);
        const uint8_t *bytes = sit_get_bytes(&in, size);
        cr_assert(bytes && size <= SIT_MAX_BLOCK_BYTES);
        blocks[i] = (sit_reader){bytes, bytes + size, false};
        cr_assert(sit_decode_block(decoder, coding, SIT_BLACK, CHUNK * sit_chunk_blocks(coding) + i,
                                   blocks[i]));
        size_t words = sit_pack_block(decoder, coding);
        cr_assert(words > 0 && words <= SIT_MAX_BLOCK_WORDS);
        cr_assert_eq(
            count_faults(decoder, coding, bounds + ((size_t)i << coding->block_bits), &checked), 0,
            "metric %d, method %d, %d symbols", coding->metric, coding->method, coding->symbols);
        if (coding->method == SIT_BY_PALETTE && size != SIT_CONSTANT_BLOCK_BYTES)
            cr_assert_eq(count_lone_faults(decoder, coding, blocks[i]), 0);
    }
    cr_expect_eq(in.at, in.end);
    cr_expect_gt(checked, 0);
    expect_builds_agree(coding, bounds, &coded, blocks);
    free(coded.data);
    sit_decoder_free(decoder);
}

/* The seed picks the rest: the neighbours, the jury, the model and the size of the blocks. */
static void try_one_way(sit_encoder *encoder, sit_coding coding, const sit_stats *stats,
                        uint32_t mean_run, uint64_t *seed) {
    coding.same_color_axes = test_random(seed, 8);
    coding.jury.fine = test_random(seed, 2);
    coding.searches_planes = coding.jury.fine;
    if (coding.block_bits > 12)
        coding.block_bits -= (int)test_random(seed, (uint32_t)coding.block_bits - 11);
    const sit_score *bounds = random_bounds(&coding, stats, *seed, mean_run);
    bool blind = test_random(seed, 4) == 0;
    coding = tuned(encoder, coding, bounds, blind, SIT_MIN_STATE_BITS + (int)test_random(seed, 4));
    round_trip(encoder, &coding, bounds);
    sit_model_free(coding.model);
}

static void try_every_way(sit_metric metric, const sit_stats *stats, bool lengths_alone) {
    static const char *const endings[] = {"KSvK", "KNvKP", "KRRvKF", "KSPvKN"};
    static const uint32_t mean_runs[] = {1, 5, 300, 1000000};
    sit_encoder *encoder = sit_encoder_new(&sit_encoder_loops);
    uint64_t seed = stats->count;
    for (int ending = 0; ending < 4; ending++)
        for (int run = 0; run < 4; run++)
            for (sit_method method = SIT_BY_PREDICTION; method <= SIT_BY_VOTE; method++) {
                sit_coding coding = sit_coding_for(test_material(endings[ending]),
                                                   lengths_alone ? SIT_DTH : metric, stats);
                coding.metric = metric;
                coding.lengths_alone = lengths_alone;
                sit_coding_set_method(&coding, method);
                if (method != SIT_BY_VOTE ||
                    (coding.symbols <= SIT_MAX_VOTED_SYMBOLS && coding.layout.axes > 1))
                    try_one_way(encoder, coding, stats, mean_runs[run], &seed);
            }
    sit_encoder_free(encoder);
}

Test(codec, all_five_results) {
    alphabet all = {0};
    add_scores(&all, SIT_SCORE_LOSS, SIT_SCORE_LOSS, 1);
    add_scores(&all, SIT_SCORE_BLESSED, SIT_SCORE_CURSED, 1);
    add_scores(&all, SIT_SCORE_WIN, SIT_SCORE_WIN, 1);
    try_every_way(SIT_WDL, &all.stats, false);
}

Test(codec, the_search_for_planes_saves_bytes) {
    alphabet all = {0};
    add_scores(&all, SIT_SCORE_BLESSED, SIT_SCORE_CURSED, 1);
    sit_coding coding = sit_coding_for(test_material("KSPvKN"), SIT_WDL, &all.stats);
    const sit_score *bounds = random_bounds(&coding, &all.stats, 1, 20);
    sit_encoder *encoder = sit_encoder_new(&sit_encoder_loops);
    coding = tuned(encoder, coding, bounds, false, SIT_MIN_STATE_BITS);
    sit_buffer coded[2] = {{0}};
    for (int searches = 0; searches < 2; searches++) {
        coding.searches_planes = searches;
        sit_encode_chunk(encoder, &coding, SIT_BLACK, CHUNK, bounds, &coded[searches]);
        free(coded[searches].data);
    }
    cr_expect_lt(coded[1].size, coded[0].size);
    sit_model_free(coding.model);
    sit_encoder_free(encoder);
}

Test(codec, mates_too_long_for_a_byte) {
    alphabet all = {0};
    add_scores(&all, sit_loss_in(0), sit_loss_in(600), 2);
    add_scores(&all, SIT_SCORE_DRAW, SIT_SCORE_DRAW, 1);
    add_scores(&all, sit_win_in(601), sit_win_in(1), 2);
    try_every_way(SIT_DTM, &all.stats, false);
}

Test(codec, wins_alone) {
    alphabet all = {0};
    add_scores(&all, sit_win_in(31), sit_win_in(1), 2);
    try_every_way(SIT_DTM, &all.stats, false);
}

Test(codec, dtz_keeps_every_ply) {
    alphabet all = {0};
    add_scores(&all, sit_win_in(100), sit_win_in(0), 1);
    try_every_way(SIT_DTZ, &all.stats, false);
}

Test(codec, lengths_bounded_from_either_side) {
    alphabet all = {0};
    add_scores(&all, SIT_SCORE_CURSED, SIT_SCORE_CURSED, 1);
    add_scores(&all, sit_win_in(60), sit_win_in(0), 1);
    try_every_way(SIT_DTM, &all.stats, true);
}

Test(codec, as_many_symbols_as_a_vote_takes) {
    alphabet all = {0};
    add_scores(&all, sit_win_in(SIT_MAX_VOTED_SYMBOLS - 1), sit_win_in(0), 1);
    try_every_way(SIT_DTM, &all.stats, true);
}
