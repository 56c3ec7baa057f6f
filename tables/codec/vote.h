/* A block of distances, each guessed by a vote of the positions around it.
 *
 * The block is cut into sixteen lanes, which are coded side by side. A *wave* is one position of
 * each, and each lane runs a wave behind the one before. In that order every earlier neighbour of
 * a position is a fixed distance back and belongs to an earlier wave, so sixteen guesses are made
 * at once and none lacks a neighbour.
 *
 * A voter is a neighbour, or two neighbours less the one that they share. Its weight comes from how
 * near it was at a few more neighbours, the witnesses. What the guess gets wrong is coded in
 * a context that says how sure the vote was. docs/format.md gives the sums.
 *
 * - The encoder and the decoder both go through sit_vote() and sit_settle_vote(), and through
 *   nothing else that bears on a guess.
 * - In the order of coding a value is its symbol plus one. A 0 is not known yet, and has no say.
 * - A block's guesses depend on nothing outside it: what lies before its start is zeros.
 * - So blocks may be coded abreast (tables/codec/byte_lanes.h), with every distance that many times
 *   as great, and get the same bytes as one by one. */
#ifndef SIT_TABLES_CODEC_VOTE_H
#define SIT_TABLES_CODEC_VOTE_H

#include "tables/codec/byte_lanes.h"
#include "tables/codec/coding.h"

enum {
    /* The order of coding is turned to and from that of the block so many waves at a time. */
    SIT_TILE_WAVES = SIT_BYTE_LANES,
    SIT_VOTE_STATES = 4, /* of the entropy coder, which take turns */
    SIT_BENCH_VOTERS = 6 /* a jury has a multiple of this */
};

/* Positions that are not stored have the first context. A calm wave, with no context past
 * SIT_CALM_CONTEXT, starts with a code in the second: 0 if every guess is right. */
enum { SIT_UNSTORED_CONTEXT, SIT_WAVE_CONTEXT, SIT_CALM_CONTEXT };

/* One thread's working memory; all zeros is empty. */
typedef struct {
    sit_buffer memory;
    uint8_t *symbols; /* in the order of the block; a block every sit_voted_positions() */
    uint8_t *coded;   /* in the order of coding */
    /* A ring for each voter, of how near it was, and then one of how wrong the guesses were. The
     * first wave of a ring is repeated after its last. */
    uint8_t *rings;
    size_t ring_bytes;
    const uint8_t *lanes; /* for each voter, sit_voter_lanes() */
} sit_vote_buffers;

/* One wave's sixteen positions. */
typedef struct {
    sit_bytes of[SIT_MAX_VOTERS];
    sit_bytes guess;
    sit_bytes rival; /* the runner-up, or the guess if there is none */
    sit_bytes context;
} sit_votes;

