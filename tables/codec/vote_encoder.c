/* Wherever the bounds allow it, a position takes the guess for its symbol, and costs little. */
#include "tables/codec/vote_encoder.h"

#include <assert.h>

typedef uint8_t stretch_bytes
    __attribute__((vector_size(SIT_STRETCH_LANES), aligned(1), may_alias));

static inline sit_stretch symbols_of(const sit_coding *coding, sit_stretch scores, bool one_run) {
    const sit_score_run *wins = &coding->runs[SIT_WIN_RUN];
    if (!one_run)
        return sit_stretch_symbols(coding->runs, scores);
    return sit_stretch_min((scores - (int16_t)wins->first) >> wins->stride_bits,
                           sit_stretch_of(wins->count - 1));
}

static SIT_ALWAYS_INLINE void fill_ranges(const sit_block_bounds *block, bool one_run,
                                          stretch_bytes *least, stretch_bytes *most) {
    const sit_coding coding = *block->coding; /* a copy, which the stores cannot be changing */
    const sit_stretch *bounds = (const sit_stretch *)block->bounds;
    for (size_t row = 0; row < sit_block_rows(&coding); row++) {
        uint64_t stored = block->stored[row];
        if (!stored) {
            memset(least + SIT_ROW_STRETCHES * row, 0, 64);
            memset(most + SIT_ROW_STRETCHES * row, 255, 64);
            continue;
        }
        for (size_t stretch = SIT_ROW_STRETCHES * row;
             stretch < SIT_ROW_STRETCHES * row + SIT_ROW_STRETCHES;
             stretch++, stored >>= SIT_STRETCH_LANES) {
            sit_stretch bound = bounds[stretch];
            sit_stretch symbols = symbols_of(&coding, sit_stretch_nearest(&coding, bound), one_run);
            sit_stretch at_least = sit_stretch_at_least(&coding, bound);
            sit_stretch is_bound = sit_stretch_lanes(stored) & (bound != SIT_BOUND_ANY);
            least[stretch] = __builtin_convertvector(
                ((symbols & ((bound >= 0) | at_least)) + 1) & is_bound, stretch_bytes);
            most[stretch] =
                __builtin_convertvector((symbols + 1) | ~is_bound | at_least, stretch_bytes);
        }
    }
}

static int find_constant(const uint8_t *leasts, const uint8_t *mosts, size_t positions) {
    uint8_t least = 0;
    uint8_t most = 255;
    for (size_t row = 0; row < positions && least <= most; row += 512)
        for (size_t i = row; i < row + 512; i++) {
            least = leasts[i] > least ? leasts[i] : least;
            most = mosts[i] < most ? mosts[i] : most;
        }
    return least <= most ? least - (least > 0) : -1;
}

int SIT_BUILT(vote_ranges)(const sit_block_bounds *block, size_t place, sit_vote_work *work) {
    const sit_coding *coding = block->coding;
    size_t rows = sit_block_rows(coding);
    uint8_t *least = work->in_block[SIT_LEAST_SYMBOLS] + place * sit_voted_positions(coding);
    uint8_t *most = work->in_block[SIT_MOST_SYMBOLS] + place * sit_voted_positions(coding);
    if (coding->symbols == coding->runs[SIT_WIN_RUN].count)
        fill_ranges(block, true, (stretch_bytes *)least, (stretch_bytes *)most);
    else
        fill_ranges(block, false, (stretch_bytes *)least, (stretch_bytes *)most);
    memcpy(work->stored + place * rows, block->stored, rows * sizeof *work->stored);
    return find_constant(least, most, 64 * rows);
}

/* A lane's first and last tiles take in some of its neighbours, at waves that are not stored. */
void SIT_BUILT(order_ranges)(const sit_coding *coding, sit_vote_work *work) {
    size_t lane_positions = sit_lane_positions(coding);
    size_t apart = sit_voted_positions(coding);
    for (int end = SIT_LEAST_SYMBOLS; end <= SIT_MOST_SYMBOLS; end++) {
        const uint8_t *from = work->in_block[end];
        uint8_t *to = work->in_coding[end];
        for (size_t wave = 0; wave <= lane_positions; wave += SIT_TILE_WAVES) {
            sit_bytes tile[SIT_TILE_WAVES];
            for (size_t lane = 0; lane < SIT_BYTE_LANES; lane++)
                tile[lane] = sit_bytes_from(from + lane * lane_positions + wave - lane, apart);
            sit_bytes_transpose(tile);
            for (size_t i = 0; i < SIT_TILE_WAVES; i++)
                sit_bytes_store(to + (wave + i) * SIT_VECTOR_BYTES, sit_bytes_mingle(tile[i]));
        }
        sit_bytes any = sit_bytes_of(end == SIT_MOST_SYMBOLS ? 255 : 0);
        for (uint32_t idle = 0; idle < SIT_TILE_WAVES; idle++) {
            sit_bytes ended = sit_bytes_at_least(sit_bytes_of(idle), sit_lane_numbers());
            uint8_t *early = to + (size_t)idle * SIT_VECTOR_BYTES;
            uint8_t *late = early + lane_positions * SIT_VECTOR_BYTES;
            sit_bytes_store(early, sit_bytes_choose(ended, sit_bytes_at(early), any));
            sit_bytes_store(late, sit_bytes_choose(ended, any, sit_bytes_at(late)));
        }
    }
}

