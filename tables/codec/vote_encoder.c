/* Wherever the bounds allow it, a position takes the guess for its symbol, and costs little. */
#include "tables/codec/vote_encoder.h"

typedef uint8_t rank_bytes __attribute__((vector_size(8), aligned(1), may_alias));

static inline sit_rank symbols_of(const sit_coding *coding, sit_rank scores, bool one_run) {
    const sit_score_run *wins = &coding->runs[SIT_WIN_RUN];
    if (!one_run)
        return sit_rank_symbols(coding->runs, scores);
    return sit_rank_min((scores - (int16_t)wins->first) >> wins->step_bits,
                        sit_rank_of(wins->count - 1));
}

static SIT_ALWAYS_INLINE void fill_ranges(const sit_block_bounds *block, bool one_run,
                                          rank_bytes *least, rank_bytes *most) {
    const sit_coding coding = *block->coding; /* a copy, which the stores cannot be changing */
    const sit_rank *bounds = (const sit_rank *)block->bounds;
    for (size_t row = 0; row < sit_block_rows(&coding); row++) {
        uint64_t stored = block->stored[row];
        if (!stored) {
            memset(least + 8 * row, 0, 8 * sizeof *least);
            memset(most + 8 * row, 255, 8 * sizeof *most);
            continue;
        }
        for (size_t rank = 8 * row; rank < 8 * row + 8; rank++, stored >>= 8) {
            sit_rank bound = bounds[rank];
            sit_rank symbols = symbols_of(&coding, sit_rank_nearest(&coding, bound), one_run);
            sit_rank at_least = sit_rank_at_least(&coding, bound);
            sit_rank is_bound = sit_rank_lanes(stored) & (bound != SIT_BOUND_ANY);
            least[rank] = __builtin_convertvector(
                ((symbols & ((bound >= 0) | at_least)) + 1) & is_bound, rank_bytes);
            most[rank] = __builtin_convertvector((symbols + 1) | ~is_bound | at_least, rank_bytes);
        }
    }
}

static int find_constant(const sit_vote_work *work, size_t positions) {
    uint8_t least = 0;
    uint8_t most = 255;
    for (size_t row = 0; row < positions && least <= most; row += 256)
        for (size_t i = row; i < row + 256; i++) {
            uint8_t low = work->in_block[SIT_LEAST_SYMBOLS][i];
            uint8_t high = work->in_block[SIT_MOST_SYMBOLS][i];
            least = low > least ? low : least;
            most = high < most ? high : most;
        }
    return least <= most ? least - (least > 0) : -1;
}

/* A lane's first and last tiles take in some of its neighbours, at steps that are not stored. */
static void put_in_order(const uint8_t *from, size_t lane_positions, uint8_t *to) {
    for (size_t step = 0; step <= lane_positions; step += SIT_TILE_STEPS) {
        sit_bytes tile[SIT_TILE_STEPS];
        for (size_t lane = 0; lane < SIT_BYTE_LANES; lane++)
            tile[lane] = sit_bytes_at(from + lane * lane_positions + step - lane);
        sit_bytes_transpose(tile);
        memcpy(to + step * SIT_BYTE_LANES, tile, sizeof tile);
    }
}

int sit_vote_ranges(const sit_block_bounds *block, sit_vote_work *work) {
    const sit_coding *coding = block->coding;
    rank_bytes *least = (rank_bytes *)work->in_block[SIT_LEAST_SYMBOLS];
    rank_bytes *most = (rank_bytes *)work->in_block[SIT_MOST_SYMBOLS];
    if (coding->symbols == coding->runs[SIT_WIN_RUN].count)
        fill_ranges(block, true, least, most);
    else
        fill_ranges(block, false, least, most);
    size_t lane_positions = sit_lane_positions(coding);
    int constant = find_constant(work, lane_positions * SIT_BYTE_LANES);
    if (constant >= 0)
        return constant;
    for (int end = SIT_LEAST_SYMBOLS; end <= SIT_MOST_SYMBOLS; end++) {
        put_in_order(work->in_block[end], lane_positions, work->in_coding[end]);
        for (size_t lane = 0; lane < SIT_BYTE_LANES; lane++)
            for (size_t idle = 0; idle < SIT_TILE_STEPS; idle++)
                work->in_coding[end][(idle + (idle < lane ? 0 : lane_positions)) * SIT_BYTE_LANES +
                                     lane] = end == SIT_MOST_SYMBOLS ? 255 : 0;
    }
    return -1;
}

static inline sit_bytes within(sit_bytes symbols, sit_bytes least, sit_bytes most) {
    return sit_bytes_min(sit_bytes_max(symbols, least), most);
}

static SIT_ALWAYS_INLINE sit_item *put_steps(const sit_block_bounds *block,
                                             const sit_vote_work *work, bool fine, sit_item *out) {
    const sit_jury jury = block->coding->jury; /* a copy, which the stores cannot be changing */
    sit_poll poll = sit_poll_of(&jury, &work->ballot, fine);
    size_t lane_positions = sit_lane_positions(block->coding);
    sit_bytes halves[2];
    for (size_t step = 0; step < lane_positions + SIT_TILE_STEPS; step++) {
        if (step % SIT_TILE_STEPS == 0)
            sit_tile_stored(block->stored, lane_positions, step, halves);
        size_t at = step * SIT_BYTE_LANES;
        sit_votes votes;
        sit_vote(poll, at, sit_step_stored(halves, step), &votes);
        sit_bytes least = sit_bytes_at(work->in_coding[SIT_LEAST_SYMBOLS] + at);
        sit_bytes most = sit_bytes_at(work->in_coding[SIT_MOST_SYMBOLS] + at);
        sit_bytes symbols = within(votes.guess, least, most);
        sit_bytes right = sit_bytes_equal(symbols, votes.guess);
        sit_bytes rival_serves = sit_bytes_equal(within(votes.rival, least, most), votes.rival);
        symbols = sit_bytes_choose(sit_bytes_unless(right, rival_serves), votes.rival, symbols);
        sit_settle_vote(poll, at, &votes, symbols);

        if (sit_step_is_calm(&votes)) {
            bool any_wrong = sit_bytes_set(right) != 0xFFFF;
            *out++ = sit_code_item(SIT_STEP_CONTEXT, any_wrong);
            if (!any_wrong)
                continue;
        }
        sit_bytes codes = sit_trade_rival(
            &votes, sit_towards_rival(&votes, sit_bytes_subtract(symbols, votes.guess)));
        sit_bytes_store((uint8_t *)out, sit_bytes_weave(codes, votes.context, false));
        sit_bytes_store((uint8_t *)(out + 8), sit_bytes_weave(codes, votes.context, true));
        out += SIT_BYTE_LANES;
    }
    return out;
}

int sit_transform_by_vote(const sit_block_bounds *block, sit_vote_work *work, sit_streams *out) {
    int constant = sit_vote_ranges(block, work);
    out->count = 0;
    if (constant >= 0)
        return constant;
    if (!sit_ballot_open(&work->ballot, block->coding))
        sit_end_stream(out, out->items);
    else if (!block->coding->jury.fine)
        sit_end_stream(out, put_steps(block, work, false, out->items));
    else
        sit_end_stream(out, put_steps(block, work, true, out->items));
    return -1;
}