static inline sit_bytes sit_lane_numbers(void) {
    static const uint8_t lanes[SIT_BYTE_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    return sit_bytes_mingle(sit_bytes_from(lanes, 0));
}

/* The test that holds where a voter has a say: not in the first lanes, if it looks at lanes before
 * its own. */
static inline sit_bytes sit_voter_lanes(const uint32_t back[2]) {
    return sit_bytes_at_least(sit_lane_numbers(),
                              sit_bytes_of(back[0] % SIT_BYTE_LANES + back[1] % SIT_BYTE_LANES));
}

/* Whether blocks are worth coding so many abreast. Large ones would crowd each other out of the
 * processor's cache. */
static inline bool sit_fits_abreast(const sit_coding *coding, size_t abreast) {
    return coding->block_bits <= 16 && sit_chunk_blocks(coding) >= abreast;
}

/* Makes ready for some blocks. False if memory is short. */
bool SIT_BUILT(vote_buffers_open)(sit_vote_buffers *buffers, const sit_coding *coding);

/* Decodes up to SIT_ABREAST blocks. `stored` has the rows of that many, one block after another.
 * Returns how many come before the first whose bytes make no sense: none if `buffers->memory` has
 * failed. */
size_t SIT_BUILT(decode_votes)(const sit_coding *coding, const uint64_t *stored,
                               const sit_reader *blocks, size_t count, sit_vote_buffers *buffers);

/* Which lanes of a tile are stored: a bit for each of its first eight waves, and of its last. */
void SIT_BUILT(tile_stored)(const uint64_t *stored, size_t lane_positions, size_t first_wave,
                            sit_bytes halves[2]);

static inline sit_bytes sit_wave_stored(const sit_bytes halves[2], size_t wave) {
    sit_bytes bit = sit_bytes_of(1U << wave % 8);
    return sit_bytes_equal(sit_bytes_and(halves[wave / 8 % 2], bit), bit);
}

static inline size_t sit_lane_positions(const sit_coding *coding) {
    return ((size_t)1 << coding->block_bits) / SIT_BYTE_LANES;
}

/* With those of the waves in which the lanes start and end. */
static inline size_t sit_voted_positions(const sit_coding *coding) {
    return (sit_lane_positions(coding) + SIT_TILE_WAVES) * SIT_BYTE_LANES;
}

/* What the functions below are given, by value, so that the counts may be constants. */
typedef struct {
    const sit_jury *jury;
    int voters, witnesses;
    bool fine;
    uint8_t *coded, *rings;
    size_t ring_bytes;
    const uint8_t *lanes;
} sit_poll;

static SIT_ALWAYS_INLINE sit_poll sit_poll_of(const sit_jury *jury, const sit_vote_buffers *buffers,
                                              bool fine) {
    return (sit_poll){
        jury,           sit_jury_voters(fine), sit_jury_witnesses(fine), fine,
        buffers->coded, buffers->rings,        buffers->ring_bytes,      buffers->lanes};
}

/* The gap also keeps the rings out of one another's places in the processor's cache. */
static inline size_t sit_ring_stride(size_t ring_bytes) { return ring_bytes + 320; }

static SIT_ALWAYS_INLINE sit_bytes sit_voter_symbol(const uint8_t *at, const uint32_t back[2]) {
    const uint8_t *first = at - (size_t)SIT_ABREAST * back[0];
    if (!back[1])
        return sit_bytes_at(first);
    size_t second = (size_t)SIT_ABREAST * back[1];
    return sit_bytes_add(sit_bytes_at(first), sit_bytes_subtract(sit_bytes_at(at - second),
                                                                 sit_bytes_at(first - second)));
}

static SIT_ALWAYS_INLINE sit_bytes sit_sum_witnessed(const uint8_t *ring, const size_t *places,
                                                     int witnesses, sit_bytes sum) {
    sum = sit_bytes_add(sum, sit_bytes_at(ring + places[0]));
    SIT_UNROLL
    for (int i = 1; i < witnesses; i++)
        sum = sit_bytes_add(sum, sit_bytes_at(ring + places[i]));
    return sum;
}

/* Gives each voter the weight of all later ones that agree with it, beside its own. Six at a time
 * stay in registers while the rest go by. */
static SIT_ALWAYS_INLINE void sit_gather_support(const sit_bytes *symbols, int voters,
                                                 sit_bytes *support) {
    for (int first = 0; first < voters; first += SIT_BENCH_VOTERS) {
        sit_bytes sum[SIT_BENCH_VOTERS];
        const sit_bytes *own = symbols + first;
        SIT_UNROLL
        for (int i = 0; i < SIT_BENCH_VOTERS; i++) {
            sum[i] = support[first + i];
            SIT_UNROLL
            for (int j = 0; j < i; j++)
                sum[j] = sit_bytes_raise(
                    sum[j], sit_bytes_and(sit_bytes_equal(own[j], own[i]), support[first + i]));
        }
        SIT_ROLLED
        for (int later = first + SIT_BENCH_VOTERS; later < voters; later++) {
            SIT_UNROLL
            for (int j = 0; j < SIT_BENCH_VOTERS; j++)
                sum[j] = sit_bytes_raise(
                    sum[j], sit_bytes_and(sit_bytes_equal(own[j], symbols[later]), support[later]));
        }
        SIT_UNROLL
        for (int i = 0; i < SIT_BENCH_VOTERS; i++)
            support[first + i] = sum[i];
    }
}

/* The symbol of the first voter with the greatest of `marks`, if that is above 0. */
static SIT_ALWAYS_INLINE sit_bytes sit_top_voter(const sit_bytes *symbols, const sit_bytes *marks,
                                                 int voters, sit_bytes otherwise, sit_bytes *top) {
    *top = sit_bytes_of(0);
    SIT_UNROLL
    for (int i = 0; i < voters; i++) {
        otherwise = sit_bytes_choose(sit_bytes_at_least(*top, marks[i]), otherwise, symbols[i]);
        *top = sit_bytes_max(*top, marks[i]);
    }
    return otherwise;
}

static inline sit_bytes sit_bytes_gap(sit_bytes left, sit_bytes right) {
    return sit_bytes_or(sit_bytes_lower(left, right), sit_bytes_lower(right, left));
}

/* Adds `stride` to a context where `value` reaches `least`. */
static inline sit_bytes sit_context_add(sit_bytes context, sit_bytes value, sit_bytes least,
                                        unsigned stride) {
    return sit_bytes_add(context,
                         sit_bytes_and(sit_bytes_at_least(value, least), sit_bytes_of(stride)));
}

/* By how near the rival came, how far off it is, and how wrong the guesses at the witnesses were.
 */
static SIT_ALWAYS_INLINE sit_bytes sit_vote_context(bool fine, sit_bytes support, sit_bytes dissent,
                                                    sit_bytes gap, sit_bytes errors) {
    const sit_bytes none = sit_bytes_of(0);
    unsigned stride = fine ? 6 : 3;
    sit_bytes context = sit_bytes_of(SIT_CALM_CONTEXT);
    SIT_UNROLL
    for (unsigned level = 1; level < stride; level++) {
        sit_bytes half = sit_bytes_mean(support, none);
        support = fine && level < 3    ? sit_bytes_mean(support, half)
                  : !fine && level > 1 ? sit_bytes_mean(half, none)
                                       : half;
        context = sit_context_add(context, dissent, support, 1);
    }
    context = sit_context_add(context, gap, sit_bytes_of(2), stride);
    if (fine)
        context = sit_context_add(context, gap, sit_bytes_of(4), stride);
    stride *= fine ? 3 : 2;
    context = sit_context_add(context, errors, sit_bytes_of(1), stride);
    context = sit_context_add(context, errors, sit_bytes_of(fine ? 4 : 3), stride);
    context = sit_context_add(context, errors, sit_bytes_of(fine ? 8 : 7), stride);
    if (fine) {
        context = sit_context_add(context, errors, sit_bytes_of(14), stride);
        context = sit_context_add(context, errors, sit_bytes_of(21), stride);
        context = sit_context_add(context, errors, sit_bytes_of(30), stride);
    }
    return context;
}

/* `at` is the wave's place in the order of coding. */
static SIT_ALWAYS_INLINE void sit_vote(sit_poll poll, size_t at, sit_bytes stored,
                                       sit_votes *votes) {
    size_t places[SIT_MAX_WITNESSES];
    for (int i = 0; i < poll.witnesses; i++)
        places[i] = (at - (size_t)SIT_ABREAST * poll.jury->witness[i]) & (poll.ring_bytes - 1);
    const uint8_t *ring = poll.rings;
    sit_bytes support[SIT_MAX_VOTERS];
    SIT_UNROLL
    for (int i = 0; i < poll.voters; i++, ring += sit_ring_stride(poll.ring_bytes)) {
        votes->of[i] = sit_voter_symbol(poll.coded + at, poll.jury->back[i]);
        sit_bytes weight =
            sit_sum_witnessed(ring, places, poll.witnesses, sit_bytes_of(!poll.fine));
        if (poll.fine) {
            sit_bytes bonus = sit_bytes_lower(weight, sit_bytes_of(12));
            weight = sit_bytes_add(weight, sit_bytes_add(bonus, bonus));
        }
        support[i] = sit_bytes_unless(
            sit_bytes_equal(votes->of[i], sit_bytes_of(0)),
            sit_bytes_and(weight, sit_bytes_at(poll.lanes + (size_t)i * SIT_VECTOR_BYTES)));
    }
    sit_gather_support(votes->of, poll.voters, support);
    sit_bytes most;
    votes->guess = sit_top_voter(votes->of, support, poll.voters, sit_bytes_of(0), &most);
    SIT_UNROLL
    for (int i = 0; i < poll.voters; i++)
        support[i] = sit_bytes_unless(sit_bytes_equal(votes->of[i], votes->guess), support[i]);
    sit_bytes second;
    votes->rival = sit_top_voter(votes->of, support, poll.voters, votes->guess, &second);
    sit_bytes errors = sit_sum_witnessed(ring, places, poll.witnesses, sit_bytes_of(0));
    sit_bytes gap = sit_bytes_gap(votes->guess, votes->rival);
    votes->context = sit_bytes_and(stored, sit_vote_context(poll.fine, most, second, gap, errors));
}

/* The lanes that keep their wave from being calm. */
static inline uint64_t sit_unsure_lanes(const sit_votes *votes) {
    return sit_bytes_set(sit_bytes_at_least(votes->context, sit_bytes_of(SIT_CALM_CONTEXT + 1)));
}

static SIT_ALWAYS_INLINE void sit_ring_store(uint8_t *ring, size_t place, size_t ring_bytes,
                                             sit_bytes bytes) {
    sit_bytes_store(ring + place, bytes);
    if (!place)
        sit_bytes_store(ring + ring_bytes, bytes);
}

static SIT_ALWAYS_INLINE void sit_settle_vote(sit_poll poll, size_t at, const sit_votes *votes,
                                              sit_bytes symbols) {
    sit_bytes_store(poll.coded + at, symbols);
    size_t place = at & (poll.ring_bytes - 1);
    uint8_t *ring = poll.rings;
    SIT_UNROLL
    for (int i = 0; i < poll.voters; i++, ring += sit_ring_stride(poll.ring_bytes))
        sit_ring_store(ring, place, poll.ring_bytes,
                       sit_bytes_lower(sit_bytes_of(2), sit_bytes_gap(votes->of[i], symbols)));
    sit_ring_store(ring, place, poll.ring_bytes,
                   sit_bytes_min(sit_bytes_gap(symbols, votes->guess), sit_bytes_of(6)));
}

/* A code is the symbol less the guess, counted towards the rival. These two undo themselves. */
static inline sit_bytes sit_towards_rival(const sit_votes *votes, sit_bytes difference) {
    sit_bytes upwards = sit_bytes_at_least(votes->rival, votes->guess);
    return sit_bytes_subtract(upwards, sit_bytes_xor(difference, upwards));
}

/* A rival trades codes with 128, which hardly ever comes by itself. */
static inline sit_bytes sit_trade_rival(const sit_votes *votes, sit_bytes code) {
    sit_bytes gap = sit_bytes_gap(votes->guess, votes->rival);
    sit_bytes rare = sit_bytes_of(128);
    sit_bytes traded =
        sit_bytes_unless(sit_bytes_equal(gap, sit_bytes_of(0)),
                         sit_bytes_or(sit_bytes_equal(code, gap), sit_bytes_equal(code, rare)));
    return sit_bytes_xor(code, sit_bytes_and(traded, sit_bytes_xor(gap, rare)));
}

#endif