static inline sit_bytes within(sit_bytes symbols, sit_bytes least, sit_bytes most) {
    return sit_bytes_min(sit_bytes_max(symbols, least), most);
}

/* Nothing predicts which blocks are calm, so all is written, and counted only where it belongs. */
static SIT_ALWAYS_INLINE void put_wave(const sit_votes *votes, sit_bytes symbols, uint64_t wrong,
                                       sit_item *out[SIT_ABREAST]) {
    uint64_t unsure = sit_unsure_lanes(votes);
    if (!(unsure | wrong)) {
        for (size_t block = 0; block < SIT_ABREAST; block++)
            *out[block]++ = sit_code_item(SIT_WAVE_CONTEXT, 0);
        return;
    }
    sit_bytes codes = sit_bytes_part(sit_trade_rival(
        votes, sit_towards_rival(votes, sit_bytes_subtract(symbols, votes->guess))));
    sit_bytes contexts = sit_bytes_part(votes->context);
    uint8_t halves[2][SIT_VECTOR_BYTES];
    sit_bytes_store(halves[0], sit_bytes_weave(codes, contexts, false));
    sit_bytes_store(halves[1], sit_bytes_weave(codes, contexts, true));
    SIT_UNROLL
    for (size_t block = 0; block < SIT_ABREAST; block++) {
        uint64_t own = sit_block_lanes(block);
        sit_item *to = out[block];
        *to = sit_code_item(SIT_WAVE_CONTEXT, (wrong & own) != 0);
        to += !(unsure & own);
        memcpy(to, halves[0] + block * SIT_BYTE_LANES, SIT_BYTE_LANES);
        memcpy(to + SIT_BYTE_LANES / 2, halves[1] + block * SIT_BYTE_LANES, SIT_BYTE_LANES);
        out[block] = to + SIT_BYTE_LANES * (size_t)(((unsure | wrong) & own) != 0);
    }
}

static SIT_ALWAYS_INLINE void put_waves(const sit_coding *coding, const sit_vote_work *work,
                                        bool fine, sit_item *out[SIT_ABREAST]) {
    const sit_jury jury = coding->jury; /* a copy, which the stores cannot be changing */
    sit_poll poll = sit_poll_of(&jury, &work->buffers, fine);
    size_t lane_positions = sit_lane_positions(coding);
    sit_bytes halves[2];
    for (size_t wave = 0; wave < lane_positions + SIT_TILE_WAVES; wave++) {
        if (wave % SIT_TILE_WAVES == 0)
            SIT_BUILT(tile_stored)(work->stored, lane_positions, wave, halves);
        size_t at = wave * SIT_VECTOR_BYTES;
        sit_votes votes;
        sit_vote(poll, at, sit_wave_stored(halves, wave), &votes);
        sit_bytes least = sit_bytes_at(work->in_coding[SIT_LEAST_SYMBOLS] + at);
        sit_bytes most = sit_bytes_at(work->in_coding[SIT_MOST_SYMBOLS] + at);
        sit_bytes symbols = within(votes.guess, least, most);
        sit_bytes wrong = sit_bytes_xor(sit_bytes_equal(symbols, votes.guess), sit_bytes_of(255));
        sit_bytes rival_serves = sit_bytes_equal(within(votes.rival, least, most), votes.rival);
        symbols = sit_bytes_choose(sit_bytes_and(wrong, rival_serves), votes.rival, symbols);
        sit_settle_vote(poll, at, &votes, symbols);
        put_wave(&votes, symbols, sit_bytes_set(wrong), out);
    }
}

bool SIT_BUILT(transform_by_vote)(const sit_coding *coding, sit_vote_work *work, size_t count,
                                  sit_item *items, uint32_t counts[SIT_MOST_ABREAST]) {
    assert(count <= SIT_ABREAST);
    if (!SIT_BUILT(vote_buffers_open)(&work->buffers, coding))
        return false;
    SIT_BUILT(order_ranges)(coding, work);
    sit_item *out[SIT_ABREAST];
    for (size_t place = 0; place < SIT_ABREAST; place++)
        out[place] = items + sit_first_voted_item(coding, place);
    if (!coding->jury.fine)
        put_waves(coding, work, false, out);
    else
        put_waves(coding, work, true, out);
    for (size_t place = 0; place < count; place++)
        counts[place] = (uint32_t)(out[place] - (items + sit_first_voted_item(coding, place)));
    return true;
}
